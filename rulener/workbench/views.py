"""Results as the plain data that the page reads. Offsets count code points; frontend/src/types.ts has the shapes."""

from dataclasses import asdict
from typing import Any

from rulener.corpus.mistakes import Excerpt
from rulener.corpus.scoring import Counts
from rulener.entity import Entity, Fact
from rulener.errors import Place
from rulener.highlight import Palette
from rulener.language.ruleset import Rule
from rulener.text.values import written_values
from rulener.text.words import Labelled

Json = dict[str, Any]
MOST_LISTED = 200  # changes, mistakes or matches


def label_view(label: str) -> Json:
    return {"label": label, "hue": Palette()[label]}


def span_view(span: Labelled, shift: int = 0) -> Json:
    return {"start": span.start + shift, "end": span.end + shift, **label_view(span.label)}


def mark_view(entity: Entity, shift: int = 0) -> Json:
    values = entity.summary() if isinstance(entity, Fact) else written_values(entity.values)
    return span_view(entity, shift) | {"rule": entity.rule, "values": values, "isFact": isinstance(entity, Fact)}


def mention_view(number: int, text: str, span: Labelled, note: str = "") -> Json:
    """A span with its context, in the document with this number."""
    return span_view(span) | asdict(Excerpt.of(text, span.start, span.end)) | {"document": number, "note": note}


def place_view(place: Place) -> Json:
    return {"file": place.file, "line": place.line, "column": place.column, "length": place.length}


def rule_view(rule: Rule) -> Json:
    return {"name": rule.name, "place": place_view(rule.place), "phase": rule.phase, "priority": rule.priority}


def counts_view(name: str, counts: Counts) -> Json:
    return label_view(name) | asdict(counts) | {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
