"""Deciding once for each word form what it is to the rules."""

from dataclasses import replace
from typing import Any

from rulener.cache import Cache, Generations
from rulener.language import syntax
from rulener.language.ruleset import Options, RuleSet
from rulener.matching.automaton.alphabet import Alphabet
from rulener.matching.features import (
    CONTINUES,
    IRREGULAR,
    JOINT,
    MID_WORD,
    NO_END,
    NO_START,
    OPENS,
    SPLITS,
    TOKEN_FEATURES,
    Features,
)
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.entries import Gazetteer
from rulener.matching.gazetteer.heads import grouped_by_fold
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.phrases import PhraseFinder
from rulener.matching.lexemes import Lexeme, LexemeKind, new_lexeme
from rulener.matching.regexes import RegexTest, RegexTests
from rulener.text.forms import FOLDS, is_one_run, spellings
from rulener.text.tokenizer import BLANK_LINE, Token, Tokenizer
from rulener.text.tokens import BLANK, GLUED, LETTERS, SEAM, STOP_MARK, may_have_seams, pieces

_JOINERS = ("-", "'")


class Lexicon(Tokenizer):
    """`abbreviations` are the hit bits of the lists whose dots end no sentence."""

    def __init__(
        self, rules: RuleSet, features: Features, abbreviations: int, alphabet: Alphabet, hard_lines: bool
    ) -> None:
        Tokenizer.__init__(self, hard_lines)
        self.alphabet = alphabet
        self.abbreviations = abbreviations
        self.hits = features.hits
        self.lists: dict[str, Gazetteer] = {}
        self._indexes: dict[Options, Index] = {}
        self._fill_indexes(rules, features)
        self._filled = [index for index in self._indexes.values() if index.facts_of]
        self._by_fold = grouped_by_fold(self._filled)
        remembering = sum([listed.hit for listed in self.lists.values() if listed.names.memories])
        self.regexes = RegexTests(features, sum([index.hits for index in self._filled]) & ~remembering)
        sources: list[Index | RegexTest] = [*self._filled, *self.regexes.across_tokens]
        self._finders = [PhraseFinder(source, True) for source in sources]
        self._not_features = ~(self.hits << OPENS | self.hits << CONTINUES)
        self._kinds: dict[int, LexemeKind] = {}
        self._older_kinds = Generations(20_000)
        self._by_initial: Cache[str, int] = Cache(self._facts_of_initial, 20_000)
        self._spelled = sum([index.hits | index.hits << OPENS for index in self._filled])
        self._splits_all = bool(features.hits_in_pieces)
        self.may_split = self._splits_all or features.has_sequences
        self._remembers = any(listed.names.memories for listed in self.lists.values())
        self.blank = self._finished(new_lexeme(BLANK_LINE, BLANK, None), 0)
        self._joiners = [joiner for joiner in _JOINERS if self._is_spelled_at_an_edge(joiner)]

    def _index(self, options: Options) -> Index:
        options = replace(options, pieces=False)
        if options not in self._indexes:
            self._indexes[options] = Index(Affixes(options))
        return self._indexes[options]

    def _fill_indexes(self, rules: RuleSet, features: Features) -> None:
        for node, hit in features.phrases.items():
            if isinstance(node, syntax.Text):
                index = self._index(Options(ignore_case=node.ignore_case))
                index.add(spellings([node.value], index.affixes.fold), [node.value], hit)
            elif isinstance(node, syntax.ListRef):
                names = rules.lists[node.name]
                self.lists[node.name] = Gazetteer(names, index := self._index(names.options), hit)
                features.hits_in_pieces |= hit if names.options.pieces else 0
                if names.names:
                    index.add(names.spellings(), names.names, hit)

    def _is_spelled_at_an_edge(self, joiner: str) -> bool:
        """Only then can one test of a pattern end, and the next begin, beside it."""
        ends = [
            joiner in index.last_marks or joiner in index.affixes.last_characters for index in self._indexes.values()
        ]
        return bool(self._listed(joiner, 0) & self._spelled) or any(ends)

    def new_token(self, form: str, flags: int, hyphenated: list[str] | None) -> Token:
        """Its facts are those that hold if the next token touches it."""
        lexeme, facts = new_lexeme(form, flags, hyphenated), flags & TOKEN_FEATURES
        if flags & LETTERS:
            for folded in self._by_fold:
                facts = folded.with_facts_of(form, lexeme.key(folded.fold), facts)
        else:
            facts = self._listed(form, facts)
        if self.regexes.across_tokens or flags & GLUED:
            facts |= self._by_initial[form[:1] if flags & GLUED else " " + form[:1]]
        if flags & STOP_MARK and form == "." and facts & self.abbreviations:
            lexeme.flags ^= STOP_MARK
        if hyphenated:
            lexeme.flags |= IRREGULAR
            for reading in hyphenated:
                facts = self._listed(reading, facts)
        if self.regexes.tests:
            facts = self.regexes.with_facts_of(form, facts)
        if self.may_split and (hyphenated or not flags & LETTERS):
            written = hyphenated[-1] if hyphenated else form
            if may_have_seams(written) and self._is_worth_splitting(written):
                lexeme.flags |= SPLITS
        return self._finished(lexeme, facts)

    def _listed(self, form: str, facts: int) -> int:
        if is_one_run(form):
            for folded in self._by_fold:
                facts = folded.with_facts_of(form, FOLDS[folded.fold](form), facts)
        else:
            for index in self._filled:
                facts |= index.facts(form)
        return facts

    def _facts_of_initial(self, initial: str) -> int:
        """What a token can continue, by its first character and any space before that."""
        facts = self.regexes.continued_by[initial]
        if initial[0] != " ":
            facts |= sum([index.continued_by(initial) for index in self._filled]) << CONTINUES
        return facts

    def _finished(self, lexeme: Lexeme, facts: int) -> Lexeme:
        kind = self._kinds.get(facts)
        if kind is None:
            kind = self._older_kinds.recalled(facts) or self._kind(facts)
            self._older_kinds.keep(self._kinds, facts, kind)
        lexeme.kind = kind
        lexeme.is_plain = not (kind.opens_any or lexeme.flags & (SPLITS | STOP_MARK | BLANK))
        if self._remembers:
            lexeme.add_hashes()
        return lexeme

    def _kind(self, facts: int) -> LexemeKind:
        symbol = self.alphabet.symbol(facts & self._not_features)
        return LexemeKind(facts, symbol, facts >> OPENS & self.hits, facts >> CONTINUES & self.hits, self._finders)

    def _is_worth_splitting(self, form: str) -> bool:
        if self._splits_all or any([joiner in form for joiner in self._joiners]):
            return True
        if not any(map(str.isdecimal, form)):
            return False
        forms = pieces(form)[0]
        letters = [forms[at] for at in range(1, len(forms)) if _is_letters_after_digits(forms, at)]
        return any([self._remembers or self._listed(piece, 0) & self._spelled for piece in letters])

    def pieces_of(self, whole: Lexeme) -> list[Lexeme]:
        if whole.pieces is None:
            forms = pieces(whole.hyphenated[-1] if whole.hyphenated else whole.form)[0]
            whole.pieces = [self._piece(forms, at, whole) for at in range(len(forms))]
        return whole.pieces

    def _piece(self, forms: list[str], at: int, whole: Lexeme) -> Lexeme:
        form, is_glued = forms[at], at > 0 or whole.flags & GLUED != 0
        alone: Any = self.token(form, is_glued)
        facts, flags = alone.kind.facts, alone.flags & (TOKEN_FEATURES | LETTERS) | IRREGULAR
        if at:
            facts, flags = facts | NO_START | NO_END, flags | SEAM
        is_letters = _is_letters_after_digits(forms, at)
        if is_letters or form in _JOINERS:  # An expression does not spell a seam out.
            facts, flags = (
                facts & ~(self.regexes.across_hits | self.regexes.across_hits << OPENS) | JOINT,
                flags | JOINT,
            )
        if is_letters or whole.hyphenated:
            facts, flags = facts | self.hits << CONTINUES, flags | MID_WORD if at else flags
        if at + 1 < len(forms) and _is_letters_after_digits(forms, at + 1):
            run = self._listed(form + forms[at + 1], 0)
            facts |= run & ~self._not_features | (run & self.hits) << OPENS
        return self._finished(new_lexeme(form, flags, None), facts)


def _is_letters_after_digits(forms: list[str], at: int) -> bool:
    return at > 0 and forms[at] not in _JOINERS and forms[at - 1] not in _JOINERS
