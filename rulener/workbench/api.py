"""What the page can ask for. Each public coroutine is one request, and its parameters are the request's fields.

The page holds the unsaved text of files, and sends it along as `edits`.
"""

import asyncio
import base64
import os
from collections.abc import Iterator
from functools import partial

from rulener.corpus import Span
from rulener.corpus.documents import rule_label, trimmed
from rulener.errors import RulenerError
from rulener.language.reuse import keep_for_next_load
from rulener.workbench import assistance
from rulener.workbench import edits as editing
from rulener.workbench.collection import DocumentCollection
from rulener.workbench.corpus_run import CorpusRun
from rulener.workbench.disk import ChangedOnDiskError
from rulener.workbench.drafts import LoadOptions
from rulener.workbench.learning import LearningSession
from rulener.workbench.passages import first_batch, passage_around
from rulener.workbench.process import StoppableProcess
from rulener.workbench.rule_files import RuleFiles
from rulener.workbench.runner import DraftRunner
from rulener.workbench.server import PageApi
from rulener.workbench.views import MOST_LISTED, Json, mention_view, span_view

Edits = dict[str, str]
Triple = tuple[int, int, str]
_PAGE = 100  # documents
_PREVIEW = 160  # characters


class Workbench(PageApi):
    page = "index.html"

    def __init__(self, files: RuleFiles, collection: DocumentCollection, options: LoadOptions) -> None:
        self._files, self._collection, self._options = files, collection, options
        # What follows the typing never waits for the corpus, a search or induction.
        runner = partial(DraftRunner, options)
        self._typing, self._searching = StoppableProcess(runner), StoppableProcess(runner)
        self._bulk = StoppableProcess(runner, gives_way=True)
        self._learning = StoppableProcess(partial(LearningSession, options), gives_way=True)
        self._run: CorpusRun | None = None
        self._proposal: Json | None = None
        self._is_learning = False
        keep_for_next_load()

    def close(self) -> None:
        for process in (self._typing, self._bulk, self._searching, self._learning):
            process.stop()

    async def session(self) -> Json:
        return {
            "first": self._files.first,
            "root": self._files.root,
            "documents": len(self._collection.documents),
            "corrections": self._collection.corrections.path,
        }

    # Write

    async def open(self, path: str) -> Json:
        return self._files.open(path)

    async def save(self, files: list[dict[str, str]]) -> Json:
        self._files.save(files)
        return {"files": [self._files.open(file["path"]) for file in files]}

    async def check(self, edits: Edits, document: int, start: int = 0, end: int = 0) -> Json:
        """Of a long document, only the passage around what is in view is tagged."""
        text = self._collection[document].text if self._collection.documents else ""
        start, end = passage_around(text, start, end)
        self._typing.supersede()
        result = await self._typing.call(DraftRunner.check, self._files.draft(edits), text[start:end], start)
        self._files.note(result["files"])
        own = self._files.own(result["files"])
        return result | {"files": own, "passage": [start, end], "isWhole": end - start == len(text)}

    async def marks(self, edits: Edits, document: int) -> Json:
        self._bulk.supersede()
        text = self._collection[document].text
        return {"marks": await self._bulk.call(DraftRunner.marks, self._files.draft(edits), text, 0)}

    async def corpus(self, edits: Edits, document: int) -> Json:
        """Tags one more batch. The page asks until all are done."""
        draft, saved, run = self._files.draft(edits), self._files.saved_draft(), self._run
        if not run or (run.draft, run.saved) != (draft, saved):
            self._bulk.supersede()
            self._run = run = CorpusRun(self._collection, draft, saved, run)
        await run.advance(self._bulk, document)
        return run.summary()

    async def colours(self, text: str) -> Json:
        return await asyncio.to_thread(assistance.colours, text)

    async def cursor(self, edits: Edits, path: str, line: int, column: int) -> Json:
        draft = self._files.draft({path: self._files.open(path)["text"]} | edits)
        return await asyncio.to_thread(assistance.at_cursor, draft, self._options.given_labels, path, line, column)

    # Documents

    async def document(self, document: int) -> Json:
        one = self._collection[document]
        return {"number": document, "name": str(one.id), "text": one.text, **self._gold(document)}

    async def documents(self, query: str, only: str, skip: int) -> Json:
        numbers = [*self._numbers(query.casefold(), only)]
        rows = []
        for number in numbers[skip : skip + _PAGE]:
            one, found = self._collection[number], self._run and self._run.entities(number)
            row = {"number": number, "name": str(one.id), "preview": " ".join(one.text[:_PREVIEW].split())}
            rows.append(row | {"entities": found and len(found), "hasGold": self._collection.gold(one) is not None})
        return {"rows": rows, "total": len(numbers)}

    def _numbers(self, query: str, only: str) -> Iterator[int]:
        for number, one in enumerate(self._collection.documents):
            is_kind = only in ("", "open" if self._collection.gold(one) is None else "corrected")
            if is_kind and (not query or query in str(one.id).casefold() or query in one.text.casefold()):
                yield number

    async def paste(self, text: str) -> Json:
        return {"number": self._collection.add_text(text), "documents": len(self._collection.documents)}

    async def upload(self, name: str, content: str) -> Json:
        number = await asyncio.to_thread(self._collection.add_file, name, base64.b64decode(content))
        return {"number": number, "documents": len(self._collection.documents)}

    # Ask

    async def explain(self, edits: Edits, document: int, span: Triple, shown: list[Triple]) -> Json:
        text, spans = self._collection[document].text, [Span(*one) for one in shown]
        return await self._typing.call(DraftRunner.answer, self._files.draft(edits), text, _span(text, span), spans)

    async def add_name(self, edits: Edits, entry: str, name: str = "", label: str = "") -> Json:
        """To the list with this name, or else to one for the label."""
        source = self._options.source(self._files.draft(edits))
        path, text = (
            editing.with_entry(source, name, entry) if name else editing.with_name(source, _label(label), entry)
        )
        return {"path": path, "text": text}

    async def add_example(self, edits: Edits, document: int, span: Triple) -> Json:
        draft, text = self._files.draft(edits), self._collection[document].text
        example = await self._typing.call(DraftRunner.example, draft, text, _span(text, span))
        path, text = editing.with_statements(self._options.source(draft), example)
        return {"path": path, "text": text}

    async def search(self, edits: Edits, pattern: str, start: int) -> Json:
        """One batch of documents, from number `start` on."""
        documents = self._collection.documents
        if not start:
            self._searching.supersede()
        batch = first_batch(range(start, len(documents)), documents)
        texts = [documents[number].text for number in batch]
        found = await self._searching.call(DraftRunner.matches, self._files.draft(edits), pattern, texts)
        hits = [(number, *hit) for number, some in zip(batch, found, strict=True) for hit in some]
        shown = [mention_view(n, documents[n].text, Span(s, e, ""), note) for n, s, e, note in hits[:MOST_LISTED]]
        return {"matches": shown, "count": len(hits), "done": start + len(batch), "total": len(documents)}

    async def stop_search(self) -> Json:
        self._searching.supersede()
        return {}

    # Correct

    async def correct(self, document: int, entities: list[Triple] | None) -> Json:
        one, corrections = self._collection[document], self._collection.corrections
        known = self._collection.gold(one) or ()  # A corpus may have labels that no rule could.
        kept = {Span(*span) for span in entities or ()}.intersection(known)
        new = (_span(one.text, (s, e, _label(label))) for s, e, label in entities or () if (s, e, label) not in kept)
        try:
            corrections.correct(one, None if entities is None else sorted({*kept, *new}))
        except ChangedOnDiskError as error:
            corrections.read()
            self._collection.add_corrected()
            raise RulenerError(f"{error}. It has now been read again; please repeat your last correction") from None
        finally:
            if self._run:
                self._run.score_again()
        return self._gold(document)

    def _gold(self, number: int) -> Json:
        one = self._collection[number]
        gold = self._collection.gold(one)
        is_corrected = one.text in self._collection.corrections.documents
        return {"gold": None if gold is None else list(map(span_view, gold)), "isCorrected": is_corrected}

    # Learn

    async def learn(self, raw: bool) -> Json:
        """From the saved rules, as the learned ones import their file."""
        documents = self._collection.documents if raw else self._collection.with_gold()
        if self._is_learning:
            raise RulenerError("learning has already started")
        if not os.path.exists(self._files.first):
            raise RulenerError("save the rules first, as the learned ones build on them")
        if not raw and not any(document.entities for document in documents):
            raise RulenerError("there are no corrected entities to learn from yet")
        drafts = self._files.first_draft(), self._files.draft({})
        self._proposal, self._is_learning = None, True
        try:
            self._proposal = await self._learning.call(LearningSession.learn, *drafts, documents, raw)
        finally:
            self._is_learning = False
        return self._proposal

    async def learning(self) -> Json:
        return {"isRunning": self._is_learning, "progress": self._learning.progress, "proposal": self._proposal}

    async def stop_learning(self) -> Json:
        self._proposal = None
        self._learning.stop()
        return {}

    async def edit_proposed(self, name: str, pattern: str, words: list[str]) -> Json:
        self._proposal = await self._learning.call(LearningSession.edit, name, pattern, words)
        return self._proposal

    async def decide(self, name: str, accept: bool) -> Json:
        self._proposal = await self._learning.call(LearningSession.decide, name, accept)
        return self._proposal

    async def use_learned(self) -> Json:
        result = await self._learning.call(LearningSession.finish)
        self._files.note([result["path"]])
        self._files.root, self._proposal = result["path"], None
        return result


def _label(typed: str) -> str:
    label = rule_label(typed)
    if not (label.isascii() and label.isidentifier() and label[0] != "_"):
        raise RulenerError("a label starts with a letter from A to Z, and may go on with those, digits and _")
    return label


def _span(text: str, span: Triple) -> Span:
    start, end, label = span
    spans = trimmed(text, [Span(start, end, label and _label(label))]) if 0 <= start < end <= len(text) else []
    if not spans:
        raise RulenerError("select some words of the document first")
    return spans[0]
