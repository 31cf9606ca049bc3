"""Words as redaction compares them, and what the lists of its rules say about each."""

import re
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import regex

from rulener.cache import Cache
from rulener.coreference.names import NameReader
from rulener.coreference.vocabulary import PackWords, Words, folded, words_of
from rulener.text.forms import SKIPPED

# A word may be broken at the end of a line, or hold invisible characters.
_BREAK = r"[-\u00ad]\r?\n[ \t]*"


def word_of(letter: str) -> str:
    return rf"{letter}(?:[{letter}\p{{M}}]++|{_BREAK}(?=\p{{Ll}})|[{SKIPPED}]++(?=\p{{L}}))*"


ASCII_WORD = rf"[A-Za-z]+(?:{_BREAK}[a-z]+)*"
_WORD = regex.compile("(" + word_of(r"\p{L}") + ")", regex.V1)
_ASCII_WORD = re.compile(f"({ASCII_WORD})")
_LINE_BREAK = re.compile(_BREAK)
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
SHORTEST_UNUSUAL = 4  # letters: a shorter word that no list has is mostly an abbreviation
LONGEST_WORD = 60  # letters: a longer run is not taken apart, which keeps the time linear
_FULL_DICTIONARY = 20_000  # words: with fewer, much of any running text is in no list


def words_in(text: str) -> list[str]:
    """Runs of letters, so that `ada_brandt7` has two."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def split_at_words(text: str) -> list[str]:
    """Every other piece is a word, from the second on."""
    return (_ASCII_WORD if text.isascii() else _WORD).split(text)


def camel_case_parts(word: str) -> list[str]:
    return [word] if word.islower() or word.istitle() else _CAMEL_CASE.split(word)


def key_of(word: str) -> str:
    return folded(_LINE_BREAK.sub("", word) if "\n" in word else word)


class Dictionary:
    """The lists are those of grammars/pii/redaction_lists.rules. A word is given as its `key_of`."""

    def __init__(self, vocabulary: PackWords) -> None:
        self._vocabulary = vocabulary
        self.keys = Cache(self._keys, 100_000)
        self.all_keys = Cache(partial(self._keys, with_any_stem=True), 100_000)
        self.ordinary = Cache(self._is_ordinary, 100_000)

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        harmless = (self.harmless | self.cue_words) - self.names
        return self._vocabulary.spelled("pii.ordinary_word", "pii.common_noun", "pii.small_word") | harmless

    @cached_property
    def harmless(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.harmless_word")

    @cached_property
    def is_full(self) -> bool:
        """Whether it says much that a word is not in it."""
        return len(self._ordinary) >= _FULL_DICTIONARY

    @cached_property
    def personal_names(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.personal_name")

    @cached_property
    def names(self) -> frozenset[str]:
        return self.personal_names | self._vocabulary.places

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.small_word")

    @cached_property
    def small_words(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.small_word", "pii.name_or_small_word")

    @cached_property
    def never_alone(self) -> frozenset[str]:
        """Words that a name may have, but that point to nobody."""
        known = self._vocabulary
        titles = known.spelled("pii.job_title") - self.names
        return known.particles | known.generations | known.spelled("pii.courtesy_title") | titles

    @property
    def particles(self) -> frozenset[str]:
        return self._vocabulary.particles

    @cached_property
    def sexes(self) -> dict[str, int]:
        """0 for each title of a man, and 1 for each of a woman."""
        lists = enumerate(["pii.title_of_a_man", "pii.title_of_a_woman"])
        return {title: sex for sex, name in lists for title in self._vocabulary.spelled(name)}

    @cached_property
    def cue_words(self) -> frozenset[str]:
        return frozenset(words_of(" ".join(self._vocabulary.entries("pii.field_cue"))))

    @property
    def first_names(self) -> frozenset[str]:
        return self._vocabulary.first_names

    @cached_property
    def _roles(self) -> frozenset[str]:
        listed = (self._vocabulary.spelled("pii.job_title", "pii.relative") | self.harmless) - self.personal_names
        return listed | self.cue_words | self._technical | self._vocabulary.spelled("pii.courtesy_title")

    @cached_property
    def _technical(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.technical_word")

    def is_technical(self, key: str) -> bool:
        return key in self._technical

    @cached_property
    def _kinds_of_people(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.person_cue", "pii.user_cue")

    def names_a_person(self, word: str) -> bool:
        return key_of(word) in self._kinds_of_people

    def names_people(self, word: str) -> bool:
        """Whether it is a word for a person with an ending, as `patients` is."""
        return not (self.names_a_person(word) or self._kinds_of_people.isdisjoint(self._vocabulary.stems[word]))

    def is_role(self, key: str) -> bool:
        """Whether it says what someone or something is, and not who."""
        return key in self._roles

    def is_cue(self, word: str) -> bool:
        return not self.cue_words.isdisjoint((key_of(word), *self._vocabulary.stems[word]))

    def _is_ordinary(self, key: str) -> bool:
        return key in self._ordinary or not self._ordinary.isdisjoint(self._vocabulary.stems[key])

    def is_unusual(self, key: str) -> bool:
        return len(key) >= SHORTEST_UNUSUAL and not self.ordinary[key] and not self._is_compound_noun(key)

    @cached_property
    def _noun_endings(self) -> frozenset[str]:
        return self._vocabulary.spelled("pii.noun_ending")

    def _is_compound_noun(self, key: str) -> bool:
        endings = (key[-size:] for size in range(1, min(len(key), LONGEST_WORD) + 1))
        return bool(self._noun_endings) and key not in self.names and not self._noun_endings.isdisjoint(endings)

    def is_no_name(self, key: str) -> bool:
        return (len(key) < 3 or self.ordinary[key]) and (key not in self.names or key in self._stop_words)

    def _keys(self, word: str, with_any_stem: bool = False) -> Words:
        """The word's own key, then those of its parts and of the word without an ending."""
        keys = [key := key_of(word)]
        if len(key) <= LONGEST_WORD:
            if not (word.islower() or word.istitle()):
                keys += map(key_of, camel_case_parts(word))
            if with_any_stem or word[0].isupper() or not self.ordinary[key]:
                keys += (stem for stem in self._vocabulary.stems[word] if len(stem) > 2)
        return tuple(keys)


_dictionaries: WeakKeyDictionary[NameReader, Dictionary] = WeakKeyDictionary()


def dictionary_of(reader: NameReader) -> Dictionary:
    """One for each engine, as a service may make a redactor for every request."""
    if reader not in _dictionaries:
        _dictionaries[reader] = Dictionary(reader.vocabulary)
    return _dictionaries[reader]
