"""The names that fit at the cursor."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulener.editor.analysis import Analysis
from rulener.editor.cursor import Cursor
from rulener.editor.navigation import size_of
from rulener.language.files import pack_names
from rulener.language.mistakes import KEYWORDS
from rulener.text.tokens import SHAPES


class Suggestion(NamedTuple):
    text: str
    kind: Literal["list", "macro", "label", "test", "keyword", "pack", "phase"]
    detail: str = ""


def complete(analysis: Analysis, line: int, column: int) -> tuple[int, list[Suggestion]]:
    """The column from which a suggestion replaces what was typed, and the suggestions."""
    cursor = Cursor.at(analysis.lines[line][:column], column)
    if cursor.kind == "string" and (mark := re.search(r"\]\(([A-Z0-9_]*)$", cursor.text)):
        return cursor.start + mark.start(1), [*_labels(analysis)]
    if cursor.kind != "name":
        return column, []
    if cursor.text.startswith("@"):
        return cursor.start + 1, [*_lists(analysis)]
    return cursor.start, [*_names(analysis, cursor)]


def _names(analysis: Analysis, cursor: Cursor) -> Iterator[Suggestion]:
    if cursor.follows("import"):
        yield from (Suggestion(pack, "pack") for pack in pack_names())
    elif cursor.follows("phase"):
        yield from (Suggestion(_as_written(phase, analysis), "phase") for phase in analysis.rules.phases)
    elif cursor.follows("list"):
        yield from _lists(analysis)
    elif cursor.follows("seen") or re.search(r"(?<!\?)<\s*$", cursor.before):
        yield from _labels(analysis)
    elif not any(map(cursor.follows, ("rule", "veto", "let"))):
        yield from (Suggestion(_as_written(macro, analysis), "macro") for macro in analysis.rules.macros)
        yield from (one._replace(text=f"@{one.text}") for one in _lists(analysis))
        yield from _labels(analysis)
        yield from (Suggestion(shape, "test") for shape in SHAPES)
        yield from (Suggestion(keyword, "keyword") for keyword in KEYWORDS if not cursor.before.strip())


def _lists(analysis: Analysis) -> Iterator[Suggestion]:
    for name, names in analysis.rules.lists.items():
        yield Suggestion(_as_written(name, analysis), "list", size_of(names))


def _labels(analysis: Analysis) -> Iterator[Suggestion]:
    return (Suggestion(label, "label") for label in sorted(analysis.rules.labels.union(analysis.rules.given_labels)))


def _as_written(name: str, analysis: Analysis) -> str:
    return name.removeprefix(f"{analysis.pack}.") if analysis.pack else name
