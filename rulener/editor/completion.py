"""The names that fit at the cursor."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from rulener.editor.clauses import FUNCTIONS, function_help, parts
from rulener.editor.cursor import Cursor
from rulener.editor.navigation import parameters_of, size_of
from rulener.editor.open_file import OpenFile
from rulener.errors import Place, RuleError
from rulener.language import syntax
from rulener.language.expressions import WORDS
from rulener.language.files import Files
from rulener.language.imports import Importer
from rulener.language.mistakes import KEYWORDS
from rulener.language.packs import MACRO_LIBRARY, pack_names
from rulener.text.tokens import SHAPES

_LIST_OPTIONS = ("ignore case", "ignore accents", "fuzzy", "pieces", "suffixes", "prefixes")


class Suggestion(NamedTuple):
    text: str
    kind: Literal["list", "macro", "label", "test", "keyword", "pack", "phase", "function", "part", "field"]
    detail: str = ""


def complete(open_file: OpenFile, line: int, column: int) -> tuple[int, list[Suggestion]]:
    """The column from which a suggestion replaces what was typed, and the suggestions."""
    cursor = open_file.cursor(line, column, whole_word=False)
    if cursor.kind == "string" and (mark := re.search(r"\]\(([A-Z0-9_]*)$", cursor.text)):
        return cursor.start + mark.start(1), [*_labels(open_file)]
    if cursor.kind != "name":
        return column, []
    if cursor.rule is not None and re.search(r"\bprevious\s*\(\s*$", cursor.before):
        return cursor.start, [*_labels(open_file)]
    if cursor.rule is not None and (cursor.rule.startswith("example") or cursor.before.endswith(").")):
        return cursor.start, [Suggestion(name, "field") for name in sorted(open_file.rules.value_names)]
    if cursor.rule is not None:
        return cursor.start + cursor.text.rfind(".") + 1, [*_in_clauses(open_file, cursor.text, cursor.rule)]
    if cursor.text.startswith("@"):
        return cursor.start + 1, [*_lists(open_file)]
    return cursor.start, [*_names(open_file, cursor)]


def _in_clauses(open_file: OpenFile, typed: str, rule: str) -> Iterator[Suggestion]:
    known = parts(open_file, rule)
    if "." in typed:
        yield from (Suggestion(name, "field") for name in sorted(known.get(typed.partition(".")[0], ())))
    else:
        yield from (Suggestion(name, "part") for name in known)
        yield from (Suggestion(name, "function", function_help(name)[0]) for name in FUNCTIONS)
        yield from (Suggestion(name, "function") for name in open_file.source.functions)
        yield from (Suggestion(word, "keyword") for word in (*WORDS, "if", "and", "or", "not"))


def _names(open_file: OpenFile, cursor: Cursor) -> Iterator[Suggestion]:
    if cursor.follows("import"):
        yield from (Suggestion(pack, "pack") for pack in [*pack_names(), MACRO_LIBRARY])
    elif imported := re.search(r'\bimport\s*"[^"]*"\s*(as\s+(\w+\s+(without\s+[\w\s,]*)?)?)?$', cursor.before):
        if imported[3]:
            prefix, rules = imported[2].split()[0] + ".", open_file.rules
            own = (name for name in [*rules.phases, *rules.rules] if name.startswith(prefix))
            yield from (Suggestion(name.removeprefix(prefix), "phase") for name in own)
        elif imported[2] or not imported[1]:
            yield Suggestion("without" if imported[2] else "as", "keyword")
    elif imported := re.search(r"\bimport\s+([\w.]+)\s+(without\s+)?([\w.]+\s*,\s*)*$", cursor.before):
        yield from _phases_and_rules(imported[1]) if imported[2] else [Suggestion("without", "keyword")]
    elif cursor.before.rstrip().endswith("->"):
        yield from (
            Suggestion(label, "label") for label in sorted(open_file.rules.fact_labels | open_file.rules.labels)
        )
    elif cursor.follows("phase"):
        yield from (Suggestion(_as_written(phase, open_file), "phase") for phase in open_file.rules.phases)
    elif cursor.follows("list"):
        yield from _lists(open_file)
    elif cursor.follows("seen") or re.search(r"(?<!\?)<\s*$", cursor.before):
        yield from _labels(open_file)
    elif re.search(r"\blist\s+[\w.]+\s*=.*[\w\"\]]\s+$", cursor.before):
        yield from (Suggestion(option, "keyword") for option in _LIST_OPTIONS if not cursor.follows("ignore"))
        yield from (one._replace(text=f"@{one.text}") for one in _lists(open_file))
    elif not any(map(cursor.follows, ("rule", "veto", "let"))):
        yield from (Suggestion(name, "macro", "parameter") for name in cursor.parameters)
        for name, macro in open_file.rules.macros.items():
            written = _as_written(name, open_file).removeprefix(f"{MACRO_LIBRARY}.")
            yield Suggestion(written, "macro", parameters_of(macro))
        yield from (one._replace(text=f"@{one.text}") for one in _lists(open_file))
        yield from _labels(open_file)
        yield from (Suggestion(shape, "test") for shape in (*SHAPES, "LineStart", "LineEnd"))
        yield from (Suggestion(keyword, "keyword") for keyword in KEYWORDS if not cursor.before.strip())


def _phases_and_rules(pack: str) -> Iterator[Suggestion]:
    """Read afresh, as an `import` that is only half typed has imported nothing."""
    importer = Importer(Files())
    with suppress(RuleError):
        importer.import_pack(pack, Place(pack, 1, 1))
    yield from (Suggestion(phase.partition(".")[2], "phase") for phase in importer.phases if "." in phase)
    rules = (one.node for one in importer.statements if isinstance(one.node, syntax.RuleStatement))
    yield from (Suggestion(rule.name, "macro", "rule") for rule in rules)


def _lists(open_file: OpenFile) -> Iterator[Suggestion]:
    for name, names in open_file.rules.lists.items():
        yield Suggestion(_as_written(name, open_file), "list", size_of(names))


def _labels(open_file: OpenFile) -> Iterator[Suggestion]:
    return (Suggestion(label, "label") for label in sorted(open_file.rules.labels.union(open_file.rules.given_labels)))


def _as_written(name: str, open_file: OpenFile) -> str:
    return name.removeprefix(f"{open_file.pack}.") if open_file.pack else name
