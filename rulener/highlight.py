"""The colours of labels, and entities marked in their text for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from operator import attrgetter
from typing import Any, Protocol
from zlib import crc32

from rulener.text.values import written_values

MOST_CHARACTERS_SHOWN = 20_000
MOST_FACTS_SHOWN = 100
USUAL_HUES = {"PER": 305, "ORG": 255, "LOC": 150, "MISC": 65}
# Angles in OKLCH, where equal steps look equally large. One turn further on stands for the deeper shade (base.css).
_PALE, _DEEP = (10, 105, 200), tuple(360 + hue for hue in (35, 85, 130, 175, 225, 280, 325, 0))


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


class Palette(dict[str, int]):
    """The hue of each label on one page, chosen when it is first asked for. No two share one while any is free."""

    def __missing__(self, label: str) -> int:
        # The search starts from the label's own place, so that it tends to have the same colour on every page.
        start, taken = crc32(label.encode(errors="replace")), [*self.values()]
        hues = [shade[(start + step) % len(shade)] for shade in (_PALE, _DEEP) for step in range(len(shade))]
        self[label] = USUAL_HUES.get(label) or min([*hues, *USUAL_HUES.values()], key=taken.count)
        return self[label]


def marked_entity(entity: Highlighted, palette: Palette | None = None) -> str:
    """Styles are inline, as notebooks drop style sheets. The colour is translucent, to suit light and dark themes."""
    hue = (Palette() if palette is None else palette)[entity.label]
    colour = f"oklch(.72 .17 {hue}/{0.6 if hue in _DEEP else 0.3})"
    style = f"background:{colour};color:inherit;padding:.1em .3em;border-radius:4px"
    label = f'<b style="margin-left:.45em;font-size:.68em">{escape(entity.label)}</b>'
    return f'<mark style="{style}" title="{escape(tooltip(entity))}">{escape(entity.text)}{label}</mark>'


def marked_text(text: str, entities: Iterable[Highlighted], facts: Sequence[Highlighted] = ()) -> str:
    pieces, position, palette = [], 0, Palette()
    for entity in sorted(entities, key=attrgetter("start", "end")):
        if position <= entity.start < MOST_CHARACTERS_SHOWN:
            pieces += [escape(text[position : entity.start]), marked_entity(entity, palette)]
            position = entity.end
    pieces.append(escape(text[position:MOST_CHARACTERS_SHOWN]))
    if (hidden := len(text) - max(position, MOST_CHARACTERS_SHOWN)) > 0:
        pieces.append(f" <i>… and {hidden:,} more characters</i>")
    for fact in facts[:MOST_FACTS_SHOWN]:
        pieces.append(f"\n{marked_entity(fact, palette)} {escape(written_values(fact.values))}")
    if facts[MOST_FACTS_SHOWN:]:
        pieces.append(f"\n<i>… and {len(facts) - MOST_FACTS_SHOWN:,} more facts</i>")
    return block("".join(pieces))


def block(html: str) -> str:
    """The classes keep MathJax from taking the text between two dollar signs for a formula."""
    attributes = 'class="tex2jax_ignore mathjax_ignore" dir="auto" style="line-height:1.9;white-space:pre-wrap"'
    return f"<div {attributes}>{html}</div>".encode(errors="replace").decode()
