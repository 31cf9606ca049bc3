"""Scans as TIFF, PNG or JPEG files. They go out in the same format, with nothing but their pixels."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence, TiffImagePlugin

from rulener.documents.fields import PROPERTIES, Changes, Record, Rewriting
from rulener.documents.pages import ocr
from rulener.documents.pages.glyphs import Box
from rulener.documents.pages.layout import Passage, passages
from rulener.documents.pages.painting import blacked_out, covered, placed
from rulener.documents.sources import InputFile
from rulener.text import binary

_SUFFIXES = {"TIFF": ".tif", "PNG": ".png", "JPEG": ".jpg"}
_A4 = 842  # points; what a file says of its resolution is often wrong, so it is taken for such a page

_Read = list[tuple[ocr.Recognised, list[Passage]]]


def records(source: InputFile) -> Iterator[Record]:
    data = source.data()
    pages = _read(data, source)
    yield Record([passage.field for _, own in pages for passage in own], partial(_written, data, pages, source))


def page_texts(source: InputFile) -> list[str]:
    return ["\n\n".join(passage.field.text for passage in own) for _, own in _read(source.data(), source)]


def _read(data: bytes, source: InputFile) -> _Read:
    if not ocr.is_installed():
        raise source.error(f"this is a picture; if it is a scan, {ocr.HOW_TO_INSTALL}")
    rewriting, pages = source.rewriting, []
    remembered, is_cue = (rewriting.remembered, rewriting.is_cue) if rewriting else ({}, None)
    for number, page in enumerate(_pages(data, source), 1):
        if number not in remembered:
            remembered[number] = ocr.recognise(page, 72 * _scale(page), source, number)
        pages.append((remembered[number], passages(remembered[number], f"page {number}", is_cue)))
    return pages


def _pages(data: bytes, source: InputFile) -> Iterator[Image.Image]:
    with (
        binary.reading("TIFF, PNG or JPEG picture", source.name),
        Image.open(BytesIO(data), formats=[*_SUFFIXES]) as file,
    ):
        source.suffix = _SUFFIXES.get(file.format or "", ".jpg")
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        for done, frame in zip(range(count), ImageSequence.Iterator(file), strict=False):
            if source.rewriting:
                source.rewriting.progress(done / count)
            page = ImageOps.exif_transpose(frame)
            page = page.point(lambda value: value / 256) if page.mode.startswith("I") else page
            across, down = map(float, frame.info.get("dpi", (1, 1)))
            if across > 1.5 * down > 0:  # A fax has fewer rows than columns to an inch.
                page = page.resize((page.width, round(page.height * across / down)))
            yield Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA")).convert("RGB")


def _scale(page: Image.Image) -> float:
    return max(1.5, max(page.size) / _A4)


def _written(data: bytes, pages: _Read, source: InputFile, changes: Changes) -> list[bytes]:
    rewriting, waiting, stream = source.rewriting or Rewriting(), iter(changes), BytesIO()
    rewriting.leave_out(PROPERTIES)
    tiff = TiffImagePlugin.AppendingTiffWriter(stream) if source.suffix == ".tif" else None
    for page, (glyphs, own) in zip(_pages(data, source), pages, strict=True):
        words = [word for passage in own for word in placed(glyphs, passage, next(waiting))]
        pixels = blacked_out(covered(np.asarray(page), words, [Box(0, 0, *page.size)], _scale(page), rewriting), words)
        new = Image.fromarray(pixels[..., 0] if (pixels == pixels[..., :1]).all() else pixels)
        resolution = (72 * _scale(page),) * 2
        if tiff:
            new.save(tiff, "TIFF", compression="tiff_adobe_deflate", dpi=resolution)
            tiff.newFrame()
        else:
            new.save(stream, "PNG" if source.suffix == ".png" else "JPEG", quality=90, dpi=resolution)
    return [stream.getvalue()]
