"""One of spaCy's token patterns, in the rule language."""

import operator
import re
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from rulener.corpus.documents import rule_label
from rulener.language.syntax import quote

_FLAGS = {
    "IS_ALPHA": r"/\p{L}+/",
    "IS_ASCII": r"/\p{ASCII}+/",
    "IS_CURRENCY": r"/\p{Sc}+/",
    "IS_DIGIT": r"/\d+/",
    "IS_LOWER": r"/[^\p{Lu}\p{Lt}\p{Ll}]*\p{Ll}[^\p{Lu}\p{Lt}]*/",
    "IS_PUNCT": r"/\p{P}+/",
    "IS_TITLE": r"/\P{L}*(?:[\p{Lu}\p{Lt}]\p{Ll}*(?:\P{L}+|$))+/",
    "IS_UPPER": "Upper",
}
_RUNS_OF_TOKENS = {
    "LIKE_EMAIL": r"/[\w.+-]+@[\w-]+(?:\.[\w-]+)+/t",
    "LIKE_URL": r"/(?:https?:\/\/|www\.)[^ ]*[\w\/]/t",
}
_APPROXIMATE = {
    "LIKE_NUM": "LIKE_NUM became Number, which leaves out number words and fractions",
    "LIKE_EMAIL": "LIKE_EMAIL became a regular expression, which may differ on unusual addresses",
    "LIKE_URL": "LIKE_URL became a regular expression, which needs http://, https:// or www.",
}
_SHAPE_CLASSES = {"X": r"\p{Lu}", "x": r"[^\P{L}\p{Lu}]", "d": r"\d"}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_ESCAPED = {"/": r"\/", "\n": r"\n", "\r": r"\r"}
_SYNTAX = re.compile(r"\(\?<?[:=!]|\{\d*,\d*\}|a-z|A-Z|\d-\d")
_REPEAT = re.compile(r"[?*+]|\{(\d+|\d+,\d*|,\d+)\}")


class Unconvertible(Exception):
    """The reason why a pattern has no equal in the rule language."""


class Words(NamedTuple):
    text: str
    ignore_case: bool

    def __str__(self) -> str:
        return quote(self.text) + "i" * self.ignore_case


def convert_tokens(tokens: list[Any], notes: list[str]) -> list[str | Words]:
    """The items of the pattern. `notes` gets what was only approximated.

    Fixed words run together, as a string matches however it is cut: spaCy has three tokens in `Coca-Cola`.
    """
    items: list[str | Words] = []
    for token in tokens:
        if not isinstance(token, dict):
            raise Unconvertible("a token pattern is a list of objects")
        item = _item({key.upper(): value for key, value in token.items()}, notes)
        if items and isinstance(last := items[-1], Words) and isinstance(item, Words):
            cases = {words.ignore_case for words in (last, item) if words.text.lower() != words.text.upper()}
            if len(cases) < 2:
                items[-1] = Words(f"{last.text} {item.text}", True in cases)
                continue
        items.append(item)
    return items


def _item(token: dict[str, Any], notes: list[str]) -> str | Words:
    repeat = token.pop("OP", "")
    if repeat not in ("", "!", "1") and not (isinstance(repeat, str) and _REPEAT.fullmatch(repeat)):
        raise Unconvertible(f"unknown OP {repeat!r}")
    repeat = "" if repeat == "1" else repeat.replace("{,", "{0,")
    starts = [token.pop(key) for key in ("IS_SENT_START", "SENT_START") if key in token]
    anchor = "".join("^ " if start in (True, 1) else "(?! ^) " for start in starts)
    notes += (_APPROXIMATE[key] for key in token if key in _APPROXIMATE)
    tests = [test for key, value in token.items() for test in _tests(key, value, notes)] or ["Any"]
    if repeat == "!":
        if anchor:
            raise Unconvertible("OP ! cannot be combined with IS_SENT_START")
        return f"[!({' & '.join(map(str, tests))})]"
    if len(tests) == 1 and not anchor and not repeat and isinstance(tests[0], Words):
        return tests[0]
    body = f"[{' & '.join(map(str, tests))}]" if len(tests) > 1 or str(tests[0])[0] == "!" else str(tests[0])
    return f"({anchor}{body}){repeat}" if anchor and repeat else anchor + body + repeat


def _tests(key: str, value: Any, notes: list[str]) -> list[str | Words]:
    """The tests that must all hold."""
    if key in _FLAGS or key in _APPROXIMATE:
        if not isinstance(value, int):
            raise Unconvertible(f"{key} takes true or false")
        return ["!" * (not value) + {**_FLAGS, **_RUNS_OF_TOKENS, "LIKE_NUM": "Number"}[key]]
    if not isinstance(value, dict):
        return [_equals(key, value)]
    tests: list[str | Words] = []
    for predicate, operand in value.items():
        match predicate.upper(), operand:
            case "IN" | "NOT_IN", [_, *_]:
                choice = " | ".join(str(_equals(key, one)) for one in operand)
                tests.append("!" * (predicate.upper() == "NOT_IN") + f"({choice})")
            case "REGEX", str() if key in ("TEXT", "ORTH", "LOWER"):
                tests.append(_searching(operand, notes) + "i" * (key == "LOWER"))
            case comparison, int() if key == "LENGTH" and comparison in _COMPARISONS:
                compare = _COMPARISONS[comparison]
                lengths = ((f".{{0,{operand - 1}}}", -1), (f".{{{operand}}}", 0), (f".{{{operand + 1},}}", 1))
                tests.append(f"/{'|'.join(length for length, side in lengths if compare(side, 0))}/")
            case _:
                raise Unconvertible(f"{predicate} on {key} has no equal in rules")
    return tests


def _equals(key: str, value: Any) -> str | Words:
    match key, value:
        case "LENGTH", int():
            return f"/.{{{value}}}/"
        case "TEXT" | "ORTH" | "LOWER", str():
            if not value.strip():
                raise Unconvertible("white space is no token in rules")
            if key == "LOWER" and value != value.lower():
                raise Unconvertible(f"LOWER {value!r} has a capital, so it never matches in spaCy either")
            return Words(value, key == "LOWER")
        case "POS" | "TAG", str() if re.fullmatch(r'[^"\s]+', value):
            return f"pos={value}" if value.isalnum() else f'pos="{value}"'
        case "ENT_TYPE", str() if re.fullmatch(r"[\w -]*", value):
            return f"[<{rule_label(value)}>]" if value else "[!<_>]"
        case "SHAPE", str() if re.fullmatch(r"\S+", value):
            return _shaped(value)
        case "TEXT" | "ORTH" | "LOWER" | "POS" | "TAG" | "ENT_TYPE" | "SHAPE" | "LENGTH", _:
            raise Unconvertible(f"{key} cannot be {value!r:.40}")
    raise Unconvertible(f"{key} has no equal in rules")


def _searching(expression: str, notes: list[str]) -> str:
    """spaCy looks for an expression anywhere in a token; rules match the token whole."""
    flags = found[0] if (found := re.match(r"\(\?[aiu]+\)", expression)) else ""
    body = re.sub(r"\\.|[/\n\r]", lambda m: _ESCAPED.get(m[0], m[0]), expression.removeprefix(flags))
    is_whole = re.fullmatch(r"\^.*(?<!\\)\$", body) and "|" not in _without_groups(body)
    has_marks = re.search(r"[-/@%&#'_,:;=<>!~€£]|\\\W", _SYNTAX.sub("", body))
    # Rules cut tokens at most punctuation. An expression that cannot match a space can safely run over those cuts.
    spans_tokens = bool(has_marks and is_whole and not re.search(r"(?<!\\)\.|\[\^|\\[sWDP]| ", body))
    if has_marks and not spans_tokens:
        notes.append(f"REGEX {expression!r:.60} has punctuation, at which rules may cut a token; see the flag t")
    return f"/{flags}{body[1:-1] if is_whole else f'.*(?:{body}).*'}/{'t' * spans_tokens}"


def _without_groups(expression: str) -> str:
    depth, kept = 0, []
    for mark in re.sub(r"\\.|\[(?:\\.|[^]\\])*+\]", "", expression):
        depth += (mark == "(") - (mark == ")")
        kept += [mark] * (not depth)
    return "".join(kept)


def _shaped(shape: str) -> str:
    """A shape shows a run of four or more as four. One with punctuation may be several tokens in rules."""
    pieces = []
    for mark, run in groupby(shape):
        length = len(list(run))
        one = _SHAPE_CLASSES.get(mark) or re.escape(mark).replace("/", r"\/")
        pieces.append(one + {1: "", 4: "{4,}"}.get(length, f"{{{length}}}"))
    return f"/{''.join(pieces)}/{'t' * (not shape.isalpha())}"
