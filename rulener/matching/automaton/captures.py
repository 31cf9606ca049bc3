"""The spans that a match marks, and the details of the entities that they become."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from operator import attrgetter
from typing import Any

from rulener.entity import Entity
from rulener.language.expressions import Program
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.compiler import CLOSE, NOTES
from rulener.matching.features import Features, rank_of
from rulener.matching.gazetteer.entries import Gazetteer
from rulener.text.forms import UNSEEN

Events = tuple[tuple[tuple[Any, ...], int], ...]
"""What a path through a rule opened or closed, each with the number of tokens before it."""

Earlier = Mapping[str, Sequence[Entity]]
"""The entities that stood when a phase began, by label and in order."""


class Capture:
    """A span that a rule marks, `offset` tokens into its match. Parts and lists count from the span's start.

    It is the evidence of its entities, whose context is the offsets of their tokens and what the phase remembered.
    With a `program` or entities `taken` in, the context also has those entities and the day.
    A label on an entity that already stands has `brackets`: the node from which its brackets are matched.
    `around` is the whole match, with the parts in the context that the label reads.
    For a fact, `repeats` has the span of each time that a part matched.
    """

    __slots__ = (
        "_spans",
        "around",
        "brackets",
        "features",
        "is_veto",
        "label",
        "length",
        "lists",
        "match_length",
        "offset",
        "order",
        "parts",
        "priority",
        "program",
        "rank",
        "repeats",
        "rule",
        "rule_name",
        "taken",
    )

    def __init__(
        self, rule: Rule, label: str, offset: int, program: Program | None = None, brackets: int | None = None
    ) -> None:
        self.program, self.brackets = program, brackets
        self.taken: list[int] = []
        self.rule, self.label, self.offset, self.order = rule, label, offset, rule.order
        self.length = self.match_length = self.features = self.rank = 0
        self.priority, self.is_veto, self.rule_name = rule.priority, rule.is_veto, rule.name
        self.parts: dict[str, tuple[int, int]] = {}
        self.lists: list[tuple[Gazetteer, int, int, bool]] = []
        self._spans: list[tuple[Gazetteer, int, int]] | None = None
        self.around: Capture | None = None
        self.repeats: dict[str, list[tuple[int, int]]] | None = {} if rule.fact else None

    def with_parts(self, parts: dict[str, tuple[int, int]]) -> "Capture":
        other = Capture(self.rule, self.label, self.offset, self.program)
        other.length, other.match_length = self.length, self.match_length
        other.parts, other.lists, other.taken = parts, self.lists, self.taken
        return other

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
                around = self._runs_around(start, end) if is_within else [(start, end)]
                spans.update(((listed, first, last), None) for first, last in around)
            self._spans = list(spans)
        return self._spans

    def _runs_around(self, start: int, end: int) -> Iterable[tuple[int, int]]:
        firsts = range(max(0, start - MATCH_TOKENS), start + 1)
        return product(firsts, range(min(self.length, end + MATCH_TOKENS), end - 1, -1))

    def has_typo(self, entity: Entity) -> bool:
        """Whether a fuzzy list matched, and none of its entries is spelt as the text is."""
        fuzzy = [one for one in self.lists if one[0].names.options.fuzzy and not one[3]]
        return not all(
            listed.is_exact(_text_of(entity, start, end), entity._context[1]) for listed, start, end, _ in fuzzy
        )


class MatchBindings:
    """What the names in a label's expressions mean for one entity.

    A program that reads beyond the entity needs the bindings of the parts `around` it, and the `earlier` entities.
    """

    __slots__ = ("_around", "_earlier", "_entity", "_mark", "text", "today", "values")

    def __init__(
        self, mark: Capture, entity: Entity, around: "MatchBindings | None" = None, earlier: Earlier | None = None
    ) -> None:
        self._mark, self._entity, self.text = mark, entity, entity.text
        self._around, self._earlier = around, earlier
        self.today: str | None = entity._context[3]
        self.values: dict[str, Any] = {}

    def context_part(self, name: str) -> str | None:
        return self._around.part(name) if self._around else None

    def context_field(self, part: str, name: str, column: str) -> Any:
        return self._around.field(part, name, column) if self._around else None

    def previous(self, label: str, value: str | None) -> Any:
        assert self._earlier
        entities = self._earlier[label]
        before = bisect_right(entities, self._entity.start, key=attrgetter("end"))
        if not before:
            return None
        return entities[before - 1].values.get(value) if value else entities[before - 1].text

    def part(self, name: str) -> str | None:
        span = self._mark.parts.get(name)
        return _text_of(self._entity, span[0], span[1]) if span else None

    def field(self, part: str, name: str, column: str) -> Any:
        """From the first entity or list entry in the part that has it."""
        first, after = self._mark.parts.get(part, (0, 0))
        _, origins, taken, _ = self._entity._context
        for at, inner in taken:
            if first <= at < after and name in inner.values:
                return inner.values[name]
            if first <= at < after and name == "by_user":
                return not (isinstance(inner._evidence, Capture) and inner._evidence.rule.pack) or None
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
    text = entity.text[offsets[start] - entity.start if start else 0 : offsets[end] - entity.start].strip()
    return text if text.isalnum() else text.strip(UNSEEN)


def part_of(entity: Entity, name: str) -> str | None:
    """One of `entity.parts`, without working out the others."""
    capture = entity._evidence
    span = capture.parts.get(name) if isinstance(capture, Capture) else None
    return None if span is None else _text_of(entity, span[0], span[1])


class _Scopes:
    """Gives each label of a match the parts in the context that stand in the same `PartScope`, the innermost first."""

    def __init__(self, rule: Rule, match_length: int) -> None:
        self.whole = Capture(rule, "", 0)
        self.whole.length, self.whole.repeats = match_length, {}
        self._open: list[tuple[int, dict[str, int]]] = []
        self._parts: dict[Capture, dict[str, tuple[int, int] | None]] = {}

    def open(self, labels_before: int) -> None:
        self._open.append((labels_before, {name: len(spans) for name, spans in self._matched().items()}))

    def close(self, names: frozenset[str], captures: list[Capture]) -> None:
        labels_before, parts_before = self._open.pop()
        for name in names:
            spans = self._matched().get(name, [])[parts_before.get(name, 0) :]
            span = (min(spans)[0], spans[-1][1]) if spans else None
            for capture in captures[labels_before:]:
                self._parts.setdefault(capture, {}).setdefault(name, span)

    def hand_out(self) -> None:
        for capture, parts in self._parts.items():
            if matched := {name: span for name, span in parts.items() if span}:
                capture.around = self.whole.with_parts(matched)

    def _matched(self) -> dict[str, list[tuple[int, int]]]:
        return self.whole.repeats or {}


class Capturer:
    def __init__(self, features: Features, lists: Mapping[str, Gazetteer]) -> None:
        self.features, self.lists = features, lists

    def captures(self, rule: Rule, events: Events, match_length: int) -> list[Capture]:
        captures: list[Capture] = []
        opened: list[tuple[tuple[Any, ...], int]] = []
        current: Any = None  # takes the parts and notes: the open label's capture, or else that of the whole match
        scopes: _Scopes | None = None
        for event, depth in events:
            if event[0] in NOTES:
                self._note(current, event, depth - current.offset)
            elif event != CLOSE:
                opened.append((event, depth))
                if event[0] == "label":
                    current = Capture(rule, event[1], depth, *event[2:])
                    current.match_length = match_length
                    captures.append(current)
                elif event[0] == "scope":
                    scopes = scopes or _Scopes(rule, match_length)
                    scopes.open(len(captures))
                    current = scopes.whole
            else:
                opening, first = opened.pop()
                if scopes and opening[0] == "scope":
                    scopes.close(opening[1], captures)
                else:
                    self._close(current, opening, first - current.offset, depth - current.offset)
                if scopes and opening[0] == "label":
                    current = scopes.whole
        if scopes:
            scopes.hand_out()
        return [capture for capture in captures if capture.length]

    def _note(self, capture: Capture, event: tuple[Any, ...], at: int) -> None:
        kind, name = event
        if kind == "entity" and at not in capture.taken:
            capture.taken.append(at)
        elif kind == "within":
            capture.lists.append((self.lists[name], at, at, True))
        elif kind == "after":  # The token may have had several pieces.
            capture.lists = [(one, start, at if start == end else end, how) for one, start, end, how in capture.lists]

    def _close(self, capture: Capture, opening: tuple[Any, ...], start: int, end: int) -> None:
        kind, name = opening[0], opening[1]
        if kind == "label":
            capture.length = end
            capture.rank = self.features.rank(rank_of(capture.rule))
            capture.features = self.features.entity(capture.label, rank_of(capture.rule))
        elif kind == "part" and start < end:
            capture.parts[name] = min(start, capture.parts.get(name, (start,))[0]), end
            if capture.repeats is not None:
                capture.repeats.setdefault(name, []).append((start, end))
        elif kind == "list":
            capture.lists.append((self.lists[name], start, end, False))
