"""What the rules' lists say about the words in names. Each list is read when it is first needed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rulener.cache import Cache
from rulener.language.packs import PACKS_FOLDER
from rulener.language.ruleset import RuleSet
from rulener.lazy import cached_property
from rulener.text.forms import compared, without_accents, without_case

Words = tuple[str, ...]

WORD = re.compile(r"[^\W_]+")
LISTS_FOR_NAMES_ALONE = frozenset(
    {"field_cue", "generation", "legal_form", "name_ending", "name_or_small_word", "particle"}
)
"""These have a use even if no rule refers to them."""

_SHORTEST_STEM = 2


def folded(text: str) -> str:
    return text.lower() if text.isascii() else without_accents(without_case(compared(text)))


def words_of(text: str) -> Words:
    """Without case, accents and punctuation."""
    return tuple(WORD.findall(folded(text)))


def _shared(file: str) -> list[str]:
    """A list that all packs share, so that it also serves rules that import no pack."""
    lines = Path(PACKS_FOLDER, "..", "gazetteers", "common", file).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


class PackWords:
    """Lists are known by their names, whether they are a pack's or the user's. Words are `folded`."""

    def __init__(self, rules: RuleSet) -> None:
        self.lists = rules.lists
        self.stems = Cache(self._stems, 20_000)

    def entries(self, *list_names: str) -> Iterator[str]:
        for name, names in self.lists.items():
            if name in list_names or name.rpartition(".")[2] in list_names:
                yield from names.names

    def spelled(self, *list_names: str, more: Iterable[str] = ()) -> frozenset[str]:
        """The entries of these lists, each as its words run together: `B.V.` is `bv`."""
        text = folded("\n".join([*self.entries(*list_names), *more]))
        return frozenset(re.sub(r"[^\w\n]+", "", text).split())

    @cached_property
    def legal_forms(self) -> frozenset[str]:
        return self.spelled("legal_form", "company_form", more=_shared("legal-forms.txt"))

    @cached_property
    def particles(self) -> frozenset[str]:
        return frozenset(words_of(" ".join([*self.entries("particle"), *_shared("particles.txt")])))

    @cached_property
    def generations(self) -> frozenset[str]:
        return self.spelled("generation", more=_shared("generations.txt"))

    @cached_property
    def titles(self) -> frozenset[str]:
        return self.spelled("short_title", "honorific")

    @cached_property
    def first_names(self) -> frozenset[str]:
        return self.spelled("first_name")

    @cached_property
    def surnames(self) -> frozenset[str]:
        return self.spelled("surname")

    @cached_property
    def places(self) -> frozenset[str]:
        return self.spelled("place")

    @cached_property
    def place_words(self) -> frozenset[str]:
        return self.spelled("place_word")

    @cached_property
    def bodies(self) -> frozenset[str]:
        return self.spelled("company", "organisation")

    @cached_property
    def body_words(self) -> frozenset[str]:
        return self.spelled("organisation_word", "company_suffix") - self.spelled("institution_word")

    @cached_property
    def _endings(self) -> dict[str, set[str]]:
        """For each ending that a name can take, what it replaces."""
        written = set(self.entries("name_ending"))
        written.update(*(names.options.suffixes for names in self.lists.values() if names.memories))
        endings: dict[str, set[str]] = {}
        for ending in written:
            old, _, new = without_case(compared(ending)).rpartition(">")
            endings.setdefault(new, set()).add(old)
        return endings

    @cached_property
    def _longest_ending(self) -> int:
        return max(map(len, self._endings), default=0)

    def _stems(self, word: str) -> Words:
        """What a word, as it is written, would be without each ending that it could have: the longest first."""
        word, endings = without_case(compared(word)), self._endings
        cuts = range(len(word) - 1, max(_SHORTEST_STEM, len(word) - self._longest_ending) - 1, -1)
        stems = [word[:cut] + old for cut in cuts if word[cut:] in endings for old in sorted(endings[word[cut:]])]
        return tuple(dict.fromkeys(map(without_accents, stems)))
