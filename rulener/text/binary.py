"""What all binary files need: telling them from text, and refusing those that are damaged or unpack without bound."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO

from rulener.errors import InputError, RulenerError

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_EXPANSION = 400
MAX_UNPACKED = 2_000_000_000  # bytes, of a file that is held in memory
_ALWAYS_UNPACKED = 5_000_000
ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""Office files from before 2007, and newer ones that are encrypted."""
CONTROL_BYTES = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")


def is_utf8(head: bytes) -> bool:
    """Whether these bytes could open a UTF-8 file."""
    try:
        codecs.utf_8_decode(head, "strict", False)
    except UnicodeDecodeError:
        return False
    return True


def is_binary(head: bytes) -> bool:
    """Whether a file that starts so is text in no encoding that extends ASCII."""
    if re.search(rb"(?s)\0.?\0", head[:200]):
        return True
    sample = head[:8192].removesuffix(b"\x1a")  # DOS ended its text files so
    return not is_utf8(sample) and 100 * len(CONTROL_BYTES.findall(sample)) > len(sample)


def check_expansion(unpacked: int, packed: int, file: str, *, streams: bool = False) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, MAX_EXPANSION * packed):
        reason = f"this file unpacks to over {MAX_EXPANSION} times its size, which no real text does"
        raise InputError(reason + "; to read it anyway, unpack it first" * streams, file)
    if unpacked > MAX_UNPACKED and not streams:
        raise InputError(f"this file unpacks to over {MAX_UNPACKED // 1_000_000:,} MB; split it", file)


def inflated(packed: bytes | BinaryIO) -> Iterator[bytes]:
    """A zlib stream in pieces, as far as it is whole."""
    import zlib

    packed, stream = BytesIO(packed) if isinstance(packed, bytes) else packed, zlib.decompressobj()
    with suppress(zlib.error):
        while not stream.eof and (piece := packed.read(4096)):
            yield stream.decompress(piece)


@contextmanager
def reading(kind: str, file: str) -> Iterator[None]:
    """Around a library that parses a file: libraries raise whatever the damage happens to cause."""
    try:
        yield
    except (RulenerError, Warning):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        reason = f"this file is damaged or cut short, or is no {kind}"
        raise InputError(reason, file, quoting=f"{reason} ({detail})") from None


def refuse_encrypted_office(data: bytes, file: str) -> None:
    if data.startswith(COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise encrypted(file)


def encrypted(file: str) -> InputError:
    return InputError("this file is encrypted; open it with its password, and save a copy without one", file)


def checked_zip(data: bytes, file: str) -> "ZipFile":
    """An archive whose members, by the sizes that it states, are safe to unpack."""
    from zipfile import ZipFile

    archive = ZipFile(BytesIO(data))
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise encrypted(file)
    check_expansion(sum(member.file_size for member in members), len(data), file)
    return archive
