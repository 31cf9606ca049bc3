"""Names in the form in which they are compared."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

from rulener.cache import Cache
from rulener.coreference.vocabulary import WORD, PackWords, Words, folded, words_of
from rulener.labels import Kind, kind_of
from rulener.text.forms import compared

Spelling = tuple[str, str]
"""A label and a text."""


_GROUPED_AT_WILL = ("PHONE", "IBAN", "CARD")
_MOST_WORDS = 24
_LONGEST_LEGAL_FORM = 6  # words: S.A. de C.V.
_LONGEST_ACRONYM = 8
_JOINED_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


class Name(NamedTuple):
    """Spellings with the same `Name` differ only in case, accents, punctuation, particles and endings."""

    label: str
    words: Words
    closing: str = ""
    """A legal form, or the `jr` of a son."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.label) if self.words else Kind.VALUE

    @property
    def fullness(self) -> tuple[int, int, int, int]:
        words = self.words
        return sum(len(word) > 1 for word in words), len(words), len(self.closing), sum(map(len, words))


class Written(NamedTuple):
    """A name, and what only its spelling shows."""

    name: Name
    small_words: frozenset[str] = frozenset()
    """Those without a capital, in a name that has one."""
    first_size: int = 1
    """How many words the first has: two in Jean-Pierre."""
    is_acronym: bool = False
    has_ending: bool = False


class NameReader:
    def __init__(self, vocabulary: PackWords) -> None:
        self.vocabulary = vocabulary
        self.written = Cache(self._written, 20_000)

    def read(self, spellings: Collection[Spelling]) -> dict[Spelling, Written]:
        """Endings are taken off where the other spellings, or a list, show that they are endings."""
        found = {spelling: self.written[spelling] for spelling in spellings}
        stems = {
            spelling: possible
            for spelling, one in found.items()
            if one.name.words and (possible := self.vocabulary.stems[spelling[1].split()[-1]])
        }
        if not stems:
            return found
        words = set(chain.from_iterable(one.name.words for one in found.values()))
        shared = Counter(chain.from_iterable(set(stems.values())))
        for (label, text), possible in stems.items():
            *others, last = text.split()
            if stem := self._stem(last, possible, words, shared):
                bare = self.written[label, " ".join([*others, _cased_like(last, stem)])]
                found[label, text] = bare._replace(has_ending=True)
        return found

    def _stem(self, word: str, stems: Words, words: set[str], shared: Counter[str]) -> str | None:
        known = self.vocabulary
        if (plain := folded(word)) in known.first_names or plain in known.surnames:
            return None
        for evidence in (words, known.legal_forms, known.first_names, known.surnames, known.places):
            for stem in stems:
                if (last := "".join(words_of(stem)[-1:])) in evidence and (len(last) > 2 or "-" in word):
                    return stem
        return next((stem for stem in stems if shared[stem] > 1 and len(stem) > 3), None)

    def _written(self, spelling: Spelling) -> Written:
        label, text = spelling
        kind, text = kind_of(label), compared(text)
        if kind is Kind.VALUE or not any(map(str.isalpha, text)) or len(words_of(text)) > _MOST_WORDS:
            pieces = words_of(text) if label in _GROUPED_AT_WILL else folded(text).split()
            return Written(Name(label, (), "".join(pieces)))
        return self._person(label, text) if kind is Kind.PERSON else self._other(label, text)

    def _person(self, label: str, text: str) -> Written:
        known = self.vocabulary
        joined = _JOINED_WORD.findall(text)
        closing = folded(joined.pop()) if len(joined) > 1 and folded(joined[-1]) in known.generations else ""
        surname = len(_JOINED_WORD.findall(text.partition(",")[0]))
        joined = joined[surname:] + joined[:surname]  # Brandt, Ada
        groups = [group for word in joined if (group := self._words_in(word, text, word is joined[-1]))]
        words = tuple(chain.from_iterable(groups)) or words_of(text)
        is_acronym = text.isupper() and text.isalpha() and len(text) <= 4
        return Written(Name(label, words, closing), first_size=len(groups[0]) if groups else 1, is_acronym=is_acronym)

    def _words_in(self, word: str, name: str, is_last: bool) -> Words:
        """`El-Sisi` has one, `Jansen-de` one, `JK` two, and `van` none."""
        known, plain = self.vocabulary, folded(word)
        if not is_last and plain in known.titles and len(plain) > 1 and plain not in known.first_names:
            return ()
        if word.isupper() and word.isalpha() and len(word) <= 3 and not name.isupper() and plain not in known.surnames:
            return tuple(plain)
        if plain in known.particles:
            is_first_name = name.startswith(word) and word[0].isupper() and plain in known.first_names  # Ben, Al
            return (plain,) if is_last or is_first_name or (word.isupper() and len(word) == 1) else ()
        *pieces, last = words_of(word.replace("'", "")) or ("",)
        return (*(piece for piece in pieces if piece not in known.particles), last) if last else ()

    def _other(self, label: str, text: str) -> Written:
        pieces, closing = WORD.findall(text.replace("'", "")), ""
        while kind_of(label) is not Kind.PLACE and (size := self._legal_form_in(pieces)):
            closing = folded("".join(pieces[-size:])) + closing
            del pieces[-size:]
        if len(pieces) > 1 and all(len(piece) == 1 for piece in pieces):  # U.S.
            pieces = ["".join(pieces)]
        capitals = sum(map(str.isupper, pieces[0]))
        is_acronym = len(pieces) == 1 and 2 <= len(pieces[0]) <= min(_LONGEST_ACRONYM, 2 * capitals)
        small = frozenset(() if text.islower() else map(folded, filter(str.islower, pieces)))
        return Written(Name(label, tuple(map(folded, pieces)), closing), small, 1, is_acronym and capitals > 1)

    def _legal_form_in(self, pieces: list[str]) -> int:
        """How many words at the end are a legal form. The first word never is."""
        sizes = range(min(_LONGEST_LEGAL_FORM, len(pieces) - 1), 0, -1)
        return next((size for size in sizes if folded("".join(pieces[-size:])) in self.vocabulary.legal_forms), 0)


def _cased_like(word: str, stem: str) -> str:
    return "".join(new.upper() if old.isupper() else new for old, new in zip(word.ljust(len(stem)), stem, strict=False))


def is_within(few: Iterable[str], many: Iterable[str]) -> bool:
    """Whether these occur among those, in order."""
    rest = iter(many)
    return all(one in rest for one in few)
