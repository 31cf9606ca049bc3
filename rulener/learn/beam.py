"""The likely names of a document. Work is done only from a token that can start a name until no name is left open.

This is a beam search over rows of tags. A name's chance is the share of the surviving rows that have it.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from math import exp

from rulener.cache import Cache
from rulener.learn.tags import NAT, NEVER, OUTSIDE, Packed, TagSet, TokenSpan, pack

MARGIN = 4 * NAT
"""A path that falls this far behind the best is given up."""
MOST_PATHS = 12
LONGEST_WINDOW = 256
_SUREST = 0.995  # Some chance always lies with the paths that were given up.
_MIDDLE = 1 << 30  # Added to every tag's score, so that none is negative and borrows from the next.

Marginals = dict[TokenSpan, float]
_Path = tuple[int, int, str]
"""A score, the last tag, and a character for each tag."""


class BeamSearch:
    def __init__(self, tags: TagSet, transitions: Sequence[Sequence[int]] | None) -> None:
        every = range(len(tags))
        weights = transitions or [[0] * len(tags)] * len(tags)
        self._lanes = tags.lanes
        self._after = [
            pack((tag, _MIDDLE + (weights[last][tag] if tags.may_follow(tag, last) else NEVER)) for tag in every)
            for last in every
        ]
        self._ending = [weights[last][OUTSIDE] if tags.may_follow(OUTSIDE, last) else -2 * MARGIN for last in every]
        self._no_start = pack((tag, NEVER) for tag, (position, _) in enumerate(tags.tags) if position in "BS")
        self._is_open = [position in "BI" for position, _ in tags.tags]
        self._decoded = Cache(tags.decode, 20_000)

    def windows(self, starts: Collection[int], scores_at: Callable[[int], Packed | None]) -> Iterator[Marginals]:
        """For each window of tokens, the chance of each name in it. A token without scores is in no name."""
        unpack, size, after, is_open = self._lanes.unpack, self._lanes.size, self._after, self._is_open
        token = 0
        for first in sorted(starts):
            if first < token:
                continue
            token, paths = first, [(0, OUTSIDE, "")]
            while token - first < LONGEST_WINDOW and (scores := scores_at(token)) is not None:
                if token not in starts:
                    scores += self._no_start
                best, rows = NEVER, []
                for score, tag, path in paths:
                    row = unpack((scores + after[tag]).to_bytes(size, "little"))
                    top = score + max(row)
                    rows.append((top, score, row, path))
                    if top > best:
                        best = top
                token += 1
                paths, goes_on = [], False
                for top, score, row, path in rows:
                    if top > best - MARGIN:
                        floor = best - MARGIN - score
                        for tag, value in enumerate(row):
                            if value > floor:
                                paths.append((score + value - best, tag, path + chr(tag)))
                                if tag and (is_open[tag] or token in starts):
                                    goes_on = True
                if not goes_on:
                    break
                if len(paths) > MOST_PATHS:
                    paths = sorted(paths, reverse=True)[:MOST_PATHS]
            if len(paths) > 1:
                yield self._marginals(first, paths)
            elif names := self._decoded[paths[0][2]]:
                yield {(first + start, first + end, label): _SUREST for start, end, label in names}

    def _marginals(self, first: int, paths: list[_Path]) -> Marginals:
        weights = [exp((score + self._ending[tag]) / NAT) for score, tag, _ in paths]
        total = sum(weights) / _SUREST
        chances: Marginals = {}
        for weight, (_, _, path) in zip(weights, paths, strict=True):
            for start, end, label in self._decoded[path]:
                name = first + start, first + end, label
                chances[name] = chances.get(name, 0.0) + weight / total
        return chances
