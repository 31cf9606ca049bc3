"""What a model keeps of the words and names of its training text, and the features that follow from that."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from rulener.lazy import cached_property
from rulener.learn.features import CaseCounts
from rulener.learn.storage import field
from rulener.learn.tags import TokenSpan
from rulener.text.forms import without_case

NO_ROLE = "O"
_UNSEEN = " ".join(CaseCounts().features(""))
_SHORTEST_STEM, _LONGEST_ENDING = 4, 5
_LABEL = ""  # In a node of the trie of names, the key for the label of a name that ends there.


@dataclass
class KnownWords:
    cases: Mapping[str, str]
    """For a case-folded word, how it was capitalised and its usual label: features with spaces between them."""
    roles: Mapping[str, str]
    """For a word of a name, its usual position, how often it was in a name, and its usual label: `B/sure/PER`."""
    names: Mapping[str, str]
    """For a name, with spaces between its tokens, its usual label."""
    classes: Mapping[str, str]
    """For a case-folded word, its word classes, with spaces between them."""

    def to_plain(self) -> dict[str, dict[str, list[str]]]:
        """Each table by its values, of which there are few."""
        plain: dict[str, dict[str, list[str]]] = {one.name: {} for one in fields(self)}
        for name, table in plain.items():
            for word, value in sorted(getattr(self, name).items()):
                table.setdefault(value, []).append(word)
        return plain

    @classmethod
    def from_plain(cls, plain: Any) -> "KnownWords":
        tables = (field(plain, one.name, dict[str, list[str]]) for one in fields(cls))
        return cls(*({word: value for value, words in table.items() for word in words} for table in tables))

    def case_features(self, form: str) -> str:
        return "" if form.islower() else self.cases.get(without_case(form), _UNSEEN)

    def own_features(self, form: str, word: str, outline: str) -> list[str]:
        """`word` is the form without case."""
        role = self.roles.get(form)
        features = ["class=" + name for name in self.classes.get(word, "").split()]
        if role is not None and role != NO_ROLE:
            return [*features, "role=" + role[2:], "position=" + role[: role.find("/", 2)]]
        if role:
            features.append("role=" + role)
        # An inflected name, or a compound, begins like a name that is known.
        for length in range(len(word), max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING) - 1, -1):
            if label := self._stems.get(word[:length]):
                return [*features, f"like={label}/{outline[:1]}/{min(length, 7) // 2}"]
        return features

    def kind_of(self, form: str, word: str) -> tuple[str, str]:
        """All that its features as a neighbour depend on."""
        return self.classes.get(word, ""), self.roles.get(form, NO_ROLE)

    def neighbour_features(self, form: str, word: str) -> list[str]:
        classes, role = self.kind_of(form, word)
        features = ["class=" + name for name in classes.split()]
        return features if role == NO_ROLE else [*features, "role=" + role[2:]]

    def names_in(self, forms: list[str], starts: Iterable[int]) -> list[TokenSpan]:
        """The known names at these tokens, which are in order: from left to right, the longest."""
        found: list[TokenSpan] = []
        trie, taken = self._trie, 0
        for first in starts:
            if first >= taken and (node := trie.get(forms[first])) is not None:
                after, label = first + 1, None
                while node is not None:
                    if _LABEL in node:
                        taken, label = after, node[_LABEL]
                    node = node.get(forms[after]) if forms[after] else None
                    after += 1
                if label is not None:
                    found.append((first, taken, label))
        return found

    @cached_property
    def _trie(self) -> dict[str, Any]:
        trie: dict[str, Any] = {}
        for name, label in self.names.items():
            if forms := name.split():
                node = trie
                for form in forms:
                    node = node.setdefault(form, {})
                node[_LABEL] = label
        return trie

    @cached_property
    def _stems(self) -> dict[str, str]:
        """The usual label for each beginning of the words of names."""
        labels: defaultdict[str, list[str]] = defaultdict(list)
        for form, role in self.roles.items():
            how_often, _, label = role[2:].partition("/")
            if label and how_often != "seldom":
                word = without_case(form)
                for length in range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING + 1), len(word) + 1):
                    labels[word[:length]].append(label)
        return {stem: met[0] if len(met) == 1 else commonest(Counter(met)) for stem, met in labels.items()}


def commonest(counts: Counter[str]) -> str:
    """Of those that are equally common, the first in the alphabet."""
    return max(sorted(counts), key=counts.__getitem__)
