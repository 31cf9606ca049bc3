"""Listing, adding, removing and correcting documents."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

from pydantic import Base64Bytes, NonNegativeInt

from rulener.corpus import Span
from rulener.errors import RulenerError
from rulener.workbench.api.shared import Triple, WorkbenchState, checked_label, checked_span
from rulener.workbench.corrections import merged
from rulener.workbench.uploads import read_upload
from rulener.workbench.views import Json

_PREVIEW = 160  # characters


class DocumentRequests(WorkbenchState):
    async def document(self, document: int, with_text: bool = True) -> Json:
        """If it has been removed, the one in its place, which always comes with its text."""
        if (number := self._collection.nearest(document)) is None:
            return {"document": None}
        text = {"text": self._collection[number].text} if with_text or number != document else {}
        return {"document": self._collection.view(number) | text}

    async def documents(self, query: str, only: Literal["", "corrected", "open"], most: NonNegativeInt) -> Json:
        numbers, rows = [*self._numbers(query.casefold(), only)], []
        for number in numbers[:most]:
            one, found = self._collection[number], self._run.count_of_entities(number) if self._run else None
            state = "corrected" if self._collection.is_corrected(one) else "" if one.entities is None else "labelled"
            row = {"number": number, "name": str(one.id), "preview": " ".join(one.text[:_PREVIEW].split())}
            rows.append(row | {"entities": found, "state": state})
        return {"rows": rows, "total": len(numbers), "warnings": self._warnings}

    def _numbers(self, query: str, only: str) -> Iterator[int]:
        for number, one in self._collection.documents.items():
            is_kind = only in ("", "corrected" if self._collection.is_corrected(one) else "open")
            if is_kind and (not query or query in str(one.id).casefold() or query in one.text.casefold()):
                yield number

    async def paste(self, text: str) -> Json:
        return {"number": self._collection.add_text(text)}

    async def upload(self, name: str, content: Base64Bytes, column: str = "", encoding: str = "") -> Json:
        usual = self._reading
        options = replace(usual, text_field=column or usual.text_field, encoding=encoding or usual.encoding)
        async with self._one_upload:
            documents, report = await asyncio.to_thread(read_upload, name, content, options)
        return report | {"numbers": self._collection.add(documents)}

    @cached_property
    def _one_upload(self) -> asyncio.Lock:
        """Warnings are caught for the whole process, so two files at once would get each other's."""
        return asyncio.Lock()

    async def remove(self, numbers: set[int]) -> Json:
        self._collection.remove(numbers)
        return {}

    async def correct(self, document: int, seen: list[Triple], wanted: list[Triple], forget: bool = False) -> Json:
        """Makes a tab's change from `seen` to `wanted`, and keeps what other tabs have changed meanwhile.

        `forget` takes the document out of the corrections instead, if nobody has changed it.
        """
        collection, one = self._collection, self._collection[document]
        collection.follow_disk()
        gold, before = collection.gold(one), {Span(*span) for span in seen}
        known = {*(gold or ()), *(collection.own_gold(one) or ())}  # A corpus may have labels that no rule could.

        def checked(span: Triple) -> Span:
            return Span(*span) if span in known else checked_span(one.text, (*span[:2], checked_label(span[2])))

        if forget and before == {*(gold or ())}:
            collection.corrections.correct(one, None)
        elif forget and seen == wanted:
            raise RulenerError("this document has just been corrected elsewhere; look at it, and try again")
        else:
            after = sorted({*map(checked, wanted)})
            collection.corrections.correct(one, after if gold is None else merged(before, after, gold))
        labels = self._labels.view(collection.gold_labels())
        self._labels.remember_keys()
        return {"document": collection.view(document), "labels": labels}
