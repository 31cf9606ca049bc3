"""Which mentions in one document are the same person or thing."""

from collections.abc import Sequence

from rulener.coreference.names import Name, NameReader, Spelling, Written
from rulener.coreference.short_forms import ShortForms
from rulener.labels import Kind
from rulener.redaction.words import Dictionary


def meant(spellings: Sequence[Spelling], reader: NameReader, dictionary: Dictionary) -> list[tuple[Name, Spelling]]:
    """For each mention, the name that it stands for and the best spelling of that.

    A short name stands for a full one only if no other fits, or none other has been mentioned so far.
    """
    read = reader.read(dict.fromkeys(spellings))
    best: dict[Name, Spelling] = {}
    for spelling, one in read.items():
        other = best.setdefault(one.name, spelling)
        if other is not spelling and _flaws(spelling, one) < _flaws(other, read[other]):
            best[one.name] = spelling
    names = [one for one in read.values() if one.name.words and not _is_description(one.name, dictionary)]
    short_forms = ShortForms(reader.vocabulary)
    short_forms.add(names if len(names) > 1 else ())
    result, mentioned = [], set()
    for spelling in spellings:
        name = read[spelling].name
        fitting = short_forms.full.get(name, ())
        if len(fitting) > 1:
            fitting = [other for other in fitting if other in mentioned]
        mentioned.add(name := fitting[0] if len(fitting) == 1 else name)
        result.append((name, best[name]))
    return result


def _flaws(spelling: Spelling, written: Written) -> tuple[int, ...]:
    return written.has_ending, spelling[1].islower(), spelling[1].isupper(), -len(spelling[1].split())


def _is_description(name: Name, dictionary: Dictionary) -> bool:
    """`the Court` may be any court, and not the one that the document names in full."""
    return len(name.words) == 1 and name.kind is not Kind.PERSON and dictionary.is_no_name(name.words[0])
