"""Running users' regular expressions on tokens and runs of tokens."""

from collections.abc import Sequence

import regex

from rulener.cache import Cache
from rulener.errors import RuleError
from rulener.language import regexes, syntax
from rulener.language.limits import EXPRESSION_SECONDS
from rulener.matching.features import CONTINUES, OPENS


class RegexTest:
    def __init__(self, expression: syntax.Expression, bit: int, rule: str) -> None:
        self.expression, self.hits, self.rule = expression, bit, rule
        self.spans_tokens = expression.spans_tokens
        self._whole = regexes.compiled(expression)
        self._beginnings = regexes.for_beginnings(expression)
        self._characters = regexes.for_characters(expression) if self.spans_tokens else None
        self._harmless_length = regexes.harmless_length(expression)

    def may_begin_with(self, text: str) -> bool:
        return self._beginnings is None or self._matches(self._beginnings, text, True)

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

    def _matches(self, pattern: regex.Pattern[str], text: str, partial: bool) -> bool:
        # Reading the clock takes longer than most matches.
        timeout = None if len(text) <= self._harmless_length else EXPRESSION_SECONDS
        try:
            return pattern.fullmatch(text, None, None, False, partial, timeout) is not None
        except (TimeoutError, MemoryError):
            raise self._stopped(text) from None

    def _stopped(self, text: str) -> RuleError:
        reason = (
            f"the regular expression in rule '{self.rule}' was stopped after {EXPRESSION_SECONDS:g} seconds on "
            f"{text[:40]!r}; rewrite it so that it cannot match the same text in many ways"
        )
        return RuleError(reason, self.expression.place)


class RegexTests:
    """Runs on a token only the expressions that its first letters leave possible."""

    def __init__(self, tests: Sequence[RegexTest]) -> None:
        self.tests = tests
        self.across_tokens = [test for test in tests if test.spans_tokens]
        self._by_head: Cache[str, Sequence[RegexTest]] = Cache(self._narrowed, 20_000)
        self.continued_by = Cache(self._continued_by, 20_000)

    def _narrowed(self, head: str) -> Sequence[RegexTest]:
        return [test for test in self._by_head[head[:-1]] if test.may_begin_with(head)] if head else self.tests

    def _continued_by(self, characters: str) -> int:
        """The CONTINUES bits of the expressions whose matches can hold all of these."""
        return sum([test.hits for test in self.across_tokens if all(map(test.may_hold, characters))]) << CONTINUES

    def facts(self, form: str) -> int:
        facts = 0
        for test in self._by_head[form[:2]]:
            if found := test.facts(form):
                facts |= found
        return facts
