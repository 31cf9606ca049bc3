"""When the prefilter is used: once it pays to build it, and for as long as hits are sparse."""

from math import inf
from typing import TYPE_CHECKING

from rulener.language.ruleset import RuleSet
from rulener.matching import lattice

if TYPE_CHECKING:
    from rulener.matching.prefilter.literals import Unfit
    from rulener.matching.prefilter.scanner import Scanner

IS_COMPILED = not lattice.__file__.endswith(".py")

# These count characters of text.
_SHORT_RUN = 30_000  # Tagging so many takes as long as setting the prefilter up.
_WAIT_FOR_AN_ENTRY = 5  # And so many, while all words are new, about half as long as adding an entry to it.
_TRIAL = 10_000  # enough to judge how dense the hits are
_LONGEST_PAUSE = 64 * _TRIAL  # between trials that fail, which keeps their cost under one per cent
_LONG_TEXT = 10 * _TRIAL  # which gets a trial of its own
_LONGEST_TEXT = 100_000_000  # Offsets in a skeleton are 32 bits wide.

_MOST_COVERED = 0.3  # At about 0.4, scanning and then tagging the stretches takes as long as tagging it all.


def why_unfit(rules: RuleSet) -> "Unfit | None":
    """The first rule for which every word has to be read."""
    from rulener.matching.prefilter.literals import Unfit, find_literals

    try:
        find_literals(rules)
    except Unfit as unfit:
        return unfit
    return None


class Prefilter:
    """Threads may race on its counts, which decide only how soon the results come."""

    def __init__(self, rules: RuleSet, hard_lines: bool) -> None:
        self._rules, self._hard_lines = rules, hard_lines
        self._wait: float = _SHORT_RUN + _WAIT_FOR_AN_ENTRY * sum(len(one.names) for one in rules.lists.values())
        if not IS_COMPILED:  # Python takes longer over each character of a skeleton than over each word of the text.
            self._wait = inf
        self._scanner: Scanner | None = None
        self._tried = self._covered = 0  # in this trial
        self._has_passed = False  # the last trial
        self._pause = 0  # It doubles with each trial that fails, so one dense document does not cost a long one.

    def stretches(self, text: str) -> list[int] | None:
        """Where each stretch to tag starts and ends, or None if all of the text is to be tagged."""
        if self._wait > 0:
            self._wait -= len(text)
            if self._wait > 0:
                return None
        scanner = self._scanner
        if scanner is None or not scanner.is_complete:
            scanner = self._prepare(text)
        if scanner is None or len(text) > _LONGEST_TEXT:
            return None
        if len(text) > _LONG_TEXT:
            self._scan(scanner, _sample(text))
        return self._scan(scanner, text) if self._wait <= 0 else None

    def _prepare(self, text: str) -> "Scanner | None":
        """The complete scanner, once the literals other than long lists have proved sparse."""
        from rulener.matching.prefilter.scanner import scanner_for  # imported late, to keep start-up short

        scanner = self._scanner = self._scanner or scanner_for(self._rules, self._hard_lines)
        if scanner is None:
            self._wait = inf
        elif not scanner.is_complete:
            self._scan(scanner, _sample(text))
            if not self._has_passed:
                return None
            scanner = self._scanner = scanner.completed()
        return scanner

    def _scan(self, scanner: "Scanner", text: str) -> list[int]:
        edges = scanner.stretches(text if type(text) is str else str.__str__(text))  # Compiled code takes no subclass.
        self._tried += len(text)
        if edges:
            self._covered += sum(edges[1::2]) - sum(edges[::2])
        if self._tried >= _TRIAL:
            self._has_passed = self._covered <= _MOST_COVERED * self._tried
            self._tried = self._covered = 0
            self._wait = self._pause = 0 if self._has_passed else min(2 * self._pause or _TRIAL, _LONGEST_PAUSE)
        return edges


def _sample(text: str) -> str:
    """From the middle, as a long text often starts with something else."""
    start = max(0, len(text) - _TRIAL) // 2
    return text[start : start + _TRIAL]
