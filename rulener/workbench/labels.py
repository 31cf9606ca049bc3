"""The labels in the page, with their colours and their number keys."""

from collections.abc import Collection, Iterable, Sequence

from rulener.highlight import USUAL_HUES, Palette
from rulener.workbench.memory import WorkbenchMemory
from rulener.workbench.views import Json

_KEYS = 9


class PageLabels:
    """A label keeps its colour and its key for as long as it exists, whatever comes or goes beside it."""

    def __init__(self, memory: WorkbenchMemory) -> None:
        self._memory, self._palette = memory, Palette()
        self._keys = [*memory.read().keys]
        self._of_rules: Json | None = None
        self._found = set[str]()

    def note_rules(self, labels: Json) -> None:
        """The `own`, `others` and `facts` of the latest rules that loaded."""
        self._of_rules = labels

    def note_found(self, labels: Iterable[str]) -> None:
        """There are only so many colours, so a pack's label holds none until it marks something."""
        self._found.update(labels)

    def remember_keys(self) -> None:
        """Once they have been used, they hold in later runs too."""
        if (remembered := self._memory.read()).keys != self._keys:
            remembered.keys = [*self._keys]
            self._memory.write()

    def view(self, of_gold: Sequence[str]) -> Json:
        """There are no keys until the rules' labels are known, as they would be given out again."""
        rules = self._of_rules or {"own": [], "others": [], "facts": []}
        others = rules["others"]
        own = [*dict.fromkeys([*rules["own"], *(label for label in of_gold if label not in others)])]
        labels = [*dict.fromkeys([*own, *(label for label in USUAL_HUES if label in others), *of_gold, *others])]
        if self._of_rules:
            self._keys = with_keys(self._keys, labels, own)
        keys = [label if label in labels else "" for label in self._keys]
        return {
            "keys": keys,
            "others": [label for label in labels if label not in keys],
            "hues": self._hues([*labels, *rules["facts"]], {*own, *of_gold, *self._found}),
        }

    def _hues(self, labels: Sequence[str], in_use: Collection[str]) -> dict[str, int]:
        for gone in self._palette.keys() - {*labels}:
            del self._palette[gone]
        hues = Palette({label: self._palette[label] for label in labels if label in in_use})
        return {label: hues[label] for label in labels}


def with_keys(keys: Sequence[str], labels: Sequence[str], own: Collection[str]) -> list[str]:
    """A new label takes a free key. If there is none, one of the user's own takes the last that a pack's label has."""
    keys = [*keys[:_KEYS], *[""] * (_KEYS - len(keys))]
    for label in labels:
        free = [at for at, holder in enumerate(keys) if holder not in labels]
        borrowed = [at for at, holder in enumerate(keys) if holder not in own and label in own]
        if label not in keys and (places := free or borrowed[::-1]):
            keys[places[0]] = label
    return keys
