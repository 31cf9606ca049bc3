"""`rulener induce`"""

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from rulener.cli.comparison import print_comparison
from rulener.cli.options import Files, InputOptions, LabelOptions, RuleOptions
from rulener.cli.progress import progress
from rulener.cli.stages import stages
from rulener.cli.terminal import counted, label_colour, paint, print_table, safe
from rulener.corpus.documents import rule_label
from rulener.corpus.output import whole_file
from rulener.corpus.suffixes import check_suffix
from rulener.errors import RulenerError
from rulener.extras import needs_extra
from rulener.language.syntax import ANY_LABEL
from rulener.progress import quietly

if TYPE_CHECKING:
    from rulener.induction.proposal import Proposal


def run(
    files: Files = None,
    *,
    rules: RuleOptions,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE.rules", help="Its lists go into a folder beside it.")
    ] = "proposed.rules",
    max_rules: Annotated[
        int | None,
        typer.Option(
            min=0, max=500, metavar="N", help="Beside the lists of names.  [default: 20, or 3 for each label]"
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=20, metavar="N", help="Learn again from what the last round found.")
    ] = 1,
    review: Annotated[bool, typer.Option("--review", help="Accept, reject or edit each rule.")] = False,
    report: Annotated[
        str | None, typer.Option(metavar="FILE.html", help="Write a page with the evidence for each rule.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="LABEL", help="Learn only this label; may be repeated.")
    ] = None,
    min_precision: Annotated[
        float | None,
        typer.Option(min=0.05, max=0.99, metavar="P", help="The lowest estimated precision of a rule, such as 0.8."),
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=200, metavar="N", help="Runs of RIPPER for each label.")] = 9,
    raw: Annotated[bool, typer.Option("--raw", help="Ignore the corpus's labels.")] = False,
    pos: Annotated[
        bool, typer.Option("--pos", help="Rules may test parts of speech: the corpus's, or those of --model.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite output that has been edited.")] = False,
    reading: InputOptions,
    mapping: LabelOptions,
) -> None:
    """Learn new rules and names from raw or labelled text."""
    with needs_extra("learn"):
        from rulener.cli.review import ask
        from rulener.induction.decisions import Decisions
        from rulener.induction.inducer import Inducer
        from rulener.induction.saving import Destination
        from rulener.induction.settings import Settings
        from rulener.induction.texts import gather

    if review and (not files or "-" in files):
        raise RulenerError("--review reads your answers from standard input, so name the corpus's files")
    if not rules.rules:
        raise RulenerError("name the seed to start from: -r FILE.rules, or a shipped pack such as -r nl")
    check_suffix(output, "rules")
    check_suffix(report, "HTML")
    seed = rules.load()
    corpus = reading.corpus(files, gold=not raw)
    mapping.apply(corpus, seed)
    # A folder of text may hold what an earlier run wrote.
    own = {file for file in corpus.files if Destination(output).has(file) or (report and _is_same(file, report))}
    corpus.files = [file for file in corpus.files if file not in own or file in (files or ())]
    destination = Destination(output, [*corpus.inputs, *rules.files(seed)], force)
    destination.check()
    if report and destination.has(report):
        raise RulenerError(f"--report {report} would take the place of the rules; give it another name")
    decisions = Decisions.load(destination.decisions)
    settings = Settings(rounds, runs, min_precision, [rule_label(label) for label in labels or ()], pos, max_rules)
    with ExitStack() as stack:
        # Opened first, so that a bad name is refused before the work is done.
        page = stack.enter_context(whole_file(report, destination.inputs)) if report else None
        with progress(corpus, corpus) as documents:
            texts = gather(documents, raw=raw, pos=pos and not seed.model)
        with stages() as show:
            inducer = Inducer(seed, texts, output, settings, decisions, show)
            learned = inducer.learn()
            reviewing = inducer.review(learned) if review else None
            proposal = None if reviewing else inducer.finish(learned)
        if reviewing:
            reviewing.evidence.table.progress = quietly
            learned = ask(reviewing)
        proposal = proposal or inducer.finish(learned)
        if not (proposal.rules or proposal.adds_to_seed or decisions.rejected or inducer.is_labelled):
            raise RulenerError("\n".join(["nothing was learned, so nothing is written", *inducer.notes]))
        destination.save(proposal)
        if page:
            from rulener.report.induction import write_induction

            write_induction(proposal, rules.name(), inducer, page)
    count = sum(rule.is_in_budget for rule in proposal.rules)
    lists = sum(rule.is_name_list for rule in proposal.rules)
    written = counted(count, "rule") + f" and {counted(lists, 'list')} of names" * bool(lists)
    print(safe(f"Wrote {written} to {output}, from {inducer.source}."))
    _summarise(proposal)
    if inducer.scores:
        print_comparison(inducer.scores)
    for note in inducer.notes:
        print(safe(note))


def _is_same(file: str, other: str) -> bool:
    return os.path.realpath(file) == os.path.realpath(other)


def _summarise(proposal: "Proposal") -> None:
    from rulener.induction.proposal import mean_precision

    rows, finding = [], [rule for rule in proposal.rules if not rule.is_switch_off]
    for label in sorted({rule.label for rule in finding}):
        own = [rule for rule in finding if rule.label == label]
        counts = (
            sum(rule.is_in_budget for rule in own),
            sum(len(rule.words) for rule in own if rule.is_name_list),
            sum(rule.support for rule in own),
        )
        title = "no name" if label == ANY_LABEL else paint(label, label_colour(label))
        precision = "unknown" if (mean := mean_precision(own)) is None else f"{mean:.0%}"
        rows.append([title, *(f"{count:,}" for count in counts), precision])
    if rows:
        print_table(["label", "rules", "listed names", "matches", "estimated precision"], rows, "<>")
    if off := sum(len(rule.words) for rule in proposal.rules if rule.is_switch_off):
        print(f"Switched off {counted(off, 'rule')} of the pack, for doing more harm than good on this corpus.")
