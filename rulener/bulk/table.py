"""`rulener.table`"""

from collections.abc import Iterable
from datetime import date
from itertools import count
from typing import TYPE_CHECKING, Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.arrow_table import arrow_table
from rulener.corpus.formats.entity_table import TableColumns
from rulener.engine import Engine

if TYPE_CHECKING:
    import pyarrow


def table(
    engine: Engine,
    texts: Iterable[Any],
    *,
    ids: Iterable[str | int] | None = None,
    workers: int | None = None,
    today: date | str | None = None,
) -> "pyarrow.Table":
    """A row for each entity and fact in the texts, with the columns of `rulener tag --format csv`.

    `id` counts the texts from 0, unless `ids` are given. An empty cell among the texts has no entities.
    """
    if isinstance(texts, str | bytes):
        raise TypeError("table takes an iterable of texts, such as a list or a column")
    results = engine.tag_many(map(_text, texts), workers, today=today)
    names = count() if ids is None else map(_plain, ids)
    pairs = zip(names, results, strict=ids is not None)
    return arrow_table(((Document(name, ""), entities) for name, entities in pairs), TableColumns.of(engine))


def _plain(cell: Any) -> Any:
    """The Python value of an Arrow or NumPy scalar."""
    return cell.as_py() if hasattr(cell, "as_py") else cell.item() if hasattr(cell, "item") else cell


def _text(cell: Any) -> Any:
    cell = _plain(cell)
    is_empty = not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>")  # as each library writes it
    return "" if is_empty else cell
