"""From the patterns of spaCy's EntityRuler to rules. This needs no spaCy."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulener.corpus.documents import rule_label
from rulener.corpus.writers import spreadsheet_text, to_json
from rulener.integrations.token_patterns import Unconvertible, Words, convert_tokens
from rulener.language import limits
from rulener.language.mistakes import KEYWORDS
from rulener.language.resolve import Source, resolve
from rulener.language.syntax import quote
from rulener.text.forms import spaced, without_accents

MOST_ENTRIES_INLINE = 50


class Remark(NamedTuple):
    number: int
    """The line of the pattern."""
    reason: str
    is_left_out: bool = False


class _Entry(NamedTuple):
    name: str
    id: str
    number: int


@dataclass
class Conversion:
    rules: str = ""
    list_files: dict[str, str] = field(default_factory=dict)
    """The text of each file that is to stand beside the rules, by its name."""
    remarks: list[Remark] = field(default_factory=list)
    converted: int = 0


def convert(records: Iterable[tuple[int, Any]], stem: str | None = None, *, ignore_case: bool = False) -> Conversion:
    """With a `stem` for their names, long lists and those with ids go into files. `ignore_case` is for phrases."""
    converter = _Converter(stem, ignore_case)
    for number, record in records:
        try:
            converter.add(number, record)
        except Unconvertible as error:
            converter.result.remarks.append(Remark(number, f"not converted: {error}", is_left_out=True))
            converter.left_out.append(f"# Not converted ({' '.join(str(error).split())}): {to_json(record)}")
        else:
            converter.result.converted += 1
    return converter.finish()


class _Converter:
    def __init__(self, stem: str | None, ignore_case: bool) -> None:
        self.stem, self.ignore_case = stem, ignore_case
        self.result = Conversion()
        self.lists: defaultdict[tuple[str, bool], list[_Entry]] = defaultdict(list)
        self.rules: list[str] = []
        self.left_out: list[str] = []
        self.renamed: set[str] = set()
        self.names = Counter[str](KEYWORDS)

    def add(self, number: int, record: Any) -> None:
        if not isinstance(record, dict) or not isinstance(record.get("label"), str) or not record.get("pattern"):
            raise Unconvertible('a pattern needs a "label" and a "pattern"')
        label, pattern, notes = rule_label(without_accents(record["label"])), record["pattern"], list[str]()
        own_id = "" if record.get("id") is None else str(record["id"])
        if not re.fullmatch("[A-Z][A-Z0-9_]*", label):
            raise Unconvertible(f"a label has the letters A to Z, digits and _, unlike {record['label']!r:.40}")
        if not isinstance(pattern, str | list):
            raise Unconvertible("a pattern is a string or a list of tokens")
        items = [Words(pattern, self.ignore_case)] if isinstance(pattern, str) else convert_tokens(pattern, notes)
        if len(items) == 1 and isinstance(words := items[0], Words):
            if not 0 < len(name := spaced(words.text)) <= limits.ENTRY_CHARACTERS:
                raise Unconvertible(f"a phrase has 1 to {limits.ENTRY_CHARACTERS:,} characters")
            self.lists[label, words.ignore_case].append(_Entry(name, own_id, number))
        else:
            self._add_rule(label, " ".join(map(str, items)), own_id, notes)
        if label != record["label"] and record["label"] not in self.renamed:
            self.renamed.add(record["label"])
            notes.append(f"the label {record['label']!r} became {label}")
        self.result.remarks += (Remark(number, note) for note in dict.fromkeys(notes))

    def _add_rule(self, label: str, pattern: str, own_id: str, notes: list[str]) -> None:
        wanted = tuple(sorted({"X", *re.findall(r"\[<([A-Z][A-Z0-9_]*)>\]", pattern)}))
        if errors := resolve(Source(f"rule a: {label}({pattern})", given_labels=wanted)).errors:
            raise Unconvertible(errors[0].reason)
        name = self._new_name(own_id or label)
        self.rules.append(f"rule {name}: {label}({pattern})")
        if own_id:
            notes.append(f"the id {own_id!r:.60} is kept only as the name of the rule, {name}")
        if re.search(r"\[!?<[A-Z_0-9]+>\]", pattern):
            notes.append("ENT_TYPE needs entities from an earlier component, or given_labels=")

    def _new_name(self, wanted: str) -> str:
        name = re.sub("[^a-z0-9]+", "_", wanted.lower()).strip("_")[:60]
        name = base = name if name[:1].isalpha() else f"id_{name}"
        while self.names[name]:
            self.names[base] += 1
            name = f"{base}_{self.names[base]}"
        self.names[name] += 1
        return name

    def finish(self) -> Conversion:
        sections = ["# Converted from spaCy EntityRuler patterns."]
        for (label, ignore_case), entries in self.lists.items():
            name = self._new_name(label + "_any_case" * ignore_case + "_names")
            sources = ", ".join(self._sources(name, entries))
            sections.append(f"list {name} = {sources}{' ignore case' * ignore_case}\nrule {name}: {label}(@{name})")
        sections += ("\n".join(lines) for lines in (self.rules, self.left_out) if lines)
        self.result.rules = "\n\n".join(sections) + "\n"
        self.result.remarks.sort()
        return self.result

    def _sources(self, name: str, entries: list[_Entry]) -> list[str]:
        sources, inline = [], entries
        if self.stem is not None and (len(entries) > MOST_ENTRIES_INLINE or any(entry.id for entry in entries)):
            # What a spreadsheet would run as a formula stays in the rule file.
            inline = [entry for entry in entries if not _is_plain(entry)]
            csv.writer(table := io.StringIO()).writerows([("name", "id"), *(e[:2] for e in entries if _is_plain(e))])
            self.result.list_files[file := f"{self.stem}.{name}.csv"] = table.getvalue()
            sources.append(quote(file))
        if with_id := [entry for entry in inline if entry.id]:
            why = "ids need a list file, so name the output with -o"
            why = why if self.stem is None else "a spreadsheet would run the phrase or its id as a formula"
            self.result.remarks.append(Remark(with_id[0].number, f"ids left out of {name}: {len(with_id):,}; {why}"))
        if inline:
            lines = (f"  {quote(text)},\n" for text in dict.fromkeys(entry.name for entry in inline))
            sources.append(f"[\n{''.join(lines)}]")
        return sources


def _is_plain(entry: _Entry) -> bool:
    return all(spreadsheet_text(cell) == cell for cell in (entry.name, entry.id))
