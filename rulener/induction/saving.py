"""Writing a proposal. Each file carries a checksum, by which a later run knows whether someone has edited it."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rulener.corpus.output import refuse_to_overwrite, whole_file, whole_path
from rulener.errors import InputError, RulenerError
from rulener.induction.proposal import Proposal, lists_folder
from rulener.learn.provenance import DECISIONS, FINGERPRINTS, HEADING
from rulener.text.decoding import decode

_HEADING = f"{HEADING}, which will not overwrite it once it is edited. Format 1, checksum "
_SIGNED = re.compile(rf"{HEADING}.*checksum (\w+)\n")
_FINGERPRINTS = "# A hash of each sentence of the corpus, so that later runs do not take it for new text."


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode(errors="backslashreplace")).hexdigest()[:12]


def _is_untouched(path: Path) -> bool | None:
    """None for a file that induction did not write. Other line ends, as a checkout may give, are no edit."""
    try:
        text = decode(path.read_bytes(), str(path)).replace("\r\n", "\n")
    except InputError:
        return None
    signed = _SIGNED.match(text)
    return signed[1] == _checksum(text[signed.end() :]) if signed else None


@dataclass(frozen=True)
class Destination:
    """The rule file, with its folder of lists and its review decisions beside it."""

    path: str
    inputs: Sequence[str] = ()
    force: bool = False

    @property
    def lists(self) -> Path:
        return Path(os.path.realpath(self.path)).with_name(lists_folder(self.path))

    @property
    def decisions(self) -> str:
        return os.path.splitext(self.path)[0] + DECISIONS

    @property
    def is_untouched(self) -> bool:
        """Whether the rule file and its lists are as induction wrote them."""
        is_written = os.path.isfile(self.path) and _is_untouched(Path(self.path))
        return bool(is_written) and all(_is_untouched(one) is not False for one in self._lists())

    def has(self, file: str) -> bool:
        """Whether a file is one of those that induction keeps here."""
        real = Path(os.path.realpath(file))
        return real.parent == self.lists or str(real) in map(os.path.realpath, (self.path, self.decisions))

    def check(self, lists: Sequence[Path] = ()) -> None:
        """Raises if saving would fail, or lose someone's work."""
        if self.path == "-" or (os.path.exists(self.path) and not os.path.isfile(self.path)):
            raise RulenerError(f"cannot write {self.path}: -o takes the name of a file, such as proposed.rules")
        if not self.lists.parent.is_dir():
            raise RulenerError(f"cannot write {self.path}: there is no folder {Path(self.path).parent}")
        if self.lists.exists() and not self.lists.is_dir():
            raise RulenerError(f"cannot write the lists: {self.lists} is not a folder")
        for path in [Path(self.path), *lists, *(one for one in self._lists() if _is_untouched(one) is False)]:
            refuse_to_overwrite(path, self.inputs)
            if path.is_file() and path.stat().st_size and not self.force and not _is_untouched(path):
                raise RulenerError(
                    f"{path} has been edited, or was not written by `rulener induce`; "
                    "give -o another name, or --force to overwrite it"
                )

    def save(self, proposal: Proposal) -> None:
        lists = {self.lists.parent / name: text for name, text in proposal.list_files().items()}
        lists[self.lists / FINGERPRINTS] = "".join(f"{line}\n" for line in (_FINGERPRINTS, *proposal.learned_from))
        self.check(list(lists))
        self.lists.mkdir(exist_ok=True)
        with ExitStack() as drafts:  # every draft is whole before any takes its place, the rule file last
            for path, text in {Path(self.path): proposal.text(), **lists}.items():
                draft = drafts.enter_context(whole_path(path, self.inputs))
                with whole_file(draft) as stream:
                    stream.write(f"{_HEADING}{_checksum(text)}\n{text}")
        needed = {os.path.realpath(path) for path in [*map(str, lists), *self.inputs]}
        for path in self._lists():
            if os.path.realpath(path) not in needed and _is_untouched(path):
                path.unlink()

    def _lists(self) -> list[Path]:
        return sorted(path for path in self.lists.glob("*.txt") if path.is_file())
