"""A progress bar for long runs, on a terminal only."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rulener.corpus import Corpus
from rulener.corpus.documents import naming
from rulener.errors import RuleError

_T = TypeVar("_T")
_PATIENCE = 0.7  # seconds; a shorter run never pays for importing rich


@contextmanager
def progress(corpus: Corpus, items: Iterable[_T], *, prints_as_it_goes: bool = False) -> Iterator[Iterable[_T]]:
    """Gives `items`, one for each document, and shows how far the corpus has been read while they are used.

    A rule that fails meanwhile is reported with the document.
    """
    is_shown = sys.stderr.isatty() and not (prints_as_it_goes and sys.stdout.isatty())
    with ExitStack() as cleanup:
        try:
            yield _watched(corpus, iter(items), cleanup) if is_shown else items
        except RuleError as error:
            raise naming(corpus.latest, error) from None


def _watched(corpus: Corpus, items: Iterator[_T], cleanup: ExitStack) -> Iterator[_T]:
    done, show_at = 0, time.monotonic() + _PATIENCE
    for item in items:
        yield item
        done += 1
        if time.monotonic() > show_at:
            break
    else:
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("{task.fields[done]:,} documents", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = cleanup.enter_context(bar).add_task("", total=corpus.size, completed=corpus.bytes_read, done=done)
    for item in items:
        yield item
        done += 1
        bar.update(task, completed=corpus.bytes_read, done=done)
