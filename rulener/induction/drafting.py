"""Naming new rules, in the light of earlier reviews."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from rulener.induction import rule_writer
from rulener.induction.conditions import Condition
from rulener.induction.decisions import Decisions
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.raw.selection import LearnedRule


@dataclass
class Drafter:
    """Gives rules their names and text, and puts the user's decisions in the place of what they are about."""

    decisions: Decisions
    prefix: str
    taken: set[str]
    _placed: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.accepted = [self._named(rule) for rule in self.decisions.accepted]

    def listed(self, rules: Iterable[ProposedRule]) -> list[ProposedRule]:
        """For lists of names and memory."""
        return [drafted for rule in rules for drafted in self.drafted(rule, partial(self._with_words, rule))]

    def _with_words(self, rule: ProposedRule, words: list[str]) -> ProposedRule:
        return self._named(replace(rule, words=words))

    def learned(self, rule: LearnedRule, label: str, number: int) -> Iterator[ProposedRule]:
        template, stage = rule.template, Stage.GUESS if rule.band else Stage.CONTEXT
        by_value = {word.value: word for word in rule.words}
        draft = ProposedRule(
            "", label, stage, "", list(by_value), rule_writer.family(template, label), number, rule.precision
        )

        def write(words: list[str]) -> ProposedRule:
            named_by: list[Condition] = [*template.fixed, *(by_value[word] for word in words[:1])]
            name = rule_writer.unused(rule_writer.telling_name(label, named_by, len(words) > 1), self.taken)
            pattern = rule_writer.written(template, label, sorted(words), name, self.prefix)
            return replace(draft, name=name, words=sorted(words), pattern=pattern)

        return self.drafted(draft, write)

    def unplaced(self, number: int | None = None) -> list[ProposedRule]:
        """The accepted rules, of one round or of any, that this run has not come upon."""
        return list(self._place(lambda rule: number in (None, rule.round)))

    def drafted(self, draft: ProposedRule, write: Callable[[list[str]], ProposedRule]) -> Iterator[ProposedRule]:
        """`write` makes the rule for those of the draft's words that are still undecided."""
        place = draft.key, draft.stage, draft.round
        yield from self._place(lambda rule: (rule.key, rule.stage, rule.round) == place)
        if (words := self.decisions.undecided(draft.key, draft.words)) is not None:
            yield write(words)

    def _place(self, belongs: Callable[[ProposedRule], bool]) -> Iterator[ProposedRule]:
        for number, rule in enumerate(self.accepted):
            if number not in self._placed and belongs(rule):
                self._placed.add(number)
                yield rule

    def _named(self, rule: ProposedRule) -> ProposedRule:
        name = rule_writer.unused(rule.name, self.taken)
        return replace(rule, name=name, pattern=re.sub(rf"@{rule.name}\b", f"@{name}", rule.pattern))
