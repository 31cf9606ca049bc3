"""Running a model over a document that the rules have been through, and sharing the result with them."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.learn.beam import BeamSearch, Marginals
from rulener.learn.candidate_filter import CandidateFilter
from rulener.learn.extraction import FeatureExtractor
from rulener.learn.metadata import Metadata
from rulener.learn.tags import NAT, Packed, TagSet, pack
from rulener.learn.templates import FeatureGroup, FeatureTables
from rulener.matching import Analysis, EntitySpan, Matcher

MODEL_RULE = "model"
TRUST = 3 * NAT
"""What each token of a pack's entity counts for, with a model that has not learned to weigh the rules' finds."""


class Scorer(Protocol):
    tags: TagSet
    transitions: list[list[int]] | None

    def encode(self, features: Iterable[str]) -> Any:
        """All that is needed of these features, in a form that `+` joins."""

    def scores(self, encoded: Any, /) -> Packed:
        """The score of each tag for a token with these features."""


class Parameters(NamedTuple):
    scorer: Scorer
    candidates: CandidateFilter
    known: Mapping[str, str]
    from_rules: bool
    """It learned from what rules tagged, and not from labels."""
    odds: float
    """What the odds of a name are multiplied by."""


class Tagger:
    def __init__(self, learned: Parameters, metadata: Metadata, lacking: FeatureGroup, matcher: Matcher) -> None:
        self._parameters = learned
        tags = learned.scorer.tags
        self._labels = frozenset(tags.labels)
        # A model that learned from the rules knows no better than they do.
        self._open_to_doubt = frozenset() if learned.from_rules else self._labels.union(metadata.found_labels)
        self._search = BeamSearch(tags, learned.scorer.transitions)
        self._tables = FeatureTables(matcher, metadata.lists, learned.scorer.encode).without(lacking)
        self._lacking = lacking
        self._trusts_packs = FeatureGroup.FINDS in lacking and not learned.from_rules
        self._trust = Cache[tuple[int, str], list[Packed]](
            lambda name: [pack([(t, TRUST)]) for t in tags.encode(*name)]
        )

    def entities(self, document: Analysis, threshold: float) -> list[Entity]:
        """The user's own finds are final, and so are a pack's with a label that the model has never met."""
        taken = bytearray(len(document.forms))
        result: dict[int, Entity] = {}
        unjudged: list[EntitySpan] = []
        for found in document.found.values():
            first, after, rule, entity = found
            if rule is None or rule.is_final or entity.label not in self._open_to_doubt:
                taken[first:after] = b"\1" * (after - first)
                result[first] = entity
            elif entity.label not in self._labels:
                unjudged.append(found)
        chances = self._marginals(document, taken).items()
        likely = [(name, rounded) for name, chance in chances if (rounded := round(chance, 3)) >= threshold]
        for (first, after, label), chance in sorted(likely, key=itemgetter(1), reverse=True):
            if taken.find(1, first, after) < 0 and (made := _entity(document, first, after, label)):
                taken[first:after] = b"\1" * (after - first)
                made.confidence = chance
                result[first] = made
        result.update((first, entity) for first, after, _, entity in unjudged if taken.find(1, first, after) < 0)
        return [result[first] for first in sorted(result)]

    def _marginals(self, document: Analysis, taken: bytearray) -> Marginals:
        learned, forms = self._parameters, document.forms
        starts = learned.candidates.starts(document, self._labels)
        if not starts:
            return {}
        extractor = FeatureExtractor(document, starts, learned.known, self._lacking)
        trust = self._trust_in(document) if self._trusts_packs else {}
        scores, tables, features_at = learned.scorer.scores, self._tables, extractor.at

        def scores_at(token: int) -> Packed | None:
            if taken[token] or not forms[token]:
                if (final := document.found.get(token)) and final.entity.label in self._labels:
                    extractor.remember((token, final.after, final.entity.label))
                return None
            own = scores(features_at(token, tables))
            return own + trust[token] if token in trust else own

        chances: Marginals = {}
        for window in self._search.windows(starts, scores_at):
            chances.update(window)
            for name, chance in window.items():
                if chance > 0.5:
                    extractor.remember(name)
        if (odds := learned.odds) < 1:
            return {name: chance * odds / (chance * odds + 1 - chance) for name, chance in chances.items()}
        return chances

    def _trust_in(self, document: Analysis) -> dict[int, Packed]:
        trust: dict[int, Packed] = {}
        for first, after, _, entity in document.found.values():
            if entity.label in self._labels:
                trust.update(enumerate(self._trust[after - first, entity.label], first))
        return trust


def _entity(document: Analysis, first: int, after: int, label: str) -> Entity | None:
    """The pack's own entity if it found the same, as that has parts and entries; None under a veto."""
    found = document.found.get(first)
    if found and found.after == after and found.entity.label == label:
        return found.entity
    if document.vetoed_by(first, after, label):
        return None
    start, end = document.span(first, after)
    return Entity(document.text[start:end], label, start, end, MODEL_RULE)
