"""Tokens that know what they are to the rules."""

from typing import Any

from rulener.cache import Cache
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.bitsets import as_bits, members
from rulener.text.forms import FOLDS, ignoring_case, spelling
from rulener.text.tokenizer import Token
from rulener.text.tokens import LETTERS

HASHES = 1 << 13
BROKEN = HASHES  # stands for both hashes of a word that is broken at a line's end
NO_WORD = HASHES + 1  # and of a blank

_LAST_HASH = HASHES - 1
_DIGEST_BITS = 29
_without_accents = [Cache(fold) for fold in FOLDS[2:]]


class LexemeKind:
    """What tokens with the same `facts` share.

    `finders` are those of the longer matches that they open, each with its hit bits. `continues` has the hit bits of
    those that they can go on with. `opens_any` and `continues_any` are digests of both, which are quick to compare.
    """

    __slots__ = ("continues", "continues_any", "facts", "finders", "opens_any", "symbol")

    def __init__(self, facts: int, symbol: Symbol, opens: int, continues: int, finders: list[Any]) -> None:
        self.facts = facts
        self.symbol = symbol
        self.continues = continues
        self.opens_any, self.continues_any = _digest(opens), _digest(continues)
        self.finders = tuple([(finder, own) for finder in finders if (own := finder.hits & opens)]) if opens else ()


def _digest(bits: int) -> int:
    """A small set that meets another's if these bits do."""
    if bits.bit_count() > _DIGEST_BITS:
        return as_bits(range(_DIGEST_BITS))
    return as_bits([bit % _DIGEST_BITS for bit in members(bits)]) if bits else 0


class Lexeme(Token):
    """`hyphenated` are the other readings of a word that is broken at a line's end.

    The lexicon gives it its `kind`, and says whether it `is_plain`: it is not split, and opens or ends nothing.
    """

    __slots__ = ("_caseless", "_spelling", "head_hash", "hyphenated", "is_plain", "kind", "pieces", "word_hash")
    _caseless: str | None
    _spelling: str | None
    hyphenated: list[str] | None
    is_plain: bool
    kind: LexemeKind
    pieces: "list[Lexeme] | None"

    def add_hashes(self) -> None:
        """By these, memory passes over most tokens without reading their text."""
        if self.hyphenated is not None:
            self.word_hash = self.head_hash = BROKEN
        elif self.form:
            caseless = self.key(1)
            self.word_hash = hash_of_word(caseless if self.flags & LETTERS else caseless.partition(" ")[0])
            self.head_hash = hash_of_head(caseless, self.form[0].isupper())

    def key(self, fold: int) -> str:
        """The token's spelling, under one of `FOLDS`."""
        if fold == 1 and self._caseless is not None:
            return self._caseless
        if self._spelling is None:
            self._spelling = spelling(self.form)
        if fold == 0:
            return self._spelling
        if fold > 1:
            return self.key(fold - 2) if self.form.isascii() else _without_accents[fold - 2][self._spelling]
        caseless = ignoring_case(self._spelling)
        self._caseless = self._spelling if caseless == self._spelling else caseless
        return self._caseless


def new_lexeme(form: str, flags: int, hyphenated: list[str] | None) -> Lexeme:
    """Compiled, a function is quicker than a constructor."""
    lexeme = Lexeme.__new__(Lexeme)
    lexeme.form = form
    lexeme.flags = flags
    lexeme.hyphenated = hyphenated
    lexeme.pieces = lexeme._caseless = None
    lexeme.word_hash = lexeme.head_hash = NO_WORD
    lexeme._spelling = form if flags & LETTERS else None
    return lexeme


def hash_of_word(caseless: str) -> int:
    code = hash(caseless)
    return code & _LAST_HASH


def hash_of_head(caseless: str, is_capital: bool) -> int:
    """Of the first three characters. Texts that start with the same one or two have hashes in one range."""
    size = len(caseless)
    code = is_capital << 12 | (ord(caseless[0]) & 31) << 7
    if size > 1:
        code |= (ord(caseless[1]) & 15) << 3
    return code | ord(caseless[2]) & 7 if size > 2 else code


def mark_heads(wanted: bytearray, start: str, ignores_case: bool) -> None:
    """Mark the hashes of all texts that start so."""
    caseless = ignoring_case(start)
    count = 1 if len(caseless) > 2 else 8 if len(caseless) > 1 else 128
    for is_capital in (False, True):
        if ignores_case or is_capital == start[0].isupper():
            first = hash_of_head(caseless, is_capital)
            for code in range(first, first + count):
                wanted[code] = 1
