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
from rulener.corpus.labels import checked_labels, labels_of
from rulener.corpus.output import refuse_to_overwrite, whole_binary_file, whole_file, write_folder
from rulener.corpus.suffixes import check_suffix, format_named_by
from rulener.corpus.writers import Tagged, Writer
from rulener.engine import Engine
from rulener.entity import facts_of
from rulener.errors import RulenerError
from rulener.text.values import written_values


class Format(StrEnum):
    INLINE = "inline"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    PARQUET = "parquet"
    CONLL = "conll"
    BRAT = "brat"
    HTML = "html"
    LABEL_STUDIO = "label-studio"
    DOCBIN = "docbin"


_FORMAT_BY_NAME = {
    "JSON Lines": Format.JSONL,
    "JSON": Format.JSON,
    "CSV": Format.CSV,
    "TSV": Format.TSV,
    "Parquet": Format.PARQUET,
    "CoNLL": Format.CONLL,
    "HTML": Format.HTML,
    "DocBin": Format.DOCBIN,
}
# These suffixes are usual for a format too, once it is asked for by name.
_ALSO_NAMED = {Format.JSONL: ["JSON"], Format.LABEL_STUDIO: ["JSON"], Format.CONLL: ["TSV"], Format.TSV: ["CSV"]}
_BINARY = {Format.DOCBIN: "train.spacy", Format.PARQUET: "entities.parquet"}
_NOT_TEXT = (Format.BRAT, *_BINARY)
_WRITERS = {
    Format.INLINE: ("rulener.corpus.writers", "write_inline"),
    Format.JSONL: ("rulener.corpus.formats.jsonl", "write_jsonl"),
    Format.JSON: ("rulener.corpus.formats.json_array", "write_json"),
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
    asked_for = output_format
    if output and scheduler is None:
        output_format = output_format or _FORMAT_BY_NAME.get(format_named_by(output) or "", Format.JSONL)
    if output_format in _BINARY and not output:
        raise RulenerError(f"--format {output_format} is binary; name a file with -o, such as {_BINARY[output_format]}")
    if scheduler is not None and (
        not scheduler or not files or not output or workers > 1 or output_format in _NOT_TEXT
    ):
        refused = "no --workers, brat, docbin or parquet"
        raise RulenerError(f"--scheduler takes an address, input files and -o FOLDER, and {refused}")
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
            _check_name(output, asked_for, inputs := [*corpus.inputs, *rules.files(engine)])
            _save(tagged, corpus, output_format, output, inputs)
        else:
            _print(tagged, corpus, output_format)


def _check_name(output: str, chosen: Format | None, inputs: list[str]) -> None:
    refuse_to_overwrite(output, inputs)
    names = [name for name, own in _FORMAT_BY_NAME.items() if chosen in (None, own)]
    if chosen is not Format.BRAT:
        check_suffix(output, *names, *(_ALSO_NAMED.get(chosen, []) if chosen else []))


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
    elif output_format is Format.PARQUET:
        from rulener.corpus.formats.arrow_table import write_parquet
        from rulener.corpus.formats.entity_table import TableColumns

        with whole_binary_file(output, inputs) as binary:
            write_parquet(tagged, binary, TableColumns.of(tagged.engine, page=corpus.has_pages))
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
    if output_format in (Format.CSV, Format.TSV):
        from rulener.corpus.formats.entity_table import TableColumns, write_csv

        columns = TableColumns.of(engine, page=corpus.has_pages)
        return partial(write_csv, columns=columns, delimiter="," if output_format is Format.CSV else "\t")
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
