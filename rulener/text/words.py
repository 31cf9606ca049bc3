"""Between text that is already cut into words and the running text that the engine tags."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Protocol

_CLOSING_PUNCTUATION = ".,;:!?…)]}”"


class Labelled(Protocol):
    """A labelled stretch of text: an entity that the engine found, or one from a corpus."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def label(self) -> str: ...


def running_text(
    sentences: Sequence[Sequence[str]], gaps: Sequence[Sequence[str] | None] = ()
) -> tuple[str, list[list[tuple[int, int]]]]:
    """The text and the span of every word: single spaces, closing punctuation attached, blank lines between.

    Where a sentence's own spacing is known, `gaps` has what stands before each of its words.
    """
    pieces: list[str] = []
    word_spans: list[list[tuple[int, int]]] = []
    end = 0
    for words, known in zip_longest(sentences, gaps):
        spans: list[tuple[int, int]] = []
        for word in words:
            if known:
                gap = known[len(spans)]
            else:
                gap = "\n\n" if not spans else " " if word.strip(_CLOSING_PUNCTUATION) else ""
            start = end + len(gap) if pieces else 0
            end = start + len(word)
            pieces.append(gap + word if pieces else word)
            spans.append((start, end))
        word_spans.append(spans)
    return "".join(pieces), word_spans


def iob2_tags(word_spans: Sequence[Sequence[tuple[int, int]]], entities: Iterable[Labelled]) -> list[list[str]]:
    """One tag a word. A word that an entity covers in part gets its tag; of two such entities, the first has it."""
    tags = [["O"] * len(spans) for spans in word_spans]
    words = [
        (*span, row, index) for spans, row in zip(word_spans, tags, strict=True) for index, span in enumerate(spans)
    ]
    ends = [word[1] for word in words]
    for entity in sorted(entities, key=lambda entity: entity.start):
        inside = False
        for number in range(bisect_right(ends, entity.start), len(words)):
            start, _, row, index = words[number]
            if start >= entity.end:
                break
            free = row[index] == "O"
            if free:
                row[index] = f"{'I' if inside and index else 'B'}-{entity.label}"
            inside = free
    return tags
