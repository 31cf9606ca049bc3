"""What a starter pack needs to know of a language, and how it is handed over."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rulener.engine import Engine
from rulener.induction.corpus_stats import CorpusStats
from rulener.induction.definitions import Definition, WordList
from rulener.induction.raw.inflection import find_endings
from rulener.induction.raw.nouns import Nouns
from rulener.induction.raw.running_text import PERSON, RunningText

_LONGEST_LINK = 3  # tokens, as in `de l'`
_COMMENTS = {
    "common_noun": "Words that always have a capital and are no names.",
    "noun_ending": "How more such words end.",
    "title": "Words that stand before a person's name.",
    "link": "Small words inside the name of a body, a place or an event.",
    "ending": 'What inflection does to a name: "s" is added, and "a>e" takes the place of a final a.',
    "abbreviation": "Words whose dot ends no sentence.",
}


class Language(NamedTuple):
    """A seed that has lists with all these names is a *starter*, and induction adds to them."""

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
    prefixes = ["", *(f"{pack}." for pack in sorted({one.pack for one in seed.rules.lists.values() if one.pack}))]
    return next((one for one in prefixes if all(one + name in seed.rules.lists for name in Language._fields)), None)


def definitions(language: Language, prefix: str, starter: str | None) -> Iterator[Definition]:
    """The lists under the proposal's own names, and their additions to those of a starter."""
    yield WordList(f"{prefix}common_noun", language.common_noun, comment=_COMMENTS["common_noun"])
    yield WordList(f"{prefix}noun_ending", language.noun_ending, "prefixes any", _COMMENTS["noun_ending"])
    yield WordList(f"{prefix}title", language.title, comment=_COMMENTS["title"])
    for name, words in language._asdict().items() if starter is not None else ():
        if words and name in ("link", "ending", "abbreviation"):
            yield WordList(f"{starter}{name}", words, comment=_COMMENTS[name], is_addition=True)
        elif words:
            yield WordList(f"{starter}{name}", (), is_addition=True, source=f"@{prefix}{name}")


def summary(language: Language) -> str:
    counts = (f"{name.replace('_', ' ')}s {len(words):,}" for name, words in language._asdict().items() if words)
    return f"Learned of the language: {', '.join(counts)}."


def learn_language(text: RunningText, stats: CorpusStats, nouns: Nouns) -> Language:
    common, function_words = set(stats.common_words), set(stats.function_words)
    ordinary = common | {noun.lower() for noun, chance in nouns.chances.items() if chance > 0.5}
    return Language(
        stats.common_words,
        stats.function_words,
        nouns.words,
        nouns.endings,
        _titles(text, ordinary - function_words),
        _links(text, common - function_words, function_words),
        find_endings(text, ordinary, function_words),
        _abbreviations(text),
    )


def _titles(text: RunningText, ordinary: Collection[str]) -> list[str]:
    """Capitalised ordinary words that stand before the full names of people more often than before any other name."""
    full_names: dict[str, set[str]] = defaultdict(set)
    others = Counter[str]()
    for mention in text.mentions:
        before = mention.first - 1
        if text.is_capitalised(before) and text.words[before] in ordinary and not text.is_opening(before):
            if mention.label == PERSON and mention.is_sure:
                full_names[text.forms[before]].add(text.text_of(mention.first, mention.after))
            else:
                others[text.forms[before]] += mention.label != PERSON
    return sorted(title for title, names in full_names.items() if len(names) >= max(2, 2 * others[title]))


def _links(text: RunningText, heads: Collection[str], function_words: Collection[str]) -> list[str]:
    """What stands between a capitalised ordinary word and the next capital far more often than after a whole name."""
    after_head, after_name = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    for token in text.capitals():
        mention = text.mention_at[token]
        is_name = mention and mention.is_sure and mention.after == token + 1 and text.words[token] not in heads
        counts = after_head if text.words[token] in heads else after_name if is_name else None
        after = next((at for at in range(token + 1, token + 2 + _LONGEST_LINK) if not _is_small(text, at)), token)
        if counts is not None:
            is_link = after > token + 1 and text.is_capitalised(after)
            link = text.text_of(token + 1, after) if is_link else ""
            counts[link, text.forms[token], text.forms[after]] = 1
    joins, parts = (Counter(link for link, _, _ in counts) for counts in (after_head, after_name))
    return sorted(
        link
        for link, count in joins.items()
        if link and count >= 4 and count * parts.total() >= 2 * (parts[link] + 1) * joins.total()
    )


def _is_small(text: RunningText, token: int) -> bool:
    return (text.is_lower_case(token) and len(text.forms[token]) <= 5) or text.forms[token] == "'"


def _abbreviations(text: RunningText) -> list[str]:
    """Short words that hardly ever stand without a dot, and that do not always end a paragraph or text."""
    dotted, going_on = Counter[str](), Counter[str]()
    for token, form in enumerate(text.forms):
        if form == "." and text.touches_previous(token) and len(word := text.forms[token - 1]) <= 4 and word.isalpha():
            dotted[word] += 1
            going_on[word] += bool(text.forms[token + 1]) and not text.is_capitalised(token + 1)
    counts = Counter(form for form in text.forms if form in dotted)
    always = (word for word, count in dotted.items() if count >= max(4, 0.9 * counts[word]) and not word.isupper())
    return sorted(f"{word}." for word in always if going_on[word] or word.istitle() or len(word) == 1)
