"""The kinds of model. The command line lists them without loading any."""

from enum import StrEnum

DEFAULT_SELECTION = 2000


class Learner(StrEnum):
    CRF = "crf"
    TREE = "tree"
    MLP = "mlp"
    SVM = "svm"
    VOTE = "vote"

    @property
    def members(self) -> list["Learner"]:
        return [Learner.TREE, Learner.MLP, Learner.SVM] if self is Learner.VOTE else [self]
