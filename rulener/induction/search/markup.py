"""The entities that stand in the corpus as rules are added, and what another entity would gain."""

from dataclasses import dataclass

import numpy as np

from rulener.induction.table import NONE, Array, Finds, Spans, TokenTable
from rulener.lazy import cached_property


@dataclass(frozen=True)
class Markup:
    """Entities that do not overlap. `rule` numbers their rules, or the rows of the `Finds` that they are made from."""

    table: TokenTable
    spans: Spans
    label: Array
    is_whole: Array
    rule: Array

    @classmethod
    def of(cls, table: TokenTable, finds: Finds) -> "Markup":
        """Of two entities that share a token, it has the first."""
        spans, is_whole = table.spans_at(finds.start, finds.end), table.is_whole(finds.start, finds.end)
        every = cls(table, spans, finds.label, is_whole, np.arange(len(finds.label)))
        return every.take(spans.first >= np.append(0, spans.after)[:-1])

    @classmethod
    def by_rule(cls, table: TokenTable, spans: Spans, label: int, rule: int) -> "Markup":
        size = len(spans.first)
        return cls(table, spans, np.full(size, label), np.ones(size, bool), np.full(size, rule))

    def take(self, rows: Array) -> "Markup":
        return Markup(self.table, self.spans.take(rows), self.label[rows], self.is_whole[rows], self.rule[rows])

    def joined(self, other: "Markup") -> "Markup":
        spans = Spans(*map(np.append, self.spans, other.spans))
        columns = ((self.label, other.label), (self.is_whole, other.is_whole), (self.rule, other.rule))
        return Markup(self.table, spans, *map(np.concatenate, columns))

    @cached_property
    def owner(self) -> Array:
        """For each token, the row of its entity, or -1."""
        return self.table.spread(self.spans, np.arange(1, len(self.label) + 1, dtype=np.int32)) - 1

    @cached_property
    def token_label(self) -> Array:
        return np.asarray(np.append(self.label, NONE)[self.owner])

    @cached_property
    def goes_on(self) -> Array:
        """For each token, whether it is in the same entity as the one before."""
        return np.asarray((self.owner >= 0) & (self.owner == np.roll(self.owner, 1)))

    def f1(self) -> float:
        table, weight = self.table, self.table.weight(self.spans)
        wanted = table.weight(table.mentions) @ table.marked.probability[1:].sum(axis=1)
        return float(2 * weight @ self.worth(0) / max(1, wanted + np.sum(weight & table.is_scored[self.label])))

    def worth(self, threshold: float) -> Array:
        """What each entity adds to F1, up to a factor, if `threshold` is half of F1 (Lipton and others, 2014)."""
        return np.asarray(self.table.probability(self.spans, self.label) - threshold * self.table.is_scored[self.label])

    def total(self, threshold: float) -> float:
        return float(self.table.weight(self.spans) @ self.worth(threshold))

    def allows(self, spans: Spans) -> Array:
        """Whether a later phase can mark each span: it may not cut an entity."""
        return np.asarray(~self.goes_on[spans.first] & ~self.goes_on[spans.after])

    def displaced(self, spans: Spans, threshold: float) -> Array:
        """For each span, the worth of the entities that it overlaps."""
        order, sums = self._order, np.append(0, self.worth(threshold)[self._order].cumsum())
        ended, begun = self._ranks
        return np.asarray(sums[begun[spans.after]] - sums[ended[spans.first]]) if len(order) else 0.0 * spans.first

    @cached_property
    def _order(self) -> Array:
        return np.argsort(self.spans.first)

    @cached_property
    def _ranks(self) -> tuple[Array, Array]:
        """For each token, how many entities have ended before it, and how many have begun."""
        size = len(self.table) + 1
        ended, begun = (np.bincount(edge, minlength=size).cumsum() for edge in (self.spans.after, self.spans.first + 1))
        return ended, begun

    def loses_to(self, spans: Spans) -> Array:
        """Whether each span, from an earlier rule of the same phase, would win from all entities that it overlaps."""
        lengths, own = np.append(self.spans.after - self.spans.first, 0), spans.after - spans.first
        left = lengths[self.owner[spans.first]] * self.goes_on[spans.first]
        right = lengths[self.owner[spans.after]] * self.goes_on[spans.after]
        return np.asarray((own > left) & (own >= right))

    def settled(self) -> "Markup":
        """Of one phase's candidates, those that win: the longest, the leftmost, and that of the highest rule."""
        first, after, _ = self.spans
        size = len(self.table) + 1
        depth = (np.bincount(first, minlength=size) - np.bincount(after, minlength=size)).cumsum()
        crowded = np.append(0, (depth > 1).cumsum())
        is_kept = crowded[after] == crowded[first]
        rows = np.flatnonzero(~is_kept)
        rows = rows[np.lexsort((-self.rule[rows], first[rows], first[rows] - after[rows]))]
        taken = bytearray(size)
        for row, start, end in zip(rows.tolist(), first[rows].tolist(), after[rows].tolist(), strict=True):
            if taken.find(1, start, end) < 0:
                taken[start:end], is_kept[row] = b"\1" * (end - start), True
        return self.take(is_kept)

    def under(self, later: "Markup") -> "Markup":
        """With the entities of a later phase in place of those that they cover."""
        return self.take(later.owner[self.spans.first] < 0).joined(later)
