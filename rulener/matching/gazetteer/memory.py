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
from rulener.matching.lexemes import BROKEN, HASHES, NO_WORD, Lexeme, hash_of_word, mark_heads
from rulener.text.forms import ignoring_case, is_one_run, spaced, spellings
from rulener.text.tokens import CAP, GLUED, LOWER, cut, shape

MOST_WORDS_COMBINED = 6
# What a token shares with every name that it can be a word of: one of its two hashes, or nothing.
_BY_WORD, _BY_HEAD, _BY_NOTHING = range(3)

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
        self._by = _BY_HEAD if options.suffixes else _BY_WORD
        if options.ignore_accents or options.fuzzy or self._affixes.has_prefixes:
            self._by = _BY_NOTHING

    def find(self, lattice: Lattice, spans: list[EntitySpan], origins: Origins, hits: list[Hit]) -> None:
        """Add the matches of the names of `spans` to `hits`, and note in `origins` where each name came from."""
        tokens = self._usable(lattice, spans)
        if self._by == _BY_WORD:
            spans = _recurring(lattice, tokens, spans)
        index = Index(self._affixes)
        for listed, sources in self._lists if spans else ():
            behind: dict[str, tuple[Entity, str]] = {}
            for source in sources:
                _gather(source, lattice, spans, behind)
            if behind:
                index.add(list(behind), [pair[1] for pair in behind.values()], listed.hit)
                origins[listed.names.name] = index, behind
        if index.hits:
            _Search(index, self._by, lattice, hits).run(tokens)

    def _usable(self, lattice: Lattice, spans: list[EntitySpan]) -> list[Lexeme]:
        """The token of each symbol, but a blank where no rule could use a match."""
        tokens = lattice.tokens.copy()
        blank = tokens[-1]
        for span in spans:
            if _is_blocked(lattice, span.first, self._blocked):
                for position in range(span.first, span.after):
                    tokens[position] = blank
        for whole in lattice.wholes.values():
            tokens.append(blank if _is_blocked(lattice, whole.slot, self._blocked) else whole.token)
        return tokens


def _recurring(lattice: Lattice, usable: list[Lexeme], spans: list[EntitySpan]) -> list[EntitySpan]:
    """The entities that have a word that also stands where a rule could use it. Most have none."""
    met = bytearray(NO_WORD + 1)
    for token in usable:
        met[token.word_hash] = 1
    if met[BROKEN]:
        return spans
    recurring = []
    for span in spans:
        for position in range(span.first, span.after):
            token = lattice.tokens[position]
            if met[token.word_hash] or token.flags & IRREGULAR or span.rule is None:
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
        variants = source.variants[text]
        for key, name, in_small_letters in variants:
            if in_small_letters and not lattice.unsplit.form_set().isdisjoint(in_small_letters):
                continue
            earlier = behind.get(key)
            if earlier is None or entity.start < earlier[0].start:
                behind[key] = entity, name


class _Search:
    """Looks for the names of one index in one document."""

    def __init__(self, index: Index, by: int, lattice: Lattice, hits: list[Hit]) -> None:
        self._index = index
        self._by = by
        self._lattice = lattice
        self._hits = hits
        self._finder: PhraseFinder | None = None
        self._facts: dict[str, int] = {}
        self._wanted = self._hashes()

    def _hashes(self) -> bytearray:
        """Not zero for the hashes of the tokens that can be a word of a name."""
        wanted = bytearray(NO_WORD + 1)
        wanted[BROKEN] = 1
        if self._by == _BY_NOTHING:
            wanted[:HASHES] = b"\1" * HASHES
            return wanted
        for word in self._index.facts_of:
            if not word or " " in word:
                continue
            if self._by == _BY_WORD:
                wanted[hash_of_word(ignoring_case(word))] = 1
            else:
                for start in self._index.affixes.starts_of(word):
                    mark_heads(wanted, start, self._index.affixes.fold_number != 0)
        return wanted

    def run(self, usable: list[Lexeme]) -> None:
        wanted, size = self._wanted, len(self._lattice.tokens)
        if self._by == _BY_WORD:
            slots = [slot for slot, token in enumerate(usable) if wanted[token.word_hash]]
        else:
            slots = [slot for slot, token in enumerate(usable) if wanted[token.head_hash] and self._is_wanted(token)]
        wholes = list(self._lattice.wholes.values()) if slots and slots[-1] >= size else []
        for slot in slots:
            if slot < size:
                self._try(usable[slot], slot, slot + 1)
            else:
                self._try(usable[slot], wholes[slot - size].first, wholes[slot - size].after)

    def _is_wanted(self, token: Lexeme) -> bool:
        """Whether a token can be a word of a name."""
        if not self._wanted[token.word_hash if self._by == _BY_WORD else token.head_hash]:
            return False
        if self._by != _BY_HEAD or token.hyphenated is not None:
            return True
        for stem in self._index.affixes.stems_of[token.form]:  # noqa: SIM110  (compiled, a loop is quicker)
            if stem in self._index.facts_of:
                return True
        return False

    def _try(self, token: Lexeme, first: int, after: int) -> None:
        facts = self._facts_of(token)
        for reading in token.hyphenated or ():
            facts |= self._index.facts(reading)
        if not facts:
            return
        hits, opens = facts & self._index.hits, facts >> OPENS & self._index.hits
        if hits:
            self._hits.append((first, after, hits))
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
            return self._index.facts_of.get(token.key(self._index.affixes.fold_number), 0)
        facts = self._facts.get(token.form)
        if facts is None:
            facts = self._facts[token.form] = self._index.facts(token.form)
        return facts
