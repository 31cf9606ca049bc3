"""E-mail, a message or an mbox of them: the subject, the people, the body, and each attachment by its own format."""

import re
from collections.abc import Callable, Iterable, Iterator
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, Message, MIMEPart
from email.policy import default
from functools import lru_cache, partial
from mimetypes import guess_extension, guess_type
from typing import Any

from rulener.documents import html, text
from rulener.documents.detection import KNOWN_SUFFIXES, PHOTO_SUFFIXES, document_format, suffix_of
from rulener.documents.fields import Changes, Record, encoded, text_of
from rulener.documents.formats import MODULES, output_suffix, records_of
from rulener.documents.mail_headers import Headers
from rulener.documents.pictures import kept_picture
from rulener.documents.prose import Prose, RecordBuilder
from rulener.documents.sources import InputFile, InputFormat
from rulener.errors import InputError, RulenerError
from rulener.extras import MissingExtraError
from rulener.text import binary
from rulener.text.decoding import UTF16_MARKS, decode

_ENCODED_MESSAGE = "application/x-encoded-message"


class _ReadPart(EmailMessage):
    def get_content_type(self) -> str:
        """The standard forbids a forwarded message in base64, so the parser would take that for its body."""
        kind = super().get_content_type()
        encodings = (value for name, value in self.raw_items() if name.lower() == "content-transfer-encoding")
        is_encoded = kind.startswith("message/") and next(encodings, "").strip().lower()[:1] in ("b", "q")
        return _ENCODED_MESSAGE if is_encoded else kind


# Addresses are read as plain text: the strict parser drops what it cannot make sense of. A header is asked for often.
_POLICY = default.clone(header_factory=lru_cache(16)(HeaderRegistry(use_default_map=False)), message_factory=_ReadPart)
_ENVELOPE = re.compile(r"From \S+ .*\d\d:\d\d")
_NEW_ENVELOPE = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ABOUT_DELIVERY = ("message/delivery-status", "message/disposition-notification", "text/rfc822-headers")
_CONTACTS = ("text/vcard", "text/x-vcard", "text/directory")
_CARDS = ("text/calendar", *_CONTACTS)
_LONGEST_LINE = 998  # bytes (RFC 5322)

NewPart = Callable[[], MIMEPart | None]
"""Makes what takes the place of a part, once the changes are known."""


def records(source: InputFile) -> Iterator[Record]:
    for _, own in messages(source):
        yield from own


def messages(source: InputFile) -> Iterator[tuple[int | None, list[Record]]]:
    """The records of each message, after its first line if it is one of several."""
    lines = source.byte_lines
    if is_wide := source.head.startswith(UTF16_MARKS):

        def lines() -> Iterator[str]:
            return (line.encode().decode("latin-1") for line in source.lines())

    is_box = source.first_line().startswith("From ") if is_wide else source.head.lstrip().startswith(b"From ")
    source.suffix = ".mbox" if is_box and suffix_of(source.path) != ".eml" else ".eml"
    for raw, line in _cut(lines()) if is_box else [(source.text().encode() if is_wide else source.data(), None)]:
        try:
            with binary.reading("e-mail", source.name):
                own = _MessageReader(source).records(raw, f"message at line {line}" if line else "")
        except InputError as error:
            raise error.changed(line=line) from None
        yield line, own


def _cut(lines: Iterable[str]) -> Iterator[tuple[bytes, int | None]]:
    """The messages of an mbox, one at a time, each with its first line."""
    message: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if line.startswith("From ") and (not first or _ENVELOPE.match(line)):
            if first:
                yield "".join(message).encode("latin-1"), first
            message, first = [], number
        else:
            message.append(line[1:] if line[0] == ">" and line.lstrip(">").startswith("From ") else line)
    yield "".join(message).encode("latin-1"), first


def _parsed(raw: bytes) -> Message:
    return message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_POLICY)


class _MessageReader:
    """A message with those that it forwards is one record, and those of its attachments follow."""

    def __init__(self, source: InputFile) -> None:
        self._source, self._rewriting = source, source.rewriting
        self._builder = RecordBuilder()
        self._attached: list[Record] = []
        self._attachments = 0

    def records(self, raw: bytes, place: str) -> list[Record]:
        new = self._message(_parsed(raw))

        def written(_: Changes) -> list[bytes]:
            if self._source.suffix == ".mbox":
                return [_NEW_ENVELOPE, re.sub(rb"(?m)^(?=>*From )", b">", bytes(new())), b"\n"]
            return [new().as_bytes(policy=default.clone(linesep="\r\n" if b"\r\n" in raw[:1000] else "\n"))]

        attached = [one._replace(place=f"{place}, {one.place}".strip(", ")) for one in self._attached]
        return [self._builder.record(tuple, place), *attached, Record((), written)]

    def _message(self, message: Message) -> Callable[[], EmailMessage]:
        headers = Headers(message, prose := Prose("headers"), self._decoded)
        self._builder.add_prose(prose)
        body = self._part(message)

        def new() -> EmailMessage:
            whole, part = EmailMessage(), body() or _text_part("")
            if self._rewriting:
                headers.write(whole, self._rewriting)
            whole["MIME-Version"] = "1.0"
            for name, value in part.items():
                whole[name] = value
            whole._payload = part._payload  # type: ignore[attr-defined]  # `get_payload` would decode it.
            return whole

        return new

    def _part(self, part: Message) -> NewPart:
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            raise self._source.error("this message is encrypted; save a decrypted copy from your mail program")
        if kind.endswith("signature") or (kind in _ABOUT_DELIVERY and self._rewriting):
            return self._left_out("digital signatures" if kind.endswith("signature") else "reports on delivery")
        inner: Any = part.get_payload() if part.is_multipart() else None
        if inner is None:
            payload: Any = part.get_payload(decode=True) or b""
            if kind == _ENCODED_MESSAGE:
                return partial(_forwarded, self._message(_parsed(payload)))
            is_body = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
            if is_body and part.get_content_disposition() != "attachment" and not part.get_filename():
                return self._body(part, payload)
            return self._attachment(part, payload)
        if kind.startswith("message/"):
            parts: list[NewPart] = [partial(_forwarded, self._message(one)) for one in inner]
        else:
            parts = self._versions(inner) if kind == "multipart/alternative" else [*map(self._part, inner)]
        return partial(_multipart, parts, part.get_content_subtype())

    def _versions(self, versions: list[Message]) -> list[NewPart]:
        """They should say the same, but some senders put only "view this in a browser" in the plain one."""
        whole, builders, parts = self._builder, [], []
        for version in versions:
            self._builder = RecordBuilder()
            is_invitation = version.get_content_type() == "text/calendar"
            parts.append(self._left_out("invitations") if is_invitation else self._part(version))
            builders.append(self._builder)
        lengths = [len(text_of([builder.record(tuple)])) for builder in builders]
        shown = next(
            (builder for builder, length in zip(builders, lengths, strict=True) if 2 * length > max(lengths)), None
        )
        for builder in builders:
            whole.extend(builder, is_shown=builder is shown)
        self._builder = whole
        return parts

    def _body(self, part: Message, payload: bytes) -> NewPart:
        content = self._decoded(payload, part.get_content_charset()).replace("\r\n", "\n")
        if part.get_content_type() == "text/html":
            page = html.read_page(content, self._builder, self._rewriting)
            return lambda: _text_part(page(), "html")
        if str(part.get_param("format")).lower() == "flowed":
            content = _unflowed(content, str(part.get_param("delsp")).lower() == "yes")
        written = self._builder.add_record(text.record_of(content.strip(), self._rewriting))
        return lambda: _text_part(written().decode())

    def _attachment(self, part: Message, payload: bytes) -> NewPart:
        kind, given = part.get_content_type(), " ".join((part.get_filename() or "").split())
        name = re.split(r"[/\\]", given)[-1] or "attachment"
        if suffix_of(name) not in KNOWN_SUFFIXES and kind not in ("application/octet-stream", "text/plain"):
            name = name.removesuffix(usual := guess_extension(kind) or "") + usual
        self._attachments += 1
        if suffix_of(name) in PHOTO_SUFFIXES or (kind.startswith("image/") and kind != "image/tiff"):
            return partial(self._picture, payload, name, str(part.get("Content-ID", "")))
        try:
            if self._rewriting and (kind in _CONTACTS or suffix_of(name) == ".vcf"):
                raise self._source.error("a contact's card has nothing but personal data")
            if kind.startswith("text/") and (part.get_content_charset() or kind in _CARDS):
                content = self._decoded(payload, part.get_content_charset())
                payload = encoded(_unfolded(content) if kind in _CARDS else content)
            inner = self._source.within(name, payload)
            found = document_format(inner)
            is_known = suffix_of(name) in KNOWN_SUFFIXES or kind.startswith("text/") or found is not InputFormat.TEXT
            if found not in MODULES or not is_known:
                raise inner.error("this kind of file cannot be read")
            if found in (InputFormat.CSV, InputFormat.JSONL) and (not self._rewriting or self._rewriting.as_text):
                found = InputFormat.TEXT
            own = list(records_of(inner, found))
        except (InputError, MissingExtraError) as error:
            why = error.reason_without_content if isinstance(error, InputError) else f"reading {error.reason}"
            reason = f"attachment {self._attachments} is left out: {why}"
            self._source.warn(reason, quoting=f"the attachment {name[:60]!r} is left out: {why}")
            return lambda: None
        pieces: list[bytes] = []
        for record in own:
            place = f"attachment {self._attachments}, {record.place}".strip(", ")
            self._attached.append(record._replace(written=partial(_collect, record, pieces), place=place))
        return lambda: self._file(b"".join(pieces), name, output_suffix(inner, found))

    def _picture(self, data: bytes, name: str, content_id: str) -> MIMEPart | None:
        if not self._rewriting or not (kept := kept_picture(data, self._rewriting)):
            return None
        new = self._file(kept[0], name, f".{kept[1]}")
        if re.fullmatch(r"<[!-~]+>", content_id.strip()):  # A body shows it by this.
            new["Content-ID"] = self._rewriting.identifier(content_id.strip())
        return new

    def _file(self, data: bytes, name: str, suffix: str) -> MIMEPart:
        name = (
            self._rewriting.file_name(re.sub(r"(?i)\.\w{1,8}(\.gz)?$", "", name)) + suffix if self._rewriting else name
        )
        kind = guess_type(name)[0] or _OFFICE_TYPES.get(suffix, "application/octet-stream")
        maintype, subtype = ("application/octet-stream" if kind.startswith("message/") else kind).split("/")
        new = MIMEPart()
        new.set_content(
            data, maintype, subtype, filename=name, params={"charset": "utf-8"} if maintype == "text" else None
        )
        return new

    def _left_out(self, kind: str) -> NewPart:
        if self._rewriting:
            self._rewriting.leave_out(kind)
        return lambda: None

    def _decoded(self, data: bytes, charset: str | None = None) -> str:
        """`--encoding` is for the parts that declare no charset, or one that is not so."""
        source = self._source
        try:
            return decode(data, source.name, charset or source.encoding)
        except RulenerError:
            return decode(data, source.name, source.encoding)


_OFFICE_TYPES = {  # Python's own table lacks them, and not every system has one.
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _collect(record: Record, pieces: list[bytes], changes: Changes) -> tuple[()]:
    pieces += record.written(changes)
    return ()


def _text_part(content: str, subtype: str = "plain") -> MIMEPart:
    data, new = encoded(content), MIMEPart()
    is_plain = max(map(len, data.splitlines()), default=0) <= _LONGEST_LINE
    new.set_content(
        data.decode(), subtype, cte=("7bit" if data.isascii() else "8bit") if is_plain else "quoted-printable"
    )
    return new


def _forwarded(message: Callable[[], EmailMessage]) -> MIMEPart:
    new = MIMEPart()
    new.set_content(message())
    return new


def _multipart(parts: list[NewPart], subtype: str) -> MIMEPart | None:
    made = [new for part in parts if (new := part()) is not None]
    if len(made) < 2:
        return made[0] if made else None
    whole = MIMEPart()
    whole["Content-Type"] = f"multipart/{subtype if subtype in ('alternative', 'related') else 'mixed'}"
    whole.set_payload([*made])
    return whole


def _unflowed(content: str, deletes_space: bool) -> str:
    """A line that ends in a space goes on in the next, if that is quoted as deeply (RFC 3676)."""
    pieces: list[str] = []
    open_quotes = None
    for line in content.split("\n"):
        words = line.lstrip(">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if quotes != open_quotes or words == "-- ":
            pieces.append("\n" + quotes + " " * bool(quotes))
        goes_on = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if goes_on and deletes_space else words)
        open_quotes = quotes if goes_on else None
    return "".join(pieces)[1:]


def _unfolded(card: str) -> str:
    """Calendars and contacts break their lines anywhere, and hold photos and files in encodings."""
    return re.sub(
        r"(?im)^(?:[^:\n]*ENCODING=|PHOTO|LOGO|ATTACH).*(?:(?<==)\n.*)*\n?",
        "",
        re.sub(r"\n[ \t]", "", card.replace("\r\n", "\n")),
    )
