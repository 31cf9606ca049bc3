"""What the letters of a name say about its label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from zlib import crc32

import numpy as np

from rulener.induction.conditions import Position
from rulener.induction.instances import NONE, Array, Instances
from rulener.language.ruleset import NameList
from rulener.learn.features import outline

MOST_EXAMPLES = 4000  # of one label


def examples(
    instances: Instances, sure: Array, lists: Mapping[str, NameList], common_words: set[str]
) -> dict[int, set[str]]:
    """How each label is spelt: its entities, their words, and the lists that its entities begin with."""
    spelt: dict[int, set[str]] = defaultdict(set, {NONE: common_words})
    distinct = sure[np.unique(instances.name[sure], return_index=True)[1]]
    for name, label in zip(instances.name[distinct], instances.label[distinct].tolist(), strict=True):
        words = instances.names[name].split()
        spelt[label].update([instances.names[name], words[-1]])
    table = instances.matrix(distinct).tocsc()
    for column, condition in enumerate(instances.conditions):
        if condition.position is Position.FIRST and condition.kind == "list":
            labels = instances.label[distinct[table[:, column].indices]]
            if len(labels) >= 5 and (counts := np.bincount(labels)).max() >= 0.75 * len(labels):
                spelt[int(counts.argmax())].update(name for name in lists[condition.value].names if name[:1].isupper())
    return spelt


def sample(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (crc32(name.encode(errors="replace")), name))[:MOST_EXAMPLES]


def letters(name: str) -> Iterator[str]:
    words = name.split()
    size = min(len(words), 3)
    yield from (f"{size} words", f"outline {outline(name)[:8]}", f"{size} length {min(len(name) // 3, 4)}")
    yield from (f"first {words[0]}", f"last {words[-1]}")
    if name.isupper():
        yield f"capitals {min(len(name), 5)}"
    for length in range(1, 5):
        yield from (f"{size} ending {name[-length:]}", f"ending {name[-length:]}")
    yield from (f"beginning {name[:length]}" for length in (2, 3, 4))
