"""The fields and bookmarks of a Word document. A field that would fetch or hold text gives way to its last result."""

import re
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

from rulener.documents.fields import Rewriting
from rulener.documents.office.markup import NOWHERE, attribute, named, set_attribute, set_text
from rulener.documents.office.revisions import unwrap
from rulener.documents.prose import Put, RecordBuilder
from rulener.documents.xml import Element, name_of, remove

_SWITCHES = r"""(?:\s*+\\[*#]\s*+[\w.,#]{1,12}|\s*+\\[a-z](?:\s*+"?[\d-]{1,5}"?)?)*+\s*+"""
_PLAIN = re.compile(
    rf"""\s*+(?:(?:NUM|SECTION)?PAGES?|SECTION|FORM(?:TEXT|CHECKBOX|DROPDOWN)|AUTONUM\w*|SEQ\s++\w++|TOC(?:\s*+\\[a-z]
    (?:\s*+"[\d-]++")?|(?<=\\c)\s*+"\w++")*+|(?:(?:PAGE|NOTE)?REF|HYPERLINK\s++\\l)\s++"?(?P<bookmark>\w++)"?){_SWITCHES}""",
    re.IGNORECASE | re.VERBOSE,
)
_HYPERLINK = re.compile(r'\s*+HYPERLINK\s++"([^"]*+)"', re.IGNORECASE)
_MADE_BY_WORD = re.compile(r"_(?:(?:Toc|Ref|Hlk|Hlt)\d+|GoBack|top)")


@dataclass
class _OpenField:
    marks: list[Element]
    instruction: list[Element] = field(default_factory=list)
    has_result: bool = False
    is_nested: bool = False


class WordFields:
    """One for a document, as bookmarks are known in all its parts. They get numbers for names."""

    def __init__(self, builder: RecordBuilder, rewriting: Rewriting) -> None:
        self._builder, self._rewriting = builder, rewriting
        self._bookmarks: dict[str, str] = {}

    def read(self, root: Element) -> None:
        for element in named(root, "bookmarkStart", "hyperlink"):
            key = "anchor" if name_of(element) == "hyperlink" else "name"
            if name := attribute(element, key):
                set_attribute(element, key, self._bookmark(name))
        for element in named(root, "fldSimple"):
            if not self._stays(attribute(element, "instr") or "", partial(set_attribute, element, "instr")):
                unwrap(element)
        open_fields: list[_OpenField] = []
        for element in named(root, "fldChar", "instrText", "t"):
            kind = attribute(element, "fldCharType")
            innermost = open_fields[-1] if open_fields else None
            if kind == "begin":
                is_nested = bool(innermost and not innermost.has_result)
                if innermost and is_nested:
                    innermost.is_nested = True
                open_fields.append(_OpenField([element], is_nested=is_nested))
            elif kind and innermost:
                innermost.marks.append(element)
                innermost.has_result = True
                if kind == "end":
                    self._close(open_fields.pop())
            elif waiting := next((one for one in reversed(open_fields) if not one.has_result), None):
                waiting.instruction.append(element)
            elif name_of(element) != "t":
                remove(element)
        for unclosed in open_fields:
            for element in [*unclosed.marks, *unclosed.instruction]:
                if name_of(element) != "t":
                    remove(element)

    def _close(self, closed: _OpenField) -> None:
        pieces = closed.instruction
        instruction = "".join(piece.text or "" for piece in pieces)
        stays = bool(pieces) and not closed.is_nested and self._stays(instruction, partial(set_text, pieces[0]))
        for element in pieces[1:] if stays else [*pieces, *closed.marks]:
            remove(element)

    def _stays(self, instruction: str, put: Put) -> bool:
        if plain := _PLAIN.fullmatch(instruction):
            start, end = plain.span("bookmark")
            put(
                instruction
                if start < 0
                else instruction[:start] + self._bookmark(plain["bookmark"]) + instruction[end:]
            )
        elif link := _HYPERLINK.match(instruction):
            put(f"{link[0]} ")
            self._builder.add_unseen(
                unquote(link[1]).removeprefix(NOWHERE), "link", lambda _: put(f' HYPERLINK "{NOWHERE}" ')
            )
        else:
            self._rewriting.leave_out("the codes of fields, but not their results")
            return False
        return True

    def _bookmark(self, name: str) -> str:
        if _MADE_BY_WORD.fullmatch(name):
            return name
        return self._bookmarks.setdefault(name.casefold(), f"Bookmark{len(self._bookmarks) + 1}")
