"""The page of `rulener induce --report`."""

from math import ceil, floor, log10
from typing import TextIO

from rulener.induction.inducer import Inducer
from rulener.induction.proposal import Proposal, Stage, describe, mean_precision
from rulener.report.pages import write_page


def write_induction(proposal: Proposal, seed: str, inducer: Inducer, stream: TextIO) -> None:
    rules, curve = proposal.rules, [(size, counts.f1) for size, counts in inducer.curve()]
    # Coverage runs from a few matches to many thousands, so its axis counts in powers of ten.
    decades = max(1, ceil(log10(max([1, *(rule.support for rule in rules)]))))
    tens = max(1, ceil(max([0, *(size for size, _ in curve)]) / 10))
    lowest = min(9, floor(10 * min([1, *(f1 for _, f1 in curve)])))
    highest = max(lowest + 1, ceil(10 * max([0, *(f1 for _, f1 in curve)])))
    write_page(
        "induction.html",
        stream,
        proposal=proposal,
        describe=describe,
        seed=seed,
        inducer=inducer,
        count=sum(rule.is_in_budget for rule in rules),
        precision=mean_precision(rules),
        names=sum(len(rule.words) for rule in rules if rule.stage is Stage.NAMES),
        points=[(rule, log10(rule.support) / decades) for rule in rules if rule.support and rule.precision is not None],
        matches_axis=[(f"{10**power:,}", power / decades) for power in range(decades + 1)],
        precision_axis=[(f"{25 * step}%", step / 4) for step in range(5)],
        curve=[(size, f1, size / tens / 10, (10 * f1 - lowest) / (highest - lowest)) for size, f1 in curve],
        rules_axis=[(10 * step, step / tens) for step in range(0, tens + 1, ceil(tens / 8))],
        f1_axis=[(10 * step, (step - lowest) / (highest - lowest)) for step in range(lowest, highest + 1)],
    )
