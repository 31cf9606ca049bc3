"""The spans that a match marks, and the details of the entities that they become."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from rulener.entity import Entity
from rulener.language.expressions import Program
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.compiler import CLOSE
from rulener.matching.features import Features, rank_of
from rulener.matching.gazetteer.entries import Gazetteer
from rulener.text.forms import UNSEEN

Events = tuple[tuple[tuple[Any, ...], int], ...]
"""What a way through a rule opened or closed, each with the number of tokens before it."""


class Capture:
    """A span that a rule marks, `offset` tokens into its match. Parts and lists count from the span's start.

    It is the evidence of its entities, whose context is the offsets of their tokens and what the phase remembered.
    With a `program` or entities `taken` in, the context also has those entities and the day.
    A label on an entity that already stands has `brackets`: the node from which its brackets are matched.
    """

    __slots__ = (
        "_spans",
        "brackets",
        "features",
        "label",
        "length",
        "lists",
        "offset",
        "order",
        "parts",
        "precedence",
        "program",
        "rule",
        "taken",
    )

    def __init__(
        self, rule: Rule, label: str, offset: int, program: Program | None = None, brackets: int | None = None
    ) -> None:
        self.program, self.brackets = program, brackets
        self.taken: list[int] = []
        self.rule, self.label, self.offset, self.order = rule, label, offset, rule.order
        self.length = self.precedence = self.features = 0
        self.parts: dict[str, tuple[int, int]] = {}
        self.lists: list[tuple[Gazetteer, int, int, bool]] = []
        self._spans: list[tuple[Gazetteer, int, int]] | None = None

    def parts_of(self, entity: Entity) -> dict[str, str]:
        return {name: _text_of(entity, start, end) for name, (start, end) in self.parts.items()}

    def entries_of(self, entity: Entity) -> list[dict[str, Any]]:
        return [row for listed, text in self._matched(entity) for row in listed.rows(text, entity._context[1])]

    def antecedent_of(self, entity: Entity) -> Entity | None:
        if not any(listed.names.memories for listed, _, _, _ in self.lists):
            return None
        found = (
            first for listed, text in self._matched(entity) for first in listed.antecedents(text, entity._context[1])
        )
        return min(found, default=None)

    def values_of(self, entity: Entity) -> dict[str, Any]:
        return self.program.evaluate(MatchBindings(self, entity)) if self.program else {}

    def children_of(self, entity: Entity) -> list[Entity]:
        taken = entity._context[2] if self.taken else ()
        return [child for _, child in taken if (child.start, child.end) != (entity.start, entity.end)]

    def _matched(self, entity: Entity) -> list[tuple[Gazetteer, str]]:
        return [(listed, _text_of(entity, start, end)) for listed, start, end in self.list_spans()]

    def list_spans(self) -> list[tuple[Gazetteer, int, int]]:
        """The runs of tokens that may be an entry of each list that was matched."""
        if self._spans is None:
            spans: dict[tuple[Gazetteer, int, int], None] = {}
            for listed, start, end, is_within in self.lists:
                around = product(range(start + 1), range(self.length, start, -1)) if is_within else [(start, end)]
                spans.update(((listed, first, last), None) for first, last in around)
            self._spans = list(spans)
        return self._spans


class MatchBindings:
    """What the names in a label's expressions mean for one entity."""

    __slots__ = ("_entity", "_mark", "text", "today", "values")

    def __init__(self, mark: Capture, entity: Entity) -> None:
        self._mark, self._entity, self.text = mark, entity, entity.text
        self.today: str | None = entity._context[3]
        self.values: dict[str, Any] = {}

    def part(self, name: str) -> str | None:
        span = self._mark.parts.get(name)
        return _text_of(self._entity, *span) if span else None

    def field(self, part: str, name: str, column: str) -> Any:
        """From the first entity or list entry in the part that has it."""
        first, after = self._mark.parts.get(part, (0, 0))
        _, origins, taken, _ = self._entity._context
        for at, inner in taken:
            if first <= at < after and name in inner.values:
                return inner.values[name]
        for listed, start, end in self._mark.list_spans():
            if first <= start and end <= after:
                for row in listed.cells(_text_of(self._entity, start, end), origins):
                    if column in row:
                        return row[column]
        return None


def _text_of(entity: Entity, start: int, end: int) -> str:
    offsets: Sequence[int] = entity._context[0]
    if end - start == len(offsets) - 1:
        return entity.text
    return entity.text[max(0, offsets[start] - entity.start) : offsets[end] - entity.start].strip(UNSEEN)


def precedence(priority: int, length: int) -> int:
    """Lower goes first: higher priority, then more tokens."""
    return -priority * (MATCH_TOKENS + 1) - length


class Capturer:
    def __init__(self, features: Features, lists: Mapping[str, Gazetteer]) -> None:
        self.features, self.lists = features, lists

    def marks(self, rule: Rule, events: Events) -> list[Capture]:
        marks: list[Capture] = []
        opened = []
        for event, depth in events:
            if event != CLOSE:
                opened.append((event, depth))
                if event[0] == "label":
                    marks.append(Capture(rule, event[1], depth, *event[2:]))
                continue
            (kind, name, *_), first = opened.pop()
            mark = marks[-1]
            start, end = first - mark.offset, depth - mark.offset
            if kind == "label":
                mark.length, mark.precedence = end, precedence(rule.priority, end)
                mark.features = self.features.entity(mark.label, rank_of(rule))
            elif kind == "part" and start < end:
                mark.parts[name] = min(start, mark.parts.get(name, (start,))[0]), end
            elif kind == "list":
                mark.lists.append((self.lists[name], start, end, False))
            elif kind == "entity" and start not in mark.taken:
                mark.taken.append(start)
            elif kind == "within":
                mark.lists.append((self.lists[name], start, start + 1, True))
        return [mark for mark in marks if mark.length]
