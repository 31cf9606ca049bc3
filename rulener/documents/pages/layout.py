"""From the lines of a page to its text. A blank line goes between paragraphs, and between the cells of a table."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from rulener.documents.fields import TextField
from rulener.documents.pages.glyphs import HYPHEN_AT_LINE_END, MERGED, Box, Glyphs
from rulener.documents.titles import IsCue, has_cues, titled

_LINE = re.compile(rf"\S(?:[^\r\n{HYPHEN_AT_LINE_END}]*(?:{HYPHEN_AT_LINE_END}|[^\s]))?")
_GAP = re.compile(r" +(?=\S)")
_GAP_BEFORE_A_NAME = re.compile(r"  *(?=[^\sa-z])")
_ITEM_MARK = re.compile(r"\(?(?:\d[\d.]*|\w{1,4}(?=[.)]))[.)]?|\W")
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")

# In heights of a line. A justified line has wide gaps too, but all of one width.
_NARROWEST_CELL_GAP, _WIDEST_WORD_GAP = 0.8, 2.0
_WIDER_THAN_THE_OTHERS = 2.5
_WIDEST_LINE_SPACING = 2.6  # double spacing
_NOTICEABLY = 1.3  # larger type, or further apart
_HIGHEST_CELL = 8  # lines; a longer way up is to the next column of text


class Segment(NamedTuple):
    """Glyphs that stand together on one line, and what comes before them in the text."""

    start: int
    end: int
    separator: str


class Passage(NamedTuple):
    field: TextField
    segments: list[Segment]


class _TextLine(NamedTuple):
    cells: list[tuple[int, int]]
    first: Box
    last: Box
    turn: int


def passages(glyphs: Glyphs, place: str, is_cue: IsCue | None) -> list[Passage]:
    """All the text, with the cells that have a cue for a title apart. It joins accents to letters in `glyphs.text`."""
    _join_accents(glyphs)
    # Without titles, cells matter only where they would make one name of two.
    lines = [
        _line(glyphs, *found.span(), _GAP if is_cue else _GAP_BEFORE_A_NAME) for found in _LINE.finditer(glyphs.text)
    ]
    if MERGED in glyphs.text:
        lines = [line for line in lines if text_in(glyphs, Segment(line.cells[0][0], line.cells[-1][1], "")).strip()]
    titles = dict(_titled_cells(glyphs, lines, is_cue)) if is_cue else {}
    drops = [lower.first.bottom - upper.first.bottom for upper, lower in pairwise(lines)]
    usual = median_low([drop for drop, line in zip(drops, lines, strict=False) if drop > line.first.height / 4] or [0])
    segments = [
        Segment(*cell, "\n\n" if at or not upper else _separator(glyphs, upper, line, usual))
        for upper, line in zip([None, *lines], lines, strict=False)
        for at, cell in enumerate(line.cells)
    ]
    result = []
    for start, group in groupby(segments, lambda segment: segment.start if segment.start in titles else -1):
        first, *others = group
        own = [first._replace(separator=""), *others]
        text = "".join([segment.separator + text_in(glyphs, segment) for segment in own])
        result.append(Passage(titles.get(start, TextField(""))._replace(text=text, place=place), own))
    return result


def text_in(glyphs: Glyphs, segment: Segment) -> str:
    return glyphs.text[segment.start : segment.end].replace(MERGED, "").replace(HYPHEN_AT_LINE_END, "-")


def _line(glyphs: Glyphs, start: int, end: int, gaps: re.Pattern[str]) -> _TextLine:
    text, turn, box = glyphs.text, glyphs.turn(start), glyphs.box
    first, last = box(start).upright(turn), box(end - 1).upright(turn)
    edges, height = [start], max(first.height, last.height)
    for gap in gaps.finditer(text, start, end):
        if glyphs.gap(gap.start() - 1, gap.end()) > _NARROWEST_CELL_GAP * height:
            edges += _cell_edges(glyphs, start, end, height)
            break
    cells = list(zip(edges[::2], [*edges[1::2], end], strict=True)) if len(edges) > 1 else [(start, end)]
    return _TextLine(cells, first, last, turn)


def _cell_edges(glyphs: Glyphs, start: int, end: int, height: float) -> Iterator[int]:
    """The start and end of each gap between cells. A label goes with its value, and a number with its paragraph."""
    widths = {gap: glyphs.gap(gap.start() - 1, gap.end()) for gap in _GAP.finditer(glyphs.text, start, end)}
    limit = min(_WIDEST_WORD_GAP * height, _WIDER_THAN_THE_OTHERS * min(widths.values()))
    for gap, width in widths.items():
        leads_on = glyphs.text[gap.start() - 1] == ":" or _ITEM_MARK.fullmatch(glyphs.text, start, gap.start())
        if width > max(limit, _NARROWEST_CELL_GAP * height) and not leads_on:
            yield from gap.span()


def _separator(glyphs: Glyphs, upper: _TextLine, lower: _TextLine, usual_drop: float) -> str:
    if glyphs.text[upper.cells[-1][1] - 1] == HYPHEN_AT_LINE_END:
        return "\n" * glyphs.text[lower.cells[0][0]].islower()
    height, drop = lower.first.height, lower.first.bottom - upper.last.bottom
    is_far = drop > min(_NOTICEABLY * usual_drop, _WIDEST_LINE_SPACING * max(height, upper.last.height))
    # A line may start in small capitals, or end in a footnote's mark.
    is_other_type = drop > height / 4 and all(
        max(one.height, height) > _NOTICEABLY * min(one.height, height) for one in (upper.first, upper.last)
    )
    is_next_cell = lower.first.left > upper.last.right + height and drop > -_HIGHEST_CELL * height
    is_next_row = len(upper.cells) > 1 and lower.first.right < glyphs.box(upper.cells[-1][0]).upright(upper.turn).left
    if is_far or is_other_type or is_next_cell or is_next_row or upper.turn != lower.turn:
        return "\n\n"
    return " " if _wraps_within_a_name(glyphs, upper, lower) else "\n"


def _wraps_within_a_name(glyphs: Glyphs, upper: _TextLine, lower: _TextLine) -> bool:
    """Rules take a line of capitals for a heading, but the page shows that it ran out of room in a sentence."""
    start, end = lower.cells[0]
    if not glyphs.text[start].isupper() or not glyphs.text[slice(*upper.cells[-1])].rpartition(" ")[2].istitle():
        return False
    first, *others = glyphs.text[start:end].split()
    room_for_it = glyphs.box(start + len(first) - 1).upright(lower.turn).right - lower.first.left
    is_full = upper.last.right + room_for_it > lower.last.right and glyphs.text[upper.cells[-1][1] - 1].isalpha()
    return is_full and 2 * sum(map(str.islower, others)) > len(others) + 1


def _tables(lines: list[_TextLine]) -> list[list[_TextLine]]:
    """Lines of cells that follow each other, until one is further apart than the rest and has other columns."""
    tables: list[list[_TextLine]] = []
    for upper, line in zip([None, *lines], lines, strict=False):
        if len(line.cells) > 1:
            table = tables[-1] if tables and tables[-1][-1] is upper else []
            drops = [lower.first.bottom - one.first.bottom for one, lower in pairwise([*table[-2:], line])]
            if not table or (
                len(drops) > 1 and drops[1] > _NOTICEABLY * drops[0] and len(line.cells) != len(table[0].cells)
            ):
                tables.append(table := [])
            table.append(line)
    return tables


def _titled_cells(glyphs: Glyphs, lines: list[_TextLine], is_cue: IsCue) -> Iterator[tuple[int, TextField]]:
    """A cell is in the column that it overlaps."""
    for group in _tables(lines):
        rows = [
            [
                (glyphs.box(start).upright(line.turn).left, glyphs.box(end - 1).upright(line.turn).right, start, end)
                for start, end in line.cells
            ]
            for line in group
        ]
        columns = max(rows, key=len)
        grid: list[dict[int, Segment]] = [{} for _ in rows]
        for row, cells in zip(rows, grid, strict=True):
            for left, right, start, end in row:
                overlaps = [min(right, column[1]) - max(left, column[0]) for column in columns]
                cells.setdefault(overlaps.index(max(overlaps)), Segment(start, end, ""))
        texts = [[text_in(glyphs, cells[at]) if at in cells else "" for at in range(len(columns))] for cells in grid]
        if has_cues(fields := list(titled(texts, is_cue)), is_cue):
            for cells, own in zip(grid, fields, strict=True):
                yield from ((cell.start, own[at]) for at, cell in cells.items())


def _join_accents(glyphs: Glyphs) -> None:
    """TeX sets an accent as a glyph of its own, over the letter after it or before it."""
    if not glyphs.is_exact or not _ACCENT.search(text := glyphs.text):
        return
    characters = list(text)
    for found in _ACCENT.finditer(text):
        at, turn = found.start(), glyphs.turn(found.start())
        accent = glyphs.box(at).upright(turn)
        for other in (at + 1, at - 1, at + 2, at - 2):
            is_adjacent = 0 <= other < len(text) and (abs(other - at) == 1 or text[(at + other) // 2] == " ")
            if is_adjacent and characters[other].isalpha():
                letter = glyphs.box(other).upright(turn)
                joined = unicodedata.normalize("NFC", characters[other].replace("ı", "i") + _ACCENTS[found[0]])
                if len(joined) == 1 and letter.left < (accent.left + accent.right) / 2 < letter.right:
                    start, end = sorted((at, other))
                    characters[start : end + 1] = joined + MERGED * (end - start)
                    break
    glyphs.text = "".join(characters)
