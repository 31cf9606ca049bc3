"""One pass over a gold corpus, and everything that `rulener eval` can say about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rulener.corpus.details import DetailScores, Roles, detail_changes
from rulener.corpus.documents import Document
from rulener.corpus.mistakes import Effect, Mention, Mistake, find_changes, find_mistakes
from rulener.corpus.scoring import Counts, Scores
from rulener.entity import Entity


def _judged(document: Document, found: Iterable[Entity]) -> list[Entity]:
    """Where nobody has annotated the text, a find is neither right nor wrong."""
    return [entity for entity in found if document.is_annotated(entity.start, entity.end)]


class Evaluation:
    """Which labels the gold uses is known only at the end, so all are counted, and left out when they are read."""

    def __init__(self, *, keep_mistakes: bool = False, roles: Roles | None = None) -> None:
        self._roles = roles or {}
        self.details = DetailScores(self._roles)
        self.old_details = DetailScores(self._roles)
        self.documents = 0
        self.scores = Scores()
        self.token_scores: Scores | None = None
        self.old_scores: Scores | None = None
        self.phases: defaultdict[str, Scores] = defaultdict(Scores)
        self._keep_mistakes = keep_mistakes
        self._hits: Counter[tuple[str, str, bool]] = Counter()
        self._mistakes: list[Mistake] = []
        self._changes: list[tuple[Effect, Mention]] = []

    def add(self, document: Document, found: Sequence[Entity]) -> None:
        of_details = self.details.add(document, found)
        found = _judged(document, found)
        gold = set(document.entities or ())
        self.documents += 1
        self.scores.add(gold, found)
        self._hits.update((e.rule, e.label, (e.start, e.end, e.label) in gold) for e in found)
        if self._keep_mistakes:
            self._mistakes += sorted(find_mistakes(document, found) + of_details, key=lambda one: one.shown.span)

    def add_tokens(
        self, document: Document, found: Sequence[Entity], word_spans: Sequence[Sequence[tuple[int, int]]]
    ) -> None:
        self.token_scores = self.token_scores or Scores()
        self.token_scores.add_words(word_spans, document.entities or (), _judged(document, found))

    def add_phases(self, document: Document, standing: Mapping[str, Iterable[Entity]]) -> None:
        """`standing` has the entities that stood at the end of each phase."""
        for phase, found in standing.items():
            self.phases[phase].add(document.entities or (), _judged(document, found))

    def add_comparison(self, document: Document, old: Sequence[Entity], new: Sequence[Entity]) -> None:
        self.old_details.add(document, old)
        self._changes += detail_changes(document, old, new, self._roles)
        old, new = _judged(document, old), _judged(document, new)
        self.old_scores = self.old_scores or Scores()
        self.old_scores.add(document.entities or (), old)
        self._changes += find_changes(document, old, new)

    @property
    def rules(self) -> dict[str, Counts]:
        """What each rule contributed to the result, the busiest first."""
        labels = self.scores.labels
        rules: defaultdict[str, Counts] = defaultdict(Counts)
        for (rule, label, correct), count in self._hits.items():
            if label in labels:
                rules[rule].found += count
                rules[rule].correct += count * correct
        return dict(sorted(rules.items(), key=lambda item: (-item[1].found, item[0])))

    @property
    def rules_that_fired(self) -> set[str]:
        return {rule for rule, _, _ in self._hits}

    @property
    def mistakes(self) -> list[Mistake]:
        labels = self.scores.labels | self.details.facts
        return [mistake for mistake in self._mistakes if mistake.gold or mistake.shown.span.label in labels]

    @property
    def changes(self) -> dict[Effect, list[Mention]]:
        labels = self.scores.labels | self.details.facts
        scored = [change for change in self._changes if change[1].span.label in labels]
        return {wanted: [mention for effect, mention in scored if effect is wanted] for wanted in Effect}
