"""From the text after a label's `;`, or in a fact's brackets, to its values and conditions."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from rulener.errors import Place, RuleError
from rulener.language import limits, syntax
from rulener.language.mistakes import clause_mistake


@cache
def _grammar() -> Lark:
    source = Path(__file__).with_name("clauses.lark").read_text("utf-8")
    return Lark(source, parser="lalr", propagate_positions=True)


class ClauseParser:
    def __init__(self, text: str, place_at: Callable[[int, int], Place]) -> None:
        self.text, self.place_at = text, place_at

    def clauses(self) -> tuple[syntax.Clause, ...]:
        if len(self.text) > limits.CLAUSE_CHARACTERS:
            reason = f"the values and conditions have more than {limits.CLAUSE_CHARACTERS:,} characters"
            raise RuleError(reason, self.place_at(0, 1))
        try:
            return tuple(map(self._clause, _grammar().parse(self.text).children))
        except UnexpectedCharacters as error:
            raise self._mistake(error.pos_in_stream or 0, error.allowed) from None
        except UnexpectedToken as error:
            at = len(self.text) if error.token.type == "$END" else error.token.start_pos
            raise self._mistake(at, error.accepts or error.expected) from None

    def _mistake(self, at: int, expected: set[str]) -> RuleError:
        return RuleError(clause_mistake(self.text[at:], expected), self.place_at(at, 1))

    def _place(self, token: Token) -> Place:
        return self.place_at(token.start_pos or 0, len(token))

    def _clause(self, tree: Any) -> syntax.Clause:
        head, body = tree.children
        written = re.sub(r"\s*\n\s*", " ", self.text[tree.meta.start_pos : tree.meta.end_pos])
        name = str(head) if tree.data == "value" else None
        return syntax.Clause(self._place(head), name, self._expression(body, head, 0), written)

    def _expression(self, tree: Any, clause: Token, depth: int) -> syntax.Node:
        if isinstance(tree, Token):
            if tree.type == "LIST":
                return syntax.ListRef(self._place(tree), tree[1:])
            if tree.type == "NAME":
                return syntax.Variable(self._place(tree), str(tree))
            return syntax.Constant(self._place(tree), syntax.unquote(tree) if tree.type == "STRING" else Decimal(tree))
        if depth > limits.CLAUSE_NESTING:
            raise RuleError(f"the expression nests more than {limits.CLAUSE_NESTING} deep", self._place(clause))
        head, *rest = tree.children
        if tree.data == "field":
            return syntax.Field(self._place(rest[0]), str(rest[0]), syntax.Variable(self._place(head), str(head)))
        if tree.data == "previous":
            return syntax.Previous(self._place(head), head.partition("(")[2][:-1].strip(), rest[0] and str(rest[0]))
        inner = rest if tree.data in ("call", "unary") else tree.children[::2]
        operands = tuple([self._expression(child, clause, depth + 1) for child in inner])
        if tree.data == "call":
            return syntax.Call(self._place(head), operands, str(head))
        operators = [head] if tree.data == "unary" else rest[::2]
        return syntax.Operation(self._place(operators[0]), operands, tuple(map(str, operators)))
