"""The text of a sheet that is not in its cells: comments, text boxes, and the header and footer of its pages."""

import re
from functools import partial

from rulener.documents.fields import PROPERTIES, Rewriting
from rulener.documents.office.markup import (
    ParagraphReader,
    attribute,
    drop_fallbacks,
    drop_links_to_nothing,
    named,
    read_attributes,
    remove_all,
)
from rulener.documents.office.package import OFFICE_TYPE, Package, PackagePart
from rulener.documents.office.xlsx_cells import position
from rulener.documents.prose import Prose, RecordBuilder
from rulener.documents.xml import Element, remove

_HEADER_CODE = re.compile(r'(&(?:"[^"]*+"|K\w{6}|K\d\d[-+]\d{3}|\d++|[^&]))')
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


def read_notes(sheet: PackagePart, place: str, package: Package, builder: RecordBuilder, rewriting: Rewriting) -> None:
    for line in sheet.content.iterfind("{*}headerFooter/*"):
        builder.add_prose(_header(line, f"{place}, header or footer"))
    for name in package.linked(sheet, "drawing"):
        drawing, prose = package.take(name, OFFICE_TYPE + "drawing+xml"), Prose(f"{place}, text box")
        drop_fallbacks(drawing.content)
        for slicer in named(drawing.content, "slicer", "timeslicer"):  # It names a column that it filters.
            remove(next(one for one in slicer.iterancestors() if one.getparent() is drawing.content))
        drop_links_to_nothing(drawing, package)
        ParagraphReader(prose, None).read(drawing.content)
        builder.add_prose(prose)
        read_attributes(drawing, builder, rewriting)
    for name in package.linked(sheet, "comments"):
        rewriting.leave_out(PROPERTIES)
        comments = package.take(name, OFFICE_TYPE + "spreadsheetml.comments+xml").content
        _read_comments(comments, f"{place}, comment", builder)
        # Their boxes are drawn in a part that also holds buttons with their text, so that is made anew.
        if link := sheet.links.get(attribute(sheet.content.find("{*}legacyDrawing"), "id") or ""):
            cells = (position(comment.get("ref")) for comment in named(comments, "comment"))
            boxes = _NOTES.format("".join(_NOTE.format(line - 1, column) for line, column in cells))
            package.parts[link.target] = PackagePart(link.target, OFFICE_TYPE + "vmlDrawing", boxes.encode())


def _header(line: Element, place: str) -> Prose:
    """Codes such as `&L` and `&P` stand between its words."""
    pieces, prose = _HEADER_CODE.split(line.text or ""), Prose(place)

    def put(at: int, text: str) -> None:
        pieces[at] = text
        line.text = "".join(pieces)

    for at, piece in enumerate(pieces):
        if at % 2 == 0:
            prose.add(piece, partial(put, at))
        elif piece[1] in "PN":  # a page's number
            prose.add("1")
        elif piece[1] in "LCRDTFAZG":  # All others change the type.
            prose.end_paragraph()
    return prose


def _read_comments(root: Element, place: str, builder: RecordBuilder) -> None:
    """Excel starts each with its author's name."""
    signatures = [f"{author.text}:" for author in named(root, "author")]
    for authors in named(root, "authors"):
        del authors[1:]
        for author in authors:
            author.text = "Author"
    remove_all(root, "extLst", "rPh")
    for comment in named(root, "comment"):
        text, cell = "".join(piece.text or "" for piece in named(comment, "t")), comment.get("ref")
        comment.clear()
        comment.attrib.update({"ref": cell, "authorId": "0"})
        holder, plain = (comment.makeelement(comment.tag.removesuffix("comment") + name) for name in ("text", "t"))
        plain.text = text.removeprefix(next(filter(text.startswith, signatures), "")).strip()
        holder.append(plain)
        comment.append(holder)
        builder.add_unseen(plain.text, f"{place} on {cell}", partial(setattr, plain, "text"))
