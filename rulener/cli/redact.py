"""`rulener redact`"""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from rulener.cli.options import Files, RuleOptions, comma_separated
from rulener.cli.stages import stages
from rulener.cli.terminal import SafeStream, counted, prompt_for_input
from rulener.corpus import InputFormat, ReadOptions
from rulener.corpus.output import refuse_to_overwrite
from rulener.progress import quietly
from rulener.redaction.engines import redaction_engine
from rulener.redaction.files import OutputFormat
from rulener.redaction.redactor import Redactor
from rulener.redaction.run import Style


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
    engine = redaction_engine(rules.source(), rules.hard_lines, rules.model, rules.threshold)
    for written in filter(None, [output, alias_map, log]):
        refuse_to_overwrite(written, rules.files(engine))
    redactor = Redactor(
        engine,
        keep=comma_separated(keep),
        style=style,
        map=alias_map,
        always_hide=always_hide or (),
        always_keep=always_keep or (),
    )
    options = ReadOptions(input_format, encoding, skip_unreadable=skip_unreadable, ocr_language=ocr_language)
    if not files:
        prompt_for_input()
    is_watched = bool(output and files) and sys.stderr.isatty()
    stream = SafeStream() if sys.stdout.isatty() else sys.stdout
    with stages() if is_watched else nullcontext(quietly) as progress:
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
        )
    if is_watched:
        print(f"Redacted {counted(len(outputs), 'file')}. Rules miss things: read the result.", file=sys.stderr)
