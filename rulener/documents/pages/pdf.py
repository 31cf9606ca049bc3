"""PDF, through pypdfium2. A file is one record, with fields for each page."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, BinaryIO

import pypdfium2 as pdfium

from rulener.documents.fields import PICTURES, PROPERTIES, Changes, Record, Rewriting, TextField, replaced
from rulener.documents.pages import ocr
from rulener.documents.pages.glyphs import MERGED, Box, Glyphs, Span
from rulener.documents.pages.layout import Passage, passages
from rulener.documents.pages.pdf_page import PdfPage
from rulener.documents.sources import InputFile
from rulener.text import binary

_PDFIUM = threading.RLock()
"""pdfium must never run in two threads at once, even on different files."""
_PAGES_AT_A_TIME = 20  # pdfium keeps what it has read of a file until that is closed
_STAMP = 25  # words; a scan may have so many typed on it, as a fax's header or a number in a bundle
_NO_TEXT = re.compile("[\x01-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_ZLIB_STREAM = re.compile(rb"stream\r?\n(?=x)")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_CHUNK, _DICTIONARY = 1 << 20, 500  # bytes


@dataclass
class _Findings:
    """What takes a picture of the page to find out, and is remembered for the next reading."""

    unseen: list[Span] = field(default_factory=list)
    unknown: list[Span] = field(default_factory=list)
    """Words that do not tell what the page shows in their place."""
    recognised: ocr.Recognised = field(default_factory=lambda: ocr.Recognised("", 0, (0, 0)))
    is_unread_scan: bool = False


def records(source: InputFile) -> Iterator[Record]:
    file = _PdfFile(source)
    yield Record([one for page in file.fields() for one in page], file.written)


def page_texts(source: InputFile) -> list[str]:
    return ["\n\n".join(one.text for one in page) for page in _PdfFile(source).fields()]


class _PdfFile:
    def __init__(self, source: InputFile) -> None:
        self._source, self._rewriting = source, source.rewriting
        self._findings: dict[int, _Findings] = source.rewriting.remembered if source.rewriting else {}
        self._is_read_again = bool(self._findings)
        with source.seekable() as stream:
            source.check_bytes(size := stream.seek(0, 2))
            if not self._is_read_again:
                _check_streams(stream, size, source)
            self._content = stream.getvalue() if isinstance(stream, BytesIO) else source.path

    def fields(self) -> list[list[TextField]]:
        source, pages, size = self._source, [], 0
        for number, page in self._pages(reports=not self._is_read_again):
            with self._reading():
                self._findings[number] = self._findings.get(number) or self._examine(page, number)
                pages.append([passage.field for _, own in self._passages(page, number) for passage in own])
            pages[-1] += (TextField(note.text, place=f"page {number}, note") for note in page.notes)
            source.check_size(size := size + sum(len(one.text) for one in pages[-1]))
        scans = [number for number, findings in self._findings.items() if findings.is_unread_scan]
        if not any(pages) and (scans or not self._rewriting):
            raise source.error("this PDF has no text" + f"; if it is a scan, {ocr.HOW_TO_INSTALL}" * bool(scans))
        if scans:
            listed = ", ".join(map(str, scans[:10])) + " ..." * (len(scans) > 10)
            source.warn(f"these pages are pictures without text: {listed}; if one is a scan, {ocr.HOW_TO_INSTALL}")
        return pages

    def written(self, changes: Changes) -> Iterator[bytes]:
        from rulener.documents.pages.layers import layers_of, remove_drawn_watermarks, without_watermarks
        from rulener.documents.pages.painting import blacked_out, covered, placed
        from rulener.documents.pages.pdf_writer import PdfWriter

        writer, waiting, rewriting = PdfWriter(), iter(changes), self._rewriting or Rewriting()
        yield writer.start()
        for number, page in self._pages(reports=True):
            findings = self._findings[number]
            with self._reading():
                recognised, typed = (
                    [word for passage in own for word in placed(glyphs, passage, next(waiting))]
                    for glyphs, own in self._passages(page, number)
                )
                if len(typed) > len(typed := without_watermarks(page, typed, findings.unknown)):
                    rewriting.leave_out("watermarks with something to hide")
                if not rewriting.keep_pictures and remove_drawn_watermarks(page, typed):
                    rewriting.leave_out(PICTURES)
                layers = layers_of(page, page.rendered(), typed, findings.unseen, findings.unknown)
                pictures = [one.box for one in page.pictures]
            notes = [note._replace(text=replaced(note.text, next(waiting))) for note in page.notes]
            if page.has_links:
                rewriting.leave_out("links, bookmarks and attachments")
            new = covered(layers.picture, recognised + layers.words, pictures, page.scale, rewriting, layers.lifted)
            yield from writer.page(blacked_out(new, words := recognised + typed), page.scale, words, notes)
        yield from writer.end()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with _PDFIUM, binary.reading("PDF", self._source.name):
            yield

    def _pages(self, *, reports: bool) -> Iterator[tuple[int, PdfPage]]:
        """Each with its number. It is closed when the next is taken, and to be used within `_reading`."""
        index, count = 0, 1
        while index < count:
            with _closed_in_turn() as file:
                with self._reading():
                    pdf = file.enter_context(closing(self._opened()))
                    count = len(pdf)
                # Only pictures take much memory, and only redaction looks at every page's.
                for index in range(index, min(count, index + _PAGES_AT_A_TIME) if self._rewriting else count):  # noqa: B020
                    if self._rewriting and reports:
                        self._rewriting.progress(index / count)
                    with _closed_in_turn() as stack:
                        with self._reading():
                            page = PdfPage(pdf, index, stack)
                        yield index + 1, page
                index += 1

    def _opened(self) -> Any:
        try:
            pdf = pdfium.PdfDocument(self._content)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise binary.encrypted(self._source.name) from None
            raise
        pdf.init_forms()
        if self._rewriting and any(pdf.get_metadata_value(key) for key in ("Author", "Title", "Subject", "Keywords")):
            self._rewriting.leave_out(PROPERTIES)
        if self._rewriting and (pdf.count_attachments() or pdfium.raw.FPDFBookmark_GetFirstChild(pdf, None)):
            self._rewriting.leave_out("links, bookmarks and attachments")
        return pdf

    def _passages(self, page: PdfPage, number: int) -> list[tuple[Glyphs, list[Passage]]]:
        """What OCR has read, and then the page's own text."""
        findings = self._findings[number]
        page.text = _blanked(page.text, findings.unseen + findings.unknown)
        is_cue = self._rewriting.is_cue if self._rewriting else None
        both: list[Glyphs] = [findings.recognised, page]
        return [(glyphs, passages(glyphs, f"page {number}", is_cue)) for glyphs in both]

    def _examine(self, page: PdfPage, number: int) -> _Findings:
        """Tagging takes the text that a page has, and looks at the page only if that is next to none."""
        findings, rewriting = _Findings(), self._rewriting
        is_garbled = 3 * len(_NO_TEXT.findall(page.text)) > len(page.text)
        if not rewriting:
            if not is_garbled and not _looks_scanned(page):
                return findings
            if not ocr.is_installed():
                return _Findings(is_unread_scan=True)
        from PIL import Image

        from rulener.documents.pages.layers import is_large, layers_of
        from rulener.documents.pages.painting import grey, mask_of, placed, unread_share
        from rulener.documents.pages.visibility import invisible_words, unknown_words, unseen_words

        picture, invisible = page.rendered(), set(invisible_words(page))
        # Another program's OCR does not say how sure it is, and its words may lie beside those of the picture.
        is_read_anew = bool(invisible and page.pictures and rewriting and not rewriting.as_text and ocr.is_installed())
        if is_read_anew:
            page.text = _blanked(page.text, [*invisible])
        unseen = unseen_words(page, picture)
        if unseen and rewriting:
            rewriting.leave_out("text that could not be seen on its page")
        findings.unseen = [span for span in unseen if span not in invisible]
        findings.unknown = [*unknown_words(page), *(invisible if is_read_anew else invisible.intersection(unseen))]
        page.text = _blanked(page.text, findings.unseen + findings.unknown)
        words = [word for passage in passages(page, "", None) for word in placed(page, passage)]
        layers = layers_of(page, picture, words, findings.unseen, findings.unknown)
        read = mask_of(layers.words, picture.shape)
        unread = unread_share(grey(layers.picture), read, page.scale)
        is_mostly_unread = unread > _share([word.box for word in words if not is_large(word.box, page)], page)
        is_a_picture = 2 * _share([one.box for one in page.pictures], page) > 1
        is_scan = unread > 0 and (is_garbled or _looks_scanned(page) or (is_a_picture and is_mostly_unread))
        # Pictures that go out as they are may show names, and text may have been turned into outlines.
        may_have_text = is_read_anew or is_mostly_unread or (rewriting and rewriting.keep_pictures and unread > 0.001)
        if (is_scan or may_have_text) and ocr.is_installed():
            layers.picture[read] = 255
            findings.recognised = ocr.recognise(Image.fromarray(layers.picture), 72 * page.scale, self._source, number)
        elif is_scan and not invisible.difference(unseen):
            raise self._source.error(f"page {number} is a picture, with no text that can be read; {ocr.HOW_TO_INSTALL}")
        return findings


@contextmanager
def _closed_in_turn() -> Iterator[ExitStack]:
    """Closing is a call to pdfium too, and must not be left to the garbage collector of some other thread."""
    stack = ExitStack()
    try:
        yield stack
    finally:
        with _PDFIUM:
            stack.close()


def _share(boxes: list[Box], page: PdfPage) -> float:
    return sum(box.width * box.height for box in boxes) / (page.size[0] * page.size[1])


def _looks_scanned(page: PdfPage) -> bool:
    if (words := len(page.text.replace(MERGED, "").split(None, _STAMP))) > _STAMP:
        return False
    share = _share([one.box for one in page.pictures], page)
    return 2 * share > 1 if words else bool(share) or len(page.objects) > _STAMP


def _blanked(text: str, spans: list[Span]) -> str:
    characters = list(text) if spans else []
    for start, end in spans:
        characters[start:end] = " ".ljust(end - start, MERGED)
    return "".join(characters) or text


def _check_streams(stream: BinaryIO, size: int, source: InputFile) -> None:
    """pdfium unpacks a stream whole, whatever its size. It leaves pictures alone, and blank ones do pack that well."""
    unpacked = 0
    for position in range(0, size, _CHUNK):
        stream.seek(start := max(0, position - _DICTIONARY))
        chunk = stream.read(position - start + _CHUNK + len("stream\r\nx"))
        for found in _ZLIB_STREAM.finditer(chunk, position - start):
            if _PICTURE.search(chunk[max(0, found.start() - _DICTIONARY) : found.start()].rpartition(b" obj")[2]):
                continue
            stream.seek(start + found.end())
            content: BinaryIO | None = stream
            while content:
                pieces = []
                for piece in binary.inflated(content):
                    pieces.append(piece)
                    binary.check_expansion(unpacked := unpacked + len(piece), size, source.name)
                content = BytesIO(whole) if (whole := b"".join(pieces))[:1] == b"x" else None  # Filters can be chained.
