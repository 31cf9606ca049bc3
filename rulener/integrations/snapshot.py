"""An engine as JSON, with every file that its rules read and its model, to load where those files do not exist."""

import json
from base64 import b64decode, b64encode

from rulener.engine import Engine
from rulener.errors import InputError
from rulener.language.files import Files
from rulener.language.resolve import Source
from rulener.language.ruleset import Functions
from rulener.learn.model import Model
from rulener.learn.storage import field, require
from rulener.loading import engine_for

_FORMAT, _VERSION = "rulener snapshot", 1


def to_snapshot(engine: Engine) -> bytes:
    source = engine.source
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
        "model": b64encode(engine.model.to_bytes()).decode() if isinstance(engine.model, Model) else "",
    }
    return json.dumps(snapshot, indent=1).encode()


def from_snapshot(data: bytes, file: str, hard_lines: bool, threshold: float | None, functions: Functions) -> Engine:
    try:
        saved = json.loads(data)
        require(field(saved, "format", str) == _FORMAT, "not a snapshot")
        if field(saved, "version", int) > _VERSION:
            raise InputError("these rules were saved by a later release of rulener; upgrade it", file)
        texts, real_paths = (field(saved, name, dict[str, str]) for name in ("texts", "real_paths"))
        source = Source(
            field(saved, "text", str),
            field(saved, "file", str),
            field(saved, "folder", str),
            field(saved, "lists", dict[str, list]),  # type: ignore[type-arg]
            tuple(field(saved, "given_labels", list[str])),
            Files(texts, real_paths, field(saved, "packs_folder", str), frozen=True),
            functions,
        )
        model = b64decode(field(saved, "model", str))
    except (ValueError, LookupError, RecursionError):
        raise InputError("these saved rules are damaged; save the pipeline again", file) from None
    return engine_for(source, hard_lines, Model.from_bytes(model, file) if model else None, threshold)
