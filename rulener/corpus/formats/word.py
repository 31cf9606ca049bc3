"""Word documents, through python-docx: the body with its tables and text boxes, then notes, headers and footers.

Tracked changes are read as if they had been accepted.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats import superscripts
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra
from rulener.text import binary

_OTHER_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved text, the second copy of a text box, the reading of a ruby, and tab stops.
_UNSEEN = frozenset(["del", "moveFrom", "Fallback", "rt", "pPr", "rPr"])


def read_word(source: InputFile) -> Iterator[Document]:
    with needs_extra("documents", source.name):
        from docx.opc.package import OpcPackage
        from docx.oxml.parser import parse_xml

    data = source.data()
    binary.refuse_encrypted_office(data, source.name)
    with binary.reading("Word document", source.name):
        binary.checked_zip(data, source.name)
        body = OpcPackage.open(BytesIO(data)).main_document_part
        links = [link for link in body.rels.values() if not link.is_external]
        others = [link.target_part for kind in _OTHER_PARTS for link in links if link.reltype.endswith(f"/{kind}")]
        # Each section repeats the header and footer.
        texts = dict.fromkeys("\n\n".join(_paragraphs(parse_xml(part.blob))) for part in [body, *others])
    text = "\n\n".join(filter(None, texts))
    if not text and any(link.reltype.endswith("/image") for link in links):
        raise source.error("this document has pictures and no text; if it is a scan, run it through OCR first")
    yield from whole_or_lines(source, text)


def _paragraphs(element: Any) -> Iterator[str]:
    for child in element:
        if (name := _name(child)) == "p":
            boxes: list[Any] = []
            if text := superscripts.set_apart("".join(_pieces(child, boxes))).strip():
                yield text
            for box in boxes:
                yield from _paragraphs(box)
        elif name not in _UNSEEN:
            yield from _paragraphs(child)


def _pieces(element: Any, boxes: list[Any]) -> Iterator[str]:
    """The text of a paragraph. Text boxes that are anchored in it go into `boxes`, so that they cut no sentence."""
    for child in element:
        if (name := _name(child)) == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "txbxContent":
            boxes.append(child)
        elif name == "r" and any("superscript" in style.values() for style in child.iterfind("*/{*}vertAlign")):
            yield from (superscripts.START, *_pieces(child, boxes), superscripts.END)
        elif name not in _UNSEEN:
            yield from _pieces(child, boxes)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
