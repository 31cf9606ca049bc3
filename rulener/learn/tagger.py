"""Running a model over a document that the rules have been through, and sharing the result with them."""

from operator import attrgetter, itemgetter

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.learn.beam import BeamSearch, Marginals
from rulener.learn.extraction import FeatureExtractor
from rulener.learn.metadata import Binding, Metadata
from rulener.learn.parameters import Parameters, Scorer
from rulener.learn.tags import NAT, Packed, TokenSpan, pack
from rulener.learn.templates import FeatureGroup, FeatureTables
from rulener.matching import Analysis, EntitySpan, Matcher

MODEL_RULE = "model"
HEAD_START = 3 * NAT
"""What each token of a pack's entity counts for, with a model that has not learned to weigh the rules' finds."""


class Tagger:
    def __init__(self, learned: Parameters, metadata: Metadata, binding: Binding, matcher: Matcher) -> None:
        self._learned, self._ignored_vetoes, self._lacking = learned, binding.ignored_vetoes, frozenset(binding.lacking)
        tags = learned.scorer.tags
        self._labels = frozenset(tags.labels)
        # A model that learned from the rules knows no better than they do.
        self._open_to_doubt = frozenset() if learned.from_rules else self._labels.union(metadata.found_labels)
        self._search = BeamSearch(tags, learned.scorer.transitions)
        tables = FeatureTables(matcher, binding.lists, binding.renamed_rules, learned.known, learned.scorer.encode)
        self._tables = tables.without(binding.lacking)
        self._trimmer = learned.trimmer or None
        self.biases = learned.biases
        if FeatureGroup.FINDS in binding.lacking and not (learned.from_rules or metadata.ignores_pack):
            self.biases = self.biases._replace(rules=max(HEAD_START, self.biases.rules, self.biases.dictionary))
        self._units = Cache[tuple[int, str], list[Packed]](lambda name: [pack([(t, 1)]) for t in tags.encode(*name)])

    def entities(self, document: Analysis, threshold: float) -> list[Entity]:
        """The user's own finds are final, and so are a pack's with a label that the model has never met."""
        taken = bytearray(len(document.forms))
        result: list[Entity] = []
        unjudged: list[EntitySpan] = []
        for found in document.every_find():
            first, after, rule, entity = found.first, found.after, found.rule, found.entity
            if rule is None or rule.is_final or entity.label not in self._open_to_doubt:
                _take(taken, first, after)
                result.append(entity)
            elif entity.label not in self._labels or document.found.get(first) is not found:
                unjudged.append(found)
        chances = self._marginals(document, taken).items()
        likely = [(name, int(1000 * chance + 0.5) / 1000) for name, chance in chances if chance + 0.0005 >= threshold]
        ours = bytearray(len(taken))  # the tokens of the entities that no rule found
        for (first, after, label), chance in sorted(likely, key=itemgetter(1), reverse=True):
            if taken.find(1, first, after) < 0 and (made := self._entity(document, first, after, label)):
                _take(taken, first, after)
                if made.rule == MODEL_RULE:
                    _take(ours, first, after)
                made.confidence = chance
                result.append(made)
        result += [found.entity for found in unjudged if ours.find(1, found.first, found.after) < 0]
        result.sort(key=attrgetter("start"))
        return result

    def _marginals(self, document: Analysis, taken: bytearray) -> Marginals:
        learned, forms = self._learned, document.forms
        starts = learned.candidates.starts(document, self._labels)
        if not starts:
            return {}
        in_order = sorted(starts)
        known_names = learned.known.names_in(forms, in_order)
        extractor = FeatureExtractor(document, in_order, known_names, learned.candidates.is_dense, self._lacking)
        biases, outside = self._biases_in(document, known_names), self.biases.outside
        scores = _TokenScores(document, extractor, self._tables, learned.scorer, self._labels, taken, biases, outside)
        chances = scores.marginals(self._search, in_order, starts)
        if (odds := learned.odds) < 1:
            return {name: chance * odds / (chance * odds + 1 - chance) for name, chance in chances.items()}
        return chances

    def _biases_in(self, document: Analysis, known_names: list[TokenSpan]) -> dict[int, Packed]:
        biases: dict[int, Packed] = {}
        finds = (
            [(one.first, one.after, one.entity.label) for one in document.found.values()] if self.biases.rules else []
        )
        for names, bias in ((finds, self.biases.rules), (known_names, self.biases.dictionary)):
            for first, after, label in names if bias else ():
                if label in self._labels:
                    for token, unit in enumerate(self._units[after - first, label], first):
                        biases[token] = biases.get(token, 0) + bias * unit
        return biases

    def _entity(self, document: Analysis, first: int, after: int, label: str) -> Entity | None:
        """The pack's own entity if it found the same, as that has parts and entries; None under a veto."""
        found = document.found.get(first)
        same = found.entity if found is not None and found.after == after and found.entity.label == label else None
        if same is None and document.vetoed_by(first, after, label, self._ignored_vetoes):
            return None
        if same is not None and self._trimmer is None:
            return same
        start, end = whole = document.span(first, after)
        if self._trimmer is not None:
            words = document.span(first, first + 1), document.span(after - 1, after)
            start, end = self._trimmer.trimmed(document.text, *words)
        if same is not None and (start, end) in (whole, (same.start, same.end)):
            return same
        return Entity(document.text[start:end], label, start, end, MODEL_RULE)


def _take(taken: bytearray, first: int, after: int) -> None:
    for token in range(first, after):
        taken[token] = 1


class _TokenScores:
    """The scores in one document. They depend on the names that were settled further left."""

    def __init__(
        self,
        document: Analysis,
        extractor: FeatureExtractor,
        tables: FeatureTables,
        scorer: Scorer,
        labels: frozenset[str],
        taken: bytearray,
        biases: dict[int, Packed],
        outside: int,
    ) -> None:
        self._forms, self._found, self._extractor, self._tables = document.forms, document.found, extractor, tables
        self._scores, self._labels, self._taken, self._biases = scorer.scores, labels, taken, biases
        self._outside = outside  # It is packed already, as being outside is tag 0.

    def at(self, token: int) -> Packed | None:
        if self._taken[token] or not self._forms[token]:
            final = self._found.get(token)
            if final is not None and final.entity.label in self._labels:
                self._extractor.remember(token, final.after, final.entity.label)
            return None
        scores = self._scores(self._extractor.at(token, self._tables))
        bias = self._biases.get(token, self._outside)
        return scores + bias if bias else scores

    def marginals(self, search: BeamSearch, in_order: list[int], starts: set[int]) -> Marginals:
        chances: Marginals = {}
        window: Marginals = {}
        scores_at, done = self.at, 0
        for first in in_order:
            if first >= done:
                done = search.window(first, starts, scores_at, window)
                for name, chance in window.items():
                    chances[name] = chance
                    if chance > 0.5:
                        self._extractor.remember(name[0], name[1], name[2])
                window.clear()
        return chances
