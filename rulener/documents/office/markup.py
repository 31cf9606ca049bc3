"""What Word's parts and the drawings of a workbook share: paragraphs of runs, and text that hides in attributes."""

import re
from functools import partial
from urllib.parse import unquote

from rulener.documents.fields import PICTURES, Rewriting, TextField
from rulener.documents.office.package import OFFICE_TYPE, Link, Package, PackagePart
from rulener.documents.prose import Prose, RecordBuilder, Stretch
from rulener.documents.titles import IsCue
from rulener.documents.xml import Element, legal, name_of, remove

NOWHERE = "about:blank"
"""Where a link leads whose target is hidden."""
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROPERTIES = frozenset(["pPr", "rPr", "sdtPr", "tblPr", "tcPr", "trPr", "sectPr"])
_WIDEST_CELL = 63  # columns, as in Word

_OFFICE = re.compile(
    r"\{(https?://(schemas\.(openxmlformats\.org|microsoft\.com)|purl\.oclc\.org|www\.w3\.org)/|urn:schemas-microsoft)"
)
_LEFT_OUT = frozenset(["extLst", "binData", "fldData", "signatureline", "ink", "hlinkHover"])
_WITH_TEXT = frozenset(["t", "instrText"])
_WITH_A_POSITION = frozenset(["posOffset", "align", "col", "row", "colOff", "rowOff"])
_ATTRIBUTES_LEFT_OUT = frozenset(
    ["gfxdata", "equationxml", "href", "althref", "src", "macro", "textlink", "docLocation"]
)
_TEXT_ATTRIBUTES = frozenset(["descr", "title", "alt", "string", "tooltip", "displayText", "lastValue"])
_TEXT_VALUES = frozenset(["tblCaption", "tblDescription", "alias", "listEntry", "listItem", "helpText", "statusText"])
_VML = "{urn:schemas-microsoft-com:vml}"
_WORDS_OWN = re.compile(r"(?:_x0000_\w|PowerPlusWaterMarkObject|WordPictureWatermark)\d+")  # Others are typed names.
_FREEHAND = frozenset(["custGeom", "polyline", "curve"])
_HOLDERS = frozenset(["AlternateContent", "drawing", "twoCellAnchor", "oneCellAnchor", "absoluteAnchor"])


def attribute(element: Element | None, name: str) -> str | None:
    """In whichever namespace it is."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def set_attribute(element: Element, name: str, value: str) -> None:
    element.set(next(key for key in element.attrib if key.rpartition("}")[2] == name), value)


def named(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def remove_all(root: Element, *names: str) -> None:
    for element in named(root, *names):
        remove(element)


def set_text(element: Element, text: str) -> None:
    element.text = legal(text)
    if "drawingml" not in element.tag:
        element.set(_XML_SPACE, "preserve")


class ParagraphReader:
    """Adds the text of a part to `prose`. `titles` has those of paragraphs that have one."""

    def __init__(self, prose: Prose, is_cue: IsCue | None, titles: dict[Element, TextField] | None = None) -> None:
        self._prose, self._is_cue, self._titles = prose, is_cue, titles or {}

    def read(self, element: Element) -> None:
        for child in element:
            name = name_of(child)
            if name == "p":
                self._read_paragraph(child)
            elif name == "tbl" and self._is_cue:
                self._read_table(child, self._is_cue)
            elif name in ("r", "t"):  # a formula that stands by itself
                self._read_runs([child], [], False)
            elif name not in _PROPERTIES:
                self.read(child)

    def _read_paragraph(self, paragraph: Element) -> None:
        prose = self._prose
        boxes: list[Element] = []
        prose.end_paragraph()
        start = prose.position
        self._read_runs(paragraph, boxes, False)
        prose.end_paragraph()
        if paragraph in self._titles:
            prose.set_apart(Stretch(start, prose.position), self._titles[paragraph])
        for box in boxes:
            self.read(box)

    def _read_runs(self, element: Element, boxes: list[Element], is_raised: bool) -> None:
        """Text boxes that are anchored in a paragraph go into `boxes`, so that they cut no sentence."""
        prose = self._prose
        for child in element:
            name = name_of(child)
            if name == "t":
                prose.add(child.text or "", partial(set_text, child), is_raised=is_raised)
            elif name == "rPr":
                is_raised = attribute(child.find("{*}vertAlign"), "val") == "superscript"
            elif name in _CHARACTERS:
                prose.add(_CHARACTERS[name], partial(_become_text, child) if name == "noBreakHyphen" else None)
            elif name in ("txbxContent", "txBody"):
                boxes.append(child)
            elif (
                name == "sdt"
                and self._is_cue
                and self._is_cue(title := attribute(child.find("*/{*}alias"), "val") or "")
            ):
                start = prose.position
                self._read_runs(child, boxes, is_raised)
                prose.set_apart(Stretch(start, prose.position), TextField("", title))
            elif name not in _PROPERTIES:
                self._read_runs(child, boxes, is_raised)

    def _read_table(self, table: Element, is_cue: IsCue) -> None:
        rows: list[list[Stretch | None]] = []
        for row in _within(table, "tr"):
            cells: list[Stretch | None] = [None] * _columns(row.find("{*}trPr/{*}gridBefore"), 0)
            for cell in _within(row, "tc"):
                start = self._prose.position
                self.read(cell)
                cells += [
                    Stretch(start, self._prose.position),
                    *[None] * (_columns(cell.find("{*}tcPr/{*}gridSpan"), 1) - 1),
                ]
            rows.append(cells)
        self._prose.add_table(rows, is_cue)


def _within(element: Element, name: str) -> list[Element]:
    """Rows and cells may be wrapped in content controls."""
    return [one for child in element for one in ([child] if name_of(child) == name else _within(child, name))]


def _columns(element: Element | None, default: int) -> int:
    value = attribute(element, "val") or ""
    return min(int(value[:4]), _WIDEST_CELL) if value.isdecimal() else default


def _become_text(hyphen: Element, text: str) -> None:
    hyphen.tag = hyphen.tag.replace("noBreakHyphen", "t")
    set_text(hyphen, text)


def drop_fallbacks(root: Element) -> None:
    """A text box is stored twice, the second time for Word 2007."""
    for versions in named(root, "AlternateContent"):
        for other in versions[1:]:
            remove(other)


def drop_links_to_nothing(part: PackagePart, package: Package) -> None:
    """Removes what would refer to a part that is not written. It comes before the text is read."""
    for element in part.content.xpath("//*[@*[contains(namespace-uri(), 'relationships') or local-name() = 'relid']]"):
        for key, value in element.items():
            if not value or not ("relationships}" in key or key.endswith("}relid")):
                continue
            link = part.links.get(value)
            if link and link.kind == "image" and link.is_external:
                del element.attrib[key]
                if name_of(element) == "blip" and not attribute(element, "embed"):
                    element.set(key.replace("}link", "}embed"), value)
            elif link and (link.kind in ("image", "hyperlink") or link.target in package.parts):
                continue
            elif name_of(element) in ("hyperlink", "blip", "imagedata", "fill", "pageSetup"):
                del element.attrib[key]
            else:
                holders = [one for one in element.iterancestors() if name_of(one) in _HOLDERS]
                is_whole_drawing = name_of(element.getparent()) == "graphicData" or name_of(element) == "contentPart"
                outer = [one for one in holders[:2] if one is holders[0] or name_of(one) == "AlternateContent"]
                remove(outer[-1] if is_whole_drawing and outer else element)


def read_attributes(part: PackagePart, builder: RecordBuilder, rewriting: Rewriting) -> None:
    """Makes fields of the text in attributes and of the targets of links, and removes other text that was not read."""
    root, used = part.content, set()
    unread = []
    for element in root.iter():
        name = name_of(element)
        if name in _LEFT_OUT or not _OFFICE.match(element.tag):
            unread.append(element)
        elif name in _FREEHAND and not rewriting.keep_pictures:
            rewriting.leave_out(PICTURES)
            _straighten(element)
        element.tail = None
        if element.text and name not in _WITH_TEXT and name not in _WITH_A_POSITION and not name.startswith("pct"):
            element.text = None
        for key, value in element.items():
            own = key.rpartition("}")[2]
            if "relationships}" in key or own == "relid":
                used.add(value)
            elif own in _ATTRIBUTES_LEFT_OUT or (key[0] == "{" and not _OFFICE.match(key)):
                del element.attrib[key]
            elif own == "name" and name in ("docPr", "cNvPr"):
                element.set(key, "Object")  # It is often the name of a picture's file.
            elif (
                key == "id" and element.tag.startswith(_VML) and name != "shapetype" and not _WORDS_OWN.fullmatch(value)
            ):
                del element.attrib[key]
            elif own == "path" and name == "shape" and not rewriting.keep_pictures:
                rewriting.leave_out(PICTURES)
                del element.attrib[key]
            elif own in _TEXT_ATTRIBUTES or (own in ("val", "value") and name in _TEXT_VALUES):
                builder.add_unseen(value, "description", partial(element.set, key))
    for element in unread:
        remove(element)
    for key, link in list(part.links.items()):
        if link.kind in ("hyperlink", "image") and key not in used:
            del part.links[key]
        elif link.kind == "hyperlink" and link.target != NOWHERE:
            builder.add_unseen(unquote(link.target), "link", partial(_lead_nowhere, part.links, key))


def _lead_nowhere(links: dict[str, Link], key: str, _: str) -> None:
    links[key] = links[key]._replace(target=NOWHERE)


def _straighten(shape: Element) -> None:
    """A line that was drawn by hand may be a signature."""
    is_geometry = name_of(shape) == "custGeom"
    shape.clear()
    if is_geometry:
        shape.tag = shape.tag.replace("custGeom", "prstGeom")
        shape.set("prst", "rect")


def take_theme(main: PackagePart, package: Package) -> None:
    """Its colours and fonts. Their names are those of whoever made the template."""
    for name in package.linked(main, "theme"):
        theme = package.take(name, OFFICE_TYPE + "theme+xml")
        remove_all(theme.content, "extLst", "custClrLst")
        for element in theme.content.xpath("//*[@name]"):
            element.set("name", "Theme")
