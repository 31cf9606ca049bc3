"""One phase: all its rules in one automaton, run over a document."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from operator import itemgetter
from typing import Any

from rulener.cache import Budget
from rulener.entity import Entity
from rulener.language.ruleset import Rule, RuleSet
from rulener.matching.actions import Actions, FailedCondition, entity_of
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.bitsets import as_bits, members
from rulener.matching.automaton.captures import Capture, Capturer
from rulener.matching.automaton.compiler import Compiler, Context, Starts
from rulener.matching.automaton.lazy_dfa import LazyDfa, State
from rulener.matching.automaton.nfa import MAY_START, Lengths, Nfa, NodeKind
from rulener.matching.automaton.numbering import renumber
from rulener.matching.automaton.pikevm import Matches, PikeVm, Walk
from rulener.matching.conflicts import Candidate, Obstacle, exact_first, in_mixed_order, in_order, settle
from rulener.matching.features import GIVEN_RANK, Features, gives_way, rank_of
from rulener.matching.gazetteer.entries import Gazetteer, Origins
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.memory import Recall
from rulener.matching.lattice import Edge, EntitySpan, Hit, Lattice
from rulener.matching.vetoes import Vetoes


class PhaseTrace:
    """What one phase saw and decided. It counts tokens as `Analysis.as_matched` does."""

    def __init__(self, phase: "Phase", lattice: Lattice) -> None:
        self.phase, self.lattice = phase, lattice
        self.remembered: list[Hit] = []  # the matches of `seen` lists
        self.origins: Origins = {}
        self.symbols: list[Symbol] = []
        self.edges: list[Edge] = []
        self.states: list[State] = []
        self.vetoes: list[Candidate] = []
        self.vetoed = Vetoes()  # those of this phase and of earlier ones
        self.accepted: list[Candidate] = []
        self.losers: list[tuple[Candidate, Obstacle]] = []
        self.found: list[EntitySpan] = []  # every entity that stands after the phase
        self.failed: list[FailedCondition] = []
        self.added: list[tuple[int, Capture, dict[str, Any]]] = []  # values for standing entities
        self.actions: Actions | None = None

    def features(self, first: int, after: int) -> int:
        """What the phase saw of a token: of the whole one, if these are all its pieces."""
        whole = self.lattice.wholes.get(first)
        return self.symbols[whole.slot if whole is not None and whole.after == after else first].features

    def values_of(self, candidate: Candidate) -> dict[str, Any]:
        if self.actions:
            return self.actions.entity(Entity, candidate.first, candidate.capture).values
        return entity_of(Entity, self.lattice, candidate.first, candidate.capture, self.origins).values

    def vetoed_by(self, first: int, after: int, label: str, rule: Rule) -> Rule | None:
        """The veto, of this phase or an earlier one, that would stop a rule's candidate."""
        return self.vetoed.against(first, after, label, rule)

    def tests(self, positions: range) -> dict[int, tuple[set[int], Lengths]]:
        """At each position, the nodes whose test passes, whether or not a match follows; and those that take edges."""
        dfa, nfa, lattice = self.phase.dfa, self.phase.nfa, self.lattice
        look_nodes = nfa.of_kind(NodeKind.LOOK)
        lengths: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for edge in self.edges:
            if edge.first in positions:
                lengths[edge.first].append((edge.after - edge.first, dfa.nodes_taking(edge, lattice, self.symbols)))
        tests = {}
        for position in positions:
            passing, reach = dfa.classes.of(self.symbols[position]).alone, self.states[position].reach
            lengths[position].append((1, passing))
            for _, nodes in lengths[position]:
                passing |= nodes
            passing |= as_bits([one for one in look_nodes if reach >> nfa.data[one][0] & 1 != nfa.data[one][1]])
            tests[position] = set(members(passing)), tuple(lengths[position])
        return tests


def compile_phase(
    name: str, rules: RuleSet, earlier: list[Rule], features: Features, shared: Mapping[bool, Compiler]
) -> tuple[Compiler, dict[Rule, Starts]]:
    compiler = Compiler(features, rules.lists, False, shared)
    ranks = dict.fromkeys([GIVEN_RANK] * bool(rules.given_labels) + [rank_of(rule) for rule in earlier])
    standing = frozenset(rules.given_labels).union(*[rule.labels for rule in earlier])
    starts = {}
    for rule in rules.phases[name]:
        blocked = sum([features.other(rank) for rank in ranks if not gives_way(rank, rule)])
        starts[rule] = compiler.rule(Context(rule) if rule.is_veto or rule.fact else Context(rule, blocked, standing))
    return compiler, starts


class Phase:
    """`number` is the first of those that its DFAs take."""

    def __init__(
        self,
        name: str,
        compiler: Compiler,
        starts: Mapping[Rule, Starts],
        lists: Mapping[str, Gazetteer],
        number: int,
        budget: Budget,
    ) -> None:
        self.name = name
        self.nfa = compiler.nfa
        self.starts = starts = _renumbered(compiler.nfa, starts)
        self._features = compiler.features
        self._is_mixed = len({rule.pack is None for rule in starts if not rule.is_veto}) > 1
        self._is_fuzzy = any([lists[used].names.options.fuzzy for used in compiler.blocked_for_list])
        # With values alone, and no entity to add them to, a match is a plain one: they are worked out when read.
        self._acting = {rule for rule in starts if rule.fact or rule.has_conditions} | compiler.acting
        self._previous = {label for rule in starts for label in rule.previous}
        self._triggers = _Triggers([(one.trigger, rule, one.first) for rule, one in starts.items()])
        self._at_seams = _Triggers([(one.at_seam, rule, one.at_seam) for rule, one in starts.items() if one.at_seam])
        self._vm = PikeVm(compiler.nfa, Capturer(compiler.features, lists), budget)
        self.dfa = LazyDfa(compiler.nfa, number, budget, self._walks_from)
        remembered: dict[tuple[Index, int], list[Gazetteer]] = defaultdict(list)
        for used, blocked in compiler.blocked_for_list.items():
            if lists[used].names.memories:
                remembered[lists[used].index, blocked].append(lists[used])
        self._recalls = [Recall(group, blocked) for (_, blocked), group in remembered.items()]

    def _walks_from(self, state: State) -> list[Walk] | None:
        """The rules that match at a state's position, each one token on its way."""
        triggers = self._triggers if state.reach & 1 << MAY_START else self._at_seams
        nodes = state.reach & triggers.nodes
        if not nodes:
            return None
        walks = []
        for node in members(nodes):
            for rule, first in triggers.rules[node]:
                walk = self._vm.step(self._vm.start(rule, first), state)
                if walk.threads or any(walk.matches):
                    walks.append(walk)
        return walks or None

    def run(self, lattice: Lattice, is_last: bool, trace: PhaseTrace | None) -> None:
        origins: Origins = {}
        symbols, edges = lattice.symbols, lattice.edges
        remembered: list[Hit] = []
        if self._recalls and lattice.found:
            spans = lattice.spans()
            for recall in self._recalls:
                recall.find(lattice, spans, origins, remembered)
        if remembered:
            symbols = symbols.copy()
            edges = lattice.with_hits(symbols, remembered, self._features)
        symbols = self.dfa.prepared(lattice, symbols, edges)
        matching: list[int] = []
        states = self.dfa.scan(lattice, symbols, edges, matching)
        actions = Actions(lattice, origins, partial(self._matches, states), self._previous) if self._acting else None
        vetoes: list[Candidate] = []
        candidates = self._candidates(lattice, states, matching, actions, vetoes)
        for veto in vetoes:
            lattice.vetoes.add(veto.first, veto.after, veto.capture.label, veto.capture.rule)
        if self._is_fuzzy:
            candidates = exact_first(candidates, partial(_has_typo, lattice, origins))
        if self._is_mixed:
            candidates = in_mixed_order(lattice, candidates)
        accepted = settle(lattice, candidates, None if trace is None else trace.losers) if candidates else candidates
        if trace is not None:
            trace.remembered, trace.symbols, trace.edges, trace.states = remembered, symbols.copy(), edges, states
            trace.vetoes, trace.vetoed, trace.accepted = vetoes, lattice.vetoes.copy(), sorted(accepted)
            trace.losers.sort(key=itemgetter(0))
            trace.origins, trace.actions = origins, actions
            trace.failed, trace.added = (actions.failed, actions.added) if actions else ([], [])
        self._accept(lattice, accepted, origins, actions, is_last)
        if trace is not None:
            trace.found = lattice.spans()

    def _accept(
        self, lattice: Lattice, accepted: list[Candidate], origins: Origins, actions: Actions | None, is_last: bool
    ) -> None:
        # All are made before any is added, as they read the entities that they replace.
        entities = [entity_of(Entity, lattice, one.first, one.capture, origins) for one in accepted]
        if actions is not None:
            for number, one in enumerate(accepted):
                if one.capture.program is not None and one.capture.program.reads_beyond:
                    entities[number] = actions.entity(Entity, one.first, one.capture)
            actions.finish()
        for number, one in enumerate(accepted):
            lattice.add(EntitySpan(one.first, one.after, one.capture.rule, entities[number]))
            if not is_last:
                lattice.show(one.first, one.after, one.capture.features, one.capture.rank)

    def _matches(self, states: list[State], rule: Rule, node: int, position: int) -> Matches:
        return self._vm.finish(self._vm.start(rule, node), states, position).matches

    def _candidates(
        self,
        lattice: Lattice,
        states: list[State],
        matching: list[int],
        actions: Actions | None,
        vetoes: list[Candidate],
    ) -> list[Candidate]:
        """The spans that rules mark, in order. Those that vetoes mark go to `vetoes`."""
        candidates: list[Candidate] = []
        for start in matching:
            state = states[start]
            for walk in state.outcome:
                if walk.threads:
                    walk = self._vm.finish(walk, states, start)
                if not walk.matches:
                    continue
                captures = walk.matches[0]
                if actions is not None and walk.rule in self._acting:
                    captures = actions.take(walk.matches, start)
                for capture in captures:
                    first = start + capture.offset
                    candidate = Candidate(capture, start, lattice.extent(first, first + capture.length))
                    (vetoes if capture.is_veto else candidates).append(candidate)
        return in_order(candidates)


def _renumbered(nfa: Nfa, starts: Mapping[Rule, Starts]) -> dict[Rule, Starts]:
    new = renumber(nfa, [node for one in starts.values() for node in (one.trigger, one.at_seam) if node])
    return {
        rule: Starts(new[one.first], new[one.trigger], one.at_seam and new[one.at_seam]) for rule, one in starts.items()
    }


class _Triggers:
    """The nodes that say that a rule matches, each with its rules and the node from which they are walked."""

    def __init__(self, triggers: list[tuple[int, Rule, int]]) -> None:
        self.rules: dict[int, list[tuple[Rule, int]]] = {}
        for node, rule, first in triggers:
            self.rules.setdefault(node, []).append((rule, first))
        self.nodes = as_bits(self.rules)


def _has_typo(lattice: Lattice, origins: Origins, candidate: Candidate) -> bool:
    return candidate.capture.has_typo(entity_of(Entity, lattice, candidate.first, candidate.capture, origins))
