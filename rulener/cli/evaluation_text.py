"""What `rulener eval` prints for people."""

from collections.abc import Mapping, Sequence

from rulener.cli.terminal import counted, heading, marked, one_line, paint, print_table, safe
from rulener.corpus.details import ValueScores
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.mistakes import Effect, Mention, Mistake, MistakeKind
from rulener.corpus.scoring import Counts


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
        _show_scores(evaluation.token_scores.labels, None, error_rate)
        heading("Entities")
    _show_scores(evaluation.scores.labels, evaluation.old_scores.labels if evaluation.old_scores else None, error_rate)
    if unscored := evaluation.scores.unscored:
        listed = ", ".join(f"{label} ({count:,})" for label, count in unscored.items())
        print(paint(f"Not scored, as the gold has no such label: {listed}", dim=True))
    details, old = evaluation.details, evaluation.old_details if evaluation.old_scores else None
    if details.has_values:
        heading("Values of the entities that were found")
        _show_values(details.values, old.values if old else None)
    if details.facts:
        heading("Facts")
        _show_scores(details.facts, old.facts if old else None, error_rate)
    if details.fact_values.names:
        heading("Values of the facts that were found")
        _show_values(details.fact_values, old.fact_values if old else None)


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _with_total(counts: Mapping[str, Counts]) -> dict[str, Counts]:
    return {**counts, "overall": Counts.total(counts.values())}


def _show_values(scores: ValueScores, old: ValueScores | None) -> None:
    before = _with_total(old.names) if old else {}

    def row(name: str, c: Counts) -> list[str]:
        cells = [safe(name), _percent(c.recall)]
        cells += (f"{count:,}" for count in (c.gold, c.correct, c.found - c.correct, c.gold - c.found))
        if old:
            earlier = before.get(name, Counts()).recall
            cells += [_percent(earlier), f"{100 * (c.recall - earlier):+.2f}"]
        return [paint(cell, bold=name == "overall") for cell in cells]

    header = ["value", "accuracy", "gold", "correct", "wrong", "missing", *["old accuracy", "change"] * bool(old)]
    print_table(header, [row(*item) for item in _with_total(dict(sorted(scores.names.items()))).items()], "<>")


def _show_scores(scores: Mapping[str, Counts], old: Mapping[str, Counts] | None, error_rate: bool) -> None:
    before = _with_total(old) if old else {}

    def row(label: str, counts: Counts) -> list[str]:
        measures = [counts.precision, counts.recall, counts.f1, *[counts.error_rate] * error_rate]
        cells = [label, *map(_percent, measures), *(f"{n:,}" for n in (counts.gold, counts.found, counts.correct))]
        if old:
            cells += [_percent(before[label].f1), f"{100 * (counts.f1 - before[label].f1):+.2f}"]
        return [paint(cell, bold=label == "overall") for cell in cells]

    header = ["label", "precision", "recall", "F1", *["error rate"] * error_rate, "gold", "found", "correct"]
    rows = [row(*item) for item in _with_total(scores).items()]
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
    detail = f"  {safe(mention.detail)}" if mention.detail else ""
    return f"{safe(excerpt.before)}{marked(excerpt.text, mention.span.label)}{safe(excerpt.after)}{detail}"


def _where(mention: Mention) -> str:
    return paint(f"({one_line(mention.document)})", dim=True)


def _show_mistakes(mistakes: Sequence[Mistake]) -> None:
    width = max((len(mistake.shown.rule) for mistake in mistakes), default=0)
    kind_width = max([len(MistakeKind.SPURIOUS), *(len(mistake.kind) for mistake in mistakes)])
    for mistake in mistakes:
        gold, shown = mistake.gold, mistake.shown
        labels = ">".join(side.span.label if side else "-" for side in (gold, mistake.found))
        wanted = ""
        if gold and mistake.found:
            wanted = f"  gold: {safe(gold.detail) or marked(gold.excerpt.text, gold.span.label)}"
        columns = safe(f"{mistake.kind:{kind_width}}  {labels:9}  {shown.rule or '-':{width}}")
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
