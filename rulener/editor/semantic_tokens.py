"""The lexer's tokens as the protocol's semantic tokens, for editors that read no TextMate grammar."""

import re
from collections.abc import Callable

from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from rulener.editor.lexer import RulenerLexer

_KINDS = {
    Comment: "comment",
    Keyword: "keyword",
    Name.Attribute: "property",
    Name.Builtin: "macro",
    Name.Class: "type",
    Name.Constant: "enumMember",
    Name.Function: "function",
    Name.Namespace: "namespace",
    Name.Variable: "variable",
    Number: "number",
    Operator: "operator",
    String.Regex: "regexp",
    String: "string",
}
LEGEND = list(_KINDS.values())


def semantic_tokens(text: str, width: Callable[[str], int]) -> list[int]:
    """Five numbers a token, its place counted from the one before. `width` is a text's length to the editor."""
    data: list[int] = []
    lines_down = across = 0
    for _, token, piece in RulenerLexer().get_tokens_unprocessed(re.sub("\r\n?", "\n", text)):
        kind = next((number for number, wider in enumerate(_KINDS) if is_token_subtype(token, wider)), None)
        if kind is not None and piece:
            data += [lines_down, across, width(piece), kind, 0]
            lines_down = across = 0
        if "\n" in piece:
            lines_down, across = lines_down + piece.count("\n"), 0
        across += width(piece.rpartition("\n")[2])
    return data
