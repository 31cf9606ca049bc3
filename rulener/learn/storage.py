"""A model file: a zip of JSON and plain arrays, with a manifest that has the format's version and their checksums."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, TypeVar, cast, get_args, get_origin

from rulener.errors import InputError

FORMAT = "rulener model"
VERSION = 2
MOST_BYTES = 500_000_000
_MANIFEST = "manifest.json"

T = TypeVar("T")
Parts = dict[str, bytes]


class ModelError(InputError):
    """A model that cannot be used."""


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def write(parts: Mapping[str, bytes]) -> bytes:
    """The same parts always give the same bytes."""
    checksums = {name: sha256(data).hexdigest() for name, data in parts.items()}
    manifest = to_json({"format": FORMAT, "version": VERSION, "sha256": checksums})
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in {_MANIFEST: manifest, **parts}.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def read(data: bytes, file: str) -> tuple[int, Parts]:
    """The version of the format, and the parts."""
    foreign = ModelError("this is not a rulener model; `rulener train` makes one", file)
    if not data.startswith(b"PK"):
        raise foreign
    with damage_reported(file), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _MANIFEST not in archive.namelist():
            raise foreign
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise too_large(file)
        manifest = json.loads(_member(archive, _MANIFEST))
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise foreign
        if (version := field(manifest, "version", int)) > VERSION:
            reason = f"this model has format {version}, from a newer rulener (this one reads up to {VERSION})"
            raise ModelError(f"{reason}; upgrade rulener, or train the model again", file)
        checksums = field(manifest, "sha256", dict[str, str])
        parts = {name: _member(archive, name) for name in checksums}
        for name, checksum in checksums.items():
            require(sha256(parts[name]).hexdigest() == checksum, f"the checksum of {name} is wrong")
        return version, parts


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is compressed in another way")
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # Without a size, zipfile unpacks all before it compares sizes.


def too_large(file: str) -> ModelError:
    return ModelError(f"a model may take at most {MOST_BYTES // 1_000_000} MB, packed or unpacked", file)


@contextmanager
def damage_reported(file: str) -> Iterator[None]:
    """Whatever goes wrong while a file's contents are read is the file's fault."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, OverflowError) as error:
        detail = f"{error} is missing" if type(error) is KeyError else str(error)[:200]
        raise ModelError(f"this model is damaged or cut short ({detail}); copy or train it again", file) from None


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def field(record: Any, name: str, kind: type[T]) -> T:
    """A field of a JSON object, which must be of this type: `int`, `list[str]`, `dict[str, list[int]]`."""
    require(isinstance(record, dict) and _all_are([record[name]], kind), f"{name} has the wrong type")
    return cast("T", record[name])


def _all_are(values: list[Any], kind: Any) -> bool:
    container = get_origin(kind)
    if not set(map(type, values)) <= {container or kind}:
        return False
    if container is None:
        return True
    items = [item for value in values for item in (value.values() if container is dict else value)]
    return _all_are(items, get_args(kind)[-1])
