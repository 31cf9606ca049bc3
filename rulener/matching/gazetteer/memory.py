"""`seen` lists: the names that one document has brought so far."""

from collections.abc import Iterator
from itertools import combinations

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Memory
from rulener.language.syntax import ANY_LABEL
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.captures import part_of
from rulener.matching.features import IRREGULAR, OPENS
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.entries import Gazetteer, Origins
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.phrases import PhraseFinder
from rulener.matching.gazetteer.prefilter import FoldedIndexes
from rulener.matching.lattice import Hit, Lattice
from rulener.matching.lexemes import Lexeme
from rulener.text.forms import fold_number, is_one_run, spaced, spellings
from rulener.text.tokens import CAP, LOWER, cut, shape

MOST_WORDS_COMBINED = 6
_HEAD = 3

_new_tuple = tuple.__new__  # A named tuple's own constructor runs Python.

Variant = tuple[str, str, tuple[str, ...]]
"""A spelling to remember, the name behind it, and the words in small letters whose presence rules it out."""


def _selections(name: str) -> Iterator[tuple[str, ...]]:
    tokens = name.split() if is_one_run(name.replace(" ", "")) else cut(name)
    words = [token for token in tokens if shape(token) & CAP]
    for size in range(len(words), 0, -1):
        if len(words) <= MOST_WORDS_COMBINED:
            yield from combinations(words, size)
        else:
            yield from [tuple(words[start : start + size]) for start in range(len(words) - size + 1)]


class SeenSource:
    """One `seen` source of one list."""

    def __init__(self, memory: Memory, affixes: Affixes) -> None:
        self.label = None if memory.source.label == ANY_LABEL else memory.source.label
        self.part = memory.source.part
        self._partial = memory.source.partial
        self._affixes = affixes
        self._removed = set(spellings(memory.removed, affixes.fold))
        self.variants = Cache(self._variants, 20_000)

    def _variants(self, text: str) -> list[Variant]:
        name = spaced(text)
        if not 0 < len(name) <= ENTRY_CHARACTERS:
            return []
        names = {name: False}  # whether it is a single word out of a longer name
        if shape(name[0]) & LOWER:
            names[name[0].title() + name[1:]] = False
        for words in _selections(name) if self._partial and not is_one_run(name) else ():
            names.setdefault(" ".join(words), len(words) == 1)
        variants: list[Variant] = []
        for one, is_single in names.items():
            keys = self._affixes.without_ending(one)
            for key in keys if keys and keys[0] not in self._removed else ():
                if key and key not in self._removed:
                    variants.append((key, one, (one.lower(), key.replace(" ", "").lower()) if is_single else ()))
        return variants


class Recall:
    """Finds the `seen` lists of one phase that share their options."""

    def __init__(self, lists: list[Gazetteer], blocked: int) -> None:
        self._affixes = lists[0].index.affixes
        self._fold = fold_number(self._affixes.options.ignore_case, self._affixes.options.ignore_accents)
        self._blocked = blocked  # the entities within which no rule could use a match
        self._lists = [(one, [SeenSource(memory, self._affixes) for memory in one.names.memories]) for one in lists]

    def find(self, lattice: Lattice, entities: list[Entity], origins: Origins, hits: list[Hit]) -> None:
        """Add the matches of the names of `entities` to `hits`, and note in `origins` where each name came from."""
        index = Index(self._affixes)
        for listed, sources in self._lists:
            behind: dict[str, tuple[Entity, str]] = {}
            for source in sources:
                self._gather(source, lattice, entities, behind)
            if behind:
                index.add(list(behind), [pair[1] for pair in behind.values()], listed.hit)
                origins[listed.names.name] = index, behind
        if index.hits:
            _Search(index, self._fold, self._blocked, lattice, hits).run()

    def _gather(
        self, source: SeenSource, lattice: Lattice, entities: list[Entity], behind: dict[str, tuple[Entity, str]]
    ) -> None:
        known = set()
        for entity in entities:
            if source.label is not None and entity.label != source.label:
                continue
            text = entity.text if source.part is None else part_of(entity, source.part)
            if not text or text in known:
                continue
            known.add(text)
            for key, name, in_small_letters in source.variants[text]:
                if in_small_letters and not lattice.unsplit.form_set().isdisjoint(in_small_letters):
                    continue
                earlier = behind.get(key)
                if earlier is None or entity.start < earlier[0].start:
                    behind[key] = entity, name


class _Search:
    """Looks for the names of one index in one document."""

    def __init__(self, index: Index, fold: int, blocked: int, lattice: Lattice, hits: list[Hit]) -> None:
        self._index = index
        self._fold = fold
        self._blocked = blocked
        self._lattice = lattice
        self._hits = hits
        self._finder: PhraseFinder | None = None
        self._facts: dict[str, int] = {}
        self._is_loose = index.affixes.is_loose
        self._folded: FoldedIndexes | None = None
        self._heads: set[str] = set()
        self._head = 0
        if index.affixes.has_prefixes or index.typos is not None:
            self._folded = FoldedIndexes(index.affixes.fold, [index])
        elif self._is_loose:  # A word with an ending still begins as its name does.
            words = [key.partition(" ")[0] for key in index.facts_of]
            self._head = max(0, min(_HEAD, min(map(len, words)) - index.affixes.longest_replaced))
            self._heads = {word[: self._head] for word in words}

    def run(self) -> None:
        tokens, table, fold, irregular = self._lattice.tokens, self._index.facts_of, self._fold, IRREGULAR
        for position in range(len(tokens) - 1):
            token = tokens[position]
            key = token.key(fold)
            if key in table or token.flags & irregular or (self._is_loose and self._may_match(key)):
                self._try(token, position, position + 1, position)
        for whole in self._lattice.wholes.values():
            self._try(whole.token, whole.first, whole.after, whole.slot)

    def _may_match(self, key: str) -> bool:
        return bool(key) and (self._folded is not None or key[: self._head] in self._heads)

    def _try(self, token: Lexeme, first: int, after: int, slot: int) -> None:
        facts = self._facts_of(token) if self._is_loose else self._index.facts_of.get(token.key(self._fold), 0)
        for reading in token.hyphenated or ():
            facts |= self._index.facts(reading)
        symbol: Symbol = self._lattice.symbols[slot]
        if not facts or symbol.features & self._blocked:
            return
        hits, opens = facts & self._index.hits, facts >> OPENS & self._index.hits
        if hits:
            self._hits.append(_new_tuple(Hit, (first, after, hits)))
        if opens:
            if self._finder is None:
                self._finder = PhraseFinder(self._index, False)
            self._finder.find(self._lattice, first, after, opens, self._hits)

    def _facts_of(self, token: Lexeme) -> int:
        facts = self._facts.get(token.form)
        if facts is None:
            if self._folded is not None and is_one_run(token.form):
                facts = self._folded.with_facts_of(token.form, 0)
            elif self._may_match(token.key(self._fold)):
                facts = self._index.facts(token.form)
            else:
                facts = 0
            self._facts[token.form] = facts
        return facts
