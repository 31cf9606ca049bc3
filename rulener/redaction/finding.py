"""What the rules find to hide in one text."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from rulener.coreference.names import Kind, kind_of
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.matching import Analysis
from rulener.redaction.engines import REDACTION_PHASE

PERSON, SOME_NAME = "PER", "NAME"
_NEVER_HIDDEN = frozenset({"MONEY", "NUMBER", "PERCENT", "TIME", "HEADING"})
_MEASURED = frozenset({"MONEY", "PERCENT", "TIME"})
_GUESSED_FROM_FIGURES = frozenset({"ID", "ADDRESS", "POSTCODE"})

_FIGURES_OF_A_DAY = re.compile(r"(?<!\d)(?:\d\d?|\d{5,})(?!\d)")
_ISO_DAY = re.compile(r"[\dX]{4}-[\dX]{2}-\d\d")
_WITHIN_A_NAME = re.compile(r"[ \u00a0]?[-‐‑'’_]?[ \u00a0]?")


class Ground(IntEnum):
    """Why a span is hidden. Where spans overlap, the surer one gives the label."""

    WEAK_GUESS = 0
    GUESS = 1
    REPEATED_WORD = 2
    ENTITY = 3


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    ground: Ground
    name: str = ""
    """Whom or what it stands for, where that is not its whole text."""


def find_secrets(engine: Engine, text: str, keep: Collection[str]) -> list[Secret]:
    """In no order, and they may overlap. A model only adds to what the rules found."""
    document = engine.analyse(text)
    entities = document.entities
    if engine.model:
        entities = sorted({*entities, *engine.model.complete(document, engine.matcher)})
    secrets = [Secret(e.start, e.end, e.label, Ground.ENTITY) for e in entities if e.label not in keep and _tells(e)]
    guesses = [fact for fact in document.facts if engine.rules.rules[fact.rule].phase == REDACTION_PHASE]
    kept = [entity for entity in entities if entity.label in keep] if guesses else []
    amounts = [entity for entity in entities if entity.label in _MEASURED] if guesses else []
    for fact in guesses:
        is_explained = fact.label != PERSON and _lies_in(fact, kept)
        is_explained |= fact.label in _GUESSED_FROM_FIGURES and _lies_in(fact, amounts)
        if not (is_explained or fact.label in keep or _is_vetoed(fact, document)):
            ground = Ground.WEAK_GUESS if fact.label == SOME_NAME and fact.values.get("weak") else Ground.GUESS
            secrets.append(Secret(fact.start, fact.end, fact.label, ground))
    return secrets


def _lies_in(fact: Entity, entities: list[Entity]) -> bool:
    after = bisect_right(entities, fact.start, key=attrgetter("start"))
    return after > 0 and entities[after - 1].end >= fact.end


def _tells(entity: Entity) -> bool:
    """All but amounts, and dates without a day."""
    if entity.label != "DATE":
        return entity.label not in _NEVER_HIDDEN
    if any(_ISO_DAY.match(str(value)) for value in entity.values.values()):
        return True
    return "date" not in entity.values and bool(_FIGURES_OF_A_DAY.search(entity.text))


def _is_vetoed(fact: Entity, document: Analysis) -> bool:
    """Only the user's own vetoes hold back a guess."""
    veto = document.vetoed_by(*document.tokens_at(fact.start, fact.end), fact.label)
    return veto is not None and veto.pack is None


def merged(secrets: Iterable[Secret], text: str) -> list[Secret]:
    """By start. Those that overlap become one, and so does a guessed word with the name beside it."""
    groups: list[list[Secret]] = []
    end = 0
    for secret in sorted(secrets, key=lambda secret: (secret.start, -secret.end, -secret.ground)):
        if groups and secret.start < end:
            groups[-1].append(secret)
        else:
            groups.append([secret])
        end = max(end, secret.end)
    whole: list[Secret] = []
    for secret in (_as_one(group, text) for group in groups):
        if whole and _go_together(whole[-1], secret, text):
            secret = _as_one([whole.pop(), secret], text)
        whole.append(secret)
    return whole


def _go_together(first: Secret, second: Secret, text: str) -> bool:
    if kind_of(first.label) is Kind.VALUE or kind_of(second.label) is Kind.VALUE:
        may_join = first.label == second.label == "ADDRESS"
    else:
        may_join = SOME_NAME in (first.label, second.label) or first.label == second.label == PERSON
    is_sure = first.ground is second.ground is Ground.ENTITY
    return may_join and not is_sure and bool(_WITHIN_A_NAME.fullmatch(text, first.end, second.start))


def _as_one(group: list[Secret], text: str) -> Secret:
    if len(group) == 1:
        return group[0]
    start, end = group[0].start, max(secret.end for secret in group)
    main = max(group, key=lambda one: (one.label != SOME_NAME, one.end - one.start, one.ground, one.label != "ID"))
    if kind_of(main.label) not in (Kind.VALUE, Kind.PERSON, Kind.OWN):
        # A pack may take a person for a place or a company.
        people = [one for one in group if one.label == PERSON and one.start <= main.start and main.end <= one.end]
        main = people[0] if people else main
    own_text = main.name or text[main.start : main.end]
    if main.ground is Ground.REPEATED_WORD:  # brandt77 is Brandt, but Zorg Brandt may be someone else.
        is_complete = " " not in text[start:end] and len({one.name for one in group} - {""}) == 1
    else:
        is_complete = main.ground is Ground.ENTITY and len(own_text.split()) > 1
    return Secret(start, end, main.label, max(one.ground for one in group), own_text if is_complete else "")
