"""`rulener tag`"""

import sys
from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

import typer

from rulener.bulk.tagging import Tagging
from rulener.cli.options import Files, InputOptions, RuleOptions
from rulener.cli.progress import progress
from rulener.cli.terminal import SafeStream, has_colour, label_colour, marked, one_line, paint, safe
from rulener.corpus import writers
from rulener.corpus.output import whole_file, whole_folder
from rulener.corpus.writers import Tagged, Writer
from rulener.engine import Engine
from rulener.entity import facts_of
from rulener.errors import RulenerError
from rulener.text.values import written_values


class Format(StrEnum):
    INLINE = "inline"
    JSONL = "jsonl"
    CSV = "csv"
    CONLL = "conll"
    BRAT = "brat"
    HTML = "html"


_FORMAT_BY_SUFFIX = {".csv": Format.CSV, ".conll": Format.CONLL, ".html": Format.HTML, ".htm": Format.HTML}


def run(
    files: Files = None,
    *,
    rules: RuleOptions,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            case_sensitive=False,
            help="By default: coloured text on a terminal, what -o's name ends in, or else jsonl.",
        ),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here; for brat, a new folder.")
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Tag in this many processes.")] = 1,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Tag on this Dask cluster: a file in the folder -o for each input file."),
    ] = None,
    reading: InputOptions,
) -> None:
    """Find the entities in text."""
    output = None if output == "-" else output
    if output_format is Format.BRAT and not output:
        raise RulenerError("--format brat writes two files for each document; name a new folder with -o")
    if scheduler is not None:
        if not scheduler or not files or not output or workers > 1 or output_format is Format.BRAT:
            raise RulenerError("--scheduler takes an address, input files and -o FOLDER, and no --workers or brat")
        from rulener.cli.cluster import tag_on_cluster

        chosen = output_format or Format.JSONL
        engine = rules.load()
        tag_on_cluster(scheduler, engine, files, reading.corpus(files), output, _writer(chosen, engine), chosen)
        return
    corpus = reading.corpus(files)
    engine = rules.load()
    with progress(corpus, corpus, prints_as_it_goes=not output) as documents:
        results = Tagging(engine, documents, workers)
        if not output:
            _print(results, output_format)
        elif output_format is Format.BRAT:
            with whole_folder(output) as folder:
                writers.write_brat(results, folder)
        else:
            suffix = Path(output.lower().removesuffix(".gz")).suffix
            output_format = output_format or _FORMAT_BY_SUFFIX.get(suffix, Format.JSONL)
            # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
            encoding = "utf-8-sig" if output_format is Format.CSV else "utf-8"
            with whole_file(output, [*corpus.inputs, *rules.files(engine)], encoding) as stream:
                results.write(_writer(output_format, engine), stream)


def _print(tagged: Tagging, output_format: Format | None) -> None:
    if not sys.stdout.isatty():
        tagged.write(_writer(output_format or Format.JSONL, tagged.engine), sys.stdout)
    elif output_format is None and has_colour(sys.stdout):
        _write_coloured(tagged, sys.stdout)
    else:
        tagged.write(_writer(output_format or Format.INLINE, tagged.engine), SafeStream())


def _writer(output_format: Format, engine: Engine) -> Writer:
    if output_format is Format.HTML:
        from rulener.report.documents import write_documents

        return write_documents
    by_format: dict[Format, Writer] = {
        Format.INLINE: writers.write_inline,
        Format.JSONL: writers.write_jsonl,
        Format.CSV: partial(writers.write_csv, value_names=sorted(engine.rules.value_names)),
        Format.CONLL: writers.write_conll,
    }
    return by_format[output_format]


def _write_coloured(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        if document.id != "<stdin>":
            print(paint(one_line(document.id), dim=True), file=stream)
        pieces = []
        for piece, entity in writers.segments(document.text, entities):
            if entity:
                colour = label_colour(entity.label)
                note = f"{entity.label} {written_values(entity.values)}".rstrip()
                pieces += [paint(piece, colour, bold=True), paint(f"[{note}]", colour, dim=True)]
            else:
                pieces.append(safe(piece))
        print("".join(pieces).rstrip(), file=stream)
        for fact in facts_of(entities):
            print(f"  -> {marked(fact.text, fact.label)} {paint(fact.summary(), dim=True)}", file=stream)
