"""The syntax trees of the shipped packs, kept beside Python's own bytecode. Users' rules are never stored."""

import io
import os
import pickle
from contextlib import suppress
from decimal import Decimal
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any
from zlib import crc32

from rulener.errors import Place, RuleError
from rulener.language import syntax

Parsed = tuple[list[syntax.Node], list[RuleError]]


class _TreeUnpickler(pickle.Unpickler):
    """Makes nodes and nothing else, so a file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        found = {"Place": Place, "Decimal": Decimal}.get(name) or vars(syntax).get(name)
        if not (isinstance(found, type) and issubclass(found, syntax.Node | Place | Decimal)):
            raise pickle.UnpicklingError(name)
        return found


def parsed(source: str, file: str) -> Parsed:
    from rulener.language.parser import parse  # Lark is slow to import, and a pack alone can do without it.

    return parse(source, file)


def parsed_pack(source: str, file: str) -> Parsed:
    path = Path(cache_from_source(__file__)).with_name(f"{crc32(ascii(file).encode()):08x}.tree")
    key = _parser_version(), file, source
    with suppress(Exception):  # Whatever is wrong with the file, the source can be parsed.
        known, nodes = _TreeUnpickler(io.BytesIO(path.read_bytes())).load()
        if known == key:
            return nodes, []
    nodes, errors = parsed(source, file)
    if not errors:
        with suppress(OSError):  # There is no such folder, or it is not ours to write in.
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps((key, nodes)))
            draft.replace(path)
    return nodes, errors


@cache
def _parser_version() -> int:
    files = sorted(path for path in Path(__file__).parent.iterdir() if path.suffix in (".py", ".lark"))
    return crc32(b"".join(path.read_bytes() for path in files))
