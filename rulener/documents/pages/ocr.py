"""Reading the picture of a page, with the program Tesseract."""

import os
import re
import shutil
import subprocess
from array import array
from bisect import bisect_right
from functools import cache
from io import BytesIO
from statistics import fmean, median
from typing import TYPE_CHECKING

from rulener.documents.pages.glyphs import LARGE_TYPE, MERGED, Box, around
from rulener.documents.sources import InputFile
from rulener.errors import RulenerError

if TYPE_CHECKING:
    from PIL.Image import Image

HOW_TO_INSTALL = "install Tesseract to read it (apt install tesseract-ocr, or brew install tesseract)"
# Confidence, of 100. Handwriting and stamps come out as words below the first, and print rarely does. A page of print
# has a mean above the second; one that is upside down, or in another script, has about 60.
_SURE, _WELL_READ = 50, 80
_FEW_WORDS = 10  # as many as Tesseract imagines in a photo
_SECONDS = 600  # for a page, which takes a few
_LINE, _WORD = "4", "5"  # levels in Tesseract's table


class Recognised:
    """The words of a page. They are kept from one reading of a file to the next, so they take little room."""

    is_exact = False

    def __init__(self, table: str, turn: int, size: tuple[int, int]) -> None:
        self._turn, self._starts, self._sides = turn, array("I"), array("h")
        self.confidences = array("b")
        self.form_fields: list[tuple[Box, str]] = []
        pieces: list[str] = []
        length, line, separator = 0, (0, 0), ""
        for row in table.splitlines()[1:]:
            level, *_, left, top, width, height, confidence, word = row.split("\t", 11)
            if level == _LINE:
                line, separator = (int(top), int(top) + int(height)), "\n" * bool(pieces)
            elif level == _WORD and (word := word.strip()):
                self._starts.append(length + len(separator))
                self.confidences.append(int(float(confidence)))
                for upper, lower in (line, (int(top), int(top) + int(height))):
                    self._sides.extend(_turned_back(Box(int(left), upper, int(left) + int(width), lower), turn, size))
                pieces += separator, word
                length, separator = length + len(separator) + len(word), " "
        self.text = "".join(pieces)

    def box(self, index: int) -> Box:
        at = 8 * (bisect_right(self._starts, index) - 1)
        return Box(*self._sides[at : at + 4])

    def ink(self, start: int, end: int) -> Box:
        words = range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1))
        return around(Box(*self._sides[8 * at + 4 : 8 * at + 8]) for at in words)

    def gap(self, before: int, after: int) -> float:
        one, other = self.box(before), self.box(after)
        return max(other.left - one.right, one.left - other.right, other.top - one.bottom, one.top - other.bottom)

    def is_ruled(self, before: int, after: int) -> bool:
        return False

    def turn(self, index: int) -> int:
        return self._turn

    def drop_doubtful_words(self, least: int, scale: float) -> None:
        """A word that may be misread may be a name that no rule finds, so it counts as not read.

        Tesseract also makes words of signatures and photos. They are higher than the print, and mostly short.
        """
        characters = list(self.text)
        heights = [self.ink(start, start + 1).upright(self._turn).height for start in self._starts]
        highest = min(LARGE_TYPE * scale, 2 * median(heights or [0]))
        ends = [*self._starts[1:], len(self.text) + 1]
        for start, end, confidence, height in zip(self._starts, ends, self.confidences, heights, strict=False):
            is_a_word = confidence >= _WELL_READ and sum(map(str.isalnum, self.text[start:end])) > 1
            if confidence < least or (height > highest and not is_a_word):
                characters[start : end - 1] = " ".ljust(end - 1 - start, MERGED)
        self.text = "".join(characters)

    @property
    def merit(self) -> float:
        """How well it was read. Tesseract reads a page on its side too, but then gives no lines to go by."""
        boxes = [self.ink(start, start + 1).upright(self._turn) for start in self._starts]
        lies_flat = sum(box.width for box in boxes) >= sum(box.height for box in boxes)
        return fmean(self.confidences) if boxes and lies_flat else 0


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(picture: "Image", dots_per_inch: float, source: InputFile, number: int) -> Recognised:
    language = source.options.ocr_language or "eng"
    if lacking := [name for name in language.split("+") if name not in _languages()]:
        known = ", ".join(name for name in _languages() if name != "osd") or "none"
        advice = "install it, as with apt install tesseract-ocr-deu, or give another to --ocr-language"
        raise RulenerError(f"Tesseract lacks the language {lacking[0]!r} (it has {known}); {advice}")

    def read(turn: int) -> Recognised:
        turned = picture.convert("L").rotate(90 * turn, expand=True)
        turned.save(stream := BytesIO(), "PPM")
        options = ["-l", language, "--dpi", str(round(dots_per_inch)), "-c", "tessedit_create_tsv=1"]
        try:
            table = _run(["stdin", "stdout", *options], stream.getvalue())
        except subprocess.SubprocessError:
            raise source.error(f"Tesseract could not read page {number}") from None
        return Recognised(table, turn, turned.size)

    best = read(0)
    if best.text and best.merit < _WELL_READ:  # It may be upside down, or on its side.
        turns = [2] if best.merit > _SURE else [1, 2, 3]
        best = max([best, *map(read, turns)], key=lambda one: one.merit)
    is_poor = best.merit < _WELL_READ
    if is_poor and len(best.confidences) > _FEW_WORDS:
        source.warn(f"page {number} is hard to read, so words may be wrong or missing; is --ocr-language right?")
    best.drop_doubtful_words(_WELL_READ if is_poor else _SURE, dots_per_inch / 72)
    return best


def _turned_back(box: Box, turn: int, size: tuple[int, int]) -> list[int]:
    (left, top, right, bottom), (width, height) = box, size
    for _ in range(turn):
        left, top, right, bottom, width, height = height - bottom, left, height - top, right, height, width
    return [int(left), int(top), int(right), int(bottom)]


@cache
def _languages() -> list[str]:
    return re.findall(r"(?m)^[\w/-]+(?=\r?$)", _run(["--list-langs"], b""))


def _run(arguments: list[str], data: bytes) -> str:
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}  # Its threads cost more than they gain.
    command = ["tesseract", *arguments]
    done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=_SECONDS, env=environment)
    return done.stdout.decode(errors="replace")
