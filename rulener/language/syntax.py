"""The syntax tree. Two patterns are equal when they say the same, wherever they stand."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeVar, cast, dataclass_transform

from rulener.errors import Place

T = TypeVar("T")

ANY_LABEL = "_"
LINE_ANCHORS = ("LineStart", "LineEnd")
_ESCAPE = re.compile(r'\\(["\\n])')


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node_class(cls: type[T]) -> type[T]:
    """A dataclass that is frozen for mypy alone. Freezing it at run time would slow every start."""
    return dataclass(unsafe_hash=True, repr=False)(cls)


@node_class
class Node:
    place: Place = field(compare=False)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(vars(self).values())[1:]}"


@node_class
class Text(Node):
    value: str
    ignore_case: bool


@node_class
class Expression(Node):
    source: str
    ignore_case: bool
    spans_tokens: bool


@node_class
class Named(Node):
    name: str


class Shape(Named):
    """`Cap`, `Number` ..."""


class Pos(Named):
    """`pos=NOUN`"""


class ListRef(Named):
    """`@name`"""


class EntityRef(Named):
    """`<LABEL>`"""


class MacroRef(Named):
    """A macro's name. None is left in a resolved pattern."""


class Anchor(Named):
    """`^`, `$`, `~`, `LineStart` or `LineEnd`"""


class Gap(Node):
    """`...`"""


@node_class
class Group(Node):
    items: tuple[Node, ...]


class Sequence(Group):
    """`a b`"""


@node_class
class PartScope(Sequence):
    """In a resolved pattern: the smallest sequence that holds a label and the `parts` outside it that it reads."""

    parts: frozenset[str] = frozenset()


class Choice(Group):
    """`a | b`, inside `[ ]` too"""


class Both(Group):
    """`a & b`"""


class MacroCall(Group):
    """`name(a, b)`: a `MacroRef`, and then the arguments."""

    @property
    def macro(self) -> MacroRef:
        return cast("MacroRef", self.items[0])


@node_class
class Wrapper(Node):
    body: Node


class OneToken(Wrapper):
    """`[ ]`"""


class Not(Wrapper):
    """`!a`"""


@node_class
class Repeat(Wrapper):
    least: int
    most: int | None


@node_class
class Constant(Node):
    value: str | Decimal


class Variable(Named):
    """In an expression: a part, an earlier value, `text`, `today`, `true` or `false`."""


@node_class
class Field(Named):
    """`part.name`"""

    part: Variable


@node_class
class Previous(Named):
    """`previous(LABEL)`, or `previous(LABEL).value`"""

    value: str | None


@node_class
class Call(Group):
    name: str


@node_class
class Operation(Group):
    """Operands with operators of one precedence between them, or one operand with its operator before it."""

    operators: tuple[str, ...]


@node_class
class Clause(Node):
    """`name = expression` or, without a name, `if expression`."""

    name: str | None
    expression: Node
    written: str = field(compare=False)


@node_class
class Label(Wrapper):
    name: str
    clauses: tuple[Clause, ...] = ()


class FactLabel(Label):
    """`-> LABEL`, as a label around the rule's whole pattern."""


@node_class
class Part(Wrapper):
    name: str


@node_class
class Look(Wrapper):
    behind: bool
    negative: bool


@node_class
class Inline(Node):
    entries: tuple[str, ...]


@node_class
class File(Named):
    column: str | None


class Given(Node):
    """`given`"""


@node_class
class Seen(Node):
    label: str
    part: str | None
    partial: bool


@node_class
class Option(Named):
    """`ignore case`, `ignore accents`, `fuzzy`, `pieces`, `suffixes`, `prefixes` or `prefixes any`."""

    affixes: ListRef | None


@node_class
class ImportFile(Named):
    """`import "file.rules"`, or `import "file.rules" as vendor without spare`"""

    alias: Named | None = None
    without: tuple[Named, ...] = ()


@node_class
class ImportPack(Named):
    """`import nl without guess`"""

    without: tuple[Named, ...] = ()


@node_class
class ListStatement(Named):
    operator: str
    sources: tuple[Node, ...]
    options: tuple[Option, ...]


@node_class
class MacroStatement(Named):
    pattern: Node
    parameters: tuple[str, ...] = ()


class Abbreviations(Named):
    """`abbreviations @name`"""


@node_class
class PhaseStatement(Named):
    """`phase name`"""

    is_tentative: bool = False


@node_class
class RuleStatement(Named):
    pattern: Node
    priority: int
    is_veto: bool


@node_class
class Expectation(Named):
    """`-> LABEL(values)` after an example. `-> no LABEL` has None for `clauses`."""

    clauses: tuple[Clause, ...] | None


@node_class
class ExampleStatement(Node):
    marked: str
    today: str | None = None
    expectations: tuple[Expectation, ...] = ()


@node_class
class Broken(Named):
    """A statement that did not parse. Its name still counts as defined, so that one mistake gives one error."""

    keyword: str


def children(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Group) else (node.body,) if isinstance(node, Wrapper) else ()


def walk(*roots: Node) -> list[Node]:
    """These nodes and all within them, outermost first."""
    nodes = list(roots)
    for node in nodes:
        nodes += children(node)
    return nodes


def innermost(node: Node) -> Node:
    """What stands between a part's name and a repeat sign."""
    while isinstance(node, Part | Repeat):
        node = node.body
    return node


def quote(text: str) -> str:
    """The text as a string of the rule language, on one line."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\\n") + '"'


def unquote(string: str) -> str:
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], string[1 : string.rindex('"')])
