"""Look-arounds that ask nothing about entities. They are answered once for a document, and not in each phase."""

from collections.abc import Iterable

from rulener.cache import Budget
from rulener.matching.automaton.lazy_dfa import LazyDfa
from rulener.matching.automaton.nfa import Nfa
from rulener.matching.lattice import Lattice


class SharedLooks:
    """Each automaton reports the feature bits of its look-arounds."""

    def __init__(self, automata: Iterable[Nfa], budget: Budget) -> None:
        self._dfas: list[LazyDfa] = []
        self._features = self.passes = 0
        for nfa in automata:
            if nfa.reports:
                self._dfas.append(LazyDfa(nfa, self.passes, budget))
                self._features |= sum(nfa.reports.values())
                self.passes += nfa.passes

    def mark(self, lattice: Lattice) -> None:
        """Write the answers into the symbols; again, if an entity has opened a token since."""
        if lattice.has_looks:
            return
        lattice.has_looks = True
        for symbols in (lattice.bare, lattice.symbols):
            for position in lattice.looked:
                symbols[position] = symbols[position].minus(self._features)
        lattice.looked = []
        for states in [dfa.scan(lattice, lattice.bare, lattice.edges) for dfa in self._dfas]:
            position = -1
            for state in states:
                position += 1
                if state.outcome is not None:
                    lattice.looked.append(position)
                    lattice.add_features(position, state.outcome)
