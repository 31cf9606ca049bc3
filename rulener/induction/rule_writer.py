"""A learned rule as text, under a name that says what it catches."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from rulener.induction.conditions import ANY_ENTITY, INSIDE, OPENS, Condition, Position, pattern, written_test
from rulener.induction.raw.templates import Template
from rulener.text.forms import without_accents

INLINE = 3  # words; more go into a list
PLACES = {
    Position.SECOND_BEFORE: "two_after",
    Position.BEFORE: "after",
    Position.FIRST: "starting",
    Position.MIDDLE: "across",
    Position.LAST: "ending",
    Position.AFTER: "before",
    Position.SECOND_AFTER: "two_before",
    Position.APPOSITION: "described_as",
    Position.ABBREVIATION: "after",
}
MARKS = {",": "comma", "(": "bracket", ")": "bracket", '"': "quote", "'": "quote", ":": "colon", "-": "dash"}


def family(template: Template, label: str) -> str:
    """The template as a pattern with a blank, which stays the same from run to run."""
    slot = template.slot
    return pattern(label, template.fixed, "", slot and (slot.position, f"{{{slot.kind}}}"))


def written(template: Template, label: str, words: Sequence[str], name: str, prefix: str) -> str:
    """The pattern of the rule `name`, with these words in the template's slot."""
    slot = template.slot
    if slot is None:
        return pattern(label, template.fixed, prefix)
    kind = slot.feature.partition("=")[0]
    if kind == "word" and len(words) > INLINE:
        test = f"@{name}"
    elif kind == "word" or len(words) == 1:
        test = " | ".join(written_test(f"{kind}={word}") for word in words)
        test = f"({test})" if len(words) > 1 else test
    else:
        test = f"/({'|'.join(words)}).+/" if kind == "prefix" else f"/.+({'|'.join(words)})/"  # letters only
    return pattern(label, template.fixed, prefix, (slot.position, test))


def telling_name(label: str, conditions: Iterable[Condition], has_more_words: bool) -> str:
    parts = [label]
    for condition in sorted(conditions, key=lambda one: (one.is_lexical, one.position is not Position.WHOLE, one)):
        if condition.position is Position.OPENING:
            parts.append("opening" if condition.feature == OPENS else "mid_sentence")
        elif condition.position is Position.CLOSING:
            parts.append("closing")
        elif condition.position is Position.WHOLE:
            relabelled = "relabelled" if condition.feature == ANY_ENTITY else f"not_{condition.value}"
            parts.append(relabelled if condition.kind == "entity" else condition.value)
        elif condition.kind == "length":
            parts.append(f"of_length_{condition.value}")
        elif condition.position in INSIDE and not condition.value:
            parts.append(condition.feature)
        else:
            value = condition.value.rpartition(".")[2] if condition.kind == "list" else condition.value
            parts += [PLACES[condition.position], MARKS.get(value) or value or condition.feature]
    return as_name(parts + ["etc"] * has_more_words)


def as_name(parts: Iterable[str]) -> str:
    words = re.findall(r"[^\W_]+", without_accents("_".join(parts)).lower())
    return "_".join(word for word, _ in groupby(words))


def unused(name: str, taken: set[str]) -> str:
    """The name, numbered if need be. It is then taken."""
    numbered = (f"{name}_{number}" if number > 1 else name for number in range(1, len(taken) + 2))
    taken.add(name := next(one for one in numbered if one not in taken))
    return name
