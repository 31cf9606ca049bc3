"""Finding given terms in a text, in any letter case. Adding one takes no longer when there are many."""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, count
from typing import Generic, TypeVar

import regex

from rulener.coreference.vocabulary import Words, folded
from rulener.redaction.words import ASCII_WORD, Dictionary, word_of
from rulener.text.forms import UNSPACED

T = TypeVar("T")

# Letters and digits part, and so does each letter of a script without spaces.
_SPACED_WORD = word_of(rf"[\p{{L}}--{UNSPACED}]")
_PIECE = regex.compile(rf"({UNSPACED}\p{{M}}*|\d+|{_SPACED_WORD})", regex.V1)
_ASCII_PIECE = re.compile(rf"(\d+|{ASCII_WORD})")
_LONGEST_GAP = 3  # marks between two words of a term, as in `Brandt", "Ada`


def _split(text: str) -> list[str]:
    return (_ASCII_PIECE if text.isascii() else _PIECE).split(text)


def _marks(gap: str) -> str:
    return folded("".join(gap.split()))


class Terms(Generic[T]):
    """A strict term matches whole words, with its own punctuation between them.

    Any other also matches with other punctuation or none, with an ending, and next to digits.
    """

    def __init__(self, dictionary: Dictionary, *, is_strict: bool) -> None:
        self._keys, self._is_strict = dictionary.keys if is_strict else dictionary.all_keys, is_strict
        self._terms: dict[Words, dict[Words, T]] = {}  # by their words, and then by their punctuation
        self._beginnings: set[Words] = set()
        self._first_words: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._terms)

    def add(self, term: str, value: T) -> None:
        pieces = _split(term)
        if words := tuple(self._keys[piece][0] for piece in pieces[1::2]):
            for spelling in {words} if self._is_strict else {words, ("".join(words),)}:
                self._terms.setdefault(spelling, {})[tuple(map(_marks, pieces[::2]))] = value
                self._beginnings.update(spelling[:size] for size in range(1, len(spelling)))
                self._first_words.add(spelling[0])

    def occurrences(self, text: str) -> Iterator[tuple[int, int, T]]:
        """In order. They may overlap."""
        pieces = _split(text) if self._terms else []
        first = {word for word in set(pieces[1::2]) if not self._first_words.isdisjoint(self._keys[word])}
        starts = [0, *accumulate(map(len, pieces))] if first else []
        for at in compress(count(), map(first.__contains__, pieces)) if first else ():
            for last, words in self._runs(pieces, at):
                for marks, value in self._terms[words].items():
                    if not self._is_strict or _is_spelled_so(pieces, at, last, marks):
                        before = len(marks[0]) if pieces[at - 1].endswith(marks[0]) else 0
                        after = len(marks[-1]) if pieces[last + 1].startswith(marks[-1]) else 0
                        yield starts[at] - before, starts[last + 1] + after, value

    def _runs(self, pieces: list[str], first: int) -> Iterator[tuple[int, Words]]:
        """The last piece and the words of each term that starts here."""
        words: Words = ()
        for at in range(first, len(pieces), 2):
            keys = self._keys[pieces[at]]
            for key in keys[:1] if self._is_strict else keys:
                if (*words, key) in self._terms:
                    yield at, (*words, key)
            words = (*words, keys[0])
            if words not in self._beginnings or len(_marks(pieces[at + 1])) > _LONGEST_GAP:
                return


def _is_spelled_so(pieces: list[str], first: int, last: int, marks: Words) -> bool:
    is_whole = (first == 1 or pieces[first - 1]) and (last == len(pieces) - 2 or pieces[last + 1])
    is_unspaced = not pieces[first].isascii() and len(pieces[first]) == 1
    return bool(is_whole or is_unspaced) and tuple(map(_marks, pieces[first + 1 : last : 2])) == marks[1:-1]
