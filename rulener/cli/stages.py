"""Progress for work that comes in stages: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rulener.progress import Progress

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def stages() -> Iterator[Progress]:
    """Gives a function to call with the stage, how much of it is done, and how much there is, if that is known."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskID, TaskProgressColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        tasks: dict[str, TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                for earlier in tasks.values():
                    bar.update(earlier, total=1, completed=1)
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done, total=total)

        yield show


def _lines() -> Progress:
    shown, shown_at = "", 0.0

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal shown, shown_at
        if stage != shown or time.monotonic() > shown_at + _SECONDS_BETWEEN_LINES:
            print(f"{stage}: {done / total:.0%}" if total and stage == shown else stage, file=sys.stderr, flush=True)
            shown, shown_at = stage, time.monotonic()

    return show
