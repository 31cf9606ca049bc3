"""CSV, TSV and workbooks: a row is a document."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rulener.corpus.documents import Document
from rulener.documents.sources import InputFile
from rulener.errors import MissingColumnError
from rulener.text.tables import Columns, TableStream
from rulener.text.workbooks import tables_in, with_text


def read_csv(source: InputFile) -> Iterator[Document]:
    if not source.first_line() and len(source.peek(100)) < 100:  # empty, not just slow to start
        return
    with _naming_the_option(source):
        table = TableStream(source.lines(), source.name, source.options.text_field, verbatim=True)
    yield from _documents(table, ((table.rows.line, cells) for cells in table), source.name, source)


def read_workbook(source: InputFile) -> Iterator[Document]:
    from rulener.documents.office.workbook import sheets_of

    if not (sheets := with_text(sheets_of(source, source.data()))):
        return
    column = source.options.text_field
    with _naming_the_option(source):
        tables = tables_in(sheets, source.name, column)
    read = {table.sheet for table in tables}
    if others := [repr(sheet.name) for sheet in sheets if sheet.name not in read]:
        source.warn(f"sheets that are hidden or have no column {column!r} are left out: {', '.join(others)}")
    for sheet, columns, rows in tables:
        yield from _documents(columns, rows, f"{source.name}:{sheet}", source)


@contextmanager
def _naming_the_option(source: InputFile) -> Iterator[None]:
    try:
        yield
    except MissingColumnError as error:
        raise error.changed(advice="--text-field names the column with the text") from None


def _documents(
    columns: Columns, rows: Iterable[tuple[int, list[str]]], name: str, source: InputFile
) -> Iterator[Document]:
    id_column = columns.find("id")
    for line, cells in rows:
        if any(map(str.strip, cells)):
            own_id = "" if id_column is None else cells[id_column].strip()
            yield Document(own_id or f"{name}:{line}", cells[columns.column], file=source.name, line=line)
