"""`rulener induce --review`: the proposed rules, one at a time."""

import sys
import textwrap
from contextlib import suppress
from dataclasses import replace

from rulener.cli.terminal import complain, counted, heading, marked, paint, safe
from rulener.errors import RuleError
from rulener.induction.decisions import Decisions
from rulener.induction.proposal import ProposedRule, Stage, describe
from rulener.induction.pruning import useful
from rulener.induction.trials import Trials
from rulener.language.parser import parse

_FIRST_SHOWN = 8


class Review:
    def __init__(self, trials: Trials, decisions: Decisions, rules: list[ProposedRule], notes: list[str]) -> None:
        self.trials, self.decisions = trials, decisions
        self.rules = useful(trials, rules, notes)

    def run(self) -> list[ProposedRule]:
        """The rules that are left. Those that were skipped or never reached stay, undecided."""
        waiting = [rule for rule in self.rules if not rule.is_accepted]
        try:
            for number, rule in enumerate(waiting, 1):
                if not self._decide(rule, f"{number} of {len(waiting)}"):
                    break
        except (EOFError, KeyboardInterrupt):
            print()
        return self.rules

    def _decide(self, proposed: ProposedRule, place: str) -> bool:
        """False to stop."""
        rule = proposed
        self._show(rule, place)
        while True:
            drop = "[d]rop words, " if rule.has_list else ""
            match input(f"[a]ccept, [r]eject, [e]dit, {drop}[m]ore, [s]kip, [q]uit: ").strip().lower():
                case "a" | "accept":
                    self.decisions.accept(rule, sorted(set(proposed.words) - set(rule.words)))
                    self.rules = self._with(replace(rule, is_accepted=True))
                    return True
                case "r" | "reject":
                    self.decisions.reject(proposed)
                    self.rules = [other for other in self.rules if other is not proposed]
                    return True
                case "e" | "edit":
                    rule = self._changed(rule, replace(rule, pattern=_edited(rule.pattern)), place)
                case "d" | "drop" if rule.has_list:
                    rule = self._changed(rule, replace(rule, words=_kept(rule.words)), place)
                case "m" | "more":
                    self._show(rule, place, everything=True)
                case "s" | "skip":
                    return True
                case "q" | "quit":
                    return False

    def _with(self, rule: ProposedRule) -> list[ProposedRule]:
        return [rule if other.name == rule.name else other for other in self.rules]

    def _changed(self, old: ProposedRule, new: ProposedRule, place: str) -> ProposedRule:
        """The new rule with its own evidence, or the old one if the new does not load."""
        if new == old:
            return old
        statements, errors = parse(f"rule {new.name}: {new.pattern}", "the pattern")
        try:
            if errors or len(statements) > 1:
                complain("error", errors[0] if errors else "give one pattern, without further statements")
                return old
            measured = self.trials.measured(self._with(replace(new, is_edited=True)))
        except RuleError as error:
            complain("error", error.reason)
            return old
        self._show(new := next(rule for rule in measured if rule.name == new.name), place)
        return new

    def _show(self, rule: ProposedRule, place: str, *, everything: bool = False) -> None:
        heading(f"{place}: {rule.name}")
        print(safe(textwrap.indent(self.trials.empty.statements(rule), "  ")))
        if rule.stage is Stage.NAMES:
            names = f"{counted(len(rule.words), 'name')}: {', '.join(rule.words)}"
            print(safe(textwrap.indent(textwrap.fill(names, 100, max_lines=None if everything else 4), "  ")))
        print(paint(f"  {describe(rule)}", dim=True))
        for excerpt, belief in rule.matches[: None if everything else _FIRST_SHOWN]:
            verdict = ("right" if belief else "wrong") if self.trials.is_labelled else f"{belief:5.0%}"
            line = safe(excerpt.before) + marked(excerpt.text, rule.label) + safe(excerpt.after)
            print(f"  {paint(verdict, dim=True)}  {line}")


def _edited(pattern: str) -> str:
    """Where the terminal allows it, the pattern is there to be changed. An empty line keeps it."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(pattern))
            try:
                return input("pattern: ").strip() or pattern
            finally:
                readline.set_startup_hook()
    return input("pattern: ").strip() or pattern


def _kept(words: list[str]) -> list[str]:
    print("The words to drop, one a line; end with an empty line.")
    while line := input("drop: ").strip():
        left = [word for word in words if word != line]
        if left == words:
            left = [word for word in words if word.casefold() != line.casefold()]
        if left == words:
            complain("warning", f"{line!r} is not in the list")
        words = left
    return words
