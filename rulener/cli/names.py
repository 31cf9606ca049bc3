"""`rulener names`"""

import os
import shutil
import sys
from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

import typer

from rulener.bulk.linking import Entry, Linker
from rulener.bulk.name_index import NameIndex, NameRow, index_names, usual_labels
from rulener.cli.options import Files, InputOptions, RuleOptions, comma_separated, list_entries
from rulener.cli.progress import progress
from rulener.cli.terminal import SafeStream, counted, label_colour, one_line, paint, print_table, safe
from rulener.corpus.labels import checked_labels, labels_of
from rulener.corpus.output import refuse_to_overwrite, whole_file
from rulener.corpus.suffixes import check_suffix, format_named_by
from rulener.errors import MissingColumnError, RulenerError
from rulener.report.names import ambiguity, spellings_of, write_names_csv, write_names_page, write_pairs_csv

_ON_A_TERMINAL = 40  # rows
_WIDEST_CELL, _NARROWEST_EXAMPLE = 32, 30  # characters


class NamesFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    HTML = "html"


def run(
    files: Files = None,
    *,
    rules: RuleOptions,
    output_format: Annotated[
        NamesFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="By default: a table, or what -o's name ends in."),
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .html file.")] = None,
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE.csv", help="Also write who occurs with whom, and how often.")
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="PER,ORG", help="By default: PER, ORG, LOC and the labels of your own rules."),
    ] = None,
    link: Annotated[str | None, typer.Option(metavar="FILE", help="Join the names to the rows of this list.")] = None,
    link_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The list's column with the names.  [default: name]")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"Only the most mentioned.  [on a terminal: {_ON_A_TERMINAL}]"),
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Tag in this many processes.")] = 1,
    reading: InputOptions,
) -> None:
    """List the people, organisations and places in a collection."""
    output = None if output == "-" else output
    if output and output_format is NamesFormat.TABLE:
        raise RulenerError("a table is for the terminal; -o writes csv or html")
    if output and not output_format:
        output_format = NamesFormat.HTML if format_named_by(output) == "HTML" else NamesFormat.CSV
    corpus = reading.corpus(files)
    engine = rules.load()
    inputs = [*corpus.inputs, *rules.files(engine), *filter(None, [link])]
    refuse_to_overwrite(output or sys.stdout, inputs)
    if pairs and output and os.path.realpath(pairs) == os.path.realpath(output):
        raise RulenerError("-o and --pairs need a file each")
    check_suffix(output, "HTML" if output_format is NamesFormat.HTML else "CSV")
    check_suffix(pairs, "CSV")
    wanted = checked_labels(comma_separated(labels), labels_of(engine)) or usual_labels(labels_of(engine))
    linker = Linker(_entries(link, link_column), engine.name_reader) if link else None
    is_page = output_format is NamesFormat.HTML
    with ExitStack() as stack:
        # Opened first, so that a bad name is refused before the work is done.
        table = stack.enter_context(whole_file(pairs, inputs, "utf-8-sig")) if pairs else None
        stream = (
            stack.enter_context(whole_file(output, inputs, "utf-8" if is_page else "utf-8-sig")) if output else None
        )
        with progress(corpus, corpus) as documents:
            index = index_names(engine, documents, wanted, workers, every_mention=is_page or bool(pairs))
        shown = index._replace(rows=index.rows[:top])
        if table:
            write_pairs_csv(shown, table)
        if output_format in (None, NamesFormat.TABLE):
            _print(index, linker, top or (_ON_A_TERMINAL if sys.stdout.isatty() else None))
        else:
            write = write_names_page if is_page else write_names_csv
            write(shown, linker, stream or (SafeStream() if sys.stdout.isatty() else sys.stdout))


def _entries(file: str, column: str | None) -> list[Entry]:
    try:
        return [{"name": entry} if isinstance(entry, str) else entry for entry in list_entries(file, column)]
    except MissingColumnError as error:
        raise error.changed(advice="--link-column names the column with the names") from None


def _print(index: NameIndex, linker: Linker | None, top: int | None) -> None:
    rows = index.rows[:top]
    header = ["name", "label", "mentions", "documents", "other spellings", *["in your list"] * bool(linker)]
    table = [_cells(row, linker) for row in rows]
    used = sum(max(map(len, column)) + 2 for column in zip(header, *table, strict=True))
    room = max(_NARROWEST_EXAMPLE, shutil.get_terminal_size((120, 0)).columns - used)
    for row, cells in zip(rows, table, strict=True):
        cells[1] = paint(row.label, label_colour(row.label))
        cells.append(_example(row, room))
    if rows:
        print_table([*header, "example"], table, "<<>><")
    summary = f"{counted(len(index.rows), 'name')} in {counted(index.documents, 'document')}"
    print(paint(summary + "; -o names.html has them all" * (len(rows) < len(index.rows)), dim=True))


def _cells(row: NameRow, linker: Linker | None) -> list[str]:
    others = ", ".join(text for text in spellings_of(row) if text != row.name)
    cells = [_cut(row.name), row.label, f"{row.mentions:,}", f"{row.documents:,}", _cut(others)]
    if linker:
        entries = linker.entries_for(row)
        linked = ", ".join(str(cell) for entry in entries for cell in entry.values() if cell)
        cells.append(_cut(ambiguity(entries) if len(entries) > 1 else linked))
    return cells


def _cut(text: str) -> str:
    """Cells are whole where the output is no terminal."""
    text = safe(one_line(text))
    return text if len(text) <= _WIDEST_CELL or not sys.stdout.isatty() else text[: _WIDEST_CELL - 1] + "…"


def _example(row: NameRow, room: int) -> str:
    before, text, after = row.example.before, row.example.text, row.example.after
    room = max(0, room - len(text) - 4)
    if len(before) > (left := max(room // 2, room - len(after))):
        before = "… " + before[len(before) - left :].partition(" ")[2]
    if len(after) > (right := max(0, room - len(before) + 2)):
        after = after[:right].rpartition(" ")[0] + " …"
    return safe(before) + paint(text, bold=True) + safe(after)
