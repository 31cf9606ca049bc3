"""Tokens that know what they are to the rules."""

from typing import Any

from rulener.cache import Cache
from rulener.matching.automaton.alphabet import Symbol
from rulener.text.forms import FOLDS, ignoring_case, spelling
from rulener.text.tokenizer import Token

# A signature has three hashes: of the first word without case, of the first letters, and of those without case.
BY_WORD, BY_HEAD, BY_CASELESS_HEAD = 0, 13, 26
HASHES = _HASHES = 1 << BY_HEAD  # Compiled, the second is a C variable.

_without_accents = [Cache(fold) for fold in FOLDS[2:]]


class LexemeKind:
    """What tokens with the same `facts` share. `opens` and `continues` are the hit bits of longer matches."""

    __slots__ = ("continues", "facts", "finders", "opens", "symbol")

    def __init__(self, facts: int, symbol: Symbol, opens: int, continues: int, finders: tuple[Any, ...]) -> None:
        self.facts = facts
        self.symbol = symbol
        self.opens = opens
        self.continues = continues
        self.finders = finders


class Lexeme(Token):
    """`hyphenated` are the other readings of a word that is broken at a line's end."""

    __slots__ = ("_caseless", "_spelling", "hyphenated", "kind", "pieces", "signature")

    def __init__(self, form: str, flags: int, kind: LexemeKind) -> None:
        self.form = form
        self.flags = flags
        self.kind = kind
        self.hyphenated: list[str] | None = None
        self.pieces: list[Lexeme] | None = None
        self.signature = 0
        self._spelling: str | None = None
        self._caseless: str | None = None

    def sign(self) -> int:
        """Work out the `signature`, by which memory passes over most tokens without reading their text."""
        caseless = self.key(1)
        word = caseless if " " not in caseless else caseless.partition(" ")[0]
        heads = (_HASHES + head_hash(caseless)) * _HASHES + head_hash(
            self.key(0)
        )  # Never 0, which stands for "not yet".
        self.signature = heads * _HASHES + (hash(word) & _HASHES - 1)
        return self.signature

    def key(self, fold: int) -> str:
        """The token's spelling, under one of `FOLDS`."""
        if fold == 1 and self._caseless is not None:
            return self._caseless
        if self._spelling is None:
            self._spelling = spelling(self.form)
        if fold == 0:
            return self._spelling
        if fold > 1:
            return _without_accents[fold - 2][self._spelling]
        caseless = ignoring_case(self._spelling)
        self._caseless = self._spelling if caseless == self._spelling else caseless
        return self._caseless


def head_hash(key: str) -> int:
    return (ord(key[0]) * 89 + ord(key[1])) & _HASHES - 1 if len(key) > 1 else 0
