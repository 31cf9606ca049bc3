"""Ruling words out in one Aho-Corasick pass, before trying their endings, beginnings and slips one by one."""

from collections.abc import Iterable, Iterator, Sequence

from ahocorasick import STORE_ANY, Automaton

from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.index import Index

EDGE = "\n"
LONGEST_NEEDLE = 7
MOST_FUZZY_WORDS = 5_000


def _needles(index: Index) -> Iterator[str]:
    """Pieces of which a word has one if it is something to the index by an affix or a slip. `EDGE` is its ends."""
    speller, options = index.speller, index.speller.options
    if options.fuzzy and len(index.facts_of) > MOST_FUZZY_WORDS:
        yield EDGE  # Nearly every word has one of so many half words.
        return
    yield from (EDGE + start for start in speller.begun_prefixes)
    may_have_prefix = index.hits | index.hits << OPENS if options.any_prefix else 0
    may_have_ending = index.hits | index.hits << CONTINUES if options.suffixes else 0
    for word, facts in index.facts_of.items():
        if " " in word or not (facts & (may_have_prefix | may_have_ending) or options.fuzzy):
            continue
        left, right = "" if facts & may_have_prefix else EDGE, "" if facts & may_have_ending else EDGE
        if options.fuzzy:
            # With its slip, the word may end in what an ending replaces. A slip touches two neighbours at most.
            lost = max((len(old) + 1 for old, _ in speller.replacements), default=0) if not right else 0
            word = word[: max(0, len(word) - lost)]
            yield (left + word[: len(word) // 2])[:LONGEST_NEEDLE]
            yield (word[len(word) // 2 + 1 :] + right)[-LONGEST_NEEDLE:]
            continue
        yield (left + word + right)[:LONGEST_NEEDLE] if left else (word + right)[-LONGEST_NEEDLE:]
        for old, initial in speller.replacements if not right else ():
            if word.endswith(old):
                yield (left + word.removesuffix(old) + initial)[:LONGEST_NEEDLE]


class Sieve:
    """Tells which of some indexes, each with a bit, can know a folded word of letters and digits in another form."""

    def __init__(self, indexes: Iterable[tuple[Index, int]]) -> None:
        self._automaton = Automaton(STORE_ANY)
        needles: dict[str, int] = {}
        for index, bit in indexes:
            for needle in _needles(index):
                needles[needle] = needles.get(needle, 0) | bit
        self._always = needles.pop("", 0) | needles.pop(EDGE, 0)
        self._has_needles = bool(needles)  # An automaton without words cannot be searched.
        for needle, bits in needles.items():
            self._automaton.add_word(needle, bits)
        self._automaton.make_automaton()

    def passes(self, word: str) -> int:
        bits = self._always
        for _, found in self._automaton.iter(f"\n{word}\n") if self._has_needles else ():
            bits |= found
        return bits

    def sift(self, words: Sequence[str], lines: str) -> Iterable[str]:
        """Those of `words` that pass, given them folded, one a line."""
        if self._always or not self._has_needles:
            return words if self._always else ()
        passed, text, line, counted = set(), f"\n{lines}\n", -1, 0
        for end, _ in self._automaton.iter(text):
            line += text.count(EDGE, counted, end)
            counted = end
            passed.add(words[line])
        return passed
