"""Which column of a column corpus holds what, from its header or its first lines."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from rulener.text.header import column_key

TAG = re.compile(r"O|([BIESLUM])[-_](\S.*)", re.IGNORECASE)
TAG_IN_MISC = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]+)", re.IGNORECASE)
DOCUMENT_START = "-DOCSTART-"
NO_SPACE = "SpaceAfter=No"
_NO_WORD = re.compile(rf"#(?!\t(O|[BI]-\S+)$)|{DOCUMENT_START}")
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
    misc: int | None = None
    marks_spaces: bool = False
    """`SpaceAfter=No` is in use, so a word without it has a space after it."""
    has_header: bool = False
    joiner: str | None = None
    """Where a line is a sentence, the `|` of `Anna|NNP|B-PER`."""


def looks_like_columns(lines: list[str], text_field: str) -> bool:
    """Whether these lines could not be prose or a table of texts."""
    if any(_DECLARATION.match(line) or line.startswith(DOCUMENT_START) for line in lines[:5]):
        return True
    layout = find_layout(lines)
    if layout.joiner:
        return True
    every_row = _rows(lines, layout.separator)[layout.has_header :]
    rows = [row for row in every_row if len(row) == layout.width]
    if len(rows) < max(2, 0.75 * len(every_row)) or 10 * sum(" " in row[layout.word] for row in rows) > len(rows) + 5:
        return False
    if layout.tag is None or layout.tag_in_misc:
        is_conllu = layout.width == len(_CONLLU) and layout.separator == "\t" and layout.index is not None
        return is_conllu and all(_INDEX.fullmatch(row[0]) and re.fullmatch(r"\d+|_", row[6]) for row in rows)
    tags = [row[layout.tag] for row in rows]
    in_names = sum(tag != "O" and bool(TAG.fullmatch(tag)) for tag in tags)
    if any(column_key(text_field) in map(column_key, row) for row in _rows(lines, layout.separator)[:1]):
        return layout.has_header and 0 < in_names == len(tags) - tags.count("O") and _has_one_word_each(rows, layout)
    # "U-boats" starts like a tag, but a tagged corpus has words outside entities too, or names that go on.
    is_tagged = "O" in tags or any(tag.startswith("I-") for tag in tags)
    return is_tagged and in_names + tags.count("O") >= len(tags) * (0.75 if in_names else 1)


def _has_one_word_each(rows: list[list[str]], layout: Layout) -> bool:
    return not any(" " in row[layout.word] for row in rows)


def find_layout(lines: list[str]) -> Layout:
    for joiner in "|/":
        widths = (_parts_in(word, joiner) for line in lines if not _NO_WORD.match(line) for word in line.split())
        if (width := next(widths, 0)) and (width := min(width, *widths, 3)):
            return Layout(None, width, 0, pos=1 if width == 3 else None, tag=width - 1, joiner=joiner)
    tabbed = _rows(lines, "\t")
    separator = "\t" if 2 * sum(len(row) > 1 for row in tabbed) > len(tabbed) else None
    rows = _rows(lines, separator)
    if declared := next(filter(None, map(_DECLARATION.match, lines)), None):
        return _by_names(declared[1].upper().split() or _CONLLU, rows, separator)
    if len(rows) > 1 and {"word", "token", "form", "text"} & {*map(column_key, rows[0])}:
        layout = _by_content(rows[1:], separator)
        if layout.tag is not None and not any(map(TAG.fullmatch, rows[0])):
            return replace(layout, has_header=True)
    return _by_content(rows, separator)


def _parts_in(word: str, joiner: str) -> int:
    """How many parts `Anna|NNP|B-PER` has; 0 for a word without a tag."""
    parts = word.split(joiner)
    return len(parts) if len(parts) > 1 and TAG.fullmatch(parts[-1]) else 0


def _by_content(rows: list[list[str]], separator: str | None) -> Layout:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    numbered = width > 1 and _counts_words(columns[0]) and not (width == 2 and _holds_tags(columns[1]))
    word = int(numbered)
    tagged = [number for number in range(word + 1, width) if _holds_tags(columns[number])]
    if numbered and width == len(_CONLLU) and not tagged:
        return _by_names(_CONLLU, rows, separator)
    if width > 1 and not tagged and _holds_tags(columns[0]):
        return Layout(separator, width, 1, tag=0)
    # CoNLL-2003 has noun phrases before the names; GermEval has nested names after them.
    tag = next((number for number in tagged if width == 2 or not {"B-NP", "I-NP"} & {*columns[number]}), None)
    pos = (tagged[0] if tagged else min(width, word + 2)) - 1
    return Layout(separator, width, word, 0 if numbered else None, pos if pos > word else None, tag)


def _rows(lines: list[str], separator: str | None) -> list[list[str]]:
    words = (line for line in map(str.strip, lines) if line and not _NO_WORD.match(line))
    return [[cell.strip() for cell in line.split(separator)] for line in words]


def _by_names(names: list[str], rows: list[list[str]], separator: str | None) -> Layout:
    def find(*wanted: str) -> int | None:
        return next((n for n, name in enumerate(names) if name.rpartition(":")[2] in wanted), None)

    tag, misc = find("NER", "NE", "NAMED_ENTITY", "ENTITY"), find("MISC")
    in_misc = tag is None and misc is not None and any(TAG_IN_MISC.search("".join(row[misc:][:1])) for row in rows)
    word, pos = find("FORM", "WORD", "TOKEN") or 0, find("UPOS", "XPOS", "POS")
    marks_spaces = misc is not None and any(NO_SPACE in "".join(row[misc:][:1]) for row in rows)
    return Layout(separator, len(names), word, find("ID"), pos, misc if in_misc else tag, in_misc, misc, marks_spaces)


def _counts_words(column: tuple[str, ...]) -> bool:
    """Most cells count up from the one before, or start again."""
    numbers = [int(cell) for cell in column if cell.isdecimal() and len(cell) < 10]
    in_order = sum(after in (0, 1, before + 1) for before, after in pairwise([0, *numbers]))
    return sum(bool(_INDEX.fullmatch(cell)) for cell in column) > 0.9 * len(column) and 2 * in_order > len(numbers)


def _holds_tags(column: tuple[str, ...]) -> bool:
    """Half is enough, so that a bad tag is reported with its line and does not hide the column."""
    return 2 * sum(bool(TAG.fullmatch(cell)) for cell in column) >= len(column)
