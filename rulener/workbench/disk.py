"""Writing a file only over the version that was read."""

import hashlib
import os
import sysconfig
from pathlib import Path

from rulener.corpus.output import whole_binary_file
from rulener.errors import RulenerError
from rulener.language.packs import PACKS_FOLDER

_ABSENT = "absent"


class ChangedOnDiskError(RulenerError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{os.path.basename(path)} has changed on disk since it was read, so it was not overwritten")


def content_of(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.exists(path) else None


def version_of(content: bytes | None) -> str:
    return _ABSENT if content is None else hashlib.sha256(content).hexdigest()


def version_of_text(text: str) -> str:
    return version_of(text.encode(errors="surrogatepass"))


def stamp_of(path: str) -> str:
    """Changes when the file does, and costs no reading. Empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"


def is_shipped(path: str) -> bool:
    """With rulener, or with an installed pack."""
    folders = (Path(PACKS_FOLDER).resolve().with_name(kind) for kind in ("rules", "grammars", "gazetteers"))
    installed = (Path(sysconfig.get_path(kind)).resolve() for kind in ("purelib", "platlib"))
    return any(map(Path(path).resolve().is_relative_to, [*folders, *installed]))


def check_writable(path: str, version: str) -> None:
    if is_shipped(path):
        raise RulenerError(f"{path} lies in a shipped pack, and those are never changed; work in another folder")
    if version_of(content_of(path)) != version:
        raise ChangedOnDiskError(path)


def write_over(path: str, version: str, content: bytes) -> str:
    """The new version."""
    with whole_binary_file(path) as stream:
        stream.write(content)
        check_writable(path, version)
    return version_of(content_of(path))
