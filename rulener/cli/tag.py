"""`rulener tag`"""

import sys
from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from importlib import import_module
from typing import Annotated, TextIO

import typer

from rulener.bulk.tagging import Tagging
from rulener.cli.options import Files, InputOptions, RuleOptions, comma_separated
from rulener.cli.progress import progress
from rulener.cli.terminal import SafeStream, has_colour, label_colour, marked, one_line, paint, safe
from rulener.corpus import Corpus, writers
from rulener.corpus.detection import suffix_of
from rulener.corpus.labels import checked_labels, labels_of
from rulener.corpus.output import whole_binary_file, whole_file, write_folder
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
    LABEL_STUDIO = "label-studio"
    DOCBIN = "docbin"


_FORMAT_BY_SUFFIX = {
    ".csv": Format.CSV,
    ".conll": Format.CONLL,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".spacy": Format.DOCBIN,
}
_NOT_TEXT = (Format.BRAT, Format.DOCBIN)
_WRITERS = {
    Format.INLINE: ("rulener.corpus.writers", "write_inline"),
    Format.JSONL: ("rulener.corpus.formats.jsonl", "write_jsonl"),
    Format.CONLL: ("rulener.corpus.formats.conll", "write_conll"),
    Format.LABEL_STUDIO: ("rulener.corpus.formats.label_studio", "write_label_studio"),
    Format.HTML: ("rulener.report.documents", "write_documents"),
}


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
    labels: Annotated[
        list[str] | None, typer.Option("--labels", metavar="PER,ORG", help="Keep only the entities with these labels.")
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
    if output and scheduler is None:
        output_format = output_format or _FORMAT_BY_SUFFIX.get(suffix_of(output), Format.JSONL)
    if output_format is Format.DOCBIN and not output:
        raise RulenerError("--format docbin is binary; name a file with -o, such as train.spacy")
    if scheduler is not None and (
        not scheduler or not files or not output or workers > 1 or output_format in _NOT_TEXT
    ):
        raise RulenerError("--scheduler takes an address, input files and -o FOLDER, and no --workers, brat or docbin")
    corpus = reading.corpus(files)
    engine = rules.load()
    kept = _known_labels(labels, engine) if labels else None
    if scheduler and files and output:
        from rulener.cli.cluster import tag_on_cluster

        chosen = output_format or Format.JSONL
        tag_on_cluster(scheduler, engine, files, corpus, output, _writer(chosen, engine, corpus), chosen, kept)
        return
    with progress(corpus, corpus, prints_as_it_goes=not output) as documents:
        tagged = Tagging(engine, documents, workers, kept)
        if output and output_format:
            _save(tagged, corpus, output_format, output, [*corpus.inputs, *rules.files(engine)])
        else:
            _print(tagged, corpus, output_format)


def _known_labels(options: list[str], engine: Engine) -> frozenset[str]:
    if not (written := comma_separated(options)):
        raise RulenerError("--labels names no label")
    return frozenset(checked_labels(written, labels_of(engine) | engine.rules.fact_labels))


def _save(tagged: Tagging, corpus: Corpus, output_format: Format, output: str, inputs: list[str]) -> None:
    if output_format is Format.BRAT:
        from rulener.corpus.formats.brat import brat_files

        write_folder(output, brat_files(tagged))
    elif output_format is Format.DOCBIN:
        from rulener.corpus.formats.docbin import write_docbin

        with whole_binary_file(output, inputs) as binary:
            write_docbin(tagged, binary)
    else:
        # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
        with whole_file(output, inputs, "utf-8-sig" if output_format is Format.CSV else "utf-8") as stream:
            tagged.write(_writer(output_format, tagged.engine, corpus), stream)


def _print(tagged: Tagging, corpus: Corpus, output_format: Format | None) -> None:
    if not sys.stdout.isatty():
        tagged.write(_writer(output_format or Format.JSONL, tagged.engine, corpus), sys.stdout)
    elif output_format is None and has_colour(sys.stdout):
        _write_coloured(tagged, sys.stdout)
    else:
        tagged.write(_writer(output_format or Format.INLINE, tagged.engine, corpus), SafeStream())


def _writer(output_format: Format, engine: Engine, corpus: Corpus) -> Writer:
    if output_format is Format.CSV:
        from rulener.corpus.formats.entity_table import ExtraColumns, write_csv

        return partial(write_csv, extra=ExtraColumns.of(engine, page=corpus.has_pages))
    module, function = _WRITERS[output_format]
    writer: Writer = getattr(import_module(module), function)
    return writer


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
