"""Texts with invented people in them, made with Faker from the templates beside this file."""

import datetime
import random
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from faker import Faker

# The packs' name lists come in part from Faker. Those of the second line are not among them.
LOCALES = """en_US en_US en_GB en_CA en_AU en_IN de_DE fr_FR es_ES it_IT pt_BR nl_NL pl_PL sv_SE fi_FI cs_CZ hu_HU da_DK
    id_ID lt_LT lv_LV sk_SK az_AZ el_GR ru_RU en_PH es_CO es_CL de_LU is_IS""".split()  # noqa: SIM905
KINDS = {"sentences": ("en", LOCALES), "letters": ("nl", ["nl_NL", "nl_NL", "nl_BE"]), "notes": ("en", LOCALES[:12])}
DATES = {
    "en": ["%m/%d/%Y", "%d/%m/%y", "%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%d-%b-%y", "%d %B", "%d.%m.%Y"],
    "nl": ["%d-%m-%Y", "%d-%m-%y", "%d MAAND %Y", "%d MAAND", "%d/%m/%Y"],
}
MAANDEN = [
    "januari",
    "februari",
    "maart",
    "april",
    "mei",
    "juni",
    "juli",
    "aug.",
    "september",
    "okt",
    "nov",
    "december",
]
NOT_PERSONAL = {
    "title": ["Mr", "Mrs.", "Ms", "Dr."],
    "titel": ["dhr.", "mevr.", "de heer", "mevrouw", "mw."],
    "aanhef": ["heer", "mevrouw"],
}
IN_SMALL_LETTERS, IN_CAPITALS = 0.08, 0.02  # shares of the sentences


class Sample(NamedTuple):
    text: str
    personal: list[tuple[int, int]]


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale)


def _slots(fake: Faker, language: str, chance: random.Random) -> dict[str, Callable[[], str]]:
    def date() -> str:
        day = datetime.date(1940, 1, 1) + datetime.timedelta(chance.randrange(90 * 365))
        return day.strftime(chance.choice(DATES[language])).replace("MAAND", MAANDEN[day.month - 1])

    return {
        "person": lambda: f"{fake.first_name()} {fake.last_name()}",
        "first": fake.first_name,
        "last": fake.last_name,
        "initials": lambda: "".join(f"{fake.first_name()[0]}." for _ in range(chance.randint(1, 3))),
        "street": fake.street_address,
        "street_name": fake.street_name,
        "address": lambda: fake.address().replace("\n", ", "),
        "address_lines": fake.address,
        "city": fake.city,
        "postcode": fake.postcode,
        "country": _faker("en_US").country,
        "company": lambda: f"{fake.last_name()} {chance.choice(['Ltd', 'Group', 'GmbH', 'Inc.', 'Logistics'])}",
        "phone": getattr(fake, "phone_number", _faker("en_US").phone_number),
        "email": fake.email,
        "url": fake.url,
        "ip": chance.choice([fake.ipv4, fake.ipv4, fake.ipv6]),
        "card": fake.credit_card_number,
        "iban": _faker(chance.choice(["nl_NL", "de_DE", "en_GB"])).iban,
        "ssn": fake.ssn,
        "number": lambda: fake.bothify(
            chance.choice(["#######", "######", "??-######", "###-##-##", "#########"])
        ).upper(),
        "date": date,
    }


def samples(kind: str, part: str, count: int) -> Iterator[Sample]:
    language, locales = KINDS[kind]
    lines = (Path(__file__).with_name("templates") / f"{kind}.{part}.txt").read_text("utf-8").splitlines()[1:]
    chance = random.Random(part)
    Faker.seed(part)
    for number in range(count):
        slots = _slots(_faker(chance.choice(locales)), language, chance)
        draw = chance.random() if kind == "sentences" else 1
        cased = str.lower if draw < IN_SMALL_LETTERS else str.upper if draw < IN_SMALL_LETTERS + IN_CAPITALS else str
        text, personal = "", []
        for at, piece in enumerate(re.split(r"[{}]", lines[number % len(lines)].replace("\\n", "\n"))):
            if at % 2 and piece in slots:
                piece = cased(slots[piece]())
                personal.append((len(text), len(text) + len(piece)))
            else:
                piece = cased(chance.choice(NOT_PERSONAL[piece]) if at % 2 else piece)
            text += piece
        yield Sample(text, personal)
