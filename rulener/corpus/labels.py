"""Giving a corpus's gold labels the names that the rules use."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from rulener.corpus.documents import Document, Span, rule_label
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.labels import labels_that_cover

_LEFT_OUT = "O"


def labels_of(engine: Engine) -> set[str]:
    """The labels that an engine's rules and model can give."""
    return {*engine.rules.labels, *getattr(engine.model, "labels", ())}


def checked_labels(written: Iterable[str], known: Collection[str]) -> set[str]:
    """Labels that a user typed, in any letter case. One that the rules cannot give is a mistake."""
    labels = set(map(rule_label, written))
    if unknown := sorted(labels.difference(known)):
        raise RulenerError(f"these rules find no {', '.join(unknown)}; their labels are {', '.join(sorted(known))}")
    return labels


class LabelMap:
    """Renames gold labels: as `chosen` says, or else to a synonym among `ours`. A label mapped to `O` is left out.

    `tell` is called with a sentence the first time that each synonym is used.
    """

    def __init__(
        self, ours: Collection[str], chosen: Mapping[str, str] | None = None, tell: Callable[[str], None] | None = None
    ) -> None:
        self.ours, self._tell = ours, tell
        self.chosen = {rule_label(gold): rule_label(own) for gold, own in (chosen or {}).items()}
        self.met: dict[str, str] = {}
        """Each gold label so far, and what it became."""

    def __call__(self, document: Document) -> Document:
        gold = document.entities or ()
        if all(self._renamed(span.label) == span.label for span in gold):
            return document
        renamed = {Span(start, end, self._renamed(label)) for start, end, label in gold}
        return replace(document, entities=sorted(span for span in renamed if span.label != _LEFT_OUT))

    def _renamed(self, label: str) -> str:
        if label not in self.met:
            self.met[label] = own = self.chosen.get(label) or self._synonym(label)
            if own != label and label not in self.chosen and self._tell:
                self._tell(f"the gold label {label} is read as {own}, as the rules have no {label}")
        return self.met[label]

    def _synonym(self, label: str) -> str:
        return next((name for name in labels_that_cover(label) if name in self.ours), label)
