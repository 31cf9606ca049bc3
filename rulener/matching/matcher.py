"""A rule set, compiled: reads a text and runs the phases over it."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from rulener.cache import Budget
from rulener.entity import Entity
from rulener.errors import Place, RuleError
from rulener.language import syntax
from rulener.language.ruleset import Rule, RuleSet
from rulener.matching.analysis import Analysis
from rulener.matching.automaton.alphabet import Alphabet
from rulener.matching.automaton.bitsets import members
from rulener.matching.automaton.compiler import Compiler
from rulener.matching.automaton.lazy_dfa import LazyDfa, add_looks
from rulener.matching.automaton.numbering import renumber
from rulener.matching.automaton.predicates import holds
from rulener.matching.automaton.token_tests import token_condition
from rulener.matching.features import GIVEN_RANK, Features
from rulener.matching.gazetteer.entries import Gazetteer
from rulener.matching.lattice import EntitySpan, Lattice
from rulener.matching.lexicon import Lexicon
from rulener.matching.phase import Phase, PhaseTrace, compile_phase
from rulener.matching.prefilter.control import Prefilter
from rulener.matching.reader import Reader

TaggedSpan = tuple[int, int, str]
"""A span of characters with a label or a part of speech."""

GIVEN_RULE = "given"

# A state's size goes with the width of the automata. At this rate a pack keeps the states of about 400,000 words.
_BYTES_FOR_A_NODE = 32_000
_MOST_BYTES = 400_000_000


class Matcher:
    def __init__(self, rules: RuleSet, hard_lines: bool) -> None:
        self.features = features = Features(rules.lists)
        shared = {behind: Compiler(features, rules.lists, behind, {}) for behind in (False, True)}
        built, earlier = {}, list[Rule]()
        for name, own in rules.phases.items():
            if own:
                built[name] = compile_phase(name, rules, earlier, features, shared)
                earlier += [rule for rule in own if not rule.is_veto]
        abbreviations = sum({features.phrase(syntax.ListRef(Place("", 1, 1), name)) for name in rules.abbreviations})
        self.budget = Budget()
        with_looks = [compiler.nfa for compiler in shared.values() if compiler.nfa.reports]
        for nfa in with_looks:
            renumber(nfa)
        passes = [nfa.passes for nfa in [*(compiler.nfa for compiler, _ in built.values()), *with_looks]]
        self._looks = [LazyDfa(nfa, sum(passes[:at]), self.budget) for at, nfa in enumerate(with_looks, len(built))]
        self.lexicon = Lexicon(rules, features, abbreviations, Alphabet(sum(passes), self.budget), hard_lines)
        self._reader = Reader(self.lexicon, features)
        self.prefilter = Prefilter(rules, hard_lines)
        self._list_names = {listed.hit.bit_length() - 1: name for name, listed in self.lexicon.lists.items()}
        self._list_hits = sum(listed.hit for listed in self.lexicon.lists.values())
        self.phases = [
            Phase(name, compiler, starts, self.lexicon.lists, sum(passes[:number]), self.budget)
            for number, (name, (compiler, starts)) in enumerate(built.items())
        ]
        wanted = _BYTES_FOR_A_NODE * sum(compiler.nfa.width for compiler, _ in built.values())
        self.budget.most_bytes = max(self.budget.most_bytes, min(wanted, _MOST_BYTES))

    @property
    def used_lists(self) -> Mapping[str, Gazetteer]:
        """The lists that some rule asks for, by name."""
        return self.lexicon.lists

    @property
    def tested_pos(self) -> Collection[str]:
        """The parts of speech that some rule asks for."""
        return self.features.tags

    def list_bits(self, names: Iterable[str]) -> int:
        """The bits that these lists have in `Analysis.features` and `Analysis.phrases`."""
        return sum(self.lexicon.lists[name].hit for name in names)

    def passes(self, test: syntax.Node, form: str, features: int) -> bool:
        """Whether a token with these features passes a one-token test of the rules."""
        return holds(token_condition(test, 0, self.features), features | self.lexicon.regexes.hits_of(form))

    def read(
        self, text: str, with_sentences: bool = False, today: str | None = None, stretches: list[int] | None = None
    ) -> Analysis:
        """The tokens and list hits. Sentences are marked if the rules or the caller need them.

        With `stretches` from the `prefilter`, only those are read.
        """
        text = text if type(text) is str else str.__str__(text)  # Compiled code takes no subclass of str.
        lattice = self._reader.read(text, with_sentences, stretches)
        lattice.today = today
        return Analysis(lattice, self._reader, lattice.unsplit)

    def add_pos(self, document: Analysis, tags: list[str | None]) -> None:
        """Give each token its part of speech. Call it before `add_entities` and `run`."""
        document.pos = tags
        if bits := self.features.tags:
            lattice = document._lattice
            for position, tag in enumerate(document.as_matched().pos or ()):
                if tag in bits and lattice.tokens[position].form:
                    whole = lattice.wholes.get(position)
                    for slot in (position, whole.slot) if whole else (position,):
                        lattice.bare[slot] = lattice.bare[slot].plus(bits[tag])

    def add_entities(self, document: Analysis, entities: Iterable[TaggedSpan]) -> None:
        """Put entities from elsewhere before the first phase. Of those that share a token, the first stays."""
        lattice, features = document._lattice, self.features
        for start, end, label in entities:
            first, after = document.tokens_at(start, end)
            if first < after:
                first, after = lattice.tokens_at(*document.span(first, after))
            if first < after and not any(lattice.cover[first:after]):
                entity = Entity(document.text[start:end], label, start, end, GIVEN_RULE)
                lattice.add(EntitySpan(first, after, None, entity))
                lattice.show(first, after, features.entity(label, GIVEN_RANK), features.rank(GIVEN_RANK))
        document.changed()

    def run(self, document: Analysis, traces: list[PhaseTrace] | None = None) -> None:
        """Run the phases. With `traces`, each adds what it saw and decided."""
        if self.features.tags and document.pos is None:
            raise self._no_tags()
        lattice = document._lattice
        for phase in self.phases:
            trace = None
            if traces is not None:
                traces.append(trace := PhaseTrace(phase, lattice))
            if self._looks and not lattice.has_looks:
                self._answer_looks(lattice, phase is not self.phases[0])
            phase.run(lattice, phase is self.phases[-1], trace)
        document.changed()

    def _answer_looks(self, lattice: Lattice, again: bool) -> None:
        """Those that all phases share. They are answered `again` only if an entity has opened a token."""
        answers = [dfa.answers(lattice, lattice.bare, lattice.edges) for dfa in self._looks]
        for symbols in (lattice.bare,) if lattice.symbols is lattice.bare else (lattice.bare, lattice.symbols):
            if again:
                symbols[:] = [symbol.plain or symbol for symbol in symbols]
            for states in answers:
                add_looks(states, symbols)
        lattice.has_looks = True

    def lists_in(self, hits: int) -> list[str]:
        """The lists whose hit bits are among these features."""
        return [self._list_names[bit] for bit in members(hits & self._list_hits)]

    def list_hits(self, document: Analysis) -> Iterator[tuple[int, int, str]]:
        """Each match of a fixed list that some rule uses: its first token, the token after it, and the list."""
        single = ((token, token + 1, bits) for token, bits in enumerate(document.features))
        for first, after, hits in sorted([*single, *document.phrases]):
            yield from ((first, after, name) for name in self.lists_in(hits))

    def _no_tags(self) -> RuleError:
        test, rule = next(use for use in self.features.first_users.items() if isinstance(use[0], syntax.Pos))
        advice = "pass pos= with the text, or load a model that was trained with --pos"
        return RuleError(f"'{rule.name}' tests a part of speech (pos=), but there are no tags: {advice}", test.place)
