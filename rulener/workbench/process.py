"""An object in a process of its own, so that whatever it is doing can be stopped."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar, TypeVarTuple, cast

from rulener.errors import RulenerError
from rulener.language.reuse import keep_for_next_load
from rulener.progress import Progress

_Host = TypeVar("_Host")
_T = TypeVar("_T")
_Arguments = TypeVarTuple("_Arguments")

PATIENCE = 3.0  # seconds for a call that nobody waits for any more; a new process has to load everything again
_PROGRESS_EVERY = 0.1
_INTERRUPTION = None, ()
_NICENESS = 5  # of a process that gives way to others where cores are few
# Collecting an old engine takes half as long as loading a new one, so it waits for a pause in the typing.
_PAUSE = 0.5
_COLLECT_IN_A_PAUSE_AFTER, _COLLECT_ANYWAY_AFTER = 0.5, 3.0  # seconds of work
_MOST_NEW_OBJECTS = 2_000_000


class SupersededError(RulenerError):
    """The call was dropped or stopped, as its result is no longer wanted."""


class StoppableProcess(Generic[_Host]):
    """Calls take turns. The process starts with the first call, and again after it was stopped."""

    def __init__(self, make_host: Callable[[Progress], _Host], *, gives_way: bool = False) -> None:
        self._make_host, self._gives_way = make_host, gives_way
        self._child: tuple[BaseProcess, Connection] | None = None
        self._running: asyncio.Future[Any] | None = None
        self._since, self._generation = 0.0, 0
        self._subject: object = None
        self.progress: tuple[str, int, int | None] | None = None
        """The latest that the running call has reported."""

    async def call(self, method: Callable[[_Host, *_Arguments], _T], *arguments: *_Arguments) -> _T:
        generation = self._generation
        while self._running and not self._running.done() and generation == self._generation:
            await asyncio.wait([self._running], timeout=0.05)
        if generation != self._generation:
            raise SupersededError
        child = self._child = self._child if self._child and self._child[0].is_alive() else self._start()
        self._since, self.progress = time.monotonic(), None
        self._running = asyncio.ensure_future(asyncio.to_thread(self._exchange, child, (method, arguments)))
        result, error = await asyncio.shield(self._running)
        if error:
            raise error
        return cast("_T", result)

    def turn_to(self, subject: object) -> None:
        """Supersedes the calls so far, unless they are about the same: another tab may be waiting for those."""
        if subject != self._subject:
            self.supersede()
        self._subject = subject

    def supersede(self) -> None:
        """Drops the calls that wait, and stops the one that runs unless it ends soon."""
        self._generation += 1
        if running := self._running:
            delay = self._since + PATIENCE - time.monotonic()
            running.get_loop().call_later(delay, lambda: None if running.done() else self._kill())

    async def interrupt(self) -> None:
        """Ends the running call when it next reports progress. The process stays, with all that it holds."""
        running = self._running
        while running and not running.done() and not self.progress:  # Its request may still be on the way.
            await asyncio.wait([running], timeout=0.05)
        if running and not running.done() and self._child:
            self._child[1].send(_INTERRUPTION)

    def stop(self) -> None:
        self._generation += 1
        self._kill()

    def _kill(self) -> None:
        child, self._child = self._child, None
        if child:
            child[0].kill()

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")  # The server has threads, so a fork is not safe.
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(self._make_host, theirs, self._gives_way), daemon=True)
            process.start()
        return process, ours

    def _exchange(self, child: tuple[BaseProcess, Connection], request: object) -> tuple[Any, Exception | None]:
        try:
            child[1].send(request)
            while len(message := child[1].recv()) == 3:
                self.progress = message
            return cast("tuple[Any, Exception | None]", message)
        except (EOFError, OSError):
            if child is not self._child:
                return None, SupersededError()
            self._kill()
            return None, RulenerError("the process that runs the rules has ended; it may have run out of memory")


def _serve(make_host: Callable[[Progress], object], connection: Connection, gives_way: bool) -> None:
    if gives_way and hasattr(os, "nice"):
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    gc.set_threshold(_MOST_NEW_OBJECTS)
    keep_for_next_load()
    latest = "", 0.0

    def report(stage: str, done: int, total: int | None) -> None:
        nonlocal latest
        if connection.poll():  # Nothing else is sent during a call.
            raise SupersededError
        if stage != latest[0] or time.monotonic() - latest[1] > _PROGRESS_EVERY:
            latest = stage, time.monotonic()
            connection.send((stage, done, total))

    host, collected = make_host(report), time.process_time()
    with suppress(EOFError, ConnectionError):
        while True:
            work = time.process_time() - collected
            if work > _COLLECT_ANYWAY_AFTER or (work > _COLLECT_IN_A_PAUSE_AFTER and not connection.poll(_PAUSE)):
                gc.collect()
                collected = time.process_time()
            method, arguments = connection.recv()
            if (method, arguments) == _INTERRUPTION:
                continue
            latest = "", 0.0
            try:
                connection.send((method(host, *arguments), None))
            except (RulenerError, OSError) as error:
                connection.send((None, error))
            except Exception as error:
                traceback.print_exc()
                connection.send((None, RulenerError(f"rulener failed: {error!r}")))


def _end_with_the_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
