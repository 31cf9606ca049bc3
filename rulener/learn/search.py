"""The likely names of a document. Work is done only from a token that can start a name until no name is left open."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import exp

from rulener.learn.tags import NAT, NEVER, OUTSIDE, Packed, Run, TagSet, pack
from rulener.memo import Memo

MARGIN = 5 * NAT
"""A path that falls this far behind the best is given up."""
MOST_PATHS = 12
LONGEST_STRETCH = 256
_SUREST = 0.995  # Some chance always lies with the paths that were given up.

Chances = dict[Run, float]


class Search:
    def __init__(self, tags: TagSet, transitions: Sequence[Sequence[int]] | None) -> None:
        self.tags = tags
        self._transitions = tags.transitions(transitions)
        self._outside_only = pack((tag, 2 * NEVER) for tag in range(1, len(tags)))
        self._names_in = Memo(tags.names_in, 20_000)

    def stretches(self, starts: Iterable[int], scores_at: Callable[[int], Packed | None]) -> Iterator[Chances]:
        """For each stretch of tokens, the chance of each name in it. A token without scores is in no name."""
        unpack, size, transitions = self.tags.lanes.unpack, self.tags.lanes.size, self._transitions
        token = 0
        for first in starts:
            if first < token:
                continue
            token, paths, is_open = first, [(0, OUTSIDE, "")], True
            while is_open:
                scores = scores_at(token) if token - first < LONGEST_STRETCH else None
                if scores is None:
                    scores = self._outside_only
                rows, best = [], NEVER
                for score, tag, path in paths:
                    row = unpack((scores + transitions[tag]).to_bytes(size, "little"))
                    top = score + max(row)
                    rows.append((top, score, row, path))
                    if top > best:
                        best = top
                paths, is_open = [], False
                for top, score, row, path in rows:
                    if top > best - MARGIN:
                        floor = best - MARGIN - score
                        for tag, value in enumerate(row):
                            if value > floor:
                                paths.append((score + value - best, tag, path + chr(tag)))
                                if tag:
                                    is_open = True
                if len(paths) > MOST_PATHS:
                    paths = sorted(paths, reverse=True)[:MOST_PATHS]
                token += 1
            if chances := self._chances(first, paths):
                yield chances

    def _chances(self, first: int, paths: list[tuple[int, int, str]]) -> Chances:
        if len(paths) == 1:
            return {(first + start, first + end, label): _SUREST for start, end, label in self._names_in[paths[0][2]]}
        weights = [exp(score / NAT) for score, _, _ in paths]
        total = sum(weights) / _SUREST
        chances: Chances = {}
        for weight, (_, _, path) in zip(weights, paths, strict=True):
            for start, end, label in self._names_in[path]:
                name = first + start, first + end, label
                chances[name] = chances.get(name, 0.0) + weight / total
        return chances
