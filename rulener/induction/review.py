"""Deciding on proposed rules one at a time. Each decision is saved at once, and can be taken back."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rulener.errors import RulenerError
from rulener.induction.decisions import Decisions
from rulener.induction.evidence import CrossValidation
from rulener.induction.proposal import Proposal, ProposedRule
from rulener.induction.writing.definitions import used_by
from rulener.language.parser import parse


class Review:
    """`learned` has the rules as the search found them, with their evidence. A rule is known by its name."""

    def __init__(self, learned: Proposal, budget: int, decisions: Decisions, evidence: CrossValidation) -> None:
        self.learned, self.decisions, self.evidence, self._budget = learned, decisions, evidence, budget
        self.proposal = decisions.applied(learned, budget)
        self.measure()

    @property
    def rules(self) -> list[ProposedRule]:
        """Those that the file will have."""
        return self.proposal.rules

    @property
    def waiting(self) -> list[ProposedRule]:
        return [rule for rule in self.rules if not rule.is_accepted]

    @property
    def rejected(self) -> list[ProposedRule]:
        keys = {rule.key for rule in self.rules}
        return [rule for rule in self.learned.rules if rule.key not in keys]

    def statements(self, rule: ProposedRule) -> str:
        """The rule as the file will have it."""
        return self.proposal.statements(rule)

    def measure(self) -> None:
        """Brings the figures up to date: where one rule goes, others get its matches."""
        self.proposal = replace(self.proposal, rules=self.evidence.measured(self.proposal))

    def edited(
        self, rule: ProposedRule, pattern: str | None = None, words: Sequence[str] | None = None
    ) -> ProposedRule:
        """The rule with another pattern or fewer words, tried on the corpus. It counts once it is accepted."""
        new = replace(rule, pattern=pattern or rule.pattern, words=rule.words if words is None else list(words))
        if new == rule:
            return rule
        if new.pattern != rule.pattern:
            if rule.is_switch_off:
                raise RulenerError("this switches rules off, and has no pattern to edit")
            statements, errors = parse(f"rule {new.name}: {new.pattern}", "the pattern")
            if errors:
                raise errors[0]
            if len(statements) > 1:
                raise RulenerError("give one pattern, without further statements")
            new = replace(new, description=f"Written in review, to {'veto' if rule.is_veto else 'find'} {rule.label}.")
        rules = [replace(new, is_edited=True) if other.name == new.name else other for other in self.rules]
        return next(one for one in self.evidence.measured(self.proposal.with_rules(rules)) if one.name == new.name)

    def accept(self, rule: ProposedRule) -> None:
        if dropped := set(self._proposed(rule).words).difference(rule.words):
            self.decisions.drop(rule, dropped)
        self.decisions.accept(rule, used_by([f"{rule.pattern} {rule.options or ''}"], self.proposal.definitions))
        self._decided(rule)

    def reject(self, rule: ProposedRule) -> None:
        self.decisions.reject(self._proposed(rule))
        self._decided()

    def drop(self, rule: ProposedRule, words: Collection[str]) -> ProposedRule:
        """The rule without these words, which stay out whether or not it is accepted."""
        if unwanted := set(rule.words).intersection(words):
            self.decisions.drop(rule, unwanted)
        self._decided(replace(rule, matches=[one for one in rule.matches if one.excerpt.text not in unwanted]))
        return next((one for one in self.rules if one.name == rule.name), replace(rule, words=[]))

    def undo(self, rule: ProposedRule, words: Collection[str] | None = None) -> None:
        """Takes back every decision on a rule, or only the dropping of these words; given none, all but drops."""
        self.decisions.undo(rule, words)
        self._decided()

    def _proposed(self, rule: ProposedRule) -> ProposedRule:
        return next(other for other in self.rules if other.name == rule.name)

    def _decided(self, *changed: ProposedRule) -> None:
        """A trial of the rules is too slow for each decision, so each rule keeps the evidence that it had."""
        known = {(rule.key, rule.pattern): rule for rule in (*self.learned.rules, *self.rules, *changed)}
        proposal = self.decisions.applied(self.learned, self._budget)
        rules = [rule.with_evidence_of(known.get((rule.key, rule.pattern), rule)) for rule in proposal.rules]
        self.proposal = replace(proposal, rules=rules)
