"""How the results of one draft differ from those of another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from rulener.corpus import Document
from rulener.workbench.findings import FoundSpan
from rulener.workbench.views import Json, mention_view, span_view, values_of


class SpanChange(NamedTuple):
    span: FoundSpan
    kind: Literal["gained", "lost", "changed"]
    old: FoundSpan | None = None


def changes_between(old: Sequence[FoundSpan], new: Sequence[FoundSpan]) -> Iterator[SpanChange]:
    """A span has changed if it keeps its label and has other values or arguments. Its rule does not count."""
    gone: dict[tuple[int, int, str], list[FoundSpan]] = {}
    for span in old:
        gone.setdefault(span[:3], []).append(span)
    come = []
    for span in new:
        there = gone.get(span[:3], [])
        if same := next((one for one in there if (one.values, one.arguments) == (span.values, span.arguments)), None):
            there.remove(same)
        else:
            come.append(span)
    for span in come:
        yield (
            SpanChange(span, "changed", there.pop(0))
            if (there := gone.get(span[:3], []))
            else SpanChange(span, "gained")
        )
    yield from (SpanChange(span, "lost") for spans in gone.values() for span in spans)


class Comparison:
    def __init__(self) -> None:
        self.can_compare = True
        """False if the other draft does not load."""
        self._changes: dict[int, list[SpanChange]] = {}
        self._counts = Counter[str]()

    def add(self, number: int, old: Sequence[FoundSpan], new: Sequence[FoundSpan]) -> None:
        if old != new and (changes := sorted(changes_between(old, new), key=lambda change: change.span[:2])):
            self._changes[number] = changes
            self._counts.update(change.kind for change in changes)

    def view(self, documents: Mapping[int, Document], open_number: int, most: int) -> Json:
        listed: list[Json] = []
        for number in sorted(self._changes):
            listed += [_view(number, documents[number], one) for one in self._changes[number][: most - len(listed)]]
        here = [span_view(span) | {"kind": kind} for span, kind, _ in self._changes.get(open_number, ())]
        counts = {kind: self._counts[kind] for kind in ("gained", "lost", "changed")}
        return counts | {"canCompare": self.can_compare, "listed": listed, "here": here}


def _view(number: int, document: Document, change: SpanChange) -> Json:
    span, kind, old = change
    values = values_of(span.entity(document.text))
    details = (
        [f"was: {values_of(old.entity(document.text)) or 'no values'}", f"now: {values or 'no values'}"]
        if old
        else [values]
    )
    kind_view = {"kind": kind, "isFact": span.arguments is not None, "details": [*filter(None, details)]}
    return mention_view(number, document, span, span.rule) | kind_view
