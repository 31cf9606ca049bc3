"""One run of redaction: it first learns who is in all the documents, and then says what to replace in each."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from rulener.cache import Cache
from rulener.coreference.names import Spelling
from rulener.documents.fields import TextField, replaced
from rulener.engine import Engine
from rulener.labels import Kind, kind_of
from rulener.redaction.aliases import ALIAS, Aliases
from rulener.redaction.decisions import Action, DocumentId, RedactionDecisions
from rulener.redaction.fields import Found, readable, search
from rulener.redaction.finding import HANDLE, PERSON, SOME_NAME, Ground, Secret, blanked, is_vetoed
from rulener.redaction.mentions import Referent, referents, sex_by_title
from rulener.redaction.overrides import Overrides
from rulener.redaction.repeats import Repeats
from rulener.redaction.spreading import NameWords
from rulener.redaction.titles import cue_of, names_among_titles
from rulener.redaction.words import dictionary_of
from rulener.text.forms import spaced

_LINE_BREAKS = re.compile(r"[\r\n]+[ \t>]*")
_MASKED = re.compile(r"[^\r\n]")
_NOTHING = Found([], [])
_NO_DOCUMENT = DocumentId("", "")


class Style(StrEnum):
    ALIAS = "alias"
    LABEL = "label"
    MASK = "mask"


class Replacement(NamedTuple):
    start: int
    end: int
    shown: str
    """What takes the place of the text, in the run's style. It has the line breaks of that text."""
    alias: str
    label: str
    reason: str
    """Why the text is hidden, in words that do not quote it."""


class RedactionRun:
    def __init__(
        self,
        engine: Engine,
        keep: Collection[str],
        style: Style,
        *,
        map_path: str | None = None,
        always_hide: Iterable[str] = (),
        always_keep: Iterable[str] = (),
        decisions_path: str | None = None,
    ) -> None:
        self.engine, self.keep, self.style = engine, keep, style
        self.dictionary = dictionary_of(engine.name_reader)
        self.name_words = NameWords(self.dictionary)
        self.overrides = Overrides(self.name_words, always_hide, always_keep, RedactionDecisions(decisions_path))
        self.aliases = Aliases(engine.name_reader, map_path, self._note_stored)
        self._repeats = Repeats(self.name_words, keep)
        self._cues = Cache(partial(cue_of, dictionary=self.dictionary), 10_000)
        # By the hash of the field, so that the text is not kept.
        self._found: dict[int, Found] = {}

    def is_cue(self, title: str) -> bool:
        """Whether a column's title or a key says that its values may be personal."""
        return bool(self._cues[title])

    def learn_documents(self, documents: Iterable[Sequence[TextField]], workers: int = 1) -> None:
        self.learn((field for fields in documents for field in fields), workers)

    def learn(self, fields: Iterable[TextField], workers: int = 1) -> None:
        """Run the rules, and gather what the fields show about each word."""
        self._found.clear()
        self.aliases.catch_up()
        names: dict[Spelling, None] = {}
        for field, found in self._searched(fields, workers):
            text = field.text
            if self.overrides:
                found = found._replace(secrets=[*self.overrides.without_kept(found.secrets, text)])
            if found.secrets or found.vetoes:
                self._found[hash(field)] = found
            for secret in found.secrets:
                self._repeats.note(secret, text[secret.start : secret.end])
                if kind_of(secret.label) is not Kind.VALUE and secret.label != SOME_NAME:
                    names[_spelling(secret, text)] = None
            if not field.is_title:
                self.name_words.count_uses(blanked(readable(text), found.secrets), found.labels)
            self.aliases.reserve(ALIAS.findall(text))
        self.aliases.expect(names)

    def _note_stored(self, spelling: Spelling) -> None:
        label, text = spelling
        if label not in self.keep and (label in (SOME_NAME, HANDLE) or kind_of(label) is Kind.PERSON):
            self._repeats.note(Secret(0, len(text), label, Ground.ENTITY, ""), text)

    def _searched(self, fields: Iterable[TextField], workers: int) -> Iterator[tuple[TextField, Found]]:
        def new_fields() -> Iterator[tuple[TextField, str]]:
            for field in fields:
                if (key := hash(field)) not in self._found:
                    self._found[key] = _NOTHING
                    yield field, self._cues[field.title]

        if workers == 1:
            for one in new_fields():
                yield from search(self.keep, self.engine, [one])
            return
        from rulener.parallel.batches import batches_of, pool_for, results_of

        batches = batches_of(new_fields(), lambda one: len(one[0].text))
        with closing(results_of(pool_for(self.engine, workers), partial(search, self.keep), batches)) as results:
            for batch in results:
                yield from batch

    def has_learned(self, fields: Iterable[TextField]) -> bool:
        return all(hash(field) in self._found for field in fields)

    def rewritten(self, fields: Sequence[TextField]) -> list[str]:
        return [replaced(field.text, own) for field, own in zip(fields, self.replacements(fields), strict=True)]

    def replacements(self, fields: Sequence[TextField], document: str = "") -> list[list[Replacement]]:
        """For each field of one document, in order and without overlap. All the fields have been learned."""
        secrets, identity = self.proposed(fields), _NO_DOCUMENT
        if self.overrides:
            identity = DocumentId.of(document, (field.text for field in fields))
            secrets = [
                self.overrides.applied(own, one.text, identity) for one, own in zip(fields, secrets, strict=True)
            ]
        aliases = iter(self.aliases_of(fields, secrets, identity, self.aliases))
        return [
            [self._replacement(field.text, secret, next(aliases)) for secret in own]
            for field, own in zip(fields, secrets, strict=True)
        ]

    def proposed(self, fields: Sequence[TextField]) -> list[Sequence[Secret]]:
        """What would be hidden if the user had no say."""
        found = [self._found[hash(field)] for field in fields]
        secrets = self._repeats.completed(fields, found)
        for at, secret in [*names_among_titles(fields, secrets, self.dictionary)] if SOME_NAME not in self.keep else ():
            secrets[at] = () if is_vetoed(secret, found[at].vetoes) else [secret]
        return secrets

    def aliases_of(
        self, fields: Sequence[TextField], secrets: Sequence[Sequence[Secret]], document: DocumentId, aliases: Aliases
    ) -> list[str]:
        mentions = [(one, field.text) for field, own in zip(fields, secrets, strict=True) for one in own]
        spellings = [_spelling(*mention) for mention in mentions]
        sexes = [
            sex_by_title(text, one.start, self.dictionary) if one.label == PERSON else None for one, text in mentions
        ]
        meant = referents(spellings, sexes, self.engine.name_reader, self.dictionary) if mentions else []
        if self.overrides.decisions:
            meant = [self._as_decided(*pair, document) for pair in zip(spellings, meant, strict=True)]
        groups: dict[Referent, dict[Spelling, None]] = {}
        for one, spelling in zip(meant, spellings, strict=True):
            groups.setdefault(one, {one.spelling: None})[spelling] = None
        given = {one: aliases.alias(one.name, group, one.namesake) for one, group in groups.items()}
        return [given[one] for one in meant]

    def _as_decided(self, mention: Spelling, referent: Referent, document: DocumentId) -> Referent:
        """A decision about the mention comes before one about the fullest name that it stands for."""
        decisions, written = self.overrides.decisions, self.engine.name_reader.written
        waiting, seen = [referent.spelling, mention], set()
        while waiting:
            spelling = waiting.pop()
            decision = decisions.latest(spelling[1], document, Action.JOIN, Action.SPLIT)
            if decision and decision.action is Action.SPLIT:
                return Referent(written[spelling].name, spelling, decisions.number_of(decision))
            if decision and decision not in seen:
                seen.add(decision)
                waiting = [other := (decision.label, decision.other)]
                referent = Referent(written[other].name, other)
        return referent

    def _replacement(self, text: str, secret: Secret, alias: str) -> Replacement:
        """Line breaks stay, so a name on two lines has its alias on both."""
        hidden = text[secret.start : secret.end]
        if self.style is Style.MASK:
            shown = _MASKED.sub("█", hidden)
        else:
            shown = alias if self.style is Style.ALIAS else alias.partition(" ")[0] + "]"
            if not hidden.isprintable():
                shown = shown.join(["", *_LINE_BREAKS.findall(hidden), ""])
        return Replacement(secret.start, secret.end, shown, alias, secret.label, secret.reason)


def _spelling(secret: Secret, text: str) -> Spelling:
    return secret.label, spaced(secret.name or text[secret.start : secret.end])
