"""What `rulener eval` prints for people."""

from collections.abc import Sequence

from rulener.cli.terminal import counted, heading, marked, one_line, paint, print_table, safe
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.mistakes import Effect, Mention, Mistake
from rulener.corpus.scoring import Counts, Scores


def show(evaluation: Evaluation, rules: Sequence[str] | None, *, errors: bool, error_rate: bool) -> None:
    """Long lists come first, so that the scores are what is left on the screen."""
    if errors:
        _show_mistakes(evaluation.mistakes)
    if evaluation.old_scores:
        _show_changes(evaluation.changes)
    if rules is not None:
        _show_rules(evaluation, rules)
    if evaluation.phases:
        _show_phases(evaluation)
    if evaluation.token_scores:
        print(paint("Tokens", bold=True))
        _show_scores(evaluation.token_scores, None, error_rate)
        heading("Entities")
    _show_scores(evaluation.scores, evaluation.old_scores, error_rate)
    if unscored := evaluation.scores.unscored:
        listed = ", ".join(f"{label} ({count:,})" for label, count in unscored.items())
        print(paint(f"Not scored, as the gold has no such label: {listed}", dim=True))


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _show_scores(scores: Scores, old: Scores | None, error_rate: bool) -> None:
    before = old.labels | {"overall": old.overall} if old else {}

    def row(label: str, counts: Counts) -> list[str]:
        measures = [counts.precision, counts.recall, counts.f1, *[counts.error_rate] * error_rate]
        cells = [label, *map(_percent, measures), *(f"{n:,}" for n in (counts.gold, counts.found, counts.correct))]
        if old:
            cells += [_percent(before[label].f1), f"{100 * (counts.f1 - before[label].f1):+.2f}"]
        return [paint(cell, bold=label == "overall") for cell in cells]

    header = ["label", "precision", "recall", "F1", *["error rate"] * error_rate, "gold", "found", "correct"]
    rows = [row(*item) for item in (scores.labels | {"overall": scores.overall}).items()]
    print_table(header + ["old F1", "change"] * bool(old), rows, "<>")


def _show_phases(evaluation: Evaluation) -> None:
    rows = []
    for number, (phase, scores) in enumerate(evaluation.phases.items(), 1):
        overall = scores.overall
        measures = [*(counts.f1 for counts in scores.labels.values()), overall.precision, overall.recall, overall.f1]
        rows.append([safe(f"{number}. {phase}"), *map(_percent, measures)])
    labels = (f"{label} F1" for label in evaluation.scores.labels)
    print_table(["after phase", *labels, "precision", "recall", "F1"], rows, "<>")
    print()


def _show_rules(evaluation: Evaluation, names: Sequence[str]) -> None:
    rows = (
        [safe(rule), f"{c.found:,}", f"{c.correct:,}", f"{c.found - c.correct:,}", _percent(c.precision)]
        for rule, c in evaluation.rules.items()
    )
    print_table(["rule", "hits", "correct", "wrong", "precision"], rows, "<>")
    fired = evaluation.rules_that_fired
    if idle := [name for name in names if name not in fired]:
        print(paint(f"No hits: {', '.join(idle)}", dim=True))
    print()


def _in_context(mention: Mention) -> str:
    excerpt = mention.excerpt
    return f"{safe(excerpt.before)}{marked(excerpt.text, mention.span.label)}{safe(excerpt.after)}"


def _where(mention: Mention) -> str:
    return paint(f"({one_line(mention.document)})", dim=True)


def _show_mistakes(mistakes: Sequence[Mistake]) -> None:
    width = max((len(mistake.shown.rule) for mistake in mistakes), default=0)
    for mistake in mistakes:
        gold, shown = mistake.gold, mistake.shown
        labels = ">".join(side.span.label if side else "-" for side in (gold, mistake.found))
        wanted = f"  gold: {marked(gold.excerpt.text, gold.span.label)}" if gold and mistake.found else ""
        columns = safe(f"{mistake.kind:8}  {labels:9}  {shown.rule or '-':{width}}")
        print(f"{columns}  {_in_context(shown)}{wanted}  {_where(shown)}")
    print(f"{counted(len(mistakes), 'error')}\n")


def _show_changes(changes: dict[Effect, list[Mention]]) -> None:
    for effect, mentions in changes.items():
        better = effect in (Effect.GAINED, Effect.FIXED_MISTAKE)
        print(paint(f"{effect.capitalize()}: {len(mentions):,}", "green" if better else "red", bold=True))
        width = max((len(mention.rule) for mention in mentions), default=0)
        for mention in mentions:
            print(f"  {safe(mention.rule):{width}}  {_in_context(mention)}  {_where(mention)}")
    print()
