"""Where the name at the cursor is defined, and what it stands for."""

import posixpath
import re

from rulener.editor.clauses import FUNCTIONS, function_help
from rulener.editor.cursor import Cursor
from rulener.editor.open_file import OpenFile
from rulener.errors import Place, RulenerError
from rulener.inspection.subject import given_lists
from rulener.inspection.writing import written
from rulener.language import syntax
from rulener.language.imports import Scope
from rulener.language.names import macro_name
from rulener.language.packs import PACK_FILE
from rulener.language.ruleset import Macro, NameList, Rule

ITEMS_SHOWN = 10
_MOST_CHARACTERS = 1_000


def definitions(open_file: OpenFile, line: int, column: int) -> list[Place]:
    """A label is defined by each rule that makes it."""
    cursor, files = open_file.cursor(line, column), open_file.source.files
    if cursor.kind == "string":
        path = files.locate(open_file.folder, cursor.text.strip('"').replace("\\\\", "\\"))
    elif cursor.follows("import"):
        pack, _, extra = cursor.text.partition(".")
        try:
            path = files.locate(files.pack_folder(pack) or files.packs_folder, f"{extra or PACK_FILE}.rules")
        except RulenerError:  # It is declared twice, which the diagnostics say.
            return []
    else:
        return [item.place for item in _named(open_file, cursor)]
    return [Place(path, 1, 1, length=0)] if files.exists(path) else []


def describe(open_file: OpenFile, line: int, column: int) -> str | None:
    """In Markdown. What comes from the user's files stands in a code block."""
    cursor = open_file.cursor(line, column)
    if cursor.rule is not None and cursor.text in FUNCTIONS and cursor.after.lstrip().startswith("("):
        return "`{}`: {}".format(*function_help(cursor.text))
    match _named(open_file, cursor):
        case [NameList() as names]:
            heading = f"list `{names.name}`: {size_of(names)}"
            if names.name in given_lists(open_file.source):
                heading += ", and those that the application gives"
            origins = [f"# {posixpath.basename(file)}" for file in names.files[:ITEMS_SHOWN]]
            return heading + _code([*origins, *_first([*map(syntax.quote, names.names[: ITEMS_SHOWN + 1])])])
        case [Macro() as macro]:
            others = {other.pattern: name for name, other in open_file.rules.macros.items()}
            return f"macro `{macro.name}{parameters_of(macro)}`" + _code(
                [written(macro.pattern, others)[:_MOST_CHARACTERS]]
            )
        case [Rule(), *_] as rules:
            return "made by" + _code(_first([f"rule {rule.name}" for rule in rules]))
    return None


def parameters_of(macro: Macro) -> str:
    return f"({', '.join(macro.parameters)})" if macro.parameters else ""


def size_of(names: NameList) -> str:
    sources = (memory.source for memory in names.memories)
    seen = [f"seen {'.'.join(filter(None, [source.label, source.part]))}" for source in sources]
    count = f"{len(names.names):,} {'entry' if len(names.names) == 1 else 'entries'}"
    return ", ".join(([count] if names.names or not seen else []) + seen)


def _named(open_file: OpenFile, cursor: Cursor) -> list[NameList | Macro | Rule]:
    rules, name = open_file.rules, cursor.text.removeprefix("@").rstrip(".")
    if cursor.kind != "name" or cursor.after.lstrip().startswith(":"):  # a part or a rule may have a macro's name
        return []
    if cursor.rule is not None and name not in rules.labels:  # Here only an entity's value is defined elsewhere.
        value = name if cursor.before.endswith(").") else name.partition(".")[2]
        return [rule for rule in rules.rules.values() if rule.has_clauses and value in rule.value_names]
    if (label := name.partition(".")[0]) in rules.labels | rules.fact_labels:
        return [rule for rule in rules.rules.values() if label in (*rule.labels, rule.fact) and not rule.is_veto]
    scope = Scope(open_file.pack, open_file.folder)
    found: NameList | Macro | None = rules.lists.get(scope.qualify(name))
    if not (cursor.text.startswith("@") or cursor.follows("list")):
        found = None if name in cursor.parameters else rules.macros.get(macro_name(name, scope, rules.macros))
    return [found] if found else []


def _first(lines: list[str]) -> list[str]:
    return lines[:ITEMS_SHOWN] + ["# ..."] * (len(lines) > ITEMS_SHOWN)


def _code(lines: list[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"\n\n{fence}rulener\n{text}\n{fence}" if text else ""
