"""What a model sees at a token: a row of small keys, each of which stands for some features.

Training and tagging go through the same keys. Whatever follows from a key (its features' numbers, or the sum of their
weights) is worked out once and cached, so a token costs one look-up for each key. A key of None has no features.
"""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from typing import Any

from rulener.learn.tags import Run, places
from rulener.learn.templates import POS_REACH, FeatureGroup
from rulener.matching import BLANK_LINE, FULL_STOP, GLUED, SENTENCE_START, Analysis
from rulener.text.tokens import CAP

Keys = tuple[Any, ...]
_STEM = 5
_LONGEST_RUN = 5
_NO_POS = (None,) * POS_REACH
_SETTING = CAP | GLUED | SENTENCE_START
_QUOTES = '"«»'
_QUOTES_AND_BLANK_LINES = frozenset([*_QUOTES, BLANK_LINE])


class Clues:
    """One document. Call `remember` with each name that is settled, from left to right."""

    def __init__(
        self, document: Analysis, starts: Iterable[int], known: Mapping[str, str], lacking: FeatureGroup
    ) -> None:
        self.known = known
        self._forms = forms = [*document.forms, BLANK_LINE]  # Two blank lines, at index -1 and -2 too.
        self._features = features = document.features
        self._words = document.form_set()
        self._quoted = () if self._words.isdisjoint(_QUOTES) else _quoted(forms)
        self._pos = None if not document.pos or FeatureGroup.POS in lacking else (*_NO_POS, *document.pos, *_NO_POS)
        self._earlier: dict[str, str] = {}
        self._inside: dict[str, int] = {}
        for form in [forms[token] for token in starts if not features[token] & SENTENCE_START]:
            self._inside[form] = self._inside.get(form, 0) + 1
        self._phrases: dict[int, tuple[tuple[str, int], ...]] = {}
        for first, after, bits in document.phrases:
            for token, place in enumerate(places(after - first), first):
                self._phrases[token] = (*self._phrases.get(token, ()), (place, bits))
        self._found: dict[int, str] = {}
        self._rules: dict[int, tuple[str, str]] = {}
        self._labels: dict[str, dict[str, int]] = {}
        for first, after, _, entity in document.found.values():
            label = entity.label
            for token, place in enumerate(places(after - first), first):
                self._found[token] = f"{place}-{label}"
                self._rules[token] = place, entity.rule
                labels = self._labels.setdefault(forms[token], {})
                labels[label] = labels.get(label, 0) + 1

    def remember(self, name: Run) -> None:
        first, after, label = name
        for form in self._forms[first:after]:
            if not form.islower():
                self._earlier[form[:_STEM] + "~"] = label + "~"
                self._earlier[form] = label

    def at(self, token: int) -> Keys:
        """The keys, in the order of the slots."""
        forms, features, found = self._forms, self._features, self._found
        form, before, after = forms[token], forms[token - 1], forms[token + 1]
        bits, bits_before, bits_after = features[token], features[token - 1], features[token + 1]
        second_before = forms[token - 2] if before else BLANK_LINE
        # A sentence reads much the same whether a full stop or a blank line comes before or after it.
        second_after = forms[token + 2] if after and not bits_after & FULL_STOP else BLANK_LINE
        if bits_before & FULL_STOP:
            before, bits_before = BLANK_LINE, 0
        here = found.get(token, "")
        elsewhere, memory = (None, None) if form.islower() else self._recalled(form, bits, here[2:])
        keys = (
            form,
            form,
            before,
            after,
            second_before,
            second_after,
            (bits_before & CAP, bits & _SETTING, bits_after & _SETTING, token in self._quoted, self.known[form]),
            forms[self._last_capital(token, 1)] if bits & CAP and bits_after & CAP else None,
            forms[self._last_capital(token, -1) - 1] if bits & CAP and bits_before & CAP else None,
            bits,
            bits_before,
            bits_after,
            self._phrases.get(token),
            (found.get(token - 1, ""), here, found.get(token + 1, "")),
            self._rules.get(token),
            elsewhere,
            memory,
        )
        if pos := self._pos:
            return (*keys, pos[token : token + 3], pos[token + 3 : token + 6], pos[token + 6 : token + 9])
        return keys

    def _last_capital(self, token: int, step: int) -> int:
        """Where a run of capitalised words ends, to the right or left."""
        end = token + step
        while self._features[end + step] & CAP and abs(end - token) < _LONGEST_RUN:
            end += step
        return end

    def _recalled(self, form: str, bits: int, label: str) -> tuple[Keys, Keys]:
        """What the rules made of the word elsewhere; what the model did earlier, and how the document writes it."""
        labels = self._labels.get(form)
        others = tuple([other for other, times in labels.items() if times > (other == label)]) if labels else ()
        earlier = self._earlier.get(form) or self._earlier.get(form[:_STEM] + "~", "")
        is_first = bits & SENTENCE_START != 0
        is_small = bits & CAP != 0 and form.lower() in self._words
        return (others, label), (earlier, is_small, self._inside.get(form, 0) > (not is_first), is_first)


def _quoted(forms: list[str]) -> set[int]:
    quoted: set[int] = set()
    opened = None
    for token in compress(count(), map(_QUOTES_AND_BLANK_LINES.__contains__, forms)):
        if opened is not None and forms[token]:
            quoted.update(range(opened + 1, token))
        opened = token if opened is None and forms[token] else None
    return quoted
