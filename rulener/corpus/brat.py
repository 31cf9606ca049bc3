"""brat's standoff format: a text in `NAME.txt`, and its entities in `NAME.ann`."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from rulener.corpus.documents import Document, Span, rule_label, trimmed
from rulener.corpus.sources import InputFile
from rulener.errors import InputError

_ENTITY = re.compile(r"T\w*\s+(\S+)\s+(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_OTHER_ANNOTATION = re.compile(r"[REAMN]\d+\s|[#*]")


def sibling(path: str, suffix: str) -> str | None:
    """The other file of the pair, if it exists."""
    stem = os.path.splitext(path)[0]
    return next(filter(os.path.isfile, [stem + suffix, stem + suffix.upper()]), None)


def read_brat(source: InputFile) -> Iterator[Document]:
    annotations = sibling(source.path, ".ann")
    if annotations is None or annotations == source.path:
        raise source.error("a brat document is two files side by side, NAME.txt and NAME.ann; one is missing")
    text, gold = source.text(), None
    if source.options.gold:
        text, gold = _annotated(text, InputFile(annotations, source.options))
    if not source.options.per_sentence:
        yield Document(source.name, text, gold, file=source.name)
        return
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", text), 1):
        if line[1].strip():
            own = None if gold is None else _within(gold, *line.span(1), source, number)
            yield Document(f"{source.name}:{number}", line[1], own, file=source.name, line=number)


def _within(gold: list[Span], start: int, end: int, source: InputFile, line: int) -> list[Span]:
    spans = gold[bisect_left(gold, (start,)) : bisect_left(gold, (end,))]
    if any(span.end > end for span in spans):
        raise source.error("an entity runs on to the next line, so --per-sentence would cut it", line)
    return [Span(span.start - start, span.end - start, span.label) for span in spans]


def _annotated(text: str, annotations: InputFile) -> tuple[str, list[Span]]:
    lines = list(annotations.lines())
    try:
        return text, _spans(text, lines, annotations)
    except InputError:
        if "\r\n" not in text:
            raise
    # Git and editors on Windows change the line ends after the offsets were taken.
    text = text.replace("\r\n", "\n")
    return text, _spans(text, lines, annotations)


def _spans(text: str, lines: list[str], source: InputFile) -> list[Span]:
    spans = set()
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or _OTHER_ANNOTATION.match(line):
            continue
        entity = _ENTITY.fullmatch(line)
        if not entity:
            raise source.error("expected an annotation such as 'T1<tab>PER 0 4<tab>Anna'", number)
        label, offsets, spelt = entity.groups()
        fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
        if not all(start < end <= len(text) for start, end in fragments):
            raise source.error(f"{offsets} is not within the text, which has {len(text)} characters", number)
        found = " ".join(text[start:end] for start, end in fragments)
        if spelt and (found.split() != spelt.split() or len(found) < len(spelt.strip())):
            raise source.error(f"{spelt[:60]!r} is not at {offsets}, where the text has {found[:60]!r}", number)
        spans.add(Span(min(fragments)[0], max(fragments)[1], rule_label(label)))
    return trimmed(text, spans)
