"""What each cell of a table is: the title of its column, or the label beside it, is the context of its text.

Tagging knows which column it wants, and finds the header by that name (`text/header.py`). Here every column is wanted,
so a header is known by its place, and by its *cues*: titles such as `Surname` that say what their values are.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, pairwise, zip_longest

from rulener.documents.fields import TextField
from rulener.text.header import FIGURE, HEADER_WITHIN, column_key

_LONGEST_TITLE = 80  # characters; a question in a survey's header fits, and a paragraph does not
_MOST_WORDS = 4  # in a cue by which a header is known: `Date of last visit`. Longer ones are mostly notes.

NAMING_KEYS = ("name", "key", "label", "type", "field", "column", "question")
VALUE_KEYS = ("value", "val", "answer")
"""Where an export has no fixed columns, it has pairs: `{"name": "surname", "value": "Young"}`."""

IsCue = Callable[[str], bool]


def is_label(cell: str, is_cue: IsCue) -> bool:
    return len(cell) <= _LONGEST_TITLE and len(cell.split()) <= _MOST_WORDS and is_cue(cell)


def title_of(parent: str, key: str) -> str:
    """The key that holds a value, after the one that holds that."""
    return parent if key.lower() in VALUE_KEYS else f"{parent} {key}".strip()


def titled(rows: Iterable[list[str]], is_cue: IsCue) -> Iterator[list[TextField]]:
    """A field for each cell. An empty row is given too, as a new table may start below it."""
    rows, is_known = iter(rows), partial(is_label, is_cue=is_cue)
    top = list(islice(rows, HEADER_WITHIN))
    is_form, widest = _is_form(top, is_known), max(map(_filled, top), default=0)
    header = _Header(is_known)
    for cells in chain(top, rows):
        filled = _filled(cells)
        if not is_form and (fields := header.read(cells, filled)):
            yield fields
            continue
        titles = header.titles
        # A form has its labels on the left. So has a note above a table, and any cell after a colon.
        is_labelled = is_form or (filled == 2 < widest and not header.cues)
        if is_labelled or any(cell.endswith(":") for cell in cells):
            titles = titles + [""] * (len(cells) - len(titles))
            places = [at for at, cell in enumerate(cells) if cell.strip()]
            for left, right in pairwise(places):
                label = cells[left].strip()
                if (label.endswith(":") or (is_labelled and not titles[left].endswith(":"))) and is_known(label):
                    titles[right] = label.removesuffix(":") + ":"
        yield [TextField(cell, title, False, column_place(at)) for at, (cell, title) in _columns(cells, titles)]


def only_column(rows: Iterable[list[str]], header_row: int, column: str) -> Iterator[dict[int, TextField]]:
    """The fields of one column, by their index in each row. `header_row` counts from 0."""
    header: list[str] = []
    for number, cells in enumerate(rows):
        if number == header_row:
            header = cells
            wanted = [at for at, title in enumerate(cells) if column_key(title) == column_key(column)]
        if number <= header_row:
            yield {}
            continue
        # A cell without a title may be the rest of a text that has a separator in it.
        places = [at for at in (*wanted, *range(len(header), len(cells))) if at < len(cells)]
        yield {at: TextField(cells[at], column * (at < len(header)), False, column_place(at)) for at in places}


def has_cues(rows: list[list[TextField]], is_cue: IsCue) -> bool:
    """Without any, the cells of a table in a document are better read as part of its running text."""
    return any(is_cue(title) for title in {one.title for row in rows for one in row} if len(title) <= _LONGEST_TITLE)


@cache
def column_place(index: int) -> str:
    return f"column {column_letters(index)}"


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class _Header:
    """The titles that hold at each row. Notes may stand above a header, and one table below another."""

    def __init__(self, is_label: IsCue) -> None:
        self._is_label = is_label
        self.titles: list[str] = []
        self.cues = self._width = self._rows_below = 0
        self._follows_a_gap = True

    def read(self, cells: list[str], filled: int) -> list[TextField] | None:
        """The row's fields, if it is a header."""
        follows_a_gap, self._follows_a_gap = self._follows_a_gap, not filled
        self._rows_below += bool(filled)
        is_wider, is_near = filled >= 2 * self._width, self._rows_below <= HEADER_WITHIN
        if not filled or not (follows_a_gap or is_near or is_wider):
            return None
        # A colon follows a label on the left of its value, unless all cells of the row have one.
        has_labels = 0 < sum(cell.endswith(":") for cell in cells) < max(2, filled)
        if has_labels and any(cell.endswith(":") and self._is_label(cell) for cell in cells[:-1]):
            return None
        cued = [self._is_label(cell) and not (has_labels and cell.endswith(":")) for cell in cells]
        cues, has_figures = sum(cued), any(FIGURE.fullmatch(cell.strip()) for cell in cells)
        has_several = cues > (1 if follows_a_gap else max(1, self.cues)) and not has_figures
        is_clear = has_several and (follows_a_gap or not self.cues or cues == filled)
        is_first = is_wider and (not self.cues or (follows_a_gap and cues > 0))
        if is_clear or (is_first and not (has_labels and any(cell.endswith(":") for cell in cells[:-1]))):
            self.titles, self.cues, self._width, self._rows_below = cells, cues, filled, 0
            is_title = cues > 0 or not has_figures  # A table without a header starts with data.
            return [TextField(cell, "", is_title, column_place(at)) for at, cell in enumerate(cells)]
        is_second = self._rows_below == 1 and not self.cues and not has_figures
        if not cues or not (follows_a_gap or has_several or is_second):
            return None
        # It may as well be a row of data with `Elm Street` in it, so no other title is given up.
        old, self.titles = self.titles, [*self.titles, *[""] * (len(cells) - len(self.titles))]
        for at, cell in enumerate(cells):
            if cued[at] and (at >= len(old) or self._rows_below <= 1 or not self._is_label(old[at])):
                self.titles[at] = cell
        self.cues, self._width = max(self.cues, cues), max(self._width, filled)
        return [
            TextField(cell, "" if cell is self.titles[at] else title, False, column_place(at))
            for at, (cell, title) in _columns(cells, old)
        ]


def _columns(cells: list[str], titles: list[str]) -> Iterable[tuple[int, tuple[str, str]]]:
    return enumerate(zip_longest(cells, titles[: len(cells)], fillvalue=""))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _is_form(top: list[list[str]], is_label: IsCue) -> bool:
    """Whether the cues run down the first column, with a value beside each, and not along a row."""
    rows = [cells for row in top if len(cells := [cell for cell in row if cell.strip()]) > 1]
    if len(rows) < 2 or any(len(cells) > 4 for cells in rows):
        return False
    if any(is_label(cells[1]) for cells in rows[:1]) or any(all(map(is_label, cells)) for cells in rows):
        return False
    labels = {cells[0] for cells in rows[1:] if is_label(cells[0]) and not any(map(str.isdecimal, cells[0]))}
    return 4 * len(labels) >= len(rows) - 1 and not any(FIGURE.fullmatch(cells[0]) for cells in rows)
