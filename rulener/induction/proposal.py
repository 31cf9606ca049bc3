"""The proposed rules, and the rule file that they make."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from rulener.corpus.mistakes import Excerpt
from rulener.engine import Engine
from rulener.induction import macros
from rulener.induction.corpus_stats import Survey
from rulener.induction.definitions import Definition, Let, WordList, inline_list, used_by
from rulener.language.files import Files
from rulener.language.resolve import Source
from rulener.language.syntax import quote

_LONGEST_INLINE = 40  # words; a longer list is a file
_NO_SEED = """\
# This matches nothing. The seed has no rules, and <_> needs an earlier phase that has one.
rule nothing_yet: NOTHING([Cap & Lower])"""


class Stage(StrEnum):
    """The phases of one round, in order."""

    MAIN = "main"
    """Before the seed's packs, and beside its own first rules."""
    NAMES = "names"
    CONTEXT = "context"
    MEMORY = "memory"
    GUESS = "guess"
    ECHO = "echo"


class Match(NamedTuple):
    excerpt: Excerpt
    belief: float
    """How likely it is to be right; 0 or 1 where the corpus has labels."""


@dataclass
class ProposedRule:
    """In `pattern`, the list `words` goes by the rule's own name."""

    name: str
    label: str
    stage: Stage
    pattern: str
    words: list[str] = field(default_factory=list)
    family: str = ""
    """The pattern with a blank for the words; for memory, the source of its list."""
    round: int = 1
    precision: float | None = 0.0
    """None where it cannot be known."""
    support: int = 0
    names: int = 0
    matches: list[Match] = field(default_factory=list)
    example: str | None = None
    is_accepted: bool = False
    is_edited: bool = False
    options: str | None = None
    """Those of its list. By default, the words of a context ignore case."""
    priority: int | None = None
    """By default, a listed name replaces the shorter ones that the seed found within it."""
    is_veto: bool = False

    def without(self, names: set[str]) -> "ProposedRule":
        """A list of names, less these; any other rule as it is."""
        is_list = self.stage is Stage.NAMES
        return replace(self, words=[word for word in self.words if word not in names]) if is_list else self

    @property
    def key(self) -> str:
        """What the rule is, whatever its words and its name: decisions are kept under this."""
        return f"{self.family} in {self.stage} {self.round}" if self.is_memory else self.family

    @property
    def has_list(self) -> bool:
        """Otherwise its words, if any, stand in the pattern."""
        return not self.is_memory and bool(re.search(rf"@{self.name}\b", self.pattern))

    @property
    def is_memory(self) -> bool:
        return self.family.startswith("seen ")


@dataclass
class Proposal:
    """`output` is where the rule file will stand: the seed and the lists are named from there."""

    seed: Engine
    output: str
    survey: Survey
    tests_pos: bool = False
    rules: list[ProposedRule] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    prefix: str = field(init=False)

    def __post_init__(self) -> None:
        rules = self.seed.rules
        self.prefix = macros.free_prefix({*rules.lists, *rules.macros, *rules.phases})
        if not self.definitions:
            self.define(*macros.definitions(self.survey, self.prefix))

    def define(self, *definitions: Definition) -> None:
        """For this proposal and all that are made from it. Only what a rule uses is written."""
        self.definitions |= {definition.key: definition for definition in definitions}

    def with_rules(self, rules: Sequence[ProposedRule]) -> "Proposal":
        return replace(self, rules=sorted(rules, key=lambda rule: (rule.round, list(Stage).index(rule.stage))))

    def engine(self, more: str = "") -> Engine:
        """The proposal as it would load, with `more` statements at its end."""
        seed, folder = self.seed.source, os.path.dirname(os.path.realpath(self.output))
        files = Files(dict(seed.files.texts))
        lists = self.list_files(more)
        files.texts |= {files.locate(folder, name): text for name, text in lists.items()}
        source = Source(self.text(more), self.output, folder, seed.lists, seed.given_labels, files)
        return Engine(source, self.seed.hard_lines, self.seed.model)

    def list_files(self, more: str = "") -> dict[str, str]:
        """The text of each list file, by its path from the rule file."""
        lists = {rule.name: rule.words for rule in self.rules if rule.stage is Stage.NAMES}
        shared = (one for one in self._used(more) if isinstance(one, WordList))
        lists = {one.name: list(one.words) for one in shared if len(one.words) > _LONGEST_INLINE} | lists
        return {self._list_file(name): "".join(f"{word}\n" for word in words) for name, words in lists.items()}

    def _list_file(self, name: str) -> str:
        return f"{lists_folder(self.output)}/{re.sub('[_.]', '-', name)}.txt"

    def _used(self, more: str) -> list[Definition]:
        lists = (one for one in self.definitions.values() if isinstance(one, WordList))
        additions = [one.key for one in lists if one.is_addition or one.are_abbreviations]
        patterns = (f"{rule.pattern} {rule.options or ''}" for rule in self.rules)
        return used_by([more, *additions, *patterns], self.definitions)

    def _defined(self, one: Definition) -> str:
        comment = f"# {one.comment}\n" if one.comment else ""
        if isinstance(one, Let):
            return f"{comment}let {one.name} = {one.body}"
        name = one.name + " +" * one.is_addition
        if one.source:
            statement = f"list {name} = {one.source}"
        elif len(one.words) > _LONGEST_INLINE:
            statement = f"list {name} = {quote(self._list_file(one.name))}"
        else:
            statement = inline_list(name, one.words)
        statement = f"{comment}{statement.replace(' + =', ' +=', one.is_addition)} {one.options}".rstrip()
        return statement + f"\nabbreviations @{one.name}" * one.are_abbreviations

    def text(self, more: str = "", *, is_bare: bool = False) -> str:
        """A bare text has no evidence and no examples."""
        shared = list(map(self._defined, self._used(more)))
        lines, phase = [self._import(), *(["", *shared] if shared else [])], None
        if not self.seed.rules.labels:
            lines += ["", _NO_SEED]
        for rule in self.rules:
            if (rule.round, rule.stage) != phase:
                phase = rule.round, rule.stage
                name = f"{self.prefix}induced_{f'{rule.round}_' if rule.round > 1 else ''}{rule.stage}"
                lines += ["", f"phase {rule.stage if rule.stage is Stage.MAIN else name}"]
            lines += ["", *([f"# {describe(rule)}"] if rule.support and not is_bare else []), self.statements(rule)]
            lines += [f"  example {quote(rule.example)}"] if rule.example and not is_bare else []
        return "\n".join([*lines, more])

    def statements(self, rule: ProposedRule) -> str:
        """The rule, after its list."""
        priority = int(rule.stage is Stage.NAMES and not rule.is_veto) if rule.priority is None else rule.priority
        head = f"{'veto' if rule.is_veto else 'rule'} {rule.name}{f' priority {priority}' if priority else ''}"
        if rule.stage is Stage.NAMES:
            listed = f"list {rule.name} = {quote(self._list_file(rule.name))} {rule.options or ''}"
        elif rule.is_memory:
            listed = f"list {rule.name} = {rule.family} {rule.options or ''}"
        elif rule.has_list:
            options = "ignore case" if rule.options is None else rule.options
            listed = f"{inline_list(rule.name, rule.words)} {options}"
        else:
            listed = ""
        return f"{listed.rstrip()}\n{head}: {rule.pattern}".lstrip()

    def _import(self) -> str:
        return "\n".join(map(self._import_of, self.seed.source.members or [self.seed.source]))

    def _import_of(self, source: Source) -> str:
        if source.text == f"import {source.file}":
            return source.text
        path = os.path.realpath(source.file)
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, os.path.dirname(os.path.realpath(self.output)))
        return f"import {quote(path.replace(os.sep, '/'))}"


def lists_folder(output: str) -> str:
    return os.path.splitext(os.path.basename(os.path.realpath(output)))[0] + "-lists"


def describe(rule: ProposedRule) -> str:
    matches = f"{rule.support:,} match{'es' if rule.support != 1 else ''}"
    names = f"{rule.names:,} name{'s' if rule.names != 1 else ''}"
    precision = "precision unknown" if rule.precision is None else f"estimated precision {rule.precision:.0%}"
    return f"{matches} of {names}, {precision}"


def mean_precision(rules: Sequence[ProposedRule]) -> float | None:
    """Over all their matches; None if it is unknown for most of them."""
    known = [(rule.support, rule.precision) for rule in rules if rule.precision is not None]
    support = sum(support for support, _ in known)
    if 2 * support <= sum(rule.support for rule in rules):
        return None
    return sum(support * precision for support, precision in known) / support
