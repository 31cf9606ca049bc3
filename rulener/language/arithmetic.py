"""The values of expressions, and the operators on them. None stands for no value, and nothing here raises."""

import operator
from collections.abc import Callable
from datetime import date
from decimal import Context, Decimal, DivisionByZero, Inexact, InvalidOperation, Overflow, Underflow
from numbers import Integral, Rational, Real
from typing import Any

from rulener.language.limits import NUMBER_DIGITS, VALUE_CHARACTERS

Number = int | Decimal

_NUMBERS = (int, Decimal)
_TOO_LARGE = 10**NUMBER_DIGITS
_TRAPS = [DivisionByZero, InvalidOperation, Overflow, Underflow]
_QUOTIENT_DIGITS = 28


def _context(digits: int, traps: list[Any]) -> Context:
    """Our own, so that a program's decimal context changes no result."""
    return Context(digits, "ROUND_HALF_EVEN", -NUMBER_DIGITS, NUMBER_DIGITS - 1, 1, 0, [], traps)


_WIDE = _context(NUMBER_DIGITS, _TRAPS)
_EXACT = _context(NUMBER_DIGITS, [*_TRAPS, Inexact])
_ROUNDED = _context(_QUOTIENT_DIGITS, _TRAPS)


def tidy(number: Decimal) -> Number | None:
    """An `int` if the number is whole, else without zeros at its end."""
    try:
        number = _WIDE.normalize(number)
        whole = int(number)
    except (ArithmeticError, ValueError):
        return None
    return whole if whole == number else number


def as_value(result: Any) -> Any:
    """What a function gave or a list's cell holds, in the types that expressions work with."""
    if type(result) is str:
        return result if len(result) <= VALUE_CHARACTERS else None
    if isinstance(result, Decimal):
        return tidy(result)
    if result is None or isinstance(result, int):
        return result if result is None or abs(result) < _TOO_LARGE else None
    if isinstance(result, str):
        return as_value(str.__str__(result))
    if isinstance(result, Integral):
        return as_value(int(result))
    if isinstance(result, Real) and not isinstance(result, Rational):  # a float, of numpy too
        return tidy(Decimal(str(result)))
    if getattr(result, "shape", None) == () and result.dtype == bool:  # numpy's is no bool, and no number either
        return bool(result)
    return result.isoformat() if isinstance(result, date) else result


def _on_numbers(calculate: Callable[[Number, Number], Decimal]) -> Callable[[Any, Any], Number | None]:
    def apply(left: Any, right: Any) -> Number | None:
        if type(left) not in _NUMBERS or type(right) not in _NUMBERS:
            return None
        try:
            return tidy(calculate(left, right))
        except ArithmeticError:
            return None

    return apply


def _quotient(left: Number, right: Number) -> Decimal:
    try:
        return _EXACT.divide(left, right)
    except Inexact:
        return _ROUNDED.divide(left, right)


_sum = _on_numbers(_WIDE.add)


def _add(left: Any, right: Any) -> Any:
    return as_value(left + right) if isinstance(left, str) and isinstance(right, str) else _sum(left, right)


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], bool | None]:
    def apply(left: Any, right: Any) -> bool | None:
        try:
            return None if left is None or right is None else bool(compare(left, right))
        except (TypeError, ValueError):
            return None

    return apply


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": _on_numbers(_WIDE.subtract),
    "*": _on_numbers(_WIDE.multiply),
    "/": _on_numbers(_quotient),
}
COMPARISONS = {
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
}
