"""Finding the names of a collection in the user's own list."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from rulener.bulk.name_index import NameRow
from rulener.coreference.names import NameReader
from rulener.coreference.short_forms import closings_agree
from rulener.coreference.vocabulary import Words

Entry = Mapping[str, Any]
"""A row of the list, with its `name`."""


class Linker:
    """Ignores case, accents, punctuation and legal forms."""

    def __init__(self, entries: Iterable[Entry], reader: NameReader) -> None:
        self._reader = reader
        self._entries: dict[Words, list[Entry]] = defaultdict(list)
        self.columns: dict[str, None] = {}
        for entry in {tuple(entry.items()): entry for entry in entries}.values():
            self.columns.update(dict.fromkeys(entry))
            for key in self._keys(entry["name"]):
                self._entries[key].append(entry)

    def _keys(self, name: str) -> set[Words]:
        """A list does not say whether it has bodies or people."""
        names = (self._reader.written[label, name].name for label in ("ORG", "PER"))
        return {name.words or (name.closing,) for name in names}

    def entries_for(self, row: NameRow) -> list[Entry]:
        """All that fit the row's name or, failing that, another spelling that is more than one word of it."""
        for text in dict.fromkeys([row.name, *sorted(row.spellings)]):
            written = self._reader.written[row.label, text]
            if text == row.name or len(written.name.words) > 1 or written.is_acronym:
                fitting = (self._entries.get(key, []) for key in sorted(self._keys(text)))
                if found := list({id(entry): entry for entries in fitting for entry in entries}.values()):
                    return self._with_same_form(found, written.name.closing) or found
        return []

    def _with_same_form(self, entries: list[Entry], form: str) -> list[Entry]:
        forms = (self._reader.written["ORG", entry["name"]].name.closing for entry in entries)
        pairs = zip(entries, forms, strict=True)
        return [entry for entry, other in pairs if form and other and closings_agree(form, other)]
