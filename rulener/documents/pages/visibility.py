"""Which of a PDF page's words a reader can see. One under a black box, or white on white, must not come back."""

import re
from collections.abc import Iterator
from ctypes import c_float, c_int

import numpy as np
from pypdfium2 import raw

from rulener.documents.pages.glyphs import HYPHEN_AT_LINE_END, MERGED, Box, around
from rulener.documents.pages.painting import CONTRAST, Mask, Pixels, grey
from rulener.documents.pages.pdf_page import Drawn, PdfPage

Span = tuple[int, int]

_WORD = re.compile(rf"[^\s{HYPHEN_AT_LINE_END}]+{HYPHEN_AT_LINE_END}?")
_THIN = 6  # pixels; a rule or an underline hides no letter


def unseen_words(page: PdfPage, picture: Pixels, objects: list[Drawn]) -> list[Span]:
    """A word of which a part is hidden counts too, as the rest may be no word that a rule knows."""
    shades = grey(picture)
    covered = _covered_text(objects)
    # Under a photo, or a box with a label, there is contrast; but the page looks the same without the text.
    shows = np.any(page.rendered(covered) != picture, axis=2) if covered else None
    may_be_covered = np.zeros(shades.shape, bool)
    for one in covered:
        may_be_covered[one.box.grown(1).pixels()] = True

    def is_seen(index: int) -> bool:
        box, is_upright = page.ink(index), page.turn(index) % 2 == 0
        # A box that was drawn by hand leaves the tips of letters bare, so only their middle counts.
        across, down = (-1, box.height / 4) if is_upright else (box.width / 4, -1)
        area = Box(box.left + across, box.top + down, box.right - across, box.bottom - down).grown(0.5).pixels()
        if not (own := shades[area]).size or own.max() - own.min() < CONTRAST:
            return False
        return shows is None or not may_be_covered[area].all() or bool(shows[area].any())

    unseen, is_hidden = [], False
    for word in _WORD.finditer(page.text):
        seen = "".join("1" if is_seen(at) else "0" for at in range(*word.span()) if page.text[at].isalnum())
        if seen:
            is_hidden = "00" in seen or 2 * seen.count("0") >= len(seen)
        elif is_hidden:  # A mark is all ink, so it goes with the word before it.
            area = shades[page.box(word.start()).pixels()]
            is_hidden = not area.size or area.max() - area.min() < CONTRAST
        if is_hidden:
            unseen.append(word.span())
    return unseen


def unknown_words(page: PdfPage) -> Iterator[Span]:
    """Those with a glyph whose character is not known. They can be seen, but not read."""
    for word in _WORD.finditer(page.text):
        text = word[0].replace(MERGED, "").replace("\xad", "").removesuffix(HYPHEN_AT_LINE_END)
        if not text.isprintable() or "\ufffd" in text or any(map(page.has_no_character, range(*word.span()))):
            yield word.span()


def wipe(picture: Pixels, page: PdfPage, spans: list[Span], keep: Mask) -> None:
    """What is left of words that are not seen, such as black on nearly black, could be brought out again."""
    for start, end in spans:
        area = around(map(page.ink, range(start, end))).grown(1).pixels()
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
