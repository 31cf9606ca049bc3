"""The engine's inside: lists, automata, memory and conflicts. Other packages import only the names below."""

from rulener.matching.actions import FailedCondition, entity_of
from rulener.matching.alignment import Aligner, Failure, Way, match_ends
from rulener.matching.automaton.captures import Capture
from rulener.matching.conflicts import Candidate, Obstacle
from rulener.matching.document import BLANK_LINE, Analysis, EntitySpan
from rulener.matching.features import FULL_STOP, GIVEN_RANK, GLUED, SENTENCE_END, SENTENCE_START, gives_way, rank_of
from rulener.matching.matcher import GIVEN_RULE, Matcher, TaggedSpan
from rulener.matching.phase import PhaseTrace

__all__ = [
    "BLANK_LINE",
    "FULL_STOP",
    "GIVEN_RANK",
    "GIVEN_RULE",
    "GLUED",
    "SENTENCE_END",
    "SENTENCE_START",
    "Aligner",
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
    "Way",
    "entity_of",
    "gives_way",
    "match_ends",
    "rank_of",
]
