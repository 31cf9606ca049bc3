"""Accepting the tracked changes of a Word document."""

from rulener.documents.office.markup import named, remove_all
from rulener.documents.xml import Element, name_of, remove

_RECORDS = (
    *("rPrChange", "pPrChange", "sectPrChange", "tblPrChange", "tblPrExChange", "tblGridChange", "trPrChange"),
    *("tcPrChange", "numberingChange", "cellIns", "cellMerge"),
    *(f"{kind}Range{end}" for kind in ("moveFrom", "moveTo") for end in ("Start", "End")),
    *(f"customXml{kind}Range{end}" for kind in ("Ins", "Del", "MoveFrom", "MoveTo") for end in ("Start", "End")),
)


def accept_changes(root: Element) -> bool:
    """Whether there were any."""
    deleted, inserted = named(root, "del", "moveFrom", "cellDel"), named(root, "ins", "moveTo")
    has_changes = bool(deleted or inserted or named(root, *_RECORDS))
    remove_all(root, *_RECORDS)
    joined = []
    for mark in deleted:
        if (holder := mark.getparent()) is None:
            continue
        remove(mark)
        if name_of(holder) in ("trPr", "tcPr"):
            remove(holder.getparent())
        elif name_of(holder) == "rPr" and name_of(holder.getparent()) == "pPr":
            joined.append(holder.getparent().getparent())
    for mark in inserted:
        unwrap(mark)
    for paragraph in joined:  # Its end was deleted, so it runs on into the next.
        following = paragraph.getnext()
        if following is not None and name_of(following) == "p":
            at = int(following.find("{*}pPr") is not None)
            following[at:at] = [child for child in paragraph if name_of(child) != "pPr"]
            remove(paragraph)
    for table in named(root, "tbl") if deleted else ():
        if not named(table, "tc"):
            remove(table)
    return has_changes


def unwrap(element: Element) -> None:
    """Its children take its place."""
    if element.getparent() is not None:
        for child in list(element):
            element.addprevious(child)
        remove(element)
