"""A rule set with its imports followed, its lists read and its macros expanded."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from operator import ne
from typing import Any, Literal

from rulener.errors import Place, RuleError
from rulener.language import syntax
from rulener.language.reuse import reused
from rulener.lazy import cached_property
from rulener.text.forms import Fold, folding, spellings
from rulener.text.tokens import is_one_piece

Columns = tuple[Sequence[str], Sequence[Any], int] | None
"""A table's header, an entry's cells, and which of them holds the name."""

Functions = Mapping[str, Callable[..., Any]]


def expression_name(title: object) -> str:
    """A column as an expression names it: `unit_price` for `Unit price`."""
    return "_".join(re.findall(r"\w+", str(title).lower()))


def _all_in_one_piece(names: Sequence[str]) -> bool:
    return all(map(is_one_piece, names))


def _parts_in(node: syntax.Node) -> Iterator[str]:
    if isinstance(node, syntax.Part):
        yield node.name
    for child in syntax.children(node):
        yield from _parts_in(child)


def _is_series(part: syntax.Part) -> bool:
    nodes = syntax.walk(part)
    repeated = syntax.walk(*(node for node in nodes if isinstance(node, syntax.Repeat) and node.most != 1))
    has_free_text = any(isinstance(node, syntax.Shape) and node.name != "Punct" for node in nodes)
    return not has_free_text and any(isinstance(node, syntax.EntityRef) for node in repeated)


@dataclass(frozen=True)
class Options:
    ignore_case: bool = False
    ignore_accents: bool = False
    fuzzy: bool = False
    suffixes: frozenset[str] = frozenset()
    prefixes: frozenset[str] = frozenset()
    any_prefix: bool = False
    pieces: bool = False

    @property
    def fold(self) -> Fold:
        return folding(self.ignore_case, self.ignore_accents)


@dataclass(frozen=True)
class Memory:
    """A `seen` source, less the names that `-=` took out after it."""

    source: syntax.Seen
    removed: tuple[str, ...] = ()


@dataclass(eq=False)
class NameList:
    name: str
    place: Place
    pack: str | None
    options: Options = Options()
    names: list[str] = field(default_factory=list)
    columns: list[Columns] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    is_given: bool = False
    _spelt: tuple[Fold | None, list[str]] = field(default_factory=lambda: (None, []), init=False, repr=False)

    def spellings(self) -> list[str]:
        """Only the names that were added since the last call are spelt."""
        fold = self.options.fold
        keys = self._spelt[1] if self._spelt[0] is fold else []
        if len(keys) < len(self.names):
            keys = keys + reused(spellings, self.names[len(keys) :], fold)
            self._spelt = fold, keys
        return keys

    def remove(self, names: Sequence[str]) -> None:
        """Take out the entries that are spelt as these are."""
        removed, keys = set(spellings(names, self.options.fold)), self.spellings()
        kept = [key not in removed for key in keys]
        self.names, self.columns = list(compress(self.names, kept)), list(compress(self.columns, kept))
        self._spelt = self.options.fold, list(compress(keys, kept))

    @cached_property
    def may_span_tokens(self) -> bool:
        options = self.options
        return bool(self.memories or options.suffixes or options.prefixes) or not reused(_all_in_one_piece, self.names)

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """The last position of each spelling, and the others of the few spellings that have more."""
        keys = self.spellings()
        last, earlier = dict(zip(keys, count())), dict[str, list[int]]()
        for position in compress(count(), map(ne, map(last.__getitem__, keys), count())):
            earlier.setdefault(keys[position], []).append(position)
        return last, earlier

    def positions(self, spelling: str) -> list[int]:
        """Where in `names` a spelling stands."""
        last, earlier = self._positions
        return [*earlier.get(spelling, ()), last[spelling]]

    @cached_property
    def column_keys(self) -> dict[str, str] | None:
        """Each column as an expression names it, with its title. None if other entries could bring others."""
        if self.is_given or not (self.names or self.memories):
            return None
        headers = {id(columns[0]): columns[0] for columns in self.columns if columns}.values()
        return {"name": "name"} | {expression_name(title): title for header in headers for title in header if title}

    def cells(self, position: int) -> dict[str, Any]:
        """An entry's columns as expressions name them."""
        header, cells, _ = self.columns[position] or ((), (), 0)
        return {"name": self.names[position]} | dict(zip(map(expression_name, header), cells, strict=False))

    def row(self, position: int) -> dict[str, Any]:
        row: dict[str, Any] = {"list": self.name, "name": self.names[position]}
        header, cells, name_column = self.columns[position] or ((), (), 0)
        for column, title in enumerate(header):
            if column != name_column and title:
                while title in row:
                    title += "_"
                row[title] = cells[column] if column < len(cells) else ""
        return row


@dataclass(frozen=True, eq=False)
class Macro:
    name: str
    place: Place
    pack: str | None
    pattern: syntax.Node  # with a `MacroRef` for each use of a parameter
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule or a veto. `order` counts the rules as they are written; `labels` are those that it marks."""

    name: str
    place: Place
    pack: str | None
    phase: str
    order: int
    pattern: syntax.Node
    labels: frozenset[str]
    priority: int = 0
    is_veto: bool = False
    fact: str | None = None  # the label of the facts that it makes; it then has no `labels`
    has_clauses: bool = False
    has_conditions: bool = False
    previous: frozenset[str] = frozenset()  # the labels that it looks back for

    @cached_property
    def is_final(self) -> bool:
        """Whether other packs leave its entities alone: it is the user's, or in a pack's main phase."""
        return self.pack is None or self.phase == f"{self.pack}.main"

    @cached_property
    def programs(self) -> list[Any]:
        """The clauses of each label that has any, ready to run."""
        return [program for node in syntax.walk(self.pattern) if (program := getattr(node, "program", None))]

    @cached_property
    def series_parts(self) -> frozenset[str]:
        """The parts that hold a repeat of entities, as `drug:<DRUG>+` and `drug:(<DRUG> ("," <DRUG>)*)` do."""
        parts = (node for node in syntax.walk(self.pattern) if isinstance(node, syntax.Part))
        return frozenset(part.name for part in parts if _is_series(part))

    @cached_property
    def value_names(self) -> frozenset[str]:
        labels = (node for node in syntax.walk(self.pattern) if isinstance(node, syntax.Label))
        return frozenset(clause.name for label in labels for clause in label.clauses if clause.name)

    def reads_any(self, values: set[str]) -> bool:
        labels = (node for node in syntax.walk(self.pattern) if isinstance(node, syntax.Label))
        nodes = syntax.walk(*(clause.expression for label in labels for clause in label.clauses))
        return any(
            node.name in values if isinstance(node, syntax.Field) else node.value in values
            for node in nodes
            if isinstance(node, syntax.Field | syntax.Previous)
        )


@dataclass(frozen=True)
class Expected:
    """`-> LABEL(name = value)` after an example. `values` is None for `-> no LABEL`."""

    label: str
    values: dict[str, Any] | None


@dataclass(frozen=True)
class Example:
    marked: str
    place: Place
    pack: str | None
    today: str | None = None
    expected: tuple[Expected, ...] = field(default=(), hash=False)


@dataclass(frozen=True)
class Reference:
    kind: Literal["list", "macro"]
    name: str
    place: Place


@dataclass(eq=False)
class RuleSet:
    """All names are qualified. With `errors`, it holds what could still be understood."""

    phases: dict[str, list[Rule]] = field(default_factory=dict)
    lists: dict[str, NameList] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)
    abbreviations: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    given_labels: tuple[str, ...] = ()
    tentative_phases: set[str] = field(default_factory=set)  # those whose finds are guesses, not to be learned from
    errors: list[RuleError] = field(default_factory=list)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {rule.name: rule for rules in self.phases.values() for rule in rules}

    @property
    def labels(self) -> set[str]:
        return {label for rule in self.rules.values() if not rule.is_veto for label in rule.labels}

    @property
    def fact_labels(self) -> set[str]:
        return {rule.fact for rule in self.rules.values() if rule.fact}

    @property
    def fact_parts(self) -> dict[str, list[str]]:
        """For each label of facts, its parts in the order in which they are first written."""
        parts: dict[str, dict[str, None]] = {}
        for rule in self.rules.values():
            if rule.fact:
                parts.setdefault(rule.fact, {}).update(dict.fromkeys(_parts_in(rule.pattern)))
        return {label: list(names) for label, names in parts.items()}

    @property
    def value_names(self) -> set[str]:
        """The values that entities can have."""
        rules = (rule for rule in self.rules.values() if rule.has_clauses and not (rule.is_veto or rule.fact))
        return {name for rule in rules for name in rule.value_names}
