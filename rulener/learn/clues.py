"""What a model sees at a token: a row of small keys, each of which stands for some features.

Training and tagging go through the same keys. Whatever follows from a key (its features' numbers, or the sum of their
weights) is worked out once and cached, so a token costs one look-up for each key. A key of None has no features.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress, count
from typing import Any

from rulener.learn.slots import POS_REACH, Evidence
from rulener.learn.tags import Run, places
from rulener.matching.document import BLANK_LINE, Document
from rulener.matching.features import FULL_STOP, GLUED, SENTENCE_START
from rulener.text.tokens import CAP

Keys = tuple[Any, ...]
STEM = 5
_SETTING = CAP | GLUED | SENTENCE_START
_QUOTES_AND_BLANK_LINES = frozenset([*'"«»', BLANK_LINE])


class Clues:
    """One document. Call `remember` with each name that is settled, from left to right."""

    def __init__(self, document: Document, starts: Iterable[int], known: Mapping[str, str], lacking: Evidence) -> None:
        self.known = known
        self._forms = forms = [*document.forms, BLANK_LINE]
        self._bare = bare = document.bare
        self._words = set(forms)
        self._inside = Counter([forms[token] for token in starts if not bare[token].features & SENTENCE_START])
        self._quoted = _quoted(forms)
        self._pos = (
            [*[None] * POS_REACH, *document.pos, *[None] * POS_REACH]
            if document.pos and Evidence.POS not in lacking
            else None
        )
        self._earlier: dict[str, str] = {}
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
                self._earlier[form[:STEM] + "~"] = label + "~"
                self._earlier[form] = label

    def at(self, token: int) -> Keys:
        """The keys, in the order of `slots`."""
        forms, bare, found = self._forms, self._bare, self._found
        form, before, after = forms[token], forms[token - 1], forms[token + 1]
        bits, bits_before, bits_after = bare[token].features, bare[token - 1].features, bare[token + 1].features
        # A sentence reads the same whether a full stop or a blank line comes before or after it.
        second_before = forms[token - 2] if before else BLANK_LINE
        second_after = forms[token + 2] if after and not bits_after & FULL_STOP else BLANK_LINE
        if bits_before & FULL_STOP:
            before, bits_before = BLANK_LINE, 0
        last = opener = None
        if bits & CAP:
            if bits_after & CAP:
                end = token + 1
                while bare[end + 1].features & CAP and end - token < 5:
                    end += 1
                last = forms[end]
            if bits_before & CAP:
                start = token - 2
                while start >= 0 and bare[start].features & CAP and token - start < 5:
                    start -= 1
                opener = forms[start]
        here = found.get(token, "")
        is_first = bool(bits & SENTENCE_START)
        elsewhere = memory = None
        if not form.islower():
            labels = self._labels.get(form)
            own = here[2:]
            elsewhere = (
                tuple([label for label, times in labels.items() if times > (label == own)]) if labels else (),
                own,
            )
            earlier = self._earlier.get(form) or self._earlier.get(form[:STEM] + "~", "")
            memory = (
                earlier,
                bool(bits & CAP) and form.lower() in self._words,
                self._inside.get(form, 0) > (not is_first),
                is_first,
            )
        keys = (
            form,
            form,
            before,
            after,
            second_before,
            second_after,
            (bits_before & CAP, bits & _SETTING, bits_after & _SETTING, token in self._quoted, self.known[form]),
            last,
            opener,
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
            return (*keys, *(tuple(pos[first : first + 3]) for first in range(token, token + 2 * POS_REACH, 3)))
        return keys


def _quoted(forms: list[str]) -> set[int]:
    quoted: set[int] = set()
    opened = None
    for token in compress(count(), map(_QUOTES_AND_BLANK_LINES.__contains__, forms)):
        if opened is not None and forms[token]:
            quoted.update(range(opened + 1, token))
        opened = token if opened is None and forms[token] else None
    return quoted
