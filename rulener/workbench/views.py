"""Results as the plain data that the page reads. Offsets count code points; frontend/src/types.ts has the shapes."""

from dataclasses import asdict
from typing import Any

from rulener.corpus import Document
from rulener.corpus.mistakes import Excerpt
from rulener.corpus.scoring import Counts
from rulener.entity import Entity, Fact
from rulener.errors import Place
from rulener.language.ruleset import Rule
from rulener.text.values import written_values
from rulener.text.words import Labelled

Json = dict[str, Any]


def span_view(span: Labelled, shift: int = 0) -> Json:
    return {"start": span.start + shift, "end": span.end + shift, "label": span.label}


def values_of(entity: Entity) -> str:
    return entity.summary() if isinstance(entity, Fact) else written_values(entity.values)


def mark_view(entity: Entity, shift: int = 0) -> Json:
    more = {"rule": entity.rule, "values": values_of(entity), "isFact": isinstance(entity, Fact)}
    return span_view(entity, shift) | more


def mention_view(number: int, document: Document, span: Labelled, note: str = "") -> Json:
    """A span with its context, in the document with this number."""
    excerpt = asdict(Excerpt.of(document.text, span.start, span.end))
    return span_view(span) | excerpt | {"document": number, "name": str(document.id), "note": note}


def place_view(place: Place) -> Json:
    return {"file": place.file, "line": place.line, "column": place.column, "length": place.length}


def rule_view(rule: Rule) -> Json:
    return {"name": rule.name, "place": place_view(rule.place), "phase": rule.phase, "priority": rule.priority}


def counts_view(name: str, counts: Counts) -> Json:
    return asdict(counts) | {"label": name, "precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
