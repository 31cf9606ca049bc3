"""Plain text, and what `--per-sentence` does to any text that is read whole."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from rulener.corpus.documents import Document, GoldDetails, Span
from rulener.documents.sources import InputFile


def read_text(source: InputFile) -> Iterator[Document]:
    if not source.options.per_sentence:
        yield Document(source.name, source.text(), file=source.name)
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            yield Document(f"{source.name}:{number}", line.rstrip("\r\n"), file=source.name, line=number)


def whole_or_lines(
    source: InputFile,
    text: str,
    gold: list[Span] | None = None,
    page_starts: list[int] | None = None,
    name: str | None = None,
    details: GoldDetails | None = None,
) -> Iterator[Document]:
    source.check_size(len(text))
    whole = Document(name or source.name, text, gold, file=source.name, page_starts=page_starts, details=details)
    if not source.options.per_sentence:
        yield whole
        return
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", text), 1):
        if line[1].strip():
            yield _part(replace(whole, line=number), f"{whole.id}:{number}", *line.span(1), source)


def whole_or_sentences(source: InputFile, document: Document) -> Iterator[Document]:
    """For a document that has its own words."""
    if not source.options.per_sentence:
        yield document
        return
    for number, spans in enumerate(document.word_spans or ()):
        start = spans[0][0]
        yield replace(
            _part(document, f"{document.id}:{number + 1}", start, spans[-1][1], source),
            word_spans=[[(first - start, after - start) for first, after in spans]],
            pos=document.pos and [document.pos[number]],
        )


def _part(whole: Document, name: str, start: int, end: int, source: InputFile) -> Document:
    gold = whole.entities
    if gold is not None:
        gold = gold[bisect_left(gold, (start,)) : bisect_left(gold, (end,))]
        if any(span.end > end for span in gold):
            raise source.error("an entity runs on to the next line, so --per-sentence would cut it", whole.line)
        gold = [Span(span.start - start, span.end - start, span.label) for span in gold]
    page = whole.page_at(start)
    starts = [0] * page if page else None
    details = whole.details and whole.details.within(start, end)
    return Document(
        name, whole.text[start:end], gold, file=whole.file, line=whole.line, page_starts=starts, details=details
    )
