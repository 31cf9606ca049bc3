"""Printing. Whatever comes from a user's files goes through `safe` or `paint`, so a terminal never obeys it."""

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO
from zlib import crc32

import typer

from rulener.errors import Place

# Control characters but tab and line ends, and the marks that make a terminal reorder text.
_UNSAFE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
_STYLE = re.compile(r"\x1b\[[\d;]*m")
_LABEL_COLOURS = {"PER": "magenta", "ORG": "blue", "LOC": "green", "MISC": "yellow"}
_OTHER_COLOURS = ["cyan", "red", "bright_magenta", "bright_blue", "bright_green", "bright_cyan"]


def prepare_streams() -> None:
    """Output is UTF-8 whatever the locale, and keeps the line ends of the text."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def safe(text: object) -> str:
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def prompt_for_input() -> None:
    if sys.stdin.isatty():
        print("Reading standard input; end it with Ctrl-D.", file=sys.stderr)


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(
    text: object, colour: str | None = None, *, bold: bool = False, dim: bool = False, stream: TextIO | None = None
) -> str:
    """Safe text, styled if the stream (by default, standard output) shows styles."""
    if not has_colour(stream or sys.stdout):
        return safe(text)
    return typer.style(safe(text), fg=colour, bold=bold or None, dim=dim or None)


def label_colour(label: str) -> str:
    return _LABEL_COLOURS.get(label) or _OTHER_COLOURS[crc32(label.encode(errors="replace")) % len(_OTHER_COLOURS)]


def marked(text: str, label: str) -> str:
    """`[text](LABEL)`, in the label's colour."""
    return paint(f"[{one_line(text)}]({label})", label_colour(label), bold=True)


def complain(kind: str, message: object) -> None:
    heading = paint(f"{kind}:", "red" if kind == "error" else "yellow", bold=True, stream=sys.stderr)
    print(heading, safe(message), file=sys.stderr)


def address(place: Place) -> str:
    """`file:line`, from the working folder if the file is in it."""
    return f"{place.file.removeprefix(os.path.join(os.getcwd(), ''))}:{place.line}"


def heading(text: str) -> None:
    print(f"\n{paint(text, bold=True)}")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str, indent: str = "") -> None:
    """Cells must be safe already. `align` has `<` or `>` for each column; the last stands for the rest."""
    lines = [[paint(cell, dim=True) for cell in header], *rows] if header else list(rows)
    lengths = [[len(_STYLE.sub("", cell)) for cell in line] for line in lines]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    sides = align.ljust(len(widths), align[-1])
    for line, used in zip(lines, lengths, strict=True):
        gaps = (" " * (width - length) for width, length in zip(widths, used, strict=True))
        cells = (cell + gap if side == "<" else gap + cell for cell, gap, side in zip(line, gaps, sides, strict=False))
        print(indent + "  ".join(cells).rstrip())


class SafeStream(io.StringIO):
    """Standard output on a terminal, for writers that pass text through as it is."""

    def write(self, text: str) -> int:
        return sys.stdout.write(safe(text))
