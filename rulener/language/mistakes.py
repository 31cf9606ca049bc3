"""The wording of mistakes in rules."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from rulener.errors import Place
from rulener.text.tokens import SHAPES

KEYWORDS = ("import", "list", "let", "abbreviations", "phase", "rule", "veto", "example")

_CLOSERS = {"(": ")", "[": "]"}
_TERMINALS = {
    "NAME": "a lower_case name",
    "LABEL": "an UPPER_CASE label",
    "STRING": "a string in double quotes",
    "LIST": "@list",
    "INTEGER": "a whole number",
    "ASSIGN": "'='",
    "EDIT": "'+=' or '-='",
    "SQUARE": "'['",
    "RSQB": "']'",
    "LPAR": "'('",
    "RPAR": "')'",
    "COLON": "':'",
    "COMMA": "','",
    "VBAR": "'|'",
    "AMPERSAND": "'&'",
    "DOT": "'.'",
    "CLAUSES": "';'",
    "FACT_CLAUSES": "'('",
    "_ARROW": "'->'",
    "$END": "the next statement",
    "<END-OF-FILE>": "the next statement",
}
_ADVICE = (
    (r'"', 'this string is not closed on its line: add " (a line break is written \\n)'),
    (r"['‘’“”„]", 'strings go in plain double quotes: "like this"'),
    (r"//", "comments start with #"),
    (r"/", "this regular expression is not closed on its line: add /"),
    (r"[?*+]", "a repeat follows one item, once; for the fewest tokens write `...`"),
    (r"\{", "a repeat is written {2}, {1,3} or {2,}, after one item"),
    (r"<", "an entity is written <LABEL>, in capitals, or <_>"),
    (r";", "values and conditions go at the end of a label, as in DOSE(n:Number; amount = number(n))"),
    (r"->", "`-> LABEL` goes once, at the end of a rule"),
)
_OPERATOR_WORDS = {
    "or": 'choices have | between them, as in "x" | "y"',
    "and": 'tests on one token are joined as in [Cap & !"The"], and the word itself goes in double quotes',
    "not": 'write [!"x"] for any other token, or (?! "x") where it must not follow',
}
_CLAUSE_ADVICE = (
    (r'"(?!(?:\\.|[^"\\\n])*+")', _ADVICE[0][1]),
    _ADVICE[1],
    (r"(True|False)\b", "true and false are written in small letters"),
    (r"[A-Z]", "names are in lower_case, and text goes in double quotes"),
    (r"&|\||!(?!=)", "conditions are joined with `and`, `or` and `not`"),
    (r";", "values and conditions have commas between them"),
)


def did_you_mean(name: str, known: Iterable[str], sign: str = "") -> str:
    by_spelling = {other.lower(): other for other in sorted(known)}
    in_a_pack = [other for other in by_spelling if other.partition(".")[2] == name.lower()]
    nearest = in_a_pack or get_close_matches(name.lower()[:100], by_spelling, n=1)
    return f"; did you mean '{sign}{by_spelling[nearest[0]]}'?" if nearest else ""


def unknown(kind: str, name: str, known: Collection[str], sign: str = "") -> str:
    """Say that a name is unknown, with the nearest one that is known."""
    pack, dot, _ = name.partition(".")
    if dot and kind in ("list", "macro", "phase") and not any(other.startswith(pack + dot) for other in known):
        return f"unknown {kind} '{sign}{name}'; a pack's names need `import {pack}`"
    advice = f'; words to match go in double quotes: "{name}"' if kind == "macro" and not dot else ""
    return f"unknown {kind} '{sign}{name}'{did_you_mean(name, known, sign) or advice}"


def misspelt_keyword(line: str, column: int | None = None) -> str | None:
    """The message for a line whose first word, if that is at `column`, was meant to start a statement."""
    head = re.match(r'\s*(\w+)\s+(?:["@]|[\w.]+\s*(?:[-+]?=|:|priority\b|#|$))', line)
    if not head or head[1] in KEYWORDS or column not in (None, head.start(1) + 1):
        return None
    nearest = get_close_matches(head[1].lower(), KEYWORDS, n=1, cutoff=0.7)
    return f"'{head[1]}' starts no statement; did you mean '{nearest[0]}'?" if nearest else None


def meant_as_something_else(name: str, place: Place) -> str | None:
    """The message for an unknown macro or test that looks like a keyword or a label."""
    if name in _OPERATOR_WORDS:
        return f"'{name}' is no part of a pattern: {_OPERATOR_WORDS[name]}"
    if place.source[place.column - 1 + place.length :].startswith("("):
        return f"'{name}' is no label and no macro: labels have only A-Z, digits and _, as in PER( )"
    return misspelt_keyword(place.source, place.column)


def syntax_mistake(before: str, rest: str, expected: set[str], bracket: tuple[str, int] | None) -> str:
    """Why a statement cannot go on with `rest`. `bracket` is the innermost open one, with its line."""
    last = re.search(r"(\w+|\S)\s*$", before[-200:])
    if last and expected == {"LPAR"}:
        if last[1] in ("OR", "AND", "NOT"):
            return f"'{last[1]}' is no part of a pattern: {_OPERATOR_WORDS[last[1].lower()]}"
        meant = last[1].capitalize() if last[1].capitalize() in SHAPES else f"<{last[1]}>"
        return f"'{last[1]}' is a label and needs ( ) around what it marks; did you mean '{meant}'?"
    if last and last[1] == "(" and rest.startswith("?:"):
        return "a group is written ( ), without ?:"
    if bracket and bracket[0] == "[" and rest[:1] in ("?", "*", "+", "{"):
        return "[ ] tests one token; a repeat goes after the ]"
    word = re.match(r"\w+|\S", rest)
    if word is None:
        if bracket and expected & {"RPAR", "RSQB"}:
            return f"missing '{_CLOSERS[bracket[0]]}': the '{bracket[0]}' on line {bracket[1]} is still open"
        return f"the statement ends too soon: expected {_listed(expected)}"
    if word[0] == "without" and "_AS" in expected:
        return 'a file needs a name for that, as in: import "drugs.rules" as vendor without spare'
    closed_literal = re.match(r'"(?:\\.|[^"\\\n])*+"|/[^/\n]+/', rest)
    advice = next((advice for start, advice in _ADVICE if re.match(start, rest)), None)
    if advice and not closed_literal:
        return advice
    if word[0] in "&!" and "TEXT" in expected:
        return f"'{word[0]}' joins tests on one token and goes inside [ ]"
    words = [*KEYWORDS, *(name.strip("_").lower() for name in expected if name not in _TERMINALS)]
    nearest = get_close_matches(word[0].lower(), words, n=1, cutoff=0.75)
    hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
    return f"unexpected {(closed_literal or word)[0][:40]!r}: expected {_listed(expected)}{hint}"


def clause_mistake(rest: str, expected: set[str]) -> str:
    """Why values and conditions cannot go on with `rest`."""
    if advice := next((advice for start, advice in _CLAUSE_ADVICE if re.match(start, rest)), None):
        return advice
    if "IF" in expected or expected == {"EQUAL"}:
        wanted = "a value, as in `unit = lower(u)`, or a condition, as in `if length(text) > 3`"
    elif "NUMBER" in expected:
        wanted = "a number, a string, a part's name or a function"
    elif "COLUMN" in expected:
        wanted = "the name of a column or a value"
    elif rest.startswith("="):
        return "'==' compares, and a comma goes before the next value"
    else:
        wanted = "an operator, ',' or ')'"
    word = re.match(r"\w+|\S", rest)
    return f"unexpected {word[0][:40] if word else ')'!r}: expected {wanted}"


def _listed(expected: set[str]) -> str:
    if "TEXT" in expected:
        return "a pattern"
    if "IMPORT" in expected:
        return f"a statement ({', '.join(KEYWORDS)})"
    return " or ".join(sorted({_TERMINALS.get(name, f"'{name.strip('_').lower()}'") for name in expected}))
