"""The functions that expressions can call. A function's module is imported only when a rule uses it.

A function takes and gives `str`, `int`, `Decimal` and `bool`. To give no value, it returns None or raises.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple


class BuiltIn(NamedTuple):
    """A function in a module of this package, where it has the name that rules call it by."""

    module: str
    takes_missing: bool = False
    """Whether an argument without a value is passed as None. Otherwise the call has no value."""
    check: str | None = None
    """A function in the same module that gets the arguments at load, None for each that is no constant.

    It raises ValueError, with a message for the user, if they are wrong.
    """

    list_at: int | None = None
    """The position of the argument that is a list, as in `amount(text, @numeral)`. It is passed as a `NameList`."""

    def load(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(import_module(f"{__name__}.{self.module}"), name)
        return function


BUILT_IN = {
    "add_to_date": BuiltIn("date_arithmetic"),
    "amount": BuiltIn("numerals", list_at=1),
    "amount_before": BuiltIn("numerals", list_at=2),
    "cell": BuiltIn("vocabulary", list_at=2),
    "date": BuiltIn("dates", takes_missing=True),
    "day_of_week": BuiltIn("date_arithmetic"),
    "digits": BuiltIn("basic"),
    "holiday": BuiltIn("date_arithmetic", takes_missing=True),
    "ip": BuiltIn("contacts"),
    "length": BuiltIn("basic"),
    "letters": BuiltIn("basic"),
    "lookup": BuiltIn("basic"),
    "lower": BuiltIn("basic"),
    "month_of": BuiltIn("date_arithmetic"),
    "next_holiday": BuiltIn("date_arithmetic"),
    "next_weekday": BuiltIn("date_arithmetic"),
    "nth_weekday": BuiltIn("date_arithmetic"),
    "number": BuiltIn("basic", check="check_number"),
    "phone": BuiltIn("contacts"),
    "time": BuiltIn("times", list_at=1),
    "time_after": BuiltIn("times", list_at=2),
    "time_am": BuiltIn("times", list_at=1),
    "time_before": BuiltIn("times", list_at=2),
    "time_pm": BuiltIn("times", list_at=1),
    "upper": BuiltIn("basic"),
    "valid": BuiltIn("check_digits", check="check_valid"),
    "year_after": BuiltIn("dates"),
    "year_of": BuiltIn("date_arithmetic"),
}
