"""Which candidates become entities."""

from typing import Literal

from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture, precedence
from rulener.matching.document import FIRST, INSIDE, Analysis, EntitySpan

Candidate = tuple[int, int, int, int, Capture]
"""Its precedence, first token, rule order and the first token of its match, which is how it sorts; then its mark."""

Reason = Literal["vetoed", "splits an entity", "replaces the user's entity", "overlaps"]
Obstacle = tuple[Reason, Rule | EntitySpan | Candidate]


def obstacle(document: Analysis, first: int, after: int, mark: Capture) -> Obstacle | None:
    """What, from before this phase's entities, drops a candidate."""
    if first in document.vetoes and (veto := document.vetoed_by(first, after, mark.label)):
        return "vetoed", veto
    cover = document.cover
    if cover[first] == INSIDE or cover[after] == INSIDE:
        inner = first if cover[first] == INSIDE else after
        while cover[inner] == INSIDE:
            inner -= 1
        return "splits an entity", document.found[inner]
    if mark.rule.pack and cover.find(FIRST, first, after) >= 0:
        for found in document.covered(first, after):
            if found.rule is None or found.rule.pack is None:
                return "replaces the user's entity", found
    return None


def settle(
    document: Analysis, candidates: list[Candidate], losers: list[tuple[Candidate, Obstacle]] | None = None
) -> list[Candidate]:
    """The candidates that are accepted, from those given in order. The others go to `losers` if that is a list."""
    accepted = []
    owners: dict[int, Candidate] = {}
    is_free = owners.keys().isdisjoint
    has_obstacles = bool(document.found or document.vetoes)
    for candidate in candidates:
        first, mark = candidate[1], candidate[4]
        after = first + mark.length
        free = first not in owners and (mark.length == 1 or is_free(range(first, after)))
        if not free and losers is None:
            continue
        blocked = obstacle(document, first, after, mark) if has_obstacles else None
        if free and not blocked:
            accepted.append(candidate)
            for token in range(first, after):
                owners[token] = candidate
        elif losers is not None:
            losers.append(
                (candidate, blocked or ("overlaps", next(filter(None, map(owners.get, range(first, after))))))
            )
    return accepted


def in_mixed_order(document: Analysis, candidates: list[Candidate]) -> list[Candidate]:
    """The order for a pack's phase that the user has reopened.

    Priorities in the pack decide among its own candidates; to the user's, its winners have priority 0.
    """
    winners = set(settle(document, [candidate for candidate in candidates if candidate[4].rule.pack]))

    def order(candidate: Candidate) -> tuple[float, ...]:
        mark = candidate[4]
        if not mark.rule.pack:
            return candidate[:4]
        return (precedence(0, mark.length), *candidate[1:4]) if candidate in winners else (-0.5, *candidate[:4])

    return sorted(candidates, key=order)
