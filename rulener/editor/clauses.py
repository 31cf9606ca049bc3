"""The names that values and conditions can use at the cursor."""

import re
from collections.abc import Iterator
from inspect import getdoc, signature

from rulener.editor.open_file import OpenFile
from rulener.language import syntax
from rulener.language.functions import BUILT_IN
from rulener.language.imports import Scope
from rulener.language.names import macro_name

FUNCTIONS = (*BUILT_IN, "previous")
_PART = re.compile(r"(\w+)\s*:\s*(?=(\([^()]*\)|\[[^\]]*\]|\S*))")


def parts(open_file: OpenFile, rule: str) -> dict[str, set[str]]:
    """The parts in a half-typed rule and in its macros, each with the names that can follow its dot."""
    rules, scope = open_file.rules, Scope(open_file.pack, open_file.folder)
    pattern = re.sub(r"^[^:=]*[:=]", "", rule)

    def with_macros(text: str) -> list[syntax.Node]:
        macros = (
            rules.macros.get(macro_name(name, scope, rules.macros)) for name in re.findall(r"(?<![@\w])[\w.]+", text)
        )
        return syntax.walk(*(macro.pattern for macro in macros if macro))

    def fields(nodes: list[syntax.Node], text: str = "") -> Iterator[str]:
        lists = [node.name for node in nodes if isinstance(node, syntax.ListRef)]
        for name in [*lists, *map(scope.qualify, re.findall(r"@([\w.]+)", text))]:
            yield from rules.lists[name].column_keys or () if name in rules.lists else ()
        if "<" in text or any(isinstance(node, syntax.EntityRef) for node in nodes):
            yield from rules.value_names

    in_macros = (node for node in with_macros(pattern) if isinstance(node, syntax.Part))
    found = {node.name: set(fields(syntax.walk(node))) for node in in_macros}
    return found | {name: set(fields(with_macros(body), body)) for name, body in _PART.findall(pattern)}


def function_help(name: str) -> tuple[str, str]:
    """How a built-in function is called, and the first line of what it does."""
    if name == "previous":
        return "previous(LABEL)", "The nearest entity with that label before this one, from an earlier phase."
    function = BUILT_IN[name].load(name)
    return f"{name}({', '.join(signature(function).parameters)})", (getdoc(function) or "").partition("\n")[0]
