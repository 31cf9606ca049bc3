"""Running the rules on one field of a document: a whole text, a cell, or a key. Its title is read before it."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rulener.documents.fields import TextField
from rulener.engine import Engine
from rulener.redaction.aliases import ALIAS
from rulener.redaction.finding import PERSON, Ground, Secret, Veto, find_secrets, is_value, is_vetoed, merged, outside
from rulener.redaction.layout import form_labels, signatures, speakers
from rulener.redaction.titles import is_secret_in_title
from rulener.redaction.words import Dictionary, dictionary_of, key_of, words_in

_LONGEST_VALUE_WITH_CUE = 200  # characters: a longer one is prose, which has its own context
_NO_TEXT = re.compile(
    r"\x1b\[[\d;]*m|\\[nrt](?=[A-Z])"  # In logs, an escape's letter sticks to the word after it.
    rf"|{ALIAS.pattern}"
    r"|\.0(?<=\d{4}\.0)(?![\w.,]?\d|\w)"  # pandas writes whole numbers so, in a column that has a gap.
    r"|\.0(?:(?<=\A\d\d\.0)|(?<=\A\d{3}\.0))\Z"
)
_WIDE_GAP = re.compile(r"(?<=\S)(?:[ \t]{3,}+|\t)(?=\S)")


class Found(NamedTuple):
    secrets: list[Secret]
    """In order, and without overlap."""
    vetoes: list[Veto]
    labels: Sequence[tuple[int, int]] = ()
    """Those of a form."""


def readable(text: str) -> str:
    """With spaces for what the rules should not see."""
    return _NO_TEXT.sub(lambda found: " " * len(found[0]), text)


def search(keep: Collection[str], engine: Engine, fields: list[tuple[TextField, str]]) -> list[tuple[TextField, Found]]:
    """The fields come with their cues."""
    return [(field, _found_in(field, cue, keep, engine)) for field, cue in fields]


def _found_in(field: TextField, cue: str, keep: Collection[str], engine: Engine) -> Found:
    text = readable(field.text)
    if not text.strip():
        return Found([], [])
    cue = cue if len(text) <= _LONGEST_VALUE_WITH_CUE and not field.is_title else ""
    secrets, vetoes = find_secrets(engine, cue + text, keep)
    if shift := len(cue):
        secrets = [one._replace(start=max(0, one.start - shift), end=one.end - shift) for one in secrets]
        secrets = [secret for secret in secrets if secret.end > 0]
        vetoes = [(start - shift, end - shift, label) for start, end, label in vetoes]
    dictionary = dictionary_of(engine.name_reader)
    labels = []
    if "\n" in text:
        labels = form_labels(text)
        if labels and not dictionary.is_full:  # With a dictionary, the rules know a label by its words.
            plain = [span for span in labels if not _has_listed_name(text[slice(*span)], dictionary)]
            secrets = [rest for one in secrets for rest in ([one] if _stands(one) else outside(one, plain, text))]
        people = (*speakers(text, dictionary), *signatures(text, dictionary))
        secrets += (one for one in people if one.label not in keep and not is_vetoed(one, vetoes))
    if field.is_title:
        secrets = [secret for secret in secrets if is_secret_in_title(secret, text, dictionary)]
    secrets = [one for secret in merged(secrets, text) for one in _by_columns(secret, text)]
    return Found([_with_decimals(secret, field.text) for secret in secrets], vetoes, labels)


def _by_columns(secret: Secret, text: str) -> Iterable[Secret]:
    """Signatures stand side by side, and a rule may read two as one name."""
    gaps = _WIDE_GAP.finditer(text, secret.start, secret.end) if secret.label == PERSON else ()
    return outside(secret, spans, text) if (spans := [gap.span() for gap in gaps]) else (secret,)


def _has_listed_name(label: str, dictionary: Dictionary) -> bool:
    return any(word.istitle() and key_of(word) in dictionary.personal_names for word in words_in(label))


def _stands(secret: Secret) -> bool:
    return secret.is_sure or (is_value(secret) and secret.ground is Ground.ENTITY)


def _with_decimals(secret: Secret, text: str) -> Secret:
    """`48213.0` goes whole, and has the alias of `48213`."""
    if text.startswith(".0", secret.end) and _NO_TEXT.match(text, secret.end):
        return secret._replace(end=secret.end + 2, name=secret.name or text[secret.start : secret.end])
    return secret
