"""How what was found differs from the gold, or from what other rules found, with the text around it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import Protocol

from rulener.corpus.documents import Document, Span
from rulener.corpus.scoring import spans_of
from rulener.text.words import Labelled

_CONTEXT = 60  # characters on each side
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SPACE = re.compile(r"\s+")


class Prediction(Labelled, Protocol):
    @property
    def rule(self) -> str: ...


class MistakeKind(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    LABEL = "label"
    SPAN = "span"
    BOTH = "both"
    VALUE = "value"
    MISSED_FACT = "missed fact"
    SPURIOUS_FACT = "spurious fact"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a document within its paragraph, on one line."""

    before: str
    text: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int, width: int = _CONTEXT) -> "Excerpt":
        before = _BLANK_LINE.split(text[max(0, start - width) : start])[-1]
        after = _BLANK_LINE.split(text[end : end + width], 1)[0]
        if len(before) == width and start > width:
            before = "…" + before[before.find(" ") + 1 :]
        if len(after) == width and end + width < len(text):
            after = (after.rpartition(" ")[0] or after) + "…"
        return cls(*(_SPACE.sub(" ", piece) for piece in (before.lstrip(), text[start:end], after.rstrip())))


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity that outlives its document. Gold has no rule."""

    document: str | int
    span: Span
    excerpt: Excerpt
    rule: str = ""
    detail: str = ""
    """The value, or the arguments and values of a fact, that it is shown for."""

    @classmethod
    def of(cls, document: Document, entity: Labelled, rule: str = "", detail: str = "") -> "Mention":
        excerpt = Excerpt.of(document.text, entity.start, entity.end)
        return cls(document.id, Span(entity.start, entity.end, entity.label), excerpt, rule, detail)


@dataclass(frozen=True, slots=True)
class Mistake:
    kind: MistakeKind
    gold: Mention | None
    found: Mention | None
    shown: Mention
    """What was found or, for a miss, the gold."""

    @property
    def labels(self) -> list[str]:
        return sorted({mention.span.label for mention in (self.gold, self.found) if mention})


def find_mistakes(document: Document, found: Sequence[Prediction]) -> list[Mistake]:
    """Each wrong entity with the gold that it overlaps most, and the gold that is left, in the order of the text."""
    gold = set(document.entities or ())
    unmatched = sorted(gold - spans_of(found))
    reach = list(accumulate((span.end for span in unmatched), max))
    mistakes, explained = [], set()
    for entity in found:
        if (entity.start, entity.end, entity.label) in gold:
            continue
        mention = Mention.of(document, entity, entity.rule)
        nearby = unmatched[bisect_left(reach, entity.start + 1) : bisect_left(unmatched, (entity.end,))]
        meant = max(nearby, key=lambda span: min(span.end, entity.end) - max(span.start, entity.start), default=None)
        explained.add(meant)
        mistakes.append(Mistake(_kind(meant, mention.span), meant and Mention.of(document, meant), mention, mention))
    missed = (Mention.of(document, span) for span in unmatched if span not in explained)
    mistakes += (Mistake(MistakeKind.MISSED, mention, None, mention) for mention in missed)
    return sorted(mistakes, key=lambda mistake: mistake.shown.span)


def _kind(gold: Span | None, found: Span) -> MistakeKind:
    if gold is None:
        return MistakeKind.SPURIOUS
    if gold.label == found.label:
        return MistakeKind.SPAN
    return MistakeKind.LABEL if gold[:2] == found[:2] else MistakeKind.BOTH


class Effect(StrEnum):
    GAINED = "gained"
    LOST = "lost"
    NEW_MISTAKE = "new mistakes"
    FIXED_MISTAKE = "mistakes gone"


def find_changes(
    document: Document, old: Sequence[Prediction], new: Sequence[Prediction]
) -> Iterator[tuple[Effect, Mention]]:
    """The entities that only one of two rule sets found, and whether that was for the better."""
    gold = set(document.entities or ())
    sides = [(new, old, Effect.GAINED, Effect.NEW_MISTAKE), (old, new, Effect.LOST, Effect.FIXED_MISTAKE)]
    for entities, others, if_right, if_wrong in sides:
        shared = spans_of(others)
        for entity in entities:
            if (span := (entity.start, entity.end, entity.label)) not in shared:
                yield if_right if span in gold else if_wrong, Mention.of(document, entity, entity.rule)
