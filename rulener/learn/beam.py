"""The likely names of a document. Work is done only from a token that can start a name until no name is left open.

This is a beam search over rows of tags. A name's chance is the share of the surviving rows that have it.
"""

from collections.abc import Callable, Container
from math import exp

from rulener.cache import Cache
from rulener.learn.tags import NAT, OUTSIDE, Packed, TagSet, TokenSpan, pack

MARGIN = 4 * NAT
"""A path that falls this far behind the best is given up."""
MOST_PATHS = 12
_LONGEST_WINDOW = 256
_SUREST = 0.995  # Some chance always lies with the paths that were given up.
_MIDDLE = 1 << 30  # Added to every tag's score, so that none is negative and borrows from the next.

Marginals = dict[TokenSpan, float]
_Path = tuple[int, int, str]
"""A score, the last tag, and a character for each tag."""


class BeamSearch:
    __slots__ = ("_decoded", "_ending", "_is_open", "_margin", "_middle", "_next", "_next_inside", "_size", "_unpack")

    def __init__(self, tags: TagSet, transitions: list[list[int]] | None) -> None:
        every = range(len(tags))
        weights = transitions or [[0] * len(tags)] * len(tags)
        self._unpack, self._size, self._margin = tags.lanes.unpack, tags.lanes.size, MARGIN
        self._middle = pack([(tag, _MIDDLE) for tag in every])
        # For each tag, those that may follow it with their transitions' weights; and the same where no name may start.
        self._next = [[(tag, weights[last][tag]) for tag in every if tags.may_follow(tag, last)] for last in every]
        self._next_inside = [[step for step in steps if tags.tags[step[0]][0] not in "BS"] for steps in self._next]
        self._ending = [weights[last][OUTSIDE] if tags.may_follow(OUTSIDE, last) else -2 * MARGIN for last in every]
        self._is_open = [position in "BI" for position, _ in tags.tags]
        self._decoded = Cache(tags.decode, 20_000)

    def window(
        self, first: int, starts: Container[int], scores_at: Callable[[int], Packed | None], chances: Marginals
    ) -> int:
        """Add the chance of each name from this token on, and give the token after the last that was looked at.

        A token without scores is in no name.
        """
        token, paths = first, [(0, OUTSIDE, "")]
        while token - first < _LONGEST_WINDOW:
            scores = scores_at(token)
            if scores is None:
                break
            row = self._unpack((scores + self._middle).to_bytes(self._size, "little"))
            paths = self._extended(paths, row, self._next if token in starts else self._next_inside)
            token += 1
            if not self._goes_on(paths, token in starts):
                break
            if len(paths) > MOST_PATHS:
                paths = sorted(paths, reverse=True)[:MOST_PATHS]
        self._add_marginals(first, paths, chances)
        return token

    def _extended(self, paths: list[_Path], row: tuple[int, ...], steps: list[list[tuple[int, int]]]) -> list[_Path]:
        """Each path with each next tag, less those that fall behind. The best one has the score 0."""
        best, margin, close = 0, self._margin, []
        for score, last, path in paths:
            for tag, weight in steps[last]:
                value = row[tag]
                value += score + weight
                if value > best - margin:
                    close.append((value, tag, path))
                    if value > best:
                        best = value
        longer = []
        for value, tag, path in close:
            if value > best - margin:
                longer.append((value - best, tag, path + chr(tag)))
        return longer

    def _goes_on(self, paths: list[_Path], next_can_start: bool) -> bool:
        for _, tag, _ in paths:  # noqa: SIM110 - a generator cannot be compiled here
            if tag and (next_can_start or self._is_open[tag]):
                return True
        return False

    def _add_marginals(self, first: int, paths: list[_Path], chances: Marginals) -> None:
        if len(paths) == 1:
            for start, end, label in self._decoded[paths[0][2]]:
                chances[first + start, first + end, label] = _SUREST
            return
        weights = [exp((score + self._ending[tag]) / NAT) for score, tag, _ in paths]
        total = sum(weights) / _SUREST
        for at in range(len(paths)):
            share = weights[at] / total
            for start, end, label in self._decoded[paths[at][2]]:
                name = first + start, first + end, label
                chances[name] = chances.get(name, 0.0) + share
