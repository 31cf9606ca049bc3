"""One text on its way through the phases."""

from operator import attrgetter
from typing import Any

from rulener.entity import Entity, Fact
from rulener.language.ruleset import Rule
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.features import ENTITY_FIRST, ENTITY_LAST, JOINT, NO_END, NO_START, WITHIN, Features
from rulener.matching.vetoes import Vetoes
from rulener.text.tokenizer import Tokens
from rulener.text.tokens import SEAM

FIRST, INSIDE = 1, 2  # what `cover` has for the tokens of an entity
EXTENT_OF_TOKEN = 256

Hit = tuple[int, int, int]
"""A match of strings, lists or expressions: its first token, the token after its last, and their hit bits."""


class EntitySpan:
    """An entity with its first token, the token after its last, and its rule (None for one that was passed in)."""

    __slots__ = ("after", "entity", "first", "rule")

    def __init__(self, first: int, after: int, rule: Rule | None, entity: Entity) -> None:
        self.first = first
        self.after = after
        self.rule = rule
        self.entity = entity


class Edge:
    """Several positions taken at once: a match with its `hits`, or a whole `token`, whose symbol is at `slot`."""

    __slots__ = ("after", "first", "hits", "slot", "token")

    def __init__(self, first: int, after: int, hits: int, slot: int, token: Any) -> None:
        self.first = first
        self.after = after
        self.hits = hits
        self.slot = slot
        self.token = token


_first = attrgetter("first")


class Lattice(Tokens):
    """Where a rule could see inside a token, its pieces stand here in its place, and the whole is an edge over them.

    So "token" below may be a piece. `symbols` has one for each token, and then one for each of the `wholes`.
    """

    __slots__ = (
        "bare",
        "cover",
        "edges",
        "facts",
        "found",
        "has_looks",
        "joined",
        "symbols",
        "today",
        "unsplit",
        "vetoes",
        "wholes",
    )

    def __init__(self, unsplit: Tokens) -> None:
        Tokens.__init__(self, unsplit.text)
        self.tokens = unsplit.tokens
        self.offsets = unsplit.offsets
        self.unsplit = unsplit
        self.bare: list[Symbol] = []  # without what entities add
        self.symbols = self.bare
        self.edges: list[Edge] = []
        self.wholes: dict[int, Edge] = {}  # by their first piece
        self.found: dict[int, EntitySpan] = {}
        self.facts: list[Fact] = []
        self.today: str | None = None
        self.cover = bytearray()
        self.joined: tuple[str, list[int], list[int]] | None = None  # the text as long runs of an expression see it
        self.vetoes = Vetoes()
        self.has_looks = False  # whether the symbols have the look-arounds that all phases share

    def is_seam(self, position: int) -> bool:
        token = self.tokens[position]
        return bool(token.flags & SEAM)

    def whole_around(self, position: int) -> Edge:
        while self.is_seam(position):
            position -= 1
        return self.wholes[position]

    def extent(self, first: int, after: int) -> int:
        """Orders runs by how many whole tokens they touch, and then by how much of those they cover."""
        extent = (after - first) * EXTENT_OF_TOKEN
        for position in range(first, after + 1 if self.wholes else first):
            token = self.tokens[position]
            if not token.flags & SEAM:
                continue
            if position == first:
                extent -= first - self.whole_around(first).first
            elif position == after:
                extent -= self.whole_around(after).after - after
            else:
                extent -= EXTENT_OF_TOKEN
        return extent

    def add_features(self, position: int, features: int) -> None:
        symbol = self.bare[position]
        self.bare[position] = symbol.plus(features)

    def with_hits(self, symbols: list[Symbol], hits: list[Hit], features: Features) -> list[Edge]:
        """Write matches into `symbols`, and give the edges with those that take several tokens."""
        edges = []
        for first, after, bits in hits:
            whole = self.wholes.get(first)
            if after - first == 1 or (whole is not None and whole.after == after):
                position = first if after - first == 1 or whole is None else whole.slot
                symbol = symbols[position]
                symbols[position] = symbol.plus(bits)
                continue
            edges.append(Edge(first, after, bits, 0, None))
            within = bits & features.hits_within
            if within:
                self._mark_within(symbols, first, after, within, features.hits_in_pieces)
        return sorted(self.edges + edges, key=_first) if edges else self.edges

    def _mark_within(self, symbols: list[Symbol], first: int, after: int, hits: int, of_pieces: int) -> None:
        """A match that starts or ends at a seam holds pieces. It holds whole tokens too if its list has `pieces`."""
        is_cut = self.is_seam(first) or self.is_seam(after)
        for_pieces, for_wholes = (hits << WITHIN, (hits & of_pieces) << WITHIN) if is_cut else (0, hits << WITHIN)
        for position in range(first, after):
            whole = self.wholes.get(position)
            if for_wholes and whole is not None and whole.after <= after:
                symbol = symbols[whole.slot]
                symbols[whole.slot] = symbol.plus(for_wholes)
            bits = for_pieces if whole is not None or self.is_seam(position) else for_wholes
            if bits:
                symbol = symbols[position]
                symbols[position] = symbol.plus(bits)

    def spans(self) -> list[EntitySpan]:
        return [self.found[first] for first in sorted(self.found)]

    def entities(self) -> list[Entity]:
        return [span.entity for span in self.spans()]

    def add(self, found: EntitySpan) -> None:
        """Add an entity, in place of those that it covers."""
        first, after, cover = found.first, found.after, self.cover
        cover[first] = FIRST
        self.found[first] = found
        for inner in range(first + 1, after):
            if cover[inner] == FIRST:
                del self.found[inner]
            cover[inner] = INSIDE

    def show(self, first: int, after: int, features: int, rank: int) -> None:
        """Let later phases see an entity. Its `features` include its `rank`."""
        if self.symbols is self.bare:
            self.symbols = self.bare.copy()
        if self.wholes and self.is_seam(first):
            self._open(first, NO_START, rank)
        if self.wholes and self.is_seam(after):
            self._open(after, NO_END, rank)
        for position in range(first, after):
            bits = features | ENTITY_FIRST if position == first else features
            symbol = self.bare[position]
            self.symbols[position] = symbol.plus(bits | ENTITY_LAST if position == after - 1 else bits)
            whole = self.wholes.get(position) if self.wholes and position + 1 < after else None
            if whole is not None and whole.after <= after:
                symbol = self.bare[whole.slot]
                self.symbols[whole.slot] = symbol.plus(bits | ENTITY_LAST if whole.after == after else bits)

    def _open(self, seam: int, bar: int, rank: int) -> None:
        """An entity ends inside a token: matches may end there too, and any test can take the token's pieces."""
        whole, self.has_looks = self.whole_around(seam), False
        for symbols in (self.bare, self.symbols):
            for position in range(whole.first, whole.after):
                symbols[position] = symbols[position].minus(JOINT | bar if position == seam else JOINT)
        self.symbols[whole.slot] = self.symbols[whole.slot].plus(rank)
