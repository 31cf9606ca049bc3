"""Finding the rule set that an open file is part of, as an imported file may use the names of its importer."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from rulener.errors import Place, RuleError
from rulener.language import limits, syntax
from rulener.language.files import Files
from rulener.language.imports import Importer
from rulener.language.packs import PACK_FILE, PACKS_FOLDER, pack_names
from rulener.language.parser import parse
from rulener.language.resolve import Source

MOST_FOLDERS_SEARCHED = 2_000


def rule_set_of(path: str, files: Files, folders: Iterable[str]) -> Source:
    """The pack that has the file at `path`, or else the outermost file under `folders` that imports it, or itself."""
    if pack := _pack_with(path, files):
        return Source(f"import {pack}", pack, files=files)
    here = Path(path).parent
    nearby = [*here.glob("*.rules"), *here.parent.glob("*.rules"), *_rule_files(folders)]
    others = sorted({files.locate(".", str(file)) for file in nearby})
    chain = [path]
    while outer := next((one for one in others if one not in chain and _imports(one, chain[-1], files)), None):
        chain.append(outer)
    return Source(_read(chain[-1], files), chain[-1], posixpath.dirname(chain[-1]), files=files)


def _pack_with(path: str, files: Files) -> str | None:
    file = Path(path)
    if not any(file.is_relative_to(Path(PACKS_FOLDER).resolve().with_name(kind)) for kind in ("rules", "grammars")):
        return None
    packs = sorted(pack_names(), key=lambda pack: pack != file.parent.name)
    for name in (name for pack in packs for name in (pack, f"{pack}.{file.stem}") if name != f"{pack}.{PACK_FILE}"):
        importer = Importer(files)
        try:
            importer.import_pack(name, Place(path, 1, 1))
        except RuleError:
            continue
        if path in {one.node.place.file for one in importer.statements} | {error.file for error in importer.errors}:
            return name
    return None


def _rule_files(folders: Iterable[str]) -> Iterator[str]:
    for top in folders:
        for folder, inner, names in islice(os.walk(top), MOST_FOLDERS_SEARCHED):
            inner[:] = sorted(name for name in inner if name[0] != "." and name not in ("node_modules", "venv"))
            yield from (os.path.join(folder, name) for name in names if name.endswith(".rules"))


def _imports(path: str, wanted: str, files: Files) -> bool:
    text = _read(path, files)
    statements = parse(text, path)[0] if posixpath.basename(wanted) in text else []
    names = (node.name for node in statements if isinstance(node, syntax.ImportFile))
    return any(files.locate(posixpath.dirname(path), name) == wanted for name in names)


def _read(path: str, files: Files) -> str:
    try:
        return files.read(path, path, Place(path, 1, 1), limits.RULE_FILE_BYTES)
    except RuleError:  # other programs have .rules files too
        return ""
