"""The whole collection under one draft, a batch at a time: what changed since the last save, and the scores."""

from collections import Counter
from itertools import chain

from rulener.corpus import Document
from rulener.errors import RuleError
from rulener.workbench.collection import DocumentCollection
from rulener.workbench.drafts import Draft
from rulener.workbench.passages import first_batch
from rulener.workbench.process import StoppableProcess
from rulener.workbench.runner import DraftRunner, FoundSpan
from rulener.workbench.scorecard import Scorecard
from rulener.workbench.views import MOST_LISTED, Json, label_view, mention_view


class CorpusRun:
    """What an `earlier` run found under either draft is used again."""

    def __init__(self, collection: DocumentCollection, draft: Draft, saved: Draft, earlier: "CorpusRun | None") -> None:
        self._collection, self.draft, self.saved = collection, draft, saved
        known = earlier._found if earlier else {}
        self._found: dict[Draft, dict[int, list[FoundSpan]]] = {one: known.get(one, {}) for one in (draft, saved)}
        self._saved_loads = True
        self._done: dict[int, None] = {}
        self._labels, self._effects = Counter[str](), Counter[str]()
        self._changes: list[Json] = []
        self._card = Scorecard()

    def entities(self, number: int) -> list[FoundSpan] | None:
        found = self._found[self.draft].get(number)
        return None if found is None else [span for span in found if not span.is_fact]

    async def advance(self, process: StoppableProcess[DraftRunner], first: int) -> None:
        """The open document goes first, then those that are scored."""
        documents, gold = self._collection.documents, self._collection.gold
        scored = (number for number, document in enumerate(documents) if gold(document) is not None)
        order = dict.fromkeys(chain([first] if first < len(documents) else [], scored, range(len(documents))))
        batch = first_batch((number for number in order if number not in self._done), documents)
        await self._tag(process, self.draft, batch)
        try:
            await self._tag(process, self.saved, batch if self._saved_loads else [])
        except RuleError:
            self._saved_loads = False
        for number in batch:
            if number not in self._done:  # Two requests may have asked for it.
                self._count(number, documents[number])

    async def _tag(self, process: StoppableProcess[DraftRunner], draft: Draft, batch: list[int]) -> None:
        if numbers := [number for number in batch if number not in self._found[draft]]:
            texts = [self._collection[number].text for number in numbers]
            self._found[draft].update(zip(numbers, await process.call(DraftRunner.spans, draft, texts), strict=True))

    def score_again(self) -> None:
        """After a correction."""
        self._card = Scorecard()
        for number in self._done:
            self._score(number)

    def _score(self, number: int) -> None:
        document = self._collection[number]
        if (gold := self._collection.gold(document)) is not None:
            self._card.add(number, document.text, gold, self.entities(number) or [])

    def _count(self, number: int, document: Document) -> None:
        self._done[number] = None
        self._score(number)
        new = self._found[self.draft][number]
        old = self._found[self.saved].get(number, new)
        self._labels.update(span.label for span in new)
        if old == new:
            return
        in_old, in_new = ({span[:3] for span in side} for side in (old, new))
        gained = [(span, "gained") for span in new if span[:3] not in in_old]
        for span, effect in sorted(gained + [(span, "lost") for span in old if span[:3] not in in_new]):
            self._effects[effect] += 1
            if self._effects[effect] <= MOST_LISTED:
                self._changes.append(mention_view(number, document.text, span, span.rule) | {"kind": effect})

    def summary(self) -> Json:
        return {
            "done": len(self._done),
            "total": len(self._collection.documents),
            "labels": [label_view(label) | {"count": count} for label, count in self._labels.most_common()],
            "canCompare": self._saved_loads,
            "gained": self._effects["gained"],
            "lost": self._effects["lost"],
            "changes": self._changes,
            **self._card.view(),
        }
