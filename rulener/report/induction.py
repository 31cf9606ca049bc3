"""The page of `rulener induce --report`."""

from collections.abc import Sequence
from math import ceil, log10
from typing import TextIO

from rulener.induction.proposal import Proposal, Stage, describe, mean_precision
from rulener.report.pages import write_page


def write_induction(
    proposal: Proposal, seed: str, documents: int, is_labelled: bool, notes: Sequence[str], stream: TextIO
) -> None:
    rules = proposal.rules
    support = sum(rule.support for rule in rules)
    # Coverage runs from a few matches to many thousands, so its axis counts in powers of ten.
    decades = max(1, ceil(log10(max([1, *(rule.support for rule in rules)]))))
    write_page(
        "induction.html",
        stream,
        proposal=proposal,
        describe=describe,
        seed=seed,
        documents=documents,
        is_labelled=is_labelled,
        notes=notes,
        support=support,
        precision=mean_precision(rules),
        names=sum(len(rule.words) for rule in rules if rule.stage is Stage.NAMES),
        points=[(rule, log10(rule.support) / decades) for rule in rules if rule.support and rule.precision is not None],
        ticks=[(10**power, power / decades) for power in range(decades + 1)],
    )
