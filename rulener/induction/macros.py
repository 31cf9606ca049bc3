"""The macros and lists that a proposal's rules share: they say what a candidate name is."""

import re
from collections.abc import Collection
from itertools import count

from rulener.induction.corpus_stats import CorpusStats
from rulener.induction.definitions import Definition, Let, WordList

_COMMENT = "A name is a whole run of words that nothing has tagged yet, less a common word that opens a sentence."
_PATTERNS = {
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
_LISTS = (
    "common_word",
    "function_word",
    "link",
    "common_noun",
    "noun_ending",
    "title",
    "plural",
    "judged_word",
    "term",
)
_NAME = re.compile(rf"\b(?:{'|'.join([*_PATTERNS, *_LISTS])})\b")


def free_prefix(taken: Collection[str]) -> str:
    """What to put before the shared names and the phases, so that none is one of the seed's."""
    prefixes = (f"new{number if number > 1 else ''}_" if number else "" for number in count())
    return next(
        prefix
        for prefix in prefixes
        if not any(prefix + name in taken for name in [*_PATTERNS, *_LISTS])
        and not any(name.startswith(f"{prefix}induced_") for name in taken)
    )


def definitions(stats: CorpusStats, prefix: str) -> list[Definition]:
    return _defined(_patterns(stats), stats, prefix)


def for_raw_text(stats: CorpusStats, prefix: str, not_names: Collection[str]) -> list[Definition]:
    """`not_names` are lists, defined elsewhere, of capitalised words that no name has.

    Without gold, nothing says where a name ends if another capital follows, so such a run is no candidate.
    """
    macros = _patterns(stats)
    if stats.has_capitals:
        macros["name_word"] = f"[{' & !'.join(['Cap', '<_>', *(f'@{name}' for name in not_names)])}]"
        macros["apart"] = macros["apart"].removesuffix(")") + " | [Cap & <_>])"
        macros["name_end"] = macros["name_end"].removesuffix(")") + " | Cap)"
    return _defined(macros, stats, prefix)


def _patterns(stats: CorpusStats) -> dict[str, str]:
    macros = dict(_PATTERNS)
    if not stats.has_capitals:
        macros["name_word"] = "[(Cap | Word & !@common_word) & !<_>]"
    if not stats.links:
        macros["joint"] = macros["joint"].removeprefix("@link | ")
    if not stats.has_tails:
        macros |= {"name_end": "(?! next_word)", "name": macros["name"].replace(" tail?", "")}
    return macros


def _defined(macros: dict[str, str], stats: CorpusStats, prefix: str) -> list[Definition]:
    return [
        WordList(f"{prefix}common_word", stats.common_words, "ignore case"),
        WordList(f"{prefix}function_word", stats.function_words, "ignore case"),
        WordList(f"{prefix}link", stats.links),
        *(
            Let(prefix + name, _NAME.sub(lambda found: prefix + found[0], body), _COMMENT * (name == "name_word"))
            for name, body in macros.items()
        ),
    ]
