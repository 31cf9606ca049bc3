"""Making an engine from a pack, a file or a string."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rulener.engine import Engine
from rulener.errors import Place, RuleError, RulenerError
from rulener.language import limits
from rulener.language.files import Files
from rulener.language.mistakes import unknown
from rulener.language.packs import is_shipped, pack_names
from rulener.language.resolve import Source
from rulener.language.ruleset import Functions
from rulener.language.syntax import quote

if TYPE_CHECKING:
    from rulener.learn.model import Model

PathLike = str | os.PathLike[str]
Lists = Mapping[str, Iterable[str | Mapping[str, Any]]]


def source_of(rules: PathLike | Sequence[PathLike]) -> Source:
    """The source behind the name of a pack (`nl`, `nl.products`), the path of a rule file, or several of those."""
    if isinstance(rules, str | os.PathLike):
        return _one_source(rules)
    sources = list(map(_one_source, rules))
    if not sources:
        raise RulenerError("name at least one pack or rule file")
    if len(sources) == 1:
        return sources[0]
    # A pack's source is already an import, and has read no file.
    imports = [f"import {quote(one.file)}" if one.files.texts else one.text for one in sources]
    files = Files({path: text for one in sources for path, text in one.files.texts.items()})
    name = f"<{', '.join(os.path.basename(one.file) for one in sources)}>"
    return Source("\n".join(imports), name, os.getcwd(), files=files, members=tuple(sources))


def _is_pack(name: str) -> bool:
    pack, _, extra = name.partition(".")
    if not pack.isidentifier() or (os.path.isfile(name) and not is_shipped(pack)):
        return False
    folder = Files().pack_folder(pack)
    return folder is not None and (not extra or os.path.isfile(f"{folder}/{extra}.rules"))


def _one_source(rules: PathLike) -> Source:
    name = os.fspath(rules)
    if isinstance(rules, str) and _is_pack(name):
        return Source(f"import {name}", name)
    files, place = Files(), Place(name, 1, 1)
    path = files.locate(".", name)
    if not files.exists(path) and name.isalpha():
        reason = unknown("pack", name, pack_names())
        raise RuleError(f"{reason} (give one of {', '.join(pack_names())}, or the path of a .rules file)", place)
    return Source(files.read(path, name, place, limits.RULE_FILE_BYTES), name, os.path.dirname(path), files=files)


def load(
    rules: PathLike | Sequence[PathLike],
    *,
    lists: Lists | None = None,
    functions: Functions | None = None,
    hard_lines: bool = False,
    given_labels: Iterable[str] = (),
    model: "PathLike | Model | None" = None,
    threshold: float | None = None,
) -> Engine:
    """An engine for a pack (`"nl"`) or the rule file at a path, or a list of those in order.

    `model` is a file from `rulener train`; its entities need a confidence of at least `threshold`.
    """
    return engine_for(_supplied(source_of(rules), lists, functions, given_labels), hard_lines, model, threshold)


def compile(
    source: str,
    base: PathLike = ".",
    *,
    lists: Lists | None = None,
    functions: Functions | None = None,
    hard_lines: bool = False,
    given_labels: Iterable[str] = (),
    model: "PathLike | Model | None" = None,
    threshold: float | None = None,
) -> Engine:
    """An engine for the rules in a string. Files that they name are relative to `base`."""
    if not isinstance(source, str):
        raise TypeError(f"compile takes rules as a str, not {type(source).__name__}; for a file, use rulener.load")
    supplied = _supplied(Source(source, folder=os.path.abspath(base)), lists, functions, given_labels)
    return engine_for(supplied, hard_lines, model, threshold)


def engine_for(
    source: Source, hard_lines: bool, model: "PathLike | Model | None" = None, threshold: float | None = None
) -> Engine:
    """The engine for a source. A model brings the packs that it was trained on, if the rules import none."""
    if model is None:
        if threshold is not None:
            raise RulenerError("a threshold is for a model's confidence, and no model was given")
        return Engine(source, hard_lines)
    from rulener.learn.model import Model

    model = model if isinstance(model, Model) else Model.from_file(model)
    engine = Engine(source, hard_lines)
    if missing := model.missing_packs(engine.rules):
        text = source.text + "".join(f"\nimport {pack}" for pack in missing)
        engine = Engine(replace(source, text=text, files=replace(source.files, frozen=False)), hard_lines)
    engine.model = model.beside(engine.rules, engine.matcher.used_lists, threshold)
    return engine


def _supplied(source: Source, lists: Lists | None, functions: Functions | None, given_labels: Iterable[str]) -> Source:
    source.functions = dict(functions or {})
    for name, function in source.functions.items():
        if not callable(function):
            raise TypeError(f"functions[{name!r}] must be a function, not {type(function).__name__}")
    for name, entries in (lists or {}).items():
        if isinstance(entries, str | bytes | os.PathLike):
            raise TypeError(f"lists[{name!r}] must be an iterable of entries, not one {type(entries).__name__}")
    source.lists = {
        name: [dict(entry) if isinstance(entry, Mapping) else entry for entry in entries]
        for name, entries in (lists or {}).items()
    }
    source.given_labels = (given_labels,) if isinstance(given_labels, str) else tuple(given_labels)
    return source
