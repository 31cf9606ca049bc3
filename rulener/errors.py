"""The errors that rulener raises on purpose. The command line prints them without a traceback."""

from collections.abc import Sequence
from dataclasses import dataclass


class RulenerError(Exception):
    """Something that the user can put right; the message says how."""


class InputError(RulenerError):
    """A corpus, list or other data file that cannot be read."""

    def __init__(self, reason: str, file: str, line: int | None = None) -> None:
        super().__init__(reason, file, line)
        self.reason, self.file, self.line = reason, file, line

    def __str__(self) -> str:
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.reason}"


@dataclass(frozen=True)
class Place:
    """A spot in a rule file. Lines and columns count from 1; `source` is the line itself."""

    file: str
    line: int
    column: int
    source: str = ""
    length: int = 1

    def describe(self, reason: str) -> str:
        """The reason under this place's address, with the line and a caret."""
        heading = f"{self.file}:{self.line}:{self.column}: {reason}"
        if not self.source:
            return heading
        skipped = max(0, self.column - 100)
        shown = "".join(c if c.isprintable() else " " for c in self.source[skipped : skipped + 200])
        return f"{heading}\n    {shown}\n    {' ' * (self.column - 1 - skipped)}^"


class RuleError(RulenerError):
    """A mistake in rules. `errors` holds this one and every other that was found in the same load."""

    def __init__(self, reason: str, place: Place, others: Sequence["RuleError"] = ()) -> None:
        super().__init__(reason, place, tuple(others))
        self.reason, self.place, self._others = reason, place, tuple(others)
        self.file, self.line, self.column = place.file, place.line, place.column

    @property
    def errors(self) -> tuple["RuleError", ...]:
        return (self, *self._others)

    def __str__(self) -> str:
        return self.place.describe(self.reason)
