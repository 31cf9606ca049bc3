"""Looking texts up in all the lists that share their options."""

from collections.abc import Iterable, Sequence

from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.gazetteer.affixes import TAIL, Affixes, WordLengths
from rulener.matching.gazetteer.fuzzy import SHORTEST_FUZZY_ENTRY, TypoIndex
from rulener.text.forms import is_one_run, readings, spaced


class Index:
    """Maps spellings to facts: the hit, OPENS and CONTINUES bits of its lists."""

    __slots__ = (
        "_lengths",
        "_too_short",
        "_typo_facts",
        "_typos",
        "affixes",
        "facts_of",
        "hits",
        "is_fuzzy",
        "last_marks",
    )

    def __init__(self, affixes: Affixes) -> None:
        self.affixes = affixes
        self.facts_of: dict[str, int] = {}
        self.hits = 0
        self.last_marks: set[str] = set()  # the - and ' that entries end with
        self.is_fuzzy = affixes.options.fuzzy
        self._typos: TypoIndex | None = None  # made when it is first needed, as all lists have been added by then
        self._typo_facts: list[int] = []
        # With typos, a word's end need not be spelt as an entry is.
        self._lengths: WordLengths | None = {} if affixes.options.any_prefix and not self.is_fuzzy else None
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
        if self.is_fuzzy:
            self._typos = None
            pairs = zip(spellings, names, strict=True)
            long_enough = {key for key, name in pairs if len(spaced(name)) >= SHORTEST_FUZZY_ENTRY}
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

    def _typo_index(self) -> TypoIndex:
        if self._typos is None:
            words, all_facts, shared = [], [], dict[int, int]()
            for key, facts in self.facts_of.items():
                facts = facts & ~self._too_short[key] if key in self._too_short else facts
                if facts:
                    words.append(key)
                    all_facts.append(shared.setdefault(facts, facts))
            typos = TypoIndex()
            typos.add(words)
            self._typo_facts, self._typos = all_facts, typos
        return self._typos

    def facts_with_typos(self, key: str) -> int:
        """Those of a spelling, and of the spellings that are one edit away."""
        typos = self._typo_index()
        return typos.with_facts_of(key, self.facts_of.get(key, 0), self._typo_facts)

    def _facts_of_any(self, keys: list[str]) -> int:
        facts = 0
        for key in keys:
            found = self.facts_with_typos(key) if self.is_fuzzy else self.facts_of.get(key)
            if found is not None:
                facts = facts | found if facts else found
        return facts

    def _continued(self, keys: list[str]) -> int:
        """The CONTINUES bits of a token such as `Jean-Luc`, which are those of its first word."""
        return self._facts_of_any([key.partition(" ")[0] for key in keys]) & self.hits << CONTINUES

    def _spellings(self, text: str) -> list[str]:
        return [key for one in readings(text) for key in self.affixes.all_spellings(one)]

    def exact_entries(self, text: str, hit: int) -> list[str]:
        """The spellings in one list that a text matches without a typo."""
        return [key for key in dict.fromkeys(self._spellings(text)) if self.facts_of.get(key, 0) & hit]

    def near_entries(self, text: str, hit: int) -> list[str]:
        """And those that it matches with one."""
        keys = self._spellings(text) if self.is_fuzzy else []
        near = sorted({other for key in keys for other in self._typo_index().of(key)})
        return [key for key in near if self.facts_of[key] & ~self._too_short.get(key, 0) & hit]


def _note_lengths(spellings: Sequence[str], lengths: WordLengths) -> None:
    for key in spellings:
        word = key.partition(" ")[0]
        if word:
            known = lengths.setdefault(word[-TAIL:] if len(word) >= TAIL else "", {})
            initials = known.get(len(word), "")
            if word[0] not in initials:
                known[len(word)] = initials + word[0]
