"""What the training text says of each word: how it is capitalised, and in which names it stood."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rulener.cache import Cache
from rulener.learn.features import CaseCounts
from rulener.learn.tags import TokenSpan
from rulener.matching import Analysis
from rulener.text.forms import without_case
from rulener.text.tokens import CAP, shape

_UNSEEN = " ".join(CaseCounts().features(""))


class Vocabulary:
    def __init__(self) -> None:
        self.cases = CaseCounts()
        self.labels: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: Analysis, tokens: range, names: Iterable[TokenSpan]) -> None:
        self.cases.add(document, tokens)
        for first, after, label in names:
            for form in document.forms[first:after]:
                if shape(form) & CAP:
                    self.labels[without_case(form)][label] += 1

    @classmethod
    def of(cls, parts: Iterable["Vocabulary"]) -> "Vocabulary":
        whole = cls()
        for part in parts:
            whole.cases.small.update(part.cases.small)
            whole.cases.capital_inside.update(part.cases.capital_inside)
            whole.cases.capital_first.update(part.cases.capital_first)
            for word, labels in part.labels.items():
                whole.labels[word].update(labels)
        return whole

    def facts(self, word: str) -> str:
        """The features of a case-folded word, with spaces between them."""
        features = self.cases.features(word)
        if labels := self.labels.get(word):
            label, times = max(sorted(labels.items()), key=lambda item: item[1])
            capitals = self.cases.capital_inside[word] + self.cases.capital_first[word]
            features.append(f"name={label}/{'sure' if times > 0.8 * capitals else 'mixed'}")
        return " ".join(features)

    def table(self) -> dict[str, list[str]]:
        """The words, by their facts."""
        table = defaultdict(list)
        for word in sorted({*self.cases.small, *self.cases.capital_inside, *self.cases.capital_first}):
            table[self.facts(word)].append(word)
        return dict(table)

    def by_form(self) -> Mapping[str, str]:
        return Cache[str, str](lambda form: "" if form.islower() else self.facts(without_case(form)))


def by_form(table: Mapping[str, Iterable[str]]) -> Mapping[str, str]:
    """The facts of any word form, from a stored table."""
    facts_of = {word: facts for facts, words in table.items() for word in words}
    return Cache[str, str](lambda form: "" if form.islower() else facts_of.get(without_case(form), _UNSEEN))
