"""Terms of several words: a head word, such as `syndrome`, after the words that narrow it down."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from rulener.induction.raw.running_text import RunningText

_PHRASES = 0.15  # the share of a label's names that must share a head word, for its terms to be built in this way
_CLOSING = 0.3  # a word that ends a phrase more often than this is a verb, a preposition or a head word itself
_GENERAL, _BEFORE_HEADS = 8, 0.08  # a word that is this frequent, and as seldom before a head, suits any noun


def head_words(names: Mapping[str, Iterable[list[str]]]) -> dict[str, set[str]]:
    """For each label, the last words of its names, if enough of them end in the same few. A name is a list of words."""
    lasts, sizes = {label: Counter[str]() for label in names}, {}
    for label, own in names.items():
        sizes[label] = len(distinct := set(map(tuple, own)))
        lasts[label].update(last for *start, last in distinct if start and last.islower() and len(last) > 3)
    heads = {}
    for label, own_lasts in lasts.items():
        is_headed = sum(count for count in own_lasts.values() if count >= 3) >= _PHRASES * sizes[label]
        owned = {last for last in own_lasts if max(lasts, key=lambda other: lasts[other][last]) == label}
        heads[label] = owned if is_headed else set()
    return heads


def other_words(
    text: RunningText, heads: Collection[str], modifiers: Collection[str], function_words: Collection[str]
) -> list[str]:
    """The words that are no part of a term when they stand before its head. `modifiers` are known to be."""
    closing, leading = Counter[str](), Counter[str]()
    for token, word in enumerate(text.words[:-2]):
        if text.is_word(token):
            following = text.words[token + 1]
            is_closing = following in function_words or not (text.is_word(token + 1) or following in ("-", "'"))
            closing[word] += is_closing and not text.forms[token][1:].isupper()
            leading[word] += following in heads or (not is_closing and text.words[token + 2] in heads)
    counts = text.counts
    others = {word for word, count in closing.items() if count > _CLOSING * (counts[word] + 1) and word.isalpha()}
    others |= {
        word for word, count in leading.items() if counts[word] >= _GENERAL and count < _BEFORE_HEADS * counts[word]
    }
    return sorted(others.difference(modifiers).union(function_words))
