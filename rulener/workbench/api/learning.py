"""The tab Learn."""

import os
from collections.abc import Awaitable

from rulener.errors import RulenerError
from rulener.workbench.api.shared import WorkbenchState
from rulener.workbench.learning import Decision, LearningSession
from rulener.workbench.views import Json


class LearningRequests(WorkbenchState):
    _proposal: Json | None = None
    _task = ""
    """The long task that is running, which can be stopped."""
    _learning_version = 0

    async def learning(self, version: int = -1) -> Json:
        """The proposal comes only if the tab has another version."""
        state = {"task": self._task, "progress": self._learning.progress, "version": self._learning_version}
        return state | ({} if version == self._learning_version else {"proposal": self._proposal})

    async def learn(self, raw: bool) -> Json:
        """From the saved rules, as the learned ones import their file."""
        documents = [*self._collection.documents.values()] if raw else self._collection.with_gold()
        if not os.path.exists(self._files.first):
            raise RulenerError("save the rules first, as the learned ones build on them")
        if not documents:
            raise RulenerError(f"there are no {'corrected ' * (not raw)}documents to learn from yet")
        self._start("Learning")
        self._show(None)
        self._show(await self._ended(self._learning.call(LearningSession.learn, self._files.draft({}), documents, raw)))
        return {}

    async def try_pattern(self, name: str, version: str, pattern: str) -> Json:
        self._start("Trying the change")
        self._show(await self._ended(self._learning.call(LearningSession.edit, name, version, pattern)))
        return {}

    async def decide(self, name: str, version: str, decision: Decision) -> Json:
        self._show(await self._learning.call(LearningSession.decide, name, version, decision))
        return {}

    async def drop_word(self, name: str, word: str, is_dropped: bool) -> Json:
        self._show(await self._learning.call(LearningSession.drop, name, word, is_dropped))
        return {}

    async def use_learned(self) -> Json:
        self._start("Writing the rules")
        result = await self._ended(self._learning.call(LearningSession.finish))
        self._files.note([result["path"]])
        self._files.root = result["path"]
        self._show(None)
        return result

    async def stop_learning(self) -> Json:
        """A proposal under review stays."""
        if self._task and not self._proposal:
            self._learning.stop()
        elif self._task:
            await self._learning.interrupt()
        return {}

    async def close_proposal(self) -> Json:
        self._learning.stop()
        self._show(None)
        return {}

    def _start(self, task: str) -> None:
        if self._task:
            raise RulenerError(f"please wait: {self._task.lower()} has already started")
        self._task = task
        self._learning_version += 1

    async def _ended(self, work: Awaitable[Json]) -> Json:
        try:
            return await work
        finally:
            self._task = ""
            self._learning_version += 1

    def _show(self, proposal: Json | None) -> None:
        self._proposal = proposal
        self._learning_version += 1
