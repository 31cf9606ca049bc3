"""The corpus as induction keeps it: in memory, without repeats, and either all with labels or all without."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import regex

from rulener.corpus import Document, InputWarning
from rulener.errors import InputError
from rulener.matching import TaggedSpan

_LABEL = regex.compile(r"[A-Z][A-Z0-9_]*")


def gather(documents: Iterable[Document], *, raw: bool, pos: bool) -> list[Document]:
    """A repeat is left out, as it would vouch for its twin. Each document gets its number as its id."""
    texts: dict[str, Document] = {}
    for number, document in enumerate(documents):
        if not document.text.strip():
            continue
        if pos and not (document.pos and document.word_spans):
            raise InputError("--pos needs a column corpus with parts of speech", document.file, document.line)
        document = document if pos else replace(document, word_spans=None, pos=None)
        document = replace(document, id=number, entities=None, details=None) if raw else replace(document, id=number)
        for part in document.annotated_parts():
            texts.setdefault(part.text, part)
    labels = {span.label: one for one in reversed(texts.values()) for span in one.entities or ()}
    if bare := next((one for one in texts.values() if one.entities is None), None):
        if labels:
            reason = f"this has no labels, but {next(iter(labels.values())).file} has; leave it out, or ignore them all"
            raise InputError(f"{reason} with --raw", bare.file, bare.line)
        return [replace(one, entities=None) for one in texts.values()]
    for label, document in labels.items():
        if not is_label(label):
            warnings.warn(f"{document.file}: no rule can have the label {label!r}", InputWarning, stacklevel=2)
    return list(texts.values())


def pos_of(document: Document) -> list[TaggedSpan] | None:
    words, tags = chain.from_iterable(document.word_spans or ()), chain.from_iterable(document.pos or ())
    return [(*span, tag) for span, tag in zip(words, tags, strict=True)] if document.pos else None


def is_label(label: str) -> bool:
    return bool(_LABEL.fullmatch(label))
