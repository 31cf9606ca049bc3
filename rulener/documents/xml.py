"""XML, through lxml. An element's name is the title of its text, and so is an attribute's of its value."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, pairwise
from typing import Any

from rulener.documents.fields import Record, Rewriting, TextField, is_encoded_file
from rulener.documents.prose import Prose, RecordBuilder, Stretch
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra

Element = Any  # lxml has no types

_NAMING_ATTRIBUTES = ("name", "key", "label", "type", "field", "column")  # <field name="surname">
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parser(file: str, **options: Any) -> Any:
    """It never fetches anything, and refuses entities that expand without bound."""
    with needs_extra("documents", file):
        from lxml import etree

    return etree.XMLParser(resolve_entities="internal", no_network=True, remove_pis=True, **options)


def name_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    tag = element.tag
    return tag[tag.rfind("}") + 1 :] if isinstance(tag, str) else ""


def legal(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def remove(element: Element) -> None:
    """It may be gone already. The text after it stays."""
    if (parent := element.getparent()) is not None:
        if element.tail and (previous := element.getprevious()) is not None:
            previous.tail = (previous.tail or "") + element.tail
        elif element.tail:
            parent.text = (parent.text or "") + element.tail
        parent.remove(element)


def records(source: InputFile) -> Iterator[Record]:
    """An element that repeats, such as a row of an export, is a record. So is all that stands between those."""
    reading = parser(source.name, encoding="utf-8", strip_cdata=False)
    from lxml import etree

    try:
        root = etree.fromstring(source.markup().lstrip().encode(), reading)
    except etree.XMLSyntaxError as error:
        reason, advice = "this is not well-formed XML", "--input-format text reads it as it is"
        raise source.error(reason, error.lineno, quoting=f"{reason}: {error.msg}", advice=advice) from None
    reader = _XmlReader(source.rewriting)
    yield from reader.records_in(root, "", in_record=False)
    if source.rewriting and (root.getroottree().docinfo.doctype or root.getprevious() is not None):
        source.rewriting.leave_out("what stands outside the root element")
    declaration = b'<?xml version="1.0" encoding="UTF-8"?>\n'
    yield reader.taken(lambda: [declaration, etree.tostring(root, encoding="utf-8", with_tail=False), b"\n"])


class _XmlReader:
    def __init__(self, rewriting: Rewriting | None) -> None:
        self._rewriting, self._builder = rewriting, RecordBuilder()
        self._numbers = count(1)
        self._is_cue: Callable[[str], bool] = rewriting.is_cue if rewriting else lambda title: False

    def taken(self, written: Callable[[], Iterable[bytes]] = tuple) -> Record:
        """The fields since the last record."""
        builder, self._builder = self._builder, RecordBuilder()
        return builder.record(written, f"record {next(self._numbers)}" if builder.fields else "")

    def records_in(self, element: Element, parent: str, *, in_record: bool) -> Iterator[Record]:
        title = self._read_markup(element, parent)
        if not name_of(element):
            return
        if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
            prose = Prose(f"line {element.sourceline}")
            self._read_text(element, prose)
            if not len(element):
                prose.set_apart(Stretch(0, prose.position), TextField("", title))
            self._builder.add_prose(prose)
            return
        names = [child.tag for child in element]
        repeated = {name for name, following in pairwise(names) if name == following}
        for child in element:
            if not in_record and child.tag in repeated and (len(child) or child.attrib):
                yield self.taken()
                yield from self.records_in(child, name_of(element), in_record=True)
                yield self.taken()
            else:
                yield from self.records_in(child, name_of(element), in_record=in_record)

    def _read_text(self, element: Element, prose: Prose) -> None:
        """Text with elements in it runs on, as in a paragraph."""
        if self._rewriting and is_encoded_file(element.text or ""):
            self._rewriting.leave_out("embedded files")
            element.text = ""
        prose.add(element.text or "", partial(setattr, element, "text"))
        for child in element:
            title = self._read_markup(child, "")
            if name_of(child):
                start = prose.position
                self._read_text(child, prose)
                if len(title) > 2 and self._is_cue(title):  # A shorter name is formatting, such as `b`.
                    prose.set_apart(Stretch(start, prose.position), TextField("", title))
            is_empty = name_of(child) and not child.text and not len(child)  # such as a line break
            is_break = is_empty or (not child.tail and child.getnext() is not None)
            prose.add(" " * bool(is_break), collapses=True)
            prose.add(child.tail or "", partial(setattr, child, "tail"))

    def _read_markup(self, element: Element, parent: str) -> str:
        """The fields of a comment, or of an element's name and attributes. The result is the title of its text."""
        name, place = name_of(element), f"line {element.sourceline}"
        add, title = self._builder.add, f"{parent} {name}".strip()
        if not name:
            self._builder.add_unseen(element.text or "", place, partial(setattr, element, "text"))
            return ""
        add(TextField(name, parent, True, "name of an element", False), partial(_rename, element))
        has_value = element.text or "value" in element.attrib
        for key, value in element.items():
            own, put = key[key.rfind("}") + 1 :], partial(element.set, key)
            if own in _NAMING_ATTRIBUTES and has_value and value.count(" ") < 2 and self._is_cue(value):
                add(TextField(title := value, "", True, place), put)
            elif self._rewriting and is_encoded_file(value):
                self._rewriting.leave_out("embedded files")
                put("")
            else:
                add(TextField(value, title if own in ("value", "val") else f"{name} {own}", False, place), put)
        return title


def _rename(element: Element, name: str) -> None:
    element.tag = element.tag[: element.tag.rfind("}") + 1] + ("_".join(re.findall(r"\w+", name)) or "redacted")
