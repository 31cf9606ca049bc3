"""Which column of a column corpus holds what, from its header or its first lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

TAG = re.compile(r"O|([BIESLUM])[-_](\S.*)", re.IGNORECASE)
TAG_IN_MISC = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]+)", re.IGNORECASE)
DOCUMENT_START = "-DOCSTART-"
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_INDEX = re.compile(r"\d{1,9}([-.]\d{1,9})?")


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str | None
    width: int
    word: int
    index: int | None = None
    pos: int | None = None
    tag: int | None = None
    tag_in_misc: bool = False


def looks_like_columns(lines: list[str]) -> bool:
    """Whether these lines could not be prose or a table of texts."""
    if any(_DECLARATION.match(line) or line.startswith(DOCUMENT_START) for line in lines[:5]):
        return True
    layout = find_layout(lines)
    rows = _rows(lines, layout.separator)
    if len(rows) < 2 or sum(len(row) == layout.width for row in rows) < 0.75 * len(rows):
        return False
    if any(len(row) == layout.width and row[layout.word].count(" ") > 3 for row in rows):
        return False
    if layout.tag is None:
        return layout.index is not None and layout.width == len(_CONLLU) and layout.separator == "\t"
    # "U-boats" starts like a tag, but a tagged corpus has words outside entities too.
    return layout.tag_in_misc or any(row[layout.tag :][:1] == ["O"] for row in rows)


def find_layout(lines: list[str]) -> Layout:
    tabbed = _rows(lines, "\t")
    separator = "\t" if 2 * sum(len(row) > 1 for row in tabbed) > len(tabbed) else None
    rows = _rows(lines, separator)
    if declared := next(filter(None, map(_DECLARATION.match, lines)), None):
        return _by_names(declared[1].upper().split() or _CONLLU, rows, separator)
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    numbered = width > 1 and _counts_words(columns[0]) and not (width == 2 and _holds_tags(columns[1]))
    word = int(numbered)
    tagged = [number for number in range(word + 1, width) if _holds_tags(columns[number])]
    if numbered and width == len(_CONLLU) and not tagged:
        return _by_names(_CONLLU, rows, separator)
    # CoNLL-2003 has noun phrases before the names; GermEval has nested names after them.
    tag = next((number for number in tagged if not {"B-NP", "I-NP"} & {*columns[number]}), None)
    pos = (tagged[0] if tagged else min(width, word + 2)) - 1
    return Layout(separator, width, word, 0 if numbered else None, pos if pos > word else None, tag)


def _rows(lines: list[str], separator: str | None) -> list[list[str]]:
    words = (line for line in map(str.strip, lines) if line and not line.startswith(("#", DOCUMENT_START)))
    return [[cell.strip() for cell in line.split(separator)] for line in words]


def _by_names(names: list[str], rows: list[list[str]], separator: str | None) -> Layout:
    def find(*wanted: str) -> int | None:
        return next((n for n, name in enumerate(names) if name.rpartition(":")[2] in wanted), None)

    tag, misc = find("NER", "NE", "NAMED_ENTITY", "ENTITY"), find("MISC")
    in_misc = tag is None and misc is not None and any(TAG_IN_MISC.search("".join(row[misc:][:1])) for row in rows)
    word, pos = find("FORM", "WORD", "TOKEN") or 0, find("UPOS", "XPOS", "POS")
    return Layout(separator, len(names), word, find("ID"), pos, misc if in_misc else tag, in_misc)


def _counts_words(column: tuple[str, ...]) -> bool:
    """Most cells count up from the one before, or start again."""
    numbers = [int(cell) for cell in column if cell.isdecimal() and len(cell) < 10]
    in_order = sum(after in (0, 1, before + 1) for before, after in pairwise([0, *numbers]))
    return sum(bool(_INDEX.fullmatch(cell)) for cell in column) > 0.9 * len(column) and 2 * in_order > len(numbers)


def _holds_tags(column: tuple[str, ...]) -> bool:
    """Half is enough, so that a bad tag is reported with its line and does not hide the column."""
    return 2 * sum(bool(TAG.fullmatch(cell)) for cell in column) >= len(column)
