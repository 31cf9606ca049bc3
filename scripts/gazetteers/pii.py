"""Build the derived list of the redaction rules."""

from . import wordnet
from .common import common_words, read, weed, write


def build() -> None:
    """Redaction cannot go by a word's ending, as the English pack does: Harding and Ahmed have such endings too."""
    words = common_words("american-english") | common_words("british-english")
    terms = {word for synset in wordnet.synsets("noun") if synset.category in wordnet.MEDICINE for word in synset.words}
    terms = {term for term in terms if term.isalpha() and term.islower() and len(term) > 5}
    names = read("common/first-names.txt"), read("common/surnames.txt"), read("common/cities.txt")
    words |= weed(terms, *names)
    singulars = words - {f"{word}s" for word in words if len(word) > 1}
    about = "The words of SCOWL that en/words.txt leaves out, and WordNet's words for the body and its states."
    write("pii/more-english-words.txt", about, singulars - read("en/words.txt"))
