"""Running the rules on one field of a document: a whole text, a cell, or a key. Its title is read before it."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rulener.documents.fields import TextField
from rulener.engine import Engine
from rulener.labels import Kind, kind_of
from rulener.redaction.aliases import ALIAS
from rulener.redaction.finding import Ground, Secret, Veto, find_secrets, is_value, is_vetoed, merged, outside
from rulener.redaction.layout import form_labels, signatures, speakers
from rulener.redaction.words import Dictionary, camel_case_parts, dictionary_of, key_of, words_in

_LONGEST_VALUE_WITH_CUE = 200  # characters: a longer one is prose, which has its own context
_SHORT_TITLE = 4  # letters: `lang` is a key before it is a surname
_NO_TEXT = re.compile(
    r"\x1b\[[\d;]*m|\\[nrt](?=[A-Z])"  # In logs, an escape's letter sticks to the word after it.
    rf"|{ALIAS.pattern}"
    r"|\.0(?<=\d{4}\.0)(?![\w.,]?\d|\w)"  # pandas writes whole numbers so, in a column that has a gap.
)


class Found(NamedTuple):
    secrets: list[Secret]
    """In order, and without overlap."""
    vetoes: list[Veto]


def readable(text: str) -> str:
    """With spaces for what the rules should not see."""
    return _NO_TEXT.sub(lambda found: " " * len(found[0]), text)


def cue_of(title: str, dictionary: Dictionary) -> str:
    """`patientId` gives `patient id: `, to put before the value, where the rules can read it."""
    words = [part.lower() for word in words_in(title) for part in camel_case_parts(word)]
    return " ".join(words) + ": " if any(map(dictionary.is_cue, words)) else ""


def search(keep: Collection[str], engine: Engine, fields: list[tuple[TextField, str]]) -> list[tuple[TextField, Found]]:
    """The fields come with their cues."""
    return [(field, _found_in(field, cue, keep, engine)) for field, cue in fields]


def _found_in(field: TextField, cue: str, keep: Collection[str], engine: Engine) -> Found:
    text = readable(field.text)
    if not text.strip():
        return Found([], [])
    cue = cue if len(text) <= _LONGEST_VALUE_WITH_CUE else ""
    secrets, vetoes = find_secrets(engine, cue + text, keep)
    if shift := len(cue):
        secrets = [one._replace(start=max(0, one.start - shift), end=one.end - shift) for one in secrets]
        secrets = [secret for secret in secrets if secret.end > 0]
        vetoes = [(start - shift, end - shift, label) for start, end, label in vetoes]
    dictionary = dictionary_of(engine.name_reader)
    if "\n" in text:
        # With a dictionary, the rules know a label by its words.
        if labels := [] if dictionary.is_full else form_labels(text, dictionary):
            secrets = [rest for one in secrets for rest in ([one] if _stands(one) else outside(one, labels, text))]
        people = (*speakers(text, dictionary), *signatures(text, dictionary))
        secrets += (one for one in people if one.label not in keep and not is_vetoed(one, vetoes))
    if field.is_title:
        secrets = [secret for secret in secrets if _is_secret_in_title(secret, text, bool(cue), dictionary)]
    return Found([_with_decimals(secret, field.text) for secret in merged(secrets, text)], vetoes)


def _stands(secret: Secret) -> bool:
    return secret.is_sure or (is_value(secret) and secret.ground is Ground.ENTITY)


def _with_decimals(secret: Secret, text: str) -> Secret:
    """`48213.0` goes whole, and has the alias of `48213`."""
    if text.startswith(".0", secret.end) and _NO_TEXT.match(text, secret.end):
        return secret._replace(end=secret.end + 2, name=secret.name or text[secret.start : secret.end])
    return secret


def _is_secret_in_title(secret: Secret, text: str, has_cue: bool, dictionary: Dictionary) -> bool:
    """Headers and keys are full of capitals and abbreviations that are no names."""
    keys = [key_of(part) for word in words_in(text[secret.start : secret.end]) for part in camel_case_parts(word)]
    if kind_of(secret.label) is Kind.VALUE and not (has_cue and secret.ground < Ground.ENTITY):
        return True
    if all(dictionary.is_cue(key) or dictionary.is_no_name(key) for key in keys):
        return False
    if has_cue and secret.is_sure:  # The keys of an address are `town` and `line1`, but those of `users` are users.
        return any(key in dictionary.personal_names or dictionary.is_unusual(key) for key in keys)
    is_short = text.islower() and all(
        len(key) <= _SHORT_TITLE and (key not in dictionary.first_names or dictionary.is_role(key)) for key in keys
    )
    return secret.ground is not Ground.WEAK_GUESS and not is_short and kind_of(secret.label) is not Kind.VALUE
