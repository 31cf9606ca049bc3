"""Capitalised words that are no names, in a language that gives every noun a capital."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rulener.induction.labels import classifiers
from rulener.induction.labels.running_text import RunningText

_COMMONEST = 500  # words
# Their share that makes it such a language: about 0.4 in German, under 0.1 elsewhere, and more in tables of names.
_CAPITALISED = 0.2, 0.65
_FREQUENT = 3  # mentions, from which a word that the seed does not know is taken as an example of a noun


class Nouns(NamedTuple):
    chances: dict[str, float]
    """How likely each capitalised word is to be a noun."""
    words: list[str]
    endings: list[str]


def find_nouns(text: RunningText) -> Nouns:
    tokens = [token for token in text.capitals if text.forms[token].isalpha()]
    if not _capitalises_nouns(text, tokens):
        return Nouns({}, [], [])
    forms, form_of, counts = np.unique([text.forms[token] for token in tokens], return_inverse=True, return_counts=True)
    mentions = [text.mention_at(token) for token in tokens]
    is_name = np.array([bool(one and one.is_sure) for one in mentions])
    is_alone = np.array([not one or one.after - one.first == 1 for one in mentions])
    weights = (is_name | (counts[form_of] >= _FREQUENT)) / counts[form_of] ** 0.7
    targets = np.column_stack([is_name, ~is_name]).astype(float)

    def score(rows: Iterator[Iterator[str]]) -> np.ndarray:
        odds = classifiers.held_out_odds(classifiers.table(rows), targets, weights, form_of)
        return np.asarray(np.log(odds[:, 1] / odds[:, 0]))

    known = {text.words[token] for token in tokens}
    spelt = {form: list(_spelling(form, known)) for form in forms}
    alone = np.bincount(form_of, is_alone)
    by_context = (
        np.bincount(form_of, score(_context(text, token) for token in tokens) * is_alone) / (alone + 1e-9) ** 0.5
    )
    by_spelling = np.bincount(form_of, score(iter(spelt[text.forms[token]]) for token in tokens)) / counts
    listed = np.bincount(form_of, is_name) / counts
    chances = expit(by_context + by_spelling + 0.5 - 4 * listed) * (alone > 0)
    # A noun that occurs once is left to its ending, so that the corpus looks as new text will.
    words = forms[(chances > 0.6) & (alone > 1)].tolist()
    by_form = dict(zip(forms.tolist(), chances.tolist(), strict=True))
    return Nouns(by_form, words, _endings(by_form))


def _capitalises_nouns(text: RunningText, capitals: list[int]) -> bool:
    capitalised = Counter(text.forms[at] for at in capitals if not (one := text.mention_at(at)) or not one.is_sure)
    small = Counter(form for at, form in enumerate(text.forms) if text.table.is_small[at])
    share = sum(form in capitalised for form, _ in (small + capitalised).most_common(_COMMONEST)) / _COMMONEST
    return _CAPITALISED[0] < share < _CAPITALISED[1] and len(small) >= _COMMONEST


def _context(text: RunningText, token: int) -> Iterator[str]:
    for side, at in (("before", token - 1), ("after", token + 1)):
        yield (
            f"{side} capital"
            if text.table.is_capitalised[at] and not text.is_opening[at]
            else f"{side} {text.words[at]}"
        )
    if text.table.is_small[token - 1]:
        yield from (f"before ending {text.words[token - 1][-2:]}", f"two before {text.words[token - 2]}")


def _spelling(form: str, known: set[str]) -> Iterator[str]:
    yield from (f"ending {form[-length:]}" for length in range(1, 6))
    yield from (f"beginning {form[:3]}", f"length {min(len(form) // 2, 7)}")
    yield f"compound {any(form[start:] in known for start in range(3, len(form) - 3))}"


def _endings(chances: dict[str, float]) -> list[str]:
    """The shortest endings that nouns alone have."""
    nouns, words = Counter[str](), Counter[str]()
    for form, chance in chances.items():
        endings = [form[-length:] for length in range(3, min(len(form) - 1, 9))]
        words.update(endings)
        nouns.update(endings if chance > 0.5 else ())
    telling = {ending for ending, count in nouns.items() if count >= 0.88 * (words[ending] + 0.5) and ending.islower()}
    return sorted(one for one in telling if not any(one[start:] in telling for start in range(1, len(one))))
