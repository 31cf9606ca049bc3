"""Files that appear whole or not at all, and never in the place of an input."""

import os
import re
import shutil
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from rulener.documents.sources import STANDARD_INPUT
from rulener.errors import OverwriteError, RulenerError

_CHUNK = 1 << 20
_WORKSPACE = re.compile(r"\.rulener-[\da-f]{12}")


def refuse_to_overwrite(output: str | Path | TextIO, inputs: Iterable[str | Path]) -> None:
    """Raises if the output is one of the inputs under any name: a link, or the file behind a standard stream."""
    target = _status(output)
    if target is None or not stat.S_ISREG(target.st_mode):
        return
    for name in inputs:
        if (other := _status(sys.stdin if name == STANDARD_INPUT else name)) and os.path.samestat(target, other):
            shown = output if isinstance(output, str | Path) else name
            raise OverwriteError("is an input of this command; write to another file or folder", str(shown))


def _status(file: str | Path | TextIO) -> os.stat_result | None:
    try:
        return os.stat(file if isinstance(file, str | Path) else file.fileno())
    except (OSError, ValueError):
        return None


@contextmanager
def whole_path(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """A name to make a file or folder under. It becomes `path` only if the block ends well."""
    target = _writable(path, inputs)
    with _workspace(target.parent) as workspace:
        draft = workspace / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def whole_binary_file(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """A file to write, gzipped if its name ends in `.gz`."""
    if os.path.isdir(path):
        raise RulenerError(f"cannot write {path}: it is a folder")
    with ExitStack() as stack:
        stream: BinaryIO
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
            stream = stack.enter_context(open(path, "wb"))
        else:
            stream = stack.enter_context(_moved_in_at_the_end(path, inputs))
        if str(path).lower().endswith(".gz"):
            import gzip

            stream = cast("BinaryIO", stack.enter_context(gzip.GzipFile("", "wb", 6, stream)))
        yield stream


@contextmanager
def whole_file(path: str | Path, inputs: Iterable[str | Path] = (), encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file to write, gzipped if its name ends in `.gz`. Lone surrogates come out as `\\ud800`."""
    with whole_binary_file(path, inputs) as stream:
        text = TextIOWrapper(stream, encoding, errors="backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_folder(path: str | Path, files: Iterable[tuple[str, bytes | Iterable[bytes]]]) -> None:
    """Writes all the files, given by relative name and content, or none.

    A folder that has files is refused, as they may be someone's corrections.
    """
    refuse_if_filled(path)
    exists = os.path.isdir(path)
    parent = Path(path) if exists else _writable(path, ()).parent
    with _nameless_file(parent) as spool:
        sizes = [(name, sum(map(spool.write, [data] if isinstance(data, bytes) else data))) for name, data in files]
        spool.seek(0)
        refuse_if_filled(path)
        for left_by_a_killed_run in list(parent.iterdir()) if exists else ():
            shutil.rmtree(left_by_a_killed_run)
        with _workspace(parent) as workspace:
            (draft := workspace / "draft").mkdir()
            for name, size in sizes:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                with open(draft / name, "wb") as file:
                    while size:
                        size -= file.write(spool.read(min(size, _CHUNK)))
            if exists:  # It may be the working folder, or a mount, so it is filled and not replaced.
                _move_all_or_none(draft, parent)
            else:
                draft.rename(os.path.realpath(path))


def _move_all_or_none(draft: Path, folder: Path) -> None:
    names = os.listdir(draft)
    try:
        for name in names:
            (draft / name).rename(folder / name)
    except BaseException:
        with _uninterrupted():
            for name in set(names).difference(os.listdir(draft)):
                (folder / name).rename(draft / name)
        raise


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A second Ctrl-C must not stop the clearing up after the first. Only the main thread is ever interrupted."""
    stopping = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    caught: list[int] = []
    handlers = [signal.signal(number, lambda number, _: caught.append(number)) for number in stopping]
    try:
        yield
    finally:
        for number, handler in zip(stopping, handlers, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


def refuse_if_filled(path: str | Path) -> None:
    if os.path.exists(path) and not (os.path.isdir(path) and all(map(_WORKSPACE.fullmatch, os.listdir(path)))):
        raise RulenerError(f"cannot write {path}: give a folder that is new or empty")


def _writable(path: str | Path, inputs: Iterable[str | Path]) -> Path:
    refuse_to_overwrite(path, inputs)
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise RulenerError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise RulenerError(f"cannot write {path}: permission denied")
    return target


@contextmanager
def _workspace(parent: Path) -> Iterator[Path]:
    """In a private folder, the draft of a private file is never readable by others."""
    workspace = parent / f".rulener-{os.urandom(6).hex()}"
    try:
        workspace.mkdir(0o700)
        yield workspace
    finally:
        with _uninterrupted():
            shutil.rmtree(workspace, ignore_errors=True)


def _nameless_file(folder: Path) -> BinaryIO:
    """The system removes it however the process ends, so a killed run leaves none of the user's text behind."""
    from tempfile import TemporaryFile

    return cast("BinaryIO", TemporaryFile(dir=folder))


@contextmanager
def _moved_in_at_the_end(path: str | Path, inputs: Iterable[str | Path]) -> Iterator[BinaryIO]:
    with _nameless_file(_writable(path, inputs).parent) as spool:
        yield spool
        spool.seek(0)
        with whole_path(path) as draft, open(draft, "wb") as stream:
            shutil.copyfileobj(spool, stream)
