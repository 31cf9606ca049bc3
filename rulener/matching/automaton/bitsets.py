"""Sets of small numbers, such as nodes or features, as the bits of an integer."""

from collections.abc import Callable, Iterable

from rulener.cache import Budget

_FEW, _SLICES = 6, 5  # A set of more than a few members is taken in slices.


def members(bits: int) -> list[int]:
    found = []
    while bits:
        highest = bits.bit_length() - 1
        found.append(highest)
        bits ^= 1 << highest
    found.reverse()
    return found


def as_bits(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


class Spread:
    """Maps a set to the union of the sets that `of_member` gives, for those of its members that are in `domain`.

    Sets differ in few places, as most rules have nothing to do with each other. So the result is remembered for the
    whole set, for its slices, and for theirs. A slice has the members from `first` on.
    """

    def __init__(self, domain: int, of_member: Callable[[int], int], budget: Budget, first: int = 0) -> None:
        self._domain, self._of_member, self._budget, self._first = domain, of_member, budget, first
        self._step = -(-domain.bit_length() // _SLICES)
        self._known: dict[int, int] = {}
        self._by_member: dict[int, int] = {}
        self._slices: list[Spread] | None = None

    def of(self, bits: int) -> int:
        bits &= self._domain
        if not bits:
            return 0
        union = self._known.get(bits)
        if union is None:
            union = self._of_members(bits) if bits.bit_count() <= _FEW else self._of_slices(bits)
            self._keep(self._known, bits, union)
        return union

    def _keep(self, table: dict[int, int], key: int, bits: int) -> None:
        self._budget.store(table, key, bits, 60 + (key.bit_length() + bits.bit_length()) // 7)

    def _of_members(self, bits: int) -> int:
        union = 0
        for member in members(bits):
            number = self._first + member
            own = self._by_member.get(number)
            if own is None:
                own = self._of_member(number)
                self._keep(self._by_member, number, own)
            union = union | own if union else own
        return union

    def _of_slices(self, bits: int) -> int:
        if self._slices is None:
            self._slices = [self._slice(number * self._step) for number in range(_SLICES)]
        union = 0
        for one in self._slices:
            own = one.of(bits)
            if own:
                union = union | own if union else own
            bits >>= self._step
            if not bits:
                break
        return union

    def _slice(self, start: int) -> "Spread":
        one = Spread(self._domain >> start & (1 << self._step) - 1, self._of_member, self._budget, self._first + start)
        one._by_member = self._by_member
        return one
