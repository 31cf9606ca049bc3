"""What `rulener eval --json` prints."""

from collections.abc import Sequence
from typing import Any

from rulener.corpus.details import DetailScores, ValueScores
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.mistakes import Mention
from rulener.corpus.scoring import Counts, Scores


def record(evaluation: Evaluation, rules: Sequence[str] | None, *, errors: bool, error_rate: bool) -> dict[str, Any]:
    measures = ["precision", "recall", "f1", *["error_rate"] * error_rate, "gold", "found", "correct"]

    def of_counts(counts: Counts, names: Sequence[str] = measures) -> dict[str, float]:
        return {name: getattr(counts, name) for name in names}

    def of_scores(scores: Scores) -> dict[str, Any]:
        labels = {label: of_counts(counts) for label, counts in scores.labels.items()}
        return {"overall": of_counts(scores.overall), "labels": labels}

    def of_details(scores: DetailScores) -> dict[str, Any]:
        details = {"values": _values(scores.values)} if scores.has_values else {}
        if scores.facts:
            labels = {label: of_counts(counts) for label, counts in scores.facts.items()}
            details["facts"] = of_counts(scores.all_facts) | {"labels": labels, "values": _values(scores.fact_values)}
        return details

    result = of_scores(evaluation.scores) | {"documents": evaluation.documents, "unscored": evaluation.scores.unscored}
    result |= of_details(evaluation.details)
    if evaluation.token_scores:
        result["tokens"] = of_scores(evaluation.token_scores)
    if evaluation.phases:
        result["phases"] = {phase: of_scores(scores) for phase, scores in evaluation.phases.items()}
    if rules is not None:
        fired = evaluation.rules_that_fired
        by_rule = evaluation.rules | {rule: Counts() for rule in rules if rule not in fired}
        result["rules"] = {rule: of_counts(c, ["found", "correct", "precision"]) for rule, c in by_rule.items()}
    if evaluation.old_scores:
        changes = {effect.replace(" ", "_"): [*map(_mention, found)] for effect, found in evaluation.changes.items()}
        result["against"] = of_scores(evaluation.old_scores) | of_details(evaluation.old_details) | changes
    if errors:
        result["errors"] = [
            {
                "kind": error.kind,
                "gold": error.gold and _mention(error.gold),
                "found": error.found and _mention(error.found),
            }
            for error in evaluation.mistakes
        ]
    return result


def _values(scores: ValueScores) -> dict[str, Any]:
    def of_counts(counts: Counts) -> dict[str, Any]:
        return {"accuracy": counts.recall, "gold": counts.gold, "found": counts.found, "correct": counts.correct}

    return of_counts(scores.overall) | {"names": {name: of_counts(one) for name, one in sorted(scores.names.items())}}


def _mention(mention: Mention) -> dict[str, Any]:
    excerpt = mention.excerpt
    context = {"text": excerpt.text, "before": excerpt.before, "after": excerpt.after}
    context |= {"detail": mention.detail} if mention.detail else {}
    return {"id": mention.document, **mention.span._asdict(), **context, "rule": mention.rule or None}
