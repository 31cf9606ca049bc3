"""A corpus, made into what every learner trains on: the windows of tokens that tagging would look at.

Lists, rules and word statistics all look better on the training text than they will on new text. So a token's
statistics come from the other parts of the corpus, and each window is shown with some evidence left out.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple, TypeVar

from rulener.engine import Engine
from rulener.learn.candidate_filter import CandidateFilter
from rulener.learn.extraction import FeatureExtractor
from rulener.learn.metadata import Metadata, packs_of
from rulener.learn.tags import OUTSIDE, TagSet, TokenSpan
from rulener.learn.templates import FeatureGroup, FeatureTables
from rulener.learn.vocabulary import Vocabulary
from rulener.matching import Analysis
from rulener.progress import Progress

T = TypeVar("T")

_PARTS = 8
_GOES_ON = 0.6  # The chance that a window takes one more token than it must.
_ENOUGH_NAMES, _MOST_COPIES = 30_000, 6
_LEFT_OUT = {
    FeatureGroup.FINDS | FeatureGroup.LISTS: 0.15,
    FeatureGroup.FINDS: 0.2,
    FeatureGroup.RULE_NAMES: 0.3,
    FeatureGroup.MEMORY: 0.3,
    FeatureGroup.WORD: 0.3,
    FeatureGroup.POS: 0.2,
}


class TrainingExample(NamedTuple):
    document: Analysis
    names: list[TokenSpan]


class TrainingSet:
    """With `from_rules`, the names are the rules' own finds, so neither those nor the lists can be evidence."""

    def __init__(
        self,
        engine: Engine,
        examples: Sequence[TrainingExample],
        from_rules: bool,
        has_pos: bool,
        unlabelled: list[Analysis],
    ) -> None:
        self.engine, self.examples, self.from_rules = engine, examples, from_rules
        self.counts = Counter(label for _, names in examples for _, _, label in names)
        self.labels = sorted(self.counts)
        self.copies = max(1, min(_MOST_COPIES, round(_ENOUGH_NAMES / self.counts.total())))
        self.caution = min(1.0, self.counts.total() / 5000)
        """How much of a learner's usual penalty applies: on a handful of names, all of it would leave no weights."""
        self.keeps: Callable[[str], bool] = lambda feature: True
        self.metadata = self._metadata()
        self._unused = self.metadata.unused | (FeatureGroup(0) if has_pos else FeatureGroup.POS)
        self.candidates = CandidateFilter.learn(examples)
        self._offsets = list(accumulate((len(document.forms) for document, _ in examples), initial=0))
        self._part_size = self._offsets[-1] // _PARTS + 1
        self.unlabelled = len(unlabelled)
        self._parts = [*self._vocabularies(), Vocabulary()]
        for document in unlabelled:
            self._parts[-1].cases.add(document)
        self.vocabulary = Vocabulary.of(self._parts)

    def _metadata(self) -> Metadata:
        finds = {(rule, entity.label) for one, _ in self.examples for _, _, rule, entity in one.found.values()}
        own_rules = sorted({rule.name for rule, _ in finds if rule and rule.pack is None})
        packs = packs_of(self.engine.rules)
        if self.from_rules:
            return Metadata(packs, own_rules, [], [])
        hits = 0
        for document, _ in self.examples:
            for bits in set(document.features).union(hit[2] for hit in document.phrases):
                hits |= bits
        lists = sorted(name for name in self.engine.matcher.lists_in(hits) if self.engine.rules.lists[name].names)
        return Metadata(packs, own_rules, sorted({label for _, label in finds}), lists)

    def _vocabularies(self) -> list[Vocabulary]:
        parts, size = [Vocabulary() for _ in range(_PARTS)], self._part_size
        for (document, names), offset in zip(self.examples, self._offsets, strict=False):
            length = len(document.forms)
            for part in range(offset // size, (offset + length - 1) // size + 1):
                tokens = range(max(0, part * size - offset), min(length, (part + 1) * size - offset))
                parts[part].add(document, tokens, [name for name in names if name[0] in tokens])
        return parts

    def windows(
        self, tags: TagSet, number: Callable[[str], T], progress: Progress
    ) -> Iterator[tuple[list[list[T]], list[int]]]:
        """The numbers of each token's features, none for a blank line, and each token's tag."""
        random, has_a_name = Random(0), False
        every = FeatureTables(
            self.engine.matcher, self.metadata.lists, lambda names: list(map(number, filter(self.keeps, names)))
        )
        tables_without = cache(every.without)
        known = [Vocabulary.of(p for p in self._parts if p is not part).by_form() for part in self._parts[:_PARTS]]
        for (document, names), offset in zip(self.examples, self._offsets, strict=False):
            starts = self.candidates.starts(document, self.counts)
            extractor = FeatureExtractor(document, starts, known[0], self._unused)
            named = {name[0]: name for name in names}
            tag_of: dict[int, int] = {}
            for first, after, label in names:
                tag_of.update(enumerate(tags.encode(after - first, label), first))
            progress("Gathering features", offset, self._offsets[-1])
            for tokens in _windows(document, {*starts, *tag_of}, random):
                extractor.known = known[(offset + tokens.start) // self._part_size]
                row_tags = [tag_of.get(token, OUTSIDE) for token in tokens]
                is_doubtful = self.from_rules and any(
                    self._is_name_like(document, t) for t in tokens if t not in tag_of
                )
                if not (is_doubtful and has_a_name and random.random() >= self.coverage**3):
                    has_a_name = has_a_name or any(row_tags)
                    for _ in range(self.copies):
                        tables = tables_without(self._left_out(random))
                        yield [extractor.at(t, tables) if document.forms[t] else [] for t in tokens], row_tags
                for name in filter(None, map(named.get, tokens)):
                    extractor.remember(name)

    def _left_out(self, random: Random) -> FeatureGroup:
        left_out = self._unused
        for evidence, share in _LEFT_OUT.items():
            if random.random() < share:
                left_out |= evidence
        return left_out

    @cached_property
    def coverage(self) -> float:
        """The share of name-like words that the rules tag. The higher it is, the more their silence means."""
        tagged = Counter(
            bool(document.cover[token])
            for document, _ in self.examples
            for token in range(len(document.forms))
            if self._is_name_like(document, token)
        )
        return (tagged[True] + 1) / (tagged.total() + 1)

    def _is_name_like(self, document: Analysis, token: int) -> bool:
        """If the rules left such a word alone, it may be a name that they missed."""
        if not document.is_capitalised(token):
            return False
        share = self.vocabulary.cases.small_share(document.forms[token])
        return share is not None and share < 0.5


def _windows(document: Analysis, active: set[int], random: Random) -> Iterator[range]:
    """Each goes on for a token after its last active one, and often further: the learner must see names not go on."""
    token = 0
    for first in sorted(active):
        if first >= token:
            token = first
            while document.forms[token] and (token in active or token + 1 in active or random.random() < _GOES_ON):
                token += 1
            token += 1
            yield range(first, token)
