"""From the text of one rule file to its statements."""

import re
from bisect import bisect_right
from datetime import date
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from rulener.errors import Place, RuleError
from rulener.language import limits, syntax
from rulener.language.clause_parser import ClauseParser
from rulener.language.mistakes import KEYWORDS, misspelt_keyword, syntax_mistake
from rulener.language.syntax import unquote

_HEAD = re.compile(r"(\w+)\s+([\w.]+)")
_NAMED_TESTS = {"SHAPE": syntax.Shape, "NAME": syntax.MacroRef, "ANCHOR": syntax.Anchor}
_GROUPS = {
    "choice": syntax.Choice,
    "either": syntax.Choice,
    "sequence": syntax.Sequence,
    "both": syntax.Both,
    "call": syntax.MacroCall,
}
_SIMPLE_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


@cache
def _grammar() -> Lark:
    return Lark(Path(__file__).with_name("grammar.lark").read_text("utf-8"), parser="lalr")


@cache
def _landmarks(in_clauses: bool = False) -> re.Pattern[str]:
    """Finds keywords, brackets and the start of clauses, stepping over strings, regular expressions and comments."""
    string, regex = (_grammar().get_terminal(name).pattern.to_regexp() for name in ("STRING", "EXPRESSION"))
    keyword = rf"(?<![\w@.])(?P<keyword>{'|'.join(KEYWORDS)})\b"
    if in_clauses:  # There, a slash divides, and a value may be called `phase`.
        return re.compile("|".join([string, r'#.*|".*', rf"{keyword}(?!\s*=)", r"(?P<bracket>[()])"]))
    clauses = r"(?P<clauses>;|->(?:\s|#.*+)*+\w++(?:\s|#.*+)*+(?=\())"
    return re.compile("|".join([string, regex, r'#.*|["/].*', keyword, r"(?P<bracket>[][()])", clauses]))


def clause_spans(source: str) -> dict[int, int]:
    """Where each run of values and conditions starts, and where it ends: at its `)`, if it has one."""
    spans: dict[int, int] = {}
    position = 0 if ";" in source or "->" in source else len(source)
    while found := _landmarks().search(source, position):
        position = found.end()
        if found["clauses"]:
            start, position, depth = position + (found[0] != ";"), len(source), 1
            for inner in _landmarks(in_clauses=True).finditer(source, start):
                depth += {"(": 1, ")": -1}.get(inner["bracket"], 0)
                if inner["keyword"] or not depth:
                    position = inner.start()
                    break
            spans[start] = position
    return spans


def last_statement(source: str) -> str:
    """The source from its last keyword on, without comments, strings and regular expressions."""
    source = _blanked(source, clause_spans(source))
    start = max((found.start() for found in _landmarks().finditer(source) if found["keyword"]), default=0)
    return _landmarks().sub(lambda found: found[0] if found.lastgroup else " ", source[start:])


def _blanked(source: str, spans: dict[int, int]) -> str:
    pieces, position = [], 0
    for start, end in spans.items():
        pieces += [source[position:start], re.sub(r"\S", " ", source[start:end])]
        position = end
    return "".join([*pieces, source[position:]])


def parse(source: str, file: str) -> tuple[list[syntax.Node], list[RuleError]]:
    """The statements, and an error for each that does not parse."""
    return _Parser(source, file).statements()


class _Parser:
    def __init__(self, source: str, file: str) -> None:
        self.source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file = file
        self.lines = self.source.split("\n")
        self.line_starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self.offset = 0
        self.clause_spans = clause_spans(self.source)

    def statements(self) -> tuple[list[syntax.Node], list[RuleError]]:
        statements, errors = [], []
        source = _blanked(self.source, self.clause_spans)
        starts = [found.start() for found in _landmarks().finditer(source) if found["keyword"]]
        for start, end in pairwise([0, *starts, len(self.source)]):
            self.offset, text = start, source[start:end]
            if self.offset == 0 and all(line.lstrip()[:1] in ("", "#") for line in text.split("\n")):
                continue
            try:
                statements.append(self.statement(self.tree(text)))
            except RuleError as error:
                errors.append(error)
                if head := _HEAD.match(text):
                    statements.append(syntax.Broken(error.place, head[2], head[1]))
        return statements, errors

    def place_at(self, offset: int, length: int = 1) -> Place:
        line = bisect_right(self.line_starts, offset)
        return Place(self.file, line, offset - self.line_starts[line - 1] + 1, self.lines[line - 1], length)

    def place(self, token: Token) -> Place:
        return self.place_at(self.offset + (token.start_pos or 0), len(token))

    def open_brackets(self, text: str, end: int) -> list[re.Match[str]]:
        opened = []
        for found in _landmarks().finditer(text, 0, end):
            if found["bracket"] in ("(", "["):
                opened.append(found)
            elif found["bracket"] and opened:
                opened.pop()
            if len(opened) > limits.NESTING:
                reason = f"brackets nest more than {limits.NESTING} deep"
                raise RuleError(reason, self.place_at(self.offset + found.start()))
        return opened

    def tree(self, text: str) -> Any:
        if text.count("(") > limits.NESTING:
            self.open_brackets(text, len(text))
        try:
            return _grammar().parse(text)
        except UnexpectedCharacters as error:
            raise self.mistake(text, error.pos_in_stream or 0, error.allowed) from None
        except UnexpectedToken as error:
            at = len(text) if error.token.type == "$END" else error.token.start_pos
            raise self.mistake(text, at, error.accepts or error.expected) from None

    def mistake(self, text: str, at: int, expected: set[str]) -> RuleError:
        opened = self.open_brackets(text, at)
        bracket = (opened[-1][0], self.place_at(self.offset + opened[-1].start()).line) if opened else None
        reason = syntax_mistake(text[:at], text[at:], expected, bracket)
        offset = self.offset + at
        if offset == len(self.source) or (at == len(text) and not bracket and text.rstrip(" \t").endswith("\n")):
            offset = self.offset + len(text.rstrip())
        elif at == len(text) and text.rpartition("\n")[2].strip():
            keyword = re.split(r"\W", self.source[offset : offset + 20])[0]
            reason += f" ('{keyword}' is a keyword and starts a new statement)"
        place = self.place_at(offset)
        return RuleError(misspelt_keyword(place.source) or reason, place)

    def statement(self, tree: Any) -> syntax.Node:
        first, *rest = tree.children
        place, name = self.place(first), str(first)
        match tree.data, rest:
            case "import_file", _:
                return syntax.ImportFile(
                    place, unquote(first), self.names(rest)[0] if rest else None, self.names(rest[1:])
                )
            case "import_pack", _:
                return syntax.ImportPack(place, name, self.names(rest))
            case "list", [operator, sources, *options]:
                entries = tuple(map(self.source_of_entries, sources.children))
                return syntax.ListStatement(place, name, str(operator), entries, tuple(map(self.option, options)))
            case "macro", [*parameters, _, pattern]:
                return syntax.MacroStatement(place, name, self.pattern(pattern), self.parameters(parameters))
            case "abbreviations", _:
                return syntax.Abbreviations(place, name[1:])
            case "phase", [tentative]:
                return syntax.PhaseStatement(place, name, tentative is not None)
            case "rule", [priority, pattern, fact]:
                body = self.pattern(pattern)
                if fact:
                    label, opener = fact.children
                    body = syntax.FactLabel(self.place(label), body, str(label), self.clauses(opener))
                return syntax.RuleStatement(place, name, body, int(priority or 0), is_veto=False)
            case "veto", [pattern]:
                return syntax.RuleStatement(place, name, self.pattern(pattern), 0, is_veto=True)
        return syntax.ExampleStatement(place, unquote(first), self.day(rest[0]), tuple(map(self.expectation, rest[1:])))

    def names(self, tokens: list[Token]) -> tuple[syntax.Named, ...]:
        return tuple(syntax.Named(self.place(token), str(token)) for token in tokens)

    def parameters(self, tokens: list[Token]) -> tuple[str, ...]:
        for number, token in enumerate(tokens):
            if token in tokens[:number]:
                raise RuleError(f"there are two parameters called '{token}'", self.place(token))
            if "." in token:
                raise RuleError("a parameter's name has no dot", self.place(token))
        return tuple(map(str, tokens))

    def day(self, token: Token | None) -> str | None:
        try:
            return token and date.fromisoformat(unquote(token)).isoformat()
        except ValueError:
            assert token
            raise RuleError('this is no day; write one as "2031-03-01"', self.place(token)) from None

    def expectation(self, tree: Any) -> syntax.Expectation:
        label = tree.children[0]
        clauses = self.clauses(tree.children[1]) if tree.data == "fact" else None
        return syntax.Expectation(self.place(label), str(label), clauses)

    def clauses(self, opener: Token | None) -> tuple[syntax.Clause, ...]:
        if opener is None:
            return ()
        start = self.offset + (opener.end_pos or 0)
        text = self.source[start : self.clause_spans.get(start, start)]
        return ClauseParser(text, lambda at, length: self.place_at(start + at, length)).clauses()

    def source_of_entries(self, tree: Any) -> syntax.Node:
        first, *rest = tree.children
        place = self.place(first)
        match tree.data, rest:
            case "inline", _:
                return syntax.Inline(place, tuple(map(unquote, rest)))
            case "file", [column]:
                return syntax.File(place, unquote(first), column and unquote(column))
            case "other_list", _:
                return syntax.ListRef(place, first[1:])
            case "seen", [label, part, partial]:
                return syntax.Seen(self.place(label), str(label), part and str(part), partial is not None)
        return syntax.Given(place)

    def option(self, tree: Any) -> syntax.Option:
        first, last = tree.children[0], tree.children[-1]
        if last.type == "LIST":
            return syntax.Option(self.place(first), str(first), syntax.ListRef(self.place(last), last[1:]))
        return syntax.Option(self.place(first), " ".join(tree.children), None)

    def pattern(self, tree: Any, depth: int = 0) -> syntax.Node:
        if isinstance(tree, Token):
            return self.test(tree)
        if depth > limits.NESTING:
            raise RuleError(f"the pattern nests more than {limits.NESTING} deep", self.place_at(self.offset))
        if tree.data in _GROUPS:
            items = tuple([self.pattern(child, depth + 1) for child in tree.children])
            return _GROUPS[tree.data](items[0].place, items)
        head, tail = tree.children[0], tree.children[-1]
        if tree.data == "bracketed":  # `(a (b))+` must not be taken for `a (b)+`.
            inner = self.pattern(head, depth)
            is_call = isinstance(syntax.innermost(inner), syntax.MacroCall)
            return syntax.Sequence(inner.place, (inner,)) if is_call else inner
        body = self.pattern(head if tree.data == "repeat" else tree.children[:2][-1], depth + 1)
        match tree.data:
            case "repeat":
                return syntax.Repeat(body.place, body, *self.bounds(tail))
            case "part":
                return syntax.Part(self.place(head), body, str(head))
            case "label":
                return syntax.Label(self.place(head), body, str(head), self.clauses(tail))
            case "look":
                return syntax.Look(self.place(head), body, "<" in head, "!" in head)
            case "one_token":
                return syntax.OneToken(self.place(head), body)
        return syntax.Not(body.place, body)

    def bounds(self, token: Token) -> tuple[int, int | None]:
        if token in _SIMPLE_REPEATS:
            return _SIMPLE_REPEATS[token]
        counts = [int(count.strip()[:20]) if count.strip() else None for count in token[1:-1].split(",")]
        least, most = counts[0] or 0, counts[-1]
        if max(least, most or 0) > limits.MATCH_TOKENS:
            reason = f"a repeat goes up to {limits.MATCH_TOKENS}, the most tokens in a match; * and + have no bound"
            raise RuleError(reason, self.place(token))
        if most is not None and most < least:
            raise RuleError(f"the repeat {token} has its larger number first", self.place(token))
        return least, most

    def test(self, token: Token) -> syntax.Node:
        place = self.place(token)
        match token.type:
            case "TEXT":
                return syntax.Text(place, unquote(token), token.endswith("i"))
            case "EXPRESSION":
                source, _, flags = token[1:].rpartition("/")
                if flags.strip("it"):
                    raise RuleError(f"unknown flag in '/{flags}': i ignores case, and t matches text", place)
                return syntax.Expression(place, source, "i" in flags, "t" in flags)
            case "POS":
                return syntax.Pos(place, token.partition("=")[2].strip().strip('"'))
            case "LIST":
                return syntax.ListRef(place, token[1:])
            case "ENTITY":
                return syntax.EntityRef(place, token[1:-1].strip())
            case "SHAPE" if token in syntax.LINE_ANCHORS:
                return syntax.Anchor(place, str(token))
            case "GAP":
                return syntax.Gap(place)
        return _NAMED_TESTS[token.type](place, str(token))
