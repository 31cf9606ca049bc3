"""Looking texts up in all the lists that share their options."""

from collections.abc import Iterable, Sequence

from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.gazetteer.affixes import TAIL, Affixes, WordLengths
from rulener.matching.gazetteer.fuzzy import SHORTEST_FUZZY_ENTRY, TypoIndex
from rulener.text.forms import is_one_run, readings, spaced


class Index:
    """Maps spellings to facts: the hit, OPENS and CONTINUES bits of its lists."""

    __slots__ = ("_lengths", "_too_short", "affixes", "facts_of", "hits", "last_marks", "typos")

    def __init__(self, affixes: Affixes) -> None:
        self.affixes = affixes
        self.facts_of: dict[str, int] = {}
        self.hits = 0
        self.last_marks: set[str] = set()  # the - and ' that entries end with
        self.typos = TypoIndex() if affixes.options.fuzzy else None
        # With typos, a word's end need not be spelt as an entry is.
        self._lengths: WordLengths | None = {} if affixes.options.any_prefix and self.typos is None else None
        self._too_short: dict[str, int] = {}

    def add(self, spellings: Sequence[str], names: Iterable[str], hit: int) -> None:
        """Add a list's entries, as spelled and as written."""
        self.hits |= hit
        opens, continues = hit << OPENS, hit << CONTINUES
        for key in spellings:
            facts = self.facts_of.setdefault(key, hit)
            if facts is not hit:
                self.facts_of[key] = facts | hit
            if " " in key:
                if key[-1] in "-'":
                    self.last_marks.add(key[-1])
                while " " in key:
                    key, _, last = key.rpartition(" ")
                    self._note(last, continues)
                    if not self._note(key, opens):
                        break
        if self._lengths is not None:
            _note_lengths(spellings, self._lengths)
        if self.typos is not None:
            pairs = zip(spellings, names, strict=True)
            long_enough = {key for key, name in pairs if len(spaced(name)) >= SHORTEST_FUZZY_ENTRY}
            self.typos.add(long_enough)
            for key in set(spellings) - long_enough:
                self._too_short[key] = self._too_short.get(key, 0) | hit

    def _note(self, key: str, bit: int) -> bool:
        """Whether this is news."""
        facts = self.facts_of.get(key)
        if facts is not None and facts & bit:
            return False
        self.facts_of[key] = bit if facts is None else facts | bit
        return True

    def facts(self, text: str, touches_next: bool = True) -> int:
        """What whole tokens, in their compared form, are to these lists."""
        folded = self.affixes.fold(text)
        return self.facts_of_folded(text, folded, is_one_run(text), touches_next)

    def facts_of_folded(self, text: str, folded: str, is_word: bool, touches_next: bool) -> int:
        affixes = self.affixes
        keys = affixes.spellings(text, folded, is_word, self._lengths)
        facts = self._facts_of_any(keys)
        if touches_next and affixes.has_suffixes:
            unfinished = affixes.unfinished(text, folded, is_word)
            found = facts | self._facts_of_any(unfinished) if unfinished else facts
            if found:
                facts |= (found & self.hits) << OPENS | found & self.hits << CONTINUES
            keys += unfinished
        if not is_word and keys and " " in keys[0] and " " not in text:
            facts |= self._continued(keys)
        if touches_next and affixes.begun_prefixes and folded in affixes.begun_prefixes:
            facts |= self.hits << OPENS
        return facts

    def continued_by(self, initial: str) -> int:
        """The lists whose matches may go on with any token that starts so and touches the one before it."""
        return self.hits if self.affixes.may_be_affix(initial) else 0

    def _facts_of_spelling(self, key: str) -> int:
        facts = self.facts_of.get(key, 0)
        if self.typos:
            for other in self.typos.of(key):
                facts |= self.facts_of.get(other, 0) & ~self._too_short.get(other, 0)
        return facts

    def _facts_of_any(self, keys: list[str]) -> int:
        facts = 0
        for key in keys:
            found = self.facts_of.get(key) if self.typos is None else self._facts_of_spelling(key)
            if found is not None:
                facts = facts | found if facts else found
        return facts

    def _continued(self, keys: list[str]) -> int:
        """The CONTINUES bits of a token such as `Jean-Luc`, which are those of its first word."""
        return self._facts_of_any([key.partition(" ")[0] for key in keys]) & self.hits << CONTINUES

    def entries(self, text: str, hit: int) -> tuple[list[str], list[str]]:
        """The spellings in one list that a text matches exactly, and those that it matches with a typo."""
        affixes = self.affixes
        keys = dict.fromkeys([key for one in readings(text) for key in affixes.all_spellings(one)])
        near = sorted({other for key in keys for other in self.typos.of(key)}) if self.typos else []
        exact = [key for key in keys if self.facts_of.get(key, 0) & hit]
        return exact, [key for key in near if self.facts_of.get(key, 0) & ~self._too_short.get(key, 0) & hit]


def _note_lengths(spellings: Sequence[str], lengths: WordLengths) -> None:
    for key in spellings:
        word = key.partition(" ")[0]
        if word:
            known = lengths.setdefault(word[-TAIL:] if len(word) >= TAIL else "", {})
            initials = known.get(len(word), "")
            if word[0] not in initials:
                known[len(word)] = initials + word[0]
