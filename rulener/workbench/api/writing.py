"""The editor's files, and what their rules find."""

import asyncio

from pydantic import NonNegativeInt

from rulener.workbench import assistance
from rulener.workbench.api.shared import Edits, WorkbenchState
from rulener.workbench.corpus_run import CorpusRun
from rulener.workbench.passages import passage_around
from rulener.workbench.runner import DraftRunner
from rulener.workbench.views import Json


class WritingRequests(WorkbenchState):
    async def open(self, path: str) -> Json:
        return self._buffers.view(path)

    async def edit(self, path: str, version: str, text: str) -> Json:
        return {"isKept": self._buffers.edit(path, version, text), "file": self._buffers.view(path)}

    async def discard(self, path: str, version: str) -> Json:
        self._buffers.discard(path, version)
        return self._buffers.view(path)

    async def overrule_disk(self, path: str, version: str) -> Json:
        self._buffers.overrule_disk(path, version)
        return self._buffers.view(path)

    async def save(self, versions: dict[str, str]) -> Json:
        self._buffers.save(versions)
        return {}

    async def colours(self, text: str) -> Json:
        return await asyncio.to_thread(assistance.colours, text)

    async def cursor(self, edits: Edits, path: str, line: NonNegativeInt, column: NonNegativeInt) -> Json:
        draft = self._files.draft({path: self._files.open(path)["text"]} | edits)
        return await asyncio.to_thread(assistance.at_cursor, draft, self._options, path, line, column)

    async def check(self, edits: Edits, document: int, start: int = 0, end: int = 0) -> Json:
        """Of a long document, only the passage around what is in view is tagged."""
        documents, draft = self._collection.documents, self._files.draft(edits)
        text = documents[document].text if document in documents else ""
        start, end = passage_around(text, start, end)
        self._typing.turn_to((draft, document))
        result = await self._typing.call(DraftRunner.check, draft, text[start:end], start)
        self._files.note(result["files"])
        if labels := result.get("labels"):
            self._labels.note_rules(labels)
            self._labels.note_found(mark["label"] for mark in result["marks"])
            self._collection.note_labels([*labels["own"], *labels["others"]])
        return result | {
            "files": self._files.own(result["files"]),
            "labels": self._labels.view(self._collection.gold_labels()),
            "passage": [start, end],
            "isWhole": end - start == len(text),
        }

    async def marks(self, edits: Edits, document: int) -> Json:
        draft, text = self._files.draft(edits), self._collection[document].text
        self._bulk.turn_to(draft)
        return {"marks": await self._bulk.call(DraftRunner.marks, draft, text, 0)}

    async def corpus(self, edits: Edits, document: int, most: NonNegativeInt, before: Edits | None = None) -> Json:
        """Tags one more batch; the page asks until all are done. It compares with the last save, and with `before`."""
        draft, run = self._files.draft(edits), self._run
        others = [self._files.saved_draft(), *([] if before is None else [self._files.draft(before)])]
        self._bulk.turn_to(draft)
        if not run or not run.is_of(draft, others):
            labels = await self._bulk.call(DraftRunner.labels, draft)
            self._run = run = CorpusRun(self._collection, draft, others, labels, self._run)
        await run.advance(self._bulk, document)
        summary = run.summary(document, most)
        self._labels.note_found(total["label"] for total in summary["totals"])
        return summary
