"""`rulener eval`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from rulener.cli import evaluation_json, evaluation_text
from rulener.cli.options import Files, InputOptions, LabelOptions, RuleOptions
from rulener.cli.progress import progress
from rulener.cli.terminal import complain
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.labels import LabelMap
from rulener.corpus.output import whole_file
from rulener.corpus.suffixes import check_suffix
from rulener.corpus.tokenised import sentences_of
from rulener.corpus.writers import to_json
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.errors import RulenerError
from rulener.inspection.subject import given_lists
from rulener.matching import PhaseTrace


def run(
    files: Files = None,
    *,
    rules: RuleOptions,
    by_phase: Annotated[bool, typer.Option("--by-phase", help="The scores as they stand after each phase.")] = False,
    by_rule: Annotated[bool, typer.Option("--by-rule", help="Each rule's hits and precision.")] = False,
    errors: Annotated[bool, typer.Option("--errors", help="Every error in context, one to a line.")] = False,
    tokens: Annotated[bool, typer.Option("--tokens", "--token-level", help="Token-level scores too.")] = False,
    error_rate: Annotated[bool, typer.Option("--error-rate", help="The share of finds that are wrong.")] = False,
    against: Annotated[
        str | None, typer.Option(metavar="OLD", help="Other rules: list what was gained and lost since those.")
    ] = None,
    report: Annotated[
        str | None, typer.Option(metavar="FILE.html", help="Write a page with the scores and every error.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with scores as fractions.")] = False,
    mapping: LabelOptions,
    reading: InputOptions,
) -> None:
    """Score rules against a corpus with gold entities, and with values and facts where it has them."""
    corpus = reading.corpus(files, gold=True)
    engine = rules.load()
    labels = mapping.apply(corpus, engine)
    old_engine = _old_engine(rules, against) if against else None
    evaluation = Evaluation(keep_mistakes=errors or bool(report), roles=engine.rules.fact_parts)
    with ExitStack() as stack:
        # Opened first, so that a bad name is refused before the work is done.
        inputs = [*corpus.inputs, *rules.files(engine), *(rules.files(old_engine) if old_engine else ())]
        page = stack.enter_context(whole_file(report, inputs)) if report else None
        check_suffix(report, "HTML")
        for document in stack.enter_context(progress(corpus, corpus.with_gold())):
            found = engine.tag(document.text)
            evaluation.add(document, found)
            if by_phase:
                evaluation.add_phases(document, _after_each_phase(engine, document.text, found))
            if tokens:
                evaluation.add_tokens(document, found, sentences_of(document))
            if old_engine:
                evaluation.add_comparison(document, old_engine.tag(document.text), found)
        if not evaluation.scores.labels:
            raise RulenerError(f"{', '.join(files or ['<stdin>'])}: no gold entities, so there is nothing to score")
        if page:
            from rulener.report.evaluation import write_evaluation

            write_evaluation(evaluation, rules.name(), files or ["standard input"], page)
    _point_out_labels(labels, evaluation)
    rule_names = (
        [rule.name for rule in engine.rules.rules.values() if not (rule.is_veto or rule.fact)] if by_rule else None
    )
    if as_json:
        print(to_json(evaluation_json.record(evaluation, rule_names, errors=errors, error_rate=error_rate)))
    else:
        evaluation_text.show(evaluation, rule_names, errors=errors, error_rate=error_rate)


def _point_out_labels(labels: LabelMap, evaluation: Evaluation) -> None:
    if unused := sorted(labels.chosen.keys() - labels.met):
        complain("warning", f"--map names {', '.join(unused)}, but the gold has {', '.join(sorted(labels.met))}")
    if unknown := [label for label in evaluation.scores.labels if label not in labels.ours]:
        advice = f"--map {unknown[0]}=LABEL reads it as one of theirs"
        complain("note", f"the rules never give {', '.join(unknown)}; {advice}")


def _old_engine(rules: RuleOptions, name: str) -> Engine:
    source = rules.source([name])
    if source.lists:  # Older rules may not know a list that the new ones are given.
        wanted = given_lists(source)
        source.lists = {name: entries for name, entries in source.lists.items() if name in wanted}
    return rules.load(source)


def _after_each_phase(engine: Engine, text: str, final: list[Entity]) -> dict[str, list[Entity]]:
    traces: list[PhaseTrace] = []
    engine.analyse(text, traces=traces)
    standing = {trace.phase.name: [found.entity for found in trace.found] for trace in traces}
    return standing | {"model": final} if engine.model else standing
