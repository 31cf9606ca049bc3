"""One of spaCy's token patterns, in the rule language."""

import operator
import re
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import regex

from rulener.corpus.documents import rule_label
from rulener.integrations import token_edges
from rulener.language.syntax import quote
from rulener.text.forms import compared

_FLAGS = {
    "IS_ALPHA": r"\p{L}+",
    "IS_ASCII": r"\p{ASCII}+",
    "IS_CURRENCY": r"\p{Sc}+",
    "IS_DIGIT": r"\d+",
    "IS_LOWER": r"[^\p{Lu}\p{Lt}\p{Ll}]*\p{Ll}[^\p{Lu}\p{Lt}]*",
    "IS_PUNCT": r"\p{P}+",
    "IS_TITLE": r"\P{L}*(?:[\p{Lu}\p{Lt}]\p{Ll}*(?:\P{L}+|$))+",
    "IS_UPPER": r"[^\p{Lu}\p{Lt}\p{Ll}]*\p{Lu}[^\p{Ll}\p{Lt}]*",
    "LIKE_NUM": r"\+?(?:[.,]*\d[\d.,]*|\d+\/\d+)",
    "LIKE_EMAIL": token_edges.EMAIL,
    "LIKE_URL": token_edges.URL,
}
_NEVER_JOINED = ("IS_ALPHA", "IS_CURRENCY", "IS_DIGIT")
_APPROXIMATE = {
    "LIKE_NUM": "LIKE_NUM became a regular expression, which leaves out number words and a minus sign",
    "LIKE_EMAIL": "LIKE_EMAIL became a regular expression, which may differ on unusual addresses",
    "LIKE_URL": "LIKE_URL became a regular expression, which needs http://, https:// or www.",
    "IS_SENT_START": "IS_SENT_START became ^, and rules may end a sentence elsewhere than your pipeline",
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
    """A token that is one of some fixed words."""

    choices: tuple[str, ...]
    ignore_case: bool
    is_optional: bool = False

    def __str__(self) -> str:
        choice = " | ".join(quote(word) + "i" * self.ignore_case for word in self.choices)
        return (f"({choice})" if len(self.choices) > 1 else choice) + "?" * self.is_optional


class Test(NamedTuple):
    """A test of one token. `expression` says the same of its text, unless it is about tags or entities."""

    rule: str
    expression: str | None = None
    is_negated: bool = False
    only_plain: bool = False
    """No token with punctuation in it can pass."""

    @classmethod
    def matching(cls, expression: str, *, only_plain: bool = False) -> "Test":
        return cls(f"/{expression}/", expression, only_plain=only_plain)

    def __str__(self) -> str:
        return "!" * self.is_negated + self.rule

    def negated(self) -> "Test":
        return Test(self.rule, self.expression, not self.is_negated)


class TokenPattern(NamedTuple):
    """A token that must pass all of some tests."""

    name: str
    tests: tuple[Test, ...]
    repeat: str = ""
    anchor: str = ""
    looks_ahead: bool = False
    """It only tests the token, which the next item takes."""

    @property
    def is_wide(self) -> bool:
        """Whether it takes tokens of many kinds."""
        return not any(test.only_plain for test in self.tests)

    def in_brackets(self, *others: str) -> str:
        return f"[{' & '.join([*others, *map(str, self.tests)]) or 'Any'}]"

    def branches(self) -> list[str]:
        """The ways to match a token of spaCy's: as one of ours or a piece of it, or as a run of several."""
        branches = [self.in_brackets("token")]
        if (whole := _all_of(self.tests)) is not None:
            if self.is_wide:
                branches.append(f"/(?={token_edges.JOINED}$){whole}/t" if self.tests else "joined")
            if regex.fullmatch(whole, "'s", timeout=1):
                branches.append('"\'s"')
        return branches


class Run(NamedTuple):
    """An expression for a token with punctuation in it."""

    expression: str
    repeat: str = ""

    def __str__(self) -> str:
        return f"/{self.expression}/t{self.repeat}"


Item = Words | TokenPattern | Run | str


def convert_tokens(tokens: list[Any], notes: list[str]) -> list[Item]:
    """The items of the pattern. `notes` gets where they may differ from spaCy."""
    if not all(isinstance(token, dict) for token in tokens):
        raise Unconvertible("a token pattern is a list of objects")
    try:
        return [item for token in tokens for item in _items({k.upper(): v for k, v in token.items()}, notes)]
    except regex.error as error:
        raise Unconvertible(f"bad regular expression: {error}") from None


def _items(token: dict[str, Any], notes: list[str]) -> list[Item]:
    repeat = token.pop("OP", "")
    if repeat not in ("", "!", "1") and not (isinstance(repeat, str) and _REPEAT.fullmatch(repeat)):
        raise Unconvertible(f"unknown OP {repeat!r}")
    repeat = "" if repeat == "1" else repeat.replace("{,", "{0,")
    if "SENT_START" in token:
        token["IS_SENT_START"] = token.pop("SENT_START")
    notes += (_APPROXIMATE[key] for key in token if key in _APPROXIMATE)
    anchor = "" if (start := token.pop("IS_SENT_START", None)) is None else "^ " if start in (True, 1) else "(?! ^) "
    found = [test for key, value in token.items() for test in _tests(key, value, notes)]
    if len(found) == 1 and repeat != "!" and not anchor:
        if isinstance(only := found[0], Words):
            return [only._replace(is_optional=bool(repeat)) if repeat in ("", "?") else f"{only}{repeat}"]
        if isinstance(only, Run):
            return [only._replace(repeat=repeat)]
    if not repeat and (words := next((one for one in found if isinstance(one, Words)), None)):
        # Kept apart from the other tests, the words can go into a list.
        tests = tuple(_as_test(one) for one in found if one is not words)
        return [TokenPattern("fits", tests, looks_ahead=True, anchor=anchor) if tests else anchor.strip(), words]
    tests = tuple(map(_as_test, found))
    name = "_".join(("not_" if value is False else "") + key for key, value in token.items()) or "any_token"
    if repeat != "!":
        return [TokenPattern(name, tests, repeat, anchor)]
    if anchor or not tests:
        raise Unconvertible("OP ! needs a test, and cannot be combined with IS_SENT_START")
    return [TokenPattern(f"not_{name}", (Test(f"({' & '.join(map(str, tests))})", _all_of(tests), is_negated=True),))]


def _all_of(tests: tuple[Test, ...]) -> str | None:
    if any(test.expression is None for test in tests):
        return None
    return "".join(f"(?{'!' if test.is_negated else '='}(?:{test.expression})$)" for test in tests) + ".*"


def _as_test(found: Words | Run | Test) -> Test:
    if isinstance(found, Test):
        return found
    if isinstance(found, Run):
        return Test(str(found), found.expression)
    choice = "|".join(_escaped(compared(word)) for word in found.choices)
    is_plain = all(map(str.isalnum, found.choices))
    expression = f"(?i:{choice})" if found.ignore_case else choice
    return Test(f"/{expression}/" if is_plain else str(found), expression, only_plain=is_plain)


def _escaped(text: str) -> str:
    return re.escape(text).replace("/", r"\/")


def _tests(key: str, value: Any, notes: list[str]) -> list[Words | Run | Test]:
    """The tests that must all hold."""
    if key in _FLAGS:
        if not isinstance(value, int):
            raise Unconvertible(f"{key} takes true or false")
        if key in ("LIKE_EMAIL", "LIKE_URL"):
            return [Run(_FLAGS[key]) if value else _as_test(Run(_FLAGS[key])).negated()]
        test = Test.matching(_FLAGS[key], only_plain=key in _NEVER_JOINED)
        return [test if value else test.negated()]
    if not isinstance(value, dict):
        return [_one_of(key, [value], notes)]
    tests: list[Words | Run | Test] = []
    for predicate, operand in value.items():
        match predicate.upper(), operand:
            case "IN", [_, *_]:
                tests.append(_one_of(key, operand, notes))
            case "NOT_IN", [_, *_]:
                tests.append(_as_test(_one_of(key, operand, [])).negated())
            case "REGEX", str() if key in ("TEXT", "ORTH", "LOWER"):
                tests.append(_searching(operand, key == "LOWER", notes))
            case comparison, int() if key == "LENGTH" and comparison in _COMPARISONS and operand > 0:
                compare = _COMPARISONS[comparison]
                lengths = ((f".{{0,{operand - 1}}}", -1), (f".{{{operand}}}", 0), (f".{{{operand + 1},}}", 1))
                tests.append(Test.matching("|".join(length for length, side in lengths if compare(side, 0))))
            case _:
                raise Unconvertible(f"{predicate} on {key} has no equal in rules")
    return tests


def _one_of(key: str, values: list[Any], notes: list[str]) -> Words | Run | Test:
    if key not in ("TEXT", "ORTH", "LOWER", "POS", "TAG", "ENT_TYPE", "SHAPE", "LENGTH"):
        raise Unconvertible(f"{key} has no equal in rules")
    allowed = {"POS": r'[^"\s]+', "TAG": r'[^"\s]+', "ENT_TYPE": r"[\w -]*", "SHAPE": r"\S+"}.get(key, "(?s).*")
    for value in values:
        if not (isinstance(value, int) if key == "LENGTH" else isinstance(value, str) and re.fullmatch(allowed, value)):
            raise Unconvertible(f"{key} cannot be {value!r:.40}")
    if key == "LENGTH":
        return Test.matching("|".join(f".{{{value}}}" for value in values))
    if key in ("POS", "TAG"):
        return Test(f"({' | '.join(f'pos={value if value.isalnum() else quote(value)}' for value in values)})")
    if key == "ENT_TYPE":
        return Test(f"({' | '.join(f'<{rule_label(value)}>' if value else '!<_>' for value in values)})")
    for value in values:
        sample = value.replace("d", "1") if key == "SHAPE" else compared(value)
        if not sample.isalnum() and sample.strip() and (not token_edges.is_one_token(sample) or sample == "n't"):
            notes.append(f"{key} {value!r:.40} may match elsewhere than in spaCy, which cuts such text in its own way")
    if key != "SHAPE":
        return _words(values, key == "LOWER")
    shapes = "|".join(map(_shaped, values))
    return Test.matching(shapes, only_plain=True) if all(map(str.isalpha, values)) else Run(shapes)


def _words(values: list[str], ignore_case: bool) -> Words:
    words = [value for value in values if value.split() == [value]]
    if not words:
        raise Unconvertible("white space is no token in rules, and no token of spaCy's has a space in it")
    if ignore_case and not (words := [word for word in words if word == word.lower()]):
        raise Unconvertible(f"LOWER {values[0]!r:.40} has a capital, so it never matches in spaCy either")
    return Words(tuple(words), ignore_case)


def _searching(expression: str, ignore_case: bool, notes: list[str]) -> Run | Test:
    """spaCy looks for an expression anywhere in a token; rules match the token whole."""
    regex.compile(expression, cache_pattern=False)
    flags = re.match(r"(?:\(\?([aiu]+)\))?", expression)
    assert flags
    body = re.sub(r"\\.|[/\n\r]", lambda m: _ESCAPED.get(m[0], m[0]), expression[flags.end() :])
    plain = _SYNTAX.sub("", body)
    if ignore_case and not flags[1] and re.search("[A-Z]", re.sub(r"\\.", "", body)) and "a-z" not in body:
        notes.append(f"REGEX {expression!r:.60} has capitals, which LOWER never has in spaCy; here they match")
    is_whole = re.fullmatch(r"\^.*(?<!\\)\$", body) and "|" not in _without_groups(body)
    is_open = re.search(r"(?<!\\)\.|\[\^|\\[sSWDPp]| ", body)
    has_marks = re.search(r"[-/@%&#'_,:;=<>!~€£.]|\\[^a-zA-Z0-9]", plain)
    whole = body[1:-1] if is_whole else f".*(?:{body}).*"
    if scoped := "".join(sorted({*(flags[1] or ""), *"i" * ignore_case})):
        whole = f"(?{scoped}:{whole})"
    if re.search(r"\\s| ", _without_sets(body)):
        notes.append(f"REGEX {expression!r:.60} has a space, but sees one token at a time, as in spaCy")
    if is_whole and not is_open and "-" in _without_sets(plain):
        notes.append(f"REGEX {expression!r:.60} matches over a hyphen here, where spaCy may cut the token")
        return Run(whole)
    # An expression for one of our tokens may not need a space or an @, which none has.
    rule = f"/{whole}/" if not re.search(r"@|\\s| ", _without_sets(body)) else f"/(?=(?:{whole})$).*/"
    return Test(rule, whole, only_plain=bool(is_whole and not is_open and not has_marks))


def _without_sets(expression: str) -> str:
    return re.sub(r"(?<!\\)\[(?:\\.|[^]\\])*+\]", "", expression)


def _without_groups(expression: str) -> str:
    depth, kept = 0, []
    for mark in re.sub(r"\\.|\[(?:\\.|[^]\\])*+\]", "", expression):
        depth += (mark == "(") - (mark == ")")
        kept += [mark] * (not depth)
    return "".join(kept)


def _shaped(shape: str) -> str:
    """A shape shows a run of four or more as four."""
    pieces = []
    for mark, run in groupby(shape):
        length = len(list(run))
        one = _SHAPE_CLASSES.get(mark) or _escaped(mark)
        pieces.append(one + {1: "", 4: "{4,}"}.get(length, f"{{{length}}}"))
    return "".join(pieces)
