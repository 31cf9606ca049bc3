"""Running users' regular expressions on tokens and runs of tokens."""

import regex

from rulener.cache import Cache
from rulener.errors import RuleError
from rulener.language import regexes, syntax
from rulener.language.limits import EXPRESSION_SECONDS
from rulener.matching.automaton.bitsets import members
from rulener.matching.automaton.predicates import Predicate, bits_read, deciding_bits
from rulener.matching.features import CONTINUES, OPENS, TOKEN_FEATURES, WITHIN, Features

_MATCHES_A_CHARACTER = 15  # Compiling an expression takes as long as this many matches for each of its characters.
_MOST_BYTES = 2_000_000
_UNKNOWN, _YES, _NO = range(3)


class RegexTest:
    def __init__(self, number: int, expression: syntax.Expression, bit: int, rule: str) -> None:
        self.number, self.expression, self.hits, self.rule = number, expression, bit, rule
        self.spans_tokens = expression.spans_tokens
        self._whole = regexes.compiled(expression)
        self._beginnings = regexes.for_beginnings(expression)
        self._characters = regexes.for_characters(expression) if self.spans_tokens else None
        self._mirrored: regex.Pattern[str] | None = None
        self._wait = 0 if self.spans_tokens else _MATCHES_A_CHARACTER * len(expression.source)
        self._harmless_length = regexes.harmless_length(expression)

    def may_begin_with(self, text: str) -> bool:
        return self._beginnings is None or self._matches(self._beginnings, text, True)

    def may_end_with(self, text: str) -> int:
        """It is unknown until it has been asked often enough for an answer to pay."""
        if self._mirrored is not None:
            return _YES if self._matches(self._mirrored, text[::-1], True) else _NO
        if self._wait <= 0:
            return _YES
        self._wait -= 1
        if self._wait == 0:
            self._mirrored = regexes.for_endings(self.expression)
        return _UNKNOWN

    def may_hold(self, character: str) -> bool:
        return self._characters is None or self._characters.fullmatch(character) is not None

    def matches(self, text: str) -> bool:
        return self._matches(self._whole, text, False)

    def facts(self, text: str, touches_next: bool = True) -> int:
        facts = self.hits if self._matches(self._whole, text, False) else 0
        if self.spans_tokens and self.may_begin_with(text if touches_next else text + " "):
            facts |= self.hits << OPENS
        return facts

    def longest_match(self, text: str) -> int:
        """How many characters at the start of a text can match."""
        try:
            found = regexes.for_longest(self.expression).match(text, timeout=EXPRESSION_SECONDS)
        except (TimeoutError, MemoryError):
            raise self._stopped(text) from None
        return found.end() if found else 0

    def _matches(self, pattern: regex.Pattern[str], text: str, is_part: bool) -> bool:
        # Reading the clock takes longer than most matches.
        timeout = None if len(text) <= self._harmless_length else EXPRESSION_SECONDS
        try:
            return pattern.fullmatch(text, None, None, False, is_part, timeout) is not None
        except (TimeoutError, MemoryError):
            raise self._stopped(text) from None

    def _stopped(self, text: str) -> RuleError:
        stopped = f"the regular expression in rule '{self.rule}' was stopped after {EXPRESSION_SECONDS:g} seconds"
        advice = "rewrite it so that it cannot match the same text in many ways"
        return RuleError(f"{stopped}; {advice}", self.expression.place, quoting=f"{stopped} on {text[:40]!r}; {advice}")


class RegexTests:
    """Runs on a token only the expressions that its two ends leave possible, and that could decide a test.

    `fixed` are the hit bits of the strings, and of the lists that remember nothing.
    """

    def __init__(self, features: Features, fixed: int) -> None:
        bits = features.expressions | features.phrases
        nodes = enumerate([node for node in bits if isinstance(node, syntax.Expression)])
        self.tests = [RegexTest(number, node, bits[node], features.first_users[node].name) for number, node in nodes]
        self.across_tokens = [test for test in self.tests if test.spans_tokens]
        self.across_hits = sum([test.hits for test in self.across_tokens])
        self._fixed = fixed
        self._unknown = ((1 << features.width) - 1) & ~(fixed | fixed << WITHIN | TOKEN_FEATURES)
        self._users: dict[int, list[Predicate]] = {bit: [] for bit in features.expressions.values()}
        on_one_token, self._read = sum(self._users), 0
        for predicate in features.predicates:
            read = bits_read(predicate)
            for bit in members(read & on_one_token):
                self._users[1 << bit].append(predicate)
                self._read |= read
        within = self._read >> WITHIN & fixed
        self._read |= within << OPENS | within << CONTINUES
        self._by_head: Cache[str, list[RegexTest]] = Cache(self._narrowed, 20_000)
        # These have a byte for each test: whether it can end so, and whether it can decide anything.
        most = min(20_000, _MOST_BYTES // (len(self.tests) + 1))
        self._by_tail: Cache[str, bytearray] = Cache(lambda _: bytearray(len(self.tests)), most)
        self._by_facts: Cache[int, bytearray] = Cache(lambda _: bytearray(len(self.tests)), most)
        self.continued_by = Cache(self._continued_by, 20_000)

    def _narrowed(self, head: str) -> list[RegexTest]:
        return [test for test in self._by_head[head[:-1]] if test.may_begin_with(head)] if head else self.tests

    def _can_decide(self, test: RegexTest, facts: int) -> bool:
        """In `[@town & /.+a/]`, the expression is of no account for a word that is in no town's name."""
        if test.spans_tokens:
            return True
        possible = facts | ((facts >> OPENS | facts >> CONTINUES) & self._fixed) << WITHIN | self._unknown
        for predicate in self._users[test.hits]:
            bits = deciding_bits(predicate, facts, possible)
            if bits is not None and bits & test.hits:
                return True
        return False

    def _continued_by(self, characters: str) -> int:
        """The CONTINUES bits of the expressions whose matches can hold all of these."""
        return sum([test.hits for test in self.across_tokens if all(map(test.may_hold, characters))]) << CONTINUES

    def with_facts_of(self, form: str, facts: int) -> int:
        """What a token is to the strings and lists and, with that, to the expressions."""
        tests = self._by_head[form[:2]]
        if not tests:
            return facts
        listed, may_end, can_decide = facts, self._by_tail[form[-2:]], None
        for test in tests:
            number = test.number
            if may_end[number] == _UNKNOWN:
                may_end[number] = test.may_end_with(form[-2:])
            if may_end[number] == _NO:
                continue
            if can_decide is None:
                listed &= self._read
                can_decide = self._by_facts[listed]
            if can_decide[number] == _UNKNOWN:
                can_decide[number] = _YES if self._can_decide(test, listed) else _NO
            if can_decide[number] == _YES and (found := test.facts(form)):
                facts |= found
        return facts

    def hits_of(self, form: str) -> int:
        """Of every expression, whether it decides anything or not."""
        return sum([test.hits for test in self.tests if test.matches(form)])
