"""`rulener redact`"""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated

import typer

from rulener.cli.options import Files, RuleOptions, comma_separated
from rulener.cli.stages import stages
from rulener.cli.terminal import SafeStream, counted, prompt_for_input
from rulener.corpus import InputFormat, ReadOptions
from rulener.corpus.output import refuse_to_overwrite
from rulener.errors import InputError, RulenerError
from rulener.progress import quietly
from rulener.redaction.engines import redaction_engine
from rulener.redaction.files import FileRedaction, OutputFormat
from rulener.redaction.redactor import Redactor
from rulener.redaction.run import RedactionRun, Style


def run(
    files: Files = None,
    *,
    rules: RuleOptions,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="OUT", help="A new folder; for one input, it may be a file."),
    ] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="ORG,LOC", help="Leave these labels in place.")] = None,
    style: Annotated[
        Style, typer.Option("--with", case_sensitive=False, help="Write [PER 1], [PER] or a black bar.")
    ] = Style.ALIAS,
    alias_map: Annotated[
        str | None,
        typer.Option("--map", metavar="FILE", help="A CSV file, for you alone, that keeps the aliases for later runs."),
    ] = None,
    always_hide: Annotated[
        str | None, typer.Option(metavar="FILE", help="Terms to hide wherever they stand, one a line.")
    ] = None,
    always_keep: Annotated[
        str | None, typer.Option(metavar="FILE", help="Terms to leave in place, one a line.")
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Go through the run in the browser before anything is written.")
    ] = False,
    decisions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where a review's decisions are kept.  [default: FIRST_INPUT.decisions]"),
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The port of --review.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="With --review, only print the address.")] = False,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="A CSV file that says what was replaced where, and why.")
    ] = None,
    text_field: Annotated[
        str | None, typer.Option(metavar="NAME", help="Redact only this column or field.  [default: all of them]")
    ] = None,
    output_format: Annotated[
        OutputFormat,
        typer.Option("--format", "-f", case_sensitive=False, help="Write each file in its own format, or its text."),
    ] = OutputFormat.SAME,
    keep_pictures: Annotated[
        bool, typer.Option("--keep-pictures", help="Leave pictures in, though they may show a face or a signature.")
    ] = False,
    ocr_language: Annotated[
        str | None, typer.Option(metavar="NAME", help="Tesseract's language for scans, such as deu.  [default: eng]")
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Search in this many processes.")] = 1,
    input_format: Annotated[
        InputFormat | None, typer.Option(case_sensitive=False, help="By default, each file's name or start tells.")
    ] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="For input that is not UTF-8.")] = "utf-8",
    skip_unreadable: Annotated[
        bool, typer.Option("--skip-unreadable", help="Leave out a file that cannot be read, with a warning.")
    ] = False,
) -> None:
    """Hide names, addresses and other personal data."""
    output = None if output == "-" else output
    decisions = _decisions_file(decisions, files or [], review)
    reviewer = _reviewer(output or "standard output", port, no_browser) if review else None
    engine = redaction_engine(rules.source(), rules.hard_lines, rules.model, rules.threshold)
    for written in filter(None, [output, alias_map, log, decisions]):
        refuse_to_overwrite(written, rules.files(engine))
    redactor = Redactor(
        engine,
        keep=comma_separated(keep),
        style=style,
        map=alias_map,
        always_hide=always_hide or (),
        always_keep=always_keep or (),
        decisions=decisions,
    )
    options = ReadOptions(input_format, encoding, skip_unreadable=skip_unreadable, ocr_language=ocr_language)
    if not files:
        prompt_for_input()
    is_watched = bool(output and files) and sys.stderr.isatty()
    stream = SafeStream() if sys.stdout.isatty() else sys.stdout
    with stages() if is_watched and not review else nullcontext(quietly) as progress:
        outputs = redactor.redact_files(
            files or [],
            output or stream,
            text_field=text_field,
            format=output_format,
            keep_pictures=keep_pictures,
            log=log,
            options=options,
            workers=workers,
            progress=progress,
            review=reviewer,
        )
    if is_watched or review:
        advice = "" if review else " Rules miss things: read the result."
        print(f"Redacted {counted(len(outputs), 'file')}.{advice}", file=sys.stderr)


def _decisions_file(named: str | None, files: list[str], is_review: bool) -> str | None:
    """It lies beside the first input, so that later runs on that input find it, and runs on others do not."""
    if named:
        if not (is_review or os.path.exists(named)):
            raise InputError("there are no such decisions; --review makes them", named)
        return named
    if not files or not (os.path.isfile(files[0]) or os.path.isdir(files[0])):
        if is_review and files[:1] in ([], ["-"]):
            raise RulenerError("name a file for the review's decisions with --decisions")
        return None
    beside = f"{os.path.abspath(files[0])}.decisions"
    if os.path.exists(beside):
        print(
            "The decisions of an earlier review, which lie beside the first input, hold in this run.", file=sys.stderr
        )
    return beside if is_review or os.path.exists(beside) else None


def _reviewer(output: str, port: int | None, no_browser: bool) -> Callable[[RedactionRun, FileRedaction], None]:
    from rulener.workbench.server import listen, serve  # first, as it says which extra is missing  # isort: skip
    import threading
    import webbrowser

    from rulener.redaction.review import RedactionReview
    from rulener.workbench.review import ReviewApi

    def announce(address: str) -> None:
        print("The review is at this address. Ctrl-C keeps your decisions, and writes nothing else.", file=sys.stderr)
        print(address, file=sys.stderr, flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def review(run: RedactionRun, job: FileRedaction) -> None:
        run.overrides.decisions.start()
        with listen(port) as listener:
            api = ReviewApi(RedactionReview(run, job.documents()), output)
            serve(api, listener, announce)
        if not api.is_finished:
            raise KeyboardInterrupt

    return review
