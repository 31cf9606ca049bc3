"""A corpus, made into what every learner trains on: the windows of tokens that tagging would look at.

Lists, rules and word statistics all look better on the training text than they will on new text. So a token's
statistics come from the other parts of the corpus, and each window is shown with some evidence left out.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from random import Random
from typing import TypeVar

from rulener.lazy import cached_property
from rulener.learn.candidate_filter import CandidateFilter
from rulener.learn.examples import TrainingCorpus, TrainingExample
from rulener.learn.extraction import FeatureExtractor
from rulener.learn.known_words import KnownWords
from rulener.learn.metadata import Metadata, packs_of
from rulener.learn.signatures import examples_of_rules, signature
from rulener.learn.tags import OUTSIDE, TagSet
from rulener.learn.templates import NO_GROUPS, FeatureGroup, FeatureTables
from rulener.learn.trimming import Trimmer
from rulener.learn.word_counts import WordCounts
from rulener.matching import Analysis
from rulener.progress import Progress

T = TypeVar("T")

_PARTS = 8
_GOES_ON = 0.6  # The chance that a window takes one more token than it must.
_LONG_WINDOW = 20  # It ends at the next token outside names, so that few lengths occur.
_ENOUGH_NAMES, _ENOUGH_STARTS, _MOST_COPIES = 30_000, 200_000, 6
_LEAST_CAUTION_ON_A_PACK = 0.3
_MOST_VETOED = 0.002  # the share of the names that a pack's veto may forbid
_LEFT_OUT = {
    FeatureGroup.FINDS | FeatureGroup.LISTS: 0.15,
    FeatureGroup.FINDS: 0.2,
    FeatureGroup.RULE_NAMES: 0.3,
    FeatureGroup.MEMORY: 0.3,
    FeatureGroup.WORD: 0.3,
    FeatureGroup.POS: 0.2,
}


class TrainingSet:
    """Some examples of a corpus. If their names are the rules' own finds, neither those nor lists can be evidence."""

    def __init__(self, corpus: TrainingCorpus, examples: Sequence[TrainingExample], ignores_pack: bool = False) -> None:
        self.corpus, self.examples = corpus, examples
        self.counts = Counter(label for example in examples for _, _, label in example.names)
        self.labels = sorted(self.counts)
        least = (
            _LEAST_CAUTION_ON_A_PACK if packs_of(corpus.engine.rules) and not (ignores_pack or corpus.from_rules) else 0
        )
        self.caution = min(1.0, max(self.counts.total() / 5000, least))
        """How much of a learner's usual penalty applies: on a handful of names, all of it would leave no weights."""
        self.keeps: Callable[[str], bool] = lambda feature: True
        self.metadata = self._metadata(ignores_pack)
        self._unused = self.metadata.as_trained.lacking | (NO_GROUPS if corpus.pos else FeatureGroup.POS)
        self.candidates = CandidateFilter.learn((example.document, example.names) for example in examples)
        self._starts = [sorted(self.candidates.starts(example.document, self.counts)) for example in examples]
        self.starts = sum(map(len, self._starts))
        wanted = min(_ENOUGH_NAMES / self.counts.total(), _ENOUGH_STARTS / max(self.starts, 1))
        self.copies = max(1, min(_MOST_COPIES, round(wanted)))
        self._parts = [(numbers, WordCounts()) for numbers in _parts(examples)]
        self._words = WordCounts()
        for numbers, words in self._parts:
            for number in numbers:
                words.add(examples[number].document, examples[number].names)
            self._words.update(words)
        for document in corpus.unlabelled:
            self._words.cases.add(document)

    def _metadata(self, ignores_pack: bool) -> Metadata:
        rules, documents = self.corpus.engine.rules, [example.document for example in self.examples]
        finds = {(span.rule, span.entity.label) for one in documents for span in one.found.values() if span.rule}
        own_rules = sorted({rule.name for rule, _ in finds if rule.pack is None})
        packs, labels = packs_of(rules), sorted({label for _, label in finds})
        overruled = self._overruled_vetoes()
        kept = {
            rule for rule in rules.rules.values() if rule.is_veto and rule.pack in packs and rule.name not in overruled
        }
        has_evidence = not (self.corpus.from_rules or ignores_pack)
        names = sorted(rule.name for rule in kept.union(rule for rule, _ in finds if has_evidence))
        examples = examples_of_rules(rules)
        return Metadata(
            packs,
            own_rules,
            [] if self.corpus.from_rules else labels,
            {name: signature(rules.lists[name].names) for name in self._lists_with_hits()} if has_evidence else {},
            {name: signature(examples.get(name, ())) for name in names},
            overruled,
            ignores_pack,
        )

    def _overruled_vetoes(self) -> list[str]:
        if self.corpus.from_rules:
            return []
        vetoes = (document.vetoed_by(*name) for _, document, names, _ in self.examples for name in names)
        times = Counter(veto.name for veto in vetoes if veto and veto.pack)
        return sorted(name for name in times if times[name] > max(1, _MOST_VETOED * self.counts.total()))

    def _lists_with_hits(self) -> list[str]:
        engine, documents = self.corpus.engine, [example.document for example in self.examples]
        hits = 0
        for bits in set().union(
            *(one.features for one in documents), (hit[2] for one in documents for hit in one.phrases)
        ):
            hits |= bits
        return sorted(name for name in engine.matcher.lists_in(hits) if engine.rules.lists[name].names)

    def known(self, part: WordCounts | None = None) -> KnownWords:
        """What all the text says of its words, or what the rest says of the words of one part."""
        words, cases = self._words, self._words.cases
        options = self.corpus.classes, not self.corpus.from_rules, self.candidates.is_dense
        if part is None:
            return words.known({*words.forms, *cases.small, *cases.capital_inside, *cases.capital_first}, *options)
        words.subtract(part)
        known = words.known(part.forms, *options)
        words.update(part)
        return known

    def trimmer(self) -> Trimmer:
        first_words, last_words = [], []
        for _, document, names, spans in self.examples:
            for (first, after, _), span in zip(names, spans, strict=True):
                start, end = document.span(first, first + 1)
                first_words.append((document.text[start:end], max(0, span.start - start)))
                start, end = document.span(after - 1, after)
                last_words.append((document.text[start:end], max(0, end - span.end)))
        return Trimmer.learn(first_words, last_words)

    def windows(
        self, tags: TagSet, number: Callable[[str], T], progress: Progress
    ) -> Iterator[tuple[list[list[T]], list[int]]]:
        """The numbers of each token's features, none for a blank line, and each token's tag."""

        def encode(features: list[str]) -> list[T]:
            return list(map(number, filter(self.keeps, features)))

        random, has_a_name = Random(0), False
        for numbers, words in self._parts:
            known = self.known(words)
            tables = FeatureTables(self.corpus.engine.matcher, self.metadata.as_trained.lists, {}, known, encode)
            tables_without = cache(tables.without)
            for at in numbers:
                progress("Gathering features", at, len(self.examples))
                (_, document, names, _), starts = self.examples[at], self._starts[at]
                forms, named = document.forms, {name[0]: name for name in names}
                known_names = known.names_in(forms, starts)
                extractor = FeatureExtractor(
                    document, starts, known_names, self.candidates.is_dense, frozenset(self._unused)
                )
                tag_of: dict[int, int] = {}
                for first, after, label in names:
                    tag_of.update(enumerate(tags.encode(after - first, label), first))
                for tokens in _windows(document, starts, tag_of, random):
                    row_tags = [tag_of.get(token, OUTSIDE) for token in tokens]
                    is_doubtful = self.corpus.from_rules and any(
                        self._is_name_like(document, token) for token in tokens if token not in tag_of
                    )
                    if not (is_doubtful and has_a_name and random.random() >= self.coverage**3):
                        has_a_name = has_a_name or any(row_tags)
                        for _ in range(self.copies):
                            some = tables_without(self._left_out(random))
                            yield [extractor.at(token, some) if forms[token] else [] for token in tokens], row_tags
                    for name in filter(None, map(named.get, tokens)):
                        extractor.remember(*name)

    def _left_out(self, random: Random) -> FeatureGroup:
        left_out = self._unused
        for evidence, share in _LEFT_OUT.items():
            if random.random() < share:
                left_out |= evidence
        return left_out

    @cached_property
    def coverage(self) -> float:
        """The share of name-like words that the rules tag. The higher it is, the more it means if they leave one."""
        tagged = Counter(
            bool(document.cover[token])
            for _, document, _, _ in self.examples
            for token in range(len(document.forms))
            if self._is_name_like(document, token)
        )
        return (tagged[True] + 1) / (tagged.total() + 1)

    def _is_name_like(self, document: Analysis, token: int) -> bool:
        """If the rules left such a word alone, it may be a name that they missed."""
        if not document.is_capitalised(token):
            return False
        share = self._words.cases.small_share(document.forms[token])
        return share is not None and share < 0.5


def _parts(examples: Sequence[TrainingExample]) -> list[list[int]]:
    """The numbers of the examples, in runs with about equally many tokens."""
    sizes = [len(example.document.forms) for example in examples]
    offsets = list(accumulate(sizes, initial=0))
    runs = groupby(range(len(examples)), lambda number: offsets[number] * _PARTS // offsets[-1])
    return [list(numbers) for _, numbers in runs]


def _windows(document: Analysis, starts: list[int], named: Collection[int], random: Random) -> Iterator[range]:
    """Each goes on for a token after its last active one, and often further: the learner must see names not go on."""
    token, forms, active = 0, document.forms, {*starts, *named}
    for first in sorted(active):
        if first >= token:
            token = first
            while forms[token] and (token in active or token + 1 in active or random.random() < _GOES_ON):
                if token - first >= _LONG_WINDOW and token not in named:
                    break
                token += 1
            token += 1
            yield range(first, token)
