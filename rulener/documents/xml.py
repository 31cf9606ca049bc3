"""XML, through lxml. An element's name is the title of its text, and so is an attribute's of its value."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import count, pairwise
from typing import Any

from rulener.documents.fields import Record, Rewriting, TextField, is_encoded_file
from rulener.documents.prose import Prose, RecordBuilder, Stretch
from rulener.documents.sources import InputFile
from rulener.documents.titles import NAMING_KEYS, VALUE_KEYS, is_label, title_of
from rulener.extras import needs_extra

Element = Any  # lxml has no types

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
        root = etree.fromstring((text := source.markup().lstrip()).encode(), reading)
    except etree.XMLSyntaxError as error:
        reason, advice = "this is not well-formed XML", "--input-format text reads it as it is"
        raise source.error(reason, error.lineno, quoting=f"{reason}: {error.msg}", advice=advice) from None
    reader = _XmlReader(source.rewriting)
    yield from reader.records_in(root, "", in_record=False)
    rewriting = source.rewriting or Rewriting()
    if root.getroottree().docinfo.doctype or root.getprevious() is not None or root.getnext() is not None:
        rewriting.leave_out("what stands outside the root element")
    if "<?" in text[1:]:
        rewriting.leave_out("processing instructions")

    def written() -> list[bytes]:
        _rename_attributes(root, cache(rewriting.identifier))
        declaration = b'<?xml version="1.0" encoding="UTF-8"?>\n'
        return [declaration, etree.tostring(root, encoding="utf-8", with_tail=False), b"\n"]

    yield reader.taken(written)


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
        label = self._label_in(element)
        own = label.text if label is not None else title if name_of(element) not in title.split() else name_of(element)
        repeated = {name for name, following in pairwise(names) if name == following}
        for child in element:
            if not in_record and child.tag in repeated and (len(child) or child.attrib):
                yield self.taken()
                yield from self.records_in(child, name_of(element), in_record=True)
                yield self.taken()
            elif label is not None and child is label:
                self._read_markup(child, "")
                self._builder.add(TextField(own, "", True, f"line {child.sourceline}"), partial(setattr, child, "text"))
            else:
                parent = own if name_of(child).lower() in VALUE_KEYS else name_of(element)
                yield from self.records_in(child, parent, in_record=in_record)

    def _label_in(self, element: Element) -> Element | None:
        """The first of a pair such as `<key>surname</key><value>Young</value>`."""
        children = {name_of(child).lower(): child for child in element}
        labels = (
            children[key] for key in NAMING_KEYS if key in children and not children.keys().isdisjoint(VALUE_KEYS)
        )
        return next((one for one in labels if not len(one) and is_label(one.text or "", self._is_cue)), None)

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
        add, title = self._builder.add, title_of(parent, name)
        if not name:
            self._builder.add_unseen(element.text or "", place, partial(setattr, element, "text"))
            return ""
        add(TextField(name, parent, True, "name of an element", False), partial(_rename, element))
        has_value = element.text or len(element) or any(key.lower() in VALUE_KEYS for key in element.attrib)
        for key, value in element.items():
            own, put = key[key.rfind("}") + 1 :], partial(element.set, key)
            if own.lower() in NAMING_KEYS and has_value and is_label(value, self._is_cue):
                add(TextField(title := value, "", True, place), put)
            elif self._rewriting and is_encoded_file(value):
                self._rewriting.leave_out("embedded files")
                put("")
            else:
                add(TextField(value, title if own.lower() in VALUE_KEYS else f"{name} {own}", False, place), put)
        return title


def _rename_attributes(root: Element, identifier: Callable[[str], str]) -> None:
    for element in root.iter("*"):
        for key in [key for key in element.attrib if key[0] != "{" and identifier(key) != key]:
            element.set(identifier(key), element.attrib.pop(key))


def _rename(element: Element, name: str) -> None:
    element.tag = element.tag[: element.tag.rfind("}") + 1] + ("_".join(re.findall(r"\w+", name)) or "redacted")
