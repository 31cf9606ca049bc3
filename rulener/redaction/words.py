"""Finding the words of hidden names again, wherever they stand and however they are written."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate, compress, count
from weakref import WeakKeyDictionary

import regex

from rulener.cache import Cache
from rulener.coreference.names import NameReader, Spelling
from rulener.coreference.vocabulary import PackWords, Words, folded, words_of
from rulener.redaction.finding import SOME_NAME
from rulener.text.forms import SKIPPED

# A word may be broken at the end of a line, or hold invisible characters.
_BREAK = r"[-\u00ad]\r?\n[ \t]*"
_WORD = regex.compile(rf"(\p{{L}}(?:[\p{{L}}\p{{M}}]++|(?:{_BREAK}(?=\p{{Ll}})|[{SKIPPED}]++(?=\p{{L}})))*)")
_ASCII_WORD = re.compile(rf"([A-Za-z]+(?:{_BREAK}[a-z]+)*)")
_LINE_BREAK = re.compile(_BREAK)
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_HYPHENS = ("-", "‐", "‑")
_NOBODY = SOME_NAME, ""
_SHORTEST_INSIDE, _LONGEST_WORD = 4, 60  # letters


def words_in(text: str) -> list[str]:
    """Runs of letters, so that `ada_brandt7` has two."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def camel_case_parts(word: str) -> list[str]:
    return [word] if word.islower() or word.istitle() else _CAMEL_CASE.split(word)


def key_of(word: str) -> str:
    return folded(_LINE_BREAK.sub("", word) if "\n" in word else word)


class Dictionary:
    """What the lists of the redaction rules say about a word, which is given as its `key_of`."""

    def __init__(self, vocabulary: PackWords) -> None:
        self._vocabulary = vocabulary
        self.keys = Cache(self._keys, 100_000)

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        harmless = (self._vocabulary.spelled("harmless_word") | self.cue_words) - self._names
        return self._vocabulary.spelled("ordinary_word", "small_word") | harmless

    @cached_property
    def _names(self) -> frozenset[str]:
        return self._vocabulary.spelled("personal_name", "place")

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return self._vocabulary.spelled("small_word")

    @cached_property
    def small_words(self) -> frozenset[str]:
        return self._vocabulary.spelled("small_word", "name_or_small_word")

    @cached_property
    def never_alone(self) -> frozenset[str]:
        """Words that a name may have, but that point to nobody."""
        known = self._vocabulary
        titles = known.spelled("job_title") - self._names
        return known.particles | known.generations | known.spelled("courtesy_title") | titles

    @cached_property
    def cue_words(self) -> frozenset[str]:
        return frozenset(words_of(" ".join(self._vocabulary.entries("pii.field_cue"))))

    def is_ordinary(self, key: str) -> bool:
        return key in self._ordinary or not self._ordinary.isdisjoint(self._vocabulary.stems[key])

    def is_unusual(self, key: str) -> bool:
        return len(key) >= _SHORTEST_INSIDE and not self.is_ordinary(key)

    def is_no_name(self, key: str) -> bool:
        return (len(key) < 3 or self.is_ordinary(key)) and (key not in self._names or key in self._stop_words)

    def _keys(self, word: str) -> Words:
        """The word's own key, then those of its parts and of the word without an ending."""
        keys = [key := key_of(word)]
        if len(key) <= _LONGEST_WORD:
            if not (word.islower() or word.istitle()):
                keys += map(key_of, camel_case_parts(word))
            if word[0].isupper() or not self.is_ordinary(key):
                keys += (stem for stem in self._vocabulary.stems[word] if len(stem) > 2)
        return tuple(keys)


_dictionaries: WeakKeyDictionary[NameReader, Dictionary] = WeakKeyDictionary()


def dictionary_of(reader: NameReader) -> Dictionary:
    """One for each engine, as a service may make a redactor for every request."""
    if reader not in _dictionaries:
        _dictionaries[reader] = Dictionary(reader.vocabulary)
    return _dictionaries[reader]


class NameWords:
    """The words of the names of everyone who is hidden in a run. `everywhere` has each one's label and spelling."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.everywhere: dict[str, Spelling] = {}
        self._edges: set[str] = set()
        self._verdicts = Cache(self._verdict, 100_000)
        self.words_of = Cache(self._words_of, 20_000)

    def _words_of(self, name: str) -> dict[str, str]:
        """Each as it is written, by its key."""
        words = {key_of(word): word for word in words_in(name) if len(word) > 1}
        return {key: word for key, word in words.items() if key not in self.dictionary.never_alone}

    def add(self, label: str, name: str) -> None:
        """Of a name that may not be a person's, only the words that are in no dictionary count."""
        for key, word in self.words_of[name].items():
            if key in self.dictionary.small_words or (label == SOME_NAME and not self.dictionary.is_unusual(key)):
                continue
            if key not in self.everywhere or self.everywhere[key][0] == SOME_NAME != label:
                self.everywhere[key] = label, word
                self._edges.update((key[:_SHORTEST_INSIDE], key[-_SHORTEST_INSIDE:]))
                self._verdicts.clear()

    def _verdict(self, word: str) -> str | None:
        """An ordinary word in small letters counts only near the name: `young` is mostly not Ms Young."""
        is_ordinary, keys = self.dictionary.is_ordinary, self.dictionary.keys[word]
        for key in keys:
            if key in self.everywhere and not (word.islower() and is_ordinary(key)):
                return key
        key = keys[0]
        if (key[:_SHORTEST_INSIDE] in self._edges or key[-_SHORTEST_INSIDE:] in self._edges) and not is_ordinary(key):
            for size in range(min(len(key), _LONGEST_WORD) - 1, _SHORTEST_INSIDE - 1, -1):
                for inside in (key[:size], key[-size:]):  # okaforné, mokafor
                    if self.everywhere.get(inside, _NOBODY)[0] != SOME_NAME and not is_ordinary(inside):
                        return inside
        return None

    def _verdict_nearby(self, word: str, nearby: Collection[str]) -> str | None:
        for key in self.dictionary.keys[word]:
            if key in nearby and not (word.islower() and key in self.dictionary.small_words):
                return key
        return None

    def occurrences(self, text: str, nearby: Collection[str]) -> Iterator[tuple[int, int, str]]:
        """The span and key of each such word, and of each word `nearby`: those of the names in the same document."""
        # Every other piece is a word. Only the few that are found cost a turn of a loop.
        pieces = (_ASCII_WORD if text.isascii() else _WORD).split(text)
        found: dict[str, str] = {}
        for word in set(pieces[1::2]):
            if key := self._verdicts[word] or (self._verdict_nearby(word, nearby) if nearby else None):
                found[word] = key
        starts = [0, *accumulate(map(len, pieces))] if found else []
        for at in compress(count(), map(found.__contains__, pieces)) if found else ():
            yield starts[at], starts[at + 1], found[pieces[at]]
            for other in (at - 2, at + 2):
                if 0 < other < len(pieces) and self._is_other_half(pieces[other], pieces[(at + other) // 2]):
                    yield starts[other], starts[other + 1], found.get(pieces[other]) or found[pieces[at]]

    def _is_other_half(self, word: str, joint: str) -> bool:
        """As in `Okafor-Teapot` or `zbig.okafor`."""
        if joint in _HYPHENS and word[0].isupper():
            return True
        return joint in (*_HYPHENS, "_", ".") and not self.dictionary.is_no_name(key_of(word))
