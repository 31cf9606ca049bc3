"""E-mail, a message or an mbox of them: the subject, the people and the body, all decoded."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.policy import default
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.html import visible_text
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.sources import InputFile
from rulener.errors import InputError, RulenerError
from rulener.text import binary
from rulener.text.decoding import decode

_HEADERS = ("Subject", "From", "Sender", "Reply-To", "To", "Cc", "Bcc")
# Addresses are read as plain text: the strict parser drops what it cannot make sense of.
_POLICY = default.clone(header_factory=HeaderRegistry(use_default_map=False))
# The quotes in `"Brandt, Ada" <ada@example.org>` are syntax. Rules would take them for those of a title.
_QUOTED_NAME = re.compile(r"""["]('?)([^"<]*)\1"(?= ?<)""")
_ENVELOPE = re.compile(r"From \S+ .*\d\d:\d\d")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(source: InputFile) -> Iterator[Document]:
    attachments: list[str] = []
    for raw, line in _messages(source) if source.head.lstrip().startswith(b"From ") else [(source.data(), None)]:
        try:
            with binary.reading("e-mail", source.name):
                message = message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_POLICY)
                text = "\n\n".join(filter(None, _texts(message, source, attachments)))
        except InputError as error:
            raise source.error(error.reason, line) from None
        yield from whole_or_lines(source, text, name=f"{source.name}:{line}" if line else None)
    if attachments:
        listed = ", ".join(repr(name[:60]) for name in attachments[:5]) + " ..." * (len(attachments) > 5)
        source.warn(f"attachments other than text are not read: {listed}")


def _messages(source: InputFile) -> Iterator[tuple[bytes, int | None]]:
    """The messages of an mbox, one at a time, each with its first line."""
    lines: list[str] = []
    first = 0
    for number, line in enumerate(source.byte_lines(), 1):
        if line.startswith("From ") and (not first or _ENVELOPE.match(line)):
            if first:
                yield "".join(lines).encode("latin-1"), first
            lines, first = [], number
        else:
            lines.append(line[1:] if line[0] == ">" and line.lstrip(">").startswith("From ") else line)
    yield "".join(lines).encode("latin-1"), first


def _texts(message: Message, source: InputFile, attachments: list[str]) -> Iterator[str]:
    raw = [(name.title(), value) for name, value in message.raw_items()]
    for header in _HEADERS:
        for value in (value for name, value in raw if name == header):
            value = _decoded(value.encode("ascii", "surrogateescape"), None, source)
            value = " ".join(_POLICY.header_fetch_parse(header, value).split())
            yield f"{header}: " + (value if header == "Subject" else _QUOTED_NAME.sub(r"\2", value))
    yield from _body(message, source, attachments)


def _body(part: Message, source: InputFile, attachments: list[str]) -> Iterator[str]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise source.error("this message is encrypted; save a decrypted copy from your mail program")
    inner: Any = part.get_payload() if part.is_multipart() else None
    if inner is None:
        payload: Any = part.get_payload(decode=True)
        if part.get_content_maintype() in ("text", "multipart") and not _is_binary_attachment(part, payload):
            text = _decoded(payload, part.get_content_charset(), source).replace("\r\n", "\n")
            yield visible_text(text) if kind == "text/html" else text.strip()
        elif part.get_content_maintype() == "application" and not kind.endswith("signature"):
            attachments.append(part.get_filename() or kind)
    elif kind == "multipart/alternative":
        # They should say the same, but some senders put only "view this in a browser" in the plain one.
        versions = [
            "\n\n".join(filter(None, _body(one, source, attachments))) for one in inner if not _is_invitation(one)
        ]
        longest = max(map(len, versions), default=0)
        yield next((version for version in versions if 2 * len(version) > longest), "")
    else:
        for one in inner:
            yield from (_texts if kind.startswith("message/") else _body)(one, source, attachments)


def _is_invitation(part: Message) -> bool:
    return part.get_content_type() == "text/calendar"


def _is_binary_attachment(part: Message, payload: bytes) -> bool:
    return (
        part.get_content_disposition() == "attachment" and not part.get_content_charset() and binary.is_binary(payload)
    )


def _decoded(data: bytes, charset: str | None, source: InputFile) -> str:
    """In the charset that the message declares; `--encoding` is for those that declare none, or one that is not so."""
    try:
        return decode(data, source.name, charset or source.encoding)
    except RulenerError:
        return decode(data, source.name, source.encoding)
