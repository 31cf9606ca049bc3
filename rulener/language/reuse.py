"""Keeping what stays the same from one load to the next, in a process that loads rules after every edit."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar, TypeVarTuple, cast

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")
_RESULTS_KEPT = 1_000  # of each function; the shipped packs together have a few hundred files and lists
_kept: dict[Hashable, Callable[..., Any]] | None = None


def keep_between_loads() -> None:
    """From now on, this process spends memory to load faster. Others keep nothing."""
    global _kept
    _kept = _kept or {}


def reused(function: Callable[[*_Arguments], _T], *arguments: *_Arguments) -> _T:
    """The result of a pure function, which the caller must not change. Lists count by their items."""
    if _kept is None:
        return function(*arguments)
    if function not in _kept:
        _kept[function] = lru_cache(_RESULTS_KEPT)(function)
    return cast("_T", _kept[function](*(tuple(one) if isinstance(one, list) else one for one in arguments)))
