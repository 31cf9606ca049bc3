"""The names that a rule set defines."""

from collections.abc import Container
from typing import Literal

from rulener.errors import RuleError
from rulener.language import syntax
from rulener.language.imports import Importer, Scope, Statement
from rulener.language.mistakes import unknown
from rulener.language.packs import MACRO_LIBRARY
from rulener.language.ruleset import Reference

_MOST_COMPARISONS = 50_000  # Looking for the nearest name is slow; a file full of mistakes gets hints for the first.
_BROKEN_KINDS = {"list": "list", "let": "macro", "rule": "rule", "veto": "rule"}


class Reported(Exception):
    """Stops work on something that depends on a mistake which already has its error."""


def macro_name(written: str, scope: Scope, defined: Container[str]) -> str:
    """The qualified name of a macro: the scope's own, or else the library's."""
    own, shared = scope.qualify(written), f"{MACRO_LIBRARY}.{written}"
    return shared if own not in defined and shared in defined else own


def _kind_defined_by(node: syntax.Node) -> str | None:
    match node:
        case syntax.ListStatement(operator="="):
            return "list"
        case syntax.MacroStatement():
            return "macro"
        case syntax.RuleStatement():
            return "rule"
    return None


class Names:
    def __init__(self, importer: Importer) -> None:
        self.defined: dict[str, dict[str, Statement]] = {"list": {}, "macro": {}, "rule": {}}
        self.references: list[Reference] = []
        self.errors: list[RuleError] = []
        self._broken: set[tuple[str | None, str]] = set()
        self._comparisons = 0
        self._all_are_known = importer.is_complete
        for statement in importer.statements:
            node = statement.node
            if isinstance(node, syntax.Broken):
                self._broken.add((_BROKEN_KINDS.get(node.keyword), statement.scope.qualify(node.name)))
            elif isinstance(node, syntax.Named) and (kind := _kind_defined_by(node)):
                self._define(kind, node, statement)

    def _define(self, kind: str, node: syntax.Named, statement: Statement) -> None:
        first = self.defined[kind].setdefault(statement.scope.qualify(node.name), statement)
        advice = "; += adds entries to a list" if kind == "list" else ""
        if "." in node.name:
            self.errors.append(RuleError(f"'{node.name}' is a pack's name and cannot be defined{advice}", node.place))
        elif first is not statement:
            where = f"{first.node.place.file}:{first.node.place.line}"
            self.errors.append(RuleError(f"the {kind} '{node.name}' is already defined at {where}{advice}", node.place))

    def macro_name(self, written: str, scope: Scope) -> str:
        return macro_name(written, scope, self.defined["macro"])

    def find(self, kind: Literal["list", "macro"], node: syntax.Named, scope: Scope) -> str:
        """The qualified name that a reference means."""
        name = self.macro_name(node.name, scope) if kind == "macro" else scope.qualify(node.name)
        if name in self.defined[kind]:
            self.references.append(Reference(kind, name, node.place))
            return name
        if (kind, name) in self._broken or not self._all_are_known:
            raise Reported
        if kind == "macro" and name in self.defined["list"]:
            raise RuleError(f"unknown macro '{node.name}'; did you mean the list '@{node.name}'?", node.place)
        if kind == "list" and name in self.defined["macro"]:
            raise RuleError(f"unknown list '@{node.name}'; did you mean the macro '{node.name}'?", node.place)
        self._comparisons += len(self.defined[kind])
        known = self.defined[kind] if self._comparisons < _MOST_COMPARISONS else ()
        raise RuleError(unknown(kind, node.name, known, "@" if kind == "list" else ""), node.place)
