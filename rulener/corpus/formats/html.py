"""Web pages: the text that a browser shows, or only the article."""

import re
import warnings
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from rulener.corpus.documents import Document
from rulener.corpus.formats import superscripts
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details", "dialog", "div"}
    | {"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"}
    | {"hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td"}
    | {"textarea", "th", "tr", "ul"}
)
_UNSEEN = frozenset(
    ["script", "style", "template", "noscript", "iframe", "title", "desc", "metadata", "datalist", "rt", "rp"]
)
_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<([a-zA-Z][\w:-]*+)(?:/|\s[^<>]*+(?<=[\s\"']/))>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")


def read_html(source: InputFile) -> Iterator[Document]:
    from w3lib.encoding import html_body_declared_encoding

    declared = html_body_declared_encoding(source.head)
    # --encoding overrules a page that is named beside it; in a folder it is for the files that declare nothing.
    if declared and not declared.startswith("utf") and (source.encoding == "utf-8" or not source.is_named):
        source.encoding = declared
    page = source.text()
    text = _article(page, source) if source.options.main_content else visible_text(page)
    yield from whole_or_lines(source, re.sub("\n+", "\n", text) if source.options.per_sentence else text)


def _article(page: str, source: InputFile) -> str:
    # What trafilatura imports for downloading warns of proxies, which reading a file never uses.
    with needs_extra("documents", source.name), warnings.catch_warnings(action="ignore"):
        import trafilatura

    # trafilatura would keep what a browser hides, and join a footnote's mark to its word.
    tree = _parsed(page)
    for node in tree.css("[hidden], [style]"):
        if _is_hidden(node.attributes):
            node.decompose(recursive=False)
    for node in tree.css("sup"):
        node.insert_before(superscripts.START)
        node.insert_after(superscripts.END)
    article = trafilatura.extract(tree.html or "", output_format="html", include_comments=False)
    if text := visible_text(article or ""):
        return text
    if text := visible_text(page):
        source.warn("no article was found in this page, so all of it is read")
    return text


def _parsed(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    # To an HTML parser, XHTML's `<script/>` is never closed, and takes the rest of the page with it.
    html = _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1].lower() == "br" else f"{tag[0][:-2]}></{tag[1]}>", html)
    if html.lstrip().startswith("<?xml"):
        html = _CDATA.sub(lambda section: escape(section[1]), html)
    return LexborHTMLParser(html)


def visible_text(html: str) -> str:
    """What a browser shows of a page, with a blank line after each block."""
    pieces: list[str] = []
    # A stack, as pages nest deeper than Python recurses. A string on it is the end of an element.
    stack: list[tuple[LexborNode | str | None, bool]] = [(_parsed(html).body, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None or isinstance(node, str):
            pieces.append(node or "")
            continue
        stack.append((node.next, preformatted))
        tag = node.tag
        if tag == "-text":
            text = node.text()
            pieces.append(text if preformatted else _HTML_SPACE.sub(" ", text))
        elif tag == "br":
            pieces.append("\n")
        elif tag not in _UNSEEN and tag != "-comment" and not _is_hidden(node.attributes):
            if tag in _BLOCKS:
                pieces.append("\n\n")
                stack.append(("\n\n", False))
            elif tag == "sup":
                pieces.append(superscripts.START)
                stack.append((superscripts.END, False))
            stack.append((node.first_child, preformatted or tag == "pre"))
    lines = (re.sub(" {2,}", " ", line).strip() for line in superscripts.set_apart("".join(pieces)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
