"""The table that `train` and `induce` print of their scores on held-out text."""

from collections.abc import Mapping

from rulener.cli.terminal import counted, print_table, safe
from rulener.corpus.scoring import Counts


def print_comparison(scores: Mapping[str, Counts]) -> None:
    """A row for each way of finding names, all scored on the same text."""
    print(f"Scores on {counted(max(counts.gold for counts in scores.values()), 'name')} held out from learning:")
    rows = (
        [safe(name), *(f"{100 * share:.1f}" for share in (counts.precision, counts.recall, counts.f1))]
        for name, counts in scores.items()
    )
    print_table(["", "precision", "recall", "F1"], rows, "<>", indent="  ")
