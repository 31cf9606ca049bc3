"""The rules under review as the page lists them: each keeps its place, whatever is decided."""

from dataclasses import asdict, replace
from typing import Literal

from rulener.errors import RulenerError
from rulener.induction.proposal import ProposedRule, describe
from rulener.induction.review import Review
from rulener.workbench.disk import version_of_text
from rulener.workbench.views import Json

State = Literal["open", "accepted", "rejected"]
_MATCHES_SHOWN = 50


class ProposalCards:
    def __init__(self, review: Review) -> None:
        self._review = review
        self.edited: dict[str, ProposedRule] = {}
        """By name, those with a pattern that has been tried and not yet accepted."""
        self._rejected: dict[str, ProposedRule] = {}
        """Those rejected here. The review does not list one whose other words were accepted another day."""
        self._learned = {rule.key: (at, rule) for at, rule in enumerate(review.learned.rules)}

    def _cards(self) -> dict[str, tuple[ProposedRule, State]]:
        cards: dict[str, tuple[ProposedRule, State]] = {}
        for rule in self._review.rules:
            edited = self.edited.get(rule.name)
            shown = replace(edited, words=rule.words, dropped=rule.dropped) if edited else rule
            cards[rule.name] = shown, "accepted" if rule.is_accepted else "open"
        unwanted = {rule.key for rule in self._review.decisions.rejections}  # Others just did not fit the budget.
        rejected = {rule.key: rule for rule in self._review.rejected if rule.key in unwanted} | self._rejected
        for rule in rejected.values():
            cards[f"{rule.name} (rejected)" if rule.name in cards else rule.name] = rule, "rejected"
        return cards

    def decide(self, name: str, decision: Literal["accept", "reject", "undo"]) -> None:
        """Undo leaves dropped words out, as each of those was a click. If no other word is left, it is about them."""
        (rule, state), review = self._cards()[name], self._review
        if decision == "undo" and state != "open":
            review.undo(rule, ())
            if state == "rejected" and not self._rejected.pop(rule.key, None) and rule in review.rejected:
                review.undo(rule)
        elif decision == "accept" and state == "open":
            review.accept(rule)
        elif decision == "reject" and state == "open":
            review.reject(rule)
            self._rejected[rule.key] = rule
        self.edited.pop(name, None)

    def rule(self, name: str, version: str | None) -> ProposedRule:
        """As the user saw it."""
        card = self._cards().get(name)
        if not card or version not in (None, _version(*card)):
            raise RulenerError(f"{name} has just been changed in another tab; look at it, and try again")
        return card[0]

    def views(self) -> list[Json]:
        cards = [
            (*self._learned.get(rule.key, (-1, rule)), name, rule, state)
            for name, (rule, state) in self._cards().items()
        ]
        return [self._view(*card[1:]) for card in sorted(cards, key=lambda card: card[0])]

    def _view(self, learned: ProposedRule, name: str, rule: ProposedRule, state: State) -> Json:
        words = dict.fromkeys([*rule.words, *rule.dropped])
        in_place = dict.fromkeys(word for word in [*learned.words, *words] if word in words)
        return {
            "name": name,
            "version": _version(rule, state),
            "state": state,
            "kind": "switch off" if rule.is_switch_off else "veto" if rule.is_veto else "rule",
            "label": rule.label,
            "sentence": rule.sentence,
            "figures": describe(rule),
            "pattern": rule.pattern,
            "isEdited": name in self.edited,
            "words": [*in_place] if rule.has_list else [],
            "dropped": rule.dropped,
            "matches": [
                asdict(one.excerpt) | {"verdict": rule.verdict(one.soft_label)} for one in rule.matches[:_MATCHES_SHOWN]
            ],
        }


def _version(rule: ProposedRule, state: State) -> str:
    return version_of_text(repr((state, rule.key, rule.pattern, rule.words)))
