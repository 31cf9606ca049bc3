"""The titles of text on a page: that of its column in a table, or its label in a form."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rulener.documents.fields import TextField
from rulener.documents.pages.glyphs import MERGED, Box, Glyphs, around
from rulener.documents.titles import IsCue, has_cues, is_label, titled

HIGHEST_CELL = 8  # lines; anything higher is a column of text
NOTICEABLY = 1.3  # larger type, or further apart
_LONGEST_VALUE = 8  # words in a line of a form: a full address
_BETWEEN_BLANKS = re.compile(r"(?:[^\s_.…]|\.(?!\.| \.)| (?=[^\s_.…]))++")


class Cell(NamedTuple):
    """Glyphs that stand together on one line, with their box as if the line ran from left to right."""

    start: int
    end: int
    box: Box
    turn: int
    goes_on: bool
    """It is a further line of the one before it."""


Block = list[Cell]
Titles = dict[int, tuple[int, TextField]]
"""By the start of a cell: the start of the first cell of its field, and what that field is like."""


def titles_of(glyphs: Glyphs, cells: list[Cell], is_cue: IsCue) -> Titles:
    titles: Titles = {}
    for table in _tables(_rows(cells)):
        for block, like in _titled_blocks(glyphs, table, is_cue):
            titles.update(dict.fromkeys((cell.start for cell in block), (block[0].start, like)))
    for cell, title in _labelled(glyphs, cells, is_cue):
        if cell.start not in titles or not is_cue(titles[cell.start][1].title):
            titles[cell.start] = cell.start, TextField("", title)
    return titles


def _text(glyphs: Glyphs, *cells: Cell) -> str:
    return " ".join(glyphs.text[cell.start : cell.end] for cell in cells).replace(MERGED, "")


def _around(block: Block) -> Box:
    return around(cell.box for cell in block)


def _rows(cells: list[Cell]) -> list[list[Block]]:
    """Programs draw a table cell by cell, or line by line. Either way, a row goes on as long as it moves right."""
    blocks: list[Block] = []
    for cell, following in zip(cells, [*cells[1:], None], strict=False):
        # A line that reaches over the next two cells is a heading above their table.
        is_spanned = cell.goes_on and following and cell.box.right < following.box.left < blocks[-1][-1].box.right
        if cell.goes_on and not is_spanned:
            blocks[-1].append(cell)
        else:
            blocks.append([cell])
    rows: list[list[Block]] = []
    for block in blocks:
        own, row = _around(block), around(map(_around, rows[-1])) if rows else None
        is_beside = row and own.left >= row.right and own.top < row.bottom and row.top < own.bottom
        if is_beside and block[0].turn == rows[-1][0][0].turn and min(len(block), len(rows[-1][-1])) <= HIGHEST_CELL:
            rows[-1].append(block)
        else:
            rows.append([block])
    return rows


def _tables(rows: list[list[Block]]) -> list[list[list[Block]]]:
    """Rows of several cells that follow each other, until one is further apart than the rest and has other columns."""
    tables: list[list[list[Block]]] = []
    for upper, row in zip([None, *rows], rows, strict=False):
        if len(row) > 1:
            table = tables[-1] if tables and tables[-1][-1] is upper else []
            boxes = [around(map(_around, one)) for one in [*table[-2:], row]]
            drops = [lower.top - one.bottom + row[0][0].box.height for one, lower in pairwise(boxes)]
            if not table or (len(drops) > 1 and drops[1] > NOTICEABLY * drops[0] and len(row) != len(table[0])):
                tables.append(table := [])
            table.append(row)
    return tables


def _titled_blocks(glyphs: Glyphs, table: list[list[Block]], is_cue: IsCue) -> Iterator[tuple[Block, TextField]]:
    """A cell is in the column that it overlaps."""
    widest = max(table, key=len)
    columns = [*map(_around, widest)]
    grid: list[dict[int, Block]] = [{} for _ in table]
    for row, blocks in zip(table, grid, strict=True):
        for block, box in zip(row, map(_around, row), strict=True):
            overlaps = [min(box.right, column.right) - max(box.left, column.left) for column in columns]
            blocks.setdefault(overlaps.index(max(overlaps)), block)
    texts = [[_text(glyphs, *blocks.get(at, ())) for at in range(len(columns))] for blocks in grid]
    if has_cues(fields := list(titled(texts, is_cue)), is_cue):
        for blocks, own in zip(grid, fields, strict=True):
            yield from ((block, own[at]) for at, block in blocks.items())


def _labelled(glyphs: Glyphs, cells: list[Cell], is_cue: IsCue) -> Iterator[tuple[Cell, str]]:
    """What is filled in is drawn apart from its form, so only its place tells which label it has."""
    labels = [label for cell in cells for label in _labels_in(glyphs, cell, is_cue)]
    if not labels and not glyphs.form_fields:
        return
    own = {label.start for label in labels}
    values = [cell for cell in cells if cell.start not in own and len(_text(glyphs, cell).split()) <= _LONGEST_VALUE]
    for box, name in glyphs.form_fields:
        if is_cue(name):
            yield from ((one, name) for one in values if box.upright(one.turn).holds_middle_of(one.box))
    for label in labels:
        title, box = _text(glyphs, label).rstrip(": ") + ":", label.box
        others = [one for one in [*labels, *cells] if one.turn == label.turn and one.start != label.start]
        beside = [one for one in others if one.box.left > box.right - 1 and box.top < one.box.middle < box.bottom]
        nearest = min(beside, key=lambda one: one.box.left, default=None)
        if nearest in values and not _follows(glyphs, label, nearest):
            yield nearest, title
        elif nearest is None or nearest.start in own:
            # Among other labels it heads a column, which OCR gives from top to bottom.
            is_header = any(box.top < one.box.middle < box.bottom for one in labels if one is not label)
            for one in _below(label, others):
                if one not in values or (not is_header and _follows(glyphs, label, one)):
                    break
                yield one, title
                if not is_header:
                    break


def _labels_in(glyphs: Glyphs, cell: Cell, is_cue: IsCue) -> Iterator[Cell]:
    """A line may have several, with blanks between them: `Name: ______ Town: ......`"""
    has_blanks = any(blank in glyphs.text[cell.start : cell.end] for blank in ("__", "...", "……", ". . ."))
    spans = (one.span() for one in _BETWEEN_BLANKS.finditer(glyphs.text, cell.start, cell.end))
    for start, end in spans if has_blanks else [(cell.start, cell.end)]:
        text = glyphs.text[start:end]
        is_filled = bool(text.partition(":")[2].strip())
        if not is_filled and not text[0].islower() and is_label(text, is_cue):
            yield cell._replace(start=start, end=end, box=around(map(glyphs.box, (start, end - 1))).upright(cell.turn))


def _follows(glyphs: Glyphs, label: Cell, value: Cell) -> bool:
    """Then it is running text, in which the rules see the label, or a row of a table."""
    return label.end <= value.start and not glyphs.text[label.end : value.start].strip()


def _below(label: Cell, cells: list[Cell]) -> Iterator[Cell]:
    """From top to bottom, until there is a gap of two lines."""
    box = last = label.box
    column = (
        one for one in cells if one.box.middle > box.bottom and one.box.left < box.right and box.left < one.box.right
    )
    for one in sorted(column, key=lambda one: one.box.top):
        if one.box.top - last.bottom > 2 * box.height:
            return
        yield one
        last = one.box
