"""Writing an .xlsx file back: its cells as values with their formats, and of the rest what is known to hold no text."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from rulener.documents.fields import PROPERTIES, Rewriting
from rulener.documents.office.markup import (
    ParagraphReader,
    attribute,
    drop_fallbacks,
    drop_links_to_nothing,
    named,
    read_attributes,
    remove_all,
    take_theme,
)
from rulener.documents.office.package import DECLARATION, OFFICE_TYPE, Link, Package, PackagePart
from rulener.documents.prose import Prose, RecordBuilder
from rulener.documents.titles import column_letters
from rulener.documents.xml import Element, legal, name_of, remove
from rulener.text.workbooks import Sheet, as_text, column_number

Cells = dict[tuple[int, int], str]
"""New texts, by row (from 1) and column (from 0)."""

_OF_A_SHEET = frozenset(
    """sheetPr dimension sheetViews sheetFormatPr cols sheetData autoFilter mergeCells conditionalFormatting
    printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks drawing legacyDrawing tableParts""".split()  # noqa: SIM905
)
_LEFT_OUT = {"hyperlinks": "links", "dataValidations": "lists of allowed values", "scenarios": "scenarios"}
_OF_A_ROW = ("s", "customFormat", "ht", "customHeight", "hidden", "outlineLevel", "collapsed", "thickTop", "thickBot")
_OF_A_TABLE = ("id", "ref", "headerRowCount", "totalsRowCount", "totalsRowShown", "headerRowDxfId", "dataDxfId")
_CELLS = re.compile(rb"<((?:\w+:)?sheetData)\b[^>]*+(?:(?<=/)>|>.*</\1>)", re.DOTALL)
_CELL_NAME = re.compile(r"([A-Z]{1,3})(\d+)")
_ERROR = re.compile(r"#[A-Z\d/_]{3,12}[!?]?")
_STRING = re.compile(r'"((?:[^"]|"")*+)"')
_WITHOUT_NAMES = re.compile(r"(?:[A-Z.]++\(|\$?[A-Z]{1,3}\$?\d++|TRUE|FALSE|\d{1,3}+(?!\d)|[-+*/^&<>=(),:.% ])*+")
_HEADER_CODE = re.compile(r'(&(?:"[^"]*+"|K\w{6}|K\d\d[-+]\d{3}|\d++|[^&]))')
_PRINT_RANGES = ("_xlnm.Print_Area", "_xlnm.Print_Titles")
_NOTE = (
    '<v:shape type="#_x0000_t202" style="position:absolute;width:200pt;height:80pt;visibility:hidden" '
    'fillcolor="#ffffe1"><v:textbox/><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
    "<x:AutoFill>False</x:AutoFill><x:Row>{}</x:Row><x:Column>{}</x:Column></x:ClientData></v:shape>"
)
_NOTES = (
    '<xml xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" '
    'xmlns:x="urn:schemas-microsoft-com:office:excel"><v:shapetype id="_x0000_t202" coordsize="21600,21600" '
    'o:spt="202" path="m,l,21600r21600,l21600,xe"/>{}</xml>'
)


class NewSheet:
    """A sheet as it was read, and what changes in it."""

    def __init__(self, old: Sheet) -> None:
        self.old, self.name = old, old.name
        self.cells: Cells = {}


class XlsxWriter:
    """Adds the text outside the cells to `builder`."""

    def __init__(self, package: Package, sheets: list[NewSheet], builder: RecordBuilder, rewriting: Rewriting) -> None:
        self._package, self._builder, self._rewriting = package, builder, rewriting
        self._main = main = package.take(package.main.target, _content_type("sheet.main"))
        self._namespace = main.content.tag[1:].partition("}")[0]
        self._strings: dict[str, int] = {}
        self._sheets: list[tuple[NewSheet, Element, PackagePart]] = []
        entries, by_name = named(main.content, "sheet"), {new.old.name: new for new in sheets}
        for entry in entries:
            link, new = main.links.get(attribute(entry, "id") or ""), by_name.get(entry.get("name"))
            if link and new:
                self._sheets.append((new, entry, self._read_sheet(link.target, f"sheet {len(self._sheets) + 1}")))
            else:
                remove(entry)
        self._has_all_sheets = len(entries) == len(self._sheets)
        take_theme(main, package)
        for name in package.linked(main, "styles"):
            styles = package.take(name, _content_type("styles")).content
            remove_all(styles, "extLst")
            for number_format in named(styles, "numFmt"):
                for text in _STRING.findall(number_format.get("formatCode", "")):
                    if sum(map(str.isalnum, text)) > 3:  # more than a unit or a currency
                        builder.add_unseen(text, "number format", partial(_general, number_format))

    def _read_sheet(self, name: str, place: str) -> PackagePart:
        package = self._package
        without_cells = _CELLS.sub(rb"<\1/>", package.read(name), 1)
        part = package.take(name, _content_type("worksheet"), root := package.parse(without_cells))
        for child in list(root):
            if (kind := name_of(child)) not in _OF_A_SHEET:
                remove(child)
                if kind in _LEFT_OUT:
                    self._rewriting.leave_out(_LEFT_OUT[kind])
            elif kind == "autoFilter":
                del child[:]
            elif kind == "headerFooter":
                for line in child:
                    self._read_header(line, f"{place}, header or footer")
            child.attrib.pop("codeName", None)
        remove_all(root, "extLst", "pivotSelection")
        part.links = {key: link for key, link in part.links.items() if link.kind not in ("hyperlink", "image")}
        for target in package.linked(part, "drawing"):
            drawing, prose = package.take(target, OFFICE_TYPE + "drawing+xml"), Prose(f"{place}, text box")
            drop_fallbacks(drawing.content)
            for slicer in named(drawing.content, "slicer", "timeslicer"):  # It names a column that it filters.
                remove(next(one for one in slicer.iterancestors() if one.getparent() is drawing.content))
            drop_links_to_nothing(drawing, package)
            ParagraphReader(prose, None).read(drawing.content)
            self._builder.add_prose(prose)
            read_attributes(drawing, self._builder, self._rewriting)
        for target in package.linked(part, "table"):
            package.take(target, _content_type("table"))
        for target in package.linked(part, "comments"):
            self._read_comments(part, package.take(target, _content_type("comments")).content, f"{place}, comment")
        drop_links_to_nothing(part, package)
        return part

    def _read_header(self, line: Element, place: str) -> None:
        """Codes such as `&L` and `&P` stand between its words."""
        pieces, prose = _HEADER_CODE.split(line.text or ""), Prose(place)

        def put(at: int, text: str) -> None:
            pieces[at] = text
            line.text = "".join(pieces)

        for at, piece in enumerate(pieces):
            if at % 2 == 0:
                prose.add(piece, partial(put, at))
            elif piece[1] in "PN":
                prose.add("1")
            elif piece[1] in "LCRDTFAZG":  # All others change the type.
                prose.end_paragraph()
        self._builder.add_prose(prose)

    def _read_comments(self, sheet: PackagePart, root: Element, place: str) -> None:
        self._rewriting.leave_out(PROPERTIES)
        authors, shapes = [author.text or "" for author in named(root, "author")], []
        for holder in named(root, "authors"):
            del holder[1:]
            for author in holder:
                author.text = "Author"
        remove_all(root, "extLst", "rPh")
        for comment in named(root, "comment"):
            text = "".join(piece.text or "" for piece in named(comment, "t"))
            signature = next((f"{author}:" for author in authors if author and text.startswith(f"{author}:")), "")
            line, column = _position(reference := comment.get("ref"))
            comment.clear()
            comment.attrib.update({"ref": reference, "authorId": "0"})
            comment.append(self._package.parse(f'<text xmlns="{self._namespace}"><t/></text>'.encode()))
            comment[0][0].text = text = text.removeprefix(signature).strip()
            self._builder.add_unseen(text, f"{place} on {reference}", partial(setattr, comment[0][0], "text"))
            shapes.append(_NOTE.format(line - 1, column))
        # The boxes are drawn in a part that also holds buttons and their text, so that is made anew.
        if link := sheet.links.get(attribute(sheet.content.find("{*}legacyDrawing"), "id") or ""):
            boxes = _NOTES.format("".join(shapes)).encode()
            self._package.parts[link.target] = PackagePart(link.target, OFFICE_TYPE + "vmlDrawing", boxes)

    def written(self) -> bytes:
        from lxml import etree

        package, main = self._package, self._main
        rich = self._rich_texts()
        for new, entry, part in self._sheets:
            entry.set("name", new.name)
            self._keep_plain_conditions(new, part.content)
            self._retitle_tables(new, part)
            before, after = re.split(rb"<(?:\w+:)?sheetData/>", etree.tostring(part.content, encoding="utf-8"))
            rows = "".join(self._rows(new, package.read(part.name), rich)).encode()
            opening = f'<sheetData xmlns="{self._namespace}">'.encode()
            part.content = b"".join([DECLARATION.encode(), before, opening, rows, b"</sheetData>", after])
        self._clear_workbook()
        main.links = {key: link for key, link in main.links.items() if link.kind != "sharedStrings"}
        name = main.name.rpartition("/")[0] + "/sharedStrings.xml"
        strings = (
            f'{DECLARATION}<sst xmlns="{self._namespace}">{"".join(f"<si>{one}</si>" for one in self._strings)}</sst>'
        )
        package.parts[name] = PackagePart(name, _content_type("sharedStrings"), strings.encode())
        main.links["rIdStrings"] = Link(package.main.type.removesuffix("officeDocument") + "sharedStrings", name)
        return package.written(self._rewriting)

    def _rich_texts(self) -> dict[str, tuple[str, str]]:
        """The text and the markup of each shared string that is formatted in part, by its number."""
        from lxml import etree

        rich = {}
        for name in self._package.linked(self._main, "sharedStrings"):
            if re.search(rb"[<:]r>", content := self._package.read(name)):
                for number, item in enumerate(self._package.parse(content).iterfind("{*}si")):
                    if runs := item.findall("{*}r"):
                        text = "".join(run.findtext("{*}t") or "" for run in runs)
                        rich[str(number)] = text, "".join(etree.tostring(run, encoding="unicode") for run in runs)
        return rich

    def _rows(self, new: NewSheet, content: bytes, rich: dict[str, tuple[str, str]]) -> Iterator[str]:
        from lxml import etree

        values, line = dict(new.old.rows), 0
        for _, row in etree.iterparse(BytesIO(content), tag=f"{{{self._namespace}}}row", resolve_entities=False):
            line, column = int(row.get("r", line + 1)), -1
            read = values.get(line, [])
            formatting = "".join(f" {key}={quoteattr(value)}" for key, value in row.items() if key in _OF_A_ROW)
            yield f'<row r="{line}"{formatting}>'
            for cell in row.iterfind("{*}c"):
                column = _position(reference)[1] if (reference := cell.get("r")) else column + 1
                value = new.cells.get((line, column), read[column] if column < len(read) else "")
                kind, stored = cell.get("t", "n"), ""
                for child in cell:
                    if child.tag.endswith("}v"):
                        stored = child.text or ""
                    elif child.tag.endswith("}f"):
                        self._rewriting.leave_out("formulas, but not their results")
                start = f'<c r="{column_letters(column)}{line}" s="{int(cell.get("s", 0))}"'
                if value != "" and ((isinstance(value, str) and kind != "e") or (line, column) in new.cells):
                    text, markup = rich.get(stored, ("", "")) if kind == "s" else ("", "")
                    markup = (
                        markup
                        if text == value
                        else f'<t xml:space="preserve">{escape(legal(value), {chr(13): "&#13;"})}</t>'
                    )
                    yield f'{start} t="s"><v>{self._strings.setdefault(markup, len(self._strings))}</v></c>'
                elif _ERROR.fullmatch(stored) if kind == "e" else value != "":
                    yield f"{start} t={quoteattr(kind)}><v>{escape(stored)}</v></c>"
                else:
                    yield f"{start}/>"
            yield "</row>"
            row.clear()

    def _keep_plain_conditions(self, new: NewSheet, root: Element) -> None:
        """A format may depend on a text only if that is still in a cell, and is hidden in none."""
        if not (rules := named(root, "cfRule")):
            return
        cells = [
            ((line, at) in new.cells, as_text(one).casefold())
            for line, row in new.old.rows
            for at, one in enumerate(row)
        ]
        plain = {text for is_changed, text in cells if not is_changed} - {
            text for is_changed, text in cells if is_changed
        }
        for rule in rules:
            formulas = [one.text or "" for one in named(rule, "formula")] + [
                one.get("val", "") for one in named(rule, "cfvo")
            ]
            texts = [rule.get("text", ""), *(text for formula in formulas for text in _STRING.findall(formula))]
            is_plain = all(not text or text.casefold() in plain for text in texts)
            if not is_plain or not all(_WITHOUT_NAMES.fullmatch(_STRING.sub("", formula)) for formula in formulas):
                self._rewriting.leave_out("conditional formats that quote something")
                remove(holder if len(holder := rule.getparent()) == 1 else rule)

    def _retitle_tables(self, new: NewSheet, sheet: PackagePart) -> None:
        """A table repeats the titles of its columns, which must agree with the cells and differ from each other."""
        values = dict(new.old.rows)
        for entry in named(sheet.content, "tablePart"):
            name = sheet.links[attribute(entry, "id") or ""].target
            table = self._package.parts[name].content
            line, first = _position(table.get("ref"))
            _keep_attributes(table, *_OF_A_TABLE)
            table.attrib.update(dict.fromkeys(["name", "displayName"], f"Table{table.get('id')}"))
            remove_all(table, "extLst", "sortState", "filterColumn")
            titles = []
            for at, column in enumerate(named(table, "tableColumn"), first):
                read: list[Any] = values.get(line, [])[at : at + 1]
                title = (
                    new.cells.get((line, at), "".join(map(as_text, read))) if table.get("headerRowCount") != "0" else ""
                )
                del column[:]
                _keep_attributes(column, "id", "dataDxfId", "headerRowDxfId", "totalsRowDxfId")
                column.set("name", legal(title).replace("\n", "_x000a_") or f"Column{at + 1}")
                titles.append(column.get("name").casefold())
            if len(set(titles)) < len(titles):
                del self._package.parts[name]
                remove(holder if len(holder := entry.getparent()) == 1 else entry)
                holder.attrib.pop("count", None)

    def _clear_workbook(self) -> None:
        root = self._main.content
        names = [new.old.name for new, _, _ in self._sheets if new.name == new.old.name]
        for name in named(root, "definedName"):
            own = re.sub(r"![$A-Z\d:]+", "", name.text or "").split(",")
            is_print_range = name.get("name") in _PRINT_RANGES and all(one.strip("'") in names for one in own)
            _keep_attributes(name, "name", "localSheetId") if is_print_range and self._has_all_sheets else remove(name)
            if not name.get("name", "").startswith("_xlnm."):
                self._rewriting.leave_out("defined names")
        root[:] = [
            one
            for one in root
            if name_of(one) == "workbookPr" or (name_of(one) in ("bookViews", "sheets", "definedNames") and len(one))
        ]
        for element in named(root, "workbookPr", "workbookView"):
            del element[:]
            _keep_attributes(element, "date1904", *["activeTab"] * self._has_all_sheets)
        for name in self._package.linked(self._main, "styles"):
            for style in named(self._package.parts[name].content, "cellStyle"):
                if "builtinId" not in style.attrib:
                    style.set("name", self._rewriting.identifier(style.get("name", "")))


def _content_type(kind: str) -> str:
    return f"{OFFICE_TYPE}spreadsheetml.{kind}+xml"


def _position(reference: str) -> tuple[int, int]:
    """The row and column of `B3`, or of the first cell of `B3:D9`."""
    found = _CELL_NAME.match(reference)
    if not found:
        raise ValueError("a cell has no address")
    return int(found[2]), column_number(found[1].encode()) - 1


def _general(number_format: Element, _: str) -> None:
    number_format.set("formatCode", "General")


def _keep_attributes(element: Element, *names: str) -> None:
    for key in [key for key in element.attrib if key not in names]:
        del element.attrib[key]
