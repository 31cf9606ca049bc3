"""Following imports: every statement of a rule set in order, each with where it belongs."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from rulener.errors import Place, RuleError
from rulener.language import limits, syntax
from rulener.language.files import PACK_FILE, Files, pack_names
from rulener.language.mistakes import unknown
from rulener.language.parse_cache import parsed, parsed_pack
from rulener.language.reuse import reused

MAIN_PHASE = "main"


@dataclass(frozen=True)
class Scope:
    """Where a statement stands: in a pack or the user's own rules, and in which folder."""

    pack: str | None
    folder: str

    def qualify(self, name: str) -> str:
        return name if self.pack is None or "." in name else f"{self.pack}.{name}"


@dataclass(frozen=True)
class Statement:
    node: syntax.Node
    scope: Scope
    phase: str


class Importer:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.statements: list[Statement] = []
        self.phases = {MAIN_PHASE: None}
        self.errors: list[RuleError] = []
        self.is_complete = True
        self._included: set[tuple[str | None, str]] = set()
        self._open: list[str] = []

    def include(self, source: str, file: str, scope: Scope, path: str) -> None:
        """Add the statements of one file, and of those that it imports in their places."""
        self._included.add((scope.pack, path))
        self._open.append(path)
        is_shipped = scope.pack or source == f"import {file}"  # The second is how a pack is loaded by its name.
        nodes, errors = reused(parsed_pack, source, file) if is_shipped else parsed(source, file)
        self.errors += errors
        phase = scope.qualify(MAIN_PHASE)
        self.phases.setdefault(phase)
        for node in nodes:
            if isinstance(node, syntax.PhaseStatement):
                phase = scope.qualify(node.name)
                if "." not in node.name:
                    self.phases.setdefault(phase)
            self.statements.append(Statement(node, scope, phase))
            try:
                if isinstance(node, syntax.ImportFile):
                    self._import(self.files.locate(scope.folder, node.name), node.name, scope.pack, node.place)
                elif isinstance(node, syntax.ImportPack):
                    self.import_pack(node.name, node.place)
            except RuleError as error:
                self.errors.append(error)
                self.is_complete = False
        self._open.pop()

    def phases_in_order(self) -> list[str]:
        """The main phases of all packs come before the other phases of any, so that `pii` may be imported last."""
        names = list(self.phases)
        first = next((number for number, name in enumerate(names) if "." in name), 0)
        return [*names[:first], *sorted(names[first:], key=lambda name: name.rpartition(".")[2] != MAIN_PHASE)]

    def import_pack(self, name: str, place: Place) -> None:
        pack, _, extra = name.partition(".")
        for file in [PACK_FILE, extra] if extra else [PACK_FILE]:
            path = self.files.locate(self.files.packs_folder, f"{pack}/{file}.rules")
            if not self.files.exists(path):
                extras = [f"{pack}.{other.stem}" for other in Path(path).parent.glob("*.rules")] if extra else []
                reason = unknown("pack", name, pack_names() + extras)
                advice = f"the packs are {', '.join(pack_names())}; a file's name goes in double quotes"
                raise RuleError(f"{reason} ({advice})", place)
            if (pack, path) not in self._included:
                self._import(path, name, pack, place)

    def _import(self, path: str, name: str, pack: str | None, place: Place) -> None:
        if path in self._open:
            cycle = " -> ".join(map(posixpath.basename, [*self._open[self._open.index(path) :], path]))
            raise RuleError(f"import cycle: {cycle}; remove this import, as the files already share names", place)
        if len(self._open) > limits.IMPORT_DEPTH:
            raise RuleError(f"imports nest more than {limits.IMPORT_DEPTH} deep", place)
        if (pack, path) not in self._included:
            source = self.files.read(path, name, place, limits.RULE_FILE_BYTES)
            self.include(source, path, Scope(pack, posixpath.dirname(path)), path)
