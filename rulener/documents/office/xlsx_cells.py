"""The cells of an .xlsx file as they are written: the values that were read, each with its old format."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from rulener.documents.fields import Rewriting
from rulener.documents.office.package import DECLARATION, Package
from rulener.documents.titles import column_letters
from rulener.documents.xml import Element, legal
from rulener.text.workbooks import Sheet, as_text, column_number

_OF_A_ROW = ("s", "customFormat", "ht", "customHeight", "hidden", "outlineLevel", "collapsed", "thickTop", "thickBot")
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d+)")
_ERROR = re.compile(r"#[A-Z\d/_]{3,12}[!?]?")


class NewSheet:
    """A sheet as it was read, and what changes in it. Rows count from 1, and columns from 0."""

    def __init__(self, old: Sheet) -> None:
        self.old, self.name, self.rows = old, old.name, dict(old.rows)
        self.changed: dict[tuple[int, int], str] = {}

    def value(self, line: int, column: int) -> Any:
        row = self.rows.get(line, ())
        return self.changed.get((line, column), row[column] if column < len(row) else "")

    def texts_that_stay(self) -> set[str]:
        """In small letters: those that some cell has, and that are hidden in none."""
        texts = {(line, at): as_text(one).casefold() for line, row in self.old.rows for at, one in enumerate(row)}
        return set(texts.values()).difference(map(texts.get, self.changed))


def position(reference: str) -> tuple[int, int]:
    """The row and column of `B3`, or of the first cell of `B3:D9`."""
    if not (found := _CELL_NAME.match(reference)):
        raise ValueError("a cell has no address")
    return int(found[2]), column_number(found[1].encode()) - 1


class CellWriter:
    """One for a workbook, as its sheets share a table of strings. The old table is not written."""

    def __init__(self, package: Package, old_strings: list[str], namespace: str, rewriting: Rewriting) -> None:
        self._namespace, self._rewriting = namespace, rewriting
        self._strings: dict[str, int] = {}
        self._formatted = dict(one for name in old_strings for one in _formatted_strings(package, name))

    def cells(self, new: NewSheet, old_sheet: bytes) -> bytes:
        """The element `sheetData`."""
        from lxml import etree

        pieces, line = [f'<sheetData xmlns="{self._namespace}">'], 0
        for _, row in etree.iterparse(BytesIO(old_sheet), tag=f"{{{self._namespace}}}row", resolve_entities=False):
            line, column = int(row.get("r", line + 1)), -1
            formatting = "".join(f" {key}={quoteattr(value)}" for key, value in row.items() if key in _OF_A_ROW)
            pieces.append(f'<row r="{line}"{formatting}>')
            for cell in row.iterfind("{*}c"):
                column = position(reference)[1] if (reference := cell.get("r")) else column + 1
                rest = self._value(cell, new.value(line, column))
                pieces.append(f'<c r="{column_letters(column)}{line}" s="{int(cell.get("s", 0))}"{rest}')
            pieces.append("</row>")
            row.clear()
        return "".join([*pieces, "</sheetData>"]).encode()

    def strings(self) -> bytes:
        items = "".join(f"<si>{markup}</si>" for markup in self._strings)
        return f'{DECLARATION}<sst xmlns="{self._namespace}">{items}</sst>'.encode()

    def _value(self, old: Element, value: Any) -> str:
        """The end of a cell's element. A number or a date stays as it was stored."""
        kind, stored = old.get("t", "n"), ""
        for child in old:
            if child.tag.endswith("}v"):
                stored = child.text or ""
            elif child.tag.endswith("}f"):
                self._rewriting.leave_out("formulas, but not their results")
        if not isinstance(value, str) or (kind == "e" and _ERROR.fullmatch(stored)):
            return f" t={quoteattr(kind)}><v>{escape(stored)}</v></c>"
        if not value:
            return "/>"
        text, markup = self._formatted.get(stored, ("", "")) if kind == "s" else ("", "")
        if text != value:
            markup = '<t xml:space="preserve">' + escape(legal(value), {"\r": "&#13;"}) + "</t>"
        return f' t="s"><v>{self._strings.setdefault(markup, len(self._strings))}</v></c>'


def _formatted_strings(package: Package, name: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """The number, text and markup of each string that is formatted in part."""
    from lxml import etree

    if re.search(rb"[<:]r>", content := package.read(name)):
        for number, item in enumerate(package.parse(content).iterfind("{*}si")):
            if runs := item.findall("{*}r"):
                text = "".join(run.findtext("{*}t") or "" for run in runs)
                yield str(number), (text, "".join(etree.tostring(run, encoding="unicode") for run in runs))
