"""`seen` lists: the names that one document has brought so far."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, compress, count

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Memory
from rulener.language.syntax import ANY_LABEL
from rulener.matching.automaton.alphabet import Hit
from rulener.matching.document import Analysis
from rulener.matching.features import CONTINUES, GLUED, OPENS
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.entries import Gazetteer, Origins
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.phrases import facts_of_run, phrases
from rulener.matching.gazetteer.prefilter import Prefilter
from rulener.text.forms import spaced, spelling, spellings
from rulener.text.tokens import CAP, LOWER, cut, shape

MOST_WORDS_COMBINED = 6

Variant = tuple[str, str, tuple[str, ...]]
"""A spelling to remember, the name behind it, and the words in small letters whose presence rules it out."""


def _selections(name: str) -> Iterator[tuple[str, ...]]:
    tokens = name.split() if name.replace(" ", "").isalnum() else cut(name)
    words = [token for token in tokens if shape(token) & CAP]
    for size in range(len(words), 0, -1):
        if len(words) <= MOST_WORDS_COMBINED:
            yield from combinations(words, size)
        else:
            yield from (tuple(words[start : start + size]) for start in range(len(words) - size + 1))


class _Source:
    """One `seen` source of one list."""

    def __init__(self, memory: Memory, speller: Affixes) -> None:
        self.label, self.part, self.partial = memory.source.label, memory.source.part, memory.source.partial
        self._speller, self._removed = speller, set(spellings(memory.removed, speller.fold))
        self.variants = Cache(self._variants, 20_000)

    def _variants(self, text: str) -> list[Variant]:
        name = spaced(text)
        if not 0 < len(name) <= ENTRY_CHARACTERS:
            return []
        names = {name: False}  # whether it is a single word out of a longer name
        if shape(name[0]) & LOWER:
            names[name[0].title() + name[1:]] = False
        for words in _selections(name) if self.partial else ():
            names.setdefault(" ".join(words), len(words) == 1)
        variants: list[Variant] = []
        for one, is_single in names.items():
            keys = self._speller.without_ending(one)
            for key in keys if keys[0] not in self._removed else ():
                if key and key not in self._removed:
                    variants.append((key, one, (one.lower(), key.replace(" ", "").lower()) if is_single else ()))
        return variants


class _Continues:
    """The lists whose matches each token may continue, worked out for the few tokens that follow a beginning."""

    def __init__(self, document: Analysis, facts: Cache[str, int], index: Index) -> None:
        self.document, self.facts, self.index = document, facts, index

    def __getitem__(self, token: int) -> int:
        if not (form := self.document.forms[token]):
            return 0
        is_glued = self.document.bare[token].features & GLUED
        return (is_glued and self.index.continued_by(form[0])) or self.facts[form] >> CONTINUES


class Recall:
    """Finds the `seen` lists of one phase that share their options."""

    def __init__(self, lists: list[Gazetteer], blocked: int) -> None:
        self.speller = lists[0].index.speller
        self.blocked = blocked  # the entities within which no rule could use a match
        self.lists = [(one, [_Source(memory, self.speller) for memory in one.names.memories]) for one in lists]
        self._spelled = Cache[str, str](lambda form: spelling(self.speller.fold(form)), 20_000)

    def gather(self, document: Analysis, origins: Origins) -> Index:
        """Index the names that stand in the document, and note in `origins` where each came from."""
        index = Index(self.speller)
        entities = document.entities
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
                        if in_small_letters and not document.form_set().isdisjoint(in_small_letters):
                            continue
                        if key not in behind or entity.start < behind[key][0].start:
                            behind[key] = entity, name
            if behind:
                index.add(list(behind), (name for _, name in behind.values()), listed.hit)
                origins[listed.names.name] = index, behind
        return index

    def hits(self, document: Analysis, index: Index) -> list[Hit]:
        forms, symbols, blocked, lists = document.forms, document.symbols, self.blocked, index.hits
        facts = Cache(index.facts)
        hits, opens = [], {}
        for token in compress(count(), map(self._possible_forms(document, index).__contains__, forms)):
            if not symbols[token].features & blocked:
                found = facts[forms[token]]
                if found & lists:
                    hits.append((token, token + 1, found & lists))
                if found >> OPENS & lists:
                    opens[token] = found >> OPENS & lists
        if opens:
            runs = Cache(partial(facts_of_run, [index]))
            hits += phrases(document, opens, opens, _Continues(document, facts, index), lambda _: runs)
        return hits

    def _possible_forms(self, document: Analysis, index: Index) -> set[str]:
        """The document's forms that can be a name or start one, and a few more."""
        speller = self.speller
        words, others = document.distinct_forms()
        lines = "\n".join(words) if speller.is_loose or speller.fold is not str else ""
        if speller.fold is str:
            possible = index.facts_of.keys() & document.form_set()
        else:
            lines = speller.fold(lines)
            possible = set(compress(words, map(index.facts_of.__contains__, lines.split("\n"))))
        possible.update(compress(others, map(index.facts_of.__contains__, map(self._spelled.__getitem__, others))))
        if speller.is_loose:
            possible.update(Prefilter([index]).sift(words, lines))
            possible.update(form for form in others if len(form) > 1 or speller.may_be_affix(form))
        return possible
