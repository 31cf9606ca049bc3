"""Feature extraction: what a model sees at a token. Training and tagging both go through it."""

from typing import Any

from rulener.cache import Cache
from rulener.learn.tags import TokenSpan, positions
from rulener.learn.templates import POS_REACH, FeatureGroup, FeatureTables
from rulener.learn.word_templates import AFTER, BEFORE, SECOND_AFTER, SECOND_BEFORE
from rulener.matching import BLANK_LINE, FULL_STOP, GLUED, SENTENCE_START, Analysis
from rulener.text.tokens import CAP

_STEM = 5
_LONGEST_RUN = 5
_NO_POS = (None,) * POS_REACH
_QUOTES = frozenset('"«»')
_CAP, _FULL_STOP, _SENTENCE_START = CAP, FULL_STOP, SENTENCE_START  # as C integers, where compiled
_SETTING = CAP | GLUED | SENTENCE_START
_FLAGS = _SETTING | FULL_STOP
_tags = Cache[tuple[int, str], list[str]](lambda name: [f"{at}-{name[1]}" for at in positions(name[0])], 1000)


class FeatureExtractor:
    """One document. Call `remember` with each name that is settled, from left to right."""

    __slots__ = (
        "_earlier",
        "_features",
        "_finds",
        "_forms",
        "_inside",
        "_known_names",
        "_labels",
        "_phrases",
        "_pos",
        "_quoted",
        "_rules",
        "_with_pairs",
        "_words",
    )

    def __init__(
        self,
        document: Analysis,
        starts: list[int],
        known_names: list[TokenSpan],
        with_pairs: bool,
        lacking: frozenset[FeatureGroup],
    ) -> None:
        self._with_pairs = with_pairs
        self._forms = [*document.forms, BLANK_LINE]  # Two blank lines, at index -1 and -2 too.
        self._features = document.features
        self._words = document.form_set()
        self._quoted = set() if self._words.isdisjoint(_QUOTES) else _quoted(self._forms)
        self._pos = None if not document.pos or FeatureGroup.POS in lacking else (*_NO_POS, *document.pos, *_NO_POS)
        self._earlier: dict[str, str] = {}
        self._inside: dict[str, int] = {}
        self._known_names: dict[int, str] = {}
        self._phrases: dict[int, tuple[tuple[str, int], ...]] = {}
        self._finds = [""] * len(self._forms)
        self._rules: dict[int, str] = {}
        self._labels: dict[str, dict[str, int]] = {}
        self._note_words(starts, known_names)
        if FeatureGroup.LISTS not in lacking:
            self._note_phrases(document)
        if FeatureGroup.FINDS not in lacking:
            self._note_finds(document)

    def _note_words(self, starts: list[int], known_names: list[TokenSpan]) -> None:
        for token in starts:
            if not self._features[token] & SENTENCE_START:
                form = self._forms[token]
                self._inside[form] = self._inside.get(form, 0) + 1
        for first, after, label in known_names:
            tags = _tags[after - first, label]
            for token in range(first, after):
                self._known_names[token] = tags[token - first]

    def _note_phrases(self, document: Analysis) -> None:
        for first, after, bits in document.phrases:
            marks = positions(after - first)
            for token in range(first, after):
                self._phrases[token] = (*self._phrases.get(token, ()), (marks[token - first], bits))

    def _note_finds(self, document: Analysis) -> None:
        for found in document.found.values():
            first, after, label, rule = found.first, found.after, found.entity.label, found.entity.rule
            tags = _tags[after - first, label]
            for token in range(first, after):
                self._finds[token] = tags[token - first]
                self._rules[token] = rule
                labels = self._labels.setdefault(self._forms[token], {})
                labels[label] = labels.get(label, 0) + 1

    def remember(self, first: int, after: int, label: str) -> None:
        for token in range(first, after):
            form = self._forms[token]
            if not form.islower():
                self._earlier[form[:_STEM] + "~"] = label + "~"
                self._earlier[form] = label

    def at(self, token: int, tables: FeatureTables) -> Any:
        """The encoded features of a token."""
        forms, features, finds = self._forms, self._features, self._finds
        form, before, after = forms[token], forms[token - 1], forms[token + 1]
        bits, bits_before, bits_after = features[token], features[token - 1], features[token + 1]
        flags, flags_before, flags_after = bits & _FLAGS, bits_before & _FLAGS, bits_after & _FLAGS
        second_before = forms[token - 2] if before else BLANK_LINE
        # A sentence reads much the same whether a full stop or a blank line comes before or after it.
        second_after = forms[token + 2] if after and not flags_after & _FULL_STOP else BLANK_LINE
        if flags_before & _FULL_STOP:
            before, bits_before, flags_before = BLANK_LINE, 0, 0
        words = tables.words
        word = words.word(form)
        setting = (
            flags_before & _CAP,
            flags & _SETTING,
            flags_after & _SETTING,
            token in self._quoted,
            words.cases(word),
        )
        total = words.own(word, tables.has_identity) + words.beside(before, BEFORE) + words.beside(after, AFTER)
        total += words.beside(second_before, SECOND_BEFORE) + words.beside(second_after, SECOND_AFTER)
        total += tables.setting[setting]
        if flags & flags_after & _CAP:
            total += tables.last_capital[forms[self._last_capital(token, 1)]]
        if flags & flags_before & _CAP:
            total += tables.opener[forms[self._last_capital(token, -1) - 1]]
        if tables.has_lists:
            listed = tables.list_bits
            total += tables.lists[bits & listed] + tables.lists_before[bits_before & listed]
            total += tables.lists_after[bits_after & listed]
            if token in self._phrases:
                total += tables.phrases[self._phrases[token]]
        here = finds[token]
        if tables.has_finds:
            total += tables.finds[finds[token - 1], here, finds[token + 1]]
            if here:
                total += tables.rule[here, self._rules[token]]
        if not form.islower():
            total += tables.memory[self._memory(form, flags)]
            if tables.has_finds:
                total += tables.elsewhere[self._elsewhere(form, here[2:])]
        if token in self._known_names:
            total += tables.known_name[self._known_names[token]]
        if self._with_pairs and not flags & _CAP:
            total += tables.encode([f"-1:pair={before} {form}", f"+1:pair={form} {after}"])
        pos = self._pos
        if pos is not None:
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

    def _memory(self, form: str, flags: int) -> tuple[str, bool, bool, bool]:
        """The label that the model gave the word earlier, and how the document writes it."""
        earlier = self._earlier.get(form) or self._earlier.get(form[:_STEM] + "~", "")
        is_first = flags & _SENTENCE_START != 0
        is_small = flags & _CAP != 0 and form.lower() in self._words
        return earlier, is_small, self._inside.get(form, 0) > (not is_first), is_first


def _quoted(forms: list[str]) -> set[int]:
    quoted: set[int] = set()
    opened = -1
    for token in range(len(forms)):
        form = forms[token]
        if not form:
            opened = -1
        elif form in _QUOTES:
            if opened >= 0:
                quoted.update(range(opened + 1, token))
            opened = token if opened < 0 else -1
    return quoted
