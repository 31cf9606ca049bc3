"""The corpus as induction keeps it: in memory, without repeats, in pieces the size of an article."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import regex

from rulener.corpus.documents import Document, Span
from rulener.corpus.sources import InputWarning
from rulener.errors import InputError
from rulener.learn import holdout
from rulener.matching import TaggedSpan

FOLDS = holdout.FOLDS
_SAMPLED = 8_000_000  # characters
_LABEL = regex.compile(r"[A-Z][A-Z0-9_]*")


@dataclass(frozen=True, slots=True)
class CorpusText:
    text: str
    gold: list[Span] | None = None
    pos: list[TaggedSpan] | None = None
    fold: int = 0

    @classmethod
    def of(cls, document: Document, fold: int = 0) -> "CorpusText":
        words, tags = chain.from_iterable(document.word_spans or ()), chain.from_iterable(document.pos or ())
        pos = [(*span, tag) for span, tag in zip(words, tags, strict=True)] if document.pos else None
        return cls(document.text, document.entities, pos, fold)

    def document(self) -> Document:
        if not self.pos:
            return Document("", self.text, self.gold)
        return Document("", self.text, self.gold, [[span[:2] for span in self.pos]], [[span[2] for span in self.pos]])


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
        for passage in holdout.passages([document if pos else replace(document, word_spans=None, pos=None)]):
            texts.setdefault(passage.text, CorpusText.of(passage))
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


def dealt(texts: Iterable[CorpusText]) -> list[CorpusText]:
    """The texts fold by fold. Where there are only a few, they are cut into more."""
    folds = holdout.folds([text.document() for text in texts], FOLDS)
    return [CorpusText.of(document, fold) for fold, documents in enumerate(folds) for document in documents]
