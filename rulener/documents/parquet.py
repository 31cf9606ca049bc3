"""Parquet, through pyarrow. A row is a record, and a column's name is the title of its values."""

from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from rulener.documents.fields import PROPERTIES, Changes, Record, Rewriting, TextField, new_texts, replaced
from rulener.documents.sources import InputFile
from rulener.documents.titles import column_place, title_of
from rulener.extras import needs_extra
from rulener.text import binary
from rulener.text.header import column_key

_BATCH = 1024  # rows
_ROW_GROUP = 64_000_000  # bytes in memory
_CHUNK = 1 << 20


def batches(source: InputFile, wanted: Callable[[list[str]], list[str] | None] = lambda names: None) -> Iterator[Any]:
    """The rows, some at a time; at least one batch. `wanted` chooses among the columns."""
    with needs_extra("documents", source.name):
        import pyarrow
        import pyarrow.parquet

    if source.head.startswith(b"PARE"):
        raise binary.encrypted(source.name)
    with source.seekable() as stream, binary.reading("Parquet file", source.name):
        size, table = stream.seek(0, 2), pyarrow.parquet.ParquetFile(stream)
        about, done = table.metadata, 0
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        binary.check_expansion(unpacked, size, source.name, streams=True)
        for batch in table.iter_batches(_BATCH, columns=wanted(table.schema_arrow.names), use_threads=False):
            done += len(batch)
            source.bytes_read = size * done // about.num_rows
            if source.rewriting:
                source.rewriting.progress(done / about.num_rows)
            yield batch
        if not done:
            yield pyarrow.RecordBatch.from_pylist([], table.schema_arrow)


def as_text(value: Any) -> Any:
    """Older writers mark no column as text, so bytes that are UTF-8 count as that."""
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value
    return value


def records(source: InputFile) -> Iterator[Record]:
    rewriting, number = source.rewriting or Rewriting(), 0
    output = _ParquetOutput(rewriting.identifier)
    for batch in batches(source):
        names = batch.schema.names
        if not number:
            if batch.schema.metadata:
                rewriting.leave_out(PROPERTIES)
            if rewriting.only and not any(_is_within(column_key(rewriting.only), column_key(name)) for name in names):
                raise source.error("no column has the name that --text-field gives")
            titles = [
                TextField(name, "", True, column_place(at)) for at, name in enumerate(names) if not rewriting.only
            ]
            yield Record(titles, partial(output.rename, titles), "header", True)
        columns = [_python_values(column) for column in batch.columns]
        changed: dict[int, bool] = {}
        for row in range(len(batch)):
            cells = _Cells(rewriting)
            for at, name in enumerate(names):
                cells.add(columns[at], row, [name], at, changed)
            number += 1
            yield Record(cells.fields, cells.change, f"row {number}", True)
        yield Record((), partial(output.add, batch, columns, changed))
    yield Record((), output.written)


def _python_values(column: Any) -> list[Any]:
    import pyarrow

    kind = column.type
    # Python's times have no nanoseconds.
    if pyarrow.types.is_timestamp(kind):
        column = column.cast(pyarrow.timestamp("us", kind.tz), safe=False)
    return (
        [None] * len(column)
        if pyarrow.types.is_temporal(kind) and str(kind).startswith(("time6", "dur"))
        else column.to_pylist()
    )


def _is_within(path: str, outer: str) -> bool:
    return f"{path}.".startswith(f"{outer}.")


class _Cells:
    """The values of a row, at any depth. `changed` tells for each column whether it must become one of text."""

    def __init__(self, rewriting: Rewriting) -> None:
        self._rewriting, self._only = rewriting, rewriting.only and column_key(rewriting.only)
        self.fields: list[TextField] = []
        self._slots: list[tuple[Any, Any, int, dict[int, bool], bool]] = []

    def add(
        self, holder: Any, key: Any, path: list[str], column: int, changed: dict[int, bool], depth: int = 0
    ) -> None:
        value = as_text(holder[key])
        if isinstance(value, dict):
            for name in value:
                self.add(value, name, [*path, name], column, changed, depth + 1)
        elif isinstance(value, list):
            for at, item in enumerate(value):
                if isinstance(item, tuple):  # a key and its value, in a map
                    value[at] = pair = _Pair(item)
                    self.add(pair, 0, [], column, changed, depth + 1)
                    self.add(pair, 1, [*path, str(item[0])], column, changed, depth + 1)
                else:
                    self.add(value, at, path, column, changed, depth + 1)
        elif self._only and not _is_within(".".join(map(column_key, path)), self._only):
            return
        elif isinstance(value, bytes):
            self._rewriting.leave_out("values that are bytes and no text, such as pictures")
            holder[key] = b""
            changed.setdefault(column, False)
        elif isinstance(value, str | int | float | Decimal | date | UUID) and not isinstance(value, bool):
            self.fields.append(
                TextField(_spelling(value), title_of(*["", "", *path][-2:]), not path, column_place(column))
            )
            self._slots.append((holder, key, column, changed, not depth))

    def change(self, changes: Changes) -> tuple[()]:
        for field, (holder, key, column, changed, is_whole_cell), own in zip(
            self.fields, self._slots, changes, strict=True
        ):
            if own:
                is_text = isinstance(holder[key], str | bytes)
                # Within a list or a struct the type cannot change, so there a hidden number is left empty.
                holder[key] = replaced(field.text, own) if is_text or is_whole_cell else None
                changed[column] = changed.get(column, False) or (is_whole_cell and not is_text)
        return ()


class _Pair(list[Any]):
    """An entry of a map, which can be changed."""


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(item) for key, item in value.items()}
    if isinstance(value, list):
        return (tuple if isinstance(value, _Pair) else list)(map(_with_tuples, value))
    return value


def _renamed(kind: Any, identifier: Callable[[str], str]) -> Any:
    """The keys of records that were saved as a struct have become part of its type."""
    import pyarrow

    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([(identifier(one.name), _renamed(one.type, identifier), one.nullable) for one in kind])
    for is_one, make in ((pyarrow.types.is_list, pyarrow.list_), (pyarrow.types.is_large_list, pyarrow.large_list)):
        if is_one(kind):
            return make(kind.value_field.with_type(_renamed(kind.value_type, identifier)))
    return kind


def _spelling(value: Any) -> str:
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)


class _ParquetOutput:
    """A column of numbers or dates becomes text if any is hidden, so the batches wait in a file until the end."""

    def __init__(self, identifier: Callable[[str], str]) -> None:
        self._identifier = identifier
        self._names: list[str] = []
        self._texts: set[int] = set()
        self._sizes: list[int] = []
        self._spool: Any = None

    def rename(self, titles: list[TextField], changes: Changes) -> tuple[()]:
        for name in new_texts(titles, changes):
            self._names.append(f"{name} ({len(self._names) + 1})" if name in self._names else name)
        return ()

    def add(self, batch: Any, columns: list[list[Any]], changed: dict[int, bool], _: Changes) -> tuple[()]:
        import pyarrow

        arrays = []
        for at, array in enumerate(batch.columns):
            kind = array.type
            if changed.get(at):
                self._texts.add(at)
                array = pyarrow.array([one if one is None else _spelling(one) for one in columns[at]], pyarrow.string())
            elif at in changed or pyarrow.types.is_dictionary(kind) or "dictionary" in str(kind):
                # A dictionary also has the values of other batches, and those that no row uses.
                kind = (
                    pyarrow.binary()
                    if pyarrow.types.is_fixed_size_binary(kind)
                    else getattr(kind, "storage_type", kind)
                )
                array = pyarrow.array(_with_tuples(columns[at]), kind)
            arrays.append(array if (kind := _renamed(array.type, self._identifier)) == array.type else array.view(kind))
        table = pyarrow.table(arrays, self._names or batch.schema.names)
        with pyarrow.ipc.new_stream(sink := pyarrow.BufferOutputStream(), table.schema) as writer:
            writer.write_table(table)
        self._spool = self._spool or TemporaryFile()  # noqa: SIM115
        self._sizes.append(self._spool.write(sink.getvalue()))
        return ()

    def written(self, _: Changes) -> Iterator[bytes]:
        import pyarrow
        import pyarrow.parquet

        with self._spool, TemporaryFile() as file:
            self._spool.seek(0)
            writer, group = None, []
            for number, size in enumerate(self._sizes, 1):
                table = pyarrow.ipc.open_stream(self._spool.read(size)).read_all()
                for at in self._texts:
                    table = table.set_column(at, table.field(at).name, table.column(at).cast(pyarrow.string()))
                writer = writer or pyarrow.parquet.ParquetWriter(file, table.schema)
                group.append(table.cast(writer.schema))
                if number == len(self._sizes) or size * len(group) > _ROW_GROUP:
                    writer.write_table(pyarrow.concat_tables(group))
                    group.clear()
            if writer:
                writer.close()
            file.seek(0)
            yield from iter(partial(file.read, _CHUNK), b"")
