"""The picture of a page as it goes out: black over what is hidden, and grey over what was not read."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from rulener.documents.fields import PICTURES, Change, Rewriting
from rulener.documents.pages.glyphs import MERGED, Box, Glyphs, around
from rulener.documents.pages.layout import Passage, text_in
from rulener.documents.pictures import COVER_GREY

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

CONTRAST = 24
"""Of 255: the least difference in shade that a reader makes out on paper."""
_INK = 60  # how much darker than the paper ink is, and not a stain or the other side's print
_MARGIN = 2  # pixels around a word, for the soft edges of its letters
_BLOCK = 8  # points; what is covered is covered in squares of this size, which is that of a small letter
_MARK = 2  # blocks; no larger than this is a bullet or a tick
_DUST = 0.5  # blocks; on a scan, anything larger may be a figure that OCR passed over
_SHORTEST_RULE = 24  # points; no letter has so long a stroke
_THICKEST_RULE = 3  # points
_DETAIL = 12  # edge pixels in a block; two crossing rules have fewer
_BAR_EDGES, _SQUARE_EDGES = 5, 1.5  # to a line across three blocks; a double rule has four, in one direction
_MID_GREY = 128
_WORD = re.compile(r"\S+")


class PlacedText(NamedTuple):
    """A word that stays, or what is shown for those that are hidden."""

    text: str
    box: Box
    turn: int
    glyphs: range
    is_hidden: bool = False


def placed(glyphs: Glyphs, passage: Passage, changes: Sequence[Change] = ()) -> Iterator[PlacedText]:
    """In the order of reading. A name on two lines has a box on each."""
    offset, waiting = 0, iter(changes)
    change = next(waiting, None)
    for segment in passage.segments:
        text, offset = text_in(glyphs, segment), offset + len(segment.separator)
        # Where each character of the text starts among the glyphs, and where the last ends.
        at = [index for index in range(segment.start, segment.end) if glyphs.text[index] != MERGED] + [segment.end]
        position = 0
        while position < len(text):
            while change and change.end <= offset + position:
                change = next(waiting, None)
            start = end = len(text)
            if change and change.start < offset + len(text):
                start, end = max(position, change.start - offset), min(len(text), change.end - offset)
            shown = change.shown.splitlines()[0] if change and change.shown else ""
            while not glyphs.is_exact and position < start < len(text) and text[start - 1] != " ":
                start -= 1
            while not glyphs.is_exact and start < end < len(text) and text[end] != " ":
                end += 1
            for word in _WORD.finditer(text, position, start):
                space = " " * (word.end() == len(text) or text[word.end()].isspace())
                yield PlacedText(word[0] + space, *_place(glyphs, at[word.start()], at[word.end()]))
            if text[start:end].strip():
                space = " " * (end == len(text) or text[end].isspace())
                yield PlacedText(shown + space, *_place(glyphs, at[start], at[end]), is_hidden=True)
            position = end
        offset += len(text)


def _place(glyphs: Glyphs, start: int, end: int) -> tuple[Box, int, range]:
    """As high as the line, so that a box does not show which letters rise; but some fonts claim absurd heights."""
    while glyphs.text[start].isspace() or glyphs.text[start] == MERGED:
        start += 1
    ink, turn = glyphs.ink(start, end), glyphs.turn(start)
    line = around([glyphs.box(start), glyphs.box(start + len(glyphs.text[start:end].rstrip()) - 1)])
    reach = max(ink.upright(turn).height, line.upright(turn).width * glyphs.is_exact)
    return around([ink, line.within(ink.grown(reach))]), turn, range(start, end)


def grey(picture: Pixels) -> Pixels:
    return np.asarray(Image.fromarray(picture).convert("L"))


def mask_of(words: Sequence[PlacedText], shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape[:2], bool)
    for word in words:
        mask[word.box.grown(_MARGIN).pixels()] = True
    return mask


def unread_share(shades: Pixels, read: Mask, scale: float) -> float:
    """How much of the page has something drawn on it that is not among the words."""
    return float((_counts(_details(shades) & ~read, _block(scale)) > _DETAIL).mean())


def _details(shades: Pixels) -> Mask:
    """The edges that slant or bend. A fill has no edges, and a straight line has them in one direction only."""
    signed, found = shades.astype(np.int16), np.zeros(shades.shape, bool)
    found[1:, 1:] = np.abs(signed[1:, 1:] - signed[1:, :-1]) > CONTRAST // 2
    found[1:, 1:] &= np.abs(signed[1:, 1:] - signed[:-1, 1:]) > CONTRAST // 2
    return found


def covered(
    picture: Pixels,
    words: Sequence[PlacedText],
    pictures: Sequence[Box],
    scale: float,
    rewriting: Rewriting,
    lifted: Pixels | None = None,
) -> Pixels:
    """With grey over all but the words, and then with the `lifted` words on top. `scale` is the pixels to a point.

    A large picture with words in it is a scan or a letterhead: they stay, on blank paper.
    """
    new = picture.copy()
    if not rewriting.keep_pictures:
        shades, read, block = grey(picture), mask_of(words, picture.shape), _block(scale)
        known = read.copy()
        unread: list[Box] = []
        for box in (box.grown(1) for box in pictures):
            if not shades[area := box.pixels()].size:
                continue
            known[area] = True
            has_words = read[area].any() or (lifted is not None and lifted[area][..., 3].any())
            if has_words and box.width * box.height > shades.size / 8:
                unread += _clear_scan(new, shades, read, box, scale)
            elif np.ptp(shades[area]) > CONTRAST and min(box.width, box.height) > _THICKEST_RULE * scale:
                unread.append(box)
        unread += [*_covers(_details(shades) & ~known, block, _MARK), *_bar_codes(shades, known, block)]
        for box in unread:
            area = box.pixels()
            is_black_box = 3 * (shades[area] < _INK).sum() > 2 * (~read[area]).sum()  # an earlier redaction
            new[area][~read[area]] = 0 if is_black_box else COVER_GREY
        if unread:
            rewriting.leave_out(PICTURES)
    if lifted is None:
        return new
    (whole := Image.fromarray(new)).paste(on_top := Image.fromarray(lifted), mask=on_top)
    return np.array(whole)


def blacked_out(picture: Pixels, words: Sequence[PlacedText]) -> Pixels:
    for word in words:
        if word.is_hidden:
            _black_out(picture, word)
    return picture


def _clear_scan(new: Pixels, shades: Pixels, read: Mask, box: Box, scale: float) -> list[Box]:
    """Leaves only the words and the rules. The result is where there was other ink."""
    area = box.pixels()
    own, is_read = shades[area], read[area]
    paper = np.median(new[area][::8, ::8].reshape(-1, 3), axis=0)
    ink = (np.abs(own.astype(np.int16) - int(np.median(own[::8, ::8]))) > _INK) & ~is_read
    long, thick = round(_SHORTEST_RULE * scale), round(_THICKEST_RULE * scale) + 1
    rules = (_runs(ink, long) & ~_runs(ink.T, thick).T) | (_runs(ink.T, long).T & ~_runs(ink, thick))
    new[area][~is_read & ~rules] = paper
    for shift in (1, 2):  # A rule that lies askew has ragged edges.
        rules = rules | np.roll(rules, shift, 0) | np.roll(rules, -shift, 0)
        rules = rules | np.roll(rules, shift, 1) | np.roll(rules, -shift, 1)
    left, top = area[1].start, area[0].start
    covers = [*_covers(ink & ~rules, _block(scale), _DUST), *_bar_codes(own, is_read, _block(scale))]
    return [Box(one.left + left, one.top + top, one.right + left, one.bottom + top).within(box) for one in covers]


def _bar_codes(shades: Pixels, known: Mask, block: int) -> Iterator[Box]:
    """They may hold a number or an address, and are made of nothing but straight lines. So are square codes."""
    side = 3 * block // 2  # Every other pixel will do.
    dark, is_open = shades[::2, ::2] < _MID_GREY, ~known[::2, ::2]
    across, down = (_counts((dark != np.roll(dark, 1, axis)) & is_open, side) / side for axis in (1, 0))
    is_dense = (np.maximum(across, down) > _BAR_EDGES) | (np.minimum(across, down) > _SQUARE_EDGES)
    near = np.zeros(shades.shape, bool)
    for row, column in np.argwhere(is_dense & (_counts(dark & is_open, side) > side**2 / 6)) * 2 * side:
        near[Box(column, row, column + 2 * side, row + 2 * side).grown(2 * side).pixels()] = True
    if near.any():
        yield from _covers(near & (shades < _MID_GREY) & ~known, block, _DUST)


def _runs(mask: Mask, length: int) -> Mask:
    """The pixels that lie in a run along their row of at least this length."""
    starts, covered = mask.copy(), 1
    steps = []
    while covered < length:
        steps.append(step := min(covered, length - covered))
        starts[:, :-step] &= starts[:, step:]
        starts[:, -step:] = False
        covered += step
    for step in steps:
        starts[:, step:] |= starts[:, :-step]
    return starts


def _block(scale: float) -> int:
    return max(4, round(_BLOCK * scale))


def _counts(mask: Mask, block: int) -> NDArray[np.int64]:
    padded = np.pad(mask, [(0, -size % block) for size in mask.shape])
    counts: NDArray[np.int64] = (
        padded.reshape(-1, block, padded.shape[1]).sum(1, np.uint16).reshape(padded.shape[0] // block, -1, block).sum(2)
    )
    return counts


def _covers(ink: Mask, block: int, speck: float) -> Iterator[Box]:
    """A rectangle over each group of blocks, which hides its shape. A frame or a line is covered as it runs."""
    waiting = {(int(row), int(column)) for row, column in np.argwhere(_counts(ink, block) > _DETAIL)}
    while waiting:
        group = [waiting.pop()]
        for row, column in group:
            near = waiting.intersection(
                (row + down, column + across) for down in (-1, 0, 1) for across in (-2, -1, 0, 1, 2)
            )
            waiting -= near
            group += near
        boxes = [Box(column * block, row * block, (column + 1) * block, (row + 1) * block) for row, column in group]
        whole = around(boxes)
        if not _is_specks(ink[whole.pixels()], block, speck):
            is_compact = 6 * len(group) * block**2 >= whole.width * whole.height
            for box in [whole] if is_compact else boxes:
                rows, columns = area = box.grown(block / 2).pixels()
                downs, acrosses = np.nonzero(ink[area])
                left, top = columns.start + acrosses.min(), rows.start + downs.min()
                yield Box(left, top, columns.start + acrosses.max() + 1, rows.start + downs.max() + 1).grown(_MARGIN)


def _is_specks(ink: Mask, block: int, speck: float) -> bool:
    """Whether it is one small mark, or a column of them, as the buttons of a form are."""
    columns, rows = np.flatnonzero(ink.any(axis=0)), np.flatnonzero(ink.any(axis=1))
    marks = np.split(rows, np.flatnonzero(np.diff(rows) > block / 2) + 1)
    return all(mark[-1] - mark[0] <= speck * block for mark in [columns, *marks])


def _black_out(picture: Pixels, word: PlacedText) -> None:
    area = picture[word.box.grown(_MARGIN).pixels()]
    area[...] = 0
    height, width = area.shape[:2] if word.turn % 2 == 0 else area.shape[1::-1]
    if min(width, height) > 4 * _MARGIN and (text := word.text.strip(" █")):
        label = _label(text, round(0.6 * height))
        label = label.resize((min(label.width, width - 2 * _MARGIN), min(label.height, height))).rotate(
            -90 * word.turn, expand=True
        )
        top, left = (area.shape[0] - label.height) // 2, (area.shape[1] - label.width) // 2
        area[top : top + label.height, left : left + label.width] = np.asarray(label)[..., None]


def _label(text: str, size: int) -> Image.Image:
    left, top, right, bottom = map(int, _font(size).getbbox(text))
    label = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(label).text((-left, -top), text, 255, _font(size))
    return label


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
