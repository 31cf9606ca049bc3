"""Which mentions in one document are the same person or thing."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rulener.coreference.names import Name, NameReader, Spelling, Written
from rulener.coreference.short_forms import ShortForms
from rulener.labels import Kind
from rulener.redaction.words import Dictionary, key_of

_TITLE = re.compile(r"\b(\w+)\.?\s\Z")
_LONGEST_TITLE = 12  # characters, with its dot and space


class Referent(NamedTuple):
    name: Name
    spelling: Spelling
    """The best that the document has."""
    namesake: int = 0
    """0, but for a second person of the same name."""


def sex_by_title(text: str, start: int, dictionary: Dictionary) -> int | None:
    """That of the name which starts here."""
    title = _TITLE.search(text, max(0, start - _LONGEST_TITLE), start)
    return dictionary.sexes.get(key_of(title[1])) if title else None


def referents(
    spellings: Sequence[Spelling], sexes: Sequence[int | None], reader: NameReader, dictionary: Dictionary
) -> list[Referent]:
    """A short name stands for a full one only if no other fits, or none other has been mentioned so far."""
    read = reader.read(dict.fromkeys(spellings))
    best: dict[Name, Spelling] = {}
    for spelling, one in read.items():
        other = best.setdefault(one.name, spelling)
        if other is not spelling and _flaws(spelling, one) < _flaws(other, read[other]):
            best[one.name] = spelling
    names = [one for one in read.values() if one.name.words and not _is_description(one.name, dictionary)]
    short_forms = ShortForms(reader.vocabulary)
    short_forms.add(names if len(names) > 1 else ())
    titled = {(read[one].name, sex) for one, sex in zip(spellings, sexes, strict=True) if sex is not None}
    result, mentioned = [], set[Name]()
    for spelling, sex in zip(spellings, sexes, strict=True):
        name = read[spelling].name
        fitting = short_forms.full.get(name, ())
        # Mr Brandt is not Mrs Brandt, and neither is shown to be the one Brandt who has a first name.
        is_shared = sex is not None and (name, 1 - sex) in titled
        if sex is not None:
            fitting = [one for one in fitting if ((one, sex) in titled if is_shared else (one, 1 - sex) not in titled)]
        if len(fitting) > 1:
            fitting = [*islice(filter(mentioned.__contains__, fitting), 2)]
        meant = fitting[0] if len(fitting) == 1 else name
        mentioned.add(meant)
        result.append(Referent(meant, best[meant], (sex or 0) if is_shared and meant == name else 0))
    return result


def _flaws(spelling: Spelling, written: Written) -> tuple[int, ...]:
    return written.has_ending, spelling[1].islower(), spelling[1].isupper(), -len(spelling[1].split())


def _is_description(name: Name, dictionary: Dictionary) -> bool:
    """`the Court` may be any court, and not the one that the document names in full."""
    return len(name.words) == 1 and name.kind is not Kind.PERSON and dictionary.is_no_name(name.words[0])
