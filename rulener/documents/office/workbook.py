"""Workbooks. The values are read by calamine, for every kind; a row is a record.

An .xlsx file is written back with its formatting (`xlsx`). Any other kind becomes one that has only the values.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any

from rulener.documents.fields import Changes, Record, Rewriting, TextField, replaced
from rulener.documents.office.package import Package
from rulener.documents.office.xlsx import XlsxWriter
from rulener.documents.office.xlsx_cells import NewSheet
from rulener.documents.prose import RecordBuilder
from rulener.documents.sources import InputFile
from rulener.documents.titles import only_column, titled
from rulener.documents.xml import legal
from rulener.errors import MissingColumnError
from rulener.extras import needs_extra
from rulener.text import binary
from rulener.text.header import HEADER_WITHIN
from rulener.text.workbooks import Sheet, as_text, header_of, sheet_values

_NO_RESULT = re.compile(rb'<c (?![^>]*?t="str")[^>]*+><f\b[^>]*+(?:(?<=/)>|>[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>')
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\]")
_LONGEST_NAME = 31  # characters, as in Excel


def sheets_of(source: InputFile, data: bytes) -> list[Sheet]:
    """With each cell as its type has it."""
    sheets = sheet_values(data, source.name)
    if data.startswith(binary.ZIP):
        archive = binary.checked_zip(data, source.name)
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        if count := sum(len(_NO_RESULT.findall(part)) for part in parts if b"<f" in part):
            advice = "open the file in a spreadsheet program and save it again"
            source.warn(f"formulas without a saved result are read as empty cells ({count:,}); {advice}")
    return sheets


def records(source: InputFile) -> Iterator[Record]:
    data, rewriting = source.data(), source.rewriting or Rewriting(as_text=True)
    sheets = [NewSheet(sheet) for sheet in sheets_of(source, data) if sheet.is_visible or not rewriting.as_text]
    headers = _header_rows(sheets, source, rewriting.only) if rewriting.only else {}
    done, total = 0, sum(len(new.old.rows) for new in sheets)
    for number, new in enumerate(sheets, 1):
        builder = RecordBuilder()
        builder.add(TextField(new.name, is_title=True, place="name"), partial(setattr, new, "name"))
        if new.old.rows or not rewriting.as_text:
            yield builder.record(tuple, f"sheet {number}")
        for line, fields in _rows(new, headers.get(new.name), rewriting):
            rewriting.progress(min(1, (done := done + 1) / total))
            yield Record([*fields.values()], partial(_change, new, line, fields), f"sheet {number}, row {line}", True)
    if rewriting.as_text:
        return
    builder = RecordBuilder()
    with binary.reading("workbook", source.name):
        package = Package(data, source) if data.startswith(binary.ZIP) and b"_rels/.rels" in data else None
        is_xlsx = package is not None and package.main.target.endswith(".xml")  # and not .bin, as in .xlsb
        writer = XlsxWriter(package, sheets, builder, rewriting) if package and is_xlsx else None

    def written() -> list[bytes]:
        _make_names_legal(sheets)
        with binary.reading("workbook", source.name):
            return [writer.written() if writer else _values_only(sheets, source, rewriting)]

    yield builder.record(written, "notes and drawings")


def _header_rows(sheets: list[NewSheet], source: InputFile, column: str) -> dict[str, int]:
    """Of the sheets that have the column. Any other is given whole."""
    lines, missing = {}, None
    for new in sheets:
        try:
            top = [(line, [*map(as_text, row)]) for line, row in islice(new.old.rows, HEADER_WITHIN)]
            lines[new.name] = header_of(top, source.name, column).last_line
        except MissingColumnError as error:
            missing = missing or error
    if missing and not lines:
        raise missing.changed(advice="--text-field names the column with the text")
    return lines


def _rows(sheet: NewSheet, header_line: int | None, rewriting: Rewriting) -> Iterator[tuple[int, dict[int, TextField]]]:
    lines: list[int] = []
    for line in sheet.rows:
        lines += [0, line] if lines and line > lines[-1] + 1 else [line]  # 0 for a gap, of however many rows
    rows = ([*map(as_text, sheet.rows.get(line, ()))] for line in lines)
    fields: Iterable[dict[int, TextField]]
    if header_line is None or not rewriting.only:
        fields = (dict(enumerate(row)) for row in titled(rows, rewriting.is_cue))
    else:
        fields = only_column(rows, lines.index(header_line), rewriting.only)
    return ((line, own) for line, own in zip(lines, fields, strict=True) if own)


def _change(new: NewSheet, line: int, fields: dict[int, TextField], changes: Changes) -> tuple[()]:
    for (column, field), own in zip(fields.items(), changes, strict=True):
        if own:
            new.changed[line, column] = replaced(field.text, own)
    return ()


def _make_names_legal(sheets: list[NewSheet]) -> None:
    taken = {new.name.casefold() for new in sheets if new.name == new.old.name}
    for number, new in enumerate(sheets, 1):
        if new.name != new.old.name or _NOT_IN_A_NAME.search(new.name) or len(new.name) > _LONGEST_NAME:
            name = _NOT_IN_A_NAME.sub("", new.name).strip("' ")[:_LONGEST_NAME]
            new.name = name if name and name.casefold() not in taken else f"{name[:24]} ({number})".lstrip()
            taken.add(new.name.casefold())


def _values_only(sheets: list[NewSheet], source: InputFile, rewriting: Rewriting) -> bytes:
    with needs_extra("documents", source.name):
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell

    rewriting.leave_out("all but the values of cells, as the input is no .xlsx file")
    workbook = Workbook(write_only=True)
    for new in sheets:
        sheet, last = workbook.create_sheet(new.name), 0
        sheet.sheet_state = "visible" if new.old.is_visible else "hidden"

        def cell(value: Any, sheet: Any = sheet) -> Any:
            if not isinstance(value, str) or not value:
                return None if value == "" else value
            text = WriteOnlyCell(sheet, legal(value))
            text.data_type = "s"  # even if it starts with `=`
            return text

        for line, values in new.old.rows:
            for _ in range(line - last - 1):
                sheet.append([])
            sheet.append([cell(new.value(line, at)) for at in range(len(values))])
            last = line
    workbook.save(stream := BytesIO())
    return stream.getvalue()
