"""How the rules do on the documents that have corrections or labels."""

from collections.abc import Sequence

from rulener.corpus import Document, Span
from rulener.corpus.mistakes import Prediction, find_mistakes
from rulener.corpus.scoring import Scores
from rulener.workbench.views import MOST_LISTED, Json, counts_view, mention_view

_MISTAKES = {"spurious": "unwanted", "label": "wrong label", "span": "wrong span", "both": "wrong span and label"}


class Scorecard:
    def __init__(self) -> None:
        self._scores, self._documents = Scores(), 0
        self._mistakes: list[Json] = []

    def add(self, number: int, text: str, gold: list[Span], found: Sequence[Prediction]) -> None:
        self._scores.add(gold, found)
        self._documents += 1
        if room := MOST_LISTED - len(self._mistakes):
            for one in find_mistakes(Document(number, text, gold), found)[:room]:
                view = mention_view(number, text, one.shown.span, one.shown.rule)
                self._mistakes.append(view | {"kind": _MISTAKES.get(one.kind, "missed")})

    def view(self) -> Json:
        return {
            "scored": self._documents,
            "scores": [counts_view(label, counts) for label, counts in self._scores.labels.items()],
            "overall": counts_view("", self._scores.overall),
            "unscored": self._scores.unscored,
            "mistakes": self._mistakes,
        }
