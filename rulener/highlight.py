"""Entities marked in their text, for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from operator import attrgetter
from typing import Any, Protocol
from zlib import crc32

from rulener.text.values import written_values

MOST_CHARACTERS_SHOWN = 20_000
MOST_FACTS_SHOWN = 100
_LABEL_HUES = {"PER": 285, "ORG": 215, "LOC": 145, "MISC": 38}


class Highlighted(Protocol):
    """An entity or a fact."""

    text: str
    label: str
    start: int
    end: int
    rule: str

    @property
    def values(self) -> dict[str, Any]: ...


def tooltip(entity: Highlighted) -> str:
    return f"{entity.rule}: {written_values(entity.values)}" if entity.values else entity.rule


def label_hue(label: str) -> int:
    return _LABEL_HUES.get(label) or crc32(label.encode(errors="replace")) % 360


def marked_entity(entity: Highlighted) -> str:
    """Styles are inline, as notebooks drop style sheets. The colour is translucent, to suit light and dark themes."""
    style = f"background:hsla({label_hue(entity.label)},75%,55%,.28);color:inherit;padding:.1em .3em;border-radius:4px"
    label = f'<b style="margin-left:.45em;font-size:.68em">{escape(entity.label)}</b>'
    return f'<mark style="{style}" title="{escape(tooltip(entity))}">{escape(entity.text)}{label}</mark>'


def marked_text(text: str, entities: Iterable[Highlighted], facts: Sequence[Highlighted] = ()) -> str:
    pieces, position = [], 0
    for entity in sorted(entities, key=attrgetter("start", "end")):
        if position <= entity.start < MOST_CHARACTERS_SHOWN:
            pieces += [escape(text[position : entity.start]), marked_entity(entity)]
            position = entity.end
    pieces.append(escape(text[position:MOST_CHARACTERS_SHOWN]))
    if (hidden := len(text) - max(position, MOST_CHARACTERS_SHOWN)) > 0:
        pieces.append(f" <i>… and {hidden:,} more characters</i>")
    pieces += (f"\n{marked_entity(fact)} {escape(written_values(fact.values))}" for fact in facts[:MOST_FACTS_SHOWN])
    if facts[MOST_FACTS_SHOWN:]:
        pieces.append(f"\n<i>… and {len(facts) - MOST_FACTS_SHOWN:,} more facts</i>")
    return block("".join(pieces))


def block(html: str) -> str:
    """The classes keep MathJax from taking the text between two dollar signs for a formula."""
    attributes = 'class="tex2jax_ignore mathjax_ignore" dir="auto" style="line-height:1.9;white-space:pre-wrap"'
    return f"<div {attributes}>{html}</div>".encode(errors="replace").decode()
