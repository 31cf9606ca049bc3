"""The parts of an Office file and the links between them. A new file gets only the parts that were taken up."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from rulener.documents.fields import PROPERTIES, Rewriting
from rulener.documents.pictures import COVER, kept_picture
from rulener.documents.sources import InputFile
from rulener.documents.xml import Element, parser
from rulener.text import binary

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
OFFICE_TYPE = "application/vnd.openxmlformats-officedocument."
CHARTS = "charts and diagrams"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LEFT_OUT = {
    **dict.fromkeys(["core-properties", "extended-properties", "extendedProperties", "custom-properties"], PROPERTIES),
    **dict.fromkeys(["customProperties", "customXml", "people", "person", "thumbnail", "origin"], PROPERTIES),
    **dict.fromkeys(["oleObject", "package", "control", "ctrlProp", "subDocument", "aFChunk"], "embedded objects"),
    **dict.fromkeys(["chart", "chartEx", "chartsheet", "diagramData"], CHARTS),
    **dict.fromkeys(["pivotTable", "pivotCacheDefinition"], "pivot tables, but for their cells"),
    **dict.fromkeys(["externalLink", "connections"], "links to other files"),
    **dict.fromkeys(["vbaProject", "xlMacrosheet", "dialogsheet"], "macros"),
    **dict.fromkeys(["richValueRel", "rdRichValue"], "pictures and linked data within cells"),
    "threadedComment": "threads of comments, which stay as notes",
    "font": "embedded fonts",
    "glossaryDocument": "building blocks",
}


class Link(NamedTuple):
    """A relationship. `target` is the name of a part, or an address outside the file."""

    type: str
    target: str
    is_external: bool = False

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


@dataclass
class PackagePart:
    """`content` is a tree or bytes. Of `links`, those to parts that are not written are dropped."""

    name: str
    content_type: str
    content: Element
    links: dict[str, Link] = field(default_factory=dict)


class Package:
    """To be used within `binary.reading`."""

    def __init__(self, data: bytes, source: InputFile) -> None:
        self._parser = parser(source.name, remove_comments=True, huge_tree=True)
        self.source, self._archive = source, binary.checked_zip(data, source.name)
        self._names = {name.replace("\\", "/").lstrip("/").lower(): name for name in self._archive.namelist()}
        self._top = self.links_of("")
        self.main = next(link for link in self._top.values() if link.kind == "officeDocument")
        self.parts: dict[str, PackagePart] = {}

    def read(self, name: str) -> bytes:
        return self._archive.read(self._names[name.lower()])

    def parse(self, content: bytes) -> Element:
        from lxml import etree

        return etree.fromstring(content, self._parser)

    def take(self, name: str, content_type: str, content: Element = None) -> PackagePart:
        """Takes a part up, so that it will be written."""
        content = self.parse(self.read(name)) if content is None else content
        self.parts[name] = part = PackagePart(name, content_type, content, self.links_of(name))
        return part

    def links_of(self, name: str) -> dict[str, Link]:
        """Without those that lead nowhere, such as `NULL` or `#_top`, which Word puts up with."""
        if _links_name(name).lower() not in self._names:
            return {}
        links = {}
        for element in self.parse(self.read(_links_name(name))):
            link = Link(element.get("Type", ""), element.get("Target", ""), element.get("TargetMode") == "External")
            if link.is_external or link.kind == "hyperlink":
                links[element.get("Id")] = link._replace(is_external=True)
                continue
            path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), link.target.replace("\\", "/")))
            if target := next((one for one in (path[1:], unquote(path[1:])) if one.lower() in self._names), None):
                links[element.get("Id")] = link._replace(target=target)
        return links

    def linked(self, part: PackagePart, kind: str) -> list[str]:
        links = part.links.values()
        return list(dict.fromkeys(link.target for link in links if link.kind == kind and not link.is_external))

    def written(self, rewriting: Rewriting) -> bytes:
        from lxml import etree

        self._replace_pictures(rewriting)
        with ZipFile(stream := BytesIO(), "w") as archive:

            def add(name: str, content: str | bytes) -> None:
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # without a date

            types = "".join(
                f"<Override PartName={quoteattr('/' + part.name)} ContentType={quoteattr(part.content_type)}/>"
                for part in self.parts.values()
            )
            links = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            plain = '<Default Extension="xml" ContentType="application/xml"/>'
            add(
                "[Content_Types].xml",
                f'{DECLARATION}<Types xmlns="{_PACKAGE}/content-types">{links}{plain}{types}</Types>',
            )
            for name, own in [("", self._top), *((part.name, part.links) for part in self.parts.values())]:
                if kept := "".join(self._relationships(name, own, rewriting)):
                    opening = f'{DECLARATION}<Relationships xmlns="{_PACKAGE}/relationships">'
                    add(_links_name(name), f"{opening}{kept}</Relationships>")
            for part in self.parts.values():
                is_tree = not isinstance(part.content, bytes)
                add(
                    part.name,
                    DECLARATION.encode() + etree.tostring(part.content, encoding="utf-8") if is_tree else part.content,
                )
        return stream.getvalue()

    def _replace_pictures(self, rewriting: Rewriting) -> None:
        """Each gets a new name, as its own may be someone's."""
        names: dict[str, str] = {}
        for part in list(self.parts.values()):
            for key, link in part.links.items():
                if link.kind == "image":
                    if link.target not in names:
                        data = b"" if link.is_external or not link.target else self.read(link.target)
                        picture, kind = kept_picture(data, rewriting) or (COVER, "png")
                        name = posixpath.join(
                            posixpath.dirname(self.main.target), f"media/image{len(names) + 1}.{kind}"
                        )
                        names[link.target], self.parts[name] = name, PackagePart(name, f"image/{kind}", picture)
                    part.links[key] = Link(link.type, names[link.target])

    def _relationships(self, name: str, links: dict[str, Link], rewriting: Rewriting) -> Iterator[str]:
        for key, link in links.items():
            start = f"<Relationship Id={quoteattr(key)} Type={quoteattr(link.type)} Target="
            if link.is_external and link.kind == "hyperlink":
                yield f'{start}{quoteattr(link.target)} TargetMode="External"/>'
            elif not link.is_external and link.target in self.parts:
                yield f"{start}{quoteattr(posixpath.relpath('/' + link.target, '/' + posixpath.dirname(name)))}/>"
            elif link.kind in _LEFT_OUT:
                rewriting.leave_out(_LEFT_OUT[link.kind])


def _links_name(name: str) -> str:
    return posixpath.join(posixpath.dirname(name), "_rels", posixpath.basename(name) + ".rels")
