"""Running users' regular expressions on tokens and runs of tokens."""

from collections.abc import Callable, Sequence
from functools import cached_property

import regex

from rulener.cache import Cache
from rulener.errors import RuleError
from rulener.language import regexes, syntax
from rulener.language.limits import EXPRESSION_SECONDS
from rulener.matching.automaton.nfa import members
from rulener.matching.features import OPENS


class ExpressionTest:
    def __init__(self, expression: syntax.Expression, bit: int, rule: str) -> None:
        self.expression, self.hits, self.rule = expression, bit, rule
        self.spans_tokens = expression.spans_tokens
        self._whole = regexes.compiled(expression)
        self._beginnings = regexes.for_beginnings(expression)
        self._harmless_length = regexes.harmless_length(expression)

    @cached_property
    def _ends(self) -> regex.Pattern[str] | None:
        return None if self.spans_tokens else regexes.for_ends(self.expression)

    def may_begin_with(self, text: str) -> bool:
        return self._beginnings is None or self._matches(self._beginnings, text, True)

    def may_end_with(self, text: str) -> bool:
        return self._ends is None or self._matches(self._ends, text[::-1], True)

    def facts(self, text: str, touches_next: bool = True) -> int:
        facts = self.hits if self._matches(self._whole, text, False) else 0
        if self.spans_tokens and self.may_begin_with(text if touches_next else text + " "):
            facts |= self.hits << OPENS
        return facts

    def _matches(self, pattern: regex.Pattern[str], text: str, partial: bool) -> bool:
        # Reading the clock takes longer than most matches.
        timeout = None if len(text) <= self._harmless_length else EXPRESSION_SECONDS
        try:
            return pattern.fullmatch(text, None, None, False, partial, timeout) is not None
        except (TimeoutError, MemoryError):
            reason = (
                f"the regular expression in rule '{self.rule}' was stopped after {EXPRESSION_SECONDS:g} seconds on "
                f"{text[:40]!r}; rewrite it so that it cannot match the same text in many ways"
            )
            raise RuleError(reason, self.expression.place) from None


class ExpressionTests:
    """Runs on a token only the expressions that its first and last letters leave possible."""

    def __init__(self, tests: Sequence[ExpressionTest]) -> None:
        self.tests = tests
        self._by_head: Cache[str, int] = Cache(
            lambda head: self._narrowed(head, self._by_head, head[:-1], ExpressionTest.may_begin_with), 20_000
        )
        self._by_tail: Cache[str, int] = Cache(
            lambda tail: self._narrowed(tail, self._by_tail, tail[1:], ExpressionTest.may_end_with), 20_000
        )
        self._chosen = Cache[int, list[ExpressionTest]](lambda bits: [tests[n] for n in members(bits)], 5_000)

    def _narrowed(
        self, edge: str, table: Cache[str, int], shorter: str, allows: Callable[[ExpressionTest, str], bool]
    ) -> int:
        if not edge:
            return (1 << len(self.tests)) - 1
        return sum(1 << number for number in members(table[shorter]) if allows(self.tests[number], edge))

    def facts(self, form: str) -> int:
        facts = 0
        if (possible := self._by_head[form[:2]]) and (possible := possible & self._by_tail[form[-2:]]):
            for test in self._chosen[possible]:
                facts |= test.facts(form)
        return facts
