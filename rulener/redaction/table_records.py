"""CSV files and sheets: every row and every cell stays in its place, those above the header too."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from rulener.corpus.sources import InputFile
from rulener.corpus.writers import spreadsheet_text
from rulener.redaction.records import Record, TextField, fixed_record
from rulener.text.header import HEADER_WITHIN, column_key
from rulener.text.tables import DECLARED_SEPARATOR, SEPARATORS, UNCLOSED_QUOTE
from rulener.text.workbooks import read_sheets

_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?|-+")

RowWriter = Callable[[Iterable[str]], str]


def csv_records(source: InputFile, only: str | None) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)
    top, lines = source.peek(HEADER_WITHIN), source.lines()
    if not source.first_line() and len(top) < HEADER_WITHIN:
        return
    if declared := DECLARED_SEPARATOR.match(top[0]):
        yield fixed_record(f"sep={declared[1]}{_line_end(next(lines))}")
    separator = declared[1] if declared else max(SEPARATORS, key=partial(_fit, top))
    rows = _rows(lines, separator, source)
    yield from _records(rows, only, partial(_line, separator, _line_end(top[0])), source)


def sheet_records(source: InputFile, only: str | None) -> Iterator[Record]:
    """As text with tabs, each sheet under its name."""
    for number, sheet in enumerate(sheet for sheet in read_sheets(source.data(), source.name) if sheet.is_visible):
        yield Record([TextField(sheet.name, is_title=True)], partial(_heading, "\n" * bool(number)))
        yield from _records((cells for _, cells in sheet.rows), only, partial(_line, "\t", "\n"), source)


def _heading(before: str, texts: list[str]) -> str:
    return f"{before}{spreadsheet_text(texts[0])}\n"


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :] or "\n"


def _fit(top: list[str], separator: str) -> tuple[int, int]:
    """How many rows a separator cuts into the same number of cells, and that number."""
    widths = Counter(len(cells) for cells in csv.reader(top, delimiter=separator) if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _rows(lines: Iterator[str], separator: str, source: InputFile) -> Iterator[list[str]]:
    """A file with tabs may use quotes as plain text, so there a row that cannot be read is cut at its tabs."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    line_number = 1
    while True:
        try:
            cells = next(csv.reader(remembered(), delimiter=separator, strict=True), None)
        except csv.Error:
            if separator != "\t" and len(taken) > 1:
                raise source.error(UNCLOSED_QUOTE, line_number) from None
            plain = [line.rstrip("\r\n") for line in taken]
            yield from (
                (line.split("\t") for line in plain) if separator == "\t" else csv.reader(plain, delimiter=separator)
            )
        else:
            if cells is None:
                return
            yield cells
        line_number += len(taken)
        taken.clear()


def _records(rows: Iterator[list[str]], only: str | None, write: RowWriter, source: InputFile) -> Iterator[Record]:
    top = list(islice(rows, HEADER_WITHIN))
    at = _header_in(top, only)
    if at is None:
        if top:
            raise source.error("no column has the name that --text-field gives", 1)
        return
    header = top[at]
    wanted = None if only is None else [n for n, title in enumerate(header) if column_key(title) == column_key(only)]
    for number, cells in enumerate(chain(top, rows)):
        if wanted is None:
            columns: Sequence[int] = range(len(cells))
        else:  # A cell without a header may be the rest of a text that has a separator in it.
            columns = [n for n in (*wanted, *range(len(header), len(cells))) if n < len(cells) and number > at]
        titles = header if number > at else []
        fields = [TextField(cells[n], titles[n] if n < len(titles) else "", number == at) for n in columns]
        yield Record(fields, partial(_written, write, cells, columns))


def _header_in(top: list[list[str]], only: str | None) -> int | None:
    """The first row that is about as wide as the widest, which a title above it is not."""
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    candidates = [n for n, cells in enumerate(top) if only is None or column_key(only) in map(column_key, cells)]
    widest = max((widths[n] for n in candidates), default=0)
    return next((n for n in candidates if 2 * widths[n] > widest or not widest), None)


def _written(write: RowWriter, cells: list[str], columns: Sequence[int], texts: list[str]) -> str:
    new = dict(enumerate(cells)) | dict(zip(columns, texts, strict=True))
    return write(cell if _NUMBER.fullmatch(cell) else spreadsheet_text(cell) for cell in new.values())


def _line(separator: str, end: str, cells: Iterable[str]) -> str:
    line = io.StringIO(newline="")
    csv.writer(line, delimiter=separator).writerow(cells)  # with both marks as its line end, it quotes either
    return line.getvalue().removesuffix("\r\n") + end
