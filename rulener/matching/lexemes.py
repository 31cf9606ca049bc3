"""Tokens that know what they are to the rules."""

from typing import Any

from rulener.cache import Cache
from rulener.matching.automaton.alphabet import Symbol
from rulener.text.forms import FOLDS, ignoring_case, spelling
from rulener.text.tokenizer import Token

_without_accents = [Cache(fold) for fold in FOLDS[2:]]


class LexemeKind:
    """What tokens with the same `facts` share. `opens` and `continues` are the hit bits of longer matches."""

    __slots__ = ("continues", "facts", "finders", "opens", "symbol")

    def __init__(self, facts: int, symbol: Symbol, opens: int, continues: int, finders: list[Any]) -> None:
        self.facts = facts
        self.symbol = symbol
        self.opens = opens
        self.continues = continues
        self.finders = finders


class Lexeme(Token):
    """`hyphenated` are the other readings of a word that is broken at a line's end."""

    __slots__ = ("_caseless", "_spelling", "hyphenated", "kind", "pieces")

    def __init__(self, form: str, flags: int, kind: LexemeKind) -> None:
        self.form = form
        self.flags = flags
        self.kind = kind
        self.hyphenated: list[str] | None = None
        self.pieces: list[Lexeme] | None = None
        self._spelling: str | None = None
        self._caseless: str | None = None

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
