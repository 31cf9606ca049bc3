"""Bytes to text, for every file that rulener reads: it decodes exactly or says where it cannot."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from rulener.errors import EncodingError, InputError, RulenerError
from rulener.text import binary

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """The text of a whole file. See `decode_chunks`."""
    return "".join(decode_chunks([data], file, encoding))


def decode_chunks(chunks: Iterable[bytes], file: str, encoding: str | None = None) -> Iterator[str]:
    """Decode a stream by its byte-order mark; or as UTF-8, if it is that; or else as `encoding`.

    `None` means UTF-8 for a file whose encoding the user cannot choose, so that no error suggests `--encoding`.
    """
    named = _named(encoding or "utf-8")
    is_wide = named.codec_info.encode("a")[0] != b"a"
    advice = "save it as UTF-8" + (", or name its encoding, such as --encoding windows-1252" if encoding else "")
    chunks = iter(chunks)
    head = first_bytes(chunks, 4)
    if not is_wide and not head.startswith(UTF16_MARKS) and binary.is_binary(head):
        raise _not_text(head, advice, file)
    decoder = webencodings.IncrementalDecoder(named, errors="strict")
    line, may_be_utf8 = 1, named.name != "utf-8"
    try:
        for chunk in chain([head], chunks):
            # A folder mixes encodings, and text in any other is all but never valid UTF-8.
            if may_be_utf8 and (is_wide or not chunk.isascii()):
                may_be_utf8 = False
                if not chunk[-1:].isascii():
                    chunk += first_bytes(chunks, 3)
                if _is_utf8_text(chunk, is_wide):
                    decoder = webencodings.IncrementalDecoder("utf-8", errors="strict")
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        before = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")[0]
        words = before.rpartition("\n")[2][-20:]
        where = f" after {words!r}" if words else ""
        byte, fault = f"the byte 0x{error.object[error.start]:02X}", f"is not {decoder.encoding.name.upper()}; {advice}"
        line += before.count("\n")
        raise EncodingError(f"{byte} {fault}", file, line, quoting=f"{byte}{where} {fault}") from None


def first_bytes(chunks: Iterator[bytes], count: int) -> bytes:
    """As many whole chunks as hold `count` bytes."""
    head = b""
    while len(head) < count and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head


def _is_utf8_text(chunk: bytes, other_is_wide: bool) -> bool:
    if not binary.is_utf8(chunk):
        return False
    return not binary.CONTROL_BYTES.search(chunk) if other_is_wide else not chunk.decode(errors="ignore").isascii()


def _not_text(head: bytes, advice: str, file: str) -> InputError:
    for name in ("utf-16le", "utf-16be"):
        text = head[:2000].decode(name, "ignore")
        if "".join(text.split()).isprintable() and 10 * sum(map(str.isascii, text)) > len(text):
            reason = f"this is UTF-16 without a byte-order mark; {advice.replace('windows-1252', name)}"
            return EncodingError(reason, file, 1)
    return InputError("this is a binary file, and holds no text that rulener can read", file, 1)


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
        known = webencodings.lookup(name)
        # Browsers refuse some, such as ISO-2022-KR, in which mail is still kept.
        return known if known and known.name != "replacement" else webencodings.Encoding(name, _python_codec(name))
    except (LookupError, ValueError):
        raise RulenerError(f"unknown encoding {name!r}; try utf-8, windows-1252 or iso-8859-2") from None


def _python_codec(name: str) -> codecs.CodecInfo:
    b"a\xff".decode(name, "replace")  # refuses codecs that are not for files of text, such as hex and idna
    return codecs.lookup(name)
