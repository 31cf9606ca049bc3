"""All that a model learned about names, and how it is stored."""

from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from rulener.extras import needs_extra
from rulener.learn.candidate_filter import CandidateFilter
from rulener.learn.crf import Crf
from rulener.learn.known_words import KnownWords
from rulener.learn.storage import Parts, field, require
from rulener.learn.tags import MOST_LABELS, NAT, Packed, TagSet
from rulener.learn.trimming import Trimmer
from rulener.matching import Analysis

CERTAIN = 1000 * NAT
"""A bias that no weights outweigh."""


class Scorer(Protocol):
    tags: TagSet
    transitions: list[list[int]] | None

    def encode(self, features: list[str]) -> Any:
        """All that is needed of these features, in a form that `+` joins."""

    def scores(self, encoded: Any, /) -> Packed:
        """The score of each tag for a token with these features."""


class Tokenisation(StrEnum):
    """The tokens that a model was trained on, and so must be given. If the engine's change, these must not."""

    WORDS = "words"
    PIECES = "pieces"
    RUNS = "runs"
    """As `WORDS`, but in a script without spaces a whole run of letters is one token."""

    def of(self, document: Analysis) -> Analysis:
        if self is Tokenisation.WORDS:
            return document
        return document.in_pieces() if self is Tokenisation.PIECES else document.in_runs()


class Biases(NamedTuple):
    """What is added to a token's scores, beside the weights. They are chosen on held-out text."""

    rules: int = 0
    """For the tag that the pack gives it."""
    dictionary: int = 0
    """For the tag that it has in a name of the training text."""
    outside: int = 0
    """For being outside names, where neither of those two adds anything."""

    @property
    def adds_nothing(self) -> bool:
        return self.outside == CERTAIN


class Parameters(NamedTuple):
    scorer: Scorer
    candidates: CandidateFilter
    known: KnownWords
    trimmer: Trimmer
    biases: Biases
    from_rules: bool
    """It learned from what rules tagged, and not from labels."""
    odds: float
    """What the odds of a name are multiplied by."""

    @classmethod
    def from_plain(cls, plain: Any, arrays: Parts) -> "Parameters":
        labels, learner = field(plain, "labels", list[str]), field(plain, "learner", str)
        require(0 < len(set(labels)) == len(labels) <= MOST_LABELS, "the labels are wrong")
        scorer: Scorer
        if learner == "crf":
            scorer = Crf(plain["weights"], labels)
        else:
            with needs_extra("learn"):
                from rulener.learn.classifiers import Classifier
            scorer = Classifier(learner, plain["weights"], labels, arrays)
        candidates = CandidateFilter(field(plain, "open_kinds", list[str]), field(plain, "exceptions", list[str]))
        known = KnownWords.from_plain(plain["known"])
        require(set(known.names.values()) <= set(labels), "a name has an unknown label")
        cuts = [field(plain, name, dict[str, int]) for name in ("beginnings", "endings")]
        require(all(cut >= 0 for table in cuts for cut in table.values()), "a cut is negative")
        biases = Biases(*(field(plain["biases"], name, int) for name in Biases._fields))
        require(max(map(abs, biases)) <= CERTAIN, "a bias is too large")
        require(0 < (odds := field(plain, "odds", float)) <= 1, "the odds are wrong")
        return cls(scorer, candidates, known, Trimmer(*cuts), biases, field(plain, "from_rules", bool), odds)
