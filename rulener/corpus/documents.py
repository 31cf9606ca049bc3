"""What every reader yields."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rulener.errors import RuleError

_IN_DOCUMENT = "; this happened in the document"


class Span(NamedTuple):
    """An entity that a corpus marks, in code points of its document's text."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Document:
    id: str | int
    text: str
    entities: list[Span] | None = None
    """The gold, by start; `None` where the corpus has none, or it was not asked for."""
    word_spans: list[list[tuple[int, int]]] | None = None
    """For a column corpus, its own words: one list a sentence."""
    pos: list[list[str]] | None = None
    """Parts of speech, shaped like `word_spans`."""
    file: str = ""
    line: int | None = None
    page_starts: list[int] | None = None
    """For a PDF, the offset in `text` at which each page starts."""

    def page_at(self, offset: int) -> int | None:
        """The page of a PDF that has this character, counting from 1."""
        return None if self.page_starts is None else bisect_right(self.page_starts, offset)

    def words(self) -> list[list[str]] | None:
        if self.word_spans is None:
            return None
        return [[self.text[start:end] for start, end in spans] for spans in self.word_spans]


def trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    """Gold in order, without the white space that an annotator's mouse took in."""
    found = set()
    for start, end, label in spans:
        marked = text[start:end]
        if words := marked.strip():
            start += len(marked) - len(marked.lstrip())
            found.add(Span(start, start + len(words), label))
    return sorted(found)


@lru_cache(maxsize=1024)
def rule_label(label: str) -> str:
    """A corpus's label as a rule would write it: `creative-work` is `CREATIVE_WORK`."""
    return re.sub(r"[\s-]+", "_", label.strip()).upper()


def naming(document: Document | None, error: RuleError) -> RuleError:
    """An error from tagging, such as a regular expression that ran too long, with the document that caused it."""
    if document is None or _IN_DOCUMENT in error.reason:
        return error
    where = f"{document.file}{f':{document.line}' if document.line else ''}"
    name = document.id if str(document.id).startswith(document.file) else f"{document.id!r:.80} ({where})"
    return RuleError(f"{error.reason}{_IN_DOCUMENT} {name}", error.place)
