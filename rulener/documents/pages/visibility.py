"""Which of a PDF page's words a reader can see. One under a black box, or white on white, must not come back."""

import re
from collections import Counter
from ctypes import c_float, c_int
from itertools import compress
from statistics import median

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from rulener.documents.pages.glyphs import HYPHEN_AT_LINE_END, LARGE_TYPE, MERGED, Span
from rulener.documents.pages.painting import CONTRAST, Mask, Pixels, grey
from rulener.documents.pages.pdf_page import Drawn, PdfPage

_WORD = re.compile(rf"[^\s{HYPHEN_AT_LINE_END}]+{HYPHEN_AT_LINE_END}?|{HYPHEN_AT_LINE_END}")
_SAMPLES = 16  # across a glyph, which is about every pixel of ordinary print
_THIN = 6  # pixels; a rule or an underline hides no letter


def unseen_words(page: PdfPage, picture: Pixels) -> list[Span]:
    """A word of which a part is hidden counts too, as the rest may be no word that a rule knows."""
    if not (words := list(_WORD.finditer(page.text))):
        return []
    shades = grey(picture)
    is_turned = np.zeros(len(page.text), bool)
    for word in words:
        is_turned[word.start() : word.end()] = page.turn(word.start()) % 2
    middles = _middles(page, is_turned, shades.shape)
    is_seen = np.ptp(shades[middles], axis=(1, 2)) >= CONTRAST
    if covered := _covered_text(page.objects):
        # Under a photo, or a box with a label, there is contrast; but the page looks the same without the text.
        may_be_covered = np.zeros(shades.shape, bool)
        for one in covered:
            may_be_covered[one.box.grown(3).pixels()] = True
        shows = (grey(page.rendered(covered))[middles] != shades[middles]).any(axis=(1, 2))
        is_seen &= shows | ~may_be_covered[middles].all(axis=(1, 2))
    if scanned := invisible_words(page):
        # It stands for what a picture shows, so the picture must show there. OCR makes high words of signatures.
        shows = (grey(page.rendered(page.pictures))[middles] != shades[middles]).any(axis=(1, 2))
        heights = [page.box(start).upright(page.turn(start)).height for start, _ in scanned]
        highest = min(LARGE_TYPE * page.scale, 2 * median(heights))
        for (start, end), height in zip(scanned, heights, strict=True):
            is_seen[start:end] = 3 * (is_seen & shows)[start:end].mean() > 2 and height <= highest
    verdicts = (is_seen.astype(np.uint8) + ord("0")).tobytes().decode()
    unseen, is_hidden = [], False
    for word in words:
        seen = "".join(compress(verdicts[word.start() : word.end()], map(str.isalnum, word[0])))
        if seen:
            is_hidden = "00" in seen or 2 * seen.count("0") >= len(seen)
        elif is_hidden:  # A mark is all ink, so it goes with the word before it.
            area = shades[page.box(word.start()).pixels()]
            is_hidden = not area.size or area.max() - area.min() < CONTRAST
        if is_hidden:
            unseen.append(word.span())
    return unseen


def invisible_words(page: PdfPage) -> list[Span]:
    return [word.span() for word in _WORD.finditer(page.text) if page.is_invisible(word.start())]


def _middles(page: PdfPage, is_turned: Mask, shape: tuple[int, ...]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A grid of pixels on each glyph. A box that was drawn by hand leaves the tips of letters bare, so not on those."""
    left, top, right, bottom = np.nan_to_num(np.array(page.inks), posinf=0, neginf=0)
    across = np.where(is_turned, (right - left) / 4, -1)
    down = np.where(is_turned, -1, (bottom - top) / 4)
    rows = np.linspace(top + down, bottom - down, _SAMPLES, axis=1).clip(0, shape[0] - 1).astype(np.intp)
    columns = np.linspace(left + across, right - across, _SAMPLES, axis=1).clip(0, shape[1] - 1).astype(np.intp)
    is_off_the_page = (
        (left + right < 0) | (top + bottom < 0) | (left + right > 2 * shape[1]) | (top + bottom > 2 * shape[0])
    )
    rows[is_off_the_page] = columns[is_off_the_page] = 0
    return rows[:, :, None], columns[:, None, :]


def unknown_words(page: PdfPage) -> list[Span]:
    """Those with a glyph whose character is not known. They can be seen, but not read.

    In a font that has many, the codes of the other glyphs are letters only by chance.
    """
    words = {word.span(): _is_unknown(page, word) for word in _WORD.finditer(page.text)}
    fonts = {span: page.font_of(span[0]) for span in words} if any(words.values()) else {}
    uses, faults = Counter(fonts.values()), Counter(font for span, font in fonts.items() if words[span])
    return [span for span, font in fonts.items() if words[span] or 3 * faults[font] > uses[font]]


def _is_unknown(page: PdfPage, word: re.Match[str]) -> bool:
    text = word[0].replace(MERGED, "").replace("\xad", "").removesuffix(HYPHEN_AT_LINE_END)
    is_unmapped = any(map(page.has_no_character, range(*word.span()))) and not page.is_invisible(word.start())
    return not text.isprintable() or "\ufffd" in text or is_unmapped


def wipe(picture: Pixels, page: PdfPage, spans: list[Span], keep: Mask) -> None:
    """What is left of words that are not seen, such as black on nearly black, could be brought out again."""
    for start, end in spans:
        area = page.ink(start, end).grown(1).pixels()
        if (own := picture[area]).size:
            own[~keep[area]] = np.median(own.reshape(-1, 3), axis=0)


def _covered_text(objects: list[Drawn]) -> list[Drawn]:
    """The text over which something else is drawn later."""
    covers = [
        (at, *one.box)
        for at, one in enumerate(objects)
        if one.kind != raw.FPDF_PAGEOBJ_TEXT and min(one.box.width, one.box.height) > _THIN and _is_solid(one)
    ]
    if not covers:
        return []
    order, lefts, tops, rights, bottoms = np.array(covers).T
    return [
        one
        for at, one in enumerate(objects[: int(order[-1])])
        if one.kind == raw.FPDF_PAGEOBJ_TEXT
        and raw.FPDFTextObj_GetTextRenderMode(one.handle) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        if np.any(
            (order > at)
            & (lefts < one.box.right)
            & (rights > one.box.left)
            & (tops < one.box.bottom)
            & (bottoms > one.box.top)
        )
    ]


def _is_solid(one: Drawn) -> bool:
    if one.kind != raw.FPDF_PAGEOBJ_PATH:
        return True
    raw.FPDFPath_GetDrawMode(one.handle, fill := c_int(), c_int())
    raw.FPDFPageObj_GetStrokeWidth(one.handle, width := c_float())
    return bool(fill.value) or width.value > _THIN / 2
