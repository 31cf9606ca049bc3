"""One run of redaction: it first learns who is in all the documents, and then rewrites each."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from rulener.cache import Cache
from rulener.coreference.document import fullest_mentions
from rulener.coreference.names import Kind, Spelling, kind_of
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.redaction.aliases import Aliases
from rulener.redaction.finding import SOME_NAME, Ground, Secret, find_secrets, merged
from rulener.redaction.records import TextField
from rulener.redaction.words import NameWords, camel_case_parts, dictionary_of, key_of, words_in
from rulener.text.forms import spaced

_LONGEST_VALUE_WITH_CUE = 200  # characters
_SHORT_TITLE = 4  # letters: `lang` is a key before it is a surname
_IDENTIFIER = re.compile(r"\S{0,100}?[\d_./@-]\S{0,100}")  # young-17
_TOUCHING = re.compile(r"[._‐‑-]?\w")
_LINE_BREAKS = re.compile(r"[\r\n]+[ \t>]*")
_ESCAPES = re.compile(r"\x1b\[[\d;]*m|\\[nrt](?=[A-Z])")  # in logs, their letter sticks to the word after them
_MASKED = re.compile(r"[^\r\n]")

Nearby = dict[str, Spelling]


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
    def __init__(self, engine: Engine, keep: Collection[str], style: Style) -> None:
        self.engine, self.keep, self.style = engine, keep, style
        self.aliases = Aliases(engine.name_reader)
        self.dictionary = dictionary_of(engine.name_reader)
        self.name_words = NameWords(self.dictionary)
        self._cues = Cache(self._cue, 10_000)
        # By the hash of the field, so that the text is not kept.
        self._found: dict[int, Sequence[Secret]] = {}

    def is_cue(self, title: str) -> bool:
        """Whether a column's title or a key says that its values may be personal."""
        return bool(self._cues[title])

    def learn_documents(self, documents: Iterable[Sequence[TextField]], workers: int = 1) -> None:
        self.learn((field for fields in documents for field in fields), workers)

    def learn(self, fields: Iterable[TextField], workers: int = 1) -> None:
        """Run the rules. Who is hidden in any of these fields will be hidden in all, under one alias."""
        self._found.clear()
        names: dict[Spelling, None] = {}
        for field, secrets in self._searched(fields, workers):
            if field.is_title:
                secrets = [secret for secret in secrets if self._is_secret_in_title(secret, field.text)]
            self._found[hash(field)] = whole = merged(secrets, field.text) if secrets else ()
            for secret in whole:
                if kind_of(secret.label) is not Kind.VALUE:
                    names[_spelling(secret, field.text)] = None
                    if secret.ground is not Ground.WEAK_GUESS:
                        self.remember(secret.label, field.text[secret.start : secret.end])
        self.aliases.expect(name for name in names if name[0] != SOME_NAME)  # Those may yet turn out to be people.

    def remember(self, label: str, name: str) -> None:
        if (kind_of(label) is Kind.PERSON or label == SOME_NAME) and label not in self.keep:
            self.name_words.add(label, name)

    def rewritten(self, fields: Sequence[TextField]) -> list[str]:
        return [replaced(field.text, own) for field, own in zip(fields, self.replacements(fields), strict=True)]

    def replacements(self, fields: Sequence[TextField], document: str = "") -> list[list[Replacement]]:
        """For each field of one document, in order and without overlap. All the fields have been learned."""
        found = [self._found[hash(field)] for field in fields]
        nearby = self._words_nearby(fields, found)
        secrets = [self._with_repeats(field, own, nearby) for field, own in zip(fields, found, strict=True)]
        spellings = [_spelling(one, field.text) for field, own in zip(fields, secrets, strict=True) for one in own]
        aliases = iter(self._aliases_of(spellings))
        return [
            [self._replacement(field.text, secret, next(aliases)) for secret in own]
            for field, own in zip(fields, secrets, strict=True)
        ]

    def has_learned(self, fields: Iterable[TextField]) -> bool:
        return all(hash(field) in self._found for field in fields)

    def _searched(self, fields: Iterable[TextField], workers: int) -> Iterator[tuple[TextField, list[Secret]]]:
        def new_fields() -> Iterator[tuple[TextField, str]]:
            for field in fields:
                if (key := hash(field)) not in self._found:
                    self._found[key] = ()
                    yield field, self._cues[field.title] if len(field.text) <= _LONGEST_VALUE_WITH_CUE else ""

        if workers == 1:
            for one in new_fields():
                yield from _search(self.keep, self.engine, [one])
            return
        from rulener.parallel.batches import batches_of, pool_for, results_of

        batches = batches_of(new_fields(), lambda one: len(one[0].text))
        with closing(results_of(pool_for(self.engine, workers), partial(_search, self.keep), batches)) as results:
            for batch in results:
                yield from batch

    def _cue(self, title: str) -> str:
        """`patientId` gives `patient id: `, to put before the value, where the rules can read it."""
        words = [part.lower() for word in words_in(title) for part in camel_case_parts(word)]
        return "" if self.dictionary.cue_words.isdisjoint(map(key_of, words)) else " ".join(words) + ": "

    def _is_secret_in_title(self, secret: Secret, text: str) -> bool:
        """Headers are full of capitals and abbreviations that are no names."""
        if kind_of(secret.label) is Kind.VALUE:
            return True
        keys = [key_of(part) for word in words_in(text[secret.start : secret.end]) for part in camel_case_parts(word)]
        is_plain = all(key in self.dictionary.cue_words or self.dictionary.is_no_name(key) for key in keys)
        is_short = text.islower() and all(len(key) <= _SHORT_TITLE for key in keys)
        return secret.ground is not Ground.WEAK_GUESS and not is_plain and not is_short

    def _words_nearby(self, fields: Sequence[TextField], found: list[Sequence[Secret]]) -> Nearby:
        """The label and spelling of each word of a person's name, and of each word of another name that is unusual."""
        nearby: Nearby = {}
        names = (
            (secret.label, field.text[secret.start : secret.end])
            for field, secrets in zip(fields, found, strict=True)
            for secret in secrets
        )
        for label, name in dict.fromkeys(names):
            if (kind := kind_of(label)) is not Kind.VALUE:
                for key, word in self.name_words.words_of[name].items():
                    if kind is Kind.PERSON:
                        nearby[key] = label, word
                    elif self.dictionary.is_unusual(key) and SOME_NAME not in self.keep:
                        nearby.setdefault(key, (SOME_NAME, word))
        return nearby

    def _with_repeats(self, field: TextField, found: Sequence[Secret], nearby: Nearby) -> Sequence[Secret]:
        text, everywhere, repeats = _without_escapes(field.text), self.name_words.everywhere, []
        in_any_case: Collection[str] = nearby
        if field.is_title:  # A column `price` stays the same in the row of Ms Price.
            in_any_case = ()
        elif _IDENTIFIER.fullmatch(text):
            in_any_case = {key for key in map(key_of, words_in(text)) if key in everywhere or key in nearby}
        settled = (one for one in found if _is_settled(one, text))
        for start, end, key in self.name_words.occurrences(_blanked(text, settled), in_any_case):
            label, word = everywhere.get(key) or nearby[key]
            # With a capital, a word that may be no person's has been hidden already, or is meant to be kept.
            if label != SOME_NAME or not self.keep or text[start].islower():
                repeats.append(Secret(start, end, label, Ground.REPEATED_WORD, word))
        return merged([*found, *repeats], text) if repeats else found

    def _aliases_of(self, spellings: list[Spelling]) -> list[str]:
        fullest = spellings.copy()
        names = [(at, one) for at, one in enumerate(spellings) if kind_of(one[0]) is not Kind.VALUE]
        if len(names) > 1:
            mentions = [Entity(text, label, at, at + 1, "") for at, (label, text) in names]
            for mention, found in zip(mentions, fullest_mentions(mentions, (), self.engine.name_reader), strict=True):
                fullest[mention.start] = spellings[found.start]
        groups: dict[Spelling, dict[Spelling, None]] = {}
        for full, spelling in zip(fullest, spellings, strict=True):
            groups.setdefault(full, {})[spelling] = None
        aliases = {full: self.aliases.alias(full, group) for full, group in groups.items()}
        return [aliases[full] for full in fullest]

    def _replacement(self, text: str, secret: Secret, alias: str) -> Replacement:
        """Line breaks stay, so a name on two lines has its alias on both."""
        hidden = text[secret.start : secret.end]
        if self.style is Style.MASK:
            shown = _MASKED.sub("█", hidden)
        else:
            shown = alias if self.style is Style.ALIAS else alias.partition(" ")[0] + "]"
            shown = shown.join(["", *_LINE_BREAKS.findall(hidden), ""])
        reason = secret.ground.name.lower().replace("_", " ")
        return Replacement(secret.start, secret.end, shown, alias, secret.label, reason)


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    pieces: list[str] = []
    position = 0
    for one in replacements:
        pieces += text[position : one.start], one.shown
        position = one.end
    return "".join([*pieces, text[position:]])


def _is_settled(secret: Secret, text: str) -> bool:
    """Whether finding its words again could change neither its label nor its ends."""
    if (kind := kind_of(secret.label)) is not Kind.PERSON:
        return kind is Kind.VALUE
    before = text[max(0, secret.start - 2) : secret.start]
    return not (_TOUCHING.match(before[::-1]) or _TOUCHING.match(text, secret.end))


def _blanked(text: str, secrets: Iterable[Secret]) -> str:
    """The text without the words of these secrets, which need not be found again."""
    pieces: list[str] = []
    position = 0
    for secret in secrets:
        pieces += text[position : secret.start], " " * (secret.end - secret.start)
        position = secret.end
    return "".join([*pieces, text[position:]])


def _without_escapes(text: str) -> str:
    return _ESCAPES.sub(lambda found: " " * len(found[0]), text)


def _spelling(secret: Secret, text: str) -> Spelling:
    return secret.label, spaced(secret.name or text[secret.start : secret.end])


def _search(
    keep: Collection[str], engine: Engine, fields: list[tuple[TextField, str]]
) -> list[tuple[TextField, list[Secret]]]:
    """The secrets of each field, read after its cue."""
    results = []
    for field, cue in fields:
        text = _without_escapes(field.text)
        secrets = find_secrets(engine, cue + text, keep) if text.strip() else []
        if shift := len(cue):
            secrets = [one._replace(start=max(0, one.start - shift), end=one.end - shift) for one in secrets]
        results.append((field, [secret for secret in secrets if secret.end > 0]))
    return results
