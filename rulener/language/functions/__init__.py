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

    def load(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(import_module(f"{__name__}.{self.module}"), name)
        return function


BUILT_IN = {
    "digits": BuiltIn("basic"),
    "ip": BuiltIn("contacts"),
    "length": BuiltIn("basic"),
    "lookup": BuiltIn("basic"),
    "lower": BuiltIn("basic"),
    "number": BuiltIn("basic", check="check_number"),
    "phone": BuiltIn("contacts"),
    "upper": BuiltIn("basic"),
    "valid": BuiltIn("check_digits", check="check_valid"),
}
