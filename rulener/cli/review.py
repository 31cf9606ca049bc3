"""`rulener induce --review`: the proposed rules, one at a time."""

import sys
import textwrap
from contextlib import suppress

from rulener.cli.terminal import complain, counted, heading, marked, paint, safe
from rulener.errors import RuleError, RulenerError
from rulener.induction.proposal import ProposedRule, describe
from rulener.induction.review import Review

_FIRST_SHOWN = 8


def ask(review: Review) -> list[ProposedRule]:
    """The rules that are left. Those that were skipped or never reached stay, undecided."""
    names, at = [rule.name for rule in review.waiting], 0
    answered: list[tuple[int, ProposedRule]] = []
    try:
        while at < len(names):
            rule = next((rule for rule in review.waiting if rule.name == names[at]), None)
            answer = _decide(review, rule, f"{at + 1} of {len(names)}", bool(answered)) if rule else "s"
            if answer == "q":
                break
            if answer == "u":
                at, rule = answered.pop()
                review.undo(rule)
            else:
                answered += [(at, rule)] if rule else []
                at += 1
    except (EOFError, KeyboardInterrupt):
        print()
    return review.rules


def _decide(review: Review, rule: ProposedRule, place: str, can_undo: bool) -> str:
    """The letter of the answer that ends the question."""
    _show(review, rule, place)
    while True:
        choices = ["accept", "reject", *["edit"] * bool(rule.pattern), *["drop words"] * rule.has_list, "more", "skip"]
        choices += ["undo the last"] * can_undo + ["quit"]
        answer = input(", ".join(f"[{one[0]}]{one[1:]}" for one in choices) + ": ").strip().lower()
        match next((one[0] for one in choices if answer and one.startswith(answer)), None):
            case "a":
                review.accept(rule)
                return "a"
            case "r":
                review.reject(rule)
                return "r"
            case "e":
                rule = _changed(review, rule, place, _edited(rule.pattern))
            case "d":
                shorter = review.drop(rule, set(rule.words).difference(_kept(rule.words)))
                if not shorter.words:
                    return "r"
                review.measure()
                proposed = next(one for one in review.rules if one.name == rule.name)
                _show(review, rule := review.edited(proposed, rule.pattern), place)
            case "m":
                _show(review, rule, place, everything=True)
            case str(letter):
                return letter


def _changed(review: Review, old: ProposedRule, place: str, pattern: str) -> ProposedRule:
    """The new rule with its own evidence, or the old one if the new does not load."""
    try:
        new = review.edited(old, pattern)
    except RulenerError as error:
        complain("error", error.reason if isinstance(error, RuleError) else error)
        return old
    if new is not old:
        _show(review, new, place)
    return new


def _show(review: Review, rule: ProposedRule, place: str, *, everything: bool = False) -> None:
    heading(f"{place}: {rule.name}")
    print(safe(textwrap.indent(textwrap.fill(rule.sentence, 100), "  ")))
    print(safe(textwrap.indent(review.statements(rule), "  ")))
    if rule.has_file:
        words = f"{counted(len(rule.words), 'entry', 'entries')}: {', '.join(rule.words)}"
        print(safe(textwrap.indent(textwrap.fill(words, 100, max_lines=None if everything else 4), "  ")))
    print(paint(f"  {describe(rule)}", dim=True))
    for excerpt, soft_label in rule.matches[: None if everything else _FIRST_SHOWN]:
        verdict = f"{rule.verdict(soft_label):5}"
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
