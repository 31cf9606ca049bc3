"""Deciding on proposed rules one at a time. Each decision is saved at once."""

from collections.abc import Sequence
from dataclasses import replace

from rulener.errors import RulenerError
from rulener.induction.decisions import Decisions
from rulener.induction.definitions import used_by
from rulener.induction.proposal import ProposedRule
from rulener.induction.pruning import useful
from rulener.induction.trials import Trials
from rulener.language.parser import parse


class Review:
    """`rules` are those that are left, with their evidence. A rule is known by its name, whatever is edited."""

    def __init__(self, trials: Trials, decisions: Decisions, rules: list[ProposedRule], notes: list[str]) -> None:
        self.trials, self.decisions = trials, decisions
        self.rules = useful(trials, rules, notes)

    @property
    def waiting(self) -> list[ProposedRule]:
        return [rule for rule in self.rules if not rule.is_accepted]

    def statements(self, rule: ProposedRule) -> str:
        """The rule as the file will have it."""
        return self.trials.empty.statements(rule)

    def edited(
        self, rule: ProposedRule, pattern: str | None = None, words: Sequence[str] | None = None
    ) -> ProposedRule:
        """The rule with another pattern or fewer words, tried on the corpus. It counts once it is accepted."""
        new = replace(rule, pattern=pattern or rule.pattern, words=rule.words if words is None else list(words))
        if new == rule:
            return rule
        statements, errors = parse(f"rule {new.name}: {new.pattern}", "the pattern")
        if errors:
            raise errors[0]
        if len(statements) > 1:
            raise RulenerError("give one pattern, without further statements")
        rules = self._with(replace(new, is_edited=True))
        return next(one for one in self.trials.measured(rules) if one.name == new.name)

    def accept(self, rule: ProposedRule) -> None:
        shared = used_by([f"{rule.pattern} {rule.options or ''}"], self.trials.empty.definitions)
        dropped = sorted(set(self._proposed(rule).words) - set(rule.words))
        self.decisions.accept(rule, dropped, [one for one in shared if one not in self.trials.empty.built_in])
        self.rules = self._with(replace(rule, is_accepted=True, is_edited=False))

    def reject(self, rule: ProposedRule) -> None:
        self.decisions.reject(self._proposed(rule))
        self.rules = [other for other in self.rules if other.name != rule.name]

    def _proposed(self, rule: ProposedRule) -> ProposedRule:
        return next(other for other in self.rules if other.name == rule.name)

    def _with(self, rule: ProposedRule) -> list[ProposedRule]:
        return [rule if other.name == rule.name else other for other in self.rules]
