"""Word documents: the body with its tables and text boxes, then notes, comments, headers and footers.

Tracked changes are accepted before anything is read.
"""

import re
from collections.abc import Iterator
from functools import partial

from rulener.documents.detection import document_format
from rulener.documents.fields import PROPERTIES, Record, Rewriting, TextField
from rulener.documents.formats import records_of
from rulener.documents.office.markup import (
    ParagraphReader,
    attribute,
    drop_fallbacks,
    drop_links_to_nothing,
    named,
    read_attributes,
    remove_all,
    set_attribute,
    set_text,
    take_theme,
)
from rulener.documents.office.package import OFFICE_TYPE, Package, PackagePart
from rulener.documents.office.revisions import accept_changes, unwrap
from rulener.documents.office.word_fields import WordFields
from rulener.documents.prose import Prose, RecordBuilder
from rulener.documents.sources import InputFile, InputFormat
from rulener.documents.xml import Element, name_of, remove
from rulener.errors import InputError
from rulener.text import binary

_WITH_TEXT = ("footnotes", "endnotes", "comments", "header", "footer")
_WITHOUT_TEXT = ("styles", "numbering", "settings", "fontTable", "commentsExtended")
_SETTINGS = frozenset(
    """autoHyphenation bookFoldPrinting characterSpacingControl clrSchemeMapping compat consecutiveHyphenLimit
    decimalSymbol defaultTabStop displayBackgroundShape doNotHyphenateCaps endnotePr evenAndOddHeaders footnotePr
    gutterAtTop hyphenationZone listSeparator mathPr mirrorMargins printTwoOnOne themeFontLang zoom""".split()  # noqa: SIM905
)
# They keep a copy of a control's value, say who may edit, or run macros.
_ABOUT_CONTROLS = ("dataBinding", "placeholder", "tag", "smartTagPr", "customXmlPr", "permStart", "permEnd")
_IN_FORM_FIELDS = ("name", "entryMacro", "exitMacro")
_STYLE_NAMES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_BLACKED_OUT = "█" * 4  # whatever the length was
_CHUNK_FORMATS = (InputFormat.HTML, InputFormat.EMAIL, InputFormat.DOCX, InputFormat.TEXT)


def records(source: InputFile) -> Iterator[Record]:
    data, rewriting, builder = source.data(), source.rewriting, RecordBuilder()
    binary.refuse_encrypted_office(data, source.name)
    with binary.reading("Word document", source.name):
        package = Package(data, source)
        body = package.take(package.main.target, _content_type("document.main"))
        if name_of(body.content) != "document":
            raise ValueError(f"its main part is a {name_of(body.content)}")
        parts = [("", body)]
        parts += (
            (kind, package.take(name, _content_type(kind)))
            for kind in _WITH_TEXT
            for name in package.linked(body, kind)
        )
        unseen = RecordBuilder()
        fields = WordFields(unseen, rewriting) if rewriting else None
        seen: set[str] = set()
        for kind, part in parts:
            titles = _prepare(part, package, fields)
            prose = Prose(kind)
            ParagraphReader(prose, rewriting.is_cue if rewriting else None, titles).read(part.content)
            if kind in ("header", "footer"):  # Each section repeats them.
                text = "".join(field.text for field, _ in prose.fields())
                prose.is_shown = text not in seen
                seen.add(text)
            builder.add_prose(prose)
        if not builder.fields and not (rewriting and not rewriting.as_text) and package.linked(body, "image"):
            raise source.error("this document has pictures and no text; if it is a scan, save it as a PDF")
        if rewriting:
            _read_the_rest(body, package, unseen, rewriting)
            builder.extend(unseen)
    yield builder.record(lambda: [_written(package, rewriting)] if rewriting else [])


def _content_type(kind: str) -> str:
    return f"{OFFICE_TYPE}wordprocessingml.{kind}+xml"


def _prepare(part: PackagePart, package: Package, fields: WordFields | None) -> dict[Element, TextField]:
    """Brings a part into the state in which it is read and written. The result has the titles of its paragraphs."""
    root, rewriting = part.content, package.source.rewriting
    drop_fallbacks(root)
    if accept_changes(root) and rewriting:
        rewriting.leave_out("tracked changes, which are accepted")
    for ruby in named(root, "ruby"):  # The reading above a name gives it away.
        ruby[:] = [one for run in ruby.iterfind("{*}rubyBase/{*}r") for one in run if name_of(one) != "rPr"]
        unwrap(ruby)
    titles: dict[Element, TextField] = {}
    for chunk in named(root, "altChunk"):
        titles.update(_take_in(chunk, part, package))
    if fields and rewriting:
        fields.read(root)
        _remove_unseen_text(root, rewriting)
        drop_links_to_nothing(part, package)
    return titles


def _remove_unseen_text(root: Element, rewriting: Rewriting) -> None:
    """Whoever hid it, or blacked it out with a highlighter, did not mean it to be read."""
    for properties in root.iterfind(".//{*}r/{*}rPr"):
        own = {name_of(one): one for one in properties}
        colour = attribute(own.get("color"), "val") or "auto"
        is_hidden = "vanish" in own and attribute(own["vanish"], "val") not in ("0", "false", "off")
        # On shading, but not on a highlight, the automatic colour turns white.
        is_black = attribute(own.get("highlight"), "val") == "black" and colour in ("auto", "000000")
        if is_hidden or is_black or attribute(own.get("shd"), "fill") == colour == "000000":
            for text in properties.getparent().findall("{*}t"):
                rewriting.leave_out("hidden and blacked-out text")
                set_text(text, "" if is_hidden else _BLACKED_OUT)


def _take_in(chunk: Element, part: PackagePart, package: Package) -> Iterator[tuple[Element, TextField]]:
    """A page or a document that Word would import on opening becomes plain paragraphs."""
    source, link = package.source, part.links.pop(attribute(chunk, "id") or "", None)
    namespace = chunk.tag.removesuffix("altChunk")
    try:
        if not link or link.is_external:
            raise source.error("it is missing")
        inner = source.within(re.sub(r"\.mht(ml)?$", ".eml", link.target), package.read(link.target))
        if (found := document_format(inner)) not in _CHUNK_FORMATS:
            raise source.error("it is of an unknown kind")
        fields = [field for record in records_of(inner, found) for field in record.fields if field.is_shown]
    except InputError as error:
        source.warn(f"an imported part is left out: {error.reason_without_content}; save the document again in Word")
        fields = []
    for field in fields:
        for line in filter(str.strip, field.text.splitlines()):
            paragraph, run, text = (chunk.makeelement(namespace + name) for name in "prt")
            set_text(text, line)
            run.append(text)
            paragraph.append(run)
            chunk.addprevious(paragraph)
            if field.title or field.is_title:
                yield paragraph, field
    if source.rewriting:
        source.rewriting.leave_out("the formatting of imported parts")
    chunk.clear()
    chunk.tag = namespace + "p"  # A cell must end in one.


def _read_the_rest(body: PackagePart, package: Package, builder: RecordBuilder, rewriting: Rewriting) -> None:
    for kind in _WITHOUT_TEXT:
        for name in package.linked(body, kind):
            part = package.take(name, _content_type(kind))
            accept_changes(part.content)
            drop_fallbacks(part.content)
            if kind == "settings":
                part.content[:] = [one for one in part.content if name_of(one) in _SETTINGS]
            drop_links_to_nothing(part, package)
            for label in named(part.content, "lvlText"):
                if len(re.findall(r"[^\W\d]", text := attribute(label, "val") or "")) > 1:
                    builder.add_unseen(text, "numbering", partial(set_attribute, label, "val"))
    for part in package.parts.values():
        _without_properties(part, builder, rewriting)
        read_attributes(part, builder, rewriting)
    take_theme(body, package)


def _without_properties(part: PackagePart, builder: RecordBuilder, rewriting: Rewriting) -> None:
    root = part.content
    for comment in named(root, "comment"):
        rewriting.leave_out(PROPERTIES)
        for key in [key for key in comment.attrib if not key.endswith("}id")]:
            del comment.attrib[key]
        comment.set(comment.tag.replace("}comment", "}author"), "Author")
    remove_all(root, *_ABOUT_CONTROLS)
    for wrapper in named(root, "smartTag", "customXml"):
        unwrap(wrapper)
    for control in named(root, "date"):
        control.attrib.clear()
    for form_field in named(root, "ffData"):
        remove_all(form_field, *_IN_FORM_FIELDS)
        for default in form_field.findall("{*}textInput/{*}default"):
            remove(default)
    for embedded in named(root, "object"):  # Its picture shows its text.
        rewriting.leave_out("embedded objects")
        for key in filter(None, (attribute(picture, "id") for picture in named(embedded, "imagedata"))):
            if key in part.links:
                part.links[key] = part.links[key]._replace(target="")


def _written(package: Package, rewriting: Rewriting) -> bytes:
    """Someone's own styles may bear their name."""
    roots = [part.content for part in package.parts.values()]
    own = [style for root in roots for style in root.iterfind("{*}style") if attribute(style, "customStyle")]
    renamed: dict[str, str] = {}
    for style in own:
        remove_all(style, "aliases")
        for name in named(style, "name"):
            if (new := rewriting.identifier(old := attribute(name, "val") or "")) != old:
                set_attribute(name, "val", new)
                renamed[attribute(style, "styleId") or ""] = f"OwnStyle{len(renamed) + 1}"
    for element in (one for root in roots for one in named(root, "style", *_STYLE_NAMES)) if renamed else ():
        key = "styleId" if name_of(element) == "style" else "val"
        if (old := attribute(element, key) or "") in renamed:
            set_attribute(element, key, renamed[old])
    return package.written(rewriting)
