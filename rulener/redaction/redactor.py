"""`rulener.Redactor`"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from rulener.collector import CollectorPaused
from rulener.corpus import ReadOptions
from rulener.corpus.labels import checked_labels, labels_of
from rulener.corpus.suffixes import check_suffix
from rulener.documents.fields import TextField, replaced
from rulener.engine import Engine
from rulener.errors import RulenerError
from rulener.loading import PathLike, source_of
from rulener.progress import Progress, quietly
from rulener.redaction.decisions import listed_terms
from rulener.redaction.engines import REDACTION_PHASE, redaction_engine
from rulener.redaction.file_names import FileNames, without_content
from rulener.redaction.files import FileRedaction, Log, OutputFormat
from rulener.redaction.finding import SOME_NAME
from rulener.redaction.log import release_log
from rulener.redaction.restoring import originals
from rulener.redaction.run import RedactionRun, Style


class Redactor:
    """Hides names, addresses, identifiers and dates. Each keeps its alias for as long as this object lives.

    `rules` is what `rulener.load` takes, or an engine. `keep` has the labels to leave in place. `style` is `alias`
    for `[PER 1]`, `label` for `[PER]`, or `mask`. `map` is a CSV file that keeps the aliases between runs.
    `always_hide` and `always_keep` are terms, or a file with one a line. `decisions` is the file of a review.
    """

    def __init__(
        self,
        rules: PathLike | Sequence[PathLike] | Engine,
        *,
        keep: str | Iterable[str] = (),
        style: str = "alias",
        map: PathLike | None = None,
        always_hide: PathLike | Iterable[str] = (),
        always_keep: PathLike | Iterable[str] = (),
        decisions: PathLike | None = None,
    ) -> None:
        if style not in list(Style):
            raise ValueError(f"style must be one of {', '.join(Style)}, not {style!r}")
        engine = _engine(rules)
        written = [label for label in keep.split(",") if label.strip()] if isinstance(keep, str) else keep
        check_suffix(None if map is None or os.path.exists(map) else os.fspath(map), "CSV")
        files = (map, always_hide, always_keep, decisions)
        self._private = [os.fspath(file) for file in files if isinstance(file, str | os.PathLike)]
        self._run = RedactionRun(
            engine,
            checked_labels(written, {*labels_of(engine), SOME_NAME}),
            Style(style),
            map_path=None if map is None else os.fspath(map),
            always_hide=listed_terms(always_hide),
            always_keep=listed_terms(always_keep),
            decisions_path=None if decisions is None else os.fspath(decisions),
        )
        with self._call():
            self._run.aliases.catch_up()

    @contextmanager
    def _call(self) -> Iterator[None]:
        """Its errors quote nothing, and however it ends, other runs can use the map again."""
        with without_content(FileNames(self._run.name_words)):
            try:
                yield
            finally:
                self._run.aliases.release()

    def redact(self, text: str) -> str:
        return self.redact_many([text])[0]

    def redact_many(self, texts: Iterable[str], workers: int = 1) -> list[str]:
        """Whoever is found in one of the texts is hidden in all, the earlier ones too."""
        if isinstance(texts, str | bytes):
            raise TypeError("redact_many takes an iterable of texts; for one text, use redact")
        fields = list(map(TextField, texts))
        if others := [type(field.text).__name__ for field in fields if not isinstance(field.text, str)]:
            raise TypeError(f"the text must be a str, not {others[0]}")
        with self._call(), CollectorPaused():
            self._run.learn(fields, workers)
            redacted = [self._run.rewritten([field])[0] for field in fields]
            self._run.aliases.save()
        return redacted

    def restore(self, text: str) -> str:
        """The text with the fullest spelling of each alias in its place. An alias that is not known stays."""
        if not isinstance(text, str):
            raise TypeError(f"the text must be a str, not {type(text).__name__}")
        with self._call():
            self._run.aliases.catch_up()
        return replaced(text, originals(text, self._run.aliases.spellings))

    def redact_files(
        self,
        paths: PathLike | Iterable[PathLike],
        output: PathLike | TextIO,
        *,
        text_field: str | None = None,
        format: str = "same",
        keep_pictures: bool = False,
        log: PathLike | None = None,
        options: ReadOptions | None = None,
        workers: int = 1,
        progress: Progress = quietly,
        review: Callable[[RedactionRun, FileRedaction], None] | None = None,
    ) -> dict[str, str]:
        """Redact files and folders into a new folder, or one file into a file or stream. All is written or nothing.

        The result has the name of the output for each input. `log` is a CSV file for the record of what was replaced.
        `review` is for the command line: it is called after all is read, and before anything is written.
        """
        named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        options = replace(options or ReadOptions(), text_field=text_field or "text", gold=False, per_sentence=False)
        job = FileRedaction(
            self._run,
            named,
            output,
            options,
            text_field=text_field,
            output_format=OutputFormat(format),
            keep_pictures=keep_pictures,
            private_files=self._private,
            progress=progress,
        )
        with self._log(log, named, output) as write_row:
            try:
                job.learn(workers)
                if review:
                    review(self._run, job)
                return job.write(self._run.aliases.save, write_row)
            finally:
                self._run.aliases.release()

    def _log(
        self, log: PathLike | None, named: list[str], output: PathLike | TextIO
    ) -> AbstractContextManager[Log | None]:
        if log is None:
            return nullcontext()
        check_suffix(os.fspath(log), "CSV")
        target = os.fspath(output) if isinstance(output, str | os.PathLike) else None
        place = Path(os.path.realpath(log))
        if any(place == Path(os.path.realpath(other)) for other in [*self._private, *filter(None, [target])]):
            raise RulenerError("the log needs a file of its own")
        if any(place.is_relative_to(os.path.realpath(path)) for path in named):
            raise RulenerError("the log cannot be among the inputs; write it to another file or folder")
        return release_log(os.fspath(log), target)


def _engine(rules: PathLike | Sequence[PathLike] | Engine) -> Engine:
    if not isinstance(rules, Engine):
        return redaction_engine(source_of(rules))
    if REDACTION_PHASE in rules.rules.phases:
        return rules
    return redaction_engine(rules.source, rules.hard_lines, rules.model)  # type: ignore[arg-type]
