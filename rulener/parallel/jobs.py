"""What is asked of a worker, and what all kinds of workers have in common."""

import pickle
from collections.abc import Callable
from typing import Any, Protocol

from rulener.coreference.names import NameReader
from rulener.entity import Entities
from rulener.errors import RulenerError
from rulener.language.ruleset import RuleSet
from rulener.matching import Matcher


class WorkerEngine(Protocol):
    """As much of `Engine`, which is built on this package, as the package itself uses."""

    rules: RuleSet
    matcher: Matcher
    name_reader: NameReader

    def tag(self, text: str, *, today: str | None = None) -> Entities: ...


Job = Callable[[Any, Any], Any]
"""Called with the worker's engine and one batch. It travels to the workers by pickle, as do batch and result."""


class WorkerError(RulenerError, RuntimeError):
    """A worker died, or could not be reached, before it had finished its documents."""


def pickled(value: object) -> bytes:
    """Also what has a class or function that the other side cannot import, such as one from the user's script."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError):
        return pickled_with_code(value)


def pickled_with_code(value: object) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise WorkerError(f"the rules' lists and functions cannot be sent to the workers: {error}") from None


class Pool(Protocol):
    """Workers that have one engine, and a queue of batches for them."""

    @property
    def is_full(self) -> bool: ...
    @property
    def is_empty(self) -> bool: ...
    def put(self, job: Job, batch: Any) -> None: ...
    def take(self) -> Any: ...
    def close(self) -> None: ...
