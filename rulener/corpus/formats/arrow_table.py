"""The table of results in Arrow, with one type for each column."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, BinaryIO

from rulener.corpus.formats.entity_table import TableColumns
from rulener.corpus.writers import Tagged
from rulener.extras import needs_extra
from rulener.text.values import written_value

if TYPE_CHECKING:
    import pyarrow

_EXACT_IN_FLOAT = 2**53
_SURROGATE = re.compile("[\ud800-\udfff]")


def arrow_table(tagged: Iterable[Tagged], columns: TableColumns) -> "pyarrow.Table":
    with needs_extra("documents"):
        import pyarrow

    header = columns.header
    cells: list[list[Any]] = [[] for _ in header]
    for row in columns.rows(tagged):
        for column, cell in zip(cells, row, strict=True):
            column.append(cell)
    return pyarrow.table([pyarrow.array(*_typed(name, own)) for name, own in zip(header, cells, strict=True)], header)


def write_parquet(tagged: Iterable[Tagged], stream: BinaryIO, columns: TableColumns) -> None:
    table = arrow_table(tagged, columns)
    from pyarrow.parquet import write_table

    write_table(table, stream)


def _typed(name: str, cells: list[Any]) -> tuple[Sequence[Any], str]:
    """A value is a float even where all are whole, or a table of $5 would turn the $1.75 of the next into 2."""
    kinds = set(map(type, cells)) - {type(None)}
    if name in ("start", "end", "page") or (name.startswith("arguments.") and name.count(".") == 2):
        return cells, "int64"
    if name == "id" and not kinds:
        return cells, "int64"
    if kinds == {bool}:
        return cells, "bool"
    if kinds and kinds <= {int, Decimal} and all(abs(cell) <= _EXACT_IN_FLOAT for cell in cells if cell):
        if name == "id":
            return cells, "int64"
        return [cell if cell is None else float(cell) for cell in cells], "float64"
    return [cell if cell is None else _text(cell) for cell in cells], "string"


def _text(cell: Any) -> str:
    text = cell if isinstance(cell, str) else written_value(cell)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
