"""Why a span of a document is an entity, or why it is not."""

from rulener.corpus import Span
from rulener.corpus.scoring import spans_of
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.errors import RulenerError
from rulener.inspection.causes import likely_causes
from rulener.inspection.explain import Explanation
from rulener.inspection.near_misses import near_misses
from rulener.text.values import written_values
from rulener.workbench.passages import passage_around
from rulener.workbench.views import Json, mark_view, rule_view

_NEAREST, _MOST_SHOWN = 5, 20
_OWN_FIRST = 1  # The user's own nearest rule is not to be lost among the hundreds of a pack.


def answer(engine: Engine, text: str, span: Span, shown: list[Span]) -> Json:
    """`shown` are the entities that the page has on the span. The span's label is the one wanted, if known."""
    shift, end = passage_around(text, span.start, span.end)
    explanation = Explanation(engine, text[shift:end])
    there = _touching(explanation.entities, span.start - shift, span.end - shift)
    if end - shift < len(text) and spans_of(there) != {(s - shift, e - shift, label) for s, e, label in shown}:
        shift, explanation = 0, Explanation(engine, text)  # It depends on a name that was seen far away.
    document = explanation.document
    first, after = document.tokens_at(span.start - shift, span.end - shift)
    if first == after or not all(document.forms[first:after]):
        raise RulenerError("an entity is a run of words within one paragraph, and this is not")
    start, end = document.span(first, after)
    found = [*_touching(explanation.entities, start, end), *_touching([*explanation.facts], start, end)]
    is_found = any((one.start, one.end) == (start, end) for one in found)
    misses = [] if is_found else near_misses(explanation, first, after, span.label or None)
    causes = [] if is_found else likely_causes(explanation, first, after, span.label or None, misses)
    own = [miss for miss in misses if miss.rule.pack is None][:_OWN_FIRST]
    misses = [*own, *(miss for miss in misses if miss not in own)][:_NEAREST]
    losers = [one for one in explanation.candidates if one.loss and one.overlaps(first, after)]
    return {
        "start": start + shift,
        "end": end + shift,
        "text": document.text[start:end],
        "isFound": is_found,
        "label": span.label or next((miss.label for miss in misses if not miss.rule.fact), ""),
        "causes": causes,
        "found": [_found_view(explanation, one, shift) for one in found[:_MOST_SHOWN]],
        "lists": explanation.list_hits.get((first, after), []),
        "losers": [
            {"text": explanation.text_of(one.first, one.after), "rule": rule_view(one.rule), "reasons": [one.loss]}
            | {"label": one.label}
            for one in losers[:_MOST_SHOWN]
        ],
        "nearest": [{"rule": rule_view(one.rule), "reasons": one.reasons, "label": one.label} for one in misses],
    }


def _touching(entities: list[Entity], start: int, end: int) -> list[Entity]:
    return [entity for entity in entities if entity.start < end and start < entity.end]


def _found_view(explanation: Explanation, entity: Entity, shift: int) -> Json:
    rule, evidence = explanation.rule_of(entity), [*dict.fromkeys(explanation.evidence(entity, shift))]
    evidence += [("added", f"{written_values(values)}, by {by.name}") for by, values in explanation.additions(entity)]
    return mark_view(entity, shift) | {"text": entity.text, "source": rule and rule_view(rule), "evidence": evidence}
