"""The errors that rulener raises on purpose. The command line prints them without a traceback."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self


class RulenerError(Exception):
    """Something that the user can put right; the message says how."""


class InputError(RulenerError):
    """A corpus, list or other data file that cannot be read.

    `reason` quotes nothing from the file, so that redaction can report it. `quoting` says the same with the file's own
    words, and is used wherever those may be shown. `advice` names an option of the command line.
    """

    def __init__(self, reason: str, file: str, line: int | None = None, *, quoting: str = "", advice: str = "") -> None:
        super().__init__(reason, file, line)
        self.reason, self.file, self.line, self.advice = quoting or reason, file, line, advice
        self.reason_without_content = reason

    def __str__(self) -> str:
        advice = f" ({self.advice})" if self.advice else ""
        return f"{self.file}{'' if self.line is None else f':{self.line}'}: {self.reason}{advice}"

    def changed(self, **fields: object) -> Self:
        """The same error with another `file`, `line` or `advice`."""
        other = copy(self)
        other.__dict__.update(fields)
        other.args = (other.reason, other.file, other.line)
        return other


class EncodingError(InputError):
    """A text file that is not in the encoding in which it was read."""


class MissingColumnError(InputError):
    """A table or record lacks the column or field that is wanted. `columns` has the names that it does have."""

    def __init__(
        self, reason: str, file: str, line: int | None = None, *, columns: Sequence[str] = (), **more: str
    ) -> None:
        super().__init__(reason, file, line, **more)
        self.columns = list(columns)


class OverwriteError(InputError):
    """An output would take the place of an input."""

    def __str__(self) -> str:
        return f"{self.file} {self.reason}"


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
    """A mistake in rules. `errors` holds this one and every other that was found in the same load.

    `quoting` is for an error that happens on a text, as in `InputError`.
    """

    def __init__(self, reason: str, place: Place, others: Sequence["RuleError"] = (), *, quoting: str = "") -> None:
        super().__init__(reason, place, tuple(others))
        self.reason, self.place, self._others = quoting or reason, place, tuple(others)
        self.reason_without_content = reason
        self.file, self.line, self.column = place.file, place.line, place.column

    @property
    def errors(self) -> tuple["RuleError", ...]:
        return (self, *self._others)

    def __str__(self) -> str:
        return self.place.describe(self.reason)
