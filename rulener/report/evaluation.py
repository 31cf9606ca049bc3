"""The page of `rulener eval --report`."""

from collections import Counter
from collections.abc import Sequence
from typing import TextIO

from rulener.corpus.evaluation import Evaluation
from rulener.corpus.mistakes import Mistake, MistakeKind
from rulener.report.pages import write_page

_KINDS = {
    MistakeKind.MISSED: "missed",
    MistakeKind.SPURIOUS: "spurious",
    MistakeKind.LABEL: "wrong label",
    MistakeKind.SPAN: "wrong span",
    MistakeKind.BOTH: "wrong span and label",
    MistakeKind.VALUE: "wrong value",
    MistakeKind.MISSED_FACT: "missed fact",
    MistakeKind.SPURIOUS_FACT: "spurious fact",
}
# Labels are in capitals, so these cannot be mistaken for one.
_NOTHING, _WRONG_SPAN = "nothing", "wrong span"


def write_evaluation(evaluation: Evaluation, rules: str, gold: Sequence[str], stream: TextIO) -> None:
    mistakes = [(mistake, _cell(mistake)) for mistake in evaluation.mistakes]
    labels = evaluation.scores.labels
    confusion = Counter(cell for _, cell in mistakes if cell)
    unscored = [label for label in evaluation.scores.unscored if any(found == label for _, found in confusion)]
    write_page(
        "evaluation.html",
        stream,
        evaluation=evaluation,
        rules=rules,
        gold=gold,
        mistakes=mistakes,
        kinds=_KINDS,
        confusion=confusion,
        worst=max(confusion.values(), default=1),
        gold_labels=[*labels, _NOTHING],
        found_labels=[*labels, *unscored, _WRONG_SPAN, _NOTHING],
        label_counts=Counter(label for mistake, _ in mistakes for label in mistake.labels),
        kind_counts=Counter(mistake.kind for mistake, _ in mistakes),
        rule_counts=Counter(mistake.found.rule for mistake, _ in mistakes if mistake.found),
    )


def _cell(mistake: Mistake) -> tuple[str, ...]:
    """Its row and column in the confusion matrix, which is of entities alone."""
    if mistake.shown.detail or mistake.kind in (MistakeKind.MISSED_FACT, MistakeKind.SPURIOUS_FACT):
        return ()
    gold, found = (side.span.label if side else _NOTHING for side in (mistake.gold, mistake.found))
    return gold, _WRONG_SPAN if mistake.kind in (MistakeKind.SPAN, MistakeKind.BOTH) else found
