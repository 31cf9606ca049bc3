"""What the rules find to hide in one text."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from operator import attrgetter, itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import regex

from rulener.engine import Engine
from rulener.entity import Entity
from rulener.labels import Kind, kind_of
from rulener.language import syntax
from rulener.language.ruleset import RuleSet
from rulener.redaction.engines import REDACTION_PHASE

PERSON, SOME_NAME, HANDLE = "PER", "NAME", "HANDLE"
_NEVER_HIDDEN = frozenset({"MONEY", "NUMBER", "PERCENT", "TIME", "HEADING"})
_MEASURED = frozenset({"MONEY", "PERCENT", "TIME"})
_GUESSED_FROM_FIGURES = frozenset({"ID", "ADDRESS", "POSTCODE"})

_FIGURES_OF_A_DAY = re.compile(r"(?<!\d)(?:\d\d?|\d{5,})(?!\d)")
_ISO_DAY = re.compile(r"[\dX]{4}-[\dX]{2}-\d\d")
_WORDS = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?", regex.DOTALL)
_WITHIN_A_NAME = re.compile(r"[ \u00a0]?[-‐‑'’_]?[ \u00a0]?")


class Ground(IntEnum):
    """Why a span is hidden. Where spans overlap, the surer one gives the label."""

    WEAK_GUESS = 0
    GUESS = 1
    REPEATED_WORD = 2
    REMEMBERED = 3
    """An entity that a pack found only because the document has the name elsewhere."""
    ENTITY = 4
    CHOSEN = 5
    """The user listed it, or hid it in a review."""


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    ground: Ground
    reason: str
    is_sure: bool = False
    """A title, a form's label or the user says that this is a name."""
    name: str = ""
    """Whom or what it stands for, where that is not its whole text."""


Veto = tuple[int, int, str]
"""A span, and the label that the user's rules forbid there."""


def find_secrets(engine: Engine, text: str, keep: Collection[str]) -> tuple[list[Secret], list[Veto]]:
    """In no order, and they may overlap. A model only adds to what the rules found."""
    document = engine.analyse(text)
    if engine not in _roles:
        _roles[engine] = _roles_of_rules(engine)
    entities, roles = document.entities, _roles[engine]
    if engine.model:
        entities = sorted({*entities, *engine.model.complete(document, engine.matcher)})
    secrets = [
        Secret(one.start, one.end, one.label, *(roles.get(one.rule) or (Ground.ENTITY, "the model")))
        for one in entities
        if one.label not in keep and _tells(one)
    ]
    vetoes = sorted(document.own_vetoes())
    guesses = [fact for fact in document.facts if fact.rule in roles and fact.label not in keep]
    kept = [entity for entity in entities if entity.label in keep] if guesses and keep else []
    amounts = [entity for entity in entities if entity.label in _MEASURED] if guesses else []
    for fact in guesses:
        is_explained = fact.label != PERSON and _lies_in(fact, kept)
        if not (is_explained or (fact.label in _GUESSED_FROM_FIGURES and _lies_in(fact, amounts))):
            secret = Secret(fact.start, fact.end, fact.label, *roles[fact.rule])
            if not (vetoes and is_vetoed(secret, vetoes)):
                secrets.append(secret)
    return secrets, vetoes


_roles: WeakKeyDictionary[Engine, dict[str, tuple[Ground, str, bool]]] = WeakKeyDictionary()


def _roles_of_rules(engine: Engine) -> dict[str, tuple[Ground, str, bool]]:
    """How each rule's finds count. A guess declares that with the value `sure` or `weak`."""
    roles = {}
    for name, rule in engine.rules.rules.items():
        if rule.fact and rule.phase == REDACTION_PHASE:
            ground = Ground.WEAK_GUESS if "weak" in rule.value_names else Ground.GUESS
            roles[name] = ground, f"guess {name}", "sure" in rule.value_names
        elif not rule.fact:
            is_remembered = rule.pack is not None and _remembers(rule.pattern, engine.rules)
            roles[name] = Ground.REMEMBERED if is_remembered else Ground.ENTITY, f"rule {name}", rule.pack is None
    return roles


def _remembers(pattern: syntax.Node, rules: RuleSet) -> bool:
    """Whether it looks for an entry of a `seen` list, and not just for its absence."""
    if isinstance(pattern, syntax.ListRef):
        return bool(rules.lists[pattern.name].memories)
    parts = () if isinstance(pattern, syntax.Not | syntax.Look) else syntax.children(pattern)
    return any(_remembers(part, rules) for part in parts)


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


def is_vetoed(secret: Secret, vetoes: list[Veto]) -> bool:
    """The vetoes are in order. One that marks several tokens is there once from each of them on."""
    after = bisect_right(vetoes, (secret.start + 1,))
    first = bisect_right(vetoes, (vetoes[after - 1][0],), hi=after) if after else 0
    return any(end >= secret.end and label in (secret.label, syntax.ANY_LABEL) for _, end, label in vetoes[first:after])


def merged(secrets: Iterable[Secret], text: str) -> list[Secret]:
    """By start. Those that overlap become one, and so does a guessed word with the name beside it."""
    groups: list[list[Secret]] = []
    end = 0
    for secret in sorted(secrets):
        if groups and secret.start < end:
            groups[-1].append(secret)
        else:
            groups.append([secret])
        end = max(end, secret.end)
    whole: list[Secret] = []
    for group in groups:
        secret = _as_one(group, text) if len(group) > 1 else group[0]
        if whole and _WITHIN_A_NAME.fullmatch(text, whole[-1].end, secret.start) and _go_together(whole[-1], secret):
            secret = _as_one([whole.pop(), secret], text)
        whole.append(secret)
    return whole


def _go_together(first: Secret, second: Secret) -> bool:
    if kind_of(first.label) is Kind.VALUE or kind_of(second.label) is Kind.VALUE:
        may_join = first.label == second.label == "ADDRESS"
    else:
        may_join = SOME_NAME in (first.label, second.label) or first.label == second.label == PERSON
    return may_join and min(first.ground, second.ground) < Ground.REMEMBERED


def _as_one(group: list[Secret], text: str) -> Secret:
    start, end = group[0].start, max(secret.end for secret in group)
    main = max(group, key=_precedence)
    if kind_of(main.label) not in (Kind.VALUE, Kind.PERSON, Kind.OWN):
        # A pack may take a person for a place or a company.
        people = [one for one in group if one.label == PERSON and one.start <= main.start and main.end <= one.end]
        main = people[0] if people else main
    own_text = main.name or text[main.start : main.end]
    if main.ground is Ground.REPEATED_WORD:  # brandt77 is Brandt, but Zorg Brandt may be someone else.
        is_complete = " " not in text[start:end] and len({one.name for one in group} - {""}) == 1
    else:
        is_complete = main.ground >= Ground.REMEMBERED and len(own_text.split()) > 1
    surest = max(group, key=lambda one: (one.is_sure, one.ground is not Ground.REPEATED_WORD, one.ground))
    ground = max(one.ground for one in group)
    return Secret(start, end, main.label, ground, surest.reason, surest.is_sure, own_text if is_complete else "")


def _precedence(secret: Secret) -> tuple[bool, int, bool, Ground, bool]:
    is_handle = secret.label == HANDLE  # A pack takes the handle Matt for a first name.
    return secret.label != SOME_NAME, secret.end - secret.start, is_handle, secret.ground, secret.label != "ID"


def is_value(secret: Secret) -> bool:
    """Whether it is a number, a date or an address, and no name."""
    return kind_of(secret.label) is Kind.VALUE


def outside(secret: Secret, spans: list[tuple[int, int]], text: str) -> Iterator[Secret]:
    """What is left of a secret without these spans, which are in order and do not overlap."""
    at, position = bisect_right(spans, secret.start, key=itemgetter(1)), secret.start
    if at == len(spans) or spans[at][0] >= secret.end:
        yield secret
        return
    while position < secret.end:
        start, end = spans[at] if at < len(spans) else (secret.end, secret.end)
        if words := _WORDS.search(text, position, max(position, min(start, secret.end))):
            yield secret._replace(start=words.start(), end=words.end(), name="")
        position, at = end, at + 1


def blanked(text: str, secrets: Iterable[Secret]) -> str:
    """The text with spaces for these secrets, which are in order."""
    pieces: list[str] = []
    position = 0
    for secret in secrets:
        pieces += text[position : secret.start], " " * (secret.end - secret.start)
        position = secret.end
    return "".join([*pieces, text[position:]])
