"""Read the proper names and proper adjectives in Debian's wordnet-base."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")

# WordNet's numbers for its lexicographer files.
LOCATION, NATURAL_OBJECT, PERSON = 15, 17, 18
MEDICINE = 8, 26  # parts of the body, and states


@dataclass(frozen=True)
class Synset:
    words: list[str]
    category: int
    is_instance: bool


def synsets(part_of_speech: str) -> Iterator[Synset]:
    for line in (WORDNET / f"data.{part_of_speech}").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):  # the licence
            continue
        fields = line.partition(" | ")[0].split()
        words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        yield Synset(
            [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in words], int(fields[1]), "@i" in fields
        )


def capitalised(part_of_speech: str, *categories: int, instances: bool = False) -> set[str]:
    """Words that begin and end with a capitalised word: the names of individuals, or else of kinds."""
    return {
        word
        for synset in synsets(part_of_speech)
        if synset.is_instance == instances and (not categories or synset.category in categories)
        for word in synset.words
        if word[0].isupper() and word.split()[-1][0].isupper()
    }


def frequent_words(least: int) -> set[str]:
    """The words that occur so often in the text from which WordNet counted its senses."""
    counts: Counter[str] = Counter()
    for line in (WORDNET / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        counts[line.partition("%")[0]] += int(line.rpartition(" ")[2])
    return {word for word, count in counts.items() if count >= least}
