"""The tab Learn."""

import os

from rulener.errors import RulenerError
from rulener.workbench.api.shared import WorkbenchState
from rulener.workbench.learning import LearningSession
from rulener.workbench.views import Json


class LearningRequests(WorkbenchState):
    _proposal: Json | None = None
    _is_learning = False
    _learning_version = 0

    async def learn(self, raw: bool) -> Json:
        """From the saved rules, as the learned ones import their file."""
        documents = [*self._collection.documents.values()] if raw else self._collection.with_gold()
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
