"""Writing an .xlsx file back. Beside its cells and notes, only what is known to hold no text is kept."""

import posixpath
import re
from functools import partial

from rulener.documents.fields import Rewriting
from rulener.documents.office.markup import attribute, drop_links_to_nothing, named, remove_all, take_theme
from rulener.documents.office.package import CHARTS, DECLARATION, OFFICE_TYPE, Link, Package, PackagePart
from rulener.documents.office.xlsx_cells import CellWriter, NewSheet, position
from rulener.documents.office.xlsx_notes import read_notes
from rulener.documents.prose import RecordBuilder
from rulener.documents.xml import Element, legal, name_of, remove
from rulener.text.workbooks import as_text

_OF_A_SHEET = frozenset(
    """sheetPr dimension sheetViews sheetFormatPr cols sheetData autoFilter mergeCells conditionalFormatting
    printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks drawing legacyDrawing tableParts""".split()  # noqa: SIM905
)
_LEFT_OUT = {
    **dict.fromkeys(["picture", "legacyDrawingHF"], "pictures behind a sheet or in its header"),
    **dict.fromkeys(["sheetProtection", "protectedRanges"], "protection"),
    **dict.fromkeys(["scenarios", "customSheetViews"], "scenarios and views"),
    "hyperlinks": "links",
    "dataValidations": "lists of allowed values",
}
_OF_A_TABLE = ("id", "ref", "headerRowCount", "totalsRowCount", "totalsRowShown", "headerRowDxfId", "dataDxfId")
_CELLS = re.compile(rb"<((?:\w+:)?sheetData)\b[^>]*+(?:(?<=/)>|>.*</\1>)", re.DOTALL)
_STRING = re.compile(r'"((?:[^"]|"")*+)"')
_WITHOUT_NAMES = re.compile(r"(?:[A-Z.]++\(|\$?[A-Z]{1,3}\$?\d++|TRUE|FALSE|\d{1,3}+(?!\d)|[-+*/^&<>=(),:.% ])*+")
_PRINT_RANGES = ("_xlnm.Print_Area", "_xlnm.Print_Titles")


class XlsxWriter:
    """Adds the text outside the cells to `builder`."""

    def __init__(self, package: Package, sheets: list[NewSheet], builder: RecordBuilder, rewriting: Rewriting) -> None:
        self._package, self._rewriting = package, rewriting
        self._main = main = package.take(package.main.target, _content_type("sheet.main"))
        self._sheets: list[tuple[NewSheet, Element, PackagePart]] = []
        entries, by_name = named(main.content, "sheet"), {new.old.name: new for new in sheets}
        for entry in entries:
            link, new = main.links.get(attribute(entry, "id") or ""), by_name.get(entry.get("name"))
            if link and new:
                self._sheets.append((new, entry, part := self._take_sheet(link.target)))
                read_notes(part, f"sheet {len(self._sheets)}", package, builder, rewriting)
                drop_links_to_nothing(part, package)
            else:
                remove(entry)
        self._has_all_sheets = len(entries) == len(self._sheets)
        take_theme(main, package)
        self._styles = [package.take(name, _content_type("styles")).content for name in package.linked(main, "styles")]
        for styles in self._styles:
            remove_all(styles, "extLst")
            for number_format in named(styles, "numFmt"):
                for text in _STRING.findall(number_format.get("formatCode", "")):
                    if sum(map(str.isalnum, text)) > 3:  # more than a unit or a currency
                        builder.add_unseen(text, "number format", partial(_make_general, number_format))

    def _take_sheet(self, name: str) -> PackagePart:
        """Without its cells, which would take many times their size as a tree."""
        package = self._package
        root = package.parse(_CELLS.sub(rb"<\1/>", package.read(name), 1))
        if named(root, "sparkline"):
            self._rewriting.leave_out(CHARTS)
        for child in list(root):
            if (kind := name_of(child)) not in _OF_A_SHEET:
                remove(child)
                if kind in _LEFT_OUT:
                    self._rewriting.leave_out(_LEFT_OUT[kind])
            child.attrib.pop("codeName", None)
        if named(root, "filterColumn"):
            self._rewriting.leave_out("the settings of filters")
        remove_all(root, "extLst", "pivotSelection", "filterColumn", "sortState")
        part = package.take(name, _content_type("worksheet"), root)
        part.links = {key: link for key, link in part.links.items() if link.kind not in ("hyperlink", "image")}
        for table in package.linked(part, "table"):
            package.take(table, _content_type("table"))
        return part

    def written(self) -> bytes:
        from lxml import etree

        package, main = self._package, self._main
        namespace = main.content.tag[1:].partition("}")[0]
        writer = CellWriter(package, package.linked(main, "sharedStrings"), namespace, self._rewriting)
        for new, entry, part in self._sheets:
            entry.set("name", new.name)
            self._keep_plain_conditions(new, part.content)
            self._retitle_tables(new, part)
            before, after = _CELLS.split(etree.tostring(part.content, encoding="utf-8"))[::2]
            part.content = DECLARATION.encode() + before + writer.cells(new, package.read(part.name)) + after
        self._keep_print_ranges()
        self._clear_workbook()
        name = posixpath.join(posixpath.dirname(main.name), "sharedStrings.xml")
        package.parts[name] = PackagePart(name, _content_type("sharedStrings"), writer.strings())
        main.links = {key: link for key, link in main.links.items() if link.kind != "sharedStrings"}
        main.links["rIdStrings"] = Link(package.main.type.removesuffix("officeDocument") + "sharedStrings", name)
        return package.written(self._rewriting)

    def _keep_plain_conditions(self, new: NewSheet, root: Element) -> None:
        """A format may depend on a text only if that is still in a cell."""
        rules = named(root, "cfRule")
        plain = new.texts_that_stay() if rules else set()
        for rule in rules:
            formulas = [one.text or one.get("val", "") for one in named(rule, "formula", "cfvo")]
            texts = [rule.get("text", ""), *(text for formula in formulas for text in _STRING.findall(formula))]
            is_plain = all(not text or text.casefold() in plain for text in texts)
            if not is_plain or not all(_WITHOUT_NAMES.fullmatch(_STRING.sub("", formula)) for formula in formulas):
                self._rewriting.leave_out("conditional formats that quote something")
                _remove_from_list(rule)

    def _retitle_tables(self, new: NewSheet, sheet: PackagePart) -> None:
        """A table repeats the titles of its columns, which must agree with the cells and differ from each other."""
        for entry in named(sheet.content, "tablePart"):
            name = sheet.links[attribute(entry, "id") or ""].target
            table = self._package.parts[name].content
            line, first = position(table.get("ref"))
            _keep_attributes(table, *_OF_A_TABLE)
            table.attrib.update(dict.fromkeys(["name", "displayName"], f"Table{table.get('id')}"))
            remove_all(table, "extLst", "sortState", "filterColumn")
            columns = named(table, "tableColumn")
            for at, column in enumerate(columns, first):
                title = "" if table.get("headerRowCount") == "0" else as_text(new.value(line, at))
                del column[:]
                _keep_attributes(column, "id", "dataDxfId", "headerRowDxfId", "totalsRowDxfId")
                column.set("name", legal(title).replace("\n", "_x000a_") or f"Column{at + 1}")
            if len({column.get("name").casefold() for column in columns}) < len(columns):
                del self._package.parts[name]
                _remove_from_list(entry)

    def _keep_print_ranges(self) -> None:
        """They know their sheet by its name and by its number."""
        sheets = {new.name for new, _, _ in self._sheets if new.name == new.old.name and self._has_all_sheets}
        for name in named(self._main.content, "definedName"):
            own = {sheet.strip("'") for sheet in re.sub(r"![$A-Z\d:]+", "", name.text or "").split(",")}
            if name.get("name") in _PRINT_RANGES and own <= sheets:
                _keep_attributes(name, "name", "localSheetId")
                continue
            if not name.get("name", "").startswith("_xlnm."):
                self._rewriting.leave_out("defined names")
            _remove_from_list(name)

    def _clear_workbook(self) -> None:
        root = self._main.content
        root[:] = [one for one in root if name_of(one) in ("workbookPr", "bookViews", "sheets", "definedNames")]
        for element in named(root, "workbookPr", "workbookView"):
            del element[:]
            _keep_attributes(element, "date1904", *["activeTab"] * self._has_all_sheets)
        for style in (one for styles in self._styles for one in named(styles, "cellStyle")):
            if "builtinId" not in style.attrib:
                style.set("name", self._rewriting.identifier(style.get("name", "")))


def _content_type(kind: str) -> str:
    return f"{OFFICE_TYPE}spreadsheetml.{kind}+xml"


def _make_general(number_format: Element, _: str) -> None:
    number_format.set("formatCode", "General")


def _keep_attributes(element: Element, *names: str) -> None:
    for key in [key for key in element.attrib if key not in names]:
        del element.attrib[key]


def _remove_from_list(element: Element) -> None:
    """Excel refuses a list that is empty."""
    holder = element.getparent()
    holder.attrib.pop("count", None)
    remove(holder if len(holder) == 1 else element)
