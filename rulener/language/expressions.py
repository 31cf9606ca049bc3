"""Checking a label's values and conditions, and turning their syntax tree into closures."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from inspect import signature
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from rulener.errors import RuleError
from rulener.language import limits, syntax
from rulener.language.arithmetic import ARITHMETIC, COMPARISONS, as_value
from rulener.language.functions import BUILT_IN
from rulener.language.mistakes import unknown
from rulener.language.ruleset import Functions, NameList, expression_name

WORDS = ("text", "today", "true", "false")


class Bindings(Protocol):
    """What the names in an expression mean for one match."""

    text: str
    today: str | None
    values: dict[str, Any]

    def part(self, name: str) -> str | None: ...
    def field(self, part: str, name: str, column: str) -> Any: ...
    def context_part(self, name: str) -> str | None: ...
    def context_field(self, part: str, name: str, column: str) -> Any: ...
    def previous(self, label: str, value: str | None) -> Any: ...


Closure = Callable[[Bindings], Any]


@dataclass(frozen=True, eq=False)
class Program:
    """The clauses of one label, ready to run."""

    values: list[tuple[str, Closure]]
    conditions: list[tuple[syntax.Clause, Closure]]
    conditions_read_values: bool
    reads_beyond: bool  # whether it may read what is outside the entity

    def evaluate(self, bindings: Bindings) -> dict[str, Any]:
        values = bindings.values
        for name, expression in self.values:
            if (value := expression(bindings)) is not None:
                values[name] = value
        return values

    def failed_condition(self, bindings: Bindings) -> syntax.Clause | None:
        if self.conditions_read_values:
            self.evaluate(bindings)
        for clause, holds in self.conditions:
            if not holds(bindings):
                return clause
        return None


@syntax.node_class
class ProgramLabel(syntax.Label):
    """A label with clauses, in a resolved pattern."""

    program: Program | None = None


class ContextUse(NamedTuple):
    """A name that its label does not have, so that it must be a part in the context."""

    part: str
    node: syntax.Variable | syntax.Field
    own_parts: frozenset[str]
    own_values: frozenset[str]

    def unknown(self, context_parts: Collection[str]) -> RuleError:
        parts = sorted({*self.own_parts, *context_parts})
        if self.part in parts:
            return RuleError(f"the part '{self.part}' is never in the same match as this label", self.node.place)
        if isinstance(self.node, syntax.Field):
            return RuleError(unknown("part", self.part, parts), self.node.part.place)
        listed = f"the parts here are {', '.join(parts)}" if parts else "there are no parts here"
        reason = unknown("name", self.part, [*parts, *self.own_values, *WORDS])
        return RuleError(f"{reason} ({listed}; text goes in double quotes)", self.node.place)


def check_column(node: syntax.Field, columns: Collection[str] | None) -> None:
    part, name = node.part.name, node.name
    if columns is not None and expression_name(name) not in columns:
        if not columns:
            raise RuleError(f"'{part}' matches no list and no <LABEL>, so it has no '{name}'", node.place)
        raise RuleError(f"{unknown('column', name, columns)} ('{part}' has {', '.join(columns)})", node.place)


class ProgramBuilder:
    """`parts` has the columns that each part can have, or None where any name will do."""

    def __init__(
        self,
        parts: Mapping[str, Collection[str] | None],
        functions: Functions,
        find_list: Callable[[syntax.ListRef], NameList],
    ) -> None:
        self.parts, self.functions, self.find_list = parts, functions, find_list
        self.values: dict[str, Closure] = {}
        self.errors: list[RuleError] = []
        self.context_uses: list[ContextUse] = []
        self.previous: list[syntax.Previous] = []
        self._reads_values = False

    def build(self, clauses: tuple[syntax.Clause, ...]) -> Program:
        """The program, which is only of use if there are no `errors`."""
        for clause in clauses:
            if clause.name in self.values:
                self.errors.append(RuleError(f"the value '{clause.name}' is set twice", clause.place))
            elif clause.name:
                self.values[clause.name] = self._compile(clause.expression, False)
        self._reads_values = False
        conditions = [(clause, self._compile(clause.expression, True)) for clause in clauses if not clause.name]
        return Program(
            list(self.values.items()), conditions, self._reads_values, bool(self.context_uses or self.previous)
        )

    def _compile(self, node: syntax.Node, is_test: bool) -> Closure:
        """With `is_test`, only the truth of the result matters."""
        try:
            match node:
                case syntax.Variable():
                    return self._variable(node)
                case syntax.Field():
                    return self._field(node)
                case syntax.Previous(name=label, value=name):
                    self.previous.append(node)
                    return lambda bindings: bindings.previous(label, name)
                case syntax.Call():
                    return self._call(node)
                case syntax.Operation():
                    return self._operation(node, is_test)
            value = self.find_list(node) if isinstance(node, syntax.ListRef) else _constant(node)
        except RuleError as error:
            self.errors.append(error)
            value = None
        return lambda _: value

    def _variable(self, node: syntax.Variable) -> Closure:
        name = node.name
        if name in self.parts:
            return lambda bindings: bindings.part(name)
        if name in ("text", "today"):
            return attrgetter(name)
        if name in ("true", "false"):
            return lambda _: name == "true"
        if name in self.values:
            self._reads_values = True
            return lambda bindings: bindings.values.get(name)
        self.context_uses.append(ContextUse(name, node, frozenset(self.parts), frozenset(self.values)))
        return lambda bindings: bindings.context_part(name)

    def _field(self, node: syntax.Field) -> Closure:
        part, name, column = node.part.name, node.name, expression_name(node.name)
        if part not in self.parts:
            self.context_uses.append(ContextUse(part, node, frozenset(self.parts), frozenset()))
            return lambda bindings: bindings.context_field(part, name, column)
        check_column(node, self.parts[part])
        return lambda bindings: bindings.field(part, name, column)

    def _call(self, node: syntax.Call) -> Closure:
        if node.name == "previous" and node.name not in self.functions:
            raise RuleError("previous( ) takes a label, as in previous(SECTION)", node.place)
        arguments = [self._compile(item, False) for item in node.items]
        built_in = None if node.name in self.functions else BUILT_IN.get(node.name)
        if built_in is None and node.name not in self.functions:
            reason = unknown("function", node.name, [*BUILT_IN, *self.functions])
            raise RuleError(f"{reason} (pass your own with functions= or --functions)", node.place)
        function = built_in.load(node.name) if built_in else self.functions[node.name]
        _check_count(function, node)
        _check_lists(built_in.list_at if built_in else None, node)
        if built_in and built_in.check:
            constants = [item.value if isinstance(item, syntax.Constant) else None for item in node.items]
            try:
                built_in.load(built_in.check)(*constants)
            except ValueError as error:
                raise RuleError(str(error), node.place) from None
        return _calling(function, arguments, bool(built_in and built_in.takes_missing))

    def _operation(self, node: syntax.Operation, is_test: bool) -> Closure:
        operator = node.operators[0]
        is_test = operator == "not" or (is_test and operator in ("and", "or"))
        operands = [self._compile(item, is_test) for item in node.items]
        if operator == "not":
            return _negation(operands[0], isinstance(node.items[0], syntax.Variable | syntax.Field | syntax.Previous))
        if operator == "and":
            return _both(operands)
        if operator == "or":
            return _either(operands, is_test)
        if operator in COMPARISONS:
            return _comparing(node.operators, operands)
        return _calculating(node.operators, operands if len(operands) > 1 else [lambda _: 0, *operands])


def stated_values(clauses: tuple[syntax.Clause, ...]) -> dict[str, Any]:
    """The values that an example states. They are constants."""
    values = {}
    for clause in clauses:
        match clause.name, clause.expression:
            case name, _ if name in values:
                raise RuleError(f"the value '{name}' is stated twice", clause.place)
            case str(name), syntax.Constant() as constant:
                values[name] = _constant(constant)
            case str(name), syntax.Variable(name="true" | "false" as word):
                values[name] = word == "true"
            case str(name), syntax.Operation(operators=("-",), items=(syntax.Constant(value=Decimal()) as constant,)):
                values[name] = ARITHMETIC["-"](0, _constant(constant))
            case _:
                raise RuleError('an example states plain values, as in DOSE(amount = 5, unit = "mg")', clause.place)
    return values


def _constant(node: syntax.Node) -> Any:
    assert isinstance(node, syntax.Constant)
    if (value := as_value(node.value)) is None:
        is_number = isinstance(node.value, Decimal)
        most = f"{limits.NUMBER_DIGITS} digits" if is_number else f"{limits.VALUE_CHARACTERS:,} characters"
        raise RuleError(f"a value has at most {most}", node.place)
    return value


def _check_count(function: Callable[..., Any], node: syntax.Call) -> None:
    try:
        wanted = signature(function)
    except (TypeError, ValueError):  # Some functions written in C do not say.
        return
    try:
        wanted.bind(*node.items)
    except TypeError:
        names = ", ".join(name + "?" * (one.default is not one.empty) for name, one in wanted.parameters.items())
        count = f"{len(node.items)} argument{'s' * (len(node.items) != 1)}"
        raise RuleError(f"{node.name}({names}) cannot take {count}", node.place) from None


def _check_lists(list_at: int | None, node: syntax.Call) -> None:
    for at, item in enumerate(node.items):
        if at == list_at and not isinstance(item, syntax.ListRef):
            raise RuleError(f"the last argument of {node.name}( ) is a list, as in @words", item.place)
        if at != list_at and isinstance(item, syntax.ListRef):
            raise RuleError(f"{node.name}( ) takes no list here", item.place)


def _calling(function: Callable[..., Any], arguments: list[Closure], takes_missing: bool) -> Closure:
    def call(bindings: Bindings) -> Any:
        values = []
        for argument in arguments:
            if (value := argument(bindings)) is None and not takes_missing:
                return None
            values.append(value)
        try:
            return as_value(function(*values))
        except Exception:
            return None

    return call


def _negation(operand: Closure, is_name: bool) -> Closure:
    """`not name` asks whether something is absent. What could not be worked out stays so."""
    if is_name:
        return lambda bindings: not operand(bindings)
    return lambda bindings: None if (value := operand(bindings)) is None else not value


def _both(operands: list[Closure]) -> Closure:
    def both(bindings: Bindings) -> Any:
        for operand in operands:
            if not (value := operand(bindings)):
                break
        return value

    return both


def _either(operands: list[Closure], is_test: bool) -> Closure:
    def either(bindings: Bindings) -> Any:
        for operand in operands:
            # Zero is a value, so a default must not replace it.
            if (value := operand(bindings)) or (type(value) is int and not is_test):
                break
        return value

    return either


def _comparing(operators: tuple[str, ...], operands: list[Closure]) -> Closure:
    first, steps = operands[0], list(zip(map(COMPARISONS.__getitem__, operators), operands[1:], strict=True))

    def compare(bindings: Bindings) -> bool | None:
        left = first(bindings)
        for holds, operand in steps:
            if not (result := holds(left, left := operand(bindings))):
                break
        return result

    return compare


def _calculating(operators: tuple[str, ...], operands: list[Closure]) -> Closure:
    first, steps = operands[0], list(zip(map(ARITHMETIC.__getitem__, operators), operands[1:], strict=True))

    def calculate(bindings: Bindings) -> Any:
        value = first(bindings)
        for apply, operand in steps:
            value = apply(value, operand(bindings))
        return value

    return calculate
