"""What the rules find in a document, as plain data that is quick to send between processes and to compare."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rulener.corpus import Span
from rulener.entity import Details, Entities, Entity, Fact
from rulener.workbench.losses import Loss


class FoundSpan(NamedTuple):
    start: int
    end: int
    label: str
    rule: str
    values: dict[str, Any]
    arguments: dict[str, Span] | None
    """None unless it is a fact."""

    def entity(self, text: str) -> Entity:
        fields = text[self.start : self.end], self.label, self.start, self.end, self.rule
        if self.arguments is None:
            return Entity(*fields, evidence=Details(values=self.values))
        fact = Fact(*fields, evidence=Details(values=self.values))
        fact.arguments = {name: Entity(text[s:e], label, s, e, "") for name, (s, e, label) in self.arguments.items()}
        return fact


class Findings(NamedTuple):
    spans: list[FoundSpan]
    losses: list[Loss]
    wins: list[str]


def found_spans(found: Entities) -> Iterator[FoundSpan]:
    for one in found:
        yield FoundSpan(one.start, one.end, one.label, one.rule, one.values, None)
    for fact in found.facts:
        arguments = {name: Span(one.start, one.end, one.label) for name, one in fact.arguments.items()}
        yield FoundSpan(fact.start, fact.end, fact.label, fact.rule, fact.values, arguments)


def as_entities(spans: Iterable[FoundSpan], text: str) -> Entities:
    found = [span.entity(text) for span in spans]
    entities = Entities(one for one in found if not isinstance(one, Fact))
    entities._facts = [one for one in found if isinstance(one, Fact)]
    return entities
