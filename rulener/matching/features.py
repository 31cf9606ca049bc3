"""Every fact about a token that some rule asks for is one bit of an integer."""

from collections.abc import Hashable, Mapping

from rulener.language import syntax
from rulener.language.ruleset import NameList, Rule
from rulener.matching.automaton.predicates import Predicate
from rulener.text.forms import spaced
from rulener.text.tokens import GLUED, SHAPES

ANY_TOKEN = SHAPES["Any"]
TOKEN_FEATURES = 2 * GLUED - 1  # The shapes, and GLUED.

# What is so of the position before a token.
SENTENCE_START, SENTENCE_END, LINE_START, LINE_END = (1 << n for n in range(11, 15))
NO_START, NO_END = 1 << 15, 1 << 16  # It is a seam, where no match starts, or ends.

FULL_STOP, ENTITY_FIRST, ENTITY_LAST, IN_ENTITY = (1 << n for n in range(17, 21))
JOINT = 1 << 21  # A joining - or ', or the letters after digits: a piece that only a string or an entry can take.
BUILT_IN = 2 * JOINT - 1
IN_SENTENCE = SENTENCE_START | SENTENCE_END | FULL_STOP

# Flags of tokens, beside those that the tokenizer gives.
SPLITS = 1 << 22  # Its pieces take its place.
IRREGULAR = 1 << 23  # It is a piece or a broken word, so a run's spelling is not that of its tokens in a row.
MID_WORD = 1 << 24  # It is a piece that an entry spells together with the one before it, as in `3M`.

# A string, list or /.../t has four bits. The lowest, its *hit* bit, says that this text is a whole match.
# Shifted by these, it says that a longer match covers the token, may start with this text, or may go on with it.
WITHIN, OPENS, CONTINUES = 1, 2, 3
_MOST_RESERVED = 250  # the lists that get their bits before a rule asks; each makes all later bits longer

Phrase = syntax.Text | syntax.ListRef | syntax.Expression
Rank = tuple[str | None, int]
"""Who made an entity (a pack, or None for the user) and at which priority."""

GIVEN_RANK: Rank = (None, 0)


def rank_of(rule: Rule) -> Rank:
    return rule.pack, rule.priority


def gives_way(rank: Rank, rule: Rule) -> bool:
    """Whether `rule` may match, inside a label, the tokens of an entity of this rank."""
    pack, priority = rank
    if pack == rule.pack:
        return priority < rule.priority
    return pack is not None and rule.priority > 0


class Features:
    def __init__(self, lists: Mapping[str, NameList]) -> None:
        self.phrases: dict[Phrase, int] = {}
        self.expressions: dict[syntax.Expression, int] = {}
        self.tags: dict[str, int] = {}
        self.first_users: dict[syntax.Node, Rule] = {}
        self.tests: dict[int, tuple[syntax.Node, Predicate]] = {}
        self.predicates: set[Predicate] = set()  # those of the tests on one token
        self.others: dict[Hashable, int] = {}
        self.hits = self._looks = 0
        self.hits_within = 0  # the strings and lists that some `[ ]` asks about
        self.hits_in_pieces = 0  # the lists with the option `pieces`
        self.has_sequences = False  # Without them, no pattern can spell out a seam.
        self.needs_sentences = self.needs_lines = False
        # Labels and ranks are added to symbols all the time, and small integers hash faster.
        self._low_bits = [1 << n for n in range(59, JOINT.bit_length() - 1, -1)]
        self._next = 1 << 60
        # Next come the lists, as it is their bits that new words and each document's memory bring.
        reserved = sorted(lists, key=lambda name: not lists[name].memories)[:_MOST_RESERVED]
        self._of_lists = {name: self._allocate(4) for name in reserved}

    @property
    def width(self) -> int:
        return self._next.bit_length()

    def _allocate(self, width: int = 1) -> int:
        bit, self._next = self._next, self._next << width
        return bit

    def phrase(self, node: Phrase) -> int:
        hit = self.phrases.get(node)
        if hit is None and isinstance(node, syntax.Text) and (value := spaced(node.value)) != node.value:
            hit = self.phrases.get(node := syntax.Text(node.place, value, node.ignore_case))
        if hit is None:
            reserved = self._of_lists.get(node.name) if isinstance(node, syntax.ListRef) else None
            hit = self.phrases[node] = reserved or self._allocate(4)
            self.hits |= hit
        return hit

    def expression(self, node: syntax.Expression) -> int:
        return self.expressions.get(node) or self.expressions.setdefault(node, self._allocate())

    def tag(self, name: str) -> int:
        return self.tags.get(name) or self.tags.setdefault(name, self._allocate())

    def other(self, key: Hashable) -> int:
        """The bit of a label or a rank."""
        if key not in self.others:
            self.others[key] = self._low_bits.pop() if self._low_bits else self._allocate()
        return self.others[key]

    def label(self, name: str) -> int:
        return IN_ENTITY if name == syntax.ANY_LABEL else self.other(name)

    def new_look(self) -> int:
        """The bit of a look-around that another automaton answers. These are no features: they have their own set."""
        self._looks += 1
        return 1 << self._looks - 1

    def rank(self, rank: Rank) -> int:
        return self.others.get(rank, 0)

    def entity(self, label: str, rank: Rank) -> int:
        """What the tokens of an entity gain. Labels and ranks that no rule asks for have no bit."""
        return IN_ENTITY | self.others.get(label, 0) | self.rank(rank)
