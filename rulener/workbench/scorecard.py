"""How the rules do on gold, by the evaluation behind `rulener eval`."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from rulener.corpus import Document
from rulener.corpus.details import Roles
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.labels import LabelMap
from rulener.corpus.mistakes import Mistake
from rulener.workbench.findings import FoundSpan, as_entities
from rulener.workbench.views import Json, counts_view, span_view

_KINDS = {
    "spurious": "unwanted",
    "label": "wrong label",
    "span": "wrong span",
    "both": "wrong span and label",
    "value": "wrong value",
    "spurious fact": "unwanted fact",
}


class Scorecard:
    def __init__(self, relabel: LabelMap, roles: Roles) -> None:
        self._relabel, self._evaluation = relabel, Evaluation(keep_mistakes=True, roles=roles)
        self._names: dict[str | int, str] = {}

    def add(self, number: int, document: Document, found: Iterable[FoundSpan]) -> None:
        self._names[number] = str(document.id)
        self._evaluation.add(replace(self._relabel(document), id=number), as_entities(found, document.text))

    def view(self, most: int) -> Json:
        scores, details, mistakes = self._evaluation.scores, self._evaluation.details, self._evaluation.mistakes
        return {
            "documents": self._evaluation.documents,
            "scores": [counts_view(label, counts) for label, counts in scores.labels.items()],
            "overall": counts_view("", scores.overall),
            "facts": [counts_view(label, counts) for label, counts in details.facts.items()],
            "values": counts_view("", details.values.overall),
            "unscored": scores.unscored,
            "renamed": {gold: ours for gold, ours in self._relabel.met.items() if gold != ours},
            "mistakes": [*map(self._mistake_view, mistakes[:most])],
            "hasMore": len(mistakes) > most,
        }

    def _mistake_view(self, mistake: Mistake) -> Json:
        shown, gold = mistake.shown, mistake.gold
        wanted = (
            f"wanted: {gold.detail or f'[{gold.excerpt.text}]({gold.span.label})'}" if gold and mistake.found else ""
        )
        return (span_view(shown.span) | asdict(shown.excerpt)) | {
            "document": shown.document,
            "name": self._names[shown.document],
            "note": shown.rule,
            "kind": _KINDS.get(mistake.kind, mistake.kind),
            "details": [*filter(None, [shown.detail, wanted])],
        }
