"""The engine's inside: lists, automata, memory and conflicts. Other packages import only the names below."""

from rulener.matching.actions import FailedCondition
from rulener.matching.alignment import TOKEN_EDGE, Aligner, Alignment, Failure
from rulener.matching.analysis import Analysis
from rulener.matching.automaton.captures import Capture
from rulener.matching.conflicts import Candidate, Obstacle
from rulener.matching.features import FULL_STOP, GIVEN_RANK, SENTENCE_END, SENTENCE_START, gives_way, rank_of
from rulener.matching.lattice import EntitySpan
from rulener.matching.matcher import GIVEN_RULE, Matcher, TaggedSpan
from rulener.matching.phase import PhaseTrace
from rulener.matching.prefilter.control import IS_COMPILED, why_unfit
from rulener.text.tokenizer import BLANK_LINE
from rulener.text.tokens import GLUED

__all__ = [
    "BLANK_LINE",
    "FULL_STOP",
    "GIVEN_RANK",
    "GIVEN_RULE",
    "GLUED",
    "IS_COMPILED",
    "SENTENCE_END",
    "SENTENCE_START",
    "TOKEN_EDGE",
    "Aligner",
    "Alignment",
    "Analysis",
    "Candidate",
    "Capture",
    "EntitySpan",
    "FailedCondition",
    "Failure",
    "Matcher",
    "Obstacle",
    "PhaseTrace",
    "TaggedSpan",
    "gives_way",
    "rank_of",
    "why_unfit",
]
