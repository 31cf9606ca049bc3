"""The corpus as induction keeps it: in memory, without repeats, in pieces the size of an article."""

import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from rulener.corpus.documents import Document, Span
from rulener.corpus.sources import InputWarning
from rulener.errors import InputError
from rulener.matching import TaggedSpan

LONGEST = 20_000  # characters; one long file must still give several documents to hold out
_SAMPLED = 8_000_000  # characters
_BREAKS = [regex.compile(f"(?r){gap}") for gap in (r"\n\s*\n", r"(?<=[.!?])\s", r"\s")]
_LABEL = regex.compile(r"[A-Z][A-Z0-9_]*")


@dataclass(frozen=True, slots=True)
class CorpusText:
    text: str
    gold: list[Span] | None = None
    pos: list[TaggedSpan] | None = None


def gather(documents: Iterable[Document], *, raw: bool, pos: bool) -> list[CorpusText]:
    """Either all texts have gold, or none has. A repeat is left out, as it would vouch for its twin."""
    texts: dict[str, CorpusText] = {}
    bare: Document | None = None
    labels: dict[str, Document] = {}
    for document in documents:
        if not document.text.strip():
            continue
        if pos and not (document.pos and document.word_spans):
            raise InputError("--pos needs a column corpus with parts of speech", document.file, document.line)
        if document.entities is None:
            bare = bare or document
        for span in () if raw else document.entities or ():
            labels.setdefault(span.label, document)
        for piece in _pieces(document, pos):
            texts.setdefault(piece.text, piece)
    if not labels:
        return [CorpusText(text.text, None, text.pos) for text in texts.values()]
    if bare:
        reason = f"this has no labels, but {next(iter(labels.values())).file} has; leave it out, or ignore them all"
        raise InputError(f"{reason} with --raw", bare.file, bare.line)
    for label, document in labels.items():
        if not is_label(label):
            warnings.warn(f"{document.file}: no rule can have the label {label!r}", InputWarning, stacklevel=2)
    return list(texts.values())


def sample_of(texts: Sequence[CorpusText]) -> Sequence[CorpusText]:
    """Enough of a large corpus to count its words."""
    return texts[:: sum(len(text.text) for text in texts) // _SAMPLED + 1]


def is_label(label: str) -> bool:
    return bool(_LABEL.fullmatch(label))


def _pieces(document: Document, with_pos: bool) -> Iterator[CorpusText]:
    text, gold, start = document.text, document.entities or [], 0
    sentences = zip(document.word_spans or (), document.pos or (), strict=True) if with_pos else ()
    tags = [(*span, tag) for spans, row in sentences for span, tag in zip(spans, row, strict=True)]
    while start < len(text):
        end = len(text) if len(text) - start <= LONGEST else _border(text, start)
        spans = _within(gold, start, end)
        end = max([end, *(start + span[1] for span in spans)])
        yield CorpusText(
            text[start:end], [Span(*span) for span in spans], _within(tags, start, end) if with_pos else None
        )
        start = end


def _border(text: str, start: int) -> int:
    found = (gap.search(text, start + LONGEST // 4, start + LONGEST // 2) for gap in _BREAKS)
    return next((gap.end() for gap in found if gap), start + LONGEST // 2)


def _within(spans: list[Span] | list[TaggedSpan], start: int, end: int) -> list[TaggedSpan]:
    own = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
    return [(first - start, after - start, label) for first, after, label in own]
