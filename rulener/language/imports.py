"""Following imports: every statement of a rule set in order, each with where it belongs."""

import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path

from rulener.errors import Place, RuleError, RulenerError
from rulener.language import limits, syntax
from rulener.language.files import Files
from rulener.language.mistakes import unknown
from rulener.language.packs import PACK_FILE, is_shipped, pack_names
from rulener.language.parse_cache import parsed, parsed_pack
from rulener.language.reuse import reused

MAIN_PHASE = "main"


@dataclass(frozen=True)
class Scope:
    """Where a statement stands: in a pack or the user's own rules, and in which folder."""

    pack: str | None
    folder: str
    alias: str | None = None  # the qualified name of the `import ... as` that it came by
    aliases: set[str] = field(default_factory=set, compare=False)  # those that files with the same prefix give

    @property
    def prefix(self) -> str | None:
        return self.alias or self.pack

    def qualify(self, name: str) -> str:
        prefix = self.alias or self.pack
        if prefix is None or ("." in name and name.partition(".")[0] not in self.aliases):
            return name
        return f"{prefix}.{name}"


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
        self._scopes: dict[str, Scope] = {}  # by prefix
        self._aliases: dict[str, str] = {}  # the file of each

    def include(self, source: str, file: str, scope: Scope, path: str) -> None:
        """Add the statements of one file, and of those that it imports in their places."""
        self._included.add((scope.prefix, path))
        self._open.append(path)
        is_pack = scope.pack or source == f"import {file}"  # The second is how a pack is loaded by its name.
        nodes, errors = reused(parsed_pack, source, file) if is_pack else parsed(source, file)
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
                    self._import_file(node, scope)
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
        try:
            folder = self.files.pack_folder(pack)
        except RulenerError as error:
            raise RuleError(str(error), place) from None
        if folder is None:
            advice = f"the packs are {', '.join(pack_names())}; a file's name goes in double quotes"
            raise RuleError(f"{unknown('pack', pack, pack_names())} ({advice})", place)
        if pack in self._aliases:
            raise RuleError(f"'{pack}' is already the name of an imported file", place)
        for file in [PACK_FILE, extra] if extra else [PACK_FILE]:
            path = self.files.locate(folder, f"{file}.rules")
            if not self.files.exists(path):
                others = [f"{pack}.{other.stem}" for other in Path(folder).glob("*.rules") if other.stem != PACK_FILE]
                raise RuleError(unknown("pack", name, others), place)
            if (pack, path) not in self._included:
                self._import(path, name, self._scopes.setdefault(pack, Scope(pack, folder)), place)

    def _import_file(self, node: syntax.ImportFile, scope: Scope) -> None:
        path = self.files.locate(scope.folder, node.name)
        if alias := node.alias:
            scope.aliases.add(alias.name)
            prefix = scope.qualify(alias.name)
            if "." in alias.name:
                raise RuleError("the name after `as` has no dot", alias.place)
            if is_shipped(alias.name) or (alias.name in self._scopes and alias.name not in self._aliases):
                raise RuleError(f"'{alias.name}' is the name of a pack; choose another", alias.place)
            if self._aliases.setdefault(prefix, path) != path:
                raise RuleError(f"'{alias.name}' is already the name of {self._aliases[prefix]}", alias.place)
            scope = self._scopes.setdefault(prefix, Scope(scope.pack, scope.folder, prefix))
        self._import(path, node.name, scope, node.place)

    def _import(self, path: str, name: str, scope: Scope, place: Place) -> None:
        if path in self._open:
            cycle = " -> ".join(map(posixpath.basename, [*self._open[self._open.index(path) :], path]))
            raise RuleError(f"import cycle: {cycle}; remove this import, as the files already share names", place)
        if len(self._open) > limits.IMPORT_DEPTH:
            raise RuleError(f"imports nest more than {limits.IMPORT_DEPTH} deep", place)
        if len(self._included) > limits.IMPORTED_FILES:
            raise RuleError(f"the rules import more than {limits.IMPORTED_FILES:,} files", place)
        if (scope.prefix, path) not in self._included:
            source = self.files.read(path, name, place, limits.RULE_FILE_BYTES)
            self.include(source, path, replace(scope, folder=posixpath.dirname(path)), path)
