"""Web pages. The text is what a browser shows; a page that is written back keeps its structure and styles."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from html import escape
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rulener.documents.fields import PICTURES, PROPERTIES, Record, Rewriting, encoded, is_encoded_file, text_of
from rulener.documents.pictures import COVER, kept_picture
from rulener.documents.prose import Prose, RecordBuilder, Stretch
from rulener.documents.sources import InputFile


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BLOCKS = _words("""address article aside blockquote button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary
    table td text textarea th tr ul xmp""")
_UNSEEN = _words("head title desc datalist")
_NO_TEXT = _words("script style template noscript iframe metadata rt rp noembed noframes")
_LEFT_OUT = {
    **dict.fromkeys(["script", "template", "noscript"], "scripts"),
    **dict.fromkeys(
        ["iframe", "frame", "embed", "param", "source", "track", "noembed", "noframes"], "embedded objects"
    ),
    **dict.fromkeys(["base", "metadata"], PROPERTIES),
    **dict.fromkeys(["rt", "rp"], "ruby readings"),
    "-comment": "comments in the markup",
}
_DRAWN = _words("path polyline polygon line image use")
_LAYOUT = _words("""align alink bgcolor border cellpadding cellspacing charset checked clear color cols colspan coords
    cx cy d dir disabled dx dy face fill frame height hidden hspace http-equiv lang link media method multiple nowrap
    open points r readonly rel role rows rowspan rules rx ry scope selected shape size span start stroke stroke-width
    tabindex target transform type valign viewBox viewbox vlink vspace width x x1 x2 xml:lang y y1 y2""")
_IDENTIFIERS = _words("id class name for form headers list aria-labelledby aria-describedby aria-controls")
_NAMES_OF_A_CONTROL = ("name", "id", "aria-label", "placeholder")
_LINKS = _words("href xlink:href action formaction cite longdesc")
_SOURCES = _words("src srcset poster background data ping")

_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<([a-zA-Z][\w:-]*+)(?:/|\s[^<>]*+(?<=[\s\"']/))>")
_VOID = re.compile(r"""<(?:area|br|col|hr|img|input|link|meta|wbr)\b(?:[^>"]|"[^"]*+")*+""")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_HTML_SPACE = re.compile(r"[\t\r\n\f ]{2,}|[\t\r\n\f]")
_CSS_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_CSS_FILE = re.compile(rf"@import[^;]*+;?|(?:url|image-set)\(\s*+(?:{_CSS_STRING}|[^)])*+\)", re.IGNORECASE)
# Fonts are named by strings too. Any other string with a word in it is text that the page shows, or a property.
_CSS_TEXT = re.compile(rf"((?<![\w-])font(?:-family)?\s*+:[^;}}]*+)|{_CSS_STRING}", re.IGNORECASE)
_CSS_NAME = re.compile(r"(?<![\w-])--[\w-]++|[.#][\w-]++(?=[^{};]{0,1000}+\{)")
_WIDEST_CELL = 100  # columns that one cell may span; HTML allows 1,000


def records(source: InputFile) -> Iterator[Record]:
    page = source.markup()
    is_xhtml = page.lstrip().startswith("<?xml") or source.path.lower().endswith(".xhtml")
    builder = RecordBuilder()
    serialised = read_page(page, builder, source.rewriting)

    def written() -> list[bytes]:
        html = serialised()
        return [encoded(_VOID.sub(r"\g<0>/", html).replace("&nbsp;", "&#160;") if is_xhtml else html)]

    yield builder.record(written)


def visible_text(html: str) -> str:
    """What a browser shows of a page, with a blank line after each block."""
    read_page(html, builder := RecordBuilder(), None)
    return text_of([builder.record(list)])


def parsed(html: str) -> LexborHTMLParser:
    # To an HTML parser, XHTML's `<script/>` is never closed, and takes the rest of the page with it.
    html = _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1].lower() == "br" else f"{tag[0][:-2]}></{tag[1]}>", html)
    if html.lstrip().startswith("<?xml"):
        html = _CDATA.sub(lambda section: escape(section[1]), html)
    return LexborHTMLParser(html)


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))


def read_page(
    html: str, builder: RecordBuilder, rewriting: Rewriting | None, *, is_shown: bool = True
) -> Callable[[], str]:
    """Adds the page's fields to the builder. The result gives the page, once the changes have been made."""
    tree = parsed(html)
    root = tree.root
    markup = _Markup(tree, builder, rewriting) if rewriting else None
    shown, unseen = Prose(is_shown=is_shown), Prose("title or hidden text", is_shown=False)
    tables: list[_Grid] = []

    def end_cell(prose: Prose, start: int, node: LexborNode) -> None:
        tables[-1].add(Stretch(start, prose.position) if prose is shown else None, node)

    # A stack, as pages nest deeper than Python recurses. A function on it is the end of an element.
    stack: list[tuple[LexborNode | Callable[[], object] | None, Prose, bool, bool]] = [(root, shown, False, False)]
    while stack:
        node, prose, is_verbatim, is_raised = stack.pop()
        if not isinstance(node, LexborNode):
            if node:
                node()
            continue
        if (following := node.next) and node is not root:
            stack.append((following, prose, is_verbatim, is_raised))
        tag = node.tag or "-comment"
        if tag == "-text":
            text = node.text() if is_verbatim else _HTML_SPACE.sub(" ", node.text())
            prose.add(text, partial(_put, node) if markup else None, is_raised=is_raised, collapses=not is_verbatim)
            continue
        if (markup and not markup.keeps(node, tag)) or tag in _NO_TEXT or tag[0] == "-":
            continue
        if tag == "br":
            prose.end_line()
            continue
        if is_unseen := tag in _UNSEEN or is_hidden(node.attributes):
            if not markup:
                continue
            prose = unseen
        if markup and tag in ("table", "dl"):
            tables.append(_Grid())
            stack.append((lambda: shown.add_table(tables.pop().rows, markup.is_cue), prose, False, False))
        elif tables and tag in ("tr", "dt"):
            tables[-1].rows.append([])
        if is_unseen or tag in _BLOCKS:
            prose.end_paragraph()
            if tables and tag in ("td", "th", "dt", "dd"):
                stack.append((partial(end_cell, prose, prose.position, node), prose, False, False))
            stack.append((prose.end_paragraph, prose, False, False))
        stack.append((node.first_child, prose, is_verbatim or tag in ("pre", "textarea"), is_raised or tag == "sup"))
    # The text comes first, so that aliases are numbered in the order of reading.
    builder.add_prose(shown)
    builder.add_prose(unseen)
    return markup.finished(tree) if markup else lambda: html


class _Grid:
    """The cells of a table, each in its column. A list of terms and their descriptions is one too."""

    def __init__(self) -> None:
        self.rows: list[list[Stretch | None]] = []
        self._taken_until: dict[int, int] = {}

    def add(self, cell: Stretch | None, node: LexborNode) -> None:
        if not self.rows:
            return
        row, (across, down) = self.rows[-1], (_span(node.attributes.get(name)) for name in ("colspan", "rowspan"))
        while self._taken_until.get(len(row), 0) > len(self.rows):
            row.append(None)
        for own in [cell, *[None] * (min(across, _WIDEST_CELL) - 1)]:
            self._taken_until[len(row)] = len(self.rows) + down
            row.append(own)


def _span(value: str | None) -> int:
    return int(value[:5]) if value and value.isdecimal() else 1


def _put(node: LexborNode, text: str) -> None:
    if text:
        node.replace_with(text)
    else:
        node.decompose()


class _Markup:
    """All of a page but its text: what is left out, and the attributes that are fields."""

    def __init__(self, tree: LexborHTMLParser, builder: RecordBuilder, rewriting: Rewriting) -> None:
        self._builder, self._rewriting, self.is_cue = builder, rewriting, rewriting.is_cue
        self._unseen: list[tuple[str, str, Callable[[str], object], str]] = []
        self._at_the_end: list[Callable[[], object]] = []
        labels = tree.css("label[for]")
        self._labels = {label.attributes["for"]: label.text().strip(" :*\n") for label in labels}

    def keeps(self, node: LexborNode, tag: str) -> bool:
        attributes = {} if tag[0] == "-" else node.attributes
        left_out = _LEFT_OUT.get(tag)
        if tag in _DRAWN and not self._rewriting.keep_pictures:
            left_out = PICTURES
        elif tag == "meta" and attributes.get("name") != "viewport":
            left_out = PROPERTIES if "name" in attributes or "property" in attributes else ""
        elif tag == "link" and attributes.get("rel") != "stylesheet":
            left_out = ""
        elif tag == "style":
            self._at_the_end += (partial(self._restyle, child) for child in node.iter(include_text=True))
        if left_out is not None:
            if left_out:
                self._rewriting.leave_out(left_out)
            self._at_the_end.append(node.decompose)
            return False
        for name, value in attributes.items():
            if value and name not in _LAYOUT and not name.startswith("xmlns") and (tag, name) != ("meta", "content"):
                self._read(node, name, value)
        if any(name.startswith("data-") for name in attributes):
            self._at_the_end.append(partial(self._drop_named_attributes, node))
        return True

    def _read(self, node: LexborNode, name: str, value: str) -> None:
        rewriting, put = self._rewriting, partial(node.attrs.__setitem__, name)
        remove = partial(node.attrs.__delitem__, name)
        if name == "style":
            self._at_the_end.append(lambda: put(self._css(value)))
        elif name in _IDENTIFIERS or (name in _LINKS and value.startswith("#")):
            self._at_the_end.append(lambda: put(rewriting.identifier(unquote(value))))
        elif name.startswith("on") or value.lstrip().lower().startswith("javascript:"):
            rewriting.leave_out("scripts")
            self._at_the_end.append(remove)
        elif name == "src" and node.tag in ("img", "input"):
            self._at_the_end.append(lambda: put(self._picture(value)))
        elif name in _SOURCES or is_encoded_file(value):
            rewriting.leave_out(PICTURES if name in ("srcset", "poster", "background") else "embedded objects")
            self._at_the_end.append(remove)
        elif name in _LINKS:
            self._unseen.append((unquote(value), "link", lambda _: remove(), ""))
        else:
            title = name.removeprefix("data-") * name.startswith("data-")
            self._unseen.append((value, "attribute", put, self._label_of(node) if name == "value" else title))

    def _label_of(self, control: LexborNode) -> str:
        attributes, parent = control.attributes, control.parent
        around = parent.text().strip(" :*\n") if parent and parent.tag == "label" else ""
        titles = (self._labels.get(attributes.get("id")), around, *map(attributes.get, _NAMES_OF_A_CONTROL))
        return next((title for title in titles if title and self.is_cue(title)), "")

    def _drop_named_attributes(self, node: LexborNode) -> None:
        for name in [name for name in node.attributes if name.startswith("data-")]:
            if self._rewriting.identifier(name) != name:
                del node.attrs[name]

    def _picture(self, address: str) -> str:
        content = address.partition(";base64,")[2]
        if self._rewriting.keep_pictures and not address.lstrip().lower().startswith("data:"):
            return self._rewriting.identifier(unquote(address))
        data = b""
        with suppress(ValueError):
            data = b64decode(content)
        picture, kind = kept_picture(data, self._rewriting) or (COVER, "png")
        return f"data:image/{kind};base64,{b64encode(picture).decode()}"

    def _restyle(self, text: LexborNode) -> None:
        _put(text, self._css(text.text()))

    def _css(self, css: str) -> str:
        css, files = _CSS_FILE.subn(lambda found: "none" * (found[0][0] != "@"), _CSS_COMMENT.sub("", css))
        if files:
            self._rewriting.leave_out("files that styles refer to")
        css = _CSS_TEXT.sub(
            lambda found: found[0] if found[1] or not re.search(r"(?<![\\\w])\w\w", found[0]) else '""', css
        )
        return _CSS_NAME.sub(lambda found: self._rewriting.identifier(found[0]), css)

    def finished(self, tree: LexborHTMLParser) -> Callable[[], str]:
        for unseen in self._unseen:
            self._builder.add_unseen(*unseen)

        def serialised() -> str:
            for step in self._at_the_end:
                step()
            # Comments may stand outside the root, so that alone is taken.
            whole = tree.html or ""
            doctype = re.match(r"(?:<!--.*?-->)*+<!DOCTYPE", whole, re.DOTALL)
            if "<!--" in whole:
                self._rewriting.leave_out(_LEFT_OUT["-comment"])
            page = re.sub(r"<head\b[^>]*>", r'\g<0><meta charset="utf-8">', tree.root.html or "", count=1)  # type: ignore[union-attr]
            return "<!DOCTYPE html>\n" * bool(doctype) + page + "\n"

        return serialised
