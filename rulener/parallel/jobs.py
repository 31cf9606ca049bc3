"""What is asked of a worker, and what all kinds of workers have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from rulener.errors import RulenerError

if TYPE_CHECKING:
    from rulener.engine import Engine

Job = Callable[["Engine", Any], Any]
"""Works on one batch. It travels to the workers by pickle, as do the batch and the result."""


class WorkerError(RulenerError, RuntimeError):
    """A worker died, or could not be reached, before it had finished its documents."""


class Crew(Protocol):
    """Workers that have one engine, and a queue of batches for them."""

    @property
    def is_full(self) -> bool: ...
    @property
    def is_empty(self) -> bool: ...
    def put(self, job: Job, batch: Any) -> None: ...
    def take(self) -> Any: ...
    def close(self) -> None: ...
