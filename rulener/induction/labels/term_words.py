"""How likely each word of a corpus is to be a term, or the last word of one: `nifedipine`, `dysplasia`.

The last words of the seed's names are the examples. Two classifiers, on spelling and on contexts, tell them from all
other words, and the words on which both agree join the examples for the next pass (co-training).
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from rulener.induction.labels import classifiers
from rulener.induction.labels.running_text import RunningText
from rulener.induction.table import Array
from rulener.learn.features import outline

_MENTIONS = 12  # of one word, whose contexts are looked at
_EXAMPLE_WEIGHT = 4
# Most terms count as counter-examples, being unknown, so the classifiers underrate them by about these log odds.
_UNLISTED, _UNLISTED_AT_LAST = 1.5, 1.0
_FEWEST_EXAMPLES = 10
_DICTIONARY = 1000  # entries in small letters, from which a pack's list is taken for one of ordinary words
_PASSES = 3


def as_listed(form: str) -> str:
    """Without the capital that any word may have."""
    return form.lower() if form[1:].islower() else form


class Vocabulary:
    """The words that could be terms. `nifedipine-induced` counts as `nifedipine`, followed by `-induced`."""

    def __init__(self, text: RunningText, function_words: Collection[str]) -> None:
        self.text, self.tails = text, _tails(text)
        places: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for token, form in enumerate(text.forms):
            stem, _, tail = form.rpartition("-")
            form, after = (stem, f"-{tail}") if stem and tail in self.tails else (form, None)
            word = as_listed(form)
            if text.table.is_word[token] and len(word) > 1 and word not in function_words:
                places[word].append((token, after or self._following(token)))
        self.words = sorted(places)
        self.counts = np.array([len(places[word]) for word in self.words])
        endings = Counter(
            word[-size:] for word in self.words for size in (1, 2) if len(word) > 5 and word[:-size] in places
        )
        self.commonest_ending = max(sorted(endings), key=endings.__getitem__, default="")
        sampled = [places[word][:: len(places[word]) // _MENTIONS + 1] for word in self.words]
        self.word_of = np.repeat(np.arange(len(sampled)), list(map(len, sampled)))
        self.contexts = classifiers.table(self._context(*place) for own in sampled for place in own)
        packs = (one for one in text.table.seed.rules.lists.values() if one.pack)
        lists = {one.name: set(one.names) for one in packs if sum(map(str.islower, one.names)) >= _DICTIONARY}
        self.spellings = classifiers.table(_spelling(word, lists) for word in self.words)

    def _following(self, token: int) -> str:
        text = self.text
        return f"-{text.words[token + 2]}" if text.forms[token + 1] == "-" else text.words[token + 1]

    def _context(self, token: int, after: str) -> Iterator[str]:
        words = self.text.words
        yield from (f"before {words[token - 1]}", f"after {after}", f"before ending {words[token - 1][-2:]}")
        yield from (f"two before {words[token - 2]} {words[token - 1]}", f"two after {after} {words[token + 2]}")
        for near, far in ((token - 1, token - 2), (token + 1, token + 2)):
            if (
                (mention := self.text.mention_at(far))
                and mention.is_sure
                and mention is not self.text.mention_at(token)
            ):
                yield f"{near - token} {words[near]} {mention.label}"

    def soft_labels(self, examples: Collection[str]) -> Array:
        """For each of `words`."""
        is_example = np.array([word in examples for word in self.words])
        if is_example.sum() < _FEWEST_EXAMPLES:
            return is_example.astype(float)
        # A seed has the commonest terms, so a word that it lacks is no term if it is commoner than most of them.
        is_open = self.counts <= np.quantile(self.counts[is_example], 0.6)
        soft_labels, numbers, sampled = is_example.astype(float), np.arange(len(self.words)), np.bincount(self.word_of)
        for _ in range(_PASSES):
            by_spelling = _log_odds(self.spellings, soft_labels, np.ones(len(numbers)), numbers)
            by_mention = _log_odds(
                self.contexts, soft_labels[self.word_of], sampled[self.word_of] ** -0.5, self.word_of
            )
            scores = (
                by_spelling
                + np.bincount(self.word_of, by_mention) / sampled**0.5
                + logit(soft_labels.mean())
                + _UNLISTED
            )
            soft_labels = np.maximum(is_example, expit(scores) * (scores > 0) * is_open)
        scores += _UNLISTED_AT_LAST
        is_frequent = self.counts >= np.quantile(self.counts[is_example], 0.25)
        scores -= max(0, _safe_score(scores[is_frequent], is_example[is_frequent]))
        return np.asarray(np.maximum(is_example, expit(scores) * is_open))


def _safe_score(scores: Array, is_example: Array) -> float:
    """The lowest score from which half of these frequent words are examples. The seed would know more terms."""
    order = np.argsort(-scores, kind="stable")
    is_safe = np.cumsum(is_example[order]) >= 0.5 * (np.arange(len(order)) + 3)
    return float(scores[order][is_safe][-1]) if is_safe.any() else np.inf


def _log_odds(features: sparse.csr_matrix, soft_labels: Array, weights: Array, words: Array) -> Array:
    targets = np.column_stack([1 - soft_labels, soft_labels])
    weights = weights * np.where(soft_labels > 0, _EXAMPLE_WEIGHT, 1)
    odds = classifiers.held_out_odds(features, targets, weights, words)
    return np.asarray(np.log(odds[:, 1] / odds[:, 0]))


def _tails(text: RunningText) -> set[str]:
    """Words that are hung on many others with a hyphen."""
    tails = Counter(form.rpartition("-")[2] for form in set(text.forms) if "-" in form[1:])
    return {tail for tail, count in tails.items() if count >= 3 and len(tail) > 3 and tail.isalpha() and tail.islower()}


def _spelling(word: str, lists: Mapping[str, Collection[str]]) -> Iterator[str]:
    yield from (f"ending {word[-length:]}" for length in range(1, 6))
    yield from (f"beginning {word[:4]}", f"outline {outline(word)[:6]}", f"length {min(len(word) // 2, 7)}")
    yield from (word[start : start + 3] for start in range(len(word) - 3))
    yield from (f"{name} {word in entries} {word.islower()}" for name, entries in lists.items())
