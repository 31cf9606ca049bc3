"""From the patterns of spaCy's EntityRuler to rules. This needs no spaCy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from rulener.corpus.documents import rule_label
from rulener.corpus.writers import to_json
from rulener.errors import RuleError, RulenerError
from rulener.integrations.pattern_forms import (
    Filling,
    Form,
    Slot,
    by_other_slots,
    most_varied,
    partner_tables,
    variants,
)
from rulener.integrations.rule_file import RuleFile, is_plain
from rulener.integrations.token_patterns import Item, Run, TokenPattern, Unconvertible, Words, convert_tokens
from rulener.language import limits
from rulener.language.files import Files
from rulener.language.resolve import Source, resolve
from rulener.text.forms import spaced, spelling, without_accents

_MOST_PLAIN_RULES = 100
_MOST_EXACT_RULES = 1_000
_ENTITY_TEST = re.compile(r"[( !]<([A-Z_][A-Z0-9_]*)>")


class Remark(NamedTuple):
    number: int
    """The line of the pattern."""
    reason: str
    is_left_out: bool = False


class _Pattern(NamedTuple):
    line: int
    label: str
    id: str
    items: list[Item]

    @property
    def is_phrase(self) -> bool:
        return all(isinstance(item, Words) for item in self.items)

    @property
    def may_overlap_itself(self) -> bool:
        first = self.items[0]
        if not isinstance(first, TokenPattern) or first.looks_ahead:
            return len(self.items) > 1 and any(isinstance(item, TokenPattern) and item.is_wide for item in self.items)
        return len(self.items) > 1 or first.repeat.startswith("{")


@dataclass
class Conversion:
    rules: str = ""
    list_files: dict[str, str] = field(default_factory=dict)
    """The text of each file that is to stand beside the rules, by its name."""
    remarks: list[Remark] = field(default_factory=list)
    converted: int = 0


def convert(
    records: Iterable[tuple[int, Any]], stem: str | None = None, *, ignore_case: bool = False, own_tokens: bool = False
) -> Conversion:
    """With a `stem` for their names, long lists and those with ids go into files. `ignore_case` is for phrases."""
    patterns, remarks, left_out, renamed = [], [], [], set()
    for line, record in records:
        notes: list[str] = []
        try:
            patterns.append(pattern := _pattern(line, record, ignore_case, notes))
        except Unconvertible as error:
            remarks.append(Remark(line, f"not converted: {error}", is_left_out=True))
            left_out.append(f"# Not converted ({' '.join(str(error).split())}): {to_json(record)}")
            continue
        if pattern.label != record["label"] and record["label"] not in renamed:
            renamed.add(record["label"])
            notes.append(f"the label {record['label']!r} became {pattern.label}")
        remarks += (Remark(line, note) for note in dict.fromkeys(notes))
    if overlapping := [pattern.line for pattern in patterns if pattern.may_overlap_itself]:
        others = f" (or of {len(overlapping) - 1:,} other patterns)" * (len(overlapping) > 1)
        reason = "another may win than in spaCy, as rules count co-owner as one token and AT&T as three"
        remarks.append(Remark(overlapping[0], f"where matches of this pattern{others} overlap, {reason}"))
    writer = _Writer(patterns, RuleFile(stem, own_tokens))
    if not own_tokens and len(writer.file.rules) + len(writer.file.macros) > _MOST_EXACT_RULES:
        reason = f"with over {_MOST_EXACT_RULES:,} different rules, they cut text as rules do and not as spaCy does"
        remarks.append(Remark(patterns[0].line, reason))
        writer = _Writer(patterns, RuleFile(stem, own_tokens=True))
    file = writer.file
    rules = file.text(left_out, second_phase=writer.has_shorter_matches and not file.own_tokens)
    if errors := _errors(rules, file.files):
        advice = "name the output with -o, so that lists can stand for them" if stem is None else "split the file"
        raise RulenerError(f"these patterns are too many for one set of rules ({errors[0].reason}); {advice}")
    return Conversion(rules, file.files, sorted(remarks + writer.remarks), len(patterns))


def _pattern(line: int, record: Any, ignore_case: bool, notes: list[str]) -> _Pattern:
    if not isinstance(record, dict) or not isinstance(record.get("label"), str) or not record.get("pattern"):
        raise Unconvertible('a pattern needs a "label" and a "pattern"')
    label, pattern = rule_label(without_accents(record["label"])), record["pattern"]
    if not re.fullmatch("[A-Z][A-Z0-9_]*", label):
        raise Unconvertible(f"a label has the letters A to Z, digits and _, unlike {record['label']!r:.40}")
    if not isinstance(pattern, str | list):
        raise Unconvertible("a pattern is a string or a list of tokens")
    items: list[Item] = [Words((pattern,), ignore_case)] if isinstance(pattern, str) else convert_tokens(pattern, notes)
    lengths = [[len(spaced(word)) for word in item.choices] for item in items if isinstance(item, Words)]
    if not all(map(all, lengths)) or sum(map(max, lengths)) + len(lengths) - 1 > limits.ENTRY_CHARACTERS:
        raise Unconvertible(f"a phrase has 1 to {limits.ENTRY_CHARACTERS:,} characters")
    for item in items:
        if not isinstance(item, Words) and (reason := _mistake_in(item)):
            raise Unconvertible(reason)
        if isinstance(item, TokenPattern) and _ENTITY_TEST.search(item.in_brackets()):
            notes.append("ENT_TYPE needs entities from an earlier component, or given_labels=")
    return _Pattern(line, label, "" if record.get("id") is None else str(record["id"]), items)


@lru_cache(maxsize=4096)
def _mistake_in(item: TokenPattern | Run | str) -> str | None:
    file = RuleFile(None, own_tokens=True)
    file.add_rule("a", "X", f"{file.written(item)} Any")
    return next((error.reason for error in _errors(file.text(), {})), None)


def _errors(rules: str, list_files: dict[str, str]) -> list[RuleError]:
    source = Source(rules, given_labels=tuple({"X", *_ENTITY_TEST.findall(rules)} - {"_"}))
    source.files = Files(frozen=True)
    source.files.texts = {source.files.locate(source.folder, name): text for name, text in list_files.items()}
    return resolve(source).errors


class _Writer:
    """Phrases go into lists. Other patterns become a rule each or, if they are many, a rule for each form."""

    def __init__(self, patterns: list[_Pattern], file: RuleFile) -> None:
        self.file = file
        self.remarks: list[Remark] = []
        self.has_shorter_matches = False
        forms: defaultdict[tuple[str, Form], list[Filling]] = defaultdict(list)
        are_many = sum(len(pattern.items) > 1 or not pattern.is_phrase for pattern in patterns) > _MOST_PLAIN_RULES
        for pattern in patterns:
            items = [file.written(item) for item in pattern.items]
            found = variants(items) if are_many or pattern.is_phrase else None
            if found and all(phrases if are_many else len(form) == 1 for form, phrases in found):
                for form, phrases in found:
                    forms[pattern.label, form].append(Filling(phrases, pattern.id, pattern.line))
            else:
                self._add_rule(pattern.label, items, pattern.id, pattern.line)
        for (label, form), fillings in forms.items():
            self._add_form(label, form, fillings)

    def _add_rule(self, label: str, items: list[Words | str], own_id: str, line: int) -> None:
        self.has_shorter_matches |= any(str(item)[-1] in "?*+}" for item in items)
        name = self.file.add_rule(own_id or label, label, " ".join(map(str, items)))
        if own_id:
            self.remarks.append(Remark(line, f"the id {own_id!r:.60} is kept only as the name of the rule, {name}"))

    def _add_form(self, label: str, form: Form, fillings: list[Filling]) -> None:
        slots = [item for item in form if isinstance(item, Slot)]
        key = most_varied(fillings)
        wanted = label + "_any_case" * slots[key].ignore_case + "_names"
        self.has_shorter_matches |= any(str(item)[-1] in "?*+}" for item in form) or _has_prefixes(fillings)
        if groups := by_other_slots(fillings, key):
            for own in groups.values():
                name = self._add_list(wanted, own, key, slots[key])
                items = _filled(form, [*_words(slots, own[0])[:key], f"@{name}", *_words(slots, own[0])[key + 1 :]])
                self.file.add_rule(name, label, " ".join(map(str, items)))
            return
        by_has_id: dict[bool, list[Filling]] = defaultdict(list)
        for filling in _spelt_alike(fillings):
            cells = [*filling.phrases, filling.id]
            if self.file.stem is not None and is_plain(cells) and not re.search("[|=]", "".join(cells)):
                by_has_id[bool(filling.id)].append(filling)
            else:
                self._add_rule(label, _filled(form, _words(slots, filling)), filling.id, filling.line)
        for own in by_has_id.values():
            self._add_with_partners(label, form, own, key, wanted)

    def _add_list(self, wanted: str, fillings: list[Filling], slot: int, kind: Slot) -> str:
        name, lost = self.file.add_list(wanted, [(one.phrases[slot], one.id) for one in fillings], kind.ignore_case)
        if lost:
            why = "ids need a list file, so name the output with -o"
            why = why if self.file.stem is None else "a spreadsheet would run the phrase or its id as a formula"
            line = next(filling.line for filling in fillings if filling.id)
            self.remarks.append(Remark(line, f"ids left out of {name}: {lost:,}; {why}"))
        return name

    def _add_with_partners(self, label: str, form: Form, fillings: list[Filling], key: int, wanted: str) -> None:
        """A list for each slot, and a condition that the phrases which matched are of one pattern."""
        slots = [item for item in form if isinstance(item, Slot)]
        without_ids = [filling._replace(id="") for filling in fillings]
        others = {n: self._add_list(f"{label}_part", without_ids, n, slot) for n, slot in enumerate(slots) if n != key}
        partners = ' + "+" + '.join(f"part_{n + 1}.name" for n in others)
        for rows in partner_tables(fillings, key):
            name, _ = self.file.add_list(wanted, rows, slots[key].ignore_case, "partners")
            items = _filled(form, [f"part_{n + 1}:@{others.get(n, name)}" for n in range(len(slots))])
            found = f"lookup(part_{key + 1}.partners, {partners})"
            clauses = f"id = {found}, if id" if fillings[0].id else f"if {found}"
            self.file.add_rule(name, label, f"{' '.join(map(str, items))}; {clauses}")


def _words(slots: list[Slot], filling: Filling) -> list[Words | str]:
    return [Words((phrase,), slot.ignore_case) for slot, phrase in zip(slots, filling.phrases, strict=True)]


def _filled(form: Form, contents: Iterable[Words | str]) -> list[Words | str]:
    remaining = iter(contents)
    return [next(remaining) if isinstance(item, Slot) else item for item in form]


def _spelt_alike(fillings: list[Filling]) -> Iterator[Filling]:
    """A condition compares entries as they are listed, so `a-b` and `a - b` must be listed in one way."""
    first: dict[str, str] = {}
    for filling in fillings:
        yield filling._replace(phrases=tuple(first.setdefault(spelling(phrase), phrase) for phrase in filling.phrases))


def _has_prefixes(fillings: list[Filling]) -> bool:
    phrases = {spelling(filling.phrases[-1]) for filling in fillings}
    return any(phrase[: gap.start()] in phrases for phrase in phrases for gap in re.finditer(" ", phrase))
