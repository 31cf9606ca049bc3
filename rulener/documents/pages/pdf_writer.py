"""A new PDF of pictures, with invisible text over them so that it can be searched.

pdfium would hold every page in memory until the file is saved. This gives each page's bytes as soon as it is added.
"""

import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image

from rulener.documents.pages.painting import Pixels, PlacedText
from rulener.documents.pages.pdf_page import Note

_CATALOGUE, _PAGES, _FONTS = 1, 2, 3  # the numbers of the objects that come last
# The text is in Courier, which every viewer has: all its glyphs are this wide, and reach this far below the line.
_ADVANCE, _DESCENT = 0.6, 0.2
# Other characters than ASCII take the codes of ASCII in further fonts, each with a table of what they stand for.
_CODES = range(0x21, 0x7F)
_ICON = 20  # points
_TURNS = ("1 0 0 1", "0 -1 1 0", "-1 0 0 -1", "0 1 -1 0")
_TABLE = (
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Text def /CMapType 2 def\n"
    "1 begincodespacerange <00> <FF> endcodespacerange\n{} beginbfchar\n{}endbfchar\n"
    "endcmap CMapName currentdict /CMap defineresource pop end end"
)


class PdfWriter:
    def __init__(self) -> None:
        self._offsets: dict[int, int] = {}
        self._size, self._last = 0, _FONTS
        self._pages: list[int] = []
        self._characters: dict[str, int] = {}

    def start(self) -> bytes:
        self._size = len(start := b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
        return start

    def page(
        self, picture: Pixels, scale: float, words: Iterable[PlacedText], notes: Iterable[Note]
    ) -> Iterator[bytes]:
        height, width = picture.shape[:2]
        entries, data = _packed(picture)
        yield self._object(f"/Type /XObject /Subtype /Image /Width {width} /Height {height} {entries}", data)
        text = "".join(self._shown(word, height) for word in words)
        content = f"{1 / scale:.6f} 0 0 {1 / scale:.6f} 0 0 cm q {width} 0 0 {height} 0 0 cm /I Do Q\nBT 3 Tr\n{text}ET"
        yield self._object("/Filter /FlateDecode", zlib.compress(content.encode()))
        annotations = "".join(_annotation(note, scale, height) for note in notes)
        resources = f"<< /Font {_FONTS} 0 R /XObject << /I {self._last - 1} 0 R >> >>"
        yield self._object(
            f"/Type /Page /Parent {_PAGES} 0 R /MediaBox [0 0 {width / scale:.2f} {height / scale:.2f}] "
            f"/Resources {resources} /Contents {self._last} 0 R" + f" /Annots [{annotations}]" * bool(annotations)
        )
        self._pages.append(self._last)

    def end(self) -> Iterator[bytes]:
        courier = "/Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding"
        fonts, characters = [f"/F0 << {courier} >>"], list(self._characters)
        for start in range(0, len(characters), len(_CODES)):
            own = characters[start : start + len(_CODES)]
            pairs = (f"<{code:02x}> <{_in_hex(one)}>\n" for code, one in zip(_CODES, own, strict=False))
            yield self._object("", _TABLE.format(len(own), "".join(pairs)).encode())
            fonts.append(f"/F{len(fonts)} << {courier} /ToUnicode {self._last} 0 R >>")
        yield self._object(" ".join(fonts), number=_FONTS)
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        yield self._object(f"/Type /Pages /Count {len(self._pages)} /Kids [{kids}]", number=_PAGES)
        yield self._object(f"/Type /Catalog /Pages {_PAGES} 0 R", number=_CATALOGUE)
        index = "".join(f"{offset:010} 00000 n \n" for _, offset in sorted(self._offsets.items()))
        trailer = f"trailer\n<< /Size {self._last + 1} /Root {_CATALOGUE} 0 R >>\nstartxref\n{self._size}\n%%EOF\n"
        yield f"xref\n0 {self._last + 1}\n0000000000 65535 f \n{index}{trailer}".encode()

    def _object(self, entries: str, stream: bytes | None = None, number: int = 0) -> bytes:
        self._last += not number
        self._offsets[number or self._last] = self._size
        data = f"{number or self._last} 0 obj\n<< {entries}".encode()
        data += b" >>" if stream is None else b" /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream)
        self._size += len(data := data + b"\nendobj\n")
        return data

    def _shown(self, word: PlacedText, page_height: int) -> str:
        """The word, stretched to fill its box. Whole pixels say no more about a hidden word than the picture does."""
        box, upright = word.box, word.box.upright(word.turn)
        size = max(1, round(upright.height))
        stretch = 100 * max(1, round(upright.width)) / (_ADVANCE * size * (len(word.text.rstrip()) or 1))
        below = _DESCENT * size
        corners = [
            (box.left, box.bottom - below),
            (box.left + below, box.top),
            (box.right, box.top + below),
            (box.right - below, box.bottom),
        ]
        x, y = corners[word.turn]
        runs = groupby(map(self._code, word.text), lambda code: code[0])
        shown = "".join(f"/F{font} {size} Tf <{bytes(code for _, code in codes).hex()}> Tj " for font, codes in runs)
        return f"{_TURNS[word.turn]} {x:.0f} {page_height - y:.0f} Tm {stretch:.0f} Tz {shown}\n"

    def _code(self, character: str) -> tuple[int, int]:
        if " " <= character <= "~":
            return 0, ord(character)
        font, at = divmod(self._characters.setdefault(character, len(self._characters)), len(_CODES))
        return font + 1, _CODES[at]


def _annotation(note: Note, scale: float, page_height: int) -> str:
    left, top = round(note.box.left / scale), round((page_height - note.box.top) / scale)
    rectangle = f"[{left} {top - _ICON} {left + _ICON} {top}]"
    return f"<< /Type /Annot /Subtype /Text /Rect {rectangle} /Contents <FEFF{_in_hex(note.text)}> >>"


def _in_hex(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def _packed(picture: Pixels) -> tuple[str, bytes]:
    """Print packs best without loss, in sixteen shades; a photo or a scan as JPEG."""
    sample = picture[::4, ::4]
    is_grey = np.abs(np.diff(sample.astype(np.int16), axis=2)).max() < 16
    shades = (picture[..., 1] if is_grey else picture.reshape(len(picture), -1)) >> 4
    space = "/ColorSpace /DeviceGray" if is_grey else "/ColorSpace /DeviceRGB"
    if np.mean(sample[:, 1:, 1] != sample[:, :-1, 1]) > 1 / 3:
        Image.fromarray(picture[..., 1] if is_grey else picture).save(stream := BytesIO(), "JPEG", quality=80)
        return f"{space} /BitsPerComponent 8 /Filter /DCTDecode", stream.getvalue()
    shades = np.pad(shades, [(0, 0), (0, shades.shape[1] % 2)])
    return f"{space} /BitsPerComponent 4 /Filter /FlateDecode", zlib.compress(
        (shades[:, ::2] << 4 | shades[:, 1::2]).tobytes(), 5
    )
