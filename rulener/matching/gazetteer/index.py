"""Looking texts up in all the lists that share their options."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import itemgetter, methodcaller, or_

from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.fuzzy import SHORTEST_FUZZY_ENTRY, TypoIndex
from rulener.text.forms import spaced

_split_at_last_space = methodcaller("rpartition", " ")
_first_words, _last_word = itemgetter(0), itemgetter(2)


class Index:
    """Maps spellings to facts: the hit, OPENS and CONTINUES bits of its lists."""

    def __init__(self, speller: Affixes) -> None:
        self.speller = speller
        self.facts_of: dict[str, int] = {}
        self.hits = 0
        self.slips = TypoIndex() if speller.options.fuzzy else None
        self._too_short: dict[str, int] = {}

    def add(self, spellings: Sequence[str], names: Iterable[str], hit: int) -> None:
        """Add a list's entries, as spelled and as written."""
        self.hits |= hit
        self._note(spellings, hit)
        longer = [key for key in spellings if " " in key]
        while longer:
            self._note(map(_last_word, map(_split_at_last_space, longer)), hit << CONTINUES)
            self._note(starts := set(map(_first_words, map(_split_at_last_space, longer))), hit << OPENS)
            longer = [start for start in starts if " " in start]
        if self.slips:
            pairs = zip(spellings, names, strict=True)
            long_enough = {key for key, name in pairs if len(spaced(name)) >= SHORTEST_FUZZY_ENTRY}
            self.slips.add(long_enough)
            for key in set(spellings) - long_enough:
                self._too_short[key] = self._too_short.get(key, 0) | hit

    def _note(self, keys: Iterable[str], bit: int) -> None:
        facts_of = self.facts_of
        for key in keys:
            facts_of[key] = facts_of[key] | bit if key in facts_of else bit

    def facts(self, text: str, touches_next: bool = True) -> int:
        """What whole tokens, in their compared form, are to these lists."""
        speller = self.speller
        keys = speller.spellings(text)
        if text.isalnum() and not self.slips:
            facts = reduce(or_, filter(None, map(self.facts_of.get, keys)), 0)
        else:
            facts = self._facts_of_spelling(keys[0]) if len(keys) == 1 else self._facts_of_any(keys)
        if touches_next and speller.options.suffixes:
            unfinished = speller.unfinished(text)
            found = facts | self._facts_of_any(unfinished) if unfinished else facts
            facts |= (found & self.hits) << OPENS | found & self.hits << CONTINUES
            keys += unfinished
        if " " not in text and " " in keys[0]:
            facts |= self._continued(keys)
        if touches_next and speller.begun_prefixes and speller.fold(text) in speller.begun_prefixes:
            facts |= self.hits << OPENS
        return facts

    def continued_by(self, initial: str) -> int:
        """The lists whose matches may go on with any token that starts so and touches the one before it."""
        return self.hits if self.speller.may_be_affix(initial) else 0

    def _facts_of_spelling(self, key: str) -> int:
        facts = self.facts_of.get(key, 0)
        if self.slips:
            for other in self.slips.of(key):
                facts |= self.facts_of.get(other, 0) & ~self._too_short.get(other, 0)
        return facts

    def _facts_of_any(self, keys: Iterable[str]) -> int:
        return reduce(or_, map(self._facts_of_spelling, keys), 0)

    def _continued(self, keys: Iterable[str]) -> int:
        """The CONTINUES bits of a token such as `Jean-Luc`, which are those of its first word."""
        return self._facts_of_any({key.partition(" ")[0] for key in keys}) & self.hits << CONTINUES

    def entries(self, text: str, hit: int) -> tuple[list[str], list[str]]:
        """The spellings in one list that a text matches exactly, and those that it matches with a slip."""
        keys = dict.fromkeys(self.speller.spellings(spaced(text)))
        near = sorted({other for key in keys for other in self.slips.of(key)}) if self.slips else []
        exact = [key for key in keys if self.facts_of.get(key, 0) & hit]
        return exact, [key for key in near if self.facts_of.get(key, 0) & ~self._too_short.get(key, 0) & hit]
