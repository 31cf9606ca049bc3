"""Making an engine from a pack, a file or a string."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from rulener.engine import Engine
from rulener.errors import Place, RuleError
from rulener.language import limits
from rulener.language.files import PACKS_FOLDER, Files, pack_names
from rulener.language.mistakes import unknown
from rulener.language.resolve import Source

PathLike = str | os.PathLike[str]
Lists = Mapping[str, Iterable[str | Mapping[str, Any]]]


def source_of(rules: PathLike) -> Source:
    """The source behind the name of a pack (`nl`, `nl.products`) or the path of a rule file."""
    name = os.fspath(rules)
    pack, _, extra = name.partition(".")
    if (
        isinstance(rules, str)
        and pack in pack_names()
        and (not extra or os.path.isfile(f"{PACKS_FOLDER}/{pack}/{extra}.rules"))
    ):
        return Source(f"import {name}", name)
    files, place = Files(), Place(name, 1, 1)
    path = files.locate(".", name)
    if not files.exists(path) and name.isalpha():
        reason = unknown("pack", name, pack_names())
        raise RuleError(f"{reason} (give one of {', '.join(pack_names())}, or the path of a .rules file)", place)
    return Source(files.read(path, name, place, limits.RULE_FILE_BYTES), name, os.path.dirname(path), files=files)


def load(
    rules: PathLike, *, lists: Lists | None = None, hard_lines: bool = False, given_labels: Iterable[str] = ()
) -> Engine:
    """An engine for a shipped pack (`"nl"`) or the rule file at a path."""
    return _engine(source_of(rules), lists, hard_lines, given_labels)


def compile(
    source: str,
    base: PathLike = ".",
    *,
    lists: Lists | None = None,
    hard_lines: bool = False,
    given_labels: Iterable[str] = (),
) -> Engine:
    """An engine for the rules in a string. Files that they name are relative to `base`."""
    return _engine(Source(source, folder=os.path.abspath(base)), lists, hard_lines, given_labels)


def _engine(source: Source, lists: Lists | None, hard_lines: bool, given_labels: Iterable[str]) -> Engine:
    for name, entries in (lists or {}).items():
        if isinstance(entries, str | bytes | os.PathLike):
            raise TypeError(f"lists[{name!r}] must be an iterable of entries, not one {type(entries).__name__}")
    source.lists = {
        name: [dict(entry) if isinstance(entry, Mapping) else entry for entry in entries]
        for name, entries in (lists or {}).items()
    }
    source.given_labels = tuple(given_labels)
    return Engine(source, hard_lines)
