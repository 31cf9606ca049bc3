"""Build the derived list of the redaction rules."""

from . import wordnet
from .common import common_words, read, weed, write

_ACTS, _PROCESSES = 4, 22  # WordNet's numbers for those lexicographer files
_LONG = 8  # letters: few surnames that long are also a technical word


def build() -> None:
    """Redaction cannot go by a word's ending, as the English pack does: Harding and Ahmed have such endings too."""
    words = common_words("american-english") | common_words("british-english")
    terms = _words("noun", 6, *wordnet.MEDICINE) | _words("noun", _LONG, _ACTS, _PROCESSES) | _words("adj", _LONG)
    names = read("common/first-names.txt"), read("common/surnames.txt"), read("common/cities.txt")
    known = read("en/common-words.txt") | read("en/more-words.txt")
    words |= weed(terms, *names) | known
    singulars = words - {f"{word}s" for word in words if len(word) > 1}
    about = "The words of SCOWL that the English pack lacks, and WordNet's technical nouns and adjectives."
    write("pii/more-english-words.txt", about, singulars - known)


def _words(part_of_speech: str, shortest: int, *categories: int) -> set[str]:
    synsets = (one for one in wordnet.synsets(part_of_speech) if not categories or one.category in categories)
    words = (word for synset in synsets for word in synset.words)
    return {word for word in words if word.isalpha() and word.islower() and len(word) >= shortest}
