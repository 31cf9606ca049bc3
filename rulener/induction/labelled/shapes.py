"""The spans that a rule can mark: a word or a few, a run of words, or an entity with what stands beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from rulener.induction.instances import NONE, Array
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.word_classes import WordClasses, WordRun

LONGEST = 16  # tokens
_LONGEST_REMEMBERED = 6


class PartKind(Enum):
    TOKEN = auto()
    ENTITY = auto()
    RUN = auto()
    """Words of one class that are in no entity."""
    JOINED = auto()
    """Such words and entities, as one run."""
    SEEN = auto()
    HYPHEN = auto()


class ShapePart(NamedTuple):
    """One item of a shape. `after` has, for each token at which it can start, the token after its end; else 0."""

    kind: PartKind
    pattern: str
    after: Array
    run: WordRun | None = None


@dataclass(frozen=True)
class SpanShape:
    """`label` is the only one that it is for, if it is made from one label's words."""

    parts: Sequence[ShapePart]
    label: int = NONE

    def spans(self) -> tuple[Array, Array, Array]:
        """The first token of each match, the first of its second part, and the token after its last."""
        first = np.flatnonzero(self.parts[0].after).astype(np.int32)
        after = second = self.parts[0].after[first]
        for part in self.parts[1:]:
            after = part.after[after]
        is_kept = (after > 0) & (after - first <= LONGEST)
        return first[is_kept], second[is_kept], after[is_kept]


class Shapes:
    """The shapes of one phase, which depend on the entities of those before it."""

    def __init__(self, classes: WordClasses, markup: Markup) -> None:
        self.classes, self.table, self.markup = classes, classes.table, markup
        self._is_free = (self.table.word != NONE) & (markup.owner < 0)
        self._whole = markup.take(markup.is_whole)
        following = np.arange(1, len(self.table) + 1, dtype=np.int32) * self._is_free
        self.token = ShapePart(PartKind.TOKEN, "Any", following)
        self._word = ShapePart(PartKind.TOKEN, classes.uncommon.test, following * classes.uncommon.holds)
        is_hyphen = self.table.matching("-") & self.table.is_glued & np.roll(self.table.is_glued, -1)
        self._hyphen = ShapePart(PartKind.HYPHEN, '~ "-" ~', following * is_hyphen)
        self._entity = ShapePart(PartKind.ENTITY, "<_>", self._starting(*self._whole.spans[:2]))

    def all(self, labels: Sequence[int], with_memory: bool) -> Iterator[SpanShape]:
        token, word, entity = self.token, self._word, self._entity
        yield from map(SpanShape, [(word,), (word, word), (word, token, word)])
        yield from map(SpanShape, [(entity,), (token, entity), (entity, token), (entity, entity)])
        yield from map(SpanShape, [(entity, token, entity), (word, token, entity), (entity, token, word)])
        for half in (word, entity):
            yield from map(SpanShape, [(half, self._hyphen, token), (token, self._hyphen, half)])
        for run in self.classes.runs:
            if run.label and run.label not in labels:
                continue
            own = self._run(run)
            yield SpanShape((own,), run.label)
            if run.extends or not run.bridges:
                yield SpanShape((self._joined(run),), run.label)
            if run.extends:
                yield from (SpanShape(parts, run.label) for parts in [(own, entity), (entity, own)])
            if run.bridges:
                yield from map(SpanShape, [(own, token, entity), (entity, token, own), (own, token, own)])
        for label in labels if with_memory else ():
            for partial in (False, True) if self.classes.has_capitals else (False,):
                source = f"seen {list(self.table.labels)[label]}{' partial' * partial}"
                yield SpanShape((ShapePart(PartKind.SEEN, source, self._remembered(label, partial)),), label)

    def _starting(self, first: Array, after: Array) -> Array:
        column = np.zeros(len(self.table), np.int32)
        column[first] = after
        return column

    def _runs(self, is_member: Array, is_linked: bool) -> tuple[Array, Array]:
        if is_linked:
            is_link = self.classes.link.holds & self._is_free
            may_link = is_link & np.roll(is_member, 1)
            pair = may_link & np.roll(is_link, -1) & np.roll(is_member, -2)
            is_member = is_member | (may_link & np.roll(is_member, -1)) | pair | np.roll(pair, 1)
        edges = np.flatnonzero(np.diff(is_member)) + 1
        return edges[::2], edges[1::2]

    def _run(self, run: WordRun) -> ShapePart:
        spans = self._runs(run.word.holds & self._is_free, run.is_linked)
        return ShapePart(PartKind.RUN, run.name, self._starting(*spans), run)

    def _joined(self, run: WordRun) -> ShapePart:
        is_tagged = self._whole.owner >= 0
        first, after = self._runs(run.word.holds & self._is_free | is_tagged, run.is_linked)
        tagged = np.append(0, is_tagged.cumsum())
        is_kept = (tagged[after] > tagged[first]) & (self._entity.after[first] != after)
        return ShapePart(PartKind.JOINED, run.joined, self._starting(first[is_kept], after[is_kept]), run)

    def _remembered(self, label: int, partial: bool) -> Array:
        """Of the parts of a name that the engine remembers, this knows the single words."""
        table, known = self.table, self.markup.take(self.markup.label == label)
        first, after, _ = known.spans
        if partial:
            word = self.classes.folded.astype(np.int64) * len(table.texts) + table.text
            words = np.flatnonzero((known.owner >= 0) & self.classes.is_capitalised)
            words = words[~np.isin(word[words], word[~self.classes.is_capitalised])]
            first, after = np.append(first, words), np.append(after, words + 1)

        def keys(first: Array, after: Array) -> Array:
            return np.asarray(table.keys(first, after) + table.text[first].astype(np.uint64))

        wanted, free = keys(first, after), np.append(0, self._is_free.cumsum())
        starts = np.flatnonzero(self._is_free & np.isin(table.form, table.form[first]))
        column = np.zeros(len(table), np.int32)
        for length in range(1, _LONGEST_REMEMBERED + 1):
            ends = np.minimum(starts + length, len(table) - 1)
            is_found = (free[ends] - free[starts] == length) & np.isin(keys(starts, ends), wanted)
            column[starts[is_found]] = ends[is_found]
        return column
