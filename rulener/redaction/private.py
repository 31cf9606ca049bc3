"""Files that hold what is hidden."""

import os
from typing import BinaryIO

from rulener.errors import RulenerError

_OWNER_ONLY = 0o600


def open_private(path: str) -> BinaryIO:
    """A file to read and to add to, which is made if need be, and which only its owner can read from now on."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise RulenerError(f"cannot write {path}: it must be an ordinary file")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise RulenerError(f"cannot write {path}: there is no folder {os.path.dirname(path)}")
    if os.path.exists(path) and os.stat(path).st_mode & 0o077:
        os.chmod(path, _OWNER_ONLY)
    return open(path, "a+b", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY))
