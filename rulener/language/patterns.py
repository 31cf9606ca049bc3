"""Resolving the names in patterns, expanding macros, and checking what may stand where."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from rulener.errors import RuleError
from rulener.language import limits, regexes, syntax
from rulener.language.expressions import ProgramBuilder, ProgramLabel
from rulener.language.imports import Scope
from rulener.language.mistakes import meant_as_something_else, unknown
from rulener.language.names import Names, Reported
from rulener.language.ruleset import Functions, NameList
from rulener.text.forms import spaced
from rulener.text.tokens import SHAPES

_TOKEN_TESTS = (syntax.Text, syntax.Expression, syntax.Shape, syntax.Pos, syntax.ListRef, syntax.EntityRef)


@dataclass(slots=True)
class Resolved:
    """A pattern without macros, and what is in it. Macros are shared, so walking it again could take very long."""

    pattern: syntax.Node
    steps: int = 1
    depth: int = 1
    is_one_token: bool = False
    label: syntax.Node | None = None
    part: syntax.Node | None = None
    gap: syntax.Node | None = None
    parts: frozenset[str] = frozenset()
    supplies: frozenset[tuple[str, str | None]] = frozenset()
    needs: frozenset[syntax.Named] = frozenset()
    needs_of_parts: frozenset[tuple[str, syntax.Named]] = frozenset()
    has_clauses: bool = False
    has_conditions: bool = False


_KEEP_ONE_TOKEN = (syntax.Choice, syntax.Both, syntax.Not, syntax.OneToken)


def _combined(pattern: syntax.Node, inner: list[Resolved]) -> Resolved:
    whole = Resolved(pattern, is_one_token=isinstance(pattern, _KEEP_ONE_TOKEN))
    named = []
    for item in inner:
        whole.steps += item.steps
        whole.depth = max(whole.depth, item.depth + 1)
        whole.is_one_token &= item.is_one_token
        whole.has_clauses |= item.has_clauses
        whole.has_conditions |= item.has_conditions
        if item.parts or item.supplies or item.needs or item.needs_of_parts:
            named.append(item)
        whole.label, whole.part, whole.gap = whole.label or item.label, whole.part or item.part, whole.gap or item.gap
    if named:
        whole.parts = whole.parts.union(*[item.parts for item in named])
        whole.supplies = whole.supplies.union(*[item.supplies for item in named])
        whole.needs = whole.needs.union(*[item.needs for item in named])
        whole.needs_of_parts = whole.needs_of_parts.union(*[item.needs_of_parts for item in named])
    return whole


class Patterns:
    def __init__(self, names: Names, lists: Mapping[str, NameList], functions: Functions) -> None:
        self.names, self.lists, self.functions = names, lists, functions
        self.macros: dict[str, Resolved | None] = {}
        self.errors: list[RuleError] = []
        self._open: list[str] = []
        self._tests: set[syntax.Node] = set()

    def macro(self, name: str, depth: int = 0) -> Resolved | None:
        if name not in self.macros:
            statement = self.names.defined["macro"][name]
            assert isinstance(statement.node, syntax.MacroStatement)
            self._open.append(name)
            self.macros[name] = self.resolve(statement.node.pattern, statement.scope, depth)
            self._open.pop()
        return self.macros[name]

    def resolve(self, node: syntax.Node, scope: Scope, depth: int = 0) -> Resolved | None:
        """The resolved pattern, or None if it has mistakes, which are then in `errors`."""
        try:
            resolved = self._resolve(node, scope, depth) if depth <= limits.NESTING else None
            if resolved is None or resolved.depth > limits.NESTING:
                raise RuleError(f"the pattern nests more than {limits.NESTING} deep, with its macros", node.place)
            if resolved.steps > limits.RULE_STEPS:
                reason = (
                    f"the pattern has more than {limits.RULE_STEPS:,} steps with its macros and repeats written out"
                )
                raise RuleError(reason + "; many strings are better put in a list", node.place)
        except RuleError as error:
            self.errors.append(error)
            return None
        except Reported:
            return None
        return resolved

    def _resolve(self, node: syntax.Node, scope: Scope, depth: int) -> Resolved:
        if isinstance(node, syntax.MacroRef):
            return self._expand(node, scope, depth)
        if not isinstance(node, syntax.Group | syntax.Wrapper):
            return self._leaf(node, scope)
        attempts = [self.resolve(child, scope, depth + 1) for child in syntax.children(node)]
        inner = [item for item in attempts if item]
        if len(inner) < len(attempts):
            raise Reported
        if isinstance(node, syntax.Group):
            return _combined(type(node)(node.place, tuple(item.pattern for item in inner)), inner)
        whole = self._wrapped(node, _combined(replace(node, body=inner[0].pattern), inner))
        if isinstance(node, syntax.Label) and node.clauses:
            self._add_program(node, inner[0].pattern, whole, scope)
        return whole

    def _add_program(self, node: syntax.Label, body: syntax.Node, whole: Resolved, scope: Scope) -> None:
        parts = {part: self._columns(part, whole) for part in whole.parts}
        functions = {} if scope.pack else self.functions
        builder = ProgramBuilder(parts, functions, lambda listed: self.lists[self.names.find("list", listed, scope)])
        program = builder.build(node.clauses)
        self.errors += builder.errors
        whole.pattern = ProgramLabel(node.place, body, node.name, node.clauses, program)
        whole.has_clauses, whole.has_conditions = True, bool(program.conditions)

    def _columns(self, part: str, whole: Resolved) -> Collection[str] | None:
        """What can follow `part.`, or None if that is not known at load."""
        columns: set[str] = set()
        for need in (need for name, need in whole.needs_of_parts if name == part):
            keys = self.lists[need.name].column_keys if isinstance(need, syntax.ListRef) else None
            if keys is None:
                return None
            columns.update(keys)
        return sorted(columns)

    def _expand(self, node: syntax.MacroRef, scope: Scope, depth: int) -> Resolved:
        if scope.qualify(node.name) not in self.names.defined["macro"]:
            if node.name.capitalize() in SHAPES:
                raise RuleError(unknown("macro", node.name, SHAPES), node.place)
            if reason := meant_as_something_else(node.name, node.place):
                raise RuleError(reason, node.place)
        name = self.names.find("macro", node, scope)
        if name in self._open:
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            raise RuleError(f"the macro '{name}' is recursive: {cycle}", node.place)
        if resolved := self.macro(name, depth + 1):
            return resolved
        raise Reported

    def _leaf(self, node: syntax.Node, scope: Scope) -> Resolved:
        match node:
            case syntax.Shape() if node.name not in SHAPES:
                reason = f"{unknown('token test', node.name, [*SHAPES, *syntax.LINE_ANCHORS])} ({', '.join(SHAPES)})"
                is_near_a_test = node.name.capitalize() in SHAPES or node.name[:-1] in SHAPES
                other_reason = None if is_near_a_test else meant_as_something_else(node.name, node.place)
                raise RuleError(other_reason or reason, node.place)
            case syntax.Text() if not spaced(node.value):
                raise RuleError("an empty string matches nothing; `~` says that there is no space", node.place)
            case syntax.Text() if len(node.value) > limits.ENTRY_CHARACTERS:
                raise RuleError(f"the string is longer than {limits.ENTRY_CHARACTERS:,} characters", node.place)
            case syntax.Expression():
                regexes.check(node)
            case syntax.ListRef():
                node = syntax.ListRef(node.place, self.names.find("list", node, scope))
        if node not in self._tests:
            self._tests.add(node)
            if len(self._tests) == limits.DISTINCT_TESTS + 1:
                reason = f"the patterns have more than {limits.DISTINCT_TESTS:,} different strings and tests"
                raise RuleError(reason + "; many strings are better put in a list", node.place)
        leaf = Resolved(node, is_one_token=isinstance(node, _TOKEN_TESTS))
        if isinstance(node, syntax.ListRef | syntax.EntityRef):
            leaf.needs = frozenset([node])
        elif isinstance(node, syntax.Gap):
            leaf.gap = node
        return leaf

    def _wrapped(self, node: syntax.Wrapper, whole: Resolved) -> Resolved:
        match node:
            case syntax.Repeat() | syntax.Look() if whole.gap:
                raise RuleError("`...` cannot stand inside a repeat or a look-around", whole.gap.place)
            case syntax.Look() if mark := whole.label or whole.part:
                raise RuleError("a look-around cannot hold a label or a part", mark.place)
            case syntax.FactLabel() if whole.label:
                reason = f"a rule that ends in -> {node.name} has no label in its pattern; name a part, as in who:<PER>"
                raise RuleError(reason, whole.label.place)
            case syntax.Label() if whole.label:
                raise RuleError(f"labels cannot nest: this label is inside {node.name}( )", whole.label.place)
            case syntax.Part() if whole.label:
                raise RuleError(f"the part '{node.name}' must be inside the label, not around it", node.place)
            case syntax.OneToken() if not whole.is_one_token:
                raise RuleError("[ ] tests one token, so each macro in it must be a one-token test", node.place)
            case syntax.Repeat():
                whole.steps *= node.most or node.least + 1
            case syntax.Part():
                whole.part, whole.parts = node, whole.parts | {node.name}
                whole.needs_of_parts |= {(node.name, need) for need in whole.needs}
            case syntax.Label():
                whole.label, whole.supplies = node, frozenset((node.name, part) for part in (None, *whole.parts))
        return whole
