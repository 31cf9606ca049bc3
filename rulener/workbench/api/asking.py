"""The tabs Ask and Search."""

from pydantic import NonNegativeInt

from rulener.corpus import Span
from rulener.workbench.api.shared import Edits, Triple, WorkbenchState, checked_label, checked_span
from rulener.workbench.passages import first_batch
from rulener.workbench.runner import DraftRunner, Remedy
from rulener.workbench.views import Json, mention_view


class AskingRequests(WorkbenchState):
    async def explain(self, edits: Edits, document: int, span: Triple, shown: list[Triple]) -> Json:
        """Where the corrections or the document's own labels have the span, the question is about that label."""
        one, spans = self._collection[document], [Span(*mark) for mark in shown]
        asked = checked_span(one.text, span)
        asked = next((gold for gold in self._collection.gold(one) or () if gold[:2] == asked[:2]), asked)
        return await self._typing.call(DraftRunner.answer, self._files.draft(edits), one.text, asked, spans)

    async def remedy(self, edits: Edits, document: int, span: Triple, kind: Remedy, name: str = "") -> Json:
        draft, text = self._files.draft(edits), self._collection[document].text
        if kind in ("always", "win"):
            checked_label(span[2])
        return {"texts": await self._typing.call(DraftRunner.remedy, draft, text, checked_span(text, span), kind, name)}

    async def search(self, edits: Edits, pattern: str, start: NonNegativeInt, most: NonNegativeInt) -> Json:
        """One batch of documents, from position `start` on. All matches are counted, and `most` are listed."""
        documents, draft = {**self._collection.documents}, self._files.draft(edits)
        self._searching.turn_to((draft, pattern))
        batch = first_batch([*documents][start:], documents)
        texts = [documents[number].text for number in batch]
        found, is_plain = await self._searching.call(DraftRunner.matches, draft, pattern, texts)
        hits = [(number, *hit) for number, some in zip(batch, found, strict=True) for hit in some]
        return {
            "matches": [mention_view(n, documents[n], Span(s, e, ""), note) for n, s, e, note in hits[:most]],
            "count": len(hits),
            "isPlain": is_plain,
            "done": start + len(batch),
            "total": len(documents),
        }

    async def stop_search(self) -> Json:
        self._searching.supersede()
        return {}
