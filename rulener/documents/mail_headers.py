"""The headers of a message that are read: its subject and its people. Those and the date are all that is written."""

import re
from collections.abc import Callable
from contextlib import suppress
from email.headerregistry import Address, Group
from email.message import EmailMessage, Message
from email.utils import parsedate_to_datetime
from functools import partial

from rulener.documents.fields import Rewriting
from rulener.documents.prose import Prose

_READ = ("Subject", "From", "Sender", "Reply-To", "To", "Cc", "Bcc")
# The quotes in `"Brandt, Ada" <ada@example.org>` are syntax. Rules would take them for those of a title.
_QUOTED_NAME = re.compile(r"""["]('?)([^"<]*)\1"(?= ?<)""")
_ADDRESS = re.compile(r"""((?<=<)[^<>]++(?=>)|(?<![^\s<>,;:"()])[^\s<>,;:"()@]++@[^\s<>,;"()]++(?! ?<))""")
_VALID_ADDRESS = re.compile(r"[\w+-]+(\.[\w+-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)
_NOWHERE = "redacted.invalid"  # RFC 2606 keeps this ending for addresses that must not exist


class Headers:
    """Adds a paragraph to `prose` for each. `decoded` turns the bytes of a header into text."""

    def __init__(self, message: Message, prose: Prose, decoded: Callable[[bytes], str]) -> None:
        self._raw = [(name.title(), value) for name, value in message.raw_items()]
        self._pieces: dict[str, list[list[str]]] = {}
        """For each line of a header, its text cut so that every other piece is an address."""
        for header in _READ:
            for value in (value for name, value in self._raw if name == header):
                value = decoded(value.encode("ascii", "surrogateescape"))
                value = " ".join(message.policy.header_fetch_parse(header, value).split())
                pieces = [value] if header == "Subject" else _ADDRESS.split(_QUOTED_NAME.sub(r"\2", value))
                self._pieces.setdefault(header, []).append(pieces)
                prose.add(f"{header}: ")
                for at, piece in enumerate(pieces):
                    prose.add(piece, partial(pieces.__setitem__, at))
                prose.end_paragraph()

    def write(self, new: EmailMessage, rewriting: Rewriting) -> None:
        for header, lines in self._pieces.items():
            if header == "Subject":
                new[header] = " ".join(subject for (subject,) in lines).replace("=?", "= ?")
            elif people := [one for pieces in lines for one in _people(pieces)]:
                new[header] = people[:1] if header == "Sender" else people
        for name, value in self._raw:
            if name == "Date" and "Date" not in new:
                with suppress(ValueError, OverflowError):
                    new["Date"] = parsedate_to_datetime(value)
            elif name not in _READ and not name.startswith(("Content-", "Mime-")):
                rewriting.leave_out("routing and other headers")


def _people(pieces: list[str]) -> list[Address | Group]:
    names = [piece.strip('<>,;:"() ').replace("=?", "= ?") for piece in pieces[::2]]
    people: list[Address | Group] = []
    for name, address in zip(names, pieces[1::2], strict=False):
        if not _VALID_ADDRESS.fullmatch(address):
            mailbox = "-".join(re.findall(r"[a-z0-9]+", address.lower())) or "hidden"
            address = f"{mailbox}@{_NOWHERE}"
        people.append(Address(name, *address.split("@")))
    return [*people, Group(names[-1])] if names[-1] else people
