"""The rule file that `convert` writes, and the lists beside it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

from rulener.corpus.writers import spreadsheet_text
from rulener.integrations import token_edges
from rulener.integrations.token_patterns import Item, Run, TokenPattern, Words
from rulener.language.mistakes import KEYWORDS
from rulener.language.syntax import quote

MOST_ENTRIES_INLINE = 50
_HEADING = """\
# Converted from spaCy EntityRuler patterns. Unlike those, rules match over a line break or a double space,
# and know none of a language's exceptions, such as the dot of "Mr." or the two tokens of "don't"."""
_TAKEN = re.findall(r"(?m)^(?:let|list) (\w+)", f"{token_edges.EDGES}\n{token_edges.TOKEN}")


class RuleFile:
    """With `own_tokens`, the rules cut text as all rules do; otherwise as spaCy does."""

    def __init__(self, stem: str | None, own_tokens: bool) -> None:
        self.stem, self.own_tokens = stem, own_tokens
        self.files: dict[str, str] = {}
        self.rules: dict[str, str] = {}
        self.macros: dict[str, str] = {}
        self._lists: list[str] = []
        self._written: dict[TokenPattern, str] = {}
        self._names = {kind: Counter([*KEYWORDS, *_TAKEN * (kind != "rule")]) for kind in ("rule", "list", "let")}

    def new_name(self, kind: str, wanted: str) -> str:
        names = self._names[kind]
        name = re.sub("[^a-z0-9]+", "_", wanted.lower()).strip("_")[:60]
        name = base = name if name[:1].isalpha() else f"id_{name}"
        while names[name]:
            names[base] += 1
            name = f"{base}_{names[base]}"
        names[name] += 1
        return name

    def written(self, item: Item) -> Words | str:
        """An item as a rule has it. Fixed words stay as they are, since they may go into a list."""
        if isinstance(item, Run):
            return str(item) if self.own_tokens else f"({item._replace(repeat='')} edge){item.repeat}"
        if not isinstance(item, TokenPattern):
            return item
        bare = item._replace(repeat="", anchor="", looks_ahead=False)
        if bare not in self._written:
            self._written[bare] = name = self.new_name("let", item.name)
            self.macros[name] = item.in_brackets() if self.own_tokens else f"({' | '.join(item.branches())}) edge"
        if item.looks_ahead:
            return f"{item.anchor}(?= {self._written[bare]}{' after' * (not self.own_tokens)})"
        body = item.anchor + self._written[bare]
        return f"({body}){item.repeat}" if item.anchor and item.repeat else body + item.repeat

    def add_rule(self, wanted: str, label: str, pattern: str) -> str:
        name = self.new_name("rule", wanted)
        self.rules[name] = f"{label}({pattern})" if self.own_tokens else f"start {label}({pattern}) end"
        return name

    def add_list(
        self, wanted: str, rows: Sequence[tuple[str, str]], ignore_case: bool, column: str = "id"
    ) -> tuple[str, int]:
        """Each row has a name and its `column`. Gives the list's name, and how many rows lost their column."""
        name, sources, inline = self.new_name("list", wanted), [], rows
        if self.stem is not None and (len(rows) > MOST_ENTRIES_INLINE or any(row[1] for row in rows)):
            # What a spreadsheet would run as a formula stays in the rule file.
            inline = [row for row in rows if not is_plain(row)]
            csv.writer(table := io.StringIO()).writerows([("name", column), *dict.fromkeys(filter(is_plain, rows))])
            self.files[file := f"{self.stem}.{name}.csv"] = table.getvalue()
            sources.append(quote(file))
        if inline:
            lines = (f"  {quote(text)},\n" for text in dict.fromkeys(row[0] for row in inline))
            sources.append(f"[\n{''.join(lines)}]")
        options = " ignore case" * ignore_case + " pieces" * self.own_tokens
        self._lists.append(f"list {name} = {', '.join(sources)}{options}")
        return name, sum(bool(row[1]) for row in inline)

    def text(self, comments: Sequence[str] = (), *, second_phase: bool = False) -> str:
        sections = [[_HEADING], self._lists, [f"rule {name}: {rule}" for name, rule in self.rules.items()], comments]
        if second_phase:
            again = (f"rule {self.new_name('rule', f'{name}_shorter')}: {rule}" for name, rule in self.rules.items())
            why = "# Where a rule's longest match lost to another, spaCy goes on to its shorter ones."
            sections.append([why, "phase shorter", *again])
        sections.append([f"let {name} = {pattern}" for name, pattern in self.macros.items()])
        if not self.own_tokens:
            sections.append([token_edges.EDGES, *[token_edges.TOKEN] * bool(self.macros)])
        return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def is_plain(cells: Sequence[str]) -> bool:
    return all(spreadsheet_text(cell) == cell for cell in cells)
