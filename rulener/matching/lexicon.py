"""Deciding once for each word form what it is to the rules."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rulener.cache import Cache
from rulener.language import syntax
from rulener.language.ruleset import Options, RuleSet
from rulener.matching.automaton.alphabet import Alphabet, Symbol
from rulener.matching.automaton.nfa import members
from rulener.matching.budget import Computed
from rulener.matching.features import CONTINUES, GLUED, OPENS, Features
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.entries import Gazetteer
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.phrases import PhraseSource, facts_of_run
from rulener.matching.gazetteer.prefilter import Prefilter
from rulener.matching.regexes import ExpressionTest, ExpressionTests
from rulener.text.forms import Fold, compared, spellings
from rulener.text.tokens import cut_chunk, shape

TokenKind = tuple[Symbol, int, int]
"""A token's symbol, and the hit bits of the longer matches that it may open and continue."""

FIELDS = 5
"""For each of its tokens, a chunk has a `Kind`, the compared form, and the characters up to the next token."""

CACHED_CHUNKS = 200_000


class Lexicon:
    """A chunk is the text between two spaces; `chunks[chunk]` has the fields of its tokens in one flat tuple."""

    def __init__(self, rules: RuleSet, features: Features, alphabet: Alphabet) -> None:
        self.features, self.alphabet = features, alphabet
        self.lists: dict[str, Gazetteer] = {}
        self._indexes: dict[Options, Index] = {}
        expressions = [
            ExpressionTest(node, bit, features.first_users[node].name)
            for node, bit in (features.expressions | features.phrases).items()
            if isinstance(node, syntax.Expression)
        ]
        self._expressions = ExpressionTests(expressions)
        self._across_tokens = [test for test in expressions if test.spans_tokens]
        self._always_continue = sum(test.hits for test in self._across_tokens)
        self._opens_expression = self._always_continue << OPENS
        self._fill_indexes(rules)
        self._filled = [index for index in self._indexes.values() if index.facts_of]
        self._plain = self._index(Options()).facts_of
        self._by_fold = self._grouped_by_fold()
        self._when_glued = Cache(self._facts_when_glued, 20_000)
        self._runs_by_finders = Computed(self._table_of_runs, alphabet.budget, 400)
        self.runs = Computed(self._runs_for, alphabet.budget, 400)
        self._kinds = Computed(self._kind, alphabet.budget, 400)
        self._forms = Cache(self._facts, CACHED_CHUNKS)
        self.chunks = Cache(self._chunk, CACHED_CHUNKS)

    def _index(self, options: Options) -> Index:
        if options not in self._indexes:
            self._indexes[options] = Index(Affixes(options))
        return self._indexes[options]

    def _fill_indexes(self, rules: RuleSet) -> None:
        for node, hit in self.features.phrases.items():
            if isinstance(node, syntax.Text):
                index = self._index(Options(ignore_case=node.ignore_case))
                index.add(spellings([node.value], index.speller.fold), [node.value], hit)
            elif isinstance(node, syntax.ListRef):
                names = rules.lists[node.name]
                self.lists[node.name] = Gazetteer(names, index := self._index(names.options), hit)
                if names.names:
                    index.add(names.spellings(), names.names, hit)

    def _grouped_by_fold(self) -> list[tuple[Fold, list[dict[str, int]], Prefilter | None, list[Index]]]:
        """For each way of folding: its tables of spellings, and its indexes with affixes or slips behind a sieve."""
        groups: dict[Options, list[Index]] = {}
        for index in self._filled:
            if (options := index.speller.options) != Options():
                groups.setdefault(Options(options.ignore_case, options.ignore_accents), []).append(index)
        grouped = []
        for options, indexes in groups.items():
            loose = [index for index in indexes if index.speller.options != options]
            sieve = Prefilter(loose) if loose else None
            grouped.append((options.fold, [index.facts_of for index in indexes], sieve, loose))
        return grouped

    def _facts(self, form: str) -> int:
        """What a token is to every test, if the next token touches it."""
        facts = shape(form)
        if form.isalnum():
            facts |= self._plain.get(form, 0)
            for fold, tables, sieve, loose in self._by_fold:
                folded = fold(form)
                for table in tables:
                    if folded in table:
                        facts |= table[folded]
                if sieve:
                    certain, worth_trying = sieve.examine(folded)
                    facts |= certain
                    for number in members(worth_trying) if worth_trying else ():
                        facts |= loose[number].facts(form)
        else:
            for index in self._filled:
                facts |= index.facts(form)
        return facts | self._expressions.facts(form) if self._expressions.tests else facts

    def _facts_when_glued(self, initial: str) -> int:
        return GLUED | sum(index.continued_by(initial) for index in self._filled) << CONTINUES

    def _before_space(self, form: str, facts: int) -> int:
        """Most words could open an expression for a code or an address, but not with a space after them."""
        for test in self._across_tokens:
            if facts & test.hits << OPENS and not test.may_begin_with(form + " "):
                facts ^= test.hits << OPENS
        return facts

    def _kind(self, facts: int) -> TokenKind:
        hits = self.features.hits
        continues = facts >> CONTINUES & hits | self._always_continue
        return self.alphabet.blank[facts & ~(hits << OPENS | hits << CONTINUES)], facts >> OPENS & hits, continues

    def _chunk(self, chunk: str) -> tuple[Any, ...]:
        if chunk.isalnum():
            facts = self._forms[form := chunk if chunk.isascii() else compared(chunk)]
            facts = self._before_space(form, facts) if facts & self._opens_expression else facts
            return self._kinds[facts] + (form, len(chunk) + 1)
        forms, widths = cut_chunk(chunk)
        fields: list[Any] = []
        for number, form in enumerate(forms, 1):
            facts, width = self._forms[form], widths[number - 1]
            if number == len(forms):
                facts, width = self._before_space(form, facts), width + 1
            fields += self._kinds[facts | self._when_glued[form[0]] if fields else facts]
            fields += form, width
        return tuple(fields)

    def _runs_for(self, hits: int) -> Mapping[str, int]:
        """What each stretch of several tokens is to the strings, lists and expressions with these hit bits."""
        finders: list[PhraseSource] = [*self._filled, *self._across_tokens]
        return self._runs_by_finders[tuple(finder for finder in finders if finder.hits & hits)]

    def _table_of_runs(self, finders: tuple[PhraseSource, ...]) -> Mapping[str, int]:
        return Computed(partial(facts_of_run, finders), self.alphabet.budget, 250)
