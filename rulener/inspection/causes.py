"""The likeliest reasons why a span is no entity, in ordinary words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice

from rulener.entity import Entity
from rulener.inspection.explain import Explanation
from rulener.inspection.near_misses import NearMiss, lists_asked_for
from rulener.language.ruleset import NameList
from rulener.text.forms import folding

_MOST_CAUSES = 3
_MOST_CUES = 3
_ONE_TYPO = 0.8  # difflib's ratio for one wrong letter in five
_PLAIN = folding(ignore_case=True, ignore_accents=True)


def likely_causes(
    explanation: Explanation, first: int, after: int, label: str | None, misses: Sequence[NearMiss]
) -> list[str]:
    """Whole sentences, the likeliest first. `misses` are the span's near misses."""
    asked = _MissedSpan(explanation, first, after, label, misses)
    if causes := [*asked.lost(), *asked.taken()]:
        return causes[:1]
    causes = [*asked.misspelt(), *asked.unused(), *asked.in_pieces(), *asked.without_cue()]
    hints = [*asked.one_test_away()]
    return [*causes, *hints, *([] if causes else asked.unlisted(is_only_cause=not hints))][:_MOST_CAUSES]


class _MissedSpan:
    def __init__(
        self, explanation: Explanation, first: int, after: int, label: str | None, misses: Sequence[NearMiss]
    ) -> None:
        self._explanation, self._tokens, self._label, self._misses = explanation, (first, after), label, misses
        self._rules = explanation.engine.rules
        self._start, self._end = explanation.document.span(first, after)
        self._name = " ".join(explanation.text_of(first, after).split())
        rules = (rule for rule in self._rules.rules.values() if not (rule.is_veto or rule.fact))
        wanted = Counter[str]()  # A list that rules leave out more often than they ask for it holds no names.
        for name, weight in (pair for rule in rules for pair in lists_asked_for(rule.pattern, label)):
            wanted[name] += weight
        hits = explanation.list_hits.get(self._tokens, ())
        self._name_lists = [name for name, weight in wanted.items() if weight >= 0]
        self._on, self._left_out = (
            [one for one in hits if one in self._name_lists],
            [one for one in hits if wanted[one] < 0],
        )
        self._within = [one for one in explanation.entities if one.start <= self._start and self._end <= one.end]

    def lost(self) -> Iterator[str]:
        """Where an entity stands, which of a pack's rules lost to it is of little interest."""
        exact = (one for one in self._explanation.candidates if (one.first, one.after) == self._tokens)
        losers = [one for one in exact if one.loss and self._label in (None, one.label)]
        for one in ([one for one in losers if one.rule.pack is None] or ([] if self._within else losers))[:1]:
            yield f"The rule `{one.rule.name}` matches it as {one.label}, but that match is dropped: {one.loss}."

    def taken(self) -> Iterator[str]:
        for entity in self._within:
            relation = "already" if (entity.start, entity.end) == (self._start, self._end) else "part of"
            yield f"It is {relation} [{entity.text}]({entity.label}) from {entity.rule}, and entities never overlap."

    def misspelt(self) -> Iterator[str]:
        """Each other spelling is tried in the name's place, so that what is said of it is true."""
        for spelling, listed in self._spellings():
            if entity := self._found_as(spelling):
                yield f'{_difference(self._name, spelling)}: written "{spelling}", it would be {entity.label}.' + (
                    f" The option `{_option(self._name, spelling)}` on @{listed.name} would allow that."
                    if listed and listed.pack is None
                    else ""
                )
                return

    def _spellings(self) -> Iterator[tuple[str, NameList | None]]:
        name, plain, lists = self._name, _PLAIN(self._name), [self._rules.lists[one] for one in self._name_lists]
        found: dict[str, NameList | None] = {}
        for listed in sorted(lists, key=lambda one: one.pack is not None):
            for entry in listed.names:
                if len(entry) == len(name) and _PLAIN(entry) == plain:
                    found.setdefault(entry, listed)
        if name[0].islower() or (name.isupper() and " " in name):  # One word in capitals is an acronym.
            found.setdefault(name.title(), None)
        elif (last := name.split()[-1]).islower():
            found.setdefault(name.removesuffix(last) + last.capitalize(), None)
        for listed in lists:  # A pack's lists are so long that any word is near one of their entries.
            for entry in get_close_matches(name, listed.names, 1, _ONE_TYPO) if listed.pack is None else ():
                found.setdefault(entry, listed)
        return (pair for pair in found.items() if pair[0] != name)

    def _found_as(self, spelling: str) -> Entity | None:
        text, span = self._explanation.document.text, (self._start, self._start + len(spelling))
        entities = self._explanation.engine.tag(text[: self._start] + spelling + text[self._end :])
        return next(
            (one for one in entities if (one.start, one.end) == span and self._label in (None, one.label)), None
        )

    def unused(self) -> Iterator[str]:
        used = {reference.name for reference in self._rules.references}
        for listed in self._rules.lists.values():
            if listed.pack is None and listed.name not in used and self._name in listed.names:
                yield f"It is on @{listed.name}, but no rule uses that list."

    def in_pieces(self) -> Iterator[str]:
        if inside := [one for one in self._explanation.entities if one.start < self._end and self._start < one.end]:
            found = " and ".join(f"[{one.text}]({one.label})" for one in inside)
            yield f"No rule takes these words together; they are found as {found}."

    def without_cue(self) -> Iterator[str]:
        fitting = [miss for miss in self._misses if miss.cue]
        if name := next((one for miss in fitting for one in miss.lists if one in self._on), None):
            yield f"It is on @{name}, but that list needs a cue: {_cues(one for one in fitting if name in one.lists)}."

    def one_test_away(self) -> Iterator[str]:
        """Of the user's own rules."""
        own = [miss for miss in self._misses if miss.rule.pack is None]
        for miss in islice((one for one in own if one.excluded_by), 1):
            yield f"It is on @{miss.excluded_by}, whose words the rule `{miss.rule.name}` leaves out."
        for miss in islice((one for one in own if one.misfit), 1):
            yield f"The rule `{miss.rule.name}` nearly fits, but {miss.misfit}."
        for miss in islice((one for one in own if one.cue and not one.lists), 1):
            yield f"The rule `{miss.rule.name}` would mark it as {miss.label}, but needs {miss.cue}."
        if not self._on and (lists := dict.fromkeys(f"@{one.missing_from}" for one in own if one.missing_from)):
            yield f"It is not on your list {' or '.join(islice(lists, _MOST_CUES))}."

    def unlisted(self, is_only_cause: bool) -> Iterator[str]:
        cues = _cues(miss for miss in self._misses if miss.cue and miss.rule.pack)
        if self._on:
            state = f"is on @{self._on[0]}, but that is not enough here"
        elif self._left_out:
            state = f"is on @{self._left_out[0]}, whose words are not taken for names"
        else:
            state = f"{'has no capital and ' * self._name.islower()}is on no list of names"
        if cues or is_only_cause:
            yield f"It {state}. It needs a cue: {cues}." if cues else f"It {state}. No rule fits it."


def _cues(misses: Iterable[NearMiss]) -> str:
    return ", or ".join(islice(dict.fromkeys(miss.cue for miss in misses), _MOST_CUES))


def _difference(name: str, spelling: str) -> str:
    if name.casefold() != spelling.casefold():
        return "Its accents differ" if _PLAIN(name) == _PLAIN(spelling) else "It may have a typo"
    return (
        "It has no capital" if name.islower() else "It is all in capitals" if name.isupper() else "Its capitals differ"
    )


def _option(name: str, spelling: str) -> str:
    if name.casefold() == spelling.casefold():
        return "ignore case"
    return "ignore accents" if _PLAIN(name) == _PLAIN(spelling) else "fuzzy"
