"""Scanning a text for all the literals at once, with Aho-Corasick."""

from collections.abc import Iterator, Mapping

from ahocorasick import STORE_INTS, Automaton

from rulener.language import syntax
from rulener.language.ruleset import NameList, RuleSet
from rulener.matching.gazetteer.fuzzy import SHORTEST_FUZZY_ENTRY
from rulener.matching.prefilter.literals import Fragment, Literal, Reach, Unfit, affix_width, find_literals
from rulener.matching.prefilter.skeleton import Skeleton, Speller, WordFilter, packed, wider
from rulener.text.forms import spaced, spelling

_KEY_LENGTH = 12  # Longer keys rule out little more, and take time and memory.
_FEW_ENTRIES = 500  # So many are added in a millisecond, and their false hits cost less than a scan of their own.

_Keys = Iterator[tuple[str, int]]
"""Skeletons of which a match holds one, each with the most small words that the match has after its first word."""


def _entry_count(literal: Literal) -> int:
    return 1 if isinstance(literal, Fragment) else len(literal.names)


def _ignores_case(literal: Literal) -> bool:
    return (literal if isinstance(literal, Fragment) else literal.options).ignore_case


def _keys(literal: Literal, speller: Speller) -> _Keys:
    if isinstance(literal, Fragment):
        text = literal.text
        key = Skeleton(len(text)).spell(text, speller)
        may_go_left, may_go_right = (one.isalpha() or not one.isascii() for one in (text[0], text[-1]))
        return iter([(key[may_go_left : len(key) - may_go_right], 0)])
    spellings, options = literal.spellings(), literal.options
    skeleton = Skeleton(max(map(len, spellings), default=0))
    if options.fuzzy or options.suffixes or options.prefixes or options.any_prefix:
        return _loose_keys(literal, spellings, skeleton, speller)
    if options.ignore_case:
        return ((skeleton.spell(one, speller), one.count(" ")) for one in spellings)
    return ((skeleton.spell(one, speller), skeleton.units - 1) for one in spellings)


def _loose_keys(names: NameList, spellings: list[str], skeleton: Skeleton, speller: Speller) -> _Keys:
    options, affixes = names.options, affix_width(names)
    olds = {spelling(options.fold(spaced(ending).rpartition(">")[0])) for ending in options.suffixes}
    replaced = {Skeleton(len(old)).spell(old, speller).strip(" ") for old in olds}
    # What an ending replaces may hold the typo, and be a letter and a space longer for it.
    hidden = max((len(old) + 2 for old in olds if old), default=0)
    start = bool(options.prefixes or options.any_prefix)
    for name, one in zip(names.names, spellings, strict=True):
        words = one.count(" ") + affixes
        if options.fuzzy and len(spaced(name)) >= SHORTEST_FUZZY_ENTRY:
            one = one[: max(0, len(one) - hidden)]
            middle = len(one) // 2
            # A typo leaves one half as it is, even a swap, as the middle letter is in neither.
            yield skeleton.spell(one[:middle], speller)[start:-1], words
            key = skeleton.spell(one[middle + 1 :], speller)[1:]
        else:
            key = skeleton.spell(one, speller)[start:]
        if options.suffixes:
            key = min([key[:-1].removesuffix(old) for old in replaced], key=len).rstrip(" ")
        yield key, words


class Scanner:
    """It starts without the long lists, so that it can be tried before they are paid for."""

    def __init__(
        self, literals: Mapping[Literal, Reach], hard_lines: bool, cuts_unspaced: bool, with_long_lists: bool = False
    ) -> None:
        self._recipe = literals, hard_lines, cuts_unspaced
        chosen = [one for one in literals if with_long_lists or _entry_count(one) <= _FEW_ENTRIES]
        self.is_complete = len(chosen) == len(literals)
        self._widest = 0
        self._passes_all = False  # An entry may have nothing to scan for, as when an ending replaces all of it.
        exact = [one for one in chosen if not _ignores_case(one)]
        is_one_scan = len(exact) < len(chosen) and sum(map(_entry_count, exact)) <= _FEW_ENTRIES
        groups: dict[bool, list[Literal]] = {}
        for literal in chosen:
            groups.setdefault(is_one_scan or _ignores_case(literal), []).append(literal)
        self._scans = []
        for ignore_case, group in groups.items():
            automaton, speller = Automaton(STORE_INTS), Speller(ignore_case, hard_lines, cuts_unspaced)
            wanted = WordFilter()
            for literal in group:
                self._add(automaton, wanted, _keys(literal, speller), literals[literal])
            if len(automaton):
                automaton.make_automaton()
                speller.wanted = None if wanted.has_all else wanted
                self._scans.append((automaton, speller))

    def completed(self) -> "Scanner":
        return self if self.is_complete else Scanner(*self._recipe, with_long_lists=True)

    def _add(self, automaton: Automaton, wanted: WordFilter, keys: _Keys, reach: Reach) -> None:
        by_words: dict[int, int] = {}
        known, add, want = automaton.get, automaton.add_word, wanted.add
        for key, words in keys:
            if (own := by_words.get(words)) is None:
                own = by_words[words] = packed(reach.before + words, reach.after + words)
                self._widest = wider(self._widest, own)
            if key in ("", " "):
                self._passes_all = True
            want(key)
            key = key[:_KEY_LENGTH]
            add(key, wider(other, own) if (other := known(key, 0)) else own)

    def stretches(self, text: str) -> list[int]:
        """Where each stretch starts and ends. Outside them, no rule matches or looks."""
        if self._passes_all:
            return [0, len(text)]
        skeleton = Skeleton(len(text))
        for automaton, speller in self._scans:
            skeleton.mark(automaton.iter(skeleton.spell(text, speller)), self._widest)
        return skeleton.stretches()


def scanner_for(rules: RuleSet, hard_lines: bool) -> Scanner | None:
    """None if the rules could match anywhere."""
    try:
        literals = find_literals(rules)
    except Unfit:
        return None
    nodes = syntax.walk(*(rule.pattern for rule in rules.rules.values()))
    # In a script without spaces, an expression could take any number of letters.
    has_runs = any(isinstance(node, syntax.Expression) and node.spans_tokens for node in nodes)
    return Scanner(literals, hard_lines, not has_runs)
