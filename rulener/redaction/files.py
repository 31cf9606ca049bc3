"""Redacting files: which are read, and where and how they are written."""

import gzip
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import TextIO

from rulener.corpus import Corpus, InputWarning, ReadOptions
from rulener.corpus.output import refuse_if_filled, refuse_to_overwrite, whole_file, write_folder
from rulener.errors import InputError, RulenerError
from rulener.loading import PathLike
from rulener.progress import Progress, tracked
from rulener.redaction.file_names import Discretion, FileNames
from rulener.redaction.inputs import Input
from rulener.redaction.records import TextField
from rulener.redaction.run import RedactionRun


class FileRedaction:
    """`save_map` is called when all aliases are given, and before any output appears."""

    def __init__(self, run: RedactionRun, map_path: str | None, save_map: Callable[[], None]) -> None:
        self._run, self._map, self._save_map = run, map_path, save_map

    def redact(
        self,
        named: list[str],
        output: PathLike | TextIO,
        text_field: str | None,
        options: ReadOptions,
        workers: int,
        progress: Progress,
    ) -> dict[str, str]:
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
