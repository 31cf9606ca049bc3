"""`seen` lists: the names that one document has brought so far."""

from collections.abc import Iterator, Mapping
from itertools import combinations, compress, count, repeat
from operator import not_

from rulener.entity import Entity
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Memory
from rulener.language.syntax import ANY_LABEL
from rulener.matching import fuzzy
from rulener.matching.document import Document
from rulener.matching.features import CONTINUES, GLUED, OPENS
from rulener.matching.index import Index, Listed
from rulener.matching.phrases import phrases
from rulener.matching.speller import Reading, Speller
from rulener.matching.symbols import Hit
from rulener.memo import Memo
from rulener.text.forms import spaced, spellings
from rulener.text.tokens import CAP, LOWER, cut, shape

MOST_WORDS_COMBINED = 6

Variant = tuple[str, str, str | None]
"""A remembered name's spelling, the name, and for a single word out of a longer name, that word in small letters."""


def _selections(name: str) -> Iterator[tuple[str, ...]]:
    words = [token for token in cut(name) if shape(token) & CAP]
    for size in range(len(words), 0, -1):
        if len(words) <= MOST_WORDS_COMBINED:
            yield from combinations(words, size)
        else:
            yield from (tuple(words[start : start + size]) for start in range(len(words) - size + 1))


class _Source:
    """One `seen` source of one list."""

    def __init__(self, memory: Memory, speller: Speller) -> None:
        self.label, self.part, self.partial = memory.source.label, memory.source.part, memory.source.partial
        self._speller, self._removed = speller, set(spellings(memory.removed, speller.fold))
        self.variants = Memo(self._variants, 20_000)

    def _variants(self, text: str) -> list[Variant]:
        name = spaced(text)
        if not 0 < len(name) <= ENTRY_CHARACTERS:
            return []
        names: dict[str, str | None] = {name: None}
        if shape(name[0]) & LOWER:
            names[name[0].title() + name[1:]] = None
        for words in _selections(name) if self.partial else ():
            names.setdefault(" ".join(words), words[0].lower() if len(words) == 1 else None)
        keys = {one: self._speller.without_ending(one) for one in names}
        kept = [one for one in names if keys[one][0] not in self._removed]
        return [(key, one, names[one]) for one in kept for key in keys[one] if key and key not in self._removed]


class _Continues:
    def __init__(self, document: Document, facts: Mapping[str, int], when_glued: int) -> None:
        self.document, self.facts, self.when_glued = document, facts, when_glued

    def __getitem__(self, token: int) -> int:
        continues = self.facts.get(self.document.forms[token], 0) >> CONTINUES
        return continues | self.when_glued if self.document.bare[token].features & GLUED else continues


class Recall:
    """Finds the `seen` lists of one phase that share their options."""

    def __init__(self, lists: list[Listed], blocked: int) -> None:
        self.speller = speller = lists[0].index.speller
        self.blocked = blocked  # the entities within which no rule could use a match
        self.lists = [(one, [_Source(memory, speller) for memory in one.names.memories]) for one in lists]
        self._readings = Memo[str, Reading](lambda text: speller.read(spaced(text), not text[-1].isspace()), 20_000)
        self._probes = Memo(self._probes_of, 50_000)

    def _probes_of(self, form: str) -> tuple[str, ...]:
        """Keys of which one must be in the index for a token to matter."""
        if not form:
            return ()
        reading = self.speller.read(form, touches_next=True)
        words = {key.partition(" ")[0] for key in reading.spellings + reading.unfinished}
        near = [probe for word in words for probe in fuzzy.probes(word)] if self.speller.options.fuzzy else ()
        return (*words, *near, " ") if reading.begins_prefix else (*words, *near)

    def gather(self, document: Document, origins: dict[str, tuple[Index, dict[str, tuple[Entity, str]]]]) -> Index:
        """Index the names that stand in the document, and note in `origins` where each came from."""
        index = Index(self.speller)
        entities = document.entities
        words: set[str] = set()
        for listed, sources in self.lists:
            behind: dict[str, tuple[Entity, str]] = {}
            for source in sources:
                known = set()
                for entity in entities:
                    if entity.label != source.label and source.label != ANY_LABEL:
                        continue
                    text = entity.parts.get(source.part) if source.part else entity.text
                    if not text or text in known:
                        continue
                    known.add(text)
                    for key, name, in_small_letters in source.variants[text]:
                        if in_small_letters and in_small_letters in (words := words or set(document.forms)):
                            continue
                        if key not in behind or entity.start < behind[key][0].start:
                            behind[key] = entity, name
            if behind:
                index.add(list(behind), (name for _, name in behind.values()), listed.hit)
                origins[listed.names.name] = index, behind
        return index

    def hits(self, document: Document, index: Index) -> list[Hit]:
        forms, symbols, blocked = document.forms, document.symbols, self.blocked
        keys = {" ", *index.facts_of, *(index.near_words.by_key if index.near_words else ())}
        distinct = list(set(forms))
        near = compress(distinct, map(not_, map(keys.isdisjoint, map(self._probes.__getitem__, distinct))))
        facts = {form: index.facts_of_reading(self._readings[form]) for form in near}
        hits, opens = [], {}
        for token in compress(count(), map(facts.get, forms, repeat(0))):
            if not symbols[token].features & blocked:
                found = facts[forms[token]]
                if found & index.hits:
                    hits.append((token, token + 1, found & index.hits))
                if found >> OPENS & index.hits:
                    opens[token] = found >> OPENS & index.hits
        continues = _Continues(document, facts, index.hits if self.speller.has_affixes else 0)
        hits += phrases(document, opens, opens, continues, lambda text, _: index.facts_of_reading(self._readings[text]))
        return hits
