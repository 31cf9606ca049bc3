"""What the page can ask for, with a module for each part of the page.

A request that runs rules brings their unsaved text along as `edits`, so that it never waits for another request.
"""

from rulener.errors import RulenerError
from rulener.workbench.api.asking import AskingRequests
from rulener.workbench.api.documents import DocumentRequests
from rulener.workbench.api.learning import LearningRequests
from rulener.workbench.api.writing import WritingRequests
from rulener.workbench.views import Json


class Workbench(WritingRequests, AskingRequests, DocumentRequests, LearningRequests):
    page = "index.html"

    async def session(self) -> Json:
        """Each tab asks for this every second, and fetches whatever has another version than its own."""
        collection, failure = self._collection, self._memory.failure
        failure = failure and f"unsaved rules last only until the workbench stops: {failure}"
        try:
            collection.follow_disk()
        except RulenerError as error:
            failure = str(error)
        return {
            "first": self._files.first,
            "root": self._files.root,
            "documents": len(collection.documents),
            "withGold": collection.count_with_gold(),
            "corrections": collection.corrections.path,
            "failure": failure,
            "labels": self._labels.view(collection.gold_labels()),
            "versions": {
                "disk": " ".join(filter(None, self._files.draft({}).stamps)),
                "unsaved": self._buffers.versions(),
                "corpus": f"{collection.revision} {collection.corrections.version}",
                "learning": self._learning_version,
            },
        }
