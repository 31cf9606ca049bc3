"""Deciding once for each word form what it is to the rules."""

from collections.abc import Callable
from typing import Any

from rulener.language import syntax
from rulener.language.ruleset import Options, RuleSet
from rulener.matching.budget import Computed
from rulener.matching.expression_tests import ExpressionTest
from rulener.matching.features import CONTINUES, GLUED, OPENS, Features
from rulener.matching.index import Index, Listed
from rulener.matching.speller import Speller
from rulener.matching.symbols import Alphabet, Symbol
from rulener.memo import Memo
from rulener.text.forms import spaced, spellings
from rulener.text.tokens import cut_chunk, shape

Test = Callable[[str, bool], int]
Kind = tuple[Symbol, int, int]
"""A token's symbol, and the hit bits of the longer matches that it may open and continue."""

FIELDS = 5
"""For each of its tokens, a chunk has a `Kind`, the compared form, and the characters up to the next token."""

CACHED_CHUNKS = 200_000


class Lexicon:
    """A chunk is the text between two spaces; `chunks[chunk]` has the fields of its tokens in one flat tuple."""

    def __init__(self, rules: RuleSet, features: Features, alphabet: Alphabet) -> None:
        self.features, self.alphabet = features, alphabet
        self.lists: dict[str, Listed] = {}
        self._indexes: dict[Options, Index] = {}
        self._expressions = [
            ExpressionTest(node, bit, features.first_users[node].name)
            for node, bit in (features.expressions | features.phrases).items()
            if isinstance(node, syntax.Expression)
        ]
        self._fill_indexes(rules)
        indexes = [index for index in self._indexes.values() if index.facts_of]
        self._plain = self._index(Options())
        self._others = [index for index in indexes if index is not self._plain]
        self._always_continue = sum(test.hits for test in self._expressions if test.expression.spans_tokens)
        self._glued_continue = sum(index.hits for index in indexes if index.speller.has_affixes)
        self._runs = [(one.hits, self._facts_of_runs(one.facts)) for one in (*indexes, *self._expressions)]
        self._runs_of = Computed(self._tables_of_runs, alphabet.budget, 400)
        self._kinds = Computed(self._kind, alphabet.budget, 400)
        self._tests_by_initial = Memo(self._tests_for, 20_000)
        self._touching = Memo[str, int](lambda form: self._facts(form, True), CACHED_CHUNKS // 4)
        self._final = Memo[str, int](lambda form: self._facts(form, False), CACHED_CHUNKS // 4)
        self.chunks = Memo(self._chunk, CACHED_CHUNKS)

    def _index(self, options: Options) -> Index:
        if options not in self._indexes:
            self._indexes[options] = Index(Speller(options))
        return self._indexes[options]

    def _fill_indexes(self, rules: RuleSet) -> None:
        for node, hit in self.features.phrases.items():
            if isinstance(node, syntax.Text):
                index = self._index(Options(ignore_case=node.ignore_case))
                index.add(spellings([node.value], index.speller.fold), [node.value], hit)
            elif isinstance(node, syntax.ListRef):
                names = rules.lists[node.name]
                self.lists[node.name] = Listed(names, index := self._index(names.options), hit)
                if names.names:
                    index.add(names.spellings(), names.names, hit)

    def _tests_for(self, initial: str) -> list[Test]:
        possible = (test.facts for test in self._expressions if test.may_begin_with(initial))
        return [*(index.facts for index in self._others), *possible]

    def _facts(self, form: str, touches_next: bool) -> int:
        plain = self._plain.facts_of.get(form, 0) if form.isalnum() else self._plain.facts(form, touches_next)
        facts = shape(form) | plain
        for test in self._tests_by_initial[form[0]]:
            facts |= test(form, touches_next)
        return facts

    def _kind(self, facts: int) -> Kind:
        hits = self.features.hits
        continues = facts >> CONTINUES & hits | self._always_continue | (self._glued_continue if facts & GLUED else 0)
        return self.alphabet.blank[facts & ~(hits << OPENS | hits << CONTINUES)], facts >> OPENS & hits, continues

    def _chunk(self, chunk: str) -> tuple[Any, ...]:
        if chunk.isascii() and chunk.isalnum():
            return (*self._kinds[self._facts(chunk, False)], chunk, len(chunk) + 1)
        forms, widths = cut_chunk(chunk)
        fields: list[Any] = []
        last = len(forms) - 1
        for number, form in enumerate(forms):
            facts = self._final[form] if number == last else self._touching[form]
            fields += self._kinds[facts | GLUED if number else facts]
            fields += form, widths[number] + (number == last)
        return tuple(fields)

    def _facts_of_runs(self, facts: Test) -> Memo[str, int]:
        return Memo(lambda stretch: facts(spaced(stretch), not stretch[-1].isspace()), 20_000)

    def _tables_of_runs(self, hits: int) -> list[Memo[str, int]]:
        return [table for own, table in self._runs if own & hits]

    def facts_of_run(self, stretch: str, hits: int) -> int:
        """What the text of several tokens is to the strings, lists and expressions with these hit bits."""
        facts = 0
        for table in self._runs_of[hits]:
            facts |= table[stretch]
        return facts
