"""The characters on a page, and where each is."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

MERGED = "\0"
"""In the text of glyphs, one that has become part of the character before it, as an accent does."""
HYPHEN_AT_LINE_END = "\ufffe"
LARGE_TYPE = 30  # points; the rectangle of such a word has room for a face or a signature

Span = tuple[int, int]


class Box(NamedTuple):
    """In pixels of the page's picture, from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds_middle_of(self, other: "Box") -> bool:
        return self.top < other.middle < self.bottom and self.left < (other.left + other.right) / 2 < self.right

    def upright(self, turn: int) -> "Box":
        """With the page turned back, so that text which is turned so runs from left to right."""
        if not turn:
            return self
        left, top, right, bottom = self
        for _ in range(turn):
            left, top, right, bottom = top, -right, bottom, -left
        return Box(left, top, right, bottom)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def pixels(self) -> tuple[slice, slice]:
        """As an index into an array."""
        left, top, right, bottom = map(round, self)
        return slice(max(0, top), max(0, bottom)), slice(max(0, left), max(0, right))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Glyphs(Protocol):
    text: str
    """A character for each glyph, with spaces and line ends among them."""
    is_exact: bool
    """Whether a glyph's own place is known, and not only that of its word."""
    form_fields: list[tuple[Box, str]]
    """Each with its name."""

    def box(self, index: int) -> Box:
        """As high as its line, and as wide as it advances."""

    def ink(self, start: int, end: int) -> Box:
        """Around what these glyphs draw."""

    def gap(self, before: int, after: int) -> float:
        """Between two glyphs on a line, whichever way it runs."""

    def is_ruled(self, before: int, after: int) -> bool:
        """Whether the side of a table's cell runs between two glyphs on a line."""

    def turn(self, index: int) -> int:
        """How many quarters clockwise it is turned."""
