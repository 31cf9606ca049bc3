"""What each feature of the language costs, against the plain case of 100,000 places and 200 rules."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.setting import Row, cue_words, places, rate, speeds, texts
from benchmarks.taggers import with_rulener

AFFIXES = """
list ending = ["s", "se", "er", "ers", "aar", "aren", "'s", "-centrum", "a>aanse", "ië>ische"]
list beginning = ["Noord-", "Zuid-", "Oost-", "West-", "Groot-", "oud-"]
"""
MEMORY = "list known = seen ORG {}\nphase memory\nrule again: ORG(@known)"
FEATURES = {
    "`fuzzy` on the places": ("fuzzy", ""),
    "`suffixes` on the places": ("suffixes @ending", AFFIXES),
    "`prefixes` on the places": ("prefixes @beginning", AFFIXES),
    "`prefixes any` on the places": ("prefixes any", ""),
    "`ignore case ignore accents` on the places": ("ignore case ignore accents", ""),
    "a phase with `seen`": ("", MEMORY.format("")),
    "a phase with `seen ... partial`": ("", MEMORY.format("partial")),
    "three `/.../t`": (
        "",
        r"rule mail: MAIL(/[\w.]+@\w+(\.\w+)+/t) rule code: CODE(/[A-Z]{2}-\d{4}\/\d+/t)"
        r" rule sum: MONEY(/\d[\d.,]* ?(mln|miljoen|euro|frank)/t)",
    ),
    "look-around": ("", 'rule lone: (?<! ^) (?<= Lower Any?) PER(Cap) (?! Cap | ",") (?= Any{0,5} Lower)'),
}


def cliff_rows(data: Path, runs: int) -> Iterator[Row]:
    corpus = texts(data, "nl")
    cues = cue_words(corpus, 200)
    makers = {
        what: lambda feature=feature: with_rulener(places(), cues, *feature).tag
        for what, feature in {"plain": (), **FEATURES}.items()
    }
    speed = speeds(makers, corpus, runs)
    speed |= speeds({"one sentence a call": makers["plain"]}, corpus.sentences(), runs)
    plain = speed.pop("plain")
    for what, ours in speed.items():
        yield Row(what, rate(ours), rate(plain), plain / ours)
