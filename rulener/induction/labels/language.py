"""What a starter pack needs to know of a language, and how it is handed over."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from rulener.engine import Engine
from rulener.induction.inflection import changes
from rulener.induction.labels.nouns import Nouns
from rulener.induction.labels.running_text import RunningText
from rulener.induction.table import TokenTable
from rulener.induction.writing.definitions import WordList

_COMMON_WORDS = 30_000  # a longer list is slow to load
_LONGEST_LINK = 3  # tokens, as in `de l'`
_FEWEST = 4  # different cases, for a link or an abbreviation
_CLOSING = 0.3  # of a name's mentions end a phrase, at the least; those of an adjective seldom do
_COMMENTS = {
    "common_word": "Words that are written in small letters too.",
    "function_word": "The commonest of them.",
    "common_noun": "Words that always have a capital and are no names.",
    "noun_ending": "How more such words end.",
    "title": "Words that stand before a person's name.",
    "link": "Small words inside the name of a body, a place or an event.",
    "ending": 'What inflection does to a name: "s" is added, and "a>e" takes the place of a final a.',
    "abbreviation": "Words whose dot ends no sentence.",
}


class Language(NamedTuple):
    """A seed that has lists with all these names, and no common words yet, is a *starter*: induction adds to them."""

    common_word: list[str]
    function_word: list[str]
    common_noun: list[str]
    noun_ending: list[str]
    title: list[str]
    link: list[str]
    ending: list[str]
    abbreviation: list[str]


def starter_prefix(seed: Engine) -> str | None:
    """What stands before the names of those lists, such as `xx.`; None if the seed is no starter."""
    lists = seed.rules.lists
    prefixes = ["", *(f"{pack}." for pack in sorted({one.pack for one in lists.values() if one.pack}))]
    complete = (one for one in prefixes if all(one + name in lists for name in Language._fields))
    return next((one for one in complete if not lists[f"{one}common_word"].files), None)


def additions(language: Language, starter: str) -> Iterator[WordList]:
    for name, words in language._asdict().items():
        if words:
            yield WordList(starter + name, words, comment=_COMMENTS[name], is_addition=True)


def summary(language: Language) -> str:
    counts = (f"{name.replace('_', ' ')}s {len(words):,}" for name, words in language._asdict().items() if words)
    return f"Learned of the language: {', '.join(counts)}."


def common_words(table: TokenTable) -> list[str]:
    """Those that are as often in small letters as they have a capital within a sentence, commonest first."""
    size, words = len(table.folded_words), table.folded_words
    small = np.bincount(table.folded[table.is_small], minlength=size)
    inside = np.bincount(table.folded[table.is_capitalised & ~table.opens], minlength=size)
    order = np.argsort(-small, kind="stable")
    return [words[at] for at in order[(small >= inside.clip(min=1))[order]].tolist() if words[at].isalpha()][
        :_COMMON_WORDS
    ]


def learn_language(text: RunningText, nouns: Nouns) -> Language:
    common, function_words = set(common_words(text.table)), set(text.table.function_words)
    ordinary = common | {noun.lower() for noun, chance in nouns.chances.items() if chance > 0.5}
    return Language(
        sorted(common),
        sorted(function_words),
        nouns.words,
        nouns.endings,
        _titles(text, ordinary - function_words),
        _links(text, common - function_words),
        sorted(_endings(text, ordinary) + _endings_after_a_mark(text)),
        _abbreviations(text),
    )


def _titles(text: RunningText, ordinary: Collection[str]) -> list[str]:
    """Capitalised ordinary words that stand before the full names of people more often than before any other name."""
    full_names, others = defaultdict[str, set[str]](set), Counter[str]()
    for mention in text.mentions:
        before = mention.first - 1
        if text.table.is_capitalised[before] and text.words[before] in ordinary and not text.is_opening[before]:
            if mention.is_person and mention.is_sure:
                full_names[text.forms[before]].add(text.text_of(mention.first, mention.after))
            else:
                others[text.forms[before]] += not mention.is_person
    return sorted(title for title, names in full_names.items() if len(names) >= max(2, 2 * others[title]))


def _links(text: RunningText, heads: Collection[str]) -> list[str]:
    """What stands between a capitalised ordinary word and the next capital twice as often as after a whole name."""
    table, after_head, after_name = text.table, set[tuple[str, str, str]](), set[tuple[str, str, str]]()
    is_small = (table.is_small & table.matching(".{1,5}")) | table.matching("'")
    for token in text.capitals:
        mention, is_head = text.mention_at(token), text.words[token] in heads
        if is_head or (mention and mention.is_sure and mention.after == token + 1):
            after = next((at for at in range(token + 1, token + 2 + _LONGEST_LINK) if not is_small[at]), token)
            link = text.text_of(token + 1, after) if table.is_capitalised[after] else ""
            (after_head if is_head else after_name).add((link, text.forms[token], text.forms[after]))
    joins, parts = (Counter(link for link, _, _ in cases) for cases in (after_head, after_name))
    return sorted(
        link
        for link, count in joins.items()
        if link and count >= _FEWEST and count * parts.total() >= 2 * (parts[link] + 1) * joins.total()
    )


def _endings(text: RunningText, ordinary: Collection[str]) -> list[str]:
    """Those that turn known names into unknown capitalised words, unless these behave as adjectives."""
    table, places = text.table, defaultdict[str, list[int]](list)
    known = {table.forms[form] for form in np.unique(table.form[table.is_capitalised & (text.found.owner >= 0)])}
    for token in text.capitals:
        if text.forms[token] not in known and text.words[token] not in ordinary and text.forms[token].isalpha():
            places[text.forms[token]].append(token)
    people = {text.forms[one.after - 1] for one in text.mentions if one.is_person and one.is_sure}
    ends_phrase, endings = np.roll(~table.is_word | table.is_function_word, -1), list[str]()
    for ending, sources in changes({name for name in known if name.lower() not in ordinary}, places).items():
        closing = np.mean([ends_phrase[places[form]].mean() for form in sources])
        # An adjective (`Berliner`) goes on with its noun. So does a genitive, but that is made of people too, or is
        # the commonest ending and one letter long.
        of_people = sum(source in people for source in sources.values())
        is_genitive = of_people >= max(2, len(sources) / 6) or (not endings and len(ending) == 1)
        endings += [ending] if closing >= _CLOSING or is_genitive else []
    return endings


def _endings_after_a_mark(text: RunningText) -> list[str]:
    """An abbreviation takes its ending after a hyphen or a colon: `EU-nak`, `EU:s`."""
    table, names = text.table, defaultdict[str, set[str]](set)
    is_ending = table.is_small & table.is_glued & table.matching(".{1,3}")
    for at in np.flatnonzero(table.matching("[-:]") & table.is_glued & np.roll(is_ending, -1)).tolist():
        if text.forms[at - 1].isupper() and text.forms[at + 2] != "-":
            names[text.forms[at] + text.forms[at + 1]].add(text.forms[at - 1])
    return [ending for ending, own in names.items() if len(own) >= 3]


def _abbreviations(text: RunningText) -> list[str]:
    """Those of the table that have a capital, or that do not always end a sentence."""
    table = text.table
    dots = np.flatnonzero(table.ends_abbreviation)
    going_on = {text.forms[at - 1] for at in dots.tolist() if text.forms[at + 1] and not table.is_capitalised[at + 1]}
    words = {text.forms[at - 1] for at in dots.tolist()}
    return sorted(f"{word}." for word in words if word in going_on or word.istitle() or len(word) == 1)
