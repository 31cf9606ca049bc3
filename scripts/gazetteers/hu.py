"""The Hungarian pack's derived lists."""

from babel import Locale

from .common import city_names, clashes, common_words, faker_names, looks_like_name, mimesis_names, read, weed, write

# CLDR's codes for the world, the EU, the euro area, the UN, its test locales and "unknown".
NOT_COUNTRIES = {"001", "EU", "EZ", "UN", "XA", "XB", "ZZ"}
MUCH_IN_THE_NEWS = (
    "AT",
    "BE",
    "CH",
    "CZ",
    "DE",
    "DK",
    "FI",
    "FR",
    "GB",
    "HR",
    "IE",
    "IT",
    "NL",
    "PL",
    "RO",
    "SE",
    "SK",
)


def read_all(*names: str) -> set[str]:
    return set().union(*(read(f"hu/{name}.txt") for name in names))


def with_endings(words: set[str]) -> set[str]:
    """The words and their inflected forms, which a name must not spell either."""
    changes = [ending.rpartition(">") for ending in read_all("endings", "possessive-endings")]
    return words | {word.removesuffix(old) + new for word in words for old, _, new in changes if word.endswith(old)}


def build() -> None:
    territories = Locale("hu").territories
    countries = {name for code, name in territories.items() if code.isalpha() and code not in NOT_COUNTRIES}
    countries = set(filter(looks_like_name, countries))
    write("hu/countries.txt", "Countries and territories, from Babel (Unicode CLDR).", countries)

    words = read_all("stop-words", "common-words", "nationalities")
    word_forms = with_endings(words)
    big_towns = city_names(20_000, "HU") | city_names(500_000)
    lands = countries | read_all("more-countries")
    places = lands | read_all("regions", "exonyms")
    bodies = read_all("organisations", "companies", "media", "teams", "works")
    bodies |= weed(read("common/companies.txt"), big_towns)
    everyday_first_names = read_all("more-first-names")

    first_names = faker_names("first", "hu_HU") | mimesis_names("first", "hu")
    first_names = weed(first_names, word_forms, places, big_towns, bodies)
    write("hu/first-names.txt", "Hungarian first names, from Faker and mimesis (MIT).", first_names)

    surnames = weed(faker_names("last", "hu_HU") | mimesis_names("last", "hu"), places, bodies)
    write("hu/surnames.txt", "Hungarian surnames, from Faker and mimesis (MIT).", surnames)

    people = everyday_first_names | first_names | surnames
    people |= read_all("more-surnames", "people", "first-names-transcribed")
    towns = {town for town in city_names(500, "HU") if not town.startswith("Budapest ")}
    foreign_first_names = read("common/first-names.txt") | read("common/more-first-names.txt")
    foreign_first_names |= read("common/world-first-names.txt")
    abroad = {town for town in city_names(30_000, *MUCH_IN_THE_NEWS) - read("common/cities.txt") if len(town) > 4}
    towns |= weed(
        abroad, word_forms, foreign_first_names, read("common/surnames.txt"), common_words("american-english")
    )
    towns = weed(towns, words, people, bodies)
    write("hu/places.txt", "Hungarian towns and villages, and towns of Europe, from GeoNames (CC BY 4.0).", towns)

    write(
        "hu/not-first-names.txt",
        "Shared first names (Faker and mimesis, MIT) that are a word, a place or a body in Hungarian.",
        clashes(foreign_first_names, words, places, towns, city_names(1_000_000), bodies) - everyday_first_names,
    )

    cities = read("common/cities.txt") | read("common/world-places.txt")
    namesakes = clashes(cities - city_names(1_000_000), foreign_first_names, read("common/surnames.txt"))
    too_short = {city for city in cities if len(city) < 4}
    write(
        "hu/not-places.txt",
        "Shared cities (GeoNames, CC BY 4.0) that are a word, a person, a body or a country in Hungarian.",
        (clashes(cities, word_forms, people, bodies) | namesakes | too_short) - places | cities & lands,
    )
