"""From the lines of a page to its text. A blank line goes between paragraphs, and between the cells of a table."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from rulener.documents.fields import TextField
from rulener.documents.pages.cells import HIGHEST_CELL, NOTICEABLY, Cell, titles_of
from rulener.documents.pages.glyphs import HYPHEN_AT_LINE_END, MERGED, Box, Glyphs, around
from rulener.documents.titles import IsCue

_LINE = re.compile(rf"\S(?:[^\r\n{HYPHEN_AT_LINE_END}]*(?:{HYPHEN_AT_LINE_END}|[^\s]))?")
_GAP = re.compile(r" +(?=\S)")
_GAP_BEFORE_A_NAME = re.compile(r"  *(?=[^\sa-z])")
_SPACED_LETTERS = re.compile(r"(?<!\S)\w(?: [\w'-]){3,}(?!\S)")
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
_NARROWEST_RULED_GAP = 0.3  # wider than a space
_WIDER_THAN_THE_OTHERS = 2.5
_WIDEST_LINE_SPACING = 2.6  # double spacing
_WIDEST_LETTER_BOX = 2.2  # the columns of a table of figures are wider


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
    """All the text, with the cells that have a cue for a title apart. It joins letters in `glyphs.text`."""
    _join_accents(glyphs)
    _join_spaced_letters(glyphs)
    # Without titles, cells matter only where they would make one name of two.
    lines = [
        _line(glyphs, *found.span(), _GAP if is_cue else _GAP_BEFORE_A_NAME) for found in _LINE.finditer(glyphs.text)
    ]
    if MERGED in glyphs.text:
        lines = [line for line in lines if text_in(glyphs, Segment(line.cells[0][0], line.cells[-1][1], "")).strip()]
    drops = [lower.first.bottom - upper.first.bottom for upper, lower in pairwise(lines)]
    usual = median_low([drop for drop, line in zip(drops, lines, strict=False) if drop > line.first.height / 4] or [0])
    segments = [
        Segment(*cell, "\n\n" if at or not upper else _separator(glyphs, upper, line, usual))
        for upper, line in zip([None, *lines], lines, strict=False)
        for at, cell in enumerate(line.cells)
    ]
    titles = titles_of(glyphs, [_cell(glyphs, segment) for segment in segments], is_cue) if is_cue else {}
    result = []
    for (_, like), group in groupby(segments, lambda segment: titles.get(segment.start, (-1, TextField("")))):
        first, *others = group
        own = [first._replace(separator=""), *others]
        text = "".join([segment.separator + text_in(glyphs, segment) for segment in own])
        result.append(Passage(like._replace(text=text, place=place), own))
    return result


def text_in(glyphs: Glyphs, segment: Segment) -> str:
    return glyphs.text[segment.start : segment.end].replace(MERGED, "").replace(HYPHEN_AT_LINE_END, "-")


def _cell(glyphs: Glyphs, segment: Segment) -> Cell:
    start, end, separator = segment
    turn = glyphs.turn(start)
    return Cell(start, end, around([glyphs.box(start), glyphs.box(end - 1)]).upright(turn), turn, separator != "\n\n")


def _line(glyphs: Glyphs, start: int, end: int, gaps: re.Pattern[str]) -> _TextLine:
    text, turn, box = glyphs.text, glyphs.turn(start), glyphs.box
    first, last = box(start).upright(turn), box(end - 1).upright(turn)
    edges, height = [start], max(first.height, last.height)
    for gap in gaps.finditer(text, start, end):
        width = glyphs.gap(gap.start() - 1, gap.end())
        if width > _NARROWEST_CELL_GAP * height or _is_ruled(glyphs, gap, width, height):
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
        is_wide = width > max(limit, _NARROWEST_CELL_GAP * height) and not leads_on
        if is_wide or (glyphs.text[gap.start() - 1] != ":" and _is_ruled(glyphs, gap, width, height)):
            yield from gap.span()


def _is_ruled(glyphs: Glyphs, gap: re.Match[str], width: float, height: float) -> bool:
    has_letter_boxes = glyphs.text[gap.end() + 1 : gap.end() + 2] == MERGED
    is_wide = width > _NARROWEST_RULED_GAP * height
    return is_wide and not has_letter_boxes and glyphs.is_ruled(gap.start() - 1, gap.end())


def _separator(glyphs: Glyphs, upper: _TextLine, lower: _TextLine, usual_drop: float) -> str:
    if glyphs.text[upper.cells[-1][1] - 1] == HYPHEN_AT_LINE_END:
        return "\n" * glyphs.text[lower.cells[0][0]].islower()
    height, drop = lower.first.height, lower.first.bottom - upper.last.bottom
    usual_drop = max(usual_drop, min(height, upper.last.height))  # Large type has its lines further apart.
    is_far = drop > min(NOTICEABLY * usual_drop, _WIDEST_LINE_SPACING * max(height, upper.last.height))
    # A line may start in small capitals, or end in a footnote's mark.
    is_other_type = drop > height / 4 and all(
        max(one.height, height) > NOTICEABLY * min(one.height, height) for one in (upper.first, upper.last)
    )
    is_next_cell = lower.first.left > upper.last.right + height and drop > -HIGHEST_CELL * height
    start_above = glyphs.box(upper.cells[-1][0]).upright(upper.turn).left if len(upper.cells) > 1 else upper.first.left
    has_cells = len(upper.cells) > 1 or len(lower.cells) > 1
    is_next_row = (lower.first if has_cells else lower.last).right < start_above - height * (not has_cells)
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


def _join_spaced_letters(glyphs: Glyphs) -> None:
    """A form has a box for each letter or figure, and a heading may be spaced out. A wider step is between words."""
    if not glyphs.is_exact or not (runs := list(_SPACED_LETTERS.finditer(glyphs.text))):
        return
    characters = list(glyphs.text)
    for run in runs:
        boxes = [glyphs.box(at).upright(glyphs.turn(run.start())) for at in range(*run.span(), 2)]
        steps = [(other.left + other.right - one.left - one.right) / 2 for one, other in pairwise(boxes)]
        if 0 < (usual := median_low(steps)) < _WIDEST_LETTER_BOX * boxes[0].height:
            for at, step in zip(range(run.start() + 1, run.end(), 2), steps, strict=True):
                characters[at] = MERGED if step < 1.5 * usual else " "
    glyphs.text = "".join(characters)
