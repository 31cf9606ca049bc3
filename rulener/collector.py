"""Keeping the garbage collector out of work that makes many objects and no garbage."""

import gc
import os
from _thread import get_ident
from collections.abc import Iterator
from contextlib import contextmanager

_paused_by: list[int] = []  # the threads that will switch the collector on again


@contextmanager
def collector_paused() -> Iterator[None]:
    """Each full collection walks all that the work has made so far, which can take as long as the work itself."""
    if not gc.isenabled():
        yield
        return
    _paused_by.append(get_ident())
    try:
        gc.disable()
        yield
    finally:
        gc.enable()
        _paused_by.remove(get_ident())


def _resume_after_fork() -> None:
    """Only the thread that forked lives on in the child, so no other will end its pause there."""
    if _paused_by:
        gc.enable()
        _paused_by[:] = [thread for thread in _paused_by if thread == get_ident()]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume_after_fork)
