"""What each feature of the language costs, against the plain case of 100,000 places and 200 rules."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import rulener
from benchmarks.setting import Row, Tagger, Texts, cue_words, places, rate, speeds, texts
from benchmarks.taggers import with_rulener
from rulener.corpus import Corpus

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
    "`pieces` on the places": ("pieces", ""),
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


def text_rows(data: Path, runs: int) -> Iterator[Row]:
    """Kinds of text that are unlike news, by the character."""
    random, news = Random(0), texts(data, "nl")
    names = [
        entity.text
        for found in map(rulener.load("nl").tag, news.warm_up + news.timed)
        for entity in found
        if entity.label == "PER"
    ]
    rosters = ["\n".join(random.choices(names, k=200)) for _ in range(200)]
    chinese = [document.text for document in Corpus([data / "domains/zh.train.jsonl", data / "domains/zh.dev.jsonl"])]
    letters = [character for text in chinese for character in text if "\u4e00" <= character <= "\u9fff"]
    entries: set[str] = set()
    while len(entries) < 100_000:
        entries.add("".join(random.choices(letters, k=random.choice([2, 3, 3, 4, 5]))))

    def characters_a_second(make: Callable[[], Tagger], corpus: Texts) -> float:
        return speeds({"": make}, corpus, runs)[""] / corpus.words * sum(map(len, corpus.timed))

    plain = characters_a_second(lambda: rulener.load("nl").tag, news)
    for what, make, part in [
        ("names one a line, with the Dutch pack", lambda: rulener.load("nl").tag, Texts(news.warm_up, rosters)),
        ("Chinese, with a list of 100,000 names", lambda: with_rulener(sorted(entries)).tag, Texts.of(chinese)),
    ]:
        speed = characters_a_second(make, part)
        yield Row(what, f"{speed / 1e6:.2f}M characters/s", f"{plain / 1e6:.2f}M characters/s", plain / speed)
