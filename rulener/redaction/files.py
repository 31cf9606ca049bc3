"""Redacting files: which are read, and where and how they are written."""

import os
import re
import stat
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from pathlib import Path, PurePath
from typing import TextIO

from rulener.corpus import Corpus
from rulener.corpus.output import refuse_if_filled, refuse_to_overwrite, whole_binary_file, write_folder
from rulener.corpus.reading import warn_of_skipped
from rulener.documents.detection import PROSE_SUFFIXES, suffix_of
from rulener.documents.fields import Record, Rewriting, TextField, new_texts
from rulener.documents.sources import STANDARD_INPUT, InputFormat, InputWarning, ReadOptions
from rulener.errors import InputError, RulenerError
from rulener.loading import PathLike
from rulener.progress import Progress, quietly
from rulener.redaction.file_names import FileNames, without_content
from rulener.redaction.inputs import Input
from rulener.redaction.run import RedactionRun, Replacement

# These are written from a tree, in which a mistake could leave text behind, and are quick to read again.
_CHECKED = (InputFormat.DOCX, InputFormat.SHEET, InputFormat.HTML, InputFormat.XML)
_WORD = re.compile(r"\w{3,}")
_STEPS = 1000  # of progress, in each file
_GZIP = 31  # zlib's name for that format

Log = Callable[[str, str, Replacement], None]
"""Told of each replacement that is written, after the name of the output and the place in it."""


class OutputFormat(StrEnum):
    SAME = "same"
    TEXT = "text"


class FileRedaction:
    """First `learn`, then `write`. In between, `documents` shows what there is.

    An output that cannot be right is refused as early as that can be told. `private_files`, such as the map, hold
    what is hidden: they are neither inputs nor in the output.
    """

    def __init__(
        self,
        run: RedactionRun,
        named: list[str],
        output: PathLike | TextIO,
        options: ReadOptions,
        *,
        text_field: str | None = None,
        output_format: OutputFormat = OutputFormat.SAME,
        keep_pictures: bool = False,
        private_files: Sequence[str] = (),
        progress: Progress = quietly,
    ) -> None:
        self._run, self._named, self._options, self._progress = run, named, options, progress
        self._private = private_files
        self._output = os.fspath(output) if isinstance(output, str | os.PathLike) else output
        self._names = names = FileNames(run.name_words)
        self._files: list[str] = []
        with self._without_content():
            self._files += self._files_named()
            self._is_folder = self._goes_to_folder()
        is_text = output_format is OutputFormat.TEXT
        self._inputs = [
            Input(
                file,
                options,
                Rewriting(run.is_cue, names.safe_with_suffix, names.identifier, text_field, keep_pictures, is_text),
            )
            for file in self._files
        ]

    def learn(self, workers: int = 1) -> None:
        unreadable: set[Input] = set()

        def documents() -> Iterator[Sequence[TextField]]:
            for one in self._tracked("Reading"):
                try:
                    one.rewriting.as_text |= self._asks_for_text(one)
                    yield from (record.fields for record in one.records() if record.fields)
                except InputError as error:
                    if not self._options.skip_unreadable:
                        raise
                    unreadable.add(one)
                    warn_of_skipped(error)

        with self._without_content():
            self._run.learn_documents(documents(), workers)
            self._inputs = [one for one in self._inputs if one not in unreadable]
            if isinstance(name := self._output, str) and not self._is_folder:
                for one in self._inputs:
                    if not one.may_be_called(name) and not (os.path.exists(name) and not os.path.isfile(name)):
                        own = one.suffix.removesuffix(".gz")
                        advice = f"give it a name that ends in {own}" + ", or in .txt for its text" * (own != ".txt")
                        raise RulenerError(f"the output would be no {suffix_of(name)} file; {advice}")

    def documents(self) -> Iterator[tuple[str, Sequence[TextField]]]:
        """The fields of each document or row, after the key by which it is known to the run."""
        with self._without_content(), warnings.catch_warnings(action="ignore"):
            for one in self._inputs:
                yield from ((_key(one, record), record.fields) for record in one.records() if record.fields)

    def write(self, save_map: Callable[[], None], log: Log | None = None) -> dict[str, str]:
        """The output of each input. `save_map` is called when all aliases are given, and before any output appears."""
        with self._without_content():
            outputs = self._write_folder(save_map, log) if self._is_folder else self._write_one(save_map, log)
        self._warn_of_left_out(outputs)
        return outputs

    def _without_content(self) -> AbstractContextManager[None]:
        return without_content(self._names, self._files)

    def _files_named(self) -> list[str]:
        files = Corpus(self._named, self._options).files
        for private in self._private:
            refuse_to_overwrite(private, self._named or [STANDARD_INPUT])
            files = [file for file in files if os.path.realpath(file) != os.path.realpath(private)]
        return files

    def _goes_to_folder(self) -> bool:
        output, files = self._output, self._files
        is_one = len(files) == 1 and not any(map(os.path.isdir, self._named))
        if not isinstance(output, str):
            if not is_one:
                raise RulenerError("several files need a folder to go to; name a new one with -o")
            refuse_to_overwrite(output, [*files, *self._private])
            return False
        for private in self._private:
            if Path(os.path.realpath(private)).is_relative_to(os.path.realpath(output)):
                reason = "this file holds what is hidden, so it cannot be in the output; put it elsewhere"
                raise InputError(reason, private)
        refuse_to_overwrite(output, [*files, *self._run.engine.source.files.texts])
        is_file = bool(PurePath(output).suffix) or os.path.exists(output)
        if is_one and is_file and not (os.path.isdir(output) or output.endswith(("/", os.sep))):
            return False
        refuse_if_filled(output)
        return True

    def _asks_for_text(self, one: Input) -> bool:
        """A stream takes only text, and so does a name such as `out.txt`."""
        if not isinstance(self._output, str):
            return one.is_binary
        if self._is_folder or (suffix := suffix_of(self._output)) == suffix_of(one.path):
            return False
        is_device = os.path.exists(self._output) and not os.path.isfile(self._output)
        return suffix in PROSE_SUFFIXES or (one.is_binary and (suffix == ".tsv" or is_device))

    def _tracked(self, stage: str) -> Iterator[Input]:
        total = len(self._inputs) * _STEPS
        for done, one in zip(range(0, total, _STEPS), self._inputs, strict=True):
            one.rewriting.progress = lambda share, done=done: self._progress(stage, done + int(share * _STEPS), total)  # type: ignore[misc]
            one.rewriting.progress(0)
            yield one
            one.rewriting.progress = lambda share: None

    def _write_one(self, save_map: Callable[[], None], log: Log | None) -> dict[str, str]:
        output = self._output
        name = output if isinstance(output, str) else str(getattr(output, "name", output))
        pieces = (piece for one in self._tracked("Writing") for piece in self._redacted(one, name, log))
        if isinstance(output, str):
            with whole_binary_file(output) as stream:
                stream.writelines(pieces)
                save_map()
        else:
            text = b"".join(pieces).decode(errors="replace")
            save_map()
            output.write(text)
            if _is_a_file(output) and any(one.is_binary for one in self._inputs):
                warnings.warn("only the text is printed; to keep the format, name the output with -o", InputWarning, 2)
        return {one.path: name for one in self._inputs}

    def _write_folder(self, save_map: Callable[[], None], log: Log | None) -> dict[str, str]:
        folder, outputs = Path(str(self._output)), {}
        roots = [path for path in self._named if os.path.isdir(path)]

        def contents() -> Iterator[tuple[str, Iterable[bytes]]]:
            for one in self._tracked("Writing"):
                root = next((root for root in roots if PurePath(one.path).is_relative_to(root)), None)
                relative = PurePath(one.path).relative_to(root or PurePath(one.path).parent)
                name = self._names.output_path(PurePath("text") if one.path == "-" else relative, one.suffix)
                outputs[one.path] = str(folder / name)
                if PurePath(name).with_suffix("") != relative.with_suffix(""):
                    self._run.aliases.renamed[one.path] = outputs[one.path]
                pieces = self._redacted(one, name, log)
                yield name, _gzipped(pieces) if name.endswith(".gz") else pieces
            save_map()  # before any output appears, so that no alias is ever in use without being kept

        write_folder(folder, contents())
        return outputs

    def _redacted(self, one: Input, name: str, log: Log | None) -> Iterator[bytes]:
        is_checked = one.format in _CHECKED and not one.becomes_text
        output: list[bytes] = []
        hidden: set[str] = set()
        kept: set[str] = set()
        for record in one.records():
            fields = record.fields
            if not self._run.has_learned(fields):
                raise InputError("this file changed while it was being redacted", one.path)
            changes = self._run.replacements(fields, document=_key(one, record)) if fields else []
            if log:
                for place, change in _places(record, changes):
                    log(name, place, change)
            if is_checked:
                for field, own in zip(fields, changes, strict=True):
                    hidden.update(word for one in own for word in _WORD.findall(field.text, one.start, one.end))
                kept.update(_WORD.findall(" ".join(new_texts(fields, changes))))
                output += record.written(changes)
            else:
                yield from record.written(changes)
        if is_checked:
            _check(one, b"".join(output), hidden - kept)
            yield from output

    def _warn_of_left_out(self, outputs: dict[str, str]) -> None:
        """One warning for the files that lost the same things."""
        files: dict[tuple[str, ...], list[str]] = {}
        for one in self._inputs:
            if one.rewriting.left_out and not one.becomes_text:
                files.setdefault(tuple(sorted(one.rewriting.left_out)), []).append(outputs[one.path])
        for kinds, names in files.items():
            where = ", ".join(names[:2]) + f" and {len(names) - 2:,} more" * (len(names) > 2)
            warnings.warn(f"left out of {where}: {'; '.join(kinds)}", InputWarning, stacklevel=4)


def _is_a_file(stream: TextIO) -> bool:
    """As in `> out.docx`, whose name cannot be known."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except (OSError, AttributeError):
        return False


def _key(one: Input, record: Record) -> str:
    return f"{one.path}#{record.place}" if record.place else one.path


def _places(record: Record, changes: list[list[Replacement]]) -> Iterator[tuple[str, Replacement]]:
    for at, (field, own) in enumerate(zip(record.fields, changes, strict=True)):
        line, counted_to = record.first_lines[at] if record.first_lines else 0, 0
        for change in own:
            if line:
                line, counted_to = line + field.text.count("\n", counted_to, change.start), change.start
            yield ", ".join(filter(None, [record.place, f"line {line}" * bool(line), field.place])) or "body", change


def _check(one: Input, output: bytes, hidden: set[str]) -> None:
    """Reads the output again, and looks for the words that should be nowhere in it."""
    for record in one.reread(output):
        for field in record.fields:
            if not hidden.isdisjoint(_WORD.findall(field.text)):
                reason = f"hidden text would stay in the output ({field.place or 'body'}), so nothing is written"
                raise InputError(reason, one.path, advice="--format text writes its text")


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=_GZIP)
    yield from map(packer.compress, pieces)
    yield packer.flush()
