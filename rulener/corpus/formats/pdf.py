"""PDF, through pypdfium2: a file is a document that knows its pages."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from statistics import median_low
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra
from rulener.text import binary

_BETWEEN_PAGES = "\n\n"
_ZLIB_STREAM = re.compile(rb"stream\r?\n(?=x)")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
# pdfium joins the lines around a hyphen, and puts one of these in its place.
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe]")
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")


def read_pdf(source: InputFile) -> Iterator[Document]:
    with needs_extra("documents", source.name):
        import pypdfium2 as pdfium

    data = source.data()
    _check_streams(data, source)
    pages, scanned, size = [], [], 0
    with binary.reading("PDF", source.name), closing(_opened(data, source)) as pdf:
        pdf.init_forms()
        for number in range(len(pdf)):
            if pdf.formenv:  # What was typed into a form is no part of its page until then.
                with closing(pdf[number]) as page:
                    page.flatten()
            with closing(pdf[number]) as page:
                pages.append(_page_text(page.get_textpage()))
                if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number + 1)
            source.check_size(size := size + len(pages[-1]))
    if not any(pages):
        raise source.error("this PDF has no text; if it is a scan, run it through OCR first, with ocrmypdf for one")
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + " ..." * (len(scanned) > 10)
        source.warn(f"these pages are pictures without text, and need OCR to be read: {listed}")
    starts = accumulate((len(page) + len(_BETWEEN_PAGES) for page in pages[:-1]), initial=0)
    yield from whole_or_lines(source, _BETWEEN_PAGES.join(pages), page_starts=list(starts))


def _opened(data: bytes, source: InputFile) -> Any:
    import pypdfium2 as pdfium

    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise binary.encrypted(source.name) from None
        raise


def _check_streams(data: bytes, source: InputFile) -> None:
    """pdfium unpacks a stream whole, whatever its size. It leaves pictures alone, and blank ones do pack that well."""
    unpacked = 0
    for stream in _ZLIB_STREAM.finditer(data):
        if _PICTURE.search(data[max(0, stream.start() - 500) : stream.start()].rpartition(b" obj")[2]):
            continue
        content: bytes | memoryview = memoryview(data)[stream.end() :]
        while content[:1] == b"x":  # Filters can be chained.
            pieces = []
            for piece in binary.inflated(content):
                pieces.append(piece)
                binary.check_expansion(unpacked := unpacked + len(piece), len(data), source.name)
            content = b"".join(pieces)


def _page_text(page: Any) -> str:
    """A PDF has only lines. A blank line goes where they lie further apart than usual, or change their size."""
    import pypdfium2 as pdfium

    text = page.get_text_range()
    lines, boxes, counted_to, units = [], [], 0, 0
    for line in _LINE.finditer(text):
        units += len(text[counted_to : line.start()].encode("utf-16-le")) // 2
        counted_to = line.start()
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        _, bottom, _, top = page.get_charbox(max(0, index), loose=True)
        lines.append(line[0].rstrip())
        boxes.append((bottom, top - bottom))
    drops = [upper[0] - lower[0] for upper, lower in pairwise(boxes)]
    usual = median_low([drop for drop in drops if drop > 1] or [0])
    pieces = lines[:1]
    for (before, after), (upper, lower), drop in zip(pairwise(lines), pairwise(boxes), drops, strict=True):
        small, large = sorted((upper[1], lower[1]))
        if _HYPHEN_AT_LINE_END.match(before[-1]):
            pieces += ["\n" * after[0].islower(), after]
        else:
            is_apart = drop > min(1.3 * usual, 2.6 * large) or (drop > 1 and large > 1.3 * small)
            pieces += ["\n\n" if is_apart else "\n", after]
    return _HYPHEN_AT_LINE_END.sub("-", "".join(pieces))
