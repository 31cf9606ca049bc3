"""The proposed rules, and the rule file that they make."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count, groupby
from typing import Any, NamedTuple

from rulener.corpus.mistakes import Excerpt
from rulener.engine import Engine
from rulener.induction.writing.definitions import (
    Definition,
    Let,
    WordList,
    comment,
    names_in,
    unquoted,
    used_by,
    wrapped,
)
from rulener.language.files import Files
from rulener.language.resolve import Source
from rulener.language.syntax import ANY_LABEL, quote
from rulener.learn.provenance import LISTS

WORDS = "{words}"
"""Stands for a rule's words in its description."""
_LONGEST_INLINE = 40  # words; a longer list is a file
_FEW = 5  # matches; of fewer, an estimate of precision says nothing
_QUOTED = 3  # words, in a sentence
_NEED = re.compile(r"(?:<(?=\w+>)|\bseen )([A-Z_][A-Z0-9_]*)")
_EVIDENCE = "precision", "support", "names", "matches", "found", "example"
_FIRST_PHASE = """\
# This matches nothing. The rules below ask what earlier phases have found, so there must be one.
rule nothing_yet: {}([Cap & Lower])"""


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


_TENTATIVE = Stage.CONTEXT, Stage.GUESS, Stage.ECHO  # what a learned context finds would only confirm that context


class Match(NamedTuple):
    excerpt: Excerpt
    soft_label: float
    """How likely it is to be right; 0 or 1 where the corpus has labels."""


@dataclass
class ProposedRule:
    """A rule, a veto, or the switching off of a pack's rules, which are then its `words`."""

    name: str
    label: str
    stage: Stage
    pattern: str
    words: list[str] = field(default_factory=list)
    family: str = ""
    """The pattern with a blank for the words; for memory, the source of its list."""
    round: int = 1
    description: str = ""
    list_name: str = ""
    """If its list does not go by the rule's own name."""
    options: str | None = None
    """Those of its list. By default, the words of a context ignore case."""
    priority: int | None = None
    """By default, a listed name replaces the shorter ones that the seed found within it."""
    is_veto: bool = False
    gain: float = 0.0
    """About how many entities it puts right."""
    held_out: Sequence[Sequence[str]] = field(default=(), repr=False)
    """The words that it would have without each fold, and last with all."""
    precision: float | None = None
    """None where it cannot be known."""
    support: int = 0
    names: int = 0
    matches: list[Match] = field(default_factory=list)
    found: frozenset[str] = field(default=frozenset(), repr=False)
    """The names that it matches."""
    example: str | None = None
    is_quoted: bool = True
    """Whether the example is as the corpus has it."""
    is_accepted: bool = False
    is_edited: bool = False
    dropped: list[str] = field(default_factory=list)
    """The words that a review has taken out."""

    def changed(self, **fields: Any) -> "ProposedRule":
        return replace(self, **fields)

    def with_evidence_of(self, other: "ProposedRule") -> "ProposedRule":
        return replace(self, **{name: getattr(other, name) for name in _EVIDENCE})

    @property
    def sentence(self) -> str:
        """What it does, in English."""
        form = "-{}" if self.options == "prefixes any" else "“{}”"
        words, others = [form.format(word) for word in self.words[: _QUOTED + 1]], len(self.words) - _QUOTED
        words = [*words[:_QUOTED], f"{others:,} more"] if others > 1 else words or ["nothing"]
        return self.description.replace(WORDS, " or ".join(filter(None, [", ".join(words[:-1]), words[-1]])))

    def verdict(self, soft_label: float) -> str:
        """On one of its matches. Raw text gives no more than a doubt."""
        if self.precision is None:
            return "doubt" * (soft_label < 0.5)
        return "right" if soft_label else "wrong"

    @property
    def key(self) -> str:
        """What the rule is, whatever its words and its name: decisions are kept under this."""
        return f"{self.family} in {self.stage} {self.round}" if self.is_memory else self.family

    @property
    def sign(self) -> tuple[str, str]:
        """The label that its words are a sign of, and whether they stand `before`, `within` or `after` the name."""
        label = "not " * self.is_veto + self.label
        before, _, rest = unquoted(self.family).partition(f"{self.label}(")
        if "{" not in before + rest:
            return label, "within" if self.is_name_list else self.key
        inside = rest.partition("{")[0]
        return label, "before" if "{" in before else "after" if inside.count(")") > inside.count("(") else "within"

    @property
    def own_list(self) -> str:
        return self.list_name or self.name

    @property
    def has_list(self) -> bool:
        """Whether it has words that can be dropped."""
        return self.is_switch_off or (not self.is_memory and f"@{self.own_list}" in names_in(self.pattern))

    @property
    def is_name_list(self) -> bool:
        return self.stage is Stage.NAMES or self.family == "not names"

    @property
    def has_file(self) -> bool:
        return (
            not self.is_switch_off
            and self.has_list
            and (self.stage is Stage.NAMES or len(self.words) > _LONGEST_INLINE)
        )

    @property
    def is_memory(self) -> bool:
        return self.family.startswith("seen ")

    @property
    def is_switch_off(self) -> bool:
        return self.family == "without"

    @property
    def is_in_budget(self) -> bool:
        return not (self.is_name_list or self.is_switch_off)


@dataclass
class Proposal:
    """`output` is where the rule file will stand: the seed and the lists are named from there."""

    seed: Engine
    output: str
    rules: list[ProposedRule] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    preface: Sequence[str] = ()
    """The paragraphs at the top of the file."""
    learned_from: Sequence[str] = ()
    """The fingerprints of its corpus."""
    stored_macros: frozenset[str] = frozenset()
    """Those of rules that were accepted earlier."""

    @property
    def taken(self) -> set[str]:
        """The names that a new rule, list or macro cannot have."""
        rules = self.seed.rules
        return {
            *rules.rules,
            *rules.lists,
            *rules.macros,
            *(one.name for one in (*self.definitions.values(), *self.rules)),
        }

    def macro(self, name: str) -> str:
        """How the file calls a shipped macro: one of its own with that name would hide it."""
        return f"shapes.{name}" if name in self.seed.rules.macros or name in self.stored_macros else name

    @property
    def adds_to_seed(self) -> bool:
        """Whether it adds words to the seed's own lists."""
        return any(isinstance(one, WordList) and one.is_addition for one in self.definitions.values())

    def define(self, *definitions: Definition) -> None:
        """For this proposal and all that are made from it. Only what a rule uses is written."""
        self.definitions.update((one.key, one) for one in definitions)

    def with_rules(self, rules: Sequence[ProposedRule]) -> "Proposal":
        """In the order in which they run, less those that ask for an entity that no earlier phase makes any more."""
        seed, kept = self.seed.rules, list[ProposedRule]()
        off = {name for rule in rules if rule.is_switch_off for name in rule.words}
        running = (rule for rule in seed.rules.values() if not rule.is_veto and rule.name not in off)
        supplied = {ANY_LABEL, *seed.given_labels}.union(*(rule.labels for rule in running))
        for _, phase in groupby(sorted(rules, key=_place), _place):
            kept += [rule for rule in phase if rule.is_edited or self._needs(rule) <= supplied]
            supplied.update(rule.label for rule in kept if not (rule.is_veto or rule.is_switch_off))
        return replace(self, rules=kept)

    def _needs(self, rule: ProposedRule) -> set[str]:
        bodies = [rule.pattern, *(one.body for one in used_by([rule.pattern], self.definitions))]
        return set(_NEED.findall(unquoted(" ".join([*bodies, rule.family * rule.is_memory]))))

    def without_fold(self, fold: int) -> "Proposal":
        """With the lists that the other folds give. What a review took out of a list, or put in, stays so."""

        def words(one: ProposedRule | WordList) -> list[str]:
            learned, own = set(one.held_out[-1]), set(one.words)
            return sorted((own - learned).union(one.held_out[fold]) - (learned - own))

        lists = (one for one in self.definitions.values() if isinstance(one, WordList) and one.held_out)
        definitions = self.definitions | {one.key: replace(one, words=words(one)) for one in lists}
        rules = [replace(rule, words=words(rule)) if rule.held_out else rule for rule in self.rules]
        return replace(self, rules=rules, definitions=definitions)

    def engine(self) -> Engine:
        """The proposal as it would load."""
        seed, folder = self.seed.source, os.path.dirname(os.path.realpath(self.output))
        files = Files(dict(seed.files.texts))
        files.texts |= {files.locate(folder, name): text for name, text in self.list_files().items()}
        source = replace(seed, text=self.text(), file=self.output, folder=folder, files=files, members=())
        return Engine(source, self.seed.hard_lines, self.seed.model)

    def list_files(self) -> dict[str, str]:
        """The text of each list file, by its path from the rule file."""
        shared = (one for one in self._used() if isinstance(one, WordList) and len(one.words) > _LONGEST_INLINE)
        lists = {one.name: one.words for one in shared} | {
            one.own_list: one.words for one in self.rules if one.has_file
        }
        return {
            self._list_file(name): "".join(f"{word}\n" for word in sorted(words) if word[:1] != "#")
            for name, words in lists.items()
        }

    def _list_file(self, name: str) -> str:
        return f"{lists_folder(self.output)}/{re.sub('[_.]', '-', name)}.txt"

    def _sources(self, name: str, words: Sequence[str], is_file: bool) -> str:
        """In a list file, a hashtag would be a comment."""
        inline = ", ".join(quote(word) for word in sorted(words) if word[:1] == "#" or not is_file)
        return quote(self._list_file(name)) + f", [{inline}]" * bool(inline) if is_file else f"[{inline}]"

    def _used(self) -> list[Definition]:
        lists = (one for one in self.definitions.values() if isinstance(one, WordList))
        additions = [one.key for one in lists if one.is_always_written]
        return used_by([*additions, *(f"{rule.pattern} {rule.options or ''}" for rule in self.rules)], self.definitions)

    def _defined(self, one: Definition) -> str:
        lines = [comment(one.comment)] if one.comment else []
        if isinstance(one, Let):
            return "\n".join([*lines, wrapped(f"let {one.name} = {one.body}")])
        sources = one.source or self._sources(one.name, one.words, len(one.words) > _LONGEST_INLINE)
        lines.append(wrapped(f"list {one.name} {'+' * one.is_addition}= {sources} {one.options}".rstrip()))
        return "\n".join(lines + [f"abbreviations @{one.name}"] * one.are_abbreviations)

    def text(self) -> str:
        rules = [rule for rule in self.rules if not rule.is_switch_off]
        off = [comment(f"{rule.sentence} {describe(rule)}.") for rule in self.rules if rule.is_switch_off]
        imports = [*off, *self._imports(), *["import shapes"] * any(_calls(rule) for rule in rules)]
        blocks = [
            "\n".join(f"#\n{comment(one)}" for one in self.preface),
            "\n".join(imports),
            "\n".join(map(self._defined, self._used())),
        ]
        first = next((rule for rule in rules if not rule.is_veto), None)
        if first and first.stage is not Stage.NAMES and not self.seed.rules.labels:
            blocks.append(_FIRST_PHASE.format(first.label))
        prefixes = (f"induced_{f'run_{number}_' * (number > 1)}" for number in count(1))
        prefix = next(one for one in prefixes if not any(name.startswith(one) for name in self.seed.rules.phases))
        for (number, stage), own in groupby(rules, lambda rule: (rule.round, rule.stage)):
            name = f"{prefix}{f'{number}_' * (number > 1)}{stage}{' tentative' * (stage in _TENTATIVE)}"
            blocks.append(f"phase {stage if stage is Stage.MAIN else name}")
            for rule in own:
                lines = [comment(f"{rule.sentence} {describe(rule)}."), self.statements(rule)]
                example = f"  example {quote(rule.example or '')}{'  # with a made-up name' * (not rule.is_quoted)}"
                blocks.append("\n".join(lines + [example] * bool(rule.example)))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def statements(self, rule: ProposedRule) -> str:
        """The rule, after its list."""
        if rule.is_switch_off:
            return "\n".join(line for line in self.with_rules([rule])._imports() if " without " in line)
        priority = int(rule.stage is Stage.NAMES and not rule.is_veto) if rule.priority is None else rule.priority
        head = f"{'veto' if rule.is_veto else 'rule'} {rule.name}{f' priority {priority}' if priority else ''}"
        options = "ignore case" * (rule.stage is not Stage.NAMES) if rule.options is None else rule.options
        if rule.is_memory:
            listed = f"list {rule.own_list} = {rule.family} {rule.options or ''}"
        else:
            listed = f"list {rule.own_list} = {self._sources(rule.own_list, rule.words, rule.has_file)} {options}"
        lines = [listed.rstrip()] * (rule.is_memory or rule.has_list) + [f"{head}: {rule.pattern}"]
        return "\n".join(map(wrapped, lines))

    def _imports(self) -> list[str]:
        lines = list(map(self._import_of, self.seed.source.members or [self.seed.source]))
        off, unwanted = {name for one in self.rules if one.is_switch_off for name in one.words}, defaultdict(list)
        for phase, rules in self.seed.rules.phases.items():
            names = [rule.name for rule in rules if rule.name in off]
            is_whole = len(names) > 1 and all(rule.is_veto or rule.name in names for rule in rules)
            for pack, _, name in (one.partition(".") for one in ([phase] if is_whole else names)):
                unwanted[f"import {pack}"].append(name)
        for line, names in unwanted.items():
            longer = wrapped(f"{line} without {', '.join(names)}")
            lines = [longer if one == line else one for one in lines] + [longer] * (line not in lines)
        return lines

    def _import_of(self, source: Source) -> str:
        if source.text == f"import {source.file}":
            return source.text
        path = os.path.realpath(source.file)
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, os.path.dirname(os.path.realpath(self.output)))
        return f"import {quote(path.replace(os.sep, '/'))}"


def _calls(rule: ProposedRule) -> bool:
    """Whether it uses a macro."""
    return any(name[0].islower() for name in names_in(rule.pattern))


def _place(rule: ProposedRule) -> tuple[int, int]:
    return rule.round, list(Stage).index(rule.stage)


def lists_folder(output: str) -> str:
    return os.path.splitext(os.path.basename(os.path.realpath(output)))[0] + LISTS


def describe(rule: ProposedRule) -> str:
    """Its figures."""

    def counted(number: int, noun: str, plural: str = "s") -> str:
        return f"{number:,} {noun}{plural * (number != 1)}"

    precision = "precision unknown" if rule.precision is None else f"about {rule.precision:.0%} right"
    matches = f"{counted(rule.support, 'match', 'es')} of {counted(rule.names, 'name')}, {precision}"
    if rule.precision is not None and rule.support < _FEW:
        matches = f"{matches.partition(', about')[0]}, too few to judge"
    if rule.is_veto or rule.is_switch_off:
        matches = f"Takes away {matches}".replace("% right", "% of them false")
    if not rule.is_name_list:
        return matches if rule.support else "No matches in this corpus"
    listed = counted(len(rule.words), "entr", "") + ("y" if len(rule.words) == 1 else "ies")
    return f"{listed}. {matches}" if rule.support else f"{listed}, none of which recurs elsewhere in the corpus"


def mean_precision(rules: Sequence[ProposedRule]) -> float | None:
    """Over all their matches; None if it is unknown."""
    known = [(rule.support, rule.precision) for rule in rules if rule.precision is not None and rule.support]
    return sum(support * precision for support, precision in known) / sum(one for one, _ in known) if known else None
