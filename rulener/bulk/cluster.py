"""Writing shards on a Dask cluster."""

import logging
import os
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from rulener.bulk.shards import Shard, ShardJob
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.extras import needs_extra
from rulener.parallel.batches import batches_of, results_of
from rulener.parallel.executors import CancelledBatchError, ExecutorPool
from rulener.parallel.jobs import WorkerError

with needs_extra("dask"):
    import distributed

SECONDS_WITHOUT_WORKERS = 300
_AGAIN = "the finished shards are kept; run the command again for the rest"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    client_type: Any = distributed.Client
    with ExitStack() as cleanup:
        logging.disable(logging.ERROR)  # Dask logs, with tracebacks, what it also raises
        cleanup.callback(logging.disable, logging.NOTSET)
        try:
            client = cleanup.enter_context(client_type(address, set_as_default=False))
        except (OSError, ValueError) as error:
            raise RulenerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        yield client


def write_shards(client: Any, job: ShardJob, engine: Engine, shards: Sequence[Shard]) -> Iterator[int]:
    """Yields how many more shards are done. Dask gives the shards of a worker that dies to another."""
    watch = _Watch(client)
    pool = ExecutorPool(engine, client.get_executor(), watch.threads(), in_order=False, check=watch.check)
    # Small files travel together. Large ones go first, so that the run does not end with one busy worker.
    sizes = {shard: os.path.getsize(shard.input) for shard in shards}
    batches = batches_of(sorted(shards, key=sizes.__getitem__, reverse=True), lambda shard: sizes[shard] + 1000)
    try:
        with closing(results_of(pool, job, batches)) as results:
            yield from results
    except distributed.KilledWorker:
        raise WorkerError(f"one shard killed several workers, perhaps for lack of memory; {_AGAIN}") from None
    except CancelledBatchError:
        raise WorkerError(f"lost the connection to the scheduler; {_AGAIN}") from None
    except ImportError as error:
        raise WorkerError(f"every worker needs the same release of rulener and its extras: {error}") from None


class _Watch:
    """Dask would wait for ever on a cluster that has lost all its workers."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._empty_since: float | None = None

    def threads(self) -> int:
        try:
            return int(sum(self._client.nthreads().values()))
        except Exception as error:  # which kind depends on how far the client got in noticing
            raise WorkerError(f"lost the connection to the scheduler; {_AGAIN}") from error

    def check(self) -> None:
        if self.threads():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            warnings.warn(f"the cluster has no workers; waiting up to {SECONDS_WITHOUT_WORKERS} s", stacklevel=2)
        elif time.monotonic() - self._empty_since > SECONDS_WITHOUT_WORKERS:
            raise WorkerError(f"the cluster has had no workers for {SECONDS_WITHOUT_WORKERS} s; {_AGAIN}")
