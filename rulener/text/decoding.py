"""Bytes to text, for every file that rulener reads: it decodes exactly or says where it cannot."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import webencodings

from rulener.errors import InputError, RulenerError

# UTF-16 without a byte-order mark, and most binary files, pass for UTF-8 that is riddled with these.
_NULS = re.compile(r"\0.?\0", re.DOTALL)


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """The text of a whole file. See `decode_chunks`."""
    return "".join(decode_chunks([data], file, encoding))


def decode_chunks(chunks: Iterable[bytes], file: str, encoding: str | None = None) -> Iterator[str]:
    """Decode a stream by its byte-order mark, or else as `encoding`.

    `None` means UTF-8 for a file whose encoding the user cannot choose, so that no error suggests `--encoding`.
    """
    decoder = webencodings.IncrementalDecoder(_named(encoding or "utf-8"), errors="strict")
    advice = "save it as UTF-8" + (", or name its encoding, such as --encoding windows-1252" if encoding else "")
    line, at_start = 1, True
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            if at_start and _NULS.search(text, 0, 200):
                reason = "this is a binary file, or UTF-16 without a byte-order mark"
                raise InputError(f"{reason}; {advice.replace('windows-1252', 'utf-16le')}", file, 1)
            at_start = at_start and not text
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        before = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")[0]
        words = before.rpartition("\n")[2][-20:]
        where = f" after {words!r}" if words else ""
        reason = f"the byte 0x{error.object[error.start]:02X}{where} is not {decoder.encoding.name.upper()}"
        raise InputError(f"{reason}; {advice}", file, line + before.count("\n")) from None


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """The lines of a decoded stream, each with its own end: LF, CRLF or CR."""
    unfinished: list[str] = []
    for text in texts:
        # A final CR is held back, as its LF may open the next piece.
        cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if cut:
            yield from io.StringIO("".join([*unfinished, text[:cut]]), newline="")
            unfinished.clear()
        unfinished.append(text[cut:])
    yield from io.StringIO("".join(unfinished), newline="")


def _named(name: str) -> webencodings.Encoding:
    """An encoding by its name on the web or in Python."""
    try:
        return webencodings.lookup(name) or webencodings.Encoding(name, _python_codec(name))
    except (LookupError, ValueError):
        raise RulenerError(f"unknown encoding {name!r}; try utf-8, windows-1252 or iso-8859-2") from None


def _python_codec(name: str) -> codecs.CodecInfo:
    "a".encode(name)  # refuses codecs that are not for text, such as hex
    return codecs.lookup(name)
