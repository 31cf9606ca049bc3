"""Keeping the garbage collector out of work that makes many objects and no garbage."""

import gc
import os
from _thread import get_ident

_paused_by: list[int] = []  # the threads that will switch the collector on again


class CollectorPaused:
    """A context without collections. Each walks what the work has made so far, which can take as long as the work."""

    __slots__ = ("_pauses",)

    def __enter__(self) -> None:
        self._pauses = gc.isenabled()
        if self._pauses:
            _paused_by.append(get_ident())
            gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._pauses:
            gc.enable()
            _paused_by.remove(get_ident())


def _resume_after_fork() -> None:
    """Only the thread that forked lives on in the child, so no other will end its pause there."""
    if _paused_by:
        gc.enable()
        _paused_by[:] = [thread for thread in _paused_by if thread == get_ident()]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume_after_fork)
