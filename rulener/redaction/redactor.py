"""`rulener.Redactor`"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TextIO

from rulener.collector import CollectorPaused
from rulener.corpus import ReadOptions
from rulener.corpus.labels import checked_labels, labels_of
from rulener.engine import Engine
from rulener.loading import PathLike, source_of
from rulener.progress import Progress, quietly
from rulener.redaction.engines import REDACTION_PHASE, redaction_engine
from rulener.redaction.file_names import FileNames, without_content
from rulener.redaction.files import FileRedaction, OutputFormat
from rulener.redaction.finding import SOME_NAME
from rulener.redaction.records import TextField
from rulener.redaction.run import RedactionRun, Style


class Redactor:
    """Hides names, addresses, identifiers and dates. Each keeps its alias for as long as this object lives.

    `rules` is what `rulener.load` takes, or an engine. `keep` has the labels to leave in place. `style` is `alias`
    for `[PER 1]`, `label` for `[PER]`, or `mask`. `map` is a CSV file that keeps the aliases between runs.
    """

    def __init__(
        self,
        rules: PathLike | Sequence[PathLike] | Engine,
        *,
        keep: str | Iterable[str] = (),
        style: str = "alias",
        map: PathLike | None = None,
    ) -> None:
        if style not in list(Style):
            raise ValueError(f"style must be one of {', '.join(Style)}, not {style!r}")
        engine = _engine(rules)
        written = [label for label in keep.split(",") if label.strip()] if isinstance(keep, str) else keep
        self._run = RedactionRun(engine, checked_labels(written, {*labels_of(engine), SOME_NAME}), Style(style))
        self._map = None if map is None else os.fspath(map)
        if self._map and os.path.isfile(self._map):
            with without_content(FileNames(self._run.name_words)):
                self._run.aliases.read(self._map)
            for spelling in self._run.aliases.spellings():
                self._run.remember(*spelling)

    def redact(self, text: str) -> str:
        return self.redact_many([text])[0]

    def redact_many(self, texts: Iterable[str], workers: int = 1) -> list[str]:
        """Whoever is found in one of the texts is hidden in all, the earlier ones too."""
        if isinstance(texts, str | bytes):
            raise TypeError("redact_many takes an iterable of texts; for one text, use redact")
        fields = list(map(TextField, texts))
        if others := [type(field.text).__name__ for field in fields if not isinstance(field.text, str)]:
            raise TypeError(f"the text must be a str, not {others[0]}")
        with without_content(FileNames(self._run.name_words)), CollectorPaused():
            self._run.learn(fields, workers)
            redacted = [self._run.rewritten([field])[0] for field in fields]
            self._save_map()
        return redacted

    def redact_files(
        self,
        paths: PathLike | Iterable[PathLike],
        output: PathLike | TextIO,
        *,
        text_field: str | None = None,
        format: str = "same",
        keep_pictures: bool = False,
        options: ReadOptions | None = None,
        workers: int = 1,
        progress: Progress = quietly,
    ) -> dict[str, str]:
        """Redact files and folders into a new folder, or one file into a file or stream. All is written or nothing.

        The result has the name of the output for each input.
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
            private_files=[self._map] if self._map else [],
            progress=progress,
        )
        job.learn(workers)
        return job.write(self._save_map)

    def _save_map(self) -> None:
        if self._map:
            self._run.aliases.write(self._map)


def _engine(rules: PathLike | Sequence[PathLike] | Engine) -> Engine:
    if not isinstance(rules, Engine):
        return redaction_engine(source_of(rules))
    if REDACTION_PHASE in rules.rules.phases:
        return rules
    return redaction_engine(rules.source, rules.hard_lines, rules.model)  # type: ignore[arg-type]
