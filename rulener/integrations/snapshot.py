"""A rule set with every file that it reads, as JSON that loads where those files do not exist."""

import json
from typing import Any

from rulener.errors import InputError
from rulener.language.files import Files
from rulener.language.resolve import Source

_FORMAT, _VERSION = "rulener snapshot", 1


def to_snapshot(source: Source) -> bytes:
    """`source` must be that of an engine, which has read its files."""
    snapshot = {
        "format": _FORMAT,
        "version": _VERSION,
        "text": source.text,
        "file": source.file,
        "folder": source.folder,
        "lists": source.lists,
        "given_labels": source.given_labels,
        "texts": source.files.texts,
        "real_paths": source.files.real_paths,
        "packs_folder": source.files.packs_folder,
    }
    return json.dumps(snapshot, indent=1).encode()


def from_snapshot(data: bytes, file: str) -> Source:
    def field(name: str, kind: type, of: type = object) -> Any:
        value = snapshot[name]
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        if not isinstance(value, kind) or not all(isinstance(item, of) for item in inner):
            raise TypeError(name)
        return value

    try:
        snapshot = json.loads(data)
        if snapshot["format"] != _FORMAT:
            raise ValueError
        if field("version", int) > _VERSION:
            raise InputError("these rules were saved by a later release of rulener; upgrade it", file)
        files = Files(
            field("texts", dict, str), field("real_paths", dict, str), field("packs_folder", str), frozen=True
        )
        lists, labels = field("lists", dict, list), tuple(field("given_labels", list, str))
        return Source(field("text", str), field("file", str), field("folder", str), lists, labels, files)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("these saved rules are damaged; save the pipeline again", file) from None
