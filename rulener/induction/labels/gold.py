"""The labels that a corpus has."""

from collections import Counter

import numpy as np

from rulener.errors import RulenerError
from rulener.induction.settings import FEWEST_EXAMPLES, Settings
from rulener.induction.table import Labels, TokenTable
from rulener.induction.texts import is_label


def mark_gold(table: TokenTable, settings: Settings, notes: list[str]) -> list[str]:
    """Gives the table its labels, and returns those to learn. Marked names are worth listing, however few they are."""
    numbers = {label: number for number, label in enumerate(table.labels) if is_label(label)}
    spans = [
        (at + start, at + end, numbers[label])
        for at, passage in zip(table.offsets.tolist(), table.passages, strict=False)
        for start, end, label in passage.entities or ()
        if label in numbers and start < end
    ]
    start, end, label = np.array(spans, int).reshape(-1, 3).T
    marked, finds = Counter(table.labels[number] for number in label.tolist()), table.seed_finds
    scored = set(marked)
    if set(spans) <= set(zip(*(column.tolist() for column in finds[:3]), strict=True)):
        # These are the seed's own finds, less some. A label that is gone is then corrected too, unless it is common.
        found = Counter(table.labels[number] for number in finds.label.tolist())
        scored |= {label for label, count in found.items() if count < FEWEST_EXAMPLES}
    elif unmarked := sorted({table.labels[number] for number in finds.label.tolist()} - scored):
        notes.append(f"The corpus marks no {', '.join(unmarked)}, so their rules stay unless they mostly cut names.")
    if not scored:
        advice = "mark some, or learn from what the seed finds with --raw"
        raise RulenerError(f"the corpus marks no names, so there is nothing to learn from; {advice}")
    table.mark(Labels(start, end, np.eye(len(table.labels), dtype=np.float32)[label]), scored)
    if cut := _cut_words(table):
        notes.append(f"{len(cut):,} of the names start or end within a word, where no rule can: {cut[0]!r}.")
    return list(settings.wanted(marked, "the corpus marks"))


def _cut_words(table: TokenTable) -> list[str]:
    start, end, _ = table.marked
    rows, cut = np.flatnonzero(~table.is_whole(start, end)[1:]) + 1, []
    passages = np.searchsorted(table.offsets, start[rows], "right") - 1
    for number in np.unique(passages).tolist():
        text, at, own = table.passages[number].text, table.offsets[number], rows[passages == number]
        pieces = table.seed.matcher.read(text).in_pieces()
        spans = zip((start[own] - at).tolist(), (end[own] - at).tolist(), strict=True)
        cut += [text[slice(*span)] for span in spans if pieces.span(*pieces.tokens_at(*span)) != span]
    return cut
