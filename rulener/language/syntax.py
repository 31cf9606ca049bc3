"""The syntax tree. Two patterns are equal when they say the same, wherever they stand."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from rulener.errors import Place

ANY_LABEL = "_"
LINE_ANCHORS = ("LineStart", "LineEnd")
_ESCAPE = re.compile(r'\\(["\\n])')


@dataclass(frozen=True)
class Node:
    place: Place = field(compare=False, repr=False)


@dataclass(frozen=True)
class Text(Node):
    value: str
    ignore_case: bool


@dataclass(frozen=True)
class Expression(Node):
    source: str
    ignore_case: bool
    spans_tokens: bool


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Group(Node):
    items: tuple[Node, ...]


class Sequence(Group):
    """`a b`"""


class Choice(Group):
    """`a | b`, inside `[ ]` too"""


class Both(Group):
    """`a & b`"""


@dataclass(frozen=True)
class Wrapper(Node):
    body: Node


class OneToken(Wrapper):
    """`[ ]`"""


class Not(Wrapper):
    """`!a`"""


@dataclass(frozen=True)
class Repeat(Wrapper):
    least: int
    most: int | None


@dataclass(frozen=True)
class Constant(Node):
    value: str | Decimal


class Variable(Named):
    """In an expression: a part, an earlier value, `text`, `today`, `true` or `false`."""


@dataclass(frozen=True)
class Field(Named):
    """`part.name`"""

    part: Variable


@dataclass(frozen=True)
class Call(Group):
    name: str


@dataclass(frozen=True)
class Operation(Group):
    """Operands with operators of one precedence between them, or one operand with its operator before it."""

    operators: tuple[str, ...]


@dataclass(frozen=True)
class Clause(Node):
    """`name = expression` or, without a name, `if expression`."""

    name: str | None
    expression: Node
    written: str = field(compare=False)


@dataclass(frozen=True)
class Label(Wrapper):
    name: str
    clauses: tuple[Clause, ...] = ()


class FactLabel(Label):
    """`-> LABEL`, as a label around the rule's whole pattern."""


@dataclass(frozen=True)
class Part(Wrapper):
    name: str


@dataclass(frozen=True)
class Look(Wrapper):
    behind: bool
    negative: bool


@dataclass(frozen=True)
class Inline(Node):
    entries: tuple[str, ...]


@dataclass(frozen=True)
class File(Named):
    column: str | None


class Given(Node):
    """`given`"""


@dataclass(frozen=True)
class Seen(Node):
    label: str
    part: str | None
    partial: bool


@dataclass(frozen=True)
class Option(Named):
    """`ignore case`, `ignore accents`, `fuzzy`, `pieces`, `suffixes`, `prefixes` or `prefixes any`."""

    affixes: ListRef | None


class ImportFile(Named):
    """`import "file.rules"`"""


@dataclass(frozen=True)
class ImportPack(Named):
    """`import nl without guess`"""

    without: tuple[Named, ...] = ()


@dataclass(frozen=True)
class ListStatement(Named):
    operator: str
    sources: tuple[Node, ...]
    options: tuple[Option, ...]


@dataclass(frozen=True)
class MacroStatement(Named):
    pattern: Node


class Abbreviations(Named):
    """`abbreviations @name`"""


class PhaseStatement(Named):
    """`phase name`"""


@dataclass(frozen=True)
class RuleStatement(Named):
    pattern: Node
    priority: int
    is_veto: bool


@dataclass(frozen=True)
class Expectation(Named):
    """`-> LABEL(values)` after an example. `-> no LABEL` has None for `clauses`."""

    clauses: tuple[Clause, ...] | None


@dataclass(frozen=True)
class ExampleStatement(Node):
    marked: str
    today: str | None = None
    expectations: tuple[Expectation, ...] = ()


@dataclass(frozen=True)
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


def quote(text: str) -> str:
    """The text as a string of the rule language, on one line."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\\n") + '"'


def unquote(string: str) -> str:
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], string[1 : string.rindex('"')])
