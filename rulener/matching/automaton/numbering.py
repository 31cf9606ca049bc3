"""Numbering an NFA's nodes so that the sets that the lazy DFA works with are short integers."""

from collections.abc import Iterable
from typing import Any

from rulener.matching.automaton.nfa import DEAD_END, Nfa, NodeKind


def renumber(nfa: Nfa, asked: Iterable[int] = ()) -> list[int]:
    """Gives each node's new number. `asked` are nodes that the caller will look for in the DFA's states.

    A node that tests nothing, and that nobody asks about, comes after `nfa.width` and is left out of every set.
    """
    if nfa.opposite is not None:
        renumber(nfa.opposite)
    bodies = [nfa.data[node][0] for node in nfa.of_kind(NodeKind.LOOK)]
    after_gaps = [nfa.nexts[node][0] for node in nfa.of_kind(NodeKind.GAP)]
    tests = nfa.of_kind(NodeKind.ASSERT, NodeKind.LOOK)
    in_sets = dict.fromkeys([*range(DEAD_END + 1), *tests, *bodies, *nfa.reports, *asked, *after_gaps])
    in_sets.update(dict.fromkeys(nfa.of_kind(NodeKind.TOKEN, NodeKind.SPAN)))
    order = list(in_sets | dict.fromkeys(range(len(nfa.kinds))))
    new = sorted(range(len(order)), key=order.__getitem__)
    for node in nfa.of_kind(NodeKind.LOOK, NodeKind.TAG):
        nfa.data[node] = _renumbered(nfa.kinds[node], nfa.data[node], new)
    nfa.reports = {new[body]: look for body, look in nfa.reports.items()}
    nfa.reorder(order, new, len(in_sets))
    return new


def _renumbered(kind: NodeKind, data: Any, new: list[int]) -> Any:
    if kind is NodeKind.LOOK:
        return new[data[0]], *data[1:]
    return (*data[:3], new[data[3]]) if len(data) > 3 else data  # A label on a standing entity has its brackets.
