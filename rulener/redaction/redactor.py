"""`rulener.Redactor`"""

import gzip
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TextIO

from rulener.collector import CollectorPaused
from rulener.corpus import Corpus, InputWarning, ReadOptions
from rulener.corpus.labels import checked_labels, labels_of
from rulener.corpus.output import refuse_if_filled, refuse_to_overwrite, whole_file, write_folder
from rulener.engine import Engine
from rulener.errors import InputError, RulenerError
from rulener.loading import PathLike, source_of
from rulener.progress import Progress, quietly, tracked
from rulener.redaction.engines import REDACTION_PHASE, redaction_engine
from rulener.redaction.file_names import Discretion, FileNames
from rulener.redaction.finding import SOME_NAME
from rulener.redaction.inputs import Input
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
            with Discretion(FileNames(self._run.name_words), []).kept():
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
        with Discretion(FileNames(self._run.name_words), []).kept(), CollectorPaused():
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
        options: ReadOptions | None = None,
        workers: int = 1,
        progress: Progress = quietly,
    ) -> dict[str, str]:
        """Redact files and folders into a new folder, or one file into a file or stream. All is written or nothing.

        The result has the name of the output for each input.
        """
        named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        options = replace(options or ReadOptions(), text_field=text_field or "text", gold=False, per_sentence=False)
        names = FileNames(self._run.name_words)
        discretion = Discretion(names, named)
        with discretion.kept():
            discretion.files = files = self._files(named, options)
            is_folder = self._goes_to_folder(named, files, output)
            inputs = [Input(file, options, text_field) for file in files]
            unreadable: set[Input] = set()
            fields = _fields(tracked(inputs, "Reading", len(inputs), progress), options.skip_unreadable, unreadable)
            self._run.learn(fields, workers)
            inputs = [one for one in inputs if one not in unreadable]
            if is_folder:
                return self._write_folder(inputs, named, names, Path(str(output)), progress)
            self._write_one(inputs, output)
            return {one.path: str(getattr(output, "name", output)) for one in inputs}

    def _files(self, named: list[str], options: ReadOptions) -> list[str]:
        files = Corpus(named, options).files
        if self._map:
            refuse_to_overwrite(self._map, named or ["-"])
            files = [file for file in files if os.path.realpath(file) != os.path.realpath(self._map)]
        return files

    def _goes_to_folder(self, named: list[str], files: list[str], output: PathLike | TextIO) -> bool:
        """It also refuses, before the work is done, an output that cannot be right."""
        is_one = len(files) == 1 and not any(map(os.path.isdir, named))
        if not isinstance(output, str | os.PathLike):
            if not is_one:
                raise RulenerError("several files need a folder to go to; name a new one with -o")
            refuse_to_overwrite(output, [*files, *filter(None, [self._map])])
            return False
        path = os.fspath(output)
        if self._map and Path(os.path.realpath(self._map)).is_relative_to(os.path.realpath(path)):
            raise RulenerError("the map holds all that is hidden, so it cannot be in the output; put it elsewhere")
        refuse_to_overwrite(path, [*files, *self._run.engine.source.files.texts])
        is_file = bool(PurePath(path).suffix) or os.path.exists(path)
        if is_one and is_file and not (os.path.isdir(path) or path.endswith(("/", os.sep))):
            return False
        refuse_if_filled(path)
        return True

    def _write_one(self, inputs: list[Input], output: PathLike | TextIO) -> None:
        pieces = (piece for one in inputs for piece in self._redacted(one))
        if isinstance(output, str | os.PathLike):
            with whole_file(os.fspath(output)) as stream:
                stream.writelines(pieces)
                self._save_map()
        else:
            text = "".join(pieces)
            self._save_map()
            output.write(text)

    def _write_folder(
        self, inputs: list[Input], named: list[str], names: FileNames, folder: Path, progress: Progress
    ) -> dict[str, str]:
        outputs: dict[str, str] = {}
        roots = [path for path in named if os.path.isdir(path)]

        def contents() -> Iterator[tuple[str, bytes]]:
            for one in tracked(inputs, "Writing", len(inputs), progress):
                root = next((root for root in roots if PurePath(one.path).is_relative_to(root)), None)
                relative = PurePath(one.path).relative_to(root or PurePath(one.path).parent)
                name = names.output_path(PurePath("text") if one.path == "-" else relative, one.suffix)
                outputs[one.path] = str(folder / name)
                if PurePath(name).with_suffix("") != relative.with_suffix(""):
                    self._run.aliases.renamed[one.path] = outputs[one.path]
                data = b"".join(piece.encode(errors="backslashreplace") for piece in self._redacted(one))
                yield name, gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data
            self._save_map()  # before any output appears, so that no alias is ever in use without being kept

        write_folder(folder, contents())
        return outputs

    def _redacted(self, source: Input) -> Iterator[str]:
        for record in source.records():
            if not self._run.has_learned(record.fields):
                raise InputError("this file changed while it was being redacted", source.path)
            yield record.written(self._run.rewritten(record.fields))

    def _save_map(self) -> None:
        if self._map:
            self._run.aliases.write(self._map)


def _engine(rules: PathLike | Sequence[PathLike] | Engine) -> Engine:
    if not isinstance(rules, Engine):
        return redaction_engine(source_of(rules))
    if REDACTION_PHASE in rules.rules.phases:
        return rules
    return redaction_engine(rules.source, rules.hard_lines, rules.model)  # type: ignore[arg-type]


def _fields(inputs: Iterable[Input], skips_unreadable: bool, unreadable: set[Input]) -> Iterator[TextField]:
    for one in inputs:
        try:
            for record in one.records():
                yield from record.fields
        except InputError as error:
            if not skips_unreadable:
                raise
            unreadable.add(one)
            warnings.warn(f"{error} (skipped)", InputWarning, stacklevel=2)
