"""Token patterns that differ only in their fixed words, gathered so that one rule and its lists stand for them all."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from rulener.integrations.token_edges import UNITS
from rulener.integrations.token_patterns import Words
from rulener.text.forms import spaced

_MOST_VARIANTS = 64
_MOST_RULES_FOR_A_FORM = 8
_LONGEST_CELL = 5_000
_BEFORE_UNIT = re.compile(rf"(?<=\d) ?(?=(?:{'|'.join(UNITS)})\b)")


class Slot(NamedTuple):
    """The place of a run of fixed words."""

    ignore_case: bool


Form = tuple[Slot | str, ...]
"""A pattern with its fixed words taken out."""


class Filling(NamedTuple):
    """What one pattern has in the slots of its form."""

    phrases: tuple[str, ...]
    id: str
    line: int


def variants(items: Sequence[Words | str]) -> list[tuple[Form, tuple[str, ...]]] | None:
    """The pattern with its choices of words written out; None if they are too many."""
    choices: list[Sequence[Words | str | None]] = [
        [item]
        if isinstance(item, str) or (len(item.choices) == 1 and not item.is_optional)
        else [*(Words((word,), item.ignore_case) for word in item.choices), *[None] * item.is_optional]
        for item in items
    ]
    # However long one choice is, it only becomes a list.
    if prod(sorted(map(len, choices))[:-1]) > _MOST_VARIANTS:
        return None
    return [one for chosen in product(*choices) if any(chosen) for one in _joined([*filter(None, chosen)])]


def _joined(items: list[Words | str]) -> Iterator[tuple[Form, tuple[str, ...]]]:
    """Neighbouring words make one phrase, as an entry matches however it is cut: spaCy has three in `Coca-Cola`."""
    form: list[Slot | str] = []
    phrases: list[str] = []
    for item in items:
        if isinstance(item, str):
            form.append(item)
            continue
        word, last = spaced(item.choices[0]), form[-1] if form else None
        if isinstance(last, Slot) and (last.ignore_case == item.ignore_case or not _has_case(word)):
            phrases[-1] += f" {word}"
        elif isinstance(last, Slot) and not _has_case(phrases[-1]):
            form[-1], phrases[-1] = Slot(item.ignore_case), f"{phrases[-1]} {word}"
        else:
            form.append(Slot(item.ignore_case))
            phrases.append(word)
    # To spaCy, 5mg and 5 mg are the same two tokens.
    for gap in ("", " ") if any(map(_BEFORE_UNIT.search, phrases)) else (None,):
        yield tuple(form), tuple(phrases if gap is None else (_BEFORE_UNIT.sub(gap, phrase) for phrase in phrases))


def _has_case(text: str) -> bool:
    return text.lower() != text.upper()


def most_varied(fillings: list[Filling]) -> int:
    """The slot that has the most different phrases."""
    counts = [len(set(phrases)) for phrases in zip(*(filling.phrases for filling in fillings), strict=True)]
    return counts.index(max(counts))


def by_other_slots(fillings: list[Filling], slot: int) -> dict[tuple[str, ...], list[Filling]] | None:
    """The patterns that agree in all but one slot, if that makes few groups."""
    groups = defaultdict(list)
    for filling in fillings:
        groups[filling.phrases[:slot] + filling.phrases[slot + 1 :]].append(filling)
    return groups if len(groups) <= _MOST_RULES_FOR_A_FORM else None


def partner_tables(fillings: list[Filling], slot: int) -> list[list[tuple[str, str]]]:
    """Rows of a slot's phrase, and the phrases of the other slots that it goes with, with their ids: `a+b=7|c+d=8`.

    A table has each phrase once, so one with very many partners goes on in the next.
    """
    cells: defaultdict[str, list[str]] = defaultdict(lambda: [""])
    for phrases, own_id, _ in fillings:
        own = cells[phrases[slot]]
        if len(own[-1]) > _LONGEST_CELL:
            own.append("")
        own[-1] += f"{'|' * bool(own[-1])}{'+'.join(phrases[:slot] + phrases[slot + 1 :])}={own_id}"
    tables: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for phrase, own in cells.items():
        for number, cell in enumerate(own):
            tables[number].append((phrase, cell))
    return list(tables.values())
