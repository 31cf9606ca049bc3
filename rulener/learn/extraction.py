"""Feature extraction: what a model sees at a token. Training and tagging both go through it."""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from typing import Any

from rulener.learn.tags import TokenSpan, positions
from rulener.learn.templates import POS_REACH, FeatureGroup, FeatureTables
from rulener.matching import BLANK_LINE, FULL_STOP, GLUED, SENTENCE_START, Analysis
from rulener.text.tokens import CAP

_STEM = 5
_LONGEST_RUN = 5
_NO_POS = (None,) * POS_REACH
_SETTING = CAP | GLUED | SENTENCE_START
_QUOTES = '"«»'
_QUOTES_AND_BLANK_LINES = frozenset([*_QUOTES, BLANK_LINE])


class FeatureExtractor:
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
            for token, position in enumerate(positions(after - first), first):
                self._phrases[token] = (*self._phrases.get(token, ()), (position, bits))
        self._found: dict[int, str] = {}
        self._rules: dict[int, tuple[str, str]] = {}
        self._labels: dict[str, dict[str, int]] = {}
        for first, after, _, entity in document.found.values():
            label = entity.label
            for token, position in enumerate(positions(after - first), first):
                self._found[token] = f"{position}-{label}"
                self._rules[token] = position, entity.rule
                labels = self._labels.setdefault(forms[token], {})
                labels[label] = labels.get(label, 0) + 1

    def remember(self, name: TokenSpan) -> None:
        first, after, label = name
        for form in self._forms[first:after]:
            if not form.islower():
                self._earlier[form[:_STEM] + "~"] = label + "~"
                self._earlier[form] = label

    def at(self, token: int, tables: FeatureTables) -> Any:
        """The encoded features of a token."""
        forms, features, found = self._forms, self._features, self._found
        form, before, after = forms[token], forms[token - 1], forms[token + 1]
        bits, bits_before, bits_after = features[token], features[token - 1], features[token + 1]
        second_before = forms[token - 2] if before else BLANK_LINE
        # A sentence reads much the same whether a full stop or a blank line comes before or after it.
        second_after = forms[token + 2] if after and not bits_after & FULL_STOP else BLANK_LINE
        if bits_before & FULL_STOP:
            before, bits_before = BLANK_LINE, 0
        here = found.get(token, "")
        setting = bits_before & CAP, bits & _SETTING, bits_after & _SETTING, token in self._quoted, self.known[form]
        total = tables.spelling[form] + tables.word[form] + tables.before[before] + tables.after[after]
        total += tables.second_before[second_before] + tables.second_after[second_after] + tables.setting[setting]
        if bits & CAP and bits_after & CAP:
            total += tables.last_capital[forms[self._last_capital(token, 1)]]
        if bits & CAP and bits_before & CAP:
            total += tables.opener[forms[self._last_capital(token, -1) - 1]]
        total += tables.lists[bits] + tables.lists_before[bits_before] + tables.lists_after[bits_after]
        if token in self._phrases:
            total += tables.phrases[self._phrases[token]]
        total += tables.finds[found.get(token - 1, ""), here, found.get(token + 1, "")]
        if here:
            total += tables.rule[self._rules[token]]
        if not form.islower():
            total += tables.elsewhere[self._elsewhere(form, here[2:])] + tables.memory[self._memory(form, bits)]
        if pos := self._pos:
            total += tables.pos_before[pos[token : token + 3]] + tables.pos_around[pos[token + 3 : token + 6]]
            total += tables.pos_after[pos[token + 6 : token + 9]]
        return total

    def _last_capital(self, token: int, step: int) -> int:
        """Where a run of capitalised words ends, to the right or left."""
        end = token + step
        while self._features[end + step] & CAP and abs(end - token) < _LONGEST_RUN:
            end += step
        return end

    def _elsewhere(self, form: str, label: str) -> tuple[tuple[str, ...], str]:
        """The labels that the rules gave the word in other places, and the one that they gave it here."""
        labels = self._labels.get(form)
        others = tuple([other for other, times in labels.items() if times > (other == label)]) if labels else ()
        return others, label

    def _memory(self, form: str, bits: int) -> tuple[str, bool, bool, bool]:
        """The label that the model gave the word earlier, and how the document writes it."""
        earlier = self._earlier.get(form) or self._earlier.get(form[:_STEM] + "~", "")
        is_first = bits & SENTENCE_START != 0
        is_small = bits & CAP != 0 and form.lower() in self._words
        return earlier, is_small, self._inside.get(form, 0) > (not is_first), is_first


def _quoted(forms: list[str]) -> set[int]:
    quoted: set[int] = set()
    opened = None
    for token in compress(count(), map(_QUOTES_AND_BLANK_LINES.__contains__, forms)):
        if opened is not None and forms[token]:
            quoted.update(range(opened + 1, token))
        opened = token if opened is None and forms[token] else None
    return quoted
