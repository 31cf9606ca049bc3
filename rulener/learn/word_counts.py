"""Counting how the training text writes each word, and in which names it stood."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rulener.learn.features import CaseCounts
from rulener.learn.known_words import NO_ROLE, KnownWords, commonest
from rulener.learn.tags import TokenSpan, positions
from rulener.matching import Analysis
from rulener.text.forms import without_case

_HOW_OFTEN = {"sure": 0.8, "often": 0.4, "seldom": 0.1}


class WordCounts:
    def __init__(self) -> None:
        self.cases = CaseCounts()
        self.forms = Counter[str]()
        self._labels_of_capitals = Counter[tuple[str, str]]()
        self._labels = Counter[tuple[str, str]]()
        self._positions = Counter[tuple[str, str]]()
        self._names = Counter[tuple[str, str]]()

    def _counters(self) -> list[Counter[str] | Counter[tuple[str, str]]]:
        cases = [self.cases.small, self.cases.capital_inside, self.cases.capital_first]
        return [*cases, self.forms, self._labels_of_capitals, self._labels, self._positions, self._names]

    def add(self, document: Analysis, names: Iterable[TokenSpan]) -> None:
        forms = document.forms
        self.cases.add(document)
        self.forms.update(forms)
        for first, after, label in names:
            self._names[" ".join(forms[first:after]), label] += 1
            for token, position in enumerate(positions(after - first), first):
                self._labels[forms[token], label] += 1
                self._positions[forms[token], position] += 1
                if document.is_capitalised(token):
                    self._labels_of_capitals[without_case(forms[token]), label] += 1

    def update(self, other: "WordCounts") -> None:
        for own, theirs in zip(self._counters(), other._counters(), strict=True):
            own.update(theirs)  # type: ignore[arg-type]

    def subtract(self, other: "WordCounts") -> None:
        for own, theirs in zip(self._counters(), other._counters(), strict=True):
            own.subtract(theirs)  # type: ignore[arg-type]

    def known(self, forms: Iterable[str], classes: Mapping[str, str], with_names: bool, is_dense: bool) -> KnownWords:
        """What is known of names, and of these other words.

        With `is_dense`, a name can start at any word, and it tells something that a word was met outside names.
        """
        forms = [form for form in forms if self.forms[form] or not form.islower()]
        labels = _by_word(self._labels_of_capitals)
        cases = {word: self._case_features(word, labels.get(word)) for word in set(map(without_case, forms))}
        if not with_names:
            return KnownWords(cases, {}, {}, classes)
        roles = {form: NO_ROLE for form in forms if is_dense and form and self.forms[form]} | self._roles()
        names = {name: commonest(labels) for name, labels in _by_word(self._names).items()}
        return KnownWords(cases, roles, names, classes)

    def _case_features(self, word: str, labels: Counter[str] | None) -> str:
        features = self.cases.features(word)
        if labels:
            label = commonest(labels)
            capitals = self.cases.capital_inside[word] + self.cases.capital_first[word]
            features.append(f"name={label}/{'sure' if labels[label] > 0.8 * capitals else 'mixed'}")
        return " ".join(features)

    def _roles(self) -> dict[str, str]:
        roles, positions_of = {}, _by_word(self._positions)
        for form, labels in _by_word(self._labels).items():
            label = commonest(labels)
            share = labels[label] / self.forms[form]
            if how_often := next((name for name, least in _HOW_OFTEN.items() if share > least), None):
                roles[form] = f"{commonest(positions_of[form])}/{how_often}/{label}"
        return roles


def _by_word(pairs: Counter[tuple[str, str]]) -> dict[str, Counter[str]]:
    by_word: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (word, value), times in pairs.items():
        if times:
            by_word[word][value] = times
    return by_word
