"""Gold as `[Ada Brandt](PER)`, the way that examples and `tag --format inline` write it."""

import re
from collections.abc import Iterator

from rulener.corpus.documents import Document, Span, trimmed
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.sources import InputFile

_MARK = re.compile(r"\[((?:[^\[\]]++|\[[^\[\]]*+\](?!\([A-Z]))++)\]\(([A-Z][A-Z0-9_]*)\)")


def unmarked(marked: str) -> tuple[str, list[Span]]:
    """The text of `[Anna](PER) sings`, and the spans that it marks."""
    pieces, spans, length = _MARK.split(marked), [], 0
    for before, name, label in zip(pieces[0::3], pieces[1::3], pieces[2::3], strict=False):
        start = length + len(before)
        spans.append(Span(start, length := start + len(name), label))
    del pieces[2::3]
    return "".join(pieces), spans


def read_inline(source: InputFile) -> Iterator[Document]:
    text, spans = unmarked(source.text())
    return whole_or_lines(source, text, trimmed(text, spans) if source.options.gold else None)
