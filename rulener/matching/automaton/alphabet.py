"""What the automata read. Tokens that pass the same tests share one symbol."""

from collections.abc import Iterable

from rulener.matching.budget import Budget, Computed, IdentityDict
from rulener.matching.features import WITHIN, Features

Spans = frozenset[tuple[int, int]]
"""Matches of several tokens: their number of tokens, and the hit bits of those that are that long."""

Hit = tuple[int, int, int]
"""A match's first token, the token after its last, and its hit bits."""

Addition = int | tuple[bool, int, int]


class Symbol(IdentityDict[Addition, "Symbol"]):
    """`symbol[bits]` is this symbol with those features too.

    `symbol[starts, length, hits]` is this symbol as the first, or else the last, token of longer matches.
    """

    __slots__ = ("alphabet", "ending", "features", "starting")

    def __init__(self, alphabet: "Alphabet", features: int, starting: Spans, ending: Spans) -> None:
        self.alphabet, self.features, self.starting, self.ending = alphabet, features, starting, ending

    def __missing__(self, addition: Addition) -> "Symbol":
        if isinstance(addition, int):
            key = (self.features | addition, self.starting, self.ending)
        elif addition[0]:
            key = (self.features, self.starting | {addition[1:]}, self.ending)
        else:
            key = (self.features, self.starting, self.ending | {addition[1:]})
        return self.alphabet.budget.store(self, addition, self.alphabet.symbols[key])


class Alphabet:
    def __init__(self, features: Features, budget: Budget) -> None:
        self.features, self.budget = features, budget
        self.symbols = Computed[tuple[int, Spans, Spans], Symbol](lambda key: Symbol(self, *key), budget, 800)
        self.blank = self.symbols[0, frozenset(), frozenset()]

    def mark(self, symbols: list[Symbol], hits: Iterable[Hit]) -> None:
        """Write matches of strings, lists and expressions into the symbols."""
        tested_within, looked_behind = self.features.hits_within, self.features.hits_behind
        for start, end, bits in hits:
            if end - start == 1:
                symbols[start] = symbols[start][bits]
                continue
            symbols[end - 1] = symbols[end - 1][False, end - start, bits]
            if bits & looked_behind:
                symbols[start] = symbols[start][True, end - start, bits & looked_behind]
            if within := (bits & tested_within) << WITHIN:
                symbols[start:end] = [symbol[within] for symbol in symbols[start:end]]
