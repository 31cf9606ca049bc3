"""What the user may choose of induction, and whether the corpus allows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rulener.errors import RulenerError

FEWEST_EXAMPLES = 20  # mentions of a label in raw text; fewer show no context twice
RULES, _RULES_OF_A_LABEL = 20, 3  # what a person reads in one sitting; fewer cannot serve a label


@dataclass(frozen=True)
class Settings:
    rounds: int = 1
    runs: int = 9
    min_precision: float | None = None
    labels: Sequence[str] = ()
    pos: bool = False
    max_rules: int | None = None

    def budget(self, labels: int) -> int:
        """How many rules there may be beside the lists of names."""
        return max(RULES, _RULES_OF_A_LABEL * labels) if self.max_rules is None else self.max_rules

    def wanted(self, known: Mapping[str, int], source: str) -> dict[str, int]:
        """Of the labels that `source` has, with their counts, those that were asked for."""
        if unknown := sorted(set(self.labels) - set(known)):
            raise RulenerError(f"{source} no names labelled {unknown[0]}, only {', '.join(sorted(known)) or 'none'}")
        return {label: known[label] for label in sorted(set(self.labels) or known)}
