"""Build the derived lists of the Spanish pack."""

import re

from faker.providers.address import es_AR, es_CL, es_CO, es_ES, es_MX

from . import tesseract
from .common import city_names, common_words, faker_names, looks_like_name, mimesis_names, one_word
from .romance import PackLists, everyday_words, lists, without

LOCALES = ("es_ES", "es_AR", "es_CA", "es_CL", "es_CO", "es_MX")
OTHER_COUNTRIES = re.findall(r"\w+", "AR BO CL CO CR CU DO EC GQ GT HN MX NI PA PE PR PY SV UY VE")
# The dictionary has these, but in a text they are names.
MOSTLY_NAMES = frozenset({"garcía", "gil", "castro", "cano"})


def regions() -> set[str]:
    names = {*es_ES.Provider.states, *es_ES.Provider.regions, *es_AR.Provider.provinces.values()}
    names |= {*es_CO.Provider.departments.values(), *(name for _, name in es_MX.Provider.states)}
    return set(filter(looks_like_name, names))


def build() -> None:
    first_names = one_word(faker_names("first", *LOCALES) | mimesis_names("first", "es", "es-mx"))
    surnames = one_word(faker_names("last", *LOCALES) | mimesis_names("last", "es", "es-mx"))
    large_towns = city_names(50_000, "ES") | city_names(250_000, *OTHER_COUNTRIES) | regions() | city_names(1_000_000)
    # The dictionary has many rare words that are far more often names, so those must have a plural in use.
    web = tesseract.words("spa")
    dictionary = common_words("spanish") & web
    plain = without(dictionary, first_names, surnames, large_towns, lists("es/regions", "common/first-names"))
    towns = city_names(1000, "ES", "AD") | city_names(10_000, *OTHER_COUNTRIES) | {*es_CL.Provider.communes.values()}
    PackLists(
        "es",
        web=web,
        trusted=plain
        | {word for word in dictionary if {f"{word}s", f"{word}es"} & web}
        | without(everyday_words("es_ES", "es"), first_names, surnames, large_towns, lists("es/regions")),
        first_names=first_names,
        surnames=surnames,
        towns=set(filter(looks_like_name, towns)),
        large_towns=large_towns,
        mostly_names=MOSTLY_NAMES,
    ).build()
