"""One Aho-Corasick pass over a word, in place of trying its every ending, beginning and typo against every list."""

from collections.abc import Iterator, Sequence

from ahocorasick import STORE_ANY, Automaton

from rulener.matching.automaton.nfa import members
from rulener.matching.features import CONTINUES, OPENS
from rulener.matching.gazetteer.index import Index
from rulener.text.forms import Fold

EDGE = "\n"
LONGEST_NEEDLE = 12
MOST_FUZZY_WORDS = 5_000

# What finding a needle means: these facts hold; try these indexes; try these if an ending follows.
FACTS, TRY, TRY_BEFORE_ENDING = range(3)


def _needles(index: Index, bit: int) -> Iterator[tuple[str, int, int]]:
    """Pieces of which a word has one if the index knows it by an affix or a typo, each with its meaning and bits.

    `EDGE` stands for the ends of the word.
    """
    affixes, options = index.affixes, index.affixes.options
    if options.fuzzy and len(index.facts_of) > MOST_FUZZY_WORDS:
        yield EDGE, TRY, bit  # Nearly every word has one of so many half words.
        return
    yield from ((EDGE + start, TRY, bit) for start in affixes.begun_prefixes)
    may_have_prefix = index.hits | index.hits << OPENS if options.any_prefix else 0
    may_have_ending = index.hits | index.hits << CONTINUES if options.suffixes else 0
    replaced = tuple({old for old, _ in affixes.replacements})
    for word, facts in index.facts_of.items():
        if " " in word or not (facts & (may_have_prefix | may_have_ending) or options.fuzzy):
            continue
        left, right = "" if facts & may_have_prefix else EDGE, "" if facts & may_have_ending else EDGE
        if options.fuzzy:
            # With its typo, the word may end in what an ending replaces. A typo touches two neighbours at most.
            lost = max(map(len, replaced)) + 1 if replaced and not right else 0
            word = word[: max(0, len(word) - lost)]
            yield (left + word[: len(word) // 2])[:LONGEST_NEEDLE], TRY, bit
            yield (word[len(word) // 2 + 1 :] + right)[-LONGEST_NEEDLE:], TRY, bit
        elif right:
            is_whole = len(word) < LONGEST_NEEDLE
            yield (word + right, FACTS, facts & may_have_prefix) if is_whole else (word[-LONGEST_NEEDLE:], TRY, bit)
        else:
            yield (left + word)[-LONGEST_NEEDLE:], TRY_BEFORE_ENDING, bit
            for old, initial in affixes.replacements if word.endswith(replaced) else ():
                if word.endswith(old):
                    yield (left + word.removesuffix(old) + initial)[-LONGEST_NEEDLE:], TRY_BEFORE_ENDING, bit


class Prefilter:
    """Takes folded words of letters and digits. It may let through more than the indexes know, but never less."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        needles: dict[str, list[int]] = {}
        for number, index in enumerate(indexes):
            for needle, meaning, bits in _needles(index, 1 << number):
                needles.setdefault(needle, [0, 0, 0])[meaning] |= bits
        self._always = 0
        for needle in ("", EDGE):
            _, tried, tried_before_ending = needles.pop(needle, (0, 0, 0))
            self._always |= tried | tried_before_ending
        self._endings = indexes[0].affixes.ending_tails
        for index in indexes[1:]:
            self._endings = self._endings | index.affixes.ending_tails
        self._automaton = Automaton(STORE_ANY)
        for needle, meanings in needles.items():
            self._automaton.add_word(needle, tuple(meanings))
        self._automaton.make_automaton()
        # An automaton without words cannot be searched.
        self._search = self._automaton.iter if needles else lambda _: ()

    def examine(self, word: str) -> tuple[int, int]:
        """The facts that are already certain, and a bit for each index that is worth trying."""
        facts, worth_trying = 0, self._always
        for end, (certain, tried, tried_before_ending) in self._search(f"\n{word}\n"):
            facts |= certain
            worth_trying |= tried | tried_before_ending if word[end:] in self._endings else tried
        return facts, worth_trying


class FoldedIndexes:
    """The indexes that fold words in the same way. Those with affixes or typos are behind a prefilter."""

    def __init__(self, fold: Fold, indexes: list[Index]) -> None:
        self._fold = fold
        self._tables = [index.facts_of for index in indexes]
        self._loose = [index for index in indexes if index.affixes.is_loose]
        self._prefilter = Prefilter(self._loose) if self._loose else None

    @staticmethod
    def grouped(indexes: list[Index]) -> list["FoldedIndexes"]:
        groups: dict[Fold, list[Index]] = {}
        for index in indexes:
            groups.setdefault(index.affixes.fold, []).append(index)
        return [FoldedIndexes(fold, group) for fold, group in groups.items()]

    def with_facts_of(self, word: str, facts: int) -> int:
        """`facts`, and what a word of letters and digits is to these indexes."""
        folded = self._fold(word)
        for table in self._tables:
            found = table.get(folded)
            if found is not None:
                facts |= found
        if self._prefilter is not None:
            certain, worth_trying = self._prefilter.examine(folded)
            if certain:
                facts |= certain
            if worth_trying:
                for number in members(worth_trying):
                    facts |= self._loose[number].facts(word)
        return facts
