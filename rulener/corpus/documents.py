"""What every reader yields."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple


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
