"""Words that are set over something else, as a watermark is over a scan, or a caption over a photo.

A word's rectangle goes out as it is, and would take along what lies behind the word. So on such a page the words are
lifted off, the rest is read and covered by itself, and they are put back.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulener.documents.pages.glyphs import LARGE_TYPE, Box, Span
from rulener.documents.pages.painting import Pixels, PlacedText, mask_of
from rulener.documents.pages.pdf_page import PdfPage
from rulener.documents.pages.visibility import wipe

_WORDS_IN_A_DRAWING = 25  # as the labels of a chart or a map


class Layers(NamedTuple):
    picture: Pixels
    words: list[PlacedText]
    """Those that are still in the picture."""
    lifted: Pixels | None = None
    """The others, on a transparent ground."""


def layers_of(
    page: PdfPage, picture: Pixels, words: Sequence[PlacedText], unseen: list[Span], unknown: list[Span]
) -> Layers:
    """The words that are `unseen` are wiped out, and the `unknown` ones stay in the picture."""
    scanned: list[PlacedText] = []
    typed: list[PlacedText] = []
    for word in words:
        is_a_bar = "█" in word.text and not word.is_hidden  # It may have been typed to cover something.
        (scanned if is_a_bar or page.is_invisible(word.glyphs.start) else typed).append(word)
    ordinary = [word for word in typed if not is_large(word.box, page)]
    mask = mask_of(ordinary, picture.shape)
    wipe(picture, page, unseen, mask | mask_of(scanned, picture.shape))
    if len(ordinary) == len(typed) and not any(mask[one.box.pixels()].any() for one in page.pictures):
        return Layers(picture, [*words])
    large = mask_of([word for word in typed if is_large(word.box, page)], picture.shape)
    for span in [*unseen, *unknown]:
        if not page.is_invisible(span[0]):
            large[page.ink(*span).grown(1).pixels()] = False
    backdrop = page.rendered(without=page.texts)
    mask = (mask | large) & (backdrop != picture).any(axis=2)
    lifted = page.rendered(without=[one for one in page.objects if not one.is_text], is_transparent=True)
    lifted[..., 3] *= mask
    return Layers(np.where(mask[..., None], backdrop, picture), scanned, lifted)


def remove_drawn_watermarks(page: PdfPage, words: Sequence[PlacedText]) -> bool:
    """Word processors draw them as outlines. Covers would go between the lines, and leave the rest legible."""
    shapes = [one for one in page.objects if one.is_intricate and is_large(one.box, page)]
    behind = [one for one in shapes if sum(one.box.holds_middle_of(word.box) for word in words) > _WORDS_IN_A_DRAWING]
    page.remove(behind)
    return bool(behind)


def is_large(box: Box, page: PdfPage) -> bool:
    """So is that of a word in small type that runs across the page at a slant."""
    return bool(min(box.width, box.height) > LARGE_TYPE * page.scale)


def without_watermarks(page: PdfPage, words: Sequence[PlacedText], unknown: list[Span]) -> list[PlacedText]:
    """A box over a name in a watermark would cover half the page, so that text is taken off the page instead."""
    spans = [range(*span) for span in unknown] + [word.glyphs for word in words if word.is_hidden]
    slanted = [
        span for span in spans if page.is_slanted(span.start) and is_large(page.ink(span.start, span.stop), page)
    ]
    gone = page.remove_text(at for span in slanted for at in span) if slanted else set()
    return [word for word in words if not (gone and gone.issuperset(page.drawn_among(word.glyphs)))]
