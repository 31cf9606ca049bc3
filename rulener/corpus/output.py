"""Files that appear whole or not at all, and never in the place of an input."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from rulener.corpus.sources import STANDARD_INPUT
from rulener.errors import RulenerError


def refuse_to_overwrite(output: str | Path | TextIO, inputs: Iterable[str | Path]) -> None:
    """Raises if the output is one of the inputs under any name: a link, or the file behind a standard stream."""
    target = _status(output)
    if target is None or not stat.S_ISREG(target.st_mode):
        return
    for name in inputs:
        if (other := _status(sys.stdin if name == STANDARD_INPUT else name)) and os.path.samestat(target, other):
            shown = output if isinstance(output, str | Path) else name
            raise RulenerError(f"{shown} is an input of this command; write to another file or folder")


def _status(file: str | Path | TextIO) -> os.stat_result | None:
    try:
        return os.stat(file if isinstance(file, str | Path) else file.fileno())
    except (OSError, ValueError):
        return None


@contextmanager
def whole_path(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """A name to make a file or folder under. It becomes `path` only if the block ends well."""
    refuse_to_overwrite(path, inputs)
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise RulenerError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise RulenerError(f"cannot write {path}: permission denied")
    # In a private folder, the draft of a private file is never readable by others.
    workspace = target.with_name(f".rulener-{os.urandom(6).hex()}")
    workspace.mkdir(0o700)
    try:
        draft = workspace / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        shutil.rmtree(workspace, ignore_errors=True)


@contextmanager
def whole_file(path: str | Path, inputs: Iterable[str | Path] = (), encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file to write, gzipped if its name ends in `.gz`. Lone surrogates come out as `\\ud800`."""
    if os.path.isdir(path):
        raise RulenerError(f"cannot write {path}: it is a folder")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
        with _opened(path, encoding) as stream:
            yield stream
    else:
        with whole_path(path, inputs) as draft, _opened(draft, encoding) as stream:
            yield stream


@contextmanager
def whole_folder(path: str | Path) -> Iterator[Path]:
    """A folder to fill. One that has files is refused, as they may be someone's corrections."""
    if os.path.exists(path) and not (os.path.isdir(path) and not os.listdir(path)):
        raise RulenerError(f"cannot write {path}: give a folder that is new or empty")
    with whole_path(path) as draft:
        draft.mkdir()
        yield draft


def _opened(path: str | Path, encoding: str) -> TextIO:
    if str(path).lower().endswith(".gz"):
        import gzip

        return gzip.open(path, "wt", compresslevel=6, encoding=encoding, errors="backslashreplace", newline="")
    return open(path, "w", encoding=encoding, errors="backslashreplace", newline="")
