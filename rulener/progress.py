"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")

Progress = Callable[[str, int, int | None], None]
"""Called with the stage, how much of it is done, and how much there is, if that is known. It may raise to stop."""


def quietly(stage: str, done: int, total: int | None) -> None:
    """Progress that nobody is shown."""


def tracked(items: Iterable[_T], stage: str, total: int | None, progress: Progress) -> Iterator[_T]:
    """The items, each reported as it is taken up."""
    for done, item in enumerate(items):
        progress(stage, done, total)
        yield item
