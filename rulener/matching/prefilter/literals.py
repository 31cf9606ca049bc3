"""The literals of which every match of a rule set holds one, and how far around each a rule can see.

Distances are counted in small words: those that follow white space and start with a letter that is no capital. So
`Cap+` and `Number` have no width, however many tokens they take.
"""

from collections.abc import Iterable
from functools import cache
from math import inf
from string import digits
from typing import NamedTuple

from rulener.language import syntax
from rulener.language.limits import MATCH_TOKENS
from rulener.language.regexes import guessed_frequency, outline
from rulener.language.ruleset import NameList, Rule, RuleSet
from rulener.matching.automaton.token_tests import could_pass_on_a_mark, is_phrase
from rulener.matching.gazetteer.fuzzy import SHORTEST_FUZZY_ENTRY
from rulener.matching.prefilter.skeleton import folded
from rulener.text.forms import spaced, spelling

# An entry takes about 350 bytes in the automaton. A longer list has most of a text's names, and would gain little.
MOST_ENTRIES = 300_000
_ENTRIES_SAMPLED = 200
_NEVER_SMALL = ("Cap", "Number", "Punct")


class Fragment(NamedTuple):
    """Text to scan for. A space at either end says that a word starts or ends there."""

    text: str
    ignore_case: bool


class Reach(NamedTuple):
    before: float = 0
    after: float = 0


Literal = Fragment | NameList
_Needs = dict[Literal | str, Reach]
"""A match holds one of these literals, or an entity with one of these labels, so far from its own ends."""


class Unfit(Exception):
    """What keeps a rule set from being prefiltered."""

    def __init__(self, rule: Rule, reason: str) -> None:
        self.rule, self.reason = rule, reason


class _Summary(NamedTuple):
    width: float
    needs: _Needs | None = None


def _merge(into: _Needs, needs: _Needs, before: float = 0, after: float = 0) -> _Needs:
    for needed, reach in needs.items():
        known = into.get(needed, Reach())
        into[needed] = Reach(max(known.before, reach.before + before), max(known.after, reach.after + after))
    return into


def _either(options: list[_Summary]) -> _Summary:
    width, needs = max(option.width for option in options), _Needs()
    for option in options:
        if option.needs is None:
            return _Summary(width)
        _merge(needs, option.needs)
    return _Summary(width, needs)


def _words_in(texts: Iterable[str]) -> int:
    return max((spelling(spaced(text)).count(" ") + 1 for text in texts), default=0)


def affix_width(names: NameList) -> int:
    return _words_in(names.options.prefixes) + _words_in(names.options.suffixes)


def _says_something(text: str) -> bool:
    return any(folded(character, True).strip() for character in text)


def _of_fragments(width: float, texts: Iterable[str], ignore_case: bool, inner: float = 0) -> _Summary:
    needs: _Needs = {Fragment(text, ignore_case): Reach(inner, inner) for text in texts}
    is_usable = needs and all(_says_something(one.text) for one in needs if isinstance(one, Fragment))
    return _Summary(width, needs if is_usable else None)


class _Analyser:
    """Takes the phases in order, as what a rule can see depends on the entities that earlier ones make."""

    def __init__(self, rules: RuleSet) -> None:
        self._lists = rules.lists
        self._list_width = cache(self._width_of_list)
        self._list_frequency = cache(self._frequency_of_list)
        self._entities: dict[str, tuple[float, float]] = {}  # the width and the frequency of each label
        # A full stop is one by the words on both sides of it, and by the abbreviation that it may be in.
        self._sentence_margin = 1 + max((self._list_width(name) for name in rules.abbreviations), default=0)

    def end_phase(self, summaries: Iterable[tuple[Rule, _Summary]]) -> None:
        for rule, summary in summaries:
            for label in (*rule.labels, syntax.ANY_LABEL) if rule.labels and not rule.is_veto else ():
                width, frequency = self._entities.get(label, (0, 0))
                self._entities[label] = max(width, summary.width), frequency + self._frequency(summary.needs or {})

    def of_rule(self, rule: Rule) -> tuple[_Summary, float]:
        """Its match, and how much further its look-arounds and anchors see."""
        nodes = syntax.walk(rule.pattern)
        for node in nodes:
            if isinstance(node, syntax.Pos):
                raise Unfit(rule, "tests a part of speech")
            if isinstance(node, syntax.ListRef) and any(one.source.partial for one in self._lists[node.name].memories):
                raise Unfit(rule, f"uses @{node.name}, and `partial` needs all the words of a document")
        # A gap stops where the rest would match at any length, so the limit on a match is no help to what follows it.
        gaps = sum(isinstance(node, syntax.Gap) for node in nodes)
        loops = [node for node in nodes if isinstance(node, syntax.Repeat) and node.most is None]
        is_limited = not gaps or (gaps == 1 and not any(self._summary(loop, inf).width for loop in loops))
        return self._summary(rule.pattern, MATCH_TOKENS if is_limited else inf), self._margin(nodes)

    def _margin(self, nodes: list[syntax.Node]) -> float:
        looks = sum(self._summary(node.body, inf).width + 1 for node in nodes if isinstance(node, syntax.Look))
        bracketed = syntax.walk(*(node for node in nodes if isinstance(node, syntax.OneToken)))
        within = max((self._summary(node, inf).width for node in bracketed if is_phrase(node)), default=0)
        tests = (node for node in nodes if isinstance(node, syntax.OneToken) or not syntax.children(node))
        # Anchors and gaps count among the tests that could pass on a mark.
        return looks + within + self._sentence_margin * any(map(could_pass_on_a_mark, tests))

    def _summary(self, node: syntax.Node, longest: float) -> _Summary:
        """`longest` is the width of what has no bound of its own."""
        inner = [self._summary(child, longest) for child in syntax.children(node)]
        match node:
            case syntax.Text():
                words = _words_in([node.value])
                return _of_fragments(words, [f" {spaced(node.value)} "], node.ignore_case, words - 1)
            case syntax.ListRef():
                return _Summary(self._list_width(node.name), self._list_needs(self._lists[node.name]))
            case syntax.Expression():
                texts, spaces = outline(node)
                return _of_fragments(spaces + 1, texts, node.ignore_case, spaces)
            case syntax.Shape(name="Number"):
                return _of_fragments(0, digits, False)
            case syntax.Shape():
                return _Summary(node.name not in _NEVER_SMALL)
            case syntax.EntityRef():
                return self._entity(node.name)
            case syntax.Gap():
                return _Summary(longest)
            case syntax.Anchor():
                return _Summary(0)
            case syntax.Look():  # The margin covers the way from its literal to its position.
                return _Summary(0, None if node.negative else inner[0].needs)
            case syntax.Sequence():
                return self._sequence(inner)
            case syntax.Choice():
                return _either(inner)
            case syntax.Both():
                usable = [one.needs for one in inner if one.needs is not None]
                return _Summary(min(one.width for one in inner), min(usable, key=self._frequency, default=None))
            case syntax.Not():
                return _Summary(1)
            case syntax.OneToken():
                return _Summary(min(1, inner[0].width), inner[0].needs)
            case syntax.Repeat():  # Its first turn has the literal.
                width, needs = inner[0]
                whole = width and node.most != 0 and width * (node.most or longest)
                return _Summary(whole, _merge({}, needs, 0, whole) if node.least and needs is not None else None)
            case syntax.Label() if node.name in self._entities and not isinstance(node, syntax.FactLabel):
                return _either([inner[0], self._entity(node.name)])
        return inner[0]

    def _entity(self, label: str) -> _Summary:
        return _Summary(self._entities.get(label, (0, 0))[0], {label: Reach()})

    def _sequence(self, items: list[_Summary]) -> _Summary:
        widths = [item.width for item in items]
        usable = [(self._frequency(item.needs), at) for at, item in enumerate(items) if item.needs is not None]
        if not usable:
            return _Summary(sum(widths))
        at = min(usable)[1]
        before = sum(widths[:at]) + (at > 0)  # The item may itself start with a small word.
        return _Summary(sum(widths), _merge({}, items[at].needs or {}, before, sum(widths[at + 1 :])))

    def _frequency(self, needs: _Needs) -> float:
        return sum(map(self._frequency_of, needs))

    def _frequency_of(self, needed: Literal | str) -> float:
        if isinstance(needed, NameList):
            return self._list_frequency(needed)
        return self._entities.get(needed, (0, 0))[1] if isinstance(needed, str) else guessed_frequency(needed.text)

    def _frequency_of_list(self, names: NameList) -> float:
        step = len(names.names) // _ENTRIES_SAMPLED + 1
        halves = SHORTEST_FUZZY_ENTRY if names.options.fuzzy else inf
        keys = (name[: len(name) // 2] if len(name) >= halves else name for name in names.names[::step])
        return step * sum(map(guessed_frequency, keys))

    def _width_of_list(self, name: str) -> float:
        names = self._lists[name]
        if names.memories or len(names.names) > MOST_ENTRIES:
            return MATCH_TOKENS
        return max((key.count(" ") + 1 for key in names.spellings()), default=0) + affix_width(names)

    def _list_needs(self, names: NameList) -> _Needs | None:
        return None if names.memories or len(names.names) > MOST_ENTRIES else {names: Reach()}


def _why_not(rule: Rule, rules: RuleSet) -> str:
    for names in (rules.lists[node.name] for node in syntax.walk(rule.pattern) if isinstance(node, syntax.ListRef)):
        if names.memories:
            return f"looks for @{names.name}, whose entries differ from one document to the next"
        if len(names.names) > MOST_ENTRIES:
            return f"looks for @{names.name}, which has more than {MOST_ENTRIES:,} entries"
    return "can match without any string, list entry, number or entity"


def find_literals(rules: RuleSet) -> dict[Literal, Reach]:
    """Raises Unfit for the first rule that could match anywhere."""
    analyser, phases, veto_width = _Analyser(rules), [], 0.0
    entries: dict[NameList, int] = {}
    for own in rules.phases.values():
        phase = []
        for rule in own:
            summary, margin = analyser.of_rule(rule)
            phase.append((rule, summary, margin))
            if summary.needs is None and not rule.is_veto:
                raise Unfit(rule, _why_not(rule, rules))
            entries |= {names: len(names.names) for names in summary.needs or () if isinstance(names, NameList)}
            if sum(entries.values()) > MOST_ENTRIES:
                raise Unfit(rule, f"takes the entries to look for past {MOST_ENTRIES:,}")
            if summary.needs is None:  # A veto counts only where it covers a candidate.
                veto_width = max(veto_width, summary.width + margin + 1)
        analyser.end_phase((rule, summary) for rule, summary, _ in phase)
        phases.append(phase)
    found: _Needs = {}
    for phase in reversed(phases):  # What later rules see around an entity is added to the rules that make it.
        later = {label: reach for label, reach in found.items() if isinstance(label, str)}
        for rule, summary, margin in phase:
            around = [later.get(label, Reach()) for label in (*rule.labels, syntax.ANY_LABEL)]
            before, after = (max(veto_width, *side) for side in zip(*around, strict=True))
            _merge(found, summary.needs or {}, margin + before, margin + after)
    return {literal: reach for literal, reach in found.items() if not isinstance(literal, str)}
