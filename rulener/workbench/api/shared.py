"""What all requests work on."""

from collections.abc import Sequence
from functools import partial

from rulener.corpus import ReadOptions, Span
from rulener.corpus.documents import rule_label, trimmed
from rulener.errors import RulenerError
from rulener.language.reuse import keep_for_next_load
from rulener.workbench.buffers import Buffers
from rulener.workbench.collection import DocumentCollection
from rulener.workbench.corpus_run import CorpusRun
from rulener.workbench.drafts import LoadOptions
from rulener.workbench.labels import PageLabels
from rulener.workbench.learning import LearningSession
from rulener.workbench.memory import WorkbenchMemory
from rulener.workbench.process import StoppableProcess
from rulener.workbench.rule_files import RuleFiles, memory_file
from rulener.workbench.runner import DraftRunner
from rulener.workbench.server import PageApi

Edits = dict[str, str]
Triple = tuple[int, int, str]


class WorkbenchState(PageApi):
    """`warnings` are those that the readers gave for the files on the command line."""

    def __init__(
        self,
        files: RuleFiles,
        collection: DocumentCollection,
        options: LoadOptions,
        reading: ReadOptions,
        warnings: Sequence[str],
    ) -> None:
        self._files, self._collection, self._options = files, collection, options
        self._reading, self._warnings = reading, warnings
        self._memory = WorkbenchMemory(memory_file(files.first))
        self._buffers, self._labels = Buffers(files, self._memory), PageLabels(self._memory)
        # What follows the typing never waits for the corpus, a search or induction.
        runner = partial(DraftRunner, options)
        self._typing, self._searching = StoppableProcess(runner), StoppableProcess(runner)
        self._bulk = StoppableProcess(runner, gives_way=True)
        self._learning = StoppableProcess(partial(LearningSession, options), gives_way=True)
        self._run: CorpusRun | None = None
        keep_for_next_load()

    def close(self) -> None:
        for process in (self._typing, self._bulk, self._searching, self._learning):
            process.stop()


def checked_span(text: str, span: Triple) -> Span:
    """Its label may be empty."""
    start, end, label = span
    spans = trimmed(text, [Span(start, end, label and checked_label(label))]) if 0 <= start < end <= len(text) else []
    if not spans:
        raise RulenerError("select some words of the document first")
    return spans[0]


def checked_label(typed: str) -> str:
    label = rule_label(typed)
    if not (label.isascii() and label.isidentifier() and label[0] != "_"):
        raise RulenerError("a label starts with a letter from A to Z, and may go on with those, digits and _")
    return label
