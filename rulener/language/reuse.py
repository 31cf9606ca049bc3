"""Keeping what stays the same from one load to the next, in a process that loads rules after every edit."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple, cast

_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")
_loads = deque[dict[Hashable, Any]](maxlen=3)  # the results that each used, the coming load first


def keep_for_next_load() -> None:
    """Call it before the first load and after each. A process that never does keeps nothing.

    What the last two loads did not use is forgotten, so that the old versions of a list do not pile up.
    """
    _loads.appendleft({})


def reused(function: Callable[[*_Arguments], _T], *arguments: *_Arguments) -> _T:
    """The result of a pure function, which the caller must not change. Lists count by their items."""
    if not _loads:
        return function(*arguments)
    key = (function, *(tuple(one) if isinstance(one, list) else one for one in arguments))
    known = next((found for results in [*_loads] if (found := results.get(key)) is not None), None)
    _loads[0][key] = result = function(*arguments) if known is None else known
    return cast("_T", result)
