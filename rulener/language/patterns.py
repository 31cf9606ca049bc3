"""Resolving the names in patterns, expanding macros, and checking what may stand where."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from rulener.errors import Place, RuleError
from rulener.language import limits, regexes, syntax
from rulener.language.expressions import ContextUse, ProgramBuilder, ProgramLabel, check_column
from rulener.language.imports import Scope
from rulener.language.mistakes import did_you_mean, meant_as_something_else, unknown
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
    parts: frozenset[str] = frozenset()  # those outside its labels
    context_uses: frozenset[ContextUse] = frozenset()  # those for which it has no part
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
        whole.context_uses = whole.context_uses.union(*[item.context_uses for item in named])
        whole.supplies = whole.supplies.union(*[item.supplies for item in named])
        whole.needs = whole.needs.union(*[item.needs for item in named])
        whole.needs_of_parts = whole.needs_of_parts.union(*[item.needs_of_parts for item in named])
    return whole


def _any_argument(parameter: str, place: Place) -> Resolved:
    """What a parameter stands for while its macro is checked: it fits wherever some argument would."""
    anything = frozenset([syntax.EntityRef(place, syntax.ANY_LABEL)])
    return Resolved(syntax.MacroRef(place, parameter), is_one_token=True, needs=anything)


def _check_arguments(
    node: syntax.MacroRef, parameters: tuple[str, ...], written: tuple[syntax.Node, ...] | None
) -> None:
    if not parameters and written != ():
        raise RuleError(f"'{node.name}' has no parameters, so it takes no arguments", node.place)
    if len(parameters) != (count := len(written or ())):
        wanted = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
        raise RuleError(f"the macro {node.name}({', '.join(parameters)}) takes {wanted}, not {count}", node.place)


class Patterns:
    def __init__(self, names: Names, lists: Mapping[str, NameList], functions: Functions) -> None:
        self.names, self.lists, self.functions = names, lists, functions
        self.macros: dict[str, Resolved | None] = {}
        self.errors: list[RuleError] = []
        self._open: list[str] = []
        self._tests: set[syntax.Node] = set()
        self._arguments: Mapping[str, Resolved] = {}  # of the macro that is being expanded
        self._calls: dict[object, tuple[Resolved, list[Resolved]]] = {}
        self._in_call, self._steps_in_calls = False, 0

    def macro(self, name: str, depth: int = 0) -> Resolved | None:
        if name not in self.macros:
            node = self._definition(name)
            self._open.append(name)
            self.macros[name] = self._body(name, [_any_argument(one, node.place) for one in node.parameters], depth)
            self._open.pop()
        return self.macros[name]

    def _definition(self, name: str) -> syntax.MacroStatement:
        node = self.names.defined["macro"][name].node
        assert isinstance(node, syntax.MacroStatement)
        return node

    def _body(self, name: str, arguments: list[Resolved], depth: int) -> Resolved | None:
        node, outer = self._definition(name), self._arguments
        self._arguments = dict(zip(node.parameters, arguments, strict=True))
        resolved = self.resolve(node.pattern, self.names.defined["macro"][name].scope, depth)
        self._arguments = outer
        return resolved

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
        self._steps_in_calls += self._in_call
        if isinstance(node, syntax.MacroRef):
            return self._expand(node, (), scope, depth)
        if not isinstance(node, syntax.Group | syntax.Wrapper):
            return self._leaf(node, scope)
        items = node.items if isinstance(node, syntax.Sequence) else (node,)
        items = tuple([one for item in items for one in self._apart(item, scope)])
        if len(items) > 1:
            node = syntax.Sequence(node.place, items)
        elif isinstance(node, syntax.Sequence):
            return self._resolve(items[0], scope, depth)
        elif isinstance(node, syntax.MacroCall):
            return self._expand(node.macro, node.items[1:] or None, scope, depth)
        inner = self._all(syntax.children(node), scope, depth + 1)
        if isinstance(node, syntax.Group):
            whole = _combined(type(node)(node.place, tuple(item.pattern for item in inner)), inner)
            return self._scoped(whole) if isinstance(node, syntax.Sequence) else whole
        if isinstance(node, syntax.Repeat):  # Each turn has its own parts.
            inner = [self._scoped(inner[0])]
        whole = self._wrapped(node, _combined(replace(node, body=inner[0].pattern), inner))
        if isinstance(node, syntax.Label):
            if node.clauses:
                self._add_program(node, inner[0].pattern, whole, scope)
            whole.parts, whole.needs_of_parts = frozenset(), frozenset()
        return whole

    def _scoped(self, whole: Resolved) -> Resolved:
        """The pattern, with its labels reading the parts that stand beside them in it."""
        if not (whole.context_uses and (met := {use for use in whole.context_uses if use.part in whole.parts})):
            return whole
        for use in met:
            try:
                if isinstance(use.node, syntax.Field):
                    check_column(use.node, self._columns(use.part, whole))
            except RuleError as error:
                self.errors.append(error)
        node = whole.pattern
        items = node.items if type(node) is syntax.Sequence else (node,)
        scoped = syntax.PartScope(node.place, items, frozenset(use.part for use in met))
        return replace(whole, pattern=scoped, context_uses=whole.context_uses - met)

    def _all(self, nodes: tuple[syntax.Node, ...], scope: Scope, depth: int) -> list[Resolved]:
        """A mistake does not hide those in its neighbours, except in a call, where they could be very many."""
        inner = []
        for node in nodes:
            if item := self.resolve(node, scope, depth):
                inner.append(item)
            elif self._in_call:
                break
        if len(inner) < len(nodes):
            raise Reported
        return inner

    def _apart(self, node: syntax.Node, scope: Scope) -> tuple[syntax.Node, ...]:
        """`part:name (a)+` is two items if the macro has no parameters, and else one."""
        call = syntax.innermost(node)
        if not isinstance(call, syntax.MacroCall) or len(call.items) != 2:
            return (node,)
        macro, name = call.macro, self.names.macro_name(call.macro.name, scope)
        is_macro = macro.name not in self._arguments and name in self.names.defined["macro"]
        if is_macro and self._definition(name).parameters:
            return (node,)
        group = syntax.Sequence(call.items[1].place, call.items[1:])
        repeat = node.body if isinstance(node, syntax.Part) else node
        return (
            replace(node, body=macro) if isinstance(node, syntax.Part) else macro,
            replace(repeat, body=group) if isinstance(repeat, syntax.Repeat) else group,
        )

    def _add_program(self, node: syntax.Label, body: syntax.Node, whole: Resolved, scope: Scope) -> None:
        parts = {part: self._columns(part, whole) for part in whole.parts}
        functions = {} if scope.pack else self.functions
        builder = ProgramBuilder(parts, functions, lambda listed: self.lists[self.names.find("list", listed, scope)])
        program = builder.build(node.clauses)
        self.errors += builder.errors
        whole.pattern = ProgramLabel(node.place, body, node.name, node.clauses, program)
        whole.context_uses, whole.needs = frozenset(builder.context_uses), whole.needs.union(builder.previous)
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

    def _expand(
        self, node: syntax.MacroRef, written: tuple[syntax.Node, ...] | None, scope: Scope, depth: int
    ) -> Resolved:
        """`written` are the arguments, or None for a pair of brackets with nothing in them."""
        if node.name in self._arguments:
            _check_arguments(node, (), written)
            return self._arguments[node.name]
        name = self._find_macro(node, scope)
        _check_arguments(node, self._definition(name).parameters, written)
        arguments = self._all(written or (), scope, depth + 1)
        if not (resolved := self.macro(name, depth + 1)):
            raise Reported
        return self._call(node, name, arguments, depth + 1) if arguments else resolved

    def _call(self, node: syntax.MacroRef, name: str, arguments: list[Resolved], depth: int) -> Resolved:
        # Calls that are alike share their nodes, as the uses of a macro without parameters do.
        key = name, *(one.pattern if one.steps == 1 else id(one) for one in arguments)
        if key not in self._calls:
            if self._steps_in_calls > limits.TOTAL_STEPS:
                raise RuleError(f"the calls of macros have more than {limits.TOTAL_STEPS:,} steps in all", node.place)
            known, is_nested, self._in_call = len(self.errors), self._in_call, True
            resolved = self._body(name, arguments, depth)
            self._in_call = is_nested
            if not is_nested:  # The macro itself is sound, so the mistake is one of this call.
                blamed = f"with these arguments for '{node.name}': "
                self.errors[known:] = [RuleError(blamed + error.reason, node.place) for error in self.errors[known:]]
            if resolved is None:
                raise Reported
            self._calls[key] = resolved, arguments
        return self._calls[key][0]

    def _find_macro(self, node: syntax.MacroRef, scope: Scope) -> str:
        if self.names.macro_name(node.name, scope) not in self.names.defined["macro"]:
            if node.name.capitalize() in SHAPES:
                raise RuleError(unknown("macro", node.name, SHAPES), node.place)
            if reason := meant_as_something_else(node.name, node.place):
                known = [*self._arguments, *self.names.defined["macro"]]
                raise RuleError(reason + ("" if "?" in reason else did_you_mean(node.name, known)), node.place)
        name = self.names.find("macro", node, scope)
        if name in self._open:
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            raise RuleError(f"the macro '{name}' is recursive: {cycle}", node.place)
        return name

    def _leaf(self, node: syntax.Node, scope: Scope) -> Resolved:
        match node:
            case syntax.Shape() if node.name not in SHAPES:
                reason = f"{unknown('token test', node.name, [*SHAPES, *syntax.LINE_ANCHORS])} ({', '.join(SHAPES)})"
                is_near_a_test = node.name.capitalize() in SHAPES or node.name[:-1] in SHAPES
                other_reason = None if is_near_a_test else meant_as_something_else(node.name, node.place)
                quotes = "" if is_near_a_test else f'; words to match go in double quotes: "{node.name}"'
                raise RuleError(other_reason or reason + quotes, node.place)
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
                raise RuleError(
                    f"the part '{node.name}' must be inside the label or beside it, not around it", node.place
                )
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
