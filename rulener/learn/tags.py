"""A tag for each token, and a score for each tag.

The scores of all tags travel as one integer, 32 bits to a tag, so that Python adds whole vectors in one step.
"""

from collections.abc import Iterable, Sequence
from struct import Struct

OUTSIDE = 0
MOST_LABELS = 100
NAT = 1000
"""Scores are whole thousandths of a natural logarithm."""

Packed = int
TokenSpan = tuple[int, int, str]
"""A name's first token, the token after its last, and its label."""


def positions(length: int) -> str:
    """Where each token stands in a name: at the Beginning, Inside, at the End, or Single."""
    return "S" if length == 1 else f"B{'I' * (length - 2)}E"


class TagSet:
    """Tag 0 is outside any name. The CRF's tags mark where names end; the classifiers do better with fewer."""

    def __init__(self, labels: Sequence[str], marks_ends: bool) -> None:
        self.labels, self.marks_ends = list(labels), marks_ends
        self.tags = [
            ("O", ""),
            *((position, label) for label in labels for position in ("BIES" if marks_ends else "BI")),
        ]
        self._numbers = {tag: number for number, tag in enumerate(self.tags)}
        self.lanes = Struct(f"<{len(self.tags)}I")

    def __len__(self) -> int:
        return len(self.tags)

    def encode(self, length: int, label: str) -> list[int]:
        """The tags of a name."""
        marks = positions(length) if self.marks_ends else "B" + "I" * (length - 1)
        return [self._numbers[position, label] for position in marks]

    def decode(self, path: str) -> list[TokenSpan]:
        """The names that a row of tags spells, one character to a tag."""
        names: list[TokenSpan] = []
        for token, (position, label) in enumerate(self.tags[ord(tag)] for tag in path):
            if position in "BS":
                names.append((token, token + 1, label))
            elif position != "O":
                names[-1] = (names[-1][0], token + 1, label)
        return names

    def may_follow(self, tag: int, previous: int) -> bool:
        (position, label), (previous_position, previous_label) = self.tags[tag], self.tags[previous]
        if position in "IE":
            return previous_position in "BI" and previous_label == label
        return not self.marks_ends or previous_position not in "BI"


def pack(scores: Iterable[tuple[int, int]]) -> Packed:
    """From pairs of a tag and its score."""
    return sum([score << 32 * tag for tag, score in scores])
