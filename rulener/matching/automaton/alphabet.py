"""What the automata read. Tokens that pass the same tests share one symbol."""

from typing import Any

from rulener.cache import Budget
from rulener.matching.features import BUILT_IN


class Symbol:
    """`flags` are the built-in ones among its `features`.

    Where look-arounds that other automata answer match before the token, it has their bits in `looks`, and the symbol
    without them in `plain`. For each DFA, `classes` has its equivalence class and `slots` that class's slot.
    """

    __slots__ = ("additions", "alphabet", "classes", "features", "flags", "looks", "plain", "slots")

    def __init__(self, alphabet: "Alphabet", features: int, plain: "Symbol | None", looks: int) -> None:
        self.alphabet = alphabet
        self.features = features
        self.flags = features & BUILT_IN
        self.plain = plain
        self.looks = looks
        self.additions: dict[int, Symbol] = {}
        self.classes: list[Any] = [None] * len(alphabet.no_slots)
        self.slots = alphabet.no_slots

    def plus(self, features: int) -> "Symbol":
        """This symbol with those features too."""
        symbol = self.additions.get(features)
        if symbol is None:
            if self.plain is None:
                symbol = self.alphabet.symbol(self.features | features)
            else:
                symbol = self.plain.plus(features).with_looks(self.looks)
            self.alphabet.budget.store(self.additions, features, symbol, 0)
        return symbol

    def minus(self, features: int) -> "Symbol":
        """This symbol without those features, or any looks."""
        return self.alphabet.symbol(self.features & ~features)

    def with_looks(self, looks: int) -> "Symbol":
        return self.alphabet.variant(self.plain or self, self.looks | looks)


class Looks:
    """The look-arounds that match at some position. `added` has each symbol that has been given them, with them."""

    __slots__ = ("_bits", "added")

    def __init__(self, bits: int) -> None:
        self._bits = bits
        self.added: dict[Symbol, Symbol] = {}

    def add_to(self, symbol: Symbol) -> Symbol:
        found = symbol.with_looks(self._bits)
        symbol.alphabet.budget.store(self.added, symbol, found, 0)
        return found


class Alphabet:
    __slots__ = ("_size", "_symbols", "_variants", "budget", "no_slots")

    def __init__(self, automata: int, budget: Budget) -> None:
        self.no_slots = bytes(automata)
        self.budget = budget
        self._size = 450 + 9 * automata
        self._symbols: dict[int, Symbol] = {}
        self._variants: dict[tuple[Symbol, int], Symbol] = {}

    def symbol(self, features: int) -> Symbol:
        symbol = self._symbols.get(features)
        if symbol is None:
            symbol = Symbol(self, features, None, 0)
            self.budget.store(self._symbols, features, symbol, self._size + features.bit_length() // 7)
        return symbol

    def variant(self, plain: Symbol, looks: int) -> Symbol:
        key = plain, looks
        symbol = self._variants.get(key)
        if symbol is None:
            symbol = Symbol(self, plain.features, plain, looks)
            self.budget.store(self._variants, key, symbol, self._size + looks.bit_length() // 7)
        return symbol
