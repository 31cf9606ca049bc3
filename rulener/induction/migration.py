"""Review decisions of formats 1 and 2, as format 3 has them."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rulener.induction.labels.language import common_words
from rulener.induction.search.word_classes import ending
from rulener.induction.table import TokenTable
from rulener.induction.writing.definitions import Definition, Let, WordList, names_in, renamed

# Every run defined these, so the decisions do not hold them. A seed that had such names gave them a prefix.
_MACROS = {
    "name_word": "[Cap & !<_>]",
    "opener": """(^ | (?<= /["':]/)) @common_word""",
    "first_word": "(?! opener) name_word",
    "joint": r'@link | (?<= /\p{Lu}/) ~ "."',
    "next_word": "joint? name_word",
    "tail": '~ "-" ~ [Lower & !<_>]',
    "apart": "(?<! first_word next_word* joint?)",
    "name_start": "apart (?= first_word)",
    "name_end": "(?! next_word | tail)",
    "name": "name_start name_word next_word* tail? name_end",
    "one_word": "name_start name_word name_end",
    "two_words": "name_start name_word{2} name_end",
    "long_name": "(?! two_words) name_start name_word next_word+ name_end",
    "compound": "name_start name_word next_word* tail name_end",
    "content_word": "[Lower & !@function_word]",
    "apposition": '"," @function_word? content_word{0,2}',
}
_FROM_THE_CORPUS = "Filled from the corpus."
_LISTS = {"common_word": "ignore case", "function_word": "ignore case", "link": ""}
_PREFIXED = re.compile(rf"@?(new\d*_|)(?:{'|'.join([*_MACROS, *_LISTS])})")
# The words of which a rejected rule marked a run. The macros for those runs were stored only for accepted rules.
_WORDS = [
    (r"(uncommon|unknown)", r"\1"),
    (r"capitals", "Cap"),
    (r"uncommon_capitals", "[Cap & uncommon]"),
    (r"(\w+)_or_unknown", r"[@\1_words | unknown]"),
    (r"(\w+)", r"@\1_words"),
]
_RUN = re.compile(r"(?:linked_)?(\w+)_(run|run_with_entity|word)")
_RENAMED = {
    "all_capitals": "Upper",
    "@small_words": "@common_words",
    "with_hyphen": "/.+-.+/",
    "with_inner_capital": r"/.+\p{Lu}.*/",
    "one_letter": r"/\p{L}/",
    "short_word": "/.{1,3}/",
    "long_word": "/.{9,}/",
}
_OF_A_LABEL = re.compile(r"@(?P<side>before|after)_(\w+)|@(\w+)_endings")  # lists that runs no longer make


def upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    accepted, rejected = ([_record(one) for one in stored[verdict]] for verdict in ("accepted", "rejected"))
    for one in rejected:
        is_dropped = any((own["family"], own["name"]) == (one["family"], one["name"]) for own in accepted)
        one |= {"dropped": one["words"] if is_dropped else [], "pattern": renamed(one["pattern"], _as_now)}
    definitions = list(stored.get("definitions", ()))
    patterns = [one["pattern"] for one in accepted + rejected] + [one.get("body", "") for one in definitions]
    prefixes = {found[1] for pattern in patterns for found in map(_PREFIXED.fullmatch, names_in(pattern)) if found}
    built_in = [vars(one) for prefix in sorted(prefixes) for one in _built_in(prefix)]
    gone = {name[1:] for one in rejected for name in names_in(one["pattern"]) if _OF_A_LABEL.fullmatch(name)}
    for name in sorted(gone.difference(one["name"] for one in definitions)):
        options = "prefixes any" if name.endswith("_endings") else "ignore case"
        built_in.append(vars(WordList(name, [], options, _FROM_THE_CORPUS)))
    return {"accepted": accepted, "rejected": rejected, "definitions": built_in + definitions}


def fill(definitions: dict[str, Definition], table: TokenTable) -> None:
    """Gives the built-in lists their words, as each run did."""
    for key, one in definitions.items():
        if one.comment == _FROM_THE_CORPUS and isinstance(one, WordList) and not one.name.endswith("link"):
            if found := _OF_A_LABEL.fullmatch(key):
                words = _typical(table, (found[2] or found[3]).upper(), found["side"])
            else:
                words = common_words(table) if one.name.endswith("common_word") else table.function_words
            definitions[key] = replace(one, words=words)


def _typical(table: TokenTable, label: str, side: str | None) -> list[str]:
    """The words on this side, or else the endings, that recur with the label's names and mostly with those."""
    values, column = (table.folded_words, table.folded) if side else table.values(partial(ending, length=3))
    first, after, mention = table.mentions
    beside = column[first - 1 if side == "before" else after if side else after - 1]
    mass = table.marked.probability[mention] @ (np.array(table.labels) == label)
    own, every = np.bincount(beside, mass), np.bincount(beside)
    return [values[at] for at in np.flatnonzero((own >= 2) & (2 * own > every)).tolist() if at]


def _record(old: dict[str, Any]) -> dict[str, Any]:
    family = re.sub(r"^acronyms of ", "names of ", re.sub(r"\{suffix\d\}", "{suffix}", old["family"]))
    added: dict[str, Any] = {"options": None, "priority": None, "is_veto": False, "list_name": "", "dropped": []}
    return added | old | {"family": family, "description": "Accepted in an earlier review."}


def _as_now(name: str) -> str:
    if name in _RENAMED or not (run := _RUN.fullmatch(name)) or _PREFIXED.fullmatch(name):
        return _RENAMED.get(name, name)
    word = next(found.expand(now) for old, now in _WORDS if (found := re.fullmatch(old, run[1])))
    return {"run": "term({})", "run_with_entity": "joined({})", "word": "free({})"}[run[2]].format(word)


def _built_in(prefix: str) -> list[Let | WordList]:
    def with_prefix(name: str) -> str:
        return re.sub(r"\w", lambda first: prefix + first[0], name, count=1) if _PREFIXED.fullmatch(name) else name

    lists = [WordList(prefix + name, [], options, _FROM_THE_CORPUS) for name, options in _LISTS.items()]
    return [*lists, *(Let(prefix + name, renamed(body, with_prefix)) for name, body in _MACROS.items())]
