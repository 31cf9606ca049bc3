"""The spans that a rule can mark: a word or a few, a run of words, or an entity with what stands beside it."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from rulener.induction.search.markup import Markup
from rulener.induction.search.word_classes import TokenTest, WordClasses
from rulener.induction.table import NONE, Array
from rulener.lazy import cached_property

_LONGEST = 16  # tokens; a longer run is no name
_LONGEST_REMEMBERED = 6
ANY = TokenTest("Any", "a word")


class PartKind(IntEnum):
    TOKEN = auto()
    HYPHEN = auto()
    ENTITY = auto()
    RUN = auto()
    """Words of one class that are in no entity."""
    JOINED = auto()
    """Such words and entities, as one run."""
    SEEN = auto()
    SEEN_IN_PART = auto()


class ShapePart(NamedTuple):
    """`label` is the only one that it is for."""

    kind: PartKind
    word: TokenTest = ANY
    is_linked: bool = False
    label: int = NONE


Shape = tuple[ShapePart, ...]
MEMORIES = PartKind.SEEN, PartKind.SEEN_IN_PART


def shapes(classes: WordClasses, labels: Sequence[int], are_soft: bool) -> Iterator[Shape]:
    """`are_soft` labels were given to single words and to whole runs of capitals, and so can teach no other shape."""
    token, word = ShapePart(PartKind.TOKEN), ShapePart(PartKind.TOKEN, classes.uncommon)
    entity, hyphen = ShapePart(PartKind.ENTITY), ShapePart(PartKind.HYPHEN)
    yield (entity,)
    for label in labels:
        yield from ((ShapePart(kind, label=label),) for kind in MEMORIES[: 1 + classes.has_capitals])
    for test, label in classes.runs.items():
        if label not in (NONE, *labels) or (are_soft and test not in (*classes.capitals, classes.name_word)):
            continue
        for is_linked in (False, True) if classes.link and not label else (False,):
            yield (run := ShapePart(PartKind.RUN, test, is_linked, label),)
            yield (run._replace(kind=PartKind.JOINED),)
            if not (is_linked or are_soft):
                yield from [(run, entity), (entity, run)]
    yield from [(word,), (word, hyphen, token)]
    if are_soft:
        return
    yield from [
        (token, entity),
        (entity, token),
        (entity, hyphen, token),
        (token, hyphen, entity),
        (token, hyphen, word),
    ]
    yield from [(word, word), (word, token, word)]
    yield from [(entity, entity), (entity, token, entity)]
    if classes.has_capitals:
        run = ShapePart(PartKind.RUN, classes.name_word)
        yield from [(run, token, entity), (entity, token, run), (run, token, run)]


class ShapeMatcher:
    """Where shapes match in one phase, which depends on the entities of those before it."""

    def __init__(self, classes: WordClasses, markup: Markup) -> None:
        self.classes, self.table, self.markup = classes, classes.table, markup
        self._is_free = (self.table.word != NONE) & (markup.owner < 0)
        self._whole = markup.take(markup.is_whole)

    def spans(self, shape: Shape) -> tuple[Array, Array, Array]:
        """The first token of each match, the first of its second part, and the token after its last."""
        first, after = self._matches(shape[0])
        second = after
        for part in shape[1:]:
            ends = np.zeros(len(self.table), np.int32)
            np.put(ends, *self._matches(part))
            after = ends[after]
        is_kept = (after > 0) & (after - first <= _LONGEST)
        first, second, after = (column[is_kept].astype(np.int32) for column in (first, second, after))
        return first, second, after

    def _matches(self, part: ShapePart) -> tuple[Array, Array]:
        if part.kind is PartKind.ENTITY:
            return self._whole.spans.first, self._whole.spans.after
        if part.kind in MEMORIES:
            return self._remembered(part.label, part.kind is PartKind.SEEN_IN_PART)
        is_word = self._is_free if part.word == ANY else self._is_free & self.classes.holds[part.word]
        if part.kind is PartKind.JOINED:
            return runs(is_word | (self._whole.owner >= 0), self._is_link if part.is_linked else None)
        if part.kind is PartKind.RUN:
            return runs(is_word, self._is_link if part.is_linked else None)
        first = np.flatnonzero(is_word & self._is_hyphen if part.kind is PartKind.HYPHEN else is_word)
        return first, first + 1

    @cached_property
    def _is_hyphen(self) -> Array:
        return np.asarray(self.table.matching("-") & self.table.is_glued & np.roll(self.table.is_glued, -1))

    @cached_property
    def _is_link(self) -> Array | None:
        return self.classes.link and self.classes.holds[self.classes.link] & self._is_free

    def _remembered(self, label: int, partial: bool) -> tuple[Array, Array]:
        """Of the parts of a name that the engine remembers, this knows the single words."""
        table, known = self.table, self.markup.take(self.markup.label == label)
        first, after, _ = known.spans
        if partial:
            word = table.folded.astype(np.int64) * len(table.passages) + table.passage
            words = np.flatnonzero((known.owner >= 0) & table.is_capitalised)
            is_small = np.isin(table.folded, table.folded[words]) & ~table.is_capitalised
            words = words[~np.isin(word[words], word[is_small])]
            first, after = np.append(first, words), np.append(after, words + 1)

        def keys(first: Array, after: Array) -> Array:
            return np.asarray(table.keys(first, after) + table.passage[first].astype(np.uint64))

        wanted, free = keys(first, after), np.append(0, self._is_free.cumsum())
        starts = np.flatnonzero(self._is_free & np.isin(table.form, table.form[first]))
        starts = starts[np.isin(keys(starts, starts + 1), keys(first, first + 1))]
        longest = np.zeros(len(starts), int)
        for length in range(1, _LONGEST_REMEMBERED + 1):
            ends = starts + length
            longest[(free[ends] - free[starts] == length) & np.isin(keys(starts, ends), wanted)] = length
        return starts[longest > 0], (starts + longest)[longest > 0]


def runs(is_member: Array, is_link: Array | None) -> tuple[Array, Array]:
    """The whole runs of members, with up to two links between each two."""
    if is_link is not None:
        may_link = is_link & np.roll(is_member, 1)
        pair = may_link & np.roll(is_link, -1) & np.roll(is_member, -2)
        is_member = is_member | (may_link & np.roll(is_member, -1)) | pair | np.roll(pair, 1)
    edges = np.flatnonzero(np.diff(is_member)) + 1
    return edges[::2], edges[1::2]
