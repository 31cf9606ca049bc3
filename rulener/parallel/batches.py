"""Cutting a stream into batches, and keeping a pool busy with a bounded number of them."""

import operator
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from typing import Any, TypeVar

from rulener.parallel.executors import ExecutorPool
from rulener.parallel.jobs import Job, Pool, WorkerEngine
from rulener.parallel.processes import ProcessPool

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


def pool_for(engine: WorkerEngine, workers: int | None, executor: Executor | None = None) -> Pool:
    return ProcessPool(engine, workers or 1) if executor is None else ExecutorPool(engine, executor, workers)


def results_of(pool: Pool, job: Job, batches: Iterator[Any]) -> Generator[Any, None, None]:
    """The result of each batch. If `batches` fails, so does this, after the results of the earlier ones."""
    failure = None
    with closing(pool):
        while True:
            try:
                batch = next(batches)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pool.put(job, batch)
            while pool.is_full:
                yield pool.take()
        while not pool.is_empty:
            yield pool.take()
    if failure:
        raise failure
