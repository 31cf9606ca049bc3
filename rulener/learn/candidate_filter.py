"""Where a name can start, as the training text has it: at capitals in Dutch, anywhere in a script without them."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, count

from rulener.cache import Cache
from rulener.learn.tags import TokenSpan
from rulener.matching import Analysis
from rulener.text.tokens import CAP, LOWER, NUMBER, PUNCT, WORD, shape

_RARE = 2
_SHARE_OF_LABEL = 0.05
_SHARE_OF_WORD = 0.02
_KINDS = {CAP: "capital", LOWER: "small", NUMBER: "number", PUNCT: "mark"}
_CASELESS = "caseless"


def _kind(form: str) -> str:
    bits = shape(form)
    if bits & LOWER and not form.islower():
        return _KINDS[CAP]
    return _KINDS.get(bits & (CAP | LOWER | NUMBER | PUNCT)) or (_CASELESS if bits & WORD else "other")


@dataclass
class CandidateFilter:
    """A word of an open kind can start a name, and another cannot, unless it is one of the exceptions."""

    open_kinds: list[str]
    exceptions: list[str]

    def __post_init__(self) -> None:
        kinds, exceptions = set(self.open_kinds), set(self.exceptions)
        self.is_dense = _KINDS[LOWER] in kinds or _CASELESS in kinds
        """Whether names can start at ordinary words, as in a script without capitals."""
        self._opens = Cache[str, bool](lambda form: bool(form) and (_kind(form) in kinds) != (form in exceptions))

    def starts(self, document: Analysis, labels: Container[str]) -> set[int]:
        """The tokens that can start a name: those that pass, what is hyphenated onto them, and the rules' finds."""
        forms, touches = document.forms, document.touches_previous
        starts = set(compress(count(), map(self._opens.__getitem__, forms)))
        if "-" in document.form_set():
            starts.update([t - 2 for t in starts if forms[t - 1] == "-" and touches(t - 1) and touches(t)])
        starts.update([first for first, found in document.found.items() if found.entity.label in labels])
        return starts

    @classmethod
    def learn(cls, examples: Iterable[tuple[Analysis, Sequence[TokenSpan]]]) -> "CandidateFilter":
        words, labels, openings = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        for document, names in examples:
            forms = document.forms
            words.update(forms)
            for first, after, label in names:
                labels[label] += 1
                is_hyphenated = after - first > 2 and forms[first + 1] == "-"
                openings[forms[first + 2] if is_hyphenated and forms[first].islower() else forms[first], label] += 1
        openers, unforeseen = Counter[str](), Counter[tuple[str, str]]()
        for (form, label), times in openings.items():
            openers[form] += times
            if form and times <= _RARE:
                unforeseen[_kind(form), label] += times
        kinds = {kind for (kind, label), times in unforeseen.items() if times >= _SHARE_OF_LABEL * labels[label]}
        kinds = (kinds - {_KINDS[PUNCT]}) | {_KINDS[CAP]}

        def is_exception(form: str) -> bool:
            if _kind(form) in kinds:
                return words[form] * _SHARE_OF_WORD > 2 * openers[form] + 1
            return openers[form] > words[form] * _SHARE_OF_WORD

        return cls(sorted(kinds), sorted(filter(is_exception, filter(None, words))))
