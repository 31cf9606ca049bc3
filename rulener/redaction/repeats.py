"""What is hidden in a document because the rules found it elsewhere, there or in another document."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from string import punctuation

from rulener.documents.fields import TextField
from rulener.labels import Kind, kind_of
from rulener.redaction.fields import Found, readable
from rulener.redaction.finding import HANDLE, SOME_NAME, Ground, Secret, blanked, is_vetoed, merged
from rulener.redaction.spreading import NameWord, NameWords, Recurrence, Weight
from rulener.redaction.terms import Terms
from rulener.redaction.words import key_of, words_in

REPEATED = "found elsewhere"
_IDENTIFIER = re.compile(r"\S{0,100}?[\d_./@-]\S{0,100}")  # young-17
_TOUCHING = re.compile(r"[._‐‑-]?\w")
_FIGURES = re.compile(r"\d+")
_SHORTEST_CODE = 5  # characters: a shorter one is also an amount, a year or a paragraph's number


class Repeats:
    def __init__(self, name_words: NameWords, keep: Collection[str]) -> None:
        self._name_words, self._keep = name_words, keep
        self._keeps_names = any(kind_of(label) is not Kind.VALUE for label in keep)
        self._codes: Terms[tuple[str, str]] = Terms(name_words.dictionary, is_strict=True)
        self._figures: set[str] = set()  # the longest of each code, without which it cannot be in a text

    def note(self, secret: Secret, text: str) -> None:
        """Takes a find, which has this text, as evidence."""
        if secret.label in (HANDLE, "ID") and self._is_distinctive(secret.label, text):
            self._codes.add(text, (secret.label, text))
            self._figures.add(max(_FIGURES.findall(text), key=len, default=""))
        if secret.label == HANDLE or kind_of(secret.label) is not Kind.VALUE:
            self._name_words.add(secret, text)

    def _is_distinctive(self, label: str, code: str) -> bool:
        """Whether it is the same thing wherever it stands. One that is a word spreads as words do."""
        if label == HANDLE:
            return not (code.lstrip("@").isalpha() or code.strip(punctuation).isdecimal())
        return len(code) >= _SHORTEST_CODE and not code.strip(punctuation).isalpha()

    def completed(self, fields: Sequence[TextField], found: Sequence[Found]) -> list[Sequence[Secret]]:
        """The secrets of each field of a document, less those that the collection refutes, and with their repeats."""
        words = self._name_words
        nearby: dict[str, NameWord] = {}
        standing: list[list[Secret]] = []
        for field, (secrets, *_) in zip(fields, found, strict=True):
            standing.append(own := list[Secret]())
            for secret in secrets:
                if secret.label == HANDLE or kind_of(secret.label) is not Kind.VALUE:
                    name = field.text[secret.start : secret.end]
                    if words.is_mistaken(secret, name) and not _continues_an_address(own, secret):
                        continue
                    is_person = secret.label == HANDLE or kind_of(secret.label) is Kind.PERSON
                    if is_person or SOME_NAME not in self._keep:
                        words.note(nearby, secret.label if is_person else SOME_NAME, name, words.weight(secret, name))
                own.append(secret)
        texts = [self._unsettled(field.text, own, nearby) for field, own in zip(fields, standing, strict=True)]
        repeats = [self._repeats(field, text, nearby) for field, text in zip(fields, texts, strict=True)]
        uses = Counter(one.key for own in repeats for one in own if not one.is_settled)
        complete: list[Sequence[Secret]] = []
        for field, text, own, (_, vetoes, _), candidates in zip(fields, texts, standing, found, repeats, strict=True):
            more = [*self._accepted(text, candidates, nearby, uses), *self._codes_in(text)]
            more = [secret for secret in more if not is_vetoed(secret, vetoes)] if vetoes else more
            complete.append(merged([*own, *more], field.text) if more else own)
        return complete

    def _unsettled(self, text: str, secrets: Sequence[Secret], nearby: dict[str, NameWord]) -> str:
        """The text without those secrets whose label and ends could not change if their words were found again."""
        return blanked(readable(text), [secret for secret in secrets if self._is_settled(secret, text, nearby)])

    def _is_settled(self, secret: Secret, text: str, nearby: dict[str, NameWord]) -> bool:
        if (kind := kind_of(secret.label)) is Kind.VALUE:
            return True
        if _TOUCHING.match(text[max(0, secret.start - 2) : secret.start][::-1]) or _TOUCHING.match(text, secret.end):
            return False
        if text[secret.start].islower():  # It may be half of a full name.
            return False
        everywhere = self._name_words.everywhere
        keys = () if kind is Kind.PERSON else self._name_words.words_of[text[secret.start : secret.end]]
        return not any(one and one.label != SOME_NAME for key in keys for one in (everywhere.get(key), nearby.get(key)))

    def _repeats(self, field: TextField, text: str, nearby: dict[str, NameWord]) -> list[Recurrence]:
        words = self._name_words
        if field.is_title:  # A column `price` stays the same in the row of Ms Price.
            return list(words.repeats(text, {}))
        if not _IDENTIFIER.fullmatch(text):
            return list(words.repeats(text, nearby))
        # In an identifier, all words are in small letters.
        keys = [key for key in map(key_of, words_in(text)) if key in words.everywhere]
        sure = {key: words.everywhere[key] for key in keys if words.everywhere[key].most >= Weight.FULL_NAME}
        return [
            one._replace(is_settled=one.is_settled or one.key in sure) for one in words.repeats(text, nearby | sure)
        ]

    def _accepted(
        self, text: str, repeats: list[Recurrence], nearby: dict[str, NameWord], uses: Counter[str]
    ) -> Iterator[Secret]:
        words = self._name_words
        for start, end, key, is_settled in repeats:
            known = words.everywhere[key] if is_settled else nearby[key]
            # With a capital, a word that may be no person's has been hidden already, or is meant to be kept.
            is_kept = known.label == SOME_NAME and self._keeps_names and not text[start].islower()
            if not is_kept and (is_settled or words.spreads_nearby(text[start:end], key, known, uses[key])):
                for span in ((start, end), *words.other_halves(text, start, end)):
                    yield Secret(*span, known.label, Ground.REPEATED_WORD, REPEATED, False, known.spelling)

    def _codes_in(self, text: str) -> Iterator[Secret]:
        may_have_one = self._codes and not self._figures.isdisjoint(["", *_FIGURES.findall(text)])
        for start, end, (label, code) in self._codes.occurrences(text) if may_have_one else ():
            if not text[start:end].isalpha():  # The handle `help_` is not the word.
                yield Secret(start, end, label, Ground.REPEATED_WORD, REPEATED, False, code)


def _continues_an_address(before: list[Secret], secret: Secret) -> bool:
    return bool(before) and before[-1].label == "ADDRESS" and secret.start - before[-1].end <= len(", ")
