"""The workers of any `concurrent.futures` executor, Dask's included.

An executor has no way to reach each of its workers, and they come and go. So a batch travels with only the engine's
digest. A worker that lacks the engine says so, and the batch is sent again with it.
"""

import os
import pickle
import threading
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from weakref import WeakValueDictionary

from rulener.lazy import cached_property
from rulener.parallel.jobs import Job, WorkerEngine, WorkerError, pickled, pickled_with_code

_BATCHES_PER_WORKER = 3
_SECONDS_BETWEEN_CHECKS = 2

_engines: "WeakValueDictionary[bytes, WorkerEngine]" = WeakValueDictionary()
_received: "deque[WorkerEngine]" = deque(maxlen=4)  # keeps the latest alive between batches, and between runs
_loading = threading.Lock()
_this_import = os.urandom(8)  # with the process id, this tells workers apart across machines and forks

WorkerName = tuple[bytes, int]


class CancelledBatchError(WorkerError):
    """The executor will never run a batch."""


def _work(digest: bytes, engine_data: bytes | None, request: bytes, _ticket: bytes) -> tuple[WorkerName, bytes | None]:
    """Runs on a worker. The ticket stops Dask from giving a repeated call the answer to the first."""
    name = _this_import, os.getpid()
    with _loading:
        engine = _engines.get(digest)
        if engine is None:
            if engine_data is None:
                return name, None
            engine = _engines[digest] = pickle.loads(zlib.decompress(engine_data))
            _received.append(engine)
    job, batch = pickle.loads(request)
    return name, pickled(job(engine, batch))


@dataclass(eq=False)
class _Task:
    request: bytes
    brings_engine_for: WorkerName | None = None
    outcome: bytes | BaseException | None = None


class ExecutorPool:
    """`size` is how many batches the executor runs at once, if known. `check` is called while nothing finishes."""

    def __init__(
        self,
        engine: WorkerEngine,
        executor: Executor,
        size: int | None = None,
        *,
        in_order: bool = True,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._executor, self._in_order, self._check = executor, in_order, check
        self._size = size or os.cpu_count() or 1
        self._pickled = pickled_with_code(engine)
        self._digest = sha256(self._pickled).digest()
        self._engine = _engines.setdefault(self._digest, engine)  # for workers that are threads of this process
        self._tasks: deque[_Task] = deque()
        self._running: dict[Future[tuple[WorkerName, bytes | None]], _Task] = {}
        self._workers: set[WorkerName] = set()
        self._promised: set[WorkerName | None] = set()

    @property
    def is_full(self) -> bool:
        return len(self._tasks) >= max(self._size, len(self._workers)) * _BATCHES_PER_WORKER

    @property
    def is_empty(self) -> bool:
        return not self._tasks

    def put(self, job: Job, batch: Any) -> None:
        self._tasks.append(task := _Task(pickle.dumps((job, batch))))
        self._submit(task)

    def take(self) -> Any:
        while not (task := self._finished()):
            done = wait(self._running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done
            # Those with the engine come last: what a worker said before it got the engine is then no news.
            for future in sorted(done, key=lambda future: self._running[future].brings_engine_for is not None):
                self._settle(future, self._running.pop(future))
            if not done:
                self._check()
        self._tasks.remove(task)
        if isinstance(task.outcome, bytes):
            return pickle.loads(task.outcome)
        assert task.outcome is not None
        raise task.outcome

    def close(self) -> None:
        for future in self._running:
            future.cancel()

    def _finished(self) -> _Task | None:
        candidates = [self._tasks[0]] if self._in_order else self._tasks
        return next((task for task in candidates if task.outcome is not None), None)

    def _settle(self, future: "Future[tuple[WorkerName, bytes | None]]", task: _Task) -> None:
        self._promised.discard(task.brings_engine_for)
        if future.cancelled():
            task.outcome = CancelledBatchError("the executor gave up a batch: it was shut down, or lost its scheduler")
        elif error := future.exception():
            task.outcome = error
        else:
            worker, task.outcome = future.result()
            self._workers.add(worker)
            if task.outcome is None:
                task.brings_engine_for = None if worker in self._promised else worker
                self._promised.add(worker)
                self._submit(task)

    def _submit(self, task: _Task) -> None:
        engine_data = self._engine_data if task.brings_engine_for else None
        self._running[self._executor.submit(_work, self._digest, engine_data, task.request, os.urandom(16))] = task

    @cached_property
    def _engine_data(self) -> bytes:
        return zlib.compress(self._pickled, 1)
