"""The proposed rules, and the rule file that they make."""

import os
import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from rulener.corpus.mistakes import Excerpt
from rulener.engine import Engine
from rulener.induction import macros
from rulener.induction.corpus_stats import CorpusStats
from rulener.induction.definitions import Definition, Let, WordList, inline_list, unquoted, used_by
from rulener.language.files import Files
from rulener.language.resolve import Source
from rulener.language.syntax import ANY_LABEL, quote

_LONGEST_INLINE = 40  # words; a longer list is a file
_NEED = re.compile(r"(?:<(?=\w+>)|\bseen )([A-Z_][A-Z0-9_]*)")
_NO_SEED = """\
# This matches nothing. The seed has no rules, and <_> needs an earlier phase that has one.
rule nothing_yet: NOTHING([Cap & Lower])"""


class Stage(StrEnum):
    """The phases of one round, in order."""

    MAIN = "main"
    """Before the seed's packs, and beside its own first rules."""
    NAMES = "names"
    CONTEXT = "context"
    PHRASES = "phrases"
    BRACKETS = "brackets"
    MEMORY = "memory"
    GUESS = "guess"
    ECHO = "echo"


class Match(NamedTuple):
    excerpt: Excerpt
    soft_label: float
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
    def has_file(self) -> bool:
        return self.stage is Stage.NAMES or (len(self.words) > _LONGEST_INLINE and self.has_list)

    @property
    def is_memory(self) -> bool:
        return self.family.startswith("seen ")


@dataclass
class Proposal:
    """`output` is where the rule file will stand: the seed and the lists are named from there."""

    seed: Engine
    output: str
    stats: CorpusStats
    tests_pos: bool = False
    rules: list[ProposedRule] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    """The rules of the seed's packs that it does without."""
    _seeds: dict[frozenset[str], Engine] = field(default_factory=dict, repr=False)
    prefix: str = field(init=False)

    def __post_init__(self) -> None:
        rules = self.seed.rules
        self.prefix = macros.free_prefix({*rules.lists, *rules.macros, *rules.phases})
        if not self.definitions:
            self.define(*self.built_in)

    @property
    def built_in(self) -> list[Definition]:
        """What every run defines."""
        return macros.definitions(self.stats, self.prefix)

    @property
    def adds_to_seed(self) -> bool:
        """Whether it adds words to the seed's own lists."""
        return any(isinstance(one, WordList) and one.is_addition for one in self.definitions.values())

    def define(self, *definitions: Definition) -> None:
        """For this proposal and all that are made from it. Only what a rule uses is written."""
        for definition in definitions:
            self.definitions.pop(definition.key, None)  # so that the order does not depend on earlier runs
            self.definitions[definition.key] = definition

    def with_rules(self, rules: Sequence[ProposedRule]) -> "Proposal":
        """In the order in which they run, less those that ask for an entity that no earlier phase makes any more."""
        seed, kept = self.seed.rules, list[ProposedRule]()
        supplied = {ANY_LABEL, *seed.labels, *seed.given_labels}
        for _, phase in groupby(sorted(rules, key=_place), _place):
            kept += [rule for rule in phase if rule.is_edited or self._needs(rule) <= supplied]
            supplied.update(rule.label for rule in kept if not rule.is_veto)
        return replace(self, rules=kept)

    def _needs(self, rule: ProposedRule) -> set[str]:
        bodies = [rule.pattern, *(one.body for one in used_by([rule.pattern], self.definitions))]
        return set(_NEED.findall(unquoted(" ".join([*bodies, rule.family * rule.is_memory]))))

    def without(self, entries: set[str]) -> "Proposal":
        """As if the corpus did not have these names and words."""
        lists = (one for one in self.definitions.values() if isinstance(one, WordList) and one.held_out)
        shorter = {one.key: one.without(entries) for one in lists}
        return replace(
            self, rules=[rule.without(entries) for rule in self.rules], definitions=self.definitions | shorter
        )

    def seed_engine(self) -> Engine:
        """The seed without the rules that are left out. A pack is slow to load, so the latest few are kept."""
        if self.left_out and self.left_out not in self._seeds:
            if len(self._seeds) > 3:
                del self._seeds[next(iter(self._seeds))]
            self._seeds[self.left_out] = self.with_rules([]).engine()
        return self._seeds.get(self.left_out, self.seed)

    def engine(self, more: str = "") -> Engine:
        """The proposal as it would load, with `more` statements at its end."""
        seed, folder = self.seed.source, os.path.dirname(os.path.realpath(self.output))
        files = Files(dict(seed.files.texts))
        lists = self.list_files(more)
        files.texts |= {files.locate(folder, name): text for name, text in lists.items()}
        source = replace(seed, text=self.text(more), file=self.output, folder=folder, files=files, members=())
        return Engine(source, self.seed.hard_lines, self.seed.model)

    def list_files(self, more: str = "") -> dict[str, str]:
        """The text of each list file, by its path from the rule file."""
        lists = {rule.name: rule.words for rule in self.rules if rule.has_file}
        shared = (one for one in self._used(more) if isinstance(one, WordList))
        lists = {one.name: list(one.words) for one in shared if len(one.words) > _LONGEST_INLINE} | lists
        return {
            self._list_file(name): "".join(f"{word}\n" for word in words if word[:1] != "#")
            for name, words in lists.items()
        }

    def _list_file(self, name: str) -> str:
        return f"{lists_folder(self.output)}/{re.sub('[_.]', '-', name)}.txt"

    def _sources(self, name: str, words: Sequence[str]) -> str:
        """In a list file, a hashtag would be a comment."""
        hashtags = ",\n  ".join(quote(word) for word in words if word[:1] == "#")
        return quote(self._list_file(name)) + f", [{hashtags}]" * bool(hashtags)

    def _used(self, more: str) -> list[Definition]:
        lists = (one for one in self.definitions.values() if isinstance(one, WordList))
        additions = [one.key for one in lists if one.is_always_written]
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
            statement = f"list {name} = {self._sources(one.name, one.words)}"
        else:
            statement = inline_list(name, one.words)
        statement = f"{comment}{statement.replace(' + =', ' +=', one.is_addition)} {one.options}".rstrip()
        return statement + f"\nabbreviations @{one.name}" * one.are_abbreviations

    def text(self, more: str = "", *, is_bare: bool = False) -> str:
        """A bare text has no evidence and no examples."""
        shared = list(map(self._defined, self._used(more)))
        lines, phase = [self._import(), *(["", *shared] if shared else [])], None
        first = [rule for rule in self.rules if not rule.is_veto][:1]
        early = (rule for rule in self.rules if not first or _place(rule) <= _place(first[0]))
        if not self.seed.rules.labels and (more or any(map(self._needs, early))):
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
        options = "ignore case" * (rule.stage is not Stage.NAMES) if rule.options is None else rule.options
        if rule.has_file:
            listed = f"list {rule.name} = {self._sources(rule.name, rule.words)} {options}"
        elif rule.is_memory:
            listed = f"list {rule.name} = {rule.family} {rule.options or ''}"
        elif rule.has_list:
            listed = f"{inline_list(rule.name, rule.words)} {options}"
        else:
            listed = ""
        return f"{listed.rstrip()}\n{head}: {rule.pattern}".lstrip()

    def _import(self) -> str:
        lines = list(map(self._import_of, self.seed.source.members or [self.seed.source]))
        unwanted = defaultdict[str, list[str]](list)
        for phase, rules in self.seed.rules.phases.items():
            names = [rule.name for rule in rules if rule.name in self.left_out]
            is_whole = len(names) > 1 and all(rule.is_veto or rule.name in names for rule in rules)
            for pack, _, name in (one.partition(".") for one in ([phase] if is_whole else names)):
                unwanted[f"import {pack}"].append(name)
        for line, names in unwanted.items():
            longer = textwrap.fill(f"{line} without {', '.join(names)}", 110, subsequent_indent="  ")
            lines = [longer if one == line else one for one in lines] + [longer] * (line not in lines)
        return "\n".join(lines)

    def _import_of(self, source: Source) -> str:
        if source.text == f"import {source.file}":
            return source.text
        path = os.path.realpath(source.file)
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, os.path.dirname(os.path.realpath(self.output)))
        return f"import {quote(path.replace(os.sep, '/'))}"


def _place(rule: ProposedRule) -> tuple[int, int]:
    return rule.round, list(Stage).index(rule.stage)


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
