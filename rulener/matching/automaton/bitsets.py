"""Sets of small numbers, such as nodes or features, as the bits of an integer."""

from collections.abc import Callable, Iterable

from rulener.cache import Budget

_SLICE, _SLICES = 15, 5  # the bits in the smallest slice of a set, and how many slices make a larger one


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
    whole set, for its slices, and for theirs. A slice has its members from `first` on.
    """

    def __init__(self, domain: int, of_member: Callable[[int], int], budget: Budget, first: int = 0) -> None:
        self._domain, self._of_member, self._budget, self._first = domain, of_member, budget, first
        self._known: dict[int, int] = {0: 0}
        self._slices: list[Spread] | None = None
        width = domain.bit_length()
        self._step = 1 if width <= _SLICE else _SLICE
        while width > max(_SLICE, self._step * _SLICES):
            self._step *= _SLICES

    def of(self, bits: int) -> int:
        bits &= self._domain
        union = self._known.get(bits)
        if union is None:
            union = self._of_few(bits) if self._step == 1 else self._of_slices(bits)
            self._budget.store(self._known, bits, union, 60 + (bits.bit_length() + union.bit_length()) // 7)
        return union

    def _of_few(self, bits: int) -> int:
        highest = bits.bit_length() - 1
        rest = bits ^ 1 << highest
        return self.of(1 << highest) | self.of(rest) if rest else self._of_member(self._first + highest)

    def _of_slices(self, bits: int) -> int:
        if self._slices is None:
            mask, starts = (1 << self._step) - 1, range(0, self._domain.bit_length(), self._step)
            self._slices = [
                Spread(self._domain >> at & mask, self._of_member, self._budget, self._first + at) for at in starts
            ]
        union = 0
        for one in self._slices:
            own = one.of(bits)
            if own:
                union = union | own if union else own
            bits >>= self._step
            if not bits:
                break
        return union
