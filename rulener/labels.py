"""The usual labels: what kind of thing each stands for, and the other names that corpora and rules give it."""

from enum import Enum


class Kind(Enum):
    PERSON = "person"
    BODY = "body"
    PLACE = "place"
    THING = "thing"
    OWN = "a label of the user's, which may be any of these"
    VALUE = "no name, but a date, a number or an identifier"


_PLAIN_VALUES = "DATE TIME MONEY NUMBER QUANTITY DURATION URL IP HANDLE IBAN CARD ID ADDRESS POSTCODE"
_LABELS: dict[tuple[str, ...], Kind] = {
    ("PER", "PERSON", "PERS", "PERSONS", "PEOPLE"): Kind.PERSON,
    ("ORG", "ORGANIZATION", "ORGANISATION", "ORGANIZATIONS", "ORGANISATIONS"): Kind.BODY,
    ("LOC", "LOCATION", "LOCATIONS", "PLACE", "PLACES"): Kind.PLACE,
    ("GPE",): Kind.PLACE,
    ("MISC", "MISCELLANEOUS"): Kind.THING,
    ("PRODUCT",): Kind.THING,
    ("PERCENT", "PERCENTAGE"): Kind.VALUE,
    ("EMAIL", "E_MAIL", "EMAIL_ADDRESS"): Kind.VALUE,
    ("PHONE", "PHONE_NUMBER", "TELEPHONE"): Kind.VALUE,
    **{(label,): Kind.VALUE for label in _PLAIN_VALUES.split()},
}
# These go one way only: every GPE is a LOC, but rules for GPE are not meant to find a corpus's rivers.
_BROADER = {
    **dict.fromkeys(["GPE", "GPE_LOC", "GEO", "CITY", "COUNTRY"], "LOC"),
    **dict.fromkeys(["COMPANY", "CORPORATION", "GPE_ORG"], "ORG"),
}
_KINDS = {label: kind for synonyms, kind in _LABELS.items() for label in synonyms}


def kind_of(label: str) -> Kind:
    return _KINDS.get(label, Kind.OWN)


def labels_that_cover(label: str) -> tuple[str, ...]:
    """The label, and then those under which its entities may also be found."""
    broad = _BROADER.get(label, label)
    return label, *next((synonyms for synonyms in _LABELS if broad in synonyms), ())
