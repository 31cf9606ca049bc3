"""Gathering the entries of each list from its sources."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulener.errors import InputError, Place, RuleError
from rulener.language import limits, syntax
from rulener.language.files import Files
from rulener.language.imports import Scope, Statement
from rulener.language.list_files import entries_of_file
from rulener.language.names import Names, Reported
from rulener.language.reuse import reused
from rulener.language.ruleset import Columns, Memory, NameList, Options

GivenLists = Mapping[str, Sequence[str | Mapping[str, Any]]]


def _entries(text: str, file: str, column: str | None) -> tuple[list[str], list[Columns]]:
    entries_of_file(text, file, column, found := NameList(file, Place(file, 1, 1), None))
    return found.names, found.columns


class Lists:
    def __init__(self, statements: list[Statement], names: Names, files: Files, given: GivenLists | None) -> None:
        self.names, self.files, self.given = names, files, given
        self.lists: dict[str, NameList] = {}
        self.errors: list[RuleError] = []
        self.wanted_from_caller: set[str] = set()
        self._open: list[str] = []
        self._entry_count = 0
        self._edits: dict[str, list[tuple[syntax.ListStatement, Scope]]] = {}
        for statement in statements:
            if isinstance(node := statement.node, syntax.ListStatement) and node.operator != "=":
                try:
                    name = names.find("list", node, statement.scope)
                    names.references.pop()  # Changing a list is no use of it.
                    self._edits.setdefault(name, []).append((node, statement.scope))
                except RuleError as error:
                    self.errors.append(error)
                except Reported:
                    pass
        for name in names.defined["list"]:
            self._gather(name)

    def _gather(self, name: str) -> NameList:
        if name in self.lists:
            return self.lists[name]
        statement = self.names.defined["list"][name]
        assert isinstance(statement.node, syntax.ListStatement)
        gathered = NameList(name, statement.node.place, statement.scope.pack)
        self._open.append(name)
        for node, scope in [(statement.node, statement.scope), *self._edits.get(name, [])]:
            for step in (*node.options, *node.sources):
                try:
                    self._apply(step, node.operator, scope, gathered)
                except RuleError as error:
                    self.errors.append(error)
                except Reported:
                    pass
        self.lists[self._open.pop()] = gathered
        return gathered

    def _other(self, reference: syntax.ListRef, scope: Scope) -> NameList:
        name = self.names.find("list", reference, scope)
        if name in self._open:
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            raise RuleError(f"the list '{name}' is made from itself: {cycle}", reference.place)
        if len(self._open) > limits.NESTING:
            raise RuleError(f"lists nest more than {limits.NESTING} deep", reference.place)
        return self._gather(name)

    def _apply(self, step: syntax.Node, operator: str, scope: Scope, target: NameList) -> None:
        if isinstance(step, syntax.Option):
            if operator != "=":
                raise RuleError(f"'{step.name}' belongs where the list '{target.name}' is defined", step.place)
            target.options = self._with_option(target.options, step, scope)
            return
        source = self._read(step, scope, target.name)
        if operator != "-=":
            self._entry_count += len(source.names) + len(source.memories)
            if self._entry_count > limits.LIST_ENTRIES:
                raise RuleError(f"the lists hold more than {limits.LIST_ENTRIES:,} entries in all", step.place)
            target.names += source.names
            target.columns += source.columns
            target.is_given |= source.is_given
            target.memories = list(dict.fromkeys(target.memories + source.memories))
            target.files = list(dict.fromkeys(target.files + source.files))
        elif source.memories:
            raise RuleError("-= cannot take out `seen` names; write (?! @list) or [!@list] in the rule", step.place)
        else:
            target.remove(source.names)
            target.memories = [replace(old, removed=(*old.removed, *source.names)) for old in target.memories]

    def _with_option(self, options: Options, option: syntax.Option, scope: Scope) -> Options:
        if option.affixes is None:
            flag: dict[str, Any] = {option.name.replace("prefixes any", "any_prefix").replace(" ", "_"): True}
            return replace(options, **flag)
        affixes = self._other(option.affixes, scope)
        if affixes.memories:
            raise RuleError(f"'{option.name}' needs a fixed list, not a `seen` one", option.affixes.place)
        if option.name == "suffixes":
            return replace(options, suffixes=options.suffixes.union(affixes.names))
        return replace(options, prefixes=options.prefixes.union(affixes.names))

    def _read(self, source: syntax.Node, scope: Scope, name: str) -> NameList:
        found = NameList(name, source.place, scope.pack)
        match source:
            case syntax.ListRef():
                return self._other(source, scope)
            case syntax.Seen():
                found.memories.append(Memory(source))
            case syntax.Inline():
                found.names = [entry for entry in map(str.strip, source.entries) if entry]
                found.columns = [None] * len(found.names)
            case syntax.File():
                found.files.append(path := self.files.locate(scope.folder, source.name))
                text = self.files.read(path, source.name, source.place, limits.LIST_FILE_BYTES)
                try:
                    found.names, found.columns = reused(_entries, text, source.name, source.column)
                except InputError as error:
                    raise RuleError(str(error), source.place) from None
            case _:
                self._read_given(found)
        if len(longest := max(found.names, key=len, default="")) > limits.ENTRY_CHARACTERS:
            reason = f"the entry {longest[:30]!r}... is longer than {limits.ENTRY_CHARACTERS:,} characters"
            raise RuleError(reason, source.place)
        return found

    def _read_given(self, found: NameList) -> None:
        self.wanted_from_caller.add(found.name)
        found.is_given = True
        if self.given is None:
            return
        if found.name not in self.given:
            advice = f"pass lists={{'{found.name}': [...]}}, or --list {found.name}=FILE on the command line"
            advice += f" (passed: {', '.join(map(str, self.given))})" if self.given else ""
            raise RuleError(f"the list '{found.name}' is `given`, but was not: {advice}", found.place)
        for number, entry in enumerate(self.given[found.name], 1):
            name, row = entry, None
            if isinstance(entry, Mapping):
                titles = ["name"] if "name" in entry else [key for key in entry if str(key).strip().lower() == "name"]
                if titles:
                    name, row = entry[titles[0]], (list(entry), list(entry.values()), list(entry).index(titles[0]))
            if not isinstance(name, str):
                reason = (
                    f"entry {number} given for '{found.name}' is no string, nor a dict with a 'name': {entry!r:.80}"
                )
                raise RuleError(reason, found.place)
            if name.strip():
                found.names.append(name.strip())
                found.columns.append(row)
