"""Hiding the words of a name where no rule found them, as far as the evidence goes.

Each find of a word counts for it, by how sure that find is. Each use of the word that no rule took for a name counts
against it. Both grow with the collection, so their proportion does not.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate, compress, count, pairwise
from string import punctuation
from typing import NamedTuple

from rulener.cache import Cache
from rulener.coreference.vocabulary import Words
from rulener.labels import Kind, kind_of
from rulener.redaction.finding import HANDLE, SOME_NAME, Ground, Secret
from rulener.redaction.words import LONGEST_WORD, SHORTEST_UNUSUAL, Dictionary, key_of, split_at_words, words_in

_HYPHENS = ("-", "‐", "‑")
_JOINTS = (*_HYPHENS, "_", ".")
_WITHIN_A_FULL_NAME = (*_JOINTS, " ", "\u00a0", "\n", "\r\n")
_CAPITAL_BEFORE = re.compile(r"\b([A-Z][a-z]+) \Z")
_LONGEST_PARTICLE = len("Della ")
_FEWEST_USES = 3  # Fewer say nothing about a word: a name is sometimes typed in small letters.
_STOP_WORD_SHARE = 1 / 500  # of running text; in most languages, some forty words are so frequent


class Weight(IntEnum):
    """How many other uses of a word one find outweighs. The steps are coarse, and results hardly depend on them."""

    NONE = 0
    GUESS = 1
    NAME = 3
    FULL_NAME = 10
    SURE = 20


@dataclass(slots=True)
class NameWord:
    label: str
    spelling: str
    support: int = 0
    """The sum of the weights of its finds."""
    most: int = 0
    """The greatest of them."""


class Recurrence(NamedTuple):
    start: int
    end: int
    key: str
    is_settled: bool
    """The collection says that it is the name. Otherwise the document must."""


class NameWords:
    """The words of all names that are hidden in a run, by their keys, and how the collection uses them otherwise."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.everywhere: dict[str, NameWord] = {}
        self.words_of = Cache(self._words_of, 20_000)
        self._probes = Cache(self._probes_of, 100_000)
        self._weights = Cache(self._weight_of_person, 20_000)
        self._index: set[str] = set()  # the keys of `everywhere`, and their first and last letters
        self._followers: dict[str, set[str]] = {}  # in full names
        self._handles: set[str] = set()
        self._finds: Counter[str] = Counter()  # of words that were found, but spread no further than their document
        self._uses: Counter[str] = Counter()
        self._size = 0

    # Gathering evidence

    def count_uses(self, text_without_finds: str, form_labels: Iterable[tuple[int, int]]) -> None:
        """A word in a form's label is as ordinary as one in small letters."""
        for start, end in form_labels:
            self._uses.update(words_in(text_without_finds[start:end].lower()))
        self._uses.update(words := words_in(text_without_finds))
        self._size += len(words)

    def weight(self, secret: Secret, name: str) -> Weight:
        if secret.label == HANDLE:  # One is found in every turn of a chat, and may be any word.
            return Weight.NAME if len(self.words_of[name]) == 1 and name.strip(punctuation).isalpha() else Weight.GUESS
        if secret.is_sure:
            return Weight.SURE
        if secret.ground is Ground.REMEMBERED:
            return Weight.NONE
        return self._weights[name] if kind_of(secret.label) is Kind.PERSON else Weight.GUESS

    def _weight_of_person(self, name: str) -> Weight:
        words = self.words_of[name]
        if all(map(self.dictionary.is_no_name, words)):
            return Weight.NONE
        return Weight.FULL_NAME if len(words) > 1 else Weight.NAME

    def _words_of(self, name: str) -> dict[str, str]:
        """Each as it is written, by its key. The short words in small letters of a name with capitals only link."""
        words = (word for word in words_in(name) if len(word) > 1)
        if not name.islower():
            words = (word for word in words if not word.islower() or len(word) >= SHORTEST_UNUSUAL)
        return {key: word for word in words if (key := key_of(word)) not in self.dictionary.never_alone}

    def add(self, secret: Secret, name: str) -> None:
        weight = self.weight(secret, name)
        is_of_person = kind_of(secret.label) is Kind.PERSON or secret.label in (SOME_NAME, HANDLE)
        if is_of_person and secret.ground is not Ground.WEAK_GUESS:
            if secret.label == HANDLE:
                self._handles.add(name)
            for key in self.note(self.everywhere, secret.label, name, weight):
                self._index.update((key, *_edges(key)))
            for key, follower in pairwise(self.words_of[name]) if weight >= Weight.FULL_NAME else ():
                self._followers.setdefault(key, set()).add(follower)
        elif len(words := self.words_of[name]) == 1:
            self._finds.update(words.keys())

    def forbid(self, term: str) -> None:
        """The words of a term that the user hides spread nowhere, but no file's name may have them."""
        for key, word in self.words_of[term].items():
            self.everywhere.setdefault(key, NameWord(SOME_NAME, word))
            self._index.add(key)

    def note(self, table: dict[str, NameWord], label: str, name: str, weight: Weight) -> list[str]:
        """Adds a find to a table, and gives the new keys. Of what may not be a person, only unusual words count."""
        new, dictionary = [], self.dictionary
        is_person = kind_of(label) is Kind.PERSON or weight is Weight.NAME
        for key, word in self.words_of[name].items() if weight else ():
            is_acronym = table is not self.everywhere and len(word) > 2 and word.isupper()
            if not (is_person or dictionary.is_unusual(key) or (is_acronym and not dictionary.ordinary[key])):
                continue
            if (known := table.get(key)) is None:
                known = table[key] = NameWord(label, word)
                new.append(key)
            elif weight > known.most and label != SOME_NAME:
                known.label, known.spelling = label, word
            known.support += weight
            known.most = max(known.most, weight)
        return new

    # Weighing it

    def is_stop_word(self, word: str, key: str) -> bool:
        if key in self.dictionary.small_words:
            return True
        uses = self._uses[word.lower()]
        return not self.dictionary.is_full and uses >= max(2 * _FEWEST_USES, self._size * _STOP_WORD_SHARE)

    def _is_common(self, word: str, key: str) -> bool:
        """Whether the collection uses it as an ordinary word more than as a name."""
        dictionary, known = self.dictionary, self.everywhere.get(key)
        support, against = known.support if known else 0, self._uses[word.lower()]
        if dictionary.ordinary[key]:  # The dictionary has already said that it is written in small letters too.
            against = self._uses[word.capitalize()] + self._uses[word.upper()]
        elif dictionary.is_full and dictionary.is_unusual(key):
            if known and (known.most is Weight.SURE or key in dictionary.names):
                return False
            support *= Weight.NAME  # That no dictionary has it makes a guess as good as a name.
        return against >= _FEWEST_USES and against > support + self._finds[key]

    def is_mistaken(self, secret: Secret, name: str) -> bool:
        """Whether a find has only words that are no names: those that no list has as one, and that are common."""
        words = self.words_of[name]
        if secret.is_sure or not words or not self.dictionary.names.isdisjoint(words):
            return False
        is_remembered = secret.ground is Ground.REMEMBERED and kind_of(secret.label) is Kind.PERSON
        if is_remembered and all(map(self.dictionary.is_no_name, words)):
            return True  # It comes back by spreading, if the name that the pack remembered is good enough.
        if self.dictionary.is_full and not name.islower() and not all(map(self.dictionary.ordinary.__getitem__, words)):
            return False  # An unknown word with a capital goes, however often it is also typed without one.
        is_checked = len(words) == 1 or secret.ground < Ground.ENTITY or self.weight(secret, name) is Weight.NONE
        return is_checked and all(self._is_common(word, key) for key, word in words.items())

    def _spreads(self, word: str, key: str) -> bool:
        """An ordinary word in small letters counts only near the name: `young` is mostly not Ms Young.

        A handle is written so, and a table of messages has it in other rows than those that it wrote.
        """
        known = self.everywhere[key]
        if word.islower() and self.dictionary.ordinary[key]:
            return word in self._handles and self._uses[word] <= known.support and not self.is_stop_word(word, key)
        if not known.support or self.is_stop_word(word, key) or self._is_common(word, key):
            return False
        if self.is_stop_word(known.spelling, key) or self._is_common(known.spelling, key):
            return False
        if word.isupper() and key in self.dictionary.harmless:  # ANA is a test, and Ana a patient.
            return False
        if self.dictionary.is_full or not word.islower():
            return True
        # Without a dictionary, only the collection shows that a word in small letters is no ordinary one.
        return known.most > Weight.GUESS and self._uses[word] < _FEWEST_USES + known.support // Weight.SURE

    def spreads_nearby(self, word: str, key: str, known: NameWord, uses: int) -> bool:
        """Whether the finds of a word in one document outweigh its other uses there."""
        is_ordinary = (
            self.dictionary.ordinary[key] or self._is_common(word, key) or self._is_common(known.spelling, key)
        )
        if self.is_stop_word(known.spelling, key):
            return not word.islower() and key in self.dictionary.personal_names and uses <= known.support
        if len(key) < SHORTEST_UNUSUAL and known.label == SOME_NAME:
            return word.isupper()
        if is_ordinary:
            is_named = known.most >= (Weight.FULL_NAME if word.islower() else Weight.NAME)
            return (is_named or known.spelling.islower()) and known.most > Weight.GUESS and uses <= known.support
        return self.dictionary.is_full or not word.islower() or known.most > Weight.GUESS

    # Finding the words again

    def _probes_of(self, word: str) -> Words:
        """If none of these is in the index, the word has nothing of a name."""
        keys = self.dictionary.keys[word]
        return keys if self.dictionary.ordinary[keys[0]] else (*keys, *_edges(keys[0]))

    def repeats(self, text: str, nearby: Mapping[str, NameWord]) -> Iterator[Recurrence]:
        """Each word that is a name's by the whole collection, or that may be one of those `nearby`."""
        pieces = split_at_words(text)
        probes, is_new, is_far = self._probes, self._index.isdisjoint, nearby.keys().isdisjoint
        # Only the few words that are found cost a turn of a loop.
        suspects = [word for word in set(pieces[1::2]) if not (is_new(own := probes[word]) and is_far(own))]
        found = {word: verdict for word in suspects if (verdict := self._verdict(word, nearby))}
        wanted = found.keys() | {word for word in suspects if probes[word][0] in self._followers}
        starts = [0, *accumulate(map(len, pieces))] if wanted else []
        for at in compress(count(), map(wanted.__contains__, pieces)) if wanted else ():
            if self._is_full_name(*pieces[at : at + 3]):
                yield from (
                    Recurrence(starts[one], starts[one + 1], probes[pieces[one]][0], True) for one in (at, at + 2)
                )
            elif verdict := found.get(pieces[at]):
                yield Recurrence(starts[at], starts[at + 1], *verdict)

    def _is_full_name(self, word: str, gap: str, following: str = "") -> bool:
        """`will young` is Will Young, however ordinary each word is."""
        followers = self._followers.get(self._probes[word][0], ()) if following and gap in _WITHIN_A_FULL_NAME else ()
        return bool(followers) and self._probes[following][0] in followers

    def _verdict(self, word: str, nearby: Mapping[str, NameWord]) -> tuple[str, bool] | None:
        keys = self.dictionary.keys[word]
        for key in keys:
            if key in self.everywhere and self._spreads(word, key):
                return key, True
        for key in keys:
            if key in nearby:
                return key, False
        inside = None if self.dictionary.ordinary[keys[0]] else self._name_inside(word, keys[0])
        return (inside, True) if inside else None

    def _name_inside(self, word: str, key: str) -> str | None:
        """As in `okaforné`, `mokafor` or `adaokafor`: the name is most of the word, or the rest is a name too."""
        dictionary = self.dictionary
        for size in range(min(len(key), LONGEST_WORD) - 1, SHORTEST_UNUSUAL - 1, -1):
            for inside, rest in ((key[:size], key[size:]), (key[-size:], key[:-size])):
                known = self.everywhere.get(inside)
                if not known or known.most <= Weight.GUESS or dictionary.ordinary[inside]:
                    continue
                is_plausible = (size >= len(rest) and known.most >= Weight.FULL_NAME) or len(rest) <= 1
                if (is_plausible or rest in self.everywhere) and self._spreads(word, inside):
                    return inside
        return None

    def other_halves(self, text: str, start: int, end: int) -> Iterable[tuple[int, int]]:
        """The words that are joined to a name's, as in `Okafor-Teapot`, `zbig.okafor` or `Van Loon`."""
        if (before := _CAPITAL_BEFORE.search(text, max(0, start - _LONGEST_PARTICLE), start)) and text[start].isupper():
            key = key_of(before[1])
            if key in self.dictionary.particles and key not in self.dictionary.small_words:
                yield before.span(1)
        if text[start - 1 : start] in _JOINTS and text[start - 2 : start - 1].isalpha() and start > 1:
            word = words_in(text[max(0, start - LONGEST_WORD) : start])[-1]
            if self._is_other_half(word, text[start - 1]):
                yield start - 1 - len(word), start - 1
        if text[end : end + 1] in _JOINTS and text[end + 1 : end + 2].isalpha():
            word = words_in(text[end : end + LONGEST_WORD])[0]
            if self._is_other_half(word, text[end]):
                yield end + 1, end + 1 + len(word)

    def _is_other_half(self, word: str, joint: str) -> bool:
        return (joint in _HYPHENS and word[0].isupper()) or not self.dictionary.is_no_name(key_of(word))


def _edges(key: str) -> tuple[str, str]:
    return key[:SHORTEST_UNUSUAL] + "-", "-" + key[-SHORTEST_UNUSUAL:]
