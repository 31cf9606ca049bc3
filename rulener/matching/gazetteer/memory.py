"""`seen` lists: the names that one document has brought so far."""

from collections.abc import Iterator
from itertools import combinations

from rulener.cache import Cache
from rulener.entity import Entity
from rulener.language.limits import ENTRY_CHARACTERS
from rulener.language.ruleset import Memory
from rulener.language.syntax import ANY_LABEL
from rulener.matching.automaton.captures import part_of
from rulener.matching.features import IRREGULAR, OPENS
from rulener.matching.gazetteer.affixes import Affixes
from rulener.matching.gazetteer.entries import Gazetteer, Origins
from rulener.matching.gazetteer.index import Index
from rulener.matching.gazetteer.phrases import PhraseFinder
from rulener.matching.lattice import EntitySpan, Hit, Lattice
from rulener.matching.lexemes import BY_CASELESS_HEAD, BY_HEAD, BY_WORD, HASHES, Lexeme, head_hash
from rulener.text.forms import fold_number, ignoring_case, is_one_run, spaced, spellings
from rulener.text.tokens import CAP, GLUED, LOWER, cut, shape

MOST_WORDS_COMBINED = 6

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

    def _variants(self, text: str) -> tuple[Variant, ...]:
        name = spaced(text)
        if not 0 < len(name) <= ENTRY_CHARACTERS:
            return ()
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
        return tuple(variants)


class Recall:
    """Finds the `seen` lists of one phase that share their options."""

    def __init__(self, lists: list[Gazetteer], blocked: int) -> None:
        self._affixes = lists[0].index.affixes
        self._blocked = blocked  # the entities within which no rule could use a match
        self._lists = [(one, [SeenSource(memory, self._affixes) for memory in one.names.memories]) for one in lists]
        options = self._affixes.options
        self._fold = fold_number(options.ignore_case, options.ignore_accents)
        # The part of a token's signature that it shares with every name that it can start, if there is one.
        self._shift = BY_WORD if not options.suffixes else BY_CASELESS_HEAD if options.ignore_case else BY_HEAD
        if options.ignore_accents or options.fuzzy or self._affixes.has_prefixes:
            self._shift = -1

    def find(self, lattice: Lattice, spans: list[EntitySpan], origins: Origins, hits: list[Hit]) -> None:
        """Add the matches of the names of `spans` to `hits`, and note in `origins` where each name came from."""
        if self._shift == BY_WORD:
            spans = self._recurring(lattice, spans)
        index = Index(self._affixes)
        for listed, sources in self._lists if spans else ():
            behind: dict[str, tuple[Entity, str]] = {}
            for source in sources:
                _gather(source, lattice, spans, behind)
            if behind:
                index.add(list(behind), [pair[1] for pair in behind.values()], listed.hit)
                origins[listed.names.name] = index, behind
        if index.hits:
            _Search(index, self._fold, self._blocked, lattice, hits, self._shift).run()

    def _recurring(self, lattice: Lattice, spans: list[EntitySpan]) -> list[EntitySpan]:
        """The entities that have a word that also stands where a rule could use it. Most have none."""
        tokens, cover, met = lattice.tokens, lattice.cover, bytearray(HASHES)
        for position in range(len(tokens)):
            token = tokens[position]
            if token.hyphenated is not None:
                return spans
            if not cover[position] or not _is_blocked(lattice, position, self._blocked):
                met[(token.signature or token.sign()) & HASHES - 1] = 1
        for whole in lattice.wholes.values():
            token = whole.token
            if token.hyphenated is not None:
                return spans
            met[(token.signature or token.sign()) & HASHES - 1] = 1
        recurring = []
        for span in spans:
            for position in range(span.first, span.after):
                token = tokens[position]
                if met[(token.signature or token.sign()) & HASHES - 1] or token.flags & IRREGULAR or span.rule is None:
                    recurring.append(span)
                    break
        return recurring


def _is_blocked(lattice: Lattice, slot: int, blocked: int) -> bool:
    symbol = lattice.symbols[slot]
    return bool(symbol.features & blocked)


def _gather(
    source: SeenSource, lattice: Lattice, spans: list[EntitySpan], behind: dict[str, tuple[Entity, str]]
) -> None:
    known = set()
    for span in spans:
        entity = span.entity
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

    def __init__(self, index: Index, fold: int, blocked: int, lattice: Lattice, hits: list[Hit], shift: int) -> None:
        self._index = index
        self._fold = fold
        self._blocked = blocked
        self._lattice = lattice
        self._hits = hits
        self._finder: PhraseFinder | None = None
        self._facts: dict[str, int] = {}
        self._wanted = self._signatures(shift)
        self._shift = max(shift, 0)

    def run(self) -> None:
        tokens = self._lattice.tokens
        for position in range(len(tokens)):
            token = tokens[position]
            if self._is_wanted(token):
                self._try(token, position, position + 1, position)
        for whole in self._lattice.wholes.values():
            if self._is_wanted(whole.token):
                self._try(whole.token, whole.first, whole.after, whole.slot)

    def _is_wanted(self, token: Lexeme) -> bool:
        """Whether a token can be a word of a name."""
        if not self._wanted[(token.signature or token.sign()) >> self._shift & HASHES - 1]:
            return token.hyphenated is not None
        if self._shift == BY_WORD or token.hyphenated is not None:
            return True
        for stem in self._index.affixes.stems_of[token.form]:  # noqa: SIM110  (compiled, a loop is quicker)
            if stem in self._index.facts_of:
                return True
        return False

    def _signatures(self, shift: int) -> bytearray:
        """Not zero for the hashes of the tokens that can be a word of a name."""
        wanted = bytearray(HASHES)
        for word in self._index.facts_of:
            if " " in word:
                continue
            if shift == BY_WORD:
                wanted[hash(ignoring_case(word)) & HASHES - 1] = 1
                continue
            stem = self._index.affixes.unchanging(word)
            if shift < 0 or not stem:
                return bytearray(b"\1") * HASHES
            wanted[head_hash(word)] = 1
            for second in ("", " ", *self._index.affixes.initials) if len(stem) == 1 else ():
                wanted[head_hash(stem + second)] = 1
        return wanted

    def _try(self, token: Lexeme, first: int, after: int, slot: int) -> None:
        if not token.form or _is_blocked(self._lattice, slot, self._blocked):
            return
        facts = self._facts_of(token)
        for reading in token.hyphenated or ():
            facts |= self._index.facts(reading)
        if not facts:
            return
        hits, opens = facts & self._index.hits, facts >> OPENS & self._index.hits
        if hits:
            self._hits.append(_new_tuple(Hit, (first, after, hits)))
        if opens and self._may_go_on(self._lattice.tokens[after]):
            if self._finder is None:
                self._finder = PhraseFinder(self._index, False)
            self._finder.find(self._lattice, first, after, opens, self._hits)

    def _may_go_on(self, following: Lexeme) -> bool:
        if self._is_wanted(following) or following.flags & IRREGULAR:
            return True
        return bool(following.flags & GLUED) and self._index.affixes.may_be_affix(following.form[:1])

    def _facts_of(self, token: Lexeme) -> int:
        if not self._index.affixes.is_loose:
            return self._index.facts_of.get(token.key(self._fold), 0)
        facts = self._facts.get(token.form)
        if facts is None:
            facts = self._facts[token.form] = self._index.facts(token.form)
        return facts
