"""Which candidates become entities."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture
from rulener.matching.lattice import FIRST, INSIDE, EntitySpan, Lattice


class Candidate(NamedTuple):
    """A span that a rule marks. Candidates sort in the order in which they are taken."""

    precedence: int  # Lower goes first: higher priority, then more tokens.
    first: int
    rule_order: int
    match_start: int
    capture: Capture

    @property
    def after(self) -> int:
        return self.first + self.capture.length

    @property
    def extent(self) -> int:
        return self.capture.weight - self.precedence


Reason = Literal["vetoed", "splits an entity", "replaces the user's entity", "overlaps"]
Obstacle = tuple[Reason, Rule | EntitySpan | Candidate]


def obstacle(lattice: Lattice, first: int, after: int, capture: Capture) -> Obstacle | None:
    """What, from before this phase's entities, drops a candidate."""
    if first in lattice.vetoes.by_token:
        veto = lattice.vetoes.against(first, after, capture.label, capture.rule)
        if veto is not None:
            return "vetoed", veto
    cover = lattice.cover
    if cover[first] == INSIDE or cover[after] == INSIDE:
        inner = first if cover[first] == INSIDE else after
        while cover[inner] == INSIDE:
            inner -= 1
        return "splits an entity", lattice.found[inner]
    for position in range(first, after):
        if cover[position] == FIRST and capture.rule.pack:
            found = lattice.found[position]
            if found.rule is None or (found.rule.is_final and found.rule.pack != capture.rule.pack):
                return "replaces the user's entity", found
    return None


def settle(
    lattice: Lattice, candidates: list[Candidate], losers: list[tuple[Candidate, Obstacle]] | None
) -> list[Candidate]:
    """The candidates that are accepted, from those given in order. The others go to `losers` if that is a list."""
    accepted = []
    owners: dict[int, Candidate] = {}
    has_obstacles = bool(lattice.found or lattice.vetoes.by_token)
    for candidate in candidates:
        first, capture = candidate.first, candidate.capture
        after, position = first + capture.length, first
        while position < after and position not in owners:
            position += 1
        if position < after and losers is None:
            continue
        blocked = obstacle(lattice, first, after, capture) if has_obstacles else None
        if position == after and blocked is None:
            accepted.append(candidate)
            for position in range(first, after):
                owners[position] = candidate
        elif losers is not None:
            losers.append((candidate, blocked or ("overlaps", owners[position])))
    return accepted


def exact_first(candidates: list[Candidate], has_typo: Callable[[Candidate], bool]) -> list[Candidate]:
    """On the same tokens and at the same priority, a candidate without a typo goes before one with."""
    ordered: list[Candidate] = []
    for _, same in groupby(candidates, itemgetter(0, 1)):
        tied = list(same)
        ordered += sorted(tied, key=has_typo) if len(tied) > 1 else tied
    return ordered


def in_mixed_order(lattice: Lattice, candidates: list[Candidate]) -> list[Candidate]:
    """The order for a pack's phase that the user has reopened.

    Priorities in the pack decide among its own candidates; to the user's, its winners have priority 0.
    """
    winners = set(settle(lattice, [candidate for candidate in candidates if candidate.capture.rule.pack], None))
    ranked: list[tuple[float, int, int, int, Candidate]] = []
    for number, candidate in enumerate(candidates):
        if not candidate.capture.rule.pack:
            ranked.append((candidate.precedence, candidate.first, candidate.rule_order, number, candidate))
        elif candidate in winners:
            ranked.append((-candidate.extent, candidate.first, candidate.rule_order, number, candidate))
        else:
            ranked.append((-0.5, 0, 0, number, candidate))
    return [one[-1] for one in sorted(ranked)]
