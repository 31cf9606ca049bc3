"""Which candidates become entities."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from typing import Literal

from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture
from rulener.matching.lattice import FIRST, INSIDE, EntitySpan, Lattice


class Candidate:
    """A span that a rule marks. Candidates sort in the order in which they are taken."""

    __slots__ = ("after", "capture", "extent", "first", "match_start")

    def __init__(self, capture: Capture, match_start: int, extent: int) -> None:
        self.capture = capture
        self.match_start = match_start
        self.first = self.match_start + self.capture.offset
        self.after = self.first + self.capture.length
        self.extent = extent

    def __lt__(self, other: "Candidate") -> bool:
        return _goes_before(self, other)


def _goes_before(one: Candidate, other: Candidate) -> bool:
    if one.capture.priority != other.capture.priority:
        return one.capture.priority > other.capture.priority
    if one.extent != other.extent:
        return one.extent > other.extent
    if one.first != other.first:
        return one.first < other.first
    if one.capture.order != other.capture.order:
        return one.capture.order < other.capture.order
    return one.match_start < other.match_start


def in_order(candidates: list[Candidate]) -> list[Candidate]:
    """Those that could overlap in the order in which they are taken. They are given by the start of their match."""
    ordered: list[Candidate] = []
    start = furthest = 0
    for candidate in candidates:
        if candidate.match_start >= furthest:
            _sort_from(ordered, start)
            start = len(ordered)
        if candidate.after > furthest:
            furthest = candidate.after
        ordered.append(candidate)
    _sort_from(ordered, start)
    return ordered


def _sort_from(candidates: list[Candidate], start: int) -> None:
    if len(candidates) > start + 1:
        rivals = candidates[start:]
        rivals.sort()
        candidates[start:] = rivals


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
    taken = bytearray(len(lattice.cover) if candidates else 0)
    owners: dict[int, Candidate] = {}
    has_obstacles = bool(lattice.found or lattice.vetoes.by_token)
    for candidate in candidates:
        position, after = candidate.first, candidate.after
        while position < after and not taken[position]:
            position += 1
        if position < after and losers is None:
            continue
        blocked = obstacle(lattice, candidate.first, after, candidate.capture) if has_obstacles else None
        if position == after and blocked is None:
            accepted.append(candidate)
            for position in range(candidate.first, after):
                taken[position] = 1
                if losers is not None:
                    owners[position] = candidate
        elif losers is not None:
            losers.append((candidate, blocked or ("overlaps", owners[position])))
    return accepted


def exact_first(candidates: list[Candidate], has_typo: Callable[[Candidate], bool]) -> list[Candidate]:
    """On the same tokens and at the same priority, a candidate without a typo goes before one with."""
    ordered: list[Candidate] = []
    for _, same in groupby(candidates, attrgetter("capture.priority", "extent", "first")):
        tied = list(same)
        ordered += sorted(tied, key=has_typo) if len(tied) > 1 else tied
    return ordered


def in_mixed_order(lattice: Lattice, candidates: list[Candidate]) -> list[Candidate]:
    """The order for a pack's phase that the user has reopened.

    Priorities in the pack decide among its own candidates; to the user's, its winners have priority 0.
    """
    winners = set(map(id, settle(lattice, [one for one in candidates if one.capture.rule.pack], None)))
    ranks: list[tuple[int, ...]] = []
    for candidate in candidates:
        capture = candidate.capture
        if not capture.rule.pack or id(candidate) in winners:
            priority = 0 if capture.rule.pack else capture.priority
            ranks.append((-priority, -candidate.extent, candidate.first, capture.order))
        else:
            ranks.append((0, 0))
    return [candidates[at] for at in sorted(range(len(ranks)), key=ranks.__getitem__)]
