"""Running users' regular expressions on tokens and runs of tokens."""

import regex

from rulener.errors import RuleError
from rulener.language import expressions, syntax
from rulener.language.limits import EXPRESSION_SECONDS
from rulener.matching.features import OPENS


class ExpressionTest:
    def __init__(self, expression: syntax.Expression, bit: int, rule: str) -> None:
        self.expression, self.hits, self.rule = expression, bit, rule
        self._whole = expressions.compiled(expression)
        self._beginnings = expressions.for_beginnings(expression)

    def may_begin_with(self, text: str) -> bool:
        return self._beginnings is None or self._matches(self._beginnings, text, partial=True)

    def facts(self, text: str, touches_next: bool) -> int:
        facts = self.hits if self._matches(self._whole, text, partial=False) else 0
        if self.expression.spans_tokens and self.may_begin_with(text if touches_next else text + " "):
            facts |= self.hits << OPENS
        return facts

    def _matches(self, pattern: regex.Pattern[str], text: str, partial: bool) -> bool:
        try:
            return pattern.fullmatch(text, None, None, False, partial, EXPRESSION_SECONDS) is not None
        except (TimeoutError, MemoryError):
            reason = (
                f"the regular expression in rule '{self.rule}' was stopped after {EXPRESSION_SECONDS:g} seconds on "
                f"{text[:40]!r}; rewrite it so that it cannot match the same text in many ways"
            )
            raise RuleError(reason, self.expression.place) from None
