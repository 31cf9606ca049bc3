"""Optional parts of rulener, and what to tell the user when one is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulener.errors import RulenerError


class MissingExtraError(RulenerError, ImportError):
    """An optional part is not installed; the message has the line that installs it."""

    def __init__(self, reason: str, file: str | None = None) -> None:
        super().__init__(reason, file)
        self.reason, self.file = reason, file

    def __str__(self) -> str:
        return f"{self.file}: reading {self.reason}" if self.file else self.reason


@contextmanager
def needs_extra(extra: str, file: str | None = None) -> Iterator[None]:
    """Wrap the imports of an optional part: `with needs_extra("learn"): import sklearn`."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] == "rulener":
            raise
        reason = f"this needs {error.name}, which comes with rulener's {extra!r} extra. {how_to_install(extra)}"
        raise MissingExtraError(reason, file) from error


def how_to_install(extra: str) -> str:
    return f'In your checkout of rulener, run:\n    pip install ".[{extra}]"'
