"""Cutting a stream into batches, and keeping a crew busy with a bounded number of them."""

import operator
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeVar

from rulener.parallel.executors import ExecutorCrew
from rulener.parallel.jobs import Crew, Job
from rulener.parallel.processes import ProcessCrew

if TYPE_CHECKING:
    from rulener.engine import Engine

T = TypeVar("T")

# In characters. Batches start small, so that the first results come soon and a short run is shared out too.
SMALLEST_BATCH, LARGEST_BATCH = 2_000, 64_000
_COST_OF_AN_ITEM = 60


def batches_of(items: Iterable[T], size_of: Callable[[T], int] = operator.length_hint) -> Iterator[list[T]]:
    """If `items` fails, what it gave before that still comes out first."""
    batch: list[T] = []
    room = size = SMALLEST_BATCH
    try:
        for item in items:
            batch.append(item)
            room -= size_of(item) + _COST_OF_AN_ITEM
            if room <= 0:
                yield batch
                batch = []
                room = size = min(size * 3 // 2, LARGEST_BATCH)
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def crew_for(engine: "Engine", workers: int | None, executor: Executor | None = None) -> Crew:
    return ProcessCrew(engine, workers or 1) if executor is None else ExecutorCrew(engine, executor, workers)


def results_of(crew: Crew, job: Job, batches: Iterator[Any]) -> Generator[Any, None, None]:
    """The result of each batch. If `batches` fails, so does this, after the results of the earlier ones."""
    failure = None
    with closing(crew):
        while True:
            try:
                batch = next(batches)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            crew.put(job, batch)
            while crew.is_full:
                yield crew.take()
        while not crew.is_empty:
            yield crew.take()
    if failure:
        raise failure
