"""Worker processes on this machine.

Each has pipes of its own, so that its death is always an end of file. The workers of ProcessPoolExecutor and of
loky share one pipe, and one that dies halfway through a result leaves the reader waiting for ever.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import IO, Any

from rulener.parallel.jobs import Job, WorkerEngine, WorkerError, pickled, pickled_with_code

_BATCHES_PER_WORKER = 3
_SENT_AT_ONCE = 2  # so that a worker finds its next batch waiting, and never sleeps
_SECONDS_TO_EXIT = 5
_PIPE_BYTES = 1 << 19
_READY = b"rulener worker ready\n"
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from rulener.parallel.processes import main; main()"


class ProcessPool:
    """A thread waits on each batch that is with a process. The processes start with the first batch."""

    def __init__(self, engine: WorkerEngine, size: int) -> None:
        self._engine, self._size = engine, size
        self._workers: list[_Worker] = []
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size * _SENT_AT_ONCE, "rulener")
        self._pending: deque[Future[Any]] = deque()
        self._owner = os.getpid()

    @property
    def is_full(self) -> bool:
        return len(self._pending) >= self._size * _BATCHES_PER_WORKER

    @property
    def is_empty(self) -> bool:
        return not self._pending

    def put(self, job: Job, batch: Any) -> None:
        if not self._workers:
            engine = None if _can_fork() else pickled_with_code(self._engine)
            for _ in range(self._size):
                self._workers.append(_Spawned(engine) if engine else _Forked(self._engine))
            for worker in self._workers * _SENT_AT_ONCE:
                self._idle.put(worker)
        self._pending.append(self._threads.submit(self._run, pickle.dumps((job, batch))))

    def take(self) -> Any:
        result, error = pickle.loads(self._pending.popleft().result())
        if error:
            raise error
        return result

    def close(self) -> None:
        if os.getpid() != self._owner:  # a copy of this object, in a process that the application forked
            return
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.process.kill()
        with suppress(RuntimeError):  # the collector may close an abandoned run from one of these very threads
            self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _run(self, request: bytes) -> bytes:
        worker = self._idle.get()
        try:
            return worker.answer(request)
        finally:
            self._idle.put(worker)


def _can_fork() -> bool:
    """A fork has the engine for free, but is not safe on macOS, or while another thread may hold a lock."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return False
    try:
        return len(os.listdir("/proc/self/task")) == 1  # `threading` does not know the threads of C libraries
    except OSError:
        return False


class _Worker:
    process: "multiprocessing.process.BaseProcess | subprocess.Popen[bytes]"
    requests: IO[bytes]
    answers: IO[bytes]

    def __init__(self, pickled_engine: bytes = b"") -> None:
        self._unsent_engine = pickled_engine
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def answer(self, request: bytes) -> bytes:
        with self._sending:
            with suppress(OSError):  # a dead worker shows when its answer is read, after those that it did give
                if self._unsent_engine:
                    _send(self._unsent_engine, self.requests)
                self._unsent_engine = b""
                _send(request, self.requests)
            self._receiving.acquire()  # before the next is sent, so that answers are read in the order of requests
        try:
            return self._next_answer()
        except (EOFError, OSError):
            status = self._end()
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            advice = "; if memory ran out, use fewer workers" * (status == -9)
            raise WorkerError(f"worker process {self.process.pid} {how}{advice}") from None
        finally:
            self._receiving.release()

    def _end(self) -> int:
        """A worker that is on its way out gets time to leave, so that its own status is known."""
        if isinstance(self.process, subprocess.Popen):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_SECONDS_TO_EXIT)
        else:
            self.process.join(_SECONDS_TO_EXIT)
        self.process.kill()
        return self.wait()

    def _next_answer(self) -> bytes:
        return _receive(self.answers)

    def wait(self) -> int:
        if isinstance(self.process, subprocess.Popen):
            return self.process.wait()
        self.process.join()
        return self.process.exitcode or 0

    def close(self) -> None:
        self.wait()
        for stream in (self.requests, self.answers):
            with suppress(OSError):
                stream.close()


class _Forked(_Worker):
    def __init__(self, engine: WorkerEngine) -> None:
        super().__init__()
        their_requests, self.requests = _pipe()
        self.answers, their_answers = _pipe()

        def run() -> None:
            self.requests.close()
            self.answers.close()
            _serve(lambda: engine, their_requests, their_answers)

        with their_requests, their_answers:
            self.process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
            self.process.start()


class _Spawned(_Worker):
    """A new interpreter. Unlike those of multiprocessing, it does not run the application's main script again."""

    def __init__(self, pickled_engine: bytes) -> None:
        super().__init__(pickled_engine)
        command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
        self.process = process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.requests, self.answers = _widened(process.stdin), _widened(process.stdout)
        self._is_ready = False

    def _next_answer(self) -> bytes:
        """What the interpreter printed while it started, from a `sitecustomize` for instance, is no answer."""
        self._is_ready = self._is_ready or any(line.endswith(_READY) for line in self.answers)
        return super()._next_answer()


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return _widened(open(reading, "rb")), open(writing, "wb")


def _widened(pipe: IO[bytes]) -> IO[bytes]:
    """With room for a whole batch, where the system allows."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    return pipe


def _send(message: bytes, stream: IO[bytes]) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes:
    header = stream.read(8)
    if len(header) < 8 or len(message := stream.read(size := int.from_bytes(header))) < size:
        raise EOFError
    return message


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError), open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # From here on, whatever Python or a C library prints goes to standard error.
        answers.write(_READY)
        _serve(cache(partial(_loaded, _receive(sys.stdin.buffer))), sys.stdin.buffer, answers)


def _loaded(data: bytes) -> WorkerEngine:
    try:
        engine: WorkerEngine = pickle.loads(data)
    except Exception as error:
        raise WorkerError(f"a worker could not load the rules: {error!r}") from None
    gc.freeze()
    return engine


def _serve(engine: Callable[[], WorkerEngine], requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answers until the parent is gone. Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()  # or the collector would walk, and so copy, all memory shared with the parent
    gc.set_threshold(50_000)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, batch = pickle.loads(_receive(requests))
            try:
                answer = pickled((job(engine(), batch), None))
            except Exception as error:
                answer = pickle.dumps((None, error))
            _send(answer, answers)
