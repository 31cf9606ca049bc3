"""A run that writes one output file for each input file, and can be taken up where it stopped."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rulener.bulk.tagging import Tagging
from rulener.corpus import Corpus, Document, ReadOptions
from rulener.corpus.output import whole_file
from rulener.corpus.writers import Writer
from rulener.engine import Engine
from rulener.errors import InputError, RulenerError
from rulener.learn.model import Model

RECORD = ".rulener-run.json"
_VERSION = 1
_FIRST_OPTIONS = ("format", "encoding", "text_field", "per_sentence", "gold")
_DRAFTS = ".rulener-" + "[0-9a-f]" * 12


class Shard(NamedTuple):
    name: str
    """The input as the user named it, which ids are made from."""
    input: str
    output: str

    @property
    def is_finished(self) -> bool:
        return os.path.isfile(self.output) and os.stat(self.output).st_mtime_ns >= _changed_at(self.input)


@dataclass(frozen=True)
class ShardJob:
    """Runs on a worker, which reads and writes the files itself."""

    folder: str
    reading: ReadOptions
    writer: Writer
    suffix: str
    encoding: str
    labels: frozenset[str] | None = None

    def __call__(self, engine: Engine, shards: list[Shard]) -> int:
        if not os.path.isfile(os.path.join(self.folder, RECORD)):
            raise RulenerError(f"a worker cannot see {self.folder}; all machines must have the files at the same paths")
        for shard in shards:
            if not shard.is_finished:
                self._write(engine, shard)
        return len(shards)

    def _write(self, engine: Engine, shard: Shard) -> None:
        changed_at = _changed_at(shard.input)
        os.makedirs(os.path.dirname(shard.output), exist_ok=True)
        with whole_file(shard.output, [shard.input], self.encoding) as stream:
            Tagging(engine, self._documents(shard), labels=self.labels).write(self.writer, stream)
            if _changed_at(shard.input) != changed_at:
                raise InputError("this file changed while it was being read; run the command again", shard.name)

    def _documents(self, shard: Shard) -> Iterator[Document]:
        """With the ids that they have in a run on one machine."""
        for document in Corpus([shard.input], self.reading):
            if isinstance(document.id, str) and document.id.startswith(shard.input):
                document = replace(document, id=shard.name + document.id.removeprefix(shard.input))
            yield document


def plan(job: ShardJob, engine: Engine, named: Sequence[str], files: Sequence[str]) -> list[Shard]:
    """The shard of each of `files`, which were found under the paths `named`. Nothing is written."""
    folder = Path(job.folder)
    for path in named:
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise RulenerError(f"workers read their own input, so it must be files or folders, which {path} is not")
        if folder.is_relative_to(os.path.realpath(path)):
            raise RulenerError(f"the output folder is inside {path}, so a second run would read it; put it elsewhere")
    root = _root(job, engine, named)
    shards: dict[str, Shard] = {}
    for file in files:
        path = os.path.abspath(file)
        if not Path(path).is_relative_to(root):
            raise RulenerError(f"{folder} has the results of files under {root}, and {file} is not; name a new folder")
        if Path(os.path.realpath(path)).is_relative_to(folder):
            raise RulenerError(f"{file} is in the output folder; write to another one")
        shard = Shard(file, path, str(folder / _output_name(os.path.relpath(path, root), job.suffix)))
        if (other := shards.setdefault(shard.output, shard)).input != path:
            raise RulenerError(f"{other.name} and {file} would both be written to {shard.output}; rename one")
    return list(shards.values())


def start(job: ShardJob, engine: Engine, named: Sequence[str]) -> None:
    """Make the output folder, with a record of what its shards are made by."""
    record = {"version": _VERSION, "settings": _settings(job, engine), "root": _root(job, engine, named)}
    os.makedirs(job.folder, exist_ok=True)
    with whole_file(os.path.join(job.folder, RECORD)) as stream:
        json.dump(record, stream)


def clear_drafts(shards: Sequence[Shard]) -> None:
    """Remove what killed workers left half-written."""
    for folder in {Path(shard.output).parent for shard in shards}:
        for draft in folder.glob(_DRAFTS):
            shutil.rmtree(draft, ignore_errors=True)


def _root(job: ShardJob, engine: Engine, named: Sequence[str]) -> str:
    """The folder that output names count from. A later run keeps that of the first, and must have its settings."""
    folder = Path(job.folder)
    if not (folder / RECORD).exists():
        if folder.exists() and not (folder.is_dir() and all(file.match(_DRAFTS) for file in folder.iterdir())):
            raise RulenerError(f"cannot write {folder}: give a folder that is new, empty, or from an earlier run")
        paths = map(os.path.abspath, named)
        return os.path.commonpath([path if os.path.isdir(path) else os.path.dirname(path) for path in paths])
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, settings, root = record["version"], record["settings"], str(record["root"])
    except (ValueError, LookupError, TypeError):
        raise InputError("this record of an earlier run is damaged; name a new folder", str(folder / RECORD)) from None
    if version != _VERSION:
        raise RulenerError(f"{folder} was written by a later release of rulener; name a new folder")
    if settings != _settings(job, engine):
        raise RulenerError(f"{folder} has the results of other rules, lists or options; name a new folder")
    return root


def _settings(job: ShardJob, engine: Engine) -> str:
    """A digest of all but the input that decides what a shard holds."""
    source = engine.source
    rules = [source.text, list(source.files.texts.values()), source.lists, engine.hard_lines]
    rules += [source.today] if source.today else []
    model = (
        [sha256(engine.model.to_bytes()).hexdigest(), engine.model.threshold] if isinstance(engine.model, Model) else []
    )
    # Options that came after the first records count only where they are set, so that those records still match.
    defaults = asdict(ReadOptions()) | {"labels": list[str]()}
    reading = asdict(job.reading) | {"labels": sorted(job.labels or ())}
    reading = {name: value for name, value in reading.items() if name in _FIRST_OPTIONS or value != defaults[name]}
    settings = json.dumps([rules, model, reading, job.suffix], sort_keys=True, default=str)
    return sha256(settings.encode()).hexdigest()


def _output_name(name: str, suffix: str) -> str:
    """`a.txt` gives `a.txt.jsonl`, and `a.jsonl.gz` gives `a.jsonl.gz`."""
    return name.removesuffix(".gz").removesuffix(suffix) + suffix + ".gz" * name.endswith(".gz")


def _changed_at(path: str) -> int:
    """An older file that is moved into place keeps its mtime, but gets a new ctime."""
    status = os.stat(path)
    return max(status.st_mtime_ns, status.st_ctime_ns)
