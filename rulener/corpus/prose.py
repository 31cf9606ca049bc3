"""Plain text and HTML: a file is a document."""

import re
from collections.abc import Iterable, Iterator

from rulener.corpus.documents import Document
from rulener.corpus.sources import InputFile

_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details", "dialog", "div"}
    | {"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"}
    | {"hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td"}
    | {"textarea", "th", "tr", "ul"}
)
_UNSEEN = frozenset(["script", "style", "template", "noscript", "iframe", "title", "desc", "metadata", "datalist"])
_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")


def read_text(source: InputFile) -> Iterator[Document]:
    if source.options.per_sentence:
        yield from _each_line(source, source.lines())
    else:
        yield Document(source.name, source.text(), file=source.name)


def read_html(source: InputFile) -> Iterator[Document]:
    text = visible_text(source.text())
    if source.options.per_sentence:
        yield from _each_line(source, filter(None, text.split("\n")))
    else:
        yield Document(source.name, text, file=source.name)


def _each_line(source: InputFile, lines: Iterable[str]) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Document(f"{source.name}:{number}", line.rstrip("\r\n"), file=source.name, line=number)


def visible_text(html: str) -> str:
    """What a browser shows of a page, with a blank line after each block."""
    from selectolax.lexbor import LexborHTMLParser, LexborNode

    pieces: list[str] = []
    # A stack, as pages nest deeper than Python recurses. A string on it is the end of a block.
    stack: list[tuple[LexborNode | str | None, bool]] = [(LexborHTMLParser(html).body, False)]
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
            stack.append((node.first_child, preformatted or tag == "pre"))
    lines = (re.sub(" {2,}", " ", line).strip() for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
