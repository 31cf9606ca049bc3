"""Letting a match start or end inside a token, where the rest of that token is accounted for.

An entry of a `pieces` list does that, and so does a look-around that takes the rest.
"""

from collections.abc import Callable

from rulener.matching.automaton.nfa import ACCEPT, DEAD_END, Nfa, NodeKind


def _copied(nfa: Nfa, start: int, replacement: Callable[[int], int | None]) -> int:
    """A copy of all that follows `start`, up to the nodes that have a replacement."""
    copies: dict[int, int] = {}
    unfinished = []

    def copy(node: int) -> int:
        if node not in copies:
            if (replaced := replacement(node)) is None:
                replaced = nfa.append(nfa.kinds[node], nfa.data[node], nfa.nexts[node], nfa.sources[node])
                unfinished.append(replaced)
            copies[node] = replaced
        return copies[node]

    first = copy(start)
    while unfinished:
        node = unfinished.pop()
        nfa.nexts[node] = tuple(map(copy, nfa.nexts[node]))
    return first


def end_anywhere(nfa: Nfa, node: int, end: int) -> None:
    """Let a match end right after `node`, without the test `end` that it is at a token's edge."""

    def replacement(other: int) -> int | None:
        return ACCEPT if other == end else None if end in nfa.ahead(other) else other

    (after,) = nfa.nexts[node]
    nfa.nexts[node] = (_copied(nfa, after, replacement),)


def starting_with(nfa: Nfa, first: int, allowed: set[int]) -> int | None:
    """The first node of those matches from `first` that meet one of the `allowed` nodes before they take a token."""
    if allowed.isdisjoint(nfa.ahead(first)):
        return None

    def replacement(other: int) -> int | None:
        is_last = nfa.kinds[other] >= NodeKind.TOKEN or other == ACCEPT
        return other if other in allowed else DEAD_END if is_last else None

    return _copied(nfa, first, replacement)
