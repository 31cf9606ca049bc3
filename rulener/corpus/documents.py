"""What every reader yields."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from rulener.errors import RuleError

_IN_DOCUMENT = "; this happened in the document"


class Span(NamedTuple):
    """An entity that a corpus marks, in code points of its document's text."""

    start: int
    end: int
    label: str


Offsets = tuple[int, int]


class GoldFact(NamedTuple):
    start: int
    end: int
    label: str
    arguments: Mapping[str, Offsets]
    values: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class GoldDetails:
    """What some gold says beside its entities."""

    values: Mapping[Offsets, Mapping[str, Any]]
    facts: Sequence[GoldFact] = ()
    unannotated: Sequence[Offsets] = ()
    """In order: the stretches of which it does not say whether they are entities."""

    def within(self, start: int, end: int) -> "GoldDetails":
        """Those of a part of the text, counted from its start."""

        def moved(span: Offsets) -> Offsets:
            return max(span[0], start) - start, min(span[1], end) - start

        return GoldDetails(
            {moved(span): values for span, values in self.values.items() if start <= span[0] and span[1] <= end},
            [
                GoldFact(*moved(fact[:2]), fact.label, {k: moved(v) for k, v in fact.arguments.items()}, fact.values)
                for fact in self.facts
                if start <= fact.start and fact.end <= end
            ],
            [moved(span) for span in self.unannotated if start < span[1] and span[0] < end],
        )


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
    details: GoldDetails | None = None

    def is_annotated(self, start: int, end: int) -> bool:
        """Whether the gold says of all these characters if they are an entity."""
        gaps = self.details.unannotated if self.details else ()
        before = bisect_left(gaps, (end,))
        return not before or gaps[before - 1][1] <= start

    def annotated_parts(self) -> Iterator["Document"]:
        """The document without its unannotated stretches, which a learner must not take for text without names."""
        if not (self.details and self.details.unannotated):
            yield self
            return
        edges = [0, *(edge for gap in self.details.unannotated for edge in gap), len(self.text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if self.text[start:end].strip():
                gold = self.entities or []
                gold = gold[bisect_left(gold, (start,)) : bisect_left(gold, (end,))]
                own = [Span(span.start - start, span.end - start, span.label) for span in gold if span.end <= end]
                yield replace(self, text=self.text[start:end], entities=own, word_spans=None, pos=None, details=None)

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


def span_around(spans: Collection[Offsets]) -> Offsets:
    return min(spans)[0], max(end for _, end in spans)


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
