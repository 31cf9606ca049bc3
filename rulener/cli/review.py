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
    waiting = review.waiting
    try:
        for number, rule in enumerate(waiting, 1):
            if not _decide(review, rule, f"{number} of {len(waiting)}"):
                break
    except (EOFError, KeyboardInterrupt):
        print()
    return review.rules


def _decide(review: Review, rule: ProposedRule, place: str) -> bool:
    """False to stop."""
    _show(review, rule, place)
    while True:
        drop = "[d]rop words, " if rule.has_list else ""
        match input(f"[a]ccept, [r]eject, [e]dit, {drop}[m]ore, [s]kip, [q]uit: ").strip().lower():
            case "a" | "accept":
                review.accept(rule)
                return True
            case "r" | "reject":
                review.reject(rule)
                return True
            case "e" | "edit":
                rule = _changed(review, rule, place, _edited(rule.pattern), rule.words)
            case "d" | "drop" if rule.has_list:
                rule = _changed(review, rule, place, rule.pattern, _kept(rule.words))
            case "m" | "more":
                _show(review, rule, place, everything=True)
            case "s" | "skip":
                return True
            case "q" | "quit":
                return False


def _changed(review: Review, old: ProposedRule, place: str, pattern: str, words: list[str]) -> ProposedRule:
    """The new rule with its own evidence, or the old one if the new does not load."""
    try:
        new = review.edited(old, pattern, words)
    except RulenerError as error:
        complain("error", error.reason if isinstance(error, RuleError) else error)
        return old
    if new is not old:
        _show(review, new, place)
    return new


def _show(review: Review, rule: ProposedRule, place: str, *, everything: bool = False) -> None:
    heading(f"{place}: {rule.name}")
    print(safe(textwrap.indent(review.statements(rule), "  ")))
    if rule.has_file:
        words = f"{counted(len(rule.words), 'entry', 'entries')}: {', '.join(rule.words)}"
        print(safe(textwrap.indent(textwrap.fill(words, 100, max_lines=None if everything else 4), "  ")))
    print(paint(f"  {describe(rule)}", dim=True))
    for excerpt, soft_label in rule.matches[: None if everything else _FIRST_SHOWN]:
        verdict = (
            ("right" if soft_label else "wrong")
            if review.trials.is_labelled
            else "doubt"
            if soft_label < 0.5
            else " " * 5
        )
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
