"""What the automata read. Tokens that pass the same tests share one symbol."""

from typing import Any

from rulener.cache import Budget


class Symbol:
    """`classes` has the symbol's equivalence class in each DFA that has met it."""

    __slots__ = ("additions", "alphabet", "classes", "features")

    def __init__(self, alphabet: "Alphabet", features: int) -> None:
        self.alphabet = alphabet
        self.features = features
        self.additions: dict[int, Symbol] = {}
        self.classes: list[Any] = [None] * alphabet.automata

    def plus(self, features: int) -> "Symbol":
        """This symbol with those features too."""
        symbol = self.additions.get(features)
        if symbol is None:
            symbol = self.alphabet.symbol(self.features | features)
            self.alphabet.budget.store(self.additions, features, symbol, 0)
        return symbol

    def minus(self, features: int) -> "Symbol":
        return self.alphabet.symbol(self.features & ~features)


class Alphabet:
    __slots__ = ("_symbols", "automata", "budget")

    def __init__(self, automata: int, budget: Budget) -> None:
        self.automata = automata
        self.budget = budget
        self._symbols: dict[int, Symbol] = {}

    def symbol(self, features: int) -> Symbol:
        symbol = self._symbols.get(features)
        if symbol is None:
            symbol = Symbol(self, features)
            self.budget.store(self._symbols, features, symbol, 400 + 8 * self.automata + features.bit_length() // 7)
        return symbol
