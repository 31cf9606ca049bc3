"""One phase: all its rules in one automaton, run over a document."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import and_
from typing import Any

from rulener.entity import Entity
from rulener.language.ruleset import Options, Rule, RuleSet
from rulener.matching.actions import Actions, FailedCondition, Matches, entity_of
from rulener.matching.automaton.alphabet import Alphabet, Hit, Symbol
from rulener.matching.automaton.captures import Capture, Capturer
from rulener.matching.automaton.compiler import Compiler, Context
from rulener.matching.automaton.lazy_dfa import LazyDfa, State
from rulener.matching.automaton.nfa import as_bits, members
from rulener.matching.automaton.pikevm import PikeVm, Walk
from rulener.matching.budget import Computed
from rulener.matching.conflicts import Candidate, Obstacle, in_mixed_order, settle
from rulener.matching.document import Analysis, EntitySpan
from rulener.matching.features import GIVEN_RANK, Features, gives_way, rank_of
from rulener.matching.gazetteer.entries import Gazetteer, Origins
from rulener.matching.gazetteer.memory import Recall

_new_tuple = tuple.__new__  # A named tuple's own constructor runs Python.


@dataclass
class PhaseTrace:
    """What one phase saw and decided."""

    phase: "Phase"
    remembered: list[Hit] = field(default_factory=list)  # the matches of `seen` lists
    symbols: list[Symbol] = field(default_factory=list)
    states: list[State] = field(default_factory=list)
    vetoes: list[Candidate] = field(default_factory=list)
    accepted: list[Candidate] = field(default_factory=list)
    losers: list[tuple[Candidate, Obstacle]] = field(default_factory=list)
    found: list[EntitySpan] = field(default_factory=list)  # every entity that stands after the phase
    failed: list[FailedCondition] = field(default_factory=list)
    added: list[tuple[int, Capture, dict[str, Any]]] = field(default_factory=list)  # values for standing entities


def build_phase(
    name: str, rules: RuleSet, earlier: list[Rule], features: Features
) -> tuple[Compiler, dict[Rule, tuple[int, int]]]:
    """The automaton of a phase, and each rule's first node and trigger."""
    builder = Compiler(features, rules.lists)
    ranks = dict.fromkeys([GIVEN_RANK] * bool(rules.given_labels) + [rank_of(rule) for rule in earlier])
    standing = frozenset(rules.given_labels).union(*(rule.labels for rule in earlier))
    nodes = {}
    for rule in rules.phases[name]:
        blocked = sum(features.other(rank) for rank in ranks if not gives_way(rank, rule))
        nodes[rule] = builder.rule(Context(rule) if rule.is_veto or rule.fact else Context(rule, blocked, standing))
    return builder, nodes


class Phase:
    def __init__(
        self,
        name: str,
        builder: Compiler,
        nodes: Mapping[Rule, tuple[int, int]],
        lists: Mapping[str, Gazetteer],
        alphabet: Alphabet,
    ) -> None:
        self.name, self.graph, self.alphabet = name, builder.graph, alphabet
        self.first_nodes = {rule: first for rule, (first, _) in nodes.items()}
        self._is_mixed = len({rule.pack is None for rule in nodes if not rule.is_veto}) > 1
        self._triggered: dict[int, list[Rule]] = defaultdict(list)
        for rule, (_, trigger) in nodes.items():
            self._triggered[trigger].append(rule)
        self._triggers = as_bits(self._triggered)
        walker = PikeVm(builder.graph, Capturer(builder.features, lists), alphabet.budget)
        self._walks = Computed[tuple[Rule, int], Walk](lambda start: walker.start(*start), alphabet.budget, 1000)
        # With values alone, and no entity to add them to, a match is a plain one: they are worked out when read.
        self._acting = {rule for rule in nodes if rule.fact or rule.has_conditions} | builder.adding
        self.scanner = LazyDfa(builder, alphabet.budget, self._walks_from)
        remembered: dict[Options, list[Gazetteer]] = defaultdict(list)
        for listed in map(lists.__getitem__, builder.blocked_for_list):
            if listed.names.memories:
                remembered[listed.names.options].append(listed)
        self._recalls = [
            Recall(group, reduce(and_, (builder.blocked_for_list[listed.names.name] for listed in group)))
            for group in remembered.values()
        ]

    def _walks_from(self, state: State) -> list[Walk] | None:
        """The rules that match at a state's position, each one token on its way."""
        rules = (rule for trigger in members(state.reach & self._triggers) for rule in self._triggered[trigger])
        walks = (self._walks[rule, self.first_nodes[rule]][state] for rule in rules)
        return [walk for walk in walks if walk.threads or walk.marks] or None

    def run(self, document: Analysis, is_last: bool, trace: PhaseTrace | None = None) -> None:
        origins: Origins = {}
        symbols = document.symbols
        remembered: list[Hit] = []
        for recall in self._recalls if document.found else ():
            if (index := recall.gather(document, origins)).hits:
                remembered += recall.hits(document, index)
        if remembered:
            self.alphabet.mark(symbols := symbols.copy(), remembered)
        symbols = self.scanner.with_looks(symbols)
        states = self.scanner.scan(symbols)
        actions = Actions(document, origins, partial(self._matches, states)) if self._acting else None
        candidates, vetoes = self._candidates(states, actions)
        for _, first, _, _, mark in vetoes:
            document.veto(first, first + mark.length, mark.label, mark.rule)
        if self._is_mixed:
            candidates = in_mixed_order(document, candidates)
        accepted = settle(document, candidates, trace.losers if trace else None) if candidates else candidates
        if trace:
            trace.remembered, trace.symbols, trace.states = remembered, symbols.copy(), states
            trace.vetoes, trace.accepted = vetoes, accepted
            trace.failed, trace.added = (actions.failed, actions.added) if actions else ([], [])
        offsets, made = document.offsets, []
        for _, first, _, _, mark in accepted:
            after = first + mark.length
            if mark.program or mark.taken:
                entity = entity_of(Entity, document, first, mark, origins)
            else:
                start, end = document.span(first, after)
                context = (offsets[first : after + 1], origins) if mark.parts or mark.lists else None
                entity = Entity(document.text[start:end], mark.label, start, end, mark.rule.name, None, mark, context)
            made.append(_new_tuple(EntitySpan, (first, after, mark.rule, entity)))
        if actions:
            actions.finish()
        for found in made:
            document.add(found)
        if accepted and not is_last:
            document.show([(first, first + mark.length, mark.features) for _, first, _, _, mark in accepted])
        if trace:
            trace.found = sorted(document.found.values())

    def _matches(self, states: list[State], rule: Rule, node: int, position: int) -> Matches:
        walk = self._walks[rule, node]
        while walk.threads:
            walk, position = walk[states[position]], position + 1
        return walk.matches

    def _candidates(self, states: list[State], actions: Actions | None) -> tuple[list[Candidate], list[Candidate]]:
        """The spans that rules mark, in order, and those that vetoes mark."""
        candidates: list[Candidate] = []
        vetoes: list[Candidate] = []
        look_up = dict.__getitem__  # On a subclass, this is twice as fast as brackets.
        for start in [position for position, state in enumerate(states) if state.outcome]:
            for walk in states[start].outcome:
                position = start
                while walk.threads:
                    position += 1
                    walk = look_up(walk, states[position])
                marks = walk.marks
                if actions and walk.rule in self._acting:
                    marks = actions.take(walk.matches or (marks,), start)
                for mark in marks:
                    (vetoes if mark.rule.is_veto else candidates).append(
                        (mark.precedence, start + mark.offset, mark.order, start, mark)
                    )
        candidates.sort()
        return candidates, vetoes
