"""A pattern's syntax tree, written as rules are."""

from collections.abc import Mapping

from rulener.language import syntax

_JOINS = {syntax.Choice: " | ", syntax.Both: " & "}
_NAMES = {syntax.Pos: "pos={}", syntax.ListRef: "@{}", syntax.EntityRef: "<{}>"}
_REPEATS = {(0, 1): "?", (0, None): "*", (1, None): "+"}


def written(node: syntax.Node, macros: Mapping[syntax.Node, str]) -> str:
    """What is inside `node` goes by a macro's name where `macros` has one for it."""

    def inner(child: syntax.Node, *bare: type) -> str:
        if syntax.children(child) and child in macros:
            return macros[child]
        needs_brackets = isinstance(child, syntax.Group) and not isinstance(child, (syntax.MacroCall, *bare))
        return f"({written(child, macros)})" if needs_brackets else written(child, macros)

    match node:
        case syntax.Text():
            return syntax.quote(node.value) + "i" * node.ignore_case
        case syntax.Expression():
            return f"/{node.source}/{'i' * node.ignore_case}{'t' * node.spans_tokens}"
        case syntax.Named():
            return _NAMES.get(type(node), "{}").format(node.name)
        case syntax.MacroCall():
            return f"{node.macro.name}({', '.join(inner(item, syntax.Group) for item in node.items[1:])})"
        case syntax.Group():
            return _JOINS.get(type(node), " ").join(inner(item, syntax.Sequence, syntax.Both) for item in node.items)
        case syntax.OneToken():
            return f"[{inner(node.body, syntax.Group)}]"
        case syntax.Not():
            return f"!{inner(node.body)}"
        case syntax.Repeat():
            bounds = node.least if node.least == node.most else f"{node.least},{node.most or ''}"
            return inner(node.body) + _REPEATS.get((node.least, node.most), f"{{{bounds}}}")
        case syntax.Label():
            clauses = ", ".join(clause.written for clause in node.clauses)
            return f"{node.name}({inner(node.body, syntax.Group)}{'; ' * bool(clauses)}{clauses})"
        case syntax.Part():
            return f"{node.name}:{inner(node.body)}"
        case syntax.Look():
            return f"(?{'<' * node.behind}{'!' if node.negative else '='} {inner(node.body, syntax.Group)})"
    return "..."
