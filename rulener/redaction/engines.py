"""Adding the rules for redaction to the user's."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING

from rulener.engine import Engine
from rulener.language.imports import Importer, Scope
from rulener.language.resolve import Source
from rulener.loading import PathLike, engine_for

if TYPE_CHECKING:
    from rulener.learn.model import Model

REDACTION_PHASE = "pii.redact"


def redaction_engine(
    source: Source, hard_lines: bool = False, model: "PathLike | Model | None" = None, threshold: float | None = None
) -> Engine:
    """The engine for a source, with `pii.redact` after it, and `pii.redact_en` and its like for each of its packs."""
    files = replace(source.files, texts=dict(source.files.texts), frozen=False)
    importer = Importer(files)
    importer.include(source.text, source.file, Scope(None, source.folder), source.file)
    packs = list(dict.fromkeys(filter(None, (statement.scope.pack for statement in importer.statements))))
    if importer.errors:  # They would otherwise point into the lines that are added here.
        Engine(source, hard_lines)
    imports = []
    if model is not None:
        from rulener.learn.model import Model

        model = model if isinstance(model, Model) else Model.from_file(model)
        if set(packs) <= {"pii"}:
            imports = packs = list(model.metadata.packs)
    languages = (pack for pack in packs if os.path.isfile(f"{files.packs_folder}/pii/redact_{pack}.rules"))
    imports = [*imports, REDACTION_PHASE, *(f"pii.redact_{pack}" for pack in languages)]
    text = source.text + "".join(f"\nimport {name}" for name in imports)
    return engine_for(replace(source, text=text, files=files), hard_lines, model, threshold)
