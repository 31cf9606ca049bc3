"""The same name in different documents."""

from collections.abc import Iterable

from rulener.coreference.names import Name, NameReader, Spelling
from rulener.coreference.short_forms import ShortForms


class Identities:
    """A short name goes with a full one only if no other fits, as no document is nearer than another."""

    def __init__(self, reader: NameReader) -> None:
        self._reader = reader
        self._short_forms = ShortForms(reader.vocabulary, between_documents=True)
        self._identities: dict[Spelling, Name] = {}

    def add(self, spellings: Iterable[Spelling]) -> None:
        """A spelling keeps the identity that it once got, so add as many at a time as are known."""
        read = self._reader.read([spelling for spelling in spellings if spelling not in self._identities])
        self._short_forms.add(read.values())
        for spelling, one in read.items():
            full = self._short_forms.full[one.name]
            self._identities[spelling] = full[0] if len(full) == 1 else one.name

    def __getitem__(self, spelling: Spelling) -> Name:
        if spelling not in self._identities:
            self.add([spelling])
        return self._identities[spelling]
