"""The whole collection under one draft, a batch at a time: what changed, the scores, and the rules that lose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from rulener.corpus.labels import LabelMap
from rulener.errors import RuleError
from rulener.workbench.changes import Comparison
from rulener.workbench.collection import DocumentCollection
from rulener.workbench.drafts import Draft
from rulener.workbench.findings import Findings
from rulener.workbench.losses import Loss
from rulener.workbench.passages import first_batch
from rulener.workbench.process import StoppableProcess
from rulener.workbench.runner import DraftRunner
from rulener.workbench.scorecard import Scorecard
from rulener.workbench.views import Json, mention_view


class CorpusRun:
    """`draft` is compared with each of the `others`. What an `earlier` run found under any of them is used again."""

    def __init__(
        self,
        collection: DocumentCollection,
        draft: Draft,
        others: Sequence[Draft],
        labels: Json,
        earlier: "CorpusRun | None",
    ) -> None:
        self.draft, self._others = draft, others
        self._labels, self._roles = [*labels["own"], *labels["others"]], labels["facts"]
        self._collection, self._revision, self._documents = collection, collection.revision, {**collection.documents}
        known = earlier._found if earlier else {}
        # Another tab may be comparing with another draft, so the latest of those is kept too.
        kept = [*[one for one in known if one not in (draft, *others)][-1:], *others, draft]
        self._found: dict[Draft, dict[int, Findings]] = {one: known.get(one, {}) for one in kept}
        self._comparisons = {other: Comparison() for other in others}
        self._done: dict[int, None] = {}
        self._totals, self._wins = Counter[str](), Counter[str]()
        self._losses: dict[str, list[tuple[int, Loss]]] = {}
        self._of_files = Scorecard(LabelMap(self._labels, collection.mapped), self._roles)

    def is_of(self, draft: Draft, others: Sequence[Draft]) -> bool:
        return (self.draft, self._others, self._revision) == (draft, others, self._collection.revision)

    def count_of_entities(self, number: int) -> int | None:
        found = self._found[self.draft].get(number)
        return None if found is None else sum(span.arguments is None for span in found.spans)

    async def advance(self, process: StoppableProcess[DraftRunner], first: int) -> None:
        """The open document goes first, then those that are corrected."""
        corrected = (number for number, one in self._documents.items() if self._collection.is_corrected(one))
        order = dict.fromkeys(chain({first} & self._documents.keys(), corrected, self._documents))
        batch = first_batch((number for number in order if not self._is_tagged(number)), self._documents)
        await self._tag(process, self.draft, batch)
        for other, comparison in self._comparisons.items():
            try:
                await self._tag(process, other, batch if comparison.can_compare else [])
            except RuleError:
                comparison.can_compare = False
        for number in order:
            if number not in self._done and self._is_tagged(number):
                self._count(number)

    def _is_tagged(self, number: int) -> bool:
        others = (other for other, comparison in self._comparisons.items() if comparison.can_compare)
        return number in self._done or all(number in self._found[draft] for draft in (self.draft, *others))

    async def _tag(self, process: StoppableProcess[DraftRunner], draft: Draft, batch: list[int]) -> None:
        if numbers := [number for number in batch if number not in self._found[draft]]:
            found = await process.call(DraftRunner.findings, draft, [self._documents[one].text for one in numbers])
            self._found[draft].update(zip(numbers, found, strict=True))

    def _count(self, number: int) -> None:
        self._done[number] = None
        found, document = self._found[self.draft][number], self._documents[number]
        self._totals.update(span.label for span in found.spans)
        self._wins.update(found.wins)
        for loss in found.losses:
            self._losses.setdefault(loss.rule, []).append((number, loss))
        for other, comparison in self._comparisons.items():
            comparison.add(number, self._found[other].get(number, found).spans, found.spans)
        if document.entities is not None:
            self._of_files.add(number, document, found.spans)

    def _of_corrections(self) -> Scorecard:
        card, left = Scorecard(LabelMap(self._labels), self._roles), {**self._collection.corrections.documents}
        for number in self._done if left else ():
            if corrected := left.pop(self._documents[number].text, None):
                card.add(number, corrected, self._found[self.draft][number].spans)
        return card

    def _losing_rules(self) -> Iterator[Json]:
        """A veto is there to stop some matches, so it counts only against a rule that is left with none."""
        for rule, losses in self._losses.items():
            if shown := [pair for pair in losses if not pair[1].is_vetoed] or ([] if self._wins[rule] else losses):
                number, loss = min(shown)
                example = mention_view(number, self._documents[number], loss, loss.rival)
                counts = {"lost": len(shown), "won": self._wins[rule]}
                yield {"rule": rule, "example": example, "isVetoed": loss.is_vetoed, **counts}

    def summary(self, open_number: int, most: int) -> Json:
        """Each list has `most` items at most."""
        return {
            "done": len(self._done),
            "total": len(self._documents),
            "document": open_number,
            "totals": [{"label": label, "count": count} for label, count in self._totals.most_common()],
            "comparisons": [self._comparisons[one].view(self._documents, open_number, most) for one in self._others],
            "ofCorrections": self._of_corrections().view(most),
            "ofFiles": self._of_files.view(most),
            "losing": [*self._losing_rules()],
        }
