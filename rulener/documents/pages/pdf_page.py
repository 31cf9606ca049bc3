"""One page of a PDF, as pdfium sees it: its glyphs, its notes, and its picture."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from ctypes import addressof, c_double, c_float, c_int
from math import inf, pi, sin, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from rulener.documents.pages.glyphs import HYPHEN_AT_LINE_END, MERGED, Box, around
from rulener.lazy import cached_property

if TYPE_CHECKING:
    from rulener.documents.pages.painting import Pixels

_DOTS_PER_INCH = 200  # Small print stays legible, and Tesseract reads it.
_MOST_PIXELS = 40_000_000  # A0 gets 160 dots to an inch.
_LONGEST_SIDE = 30_000  # pixels; Tesseract takes no more
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]")
_NO_INK = Box(inf, inf, -inf, -inf)
_SLANT = 0.2  # the sine of twice the angle, which is then about 6 degrees
_MANY_POINTS = 48  # A frame with four round corners, inside and out, has 24
_NO_NOTES = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_REDACT)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Note(NamedTuple):
    text: str
    box: Box


class Drawn(NamedTuple):
    """An object on the page. `kind` is pdfium's."""

    kind: int
    box: Box
    handle: Any

    @property
    def is_text(self) -> bool:
        return bool(self.kind == raw.FPDF_PAGEOBJ_TEXT)

    @property
    def is_intricate(self) -> bool:
        """Whether it is a filled shape of many more points than a box has."""
        if self.kind != raw.FPDF_PAGEOBJ_PATH or raw.FPDFPath_CountSegments(self.handle) < _MANY_POINTS:
            return False
        raw.FPDFPath_GetDrawMode(self.handle, fill := c_int(), c_int())
        slanting, x, y, last = 0, c_float(), c_float(), (0.0, 0.0)
        for at in range(raw.FPDFPath_CountSegments(self.handle) if fill.value else 0):
            raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(self.handle, at), x, y)
            is_drawn = raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_MOVETO
            slanting += is_drawn and x.value != last[0] and y.value != last[1]  # A table's grid may be one shape.
            last = x.value, y.value
        return slanting >= _MANY_POINTS


class PdfPage:
    """It is `Glyphs`. What was typed or drawn on the page is made part of it."""

    is_exact = True

    def __init__(self, pdf: Any, index: int, stack: ExitStack) -> None:
        self.notes: list[Note] = []
        self._marked: list[Box] = []
        """What another program has marked for redaction, and not yet removed."""
        self.form_fields: list[tuple[Box, str]] = []
        self.has_links = False
        self._sides: dict[int, list[tuple[float, float, float]]] = {}  # of what is drawn, by the turn of the text
        self._page = page = stack.enter_context(closing(pdf[index]))
        width, height = page.get_size()
        self.scale = min(_DOTS_PER_INCH / 72, sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
        self.size = max(1, round(width * self.scale)), max(1, round(height * self.scale))
        self._rotation = page.get_rotation() // 90
        self._to_pixels = self._matrix()
        if self._read_annotations():
            page.render(scale=0.01).close()  # which gives an appearance to those that lack one
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            self._page = page = stack.enter_context(closing(pdf[index]))
            self._to_pixels = self._matrix()
        text = stack.enter_context(closing(page.get_textpage()))
        self._glyphs, self.text = text.raw, text.get_text_range(errors="replace")
        if len(self.text) != (count := text.count_chars()):
            self.text = "".join(chr(min(raw.FPDFText_GetUnicode(text, at), 0x10FFFF) or 0xFFFD) for at in range(count))
            self.text = _SURROGATES.sub(_one_character, self.text)
        self.text = self._characters = self.text.replace("\x02", HYPHEN_AT_LINE_END)
        self._rectangle, self._other_rectangle = raw.FS_RECTF(), raw.FS_RECTF()

    def box(self, index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(self._glyphs, index, found := self._rectangle)
        return self._in_pixels(found.left, found.bottom, found.right, found.top)

    def ink(self, start: int, end: int) -> Box:
        lefts, tops, rights, bottoms = self.inks
        return Box(min(lefts[start:end]), min(tops[start:end]), max(rights[start:end]), max(bottoms[start:end]))

    @cached_property
    def inks(self) -> list[tuple[float, ...]]:
        """The left sides of all glyphs, then their tops, right sides and bottoms."""
        left, right, bottom, top = (c_double() for _ in range(4))
        boxes = [_NO_INK] * len(self._characters)
        for at, character in enumerate(self._characters):
            if not character.isspace():
                raw.FPDFText_GetCharBox(self._glyphs, at, left, right, bottom, top)
                boxes[at] = self._in_pixels(left.value, bottom.value, right.value, top.value)
            elif at and self.is_invisible(at - 1) and self._object_of(at) == self._object_of(at - 1):
                # Tesseract fits a word and the space after it into the place of the word.
                boxes[at - 1] = around([boxes[at - 1], self.box(at)])
        return list(zip(*boxes, strict=True))

    def gap(self, before: int, after: int) -> float:
        raw.FPDFText_GetLooseCharBox(self._glyphs, before, one := self._rectangle)
        raw.FPDFText_GetLooseCharBox(self._glyphs, after, other := self._other_rectangle)
        points = max(other.left - one.right, one.left - other.right, other.bottom - one.top, one.bottom - other.top)
        return float(points * self.scale)

    def is_ruled(self, before: int, after: int) -> bool:
        if (turn := self.turn(before)) not in self._sides:
            paths = (one.box.upright(turn) for one in self.objects if one.kind == raw.FPDF_PAGEOBJ_PATH)
            self._sides[turn] = sorted((side, box.top, box.bottom) for box in paths for side in (box.left, box.right))
        sides, one, other = self._sides[turn], self.box(before).upright(turn), self.box(after).upright(turn)
        # A highlight has a side here too, but starts at its word.
        margin = (other.left - one.right) / 10
        between = sides[bisect(sides, (one.right + margin,)) : bisect(sides, (other.left - margin,))]
        return any(top < one.middle < bottom and bottom - top > one.height / 2 for _, top, bottom in between)

    def turn(self, index: int) -> int:
        return int(round(raw.FPDFText_GetCharAngle(self._glyphs, index) / (pi / 2)) + self._rotation) % 4

    def is_slanted(self, index: int) -> bool:
        return abs(sin(2 * raw.FPDFText_GetCharAngle(self._glyphs, index))) > _SLANT

    def is_invisible(self, index: int) -> bool:
        """Such is the text that OCR has laid over a scan."""
        return bool(self._invisible) and self._object_of(index) in self._invisible

    @cached_property
    def _invisible(self) -> set[int]:
        modes = ((one, raw.FPDFTextObj_GetTextRenderMode(one.handle)) for one in self.objects if one.is_text)
        return {addressof(one.handle.contents) for one, mode in modes if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE}

    def font_of(self, index: int) -> int:
        handle = raw.FPDFText_GetTextObject(self._glyphs, index)
        return addressof(font.contents) if handle and (font := raw.FPDFTextObj_GetFont(handle)) else 0

    def _object_of(self, index: int) -> int:
        handle = raw.FPDFText_GetTextObject(self._glyphs, index)
        return addressof(handle.contents) if handle else 0

    def drawn_among(self, glyphs: Iterable[int]) -> Iterator[int]:
        return (at for at in glyphs if not self._characters[at].isspace())

    def remove_text(self, glyphs: Iterable[int]) -> set[int]:
        """Takes off the page the objects that draw these glyphs. The result is all the glyphs that they draw."""
        gone = set(map(self._object_of, self.drawn_among(glyphs)))
        self.remove([one for one in self.objects if addressof(one.handle.contents) in gone])
        return {at for at in range(len(self._characters)) if self._object_of(at) in gone}

    def remove(self, objects: list[Drawn]) -> None:
        for one in objects:
            raw.FPDFPageObj_SetIsActive(one.handle, False)
            self.objects.remove(one)

    def has_no_character(self, index: int) -> bool:
        """Whether the font does not say what the glyph stands for."""
        return bool(raw.FPDFText_HasUnicodeMapError(self._glyphs, index) == 1)

    def rendered(self, without: Sequence[Drawn] = (), *, is_transparent: bool = False) -> "Pixels":
        for one in without:
            raw.FPDFPageObj_SetIsActive(one.handle, False)
        channels = raw.FPDFBitmap_BGRA if is_transparent else raw.FPDFBitmap_BGR
        with closing(pdfium.PdfBitmap.new_native(*self.size, channels, rev_byteorder=True)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 0 if is_transparent else 255), 0, 0, *self.size)
            flags = raw.FPDF_REVERSE_BYTE_ORDER | raw.FPDF_RENDER_LIMITEDIMAGECACHE
            raw.FPDF_RenderPageBitmap(bitmap, self._page, 0, 0, *self.size, 0, flags)
            pixels: Pixels = bitmap.to_numpy().copy()
        for one in without:
            raw.FPDFPageObj_SetIsActive(one.handle, True)
        for box in self._marked:
            pixels[box.grown(1).pixels()] = 0
        return pixels

    @property
    def pictures(self) -> list[Drawn]:
        return [one for one in self.objects if one.kind == raw.FPDF_PAGEOBJ_IMAGE]

    @property
    def texts(self) -> list[Drawn]:
        """Those that draw something."""
        return [one for one in self.objects if one.is_text and addressof(one.handle.contents) not in self._invisible]

    @cached_property
    def objects(self) -> list[Drawn]:
        """In the order in which they are drawn."""
        count = raw.FPDFPage_CountObjects(self._page)
        return list(self._drawn((raw.FPDFPage_GetObject(self._page, at) for at in range(count)), pdfium.PdfMatrix()))

    def _drawn(self, handles: Iterator[Any], matrix: Any) -> Iterator[Drawn]:
        sides, page = [c_float() for _ in range(4)], Box(0, 0, *self.size)
        for handle in handles:
            if (kind := raw.FPDFPageObj_GetType(handle)) == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
                inner = (raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle)))
                yield from self._drawn(inner, pdfium.PdfMatrix.from_raw(own).multiply(matrix))
            elif raw.FPDFPageObj_GetBounds(handle, *sides):
                bounds = [
                    Box(*(side.value for side in sides)),
                    *(_clips(handle) if kind == raw.FPDF_PAGEOBJ_IMAGE else ()),
                ]
                box = page
                for one in bounds:
                    box = box.within(self._in_pixels(*matrix.on_rect(*one)))
                if box.width > 0 and box.height > 0:
                    yield Drawn(kind, box, handle)

    def _read_annotations(self) -> bool:
        """Whether any is to be drawn."""
        is_drawn_on = False
        for at in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation = raw.FPDFPage_GetAnnot(self._page, at)
            kind, flags = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_GetFlags(annotation)
            raw.FPDFAnnot_GetRect(annotation, found := raw.FS_RECTF())
            box = self._in_pixels(found.left, found.bottom, found.right, found.top)
            is_typed_on = kind == raw.FPDF_ANNOT_FREETEXT and raw.FPDFAnnot_HasKey(annotation, b"AP")
            self.has_links |= kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_FILEATTACHMENT)
            if kind == raw.FPDF_ANNOT_REDACT:
                self._marked += self._quadrilaterals(annotation) or [box]
            elif kind == raw.FPDF_ANNOT_WIDGET:
                self.form_fields += ((box, _string(annotation, key)) for key in (b"TU", b"T"))
            elif kind not in _NO_NOTES and not (is_typed_on or flags & _NOT_SHOWN) and (text := _string(annotation)):
                self.notes.append(Note(text, box))
            is_an_icon = kind in (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_POPUP)
            if is_an_icon or flags & _NOT_SHOWN or (kind == raw.FPDF_ANNOT_FREETEXT and not is_typed_on):
                raw.FPDFAnnot_SetFlags(annotation, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
            else:
                is_drawn_on |= kind != raw.FPDF_ANNOT_LINK
            raw.FPDFPage_CloseAnnot(annotation)
        return is_drawn_on

    def _quadrilaterals(self, annotation: Any) -> list[Box]:
        boxes: list[Box] = []
        found = raw.FS_QUADPOINTSF()
        while raw.FPDFAnnot_GetAttachmentPoints(annotation, len(boxes), found):
            boxes.append(
                around(
                    [
                        self._in_pixels(found.x1, found.y1, found.x4, found.y4),
                        self._in_pixels(found.x2, found.y2, found.x3, found.y3),
                    ]
                )
            )
        return boxes

    def _matrix(self) -> tuple[float, float, float, float]:
        """The point at the picture's top left, and the pixels to a point across and down, on a turned page too."""
        corners = []
        for corner in ((0, 0), self.size):
            raw.FPDF_DeviceToPage(self._page, 0, 0, *self.size, 0, *corner, x := c_double(), y := c_double())
            corners.append((y.value, x.value) if self._rotation % 2 else (x.value, y.value))
        (left, top), (right, bottom) = corners
        return left, top, self.size[0] / (right - left), self.size[1] / (bottom - top)

    def _in_pixels(self, x1: float, y1: float, x2: float, y2: float) -> Box:
        left, top, across, down = self._to_pixels
        if self._rotation % 2:
            x1, y1, x2, y2 = y1, x1, y2, x2
        x1, x2, y1, y2 = (x1 - left) * across, (x2 - left) * across, (y1 - top) * down, (y2 - top) * down
        if x1 > x2:
            x1, x2 = x2, x1
        return Box(x1, y2, x2, y1) if y1 > y2 else Box(x1, y1, x2, y2)


def _one_character(surrogates: re.Match[str]) -> str:
    character = surrogates[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return character.ljust(len(surrogates[0]), MERGED)


def _string(annotation: Any, key: bytes = b"Contents") -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return re.sub(r"\r\n?", "\n", bytes(buffer)[:-2].decode("utf-16-le", "replace")).strip()


def _clips(handle: Any) -> Iterator[Box]:
    """A picture is often cropped."""
    clip, x, y = raw.FPDFPageObj_GetClipPath(handle), c_float(), c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for at in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            points.append(Box(x.value, y.value, x.value, y.value))
        if points:
            yield around(points)
