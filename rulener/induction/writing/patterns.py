"""A learned rule in the rule language and in English, under a name that says what it does."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from math import inf

from rulener.induction.proposal import WORDS, ProposedRule, Stage
from rulener.induction.search.pool import Condition
from rulener.induction.search.rules import ScoredRule
from rulener.induction.search.shapes import ANY, MEMORIES, PartKind, ShapePart
from rulener.induction.search.word_classes import Position, TokenTest, WordClasses, word_test
from rulener.induction.table import Versions, versions
from rulener.induction.writing.definitions import renamed, unused
from rulener.language.ruleset import RuleSet
from rulener.language.syntax import ANY_LABEL
from rulener.text.forms import without_accents

_LONGEST_NAME = 32
# For the list at each position: what the rule is called, and what the list is.
_SLOTS = {
    Position.BEFORE: ("after_cue", "cue_before"),
    Position.FIRST: ("by_first_word", "first_word"),
    Position.MIDDLE: ("across_link", "link"),
    Position.LAST: ("by_last_word", "last_word"),
    Position.AFTER: ("before_cue", "cue_after"),
    Position.APPOSITION: ("by_description", "description"),
}
_SIDES = {Position.BEFORE: "after", Position.AFTER: "before"}
_NEGATIONS = {"is ": "is not ", "has a ": "has no ", "has an ": "has no ", "can seldom ": "can "}
_MARKS = {",": "comma", "(": "bracket", ")": "bracket", '"': "quote", "'": "quote", ":": "colon", "-": "dash"}


def names(name: str, label: str, held_out: Versions, is_gold: bool) -> ProposedRule:
    source = f"the corpus marks as {label}" if is_gold else f"are spelt and used like the known {label} names"
    rule = ProposedRule(name, label, Stage.NAMES, f"{label}(@{name})", sorted(held_out[-1]), f"names of {label}")
    return rule.changed(description=f"The names that {source}.", held_out=held_out)


def false_names(name: str, held_out: Versions) -> ProposedRule:
    rule = ProposedRule(name, ANY_LABEL, Stage.MAIN, f"{ANY_LABEL}(@{name})", sorted(held_out[-1]), "not names")
    description = f"These are not names, although the rules found them: {WORDS}."
    return rule.changed(description=description, held_out=held_out, options="", is_veto=True)


def switch_off(names: Collection[str], rules: RuleSet) -> ProposedRule:
    labels = sorted({label for name in names for label in rules.rules[name].labels})
    label, (first, *others) = labels[0] if len(labels) == 1 else ANY_LABEL, sorted(names)
    subject = f"The pack's rules for {', '.join(labels)} are" if others else f"The pack's rule {first} is"
    rule = ProposedRule(
        _as_name("without", "pack" if others else first), label, Stage.MAIN, "", sorted(names), "without"
    )
    return rule.changed(description=f"{subject} switched off, having done more harm than good on this corpus.")


def memories(label: str, classes: WordClasses, macro: Callable[[str], str], taken: set[str]) -> Iterator[ProposedRule]:
    """Raw text cannot show that a person is named again by a part of the name, so that is taken for granted."""
    for stage, title, source in ((Stage.MEMORY, "again", "found"), (Stage.ECHO, "guess_again", "guessed")):
        name = unused([_as_name(label, title)], taken)
        pattern = f"{label}({macro('apart')}(@{name}, {classes.name_word.pattern}))"
        rule = ProposedRule(name, label, stage, pattern, [], f"seen {label} partial", gain=inf)
        yield rule.changed(description=f"All or part of a {label} name that was {source} elsewhere in the document.")


def _as_name(*parts: str) -> str:
    words = re.findall(r"[^\W_]+", without_accents("_".join(parts)).lower())
    return "_".join(word for word, _ in groupby(words))


class RuleWriter:
    """`macro` writes the name of a shipped macro."""

    def __init__(self, rule: ScoredRule, classes: WordClasses, macro: Callable[[str], str]) -> None:
        self.rule, self.classes, self.macro = rule, classes, macro
        self.shape, label, self.conditions, self.slot = rule.template
        self.label, self.kinds = classes.table.labels[label], [part.kind for part in self.shape]

    def written(self, stage: Stage, taken: set[str], memory_options: str = "") -> ProposedRule:
        """A rule of the stage `MAIN` is a veto."""
        rule, slot, is_veto = self.rule, self.slot, stage is Stage.MAIN
        kind = "ending" if slot and slot.letters else _SLOTS[slot.position][1] if slot else "seen"
        held_out: Versions = ()
        if slot and rule.words is not None and rule.is_listed is not None:
            held_out = versions([self.classes.values[slot.letters][0][word] for word in rule.words], rule.is_listed)
        name = unused(self._names("not" * is_veto, held_out[-1] if held_out else []), taken)
        self._is_one_word = is_one_word = bool(
            slot
            and not slot.letters
            and len(held_out[-1]) == 1
            and held_out[self.classes.table.held_out] == held_out[-1]
        )
        has_list = (slot and not is_one_word) or self.kinds[0] in MEMORIES
        plain = _as_name("not" * is_veto, self.label, kind)
        # A second list of the kind goes by its best word.
        others = [_as_name(plain, word) for word in (held_out[-1] if held_out else ()) if word.isalpha()][:1]
        list_name = unused([plain, *others], taken) if has_list else ""
        own = word_test(held_out[-1][0]).pattern if is_one_word else f"@{list_name}"
        blank = f"{{{'suffix' if slot and slot.letters else 'word'}}}"
        # Decisions know a rule by its family, which must not depend on the names that the seed has taken.
        family = "veto " * is_veto + renamed(self._pattern(blank), lambda one: re.sub(r"^shapes\.|_\d+$", "", one))
        sentence = re.sub(r"\b([Aa]) (?=[AEIO][A-Z_])", r"\1n ", self._sentence())
        sentence = f"No {self.label} is {sentence[0].lower()}{sentence[1:]}" if is_veto else sentence
        written = ProposedRule(name, self.label, stage, self._pattern(own), [], family, is_veto=is_veto)
        written = written.changed(
            description=f"{sentence[0].upper()}{sentence[1:]}.", list_name=list_name, gain=rule.score
        )
        if self.kinds[0] in MEMORIES:
            source = f"seen {self.label}{' partial' * (self.kinds[0] is PartKind.SEEN_IN_PART)}"
            return written.changed(family=source, options=memory_options)
        if slot is None:
            return written
        return written.changed(words=held_out[-1], held_out=held_out, options="prefixes any" if slot.letters else None)

    def _at(self, own: str) -> dict[Position, list[Condition]]:
        """The conditions at each position, with `own` as the test for the rule's list."""
        at: dict[Position, list[Condition]] = {position: [] for position in Position}
        if slot := self.slot:
            test = TokenTest(own, predicate=f"ends in {WORDS}") if slot.letters else TokenTest(own, WORDS)
            at[slot.position].append(Condition(slot.position, test))
        for condition in sorted(self.conditions, key=lambda one: one.is_negated):
            at[condition.position].append(condition)
        return at

    def _edges(
        self, at: dict[Position, list[Condition]]
    ) -> Iterator[tuple[ShapePart, list[Condition], list[Condition]]]:
        """Each part with the conditions on its first token and on its last."""
        for number, part in enumerate(self.shape):
            first = at[Position.FIRST] if number == 0 else at[Position.MIDDLE] if number < len(self.shape) - 1 else []
            last = at[Position.LAST] if number == len(self.shape) - 1 else []
            is_spelt = any(one.test.pattern.startswith('"') for one in first + last)
            if part.kind is PartKind.TOKEN and is_spelt and not self.classes.has_capitals:
                part = part._replace(word=ANY)  # that the word is uncommon then goes without saying
            if part.kind is PartKind.ENTITY:
                said = [one for one in first + last if one.test.pattern.startswith("[<") and not one.is_negated]
                part = part._replace(word=min(one.test for one in said) if said else TokenTest("[<_>]", "a name"))
                first, last = ([one for one in edge if one not in said] for edge in (first, last))
            yield part, first, last

    def _pattern(self, own: str) -> str:
        at, macro = self._at(own), self.macro
        body = [self._part(part, first, last, at[Position.LENGTH], own) for part, first, last in self._edges(at)]
        before = self._context(at[Position.SECOND_BEFORE], at[Position.BEFORE], "not_after")
        before += [macro("mid_sentence") if one.is_negated else "^" for one in at[Position.OPENING]]
        after = self._context(at[Position.SECOND_AFTER], at[Position.AFTER], "not_before")
        after += ["$"] * len(at[Position.CLOSING])
        after += [f"{macro('apposition')}({own}, @{self.classes.function_word})"] * len(at[Position.APPOSITION])
        return " ".join([*before, f"{self.label}({' '.join(body)})", *reversed(after)])

    def _part(
        self, part: ShapePart, first: list[Condition], last: list[Condition], length: list[Condition], own: str
    ) -> str:
        if part.kind is PartKind.TOKEN:
            return _token(first + last, part.word)
        if part.kind is PartKind.HYPHEN:
            return self.macro("hyphen")
        if part.kind in (PartKind.RUN, PartKind.JOINED):
            name = "term" if not length else "single" if length[0].is_negated else length[0].test.pattern
            name = "linked_" * part.is_linked + ("joined" if part.kind is PartKind.JOINED else name)
            link = self.classes.link
            body = f"{self.macro(name)}({part.word.pattern}{f', {link.pattern}' if link and part.is_linked else ''})"
        else:
            body = own if part.kind in MEMORIES else _bare(part.word.pattern)
        starts, ends = (
            [f"{self.macro(n)}({_token(edge)})"] * bool(edge) for n, edge in (("starts", first), ("ends", last))
        )
        return " ".join([*starts, body, *ends])

    def _context(self, far: list[Condition], near: list[Condition], negation: str) -> list[str]:
        """From the outside in. What must not be there may be the end of the text too, so that takes a macro."""
        if near and near[0].is_negated:
            return [f"{self.macro(negation)}({' | '.join(one.test.pattern for one in near)})"]
        return [_token(own) for own in (far, near) if own]

    def _sentence(self) -> str:
        at = self._at('"' * self._is_one_word)
        parts = [self._part_in_words(part, first, last, at[Position.LENGTH]) for part, first, last in self._edges(at)]
        clauses = [", then ".join(parts)]
        for far, near, side in (
            (Position.SECOND_BEFORE, Position.BEFORE, "after"),
            (Position.SECOND_AFTER, Position.AFTER, "before"),
        ):
            if at[near] and at[near][0].is_negated:
                clauses.append(f"not {side} {' or '.join(one.test.phrase for one in at[near])}")
            elif at[near]:
                words = [_in_words(at[position]) for position in sorted((far, near)) if at[position]]
                clauses.append(f"{side} {' and then '.join(words)}")
        clauses += [f"{'not ' * one.is_negated}at the start of a sentence" for one in at[Position.OPENING]]
        clauses += ["at the end of a sentence"] * len(at[Position.CLOSING])
        clauses += [f"described after a comma as {WORDS}"] * len(at[Position.APPOSITION])
        return ", ".join(clauses) + f", becomes {self.label}" * (self.kinds == [PartKind.ENTITY])

    def _part_in_words(
        self, part: ShapePart, first: list[Condition], last: list[Condition], length: list[Condition]
    ) -> str:
        if part.kind is PartKind.TOKEN:
            return _in_words([*[Condition(Position.FIRST, part.word)] * (part.word != ANY), *first, *last])
        words = part.word.phrase
        size = length[0].test.phrase if length else "a run of"
        subject = {
            PartKind.HYPHEN: "a hyphen",
            PartKind.ENTITY: words,
            PartKind.RUN: f"a single {words[:-1]}" if length and length[0].is_negated else f"{size} {words}",
            PartKind.JOINED: f"a run of {words} and names",
            PartKind.SEEN: f"a {self.label} name from elsewhere in the document",
            PartKind.SEEN_IN_PART: f"all or part of a {self.label} name from elsewhere in the document",
        }[part.kind] + " (links allowed)" * part.is_linked
        if length and length[0].is_negated:
            return subject + f" that {_predicates(first + last)}" * bool(first + last)
        edges = [_edge_in_words(edge, own) for edge, own in (("first", first), ("last", last)) if own]
        return " ".join(
            [subject, (" and " if len({one[:5] == "whose" for one in edges}) < 2 else ", ").join(edges)]
        ).strip()

    def _names(self, prefix: str, words: Sequence[str]) -> list[str]:
        """What it does to which spans, and by what: `per_after_cue`, `disease_extended`. The plainest comes first."""
        kinds, reasons = self.kinds, list(self._reasons(words))
        if kinds[0] in MEMORIES:
            action = "again" if kinds[0] is PartKind.SEEN else "in_part"
        elif PartKind.HYPHEN in kinds:
            action = "hyphenated"
        elif PartKind.JOINED in kinds or kinds.count(PartKind.ENTITY) == 2:
            action = "joined"
        else:
            action = "relabelled" if kinds == [PartKind.ENTITY] else "extended" * (PartKind.ENTITY in kinds)
        is_plain = action in ("again", "in_part", "hyphenated")
        wanted = [_as_name(prefix, self.label, action, reason) for reason in [""] * is_plain + reasons]
        wanted += [_as_name(prefix, self.label, reason) for reason in reasons]
        return [name for name in wanted if len(name) <= _LONGEST_NAME] + [
            _as_name(prefix, self.label, action or "words")
        ]

    def _reasons(self, words: Sequence[str]) -> Iterator[str]:
        if slot := self.slot:
            yield from ["by_ending" if slot.letters else _SLOTS[slot.position][0]] * (len(words) > 1)
            # A second rule of the kind goes by its best word.
            how = "ending" if slot.letters else _SIDES.get(slot.position, "with")
            yield from [f"{how}_{_MARKS.get(word, word)}" for word in words if word.isalpha() or word in _MARKS][:1]
        for position, test, is_negated in self.conditions:
            title = _MARKS.get(test.title, test.title)
            if is_negated or position > Position.SECOND_AFTER:
                continue
            if position in (Position.SECOND_BEFORE, Position.SECOND_AFTER):
                yield "in_series" if title == self.label else "in_context"
            elif position in _SIDES or title not in (self.label, "name"):
                yield f"{_SIDES.get(position, 'with')}_{title if _as_name(title) else 'mark'}"
        others = [(at, part) for at, part in enumerate(self.shape) if part.kind is not PartKind.ENTITY]
        if others and PartKind.ENTITY in self.kinds:
            yield "rightward" if others[0][0] else "leftward"
        yield from (f"of_{part.word.title}" for _, part in others if part.word != ANY)


def _token(conditions: Sequence[Condition], base: TokenTest = ANY) -> str:
    tests = [base.pattern] * (base != ANY) + ["!" * one.is_negated + one.test.pattern for one in conditions]
    if len(tests) <= 1 and not any(one.is_negated for one in conditions):
        return tests[0] if tests else base.pattern
    return f"[{' & '.join(map(_bare, tests))}]"


def _bare(test: str) -> str:
    return re.sub(r"^(!?)\[(.*)\]$", r"\1\2", test)


def _in_words(conditions: Sequence[Condition]) -> str:
    """One token. Those conditions that it must pass come first."""
    head = next((one for one in conditions if one.test.phrase and not one.is_negated), None)
    others = [one for one in conditions if one is not head]
    return (head.test if head else ANY).phrase + f" that {_predicates(others)}" * bool(others)


def _edge_in_words(edge: str, conditions: Sequence[Condition]) -> str:
    (_, test, is_negated), *others = conditions
    if not others and edge == "last" and test.predicate.startswith("ends in"):
        return f"ending in {WORDS}"
    if others or not test.phrase:
        return f"whose {edge} word {_predicates(conditions)}"
    return f"{'not ' * is_negated}{'starting' if edge == 'first' else 'ending'} with {test.phrase}"


def _predicates(conditions: Sequence[Condition]) -> str:
    def predicate(test: TokenTest, is_negated: bool) -> str:
        words = test.predicate or f"is {test.phrase}"
        for wanted, unwanted in _NEGATIONS.items() if is_negated else ():
            if words.startswith(wanted):
                return unwanted + words.removeprefix(wanted)
        return words

    return " and ".join(predicate(one.test, one.is_negated) for one in conditions)
