"""The spans of one shape, and the conditions that a rule can put on them."""

from typing import NamedTuple

import numpy as np

from rulener.induction.search.markup import Markup
from rulener.induction.search.shapes import MEMORIES, PartKind, Shape, ShapeMatcher
from rulener.induction.search.word_classes import AROUND, NEAR, SLOT_ENDINGS, Position, TokenTest, WordClasses
from rulener.induction.table import NONE, Array, TokenTable
from rulener.lazy import cached_property

_COMMONEST = 4  # words at one position that a condition may name; a list serves for more
_BEYOND = {Position.SECOND_BEFORE: (-1, -2), Position.SECOND_AFTER: (0, 1)}
_DAMPING = 0.3  # ten mentions of a name weigh as much as five of different names
_ALIKE = 8  # spans of one document before the same word, past which they are the rows of a table


class Condition(NamedTuple):
    position: Position
    test: TokenTest
    is_negated: bool = False

    @property
    def can_negate(self) -> bool:
        return self.test.can_negate and self.position not in _BEYOND


Conditions = tuple[Condition, ...]


class ListSlot(NamedTuple):
    """A place for a list of the rule's own: of words, or of endings with so many `letters`."""

    position: Position
    letters: int = 0


OPENS = Condition(Position.OPENING, TokenTest("^"))
CLOSES = Condition(Position.CLOSING, TokenTest("$", can_negate=False))
IS_LONG = Condition(Position.LENGTH, TokenTest("phrase", "two or more"))


def damped(table: TokenTable, name: Array, after: Array) -> Array:
    """Rules are for the text to come, so a frequent name, or a table's rows, weigh less than their number."""
    place = table.passage[after].astype(np.int64) << 32 | table.form[after]
    _, row, alike = np.unique(place, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(name)[name] ** -_DAMPING * np.minimum(1, _ALIKE / alike[row]), np.float32)


class TokenFeatures:
    """What can be asked of a token, given the entities of `markup`."""

    def __init__(self, classes: WordClasses, markup: Markup) -> None:
        self.classes, self.table, self.markup = classes, classes.table, markup
        self.matcher = ShapeMatcher(classes, markup)
        labels = self.table.labels
        self._tagged = {
            TokenTest(f"[<{labels[x]}>]", f"a {labels[x]} name", labels[x], f"is in a {labels[x]} name", False): x
            for x in np.unique(markup.label).tolist()
        }
        self._tagged |= {TokenTest("[<_>]", "a name", "name", "is in a name"): NONE} if self._tagged else {}

    def holds(self, test: TokenTest, tokens: Array) -> Array:
        if test in self.classes.holds:
            return np.asarray(self.classes.holds[test][tokens])
        if test in self.classes.words:
            return np.asarray(self.table.folded[tokens] == self.classes.words[test])
        label = self._tagged.get(test, -1)  # it may have gone with the rule that gave it
        return np.asarray(self.markup.token_label[tokens] == label if label else self.markup.owner[tokens] >= 0)

    @cached_property
    def by_position(self) -> tuple[Array, dict[Position, list[tuple[int, TokenTest]]]]:
        """A column for each test, and those that are of use at each position."""
        positions = dict.fromkeys(self._tagged, AROUND) | {
            test: at for test, at in self.classes.positions.items() if at
        }
        columns = {at: [pair for pair in enumerate(positions) if at in positions[pair[1]]] for at in AROUND}
        tokens = np.arange(len(self.table))
        return np.stack([self.holds(test, tokens) for test in positions], axis=1), columns


class SpanPool:
    def __init__(self, features: TokenFeatures, shape: Shape) -> None:
        self.features, self.shape, self.table = features, shape, features.table
        first, self._second, after = features.matcher.spans(shape)
        self.spans, self.fold = self.table.spans(first, after), self.table.fold[first]
        self.counts = self.table.weight(self.spans)
        """Whether each row has a say in the choice of rules."""
        [part, *others] = shape
        self._is_token = not others and part.kind is PartKind.TOKEN
        has_middle = len(others) == 2 and others[0].kind is PartKind.TOKEN
        self._around = [position for position in AROUND if position is not Position.MIDDLE or has_middle]
        self._near = [at for at in self._around if at in NEAR and not (self._is_token and at is Position.LAST)]
        self.slots = [ListSlot(position) for position in (*self._near, Position.APPOSITION)]
        self.slots += [ListSlot(Position.LAST, letters) for letters in SLOT_ENDINGS]
        if part.kind in MEMORIES:  # the rule's own list is its memory
            self.slots = []
        self._flags = {OPENS: self.table.opens[first], CLOSES: self.table.closes[after]}
        if part.kind is PartKind.RUN and not others:
            self._flags[IS_LONG] = after - first > 1

    def at(self, position: Position, rows: Array) -> Array:
        """The token at this position. Row 0 of the table, which has no features, is what lies beyond a sentence."""
        if position is Position.MIDDLE:
            return np.asarray(self._second[rows])
        edge = (self.spans.first if position <= Position.FIRST else self.spans.after)[rows]
        if position is Position.APPOSITION:
            return np.asarray(self.table.apposition[edge])
        if position in _BEYOND:
            near, far = _BEYOND[position]
            return np.asarray((edge + far) * (self.table.word[edge + near] != NONE))
        return np.asarray(edge - (position in (Position.BEFORE, Position.LAST)))

    @cached_property
    def name(self) -> Array:
        """A number that is the same for spans with the same text."""
        return np.unique(self.table.keys(self.spans.first, self.spans.after), return_inverse=True)[1].astype(np.int32)

    @cached_property
    def weights(self) -> Array:
        return damped(self.table, self.name, self.spans.after)

    def values(self, slot: ListSlot, rows: Array) -> Array:
        is_plain = not slot.letters and slot.position is not Position.BEFORE
        column = self.table.folded if is_plain else self.features.classes.values[slot.letters][1]
        return np.asarray(column[self.at(slot.position, rows)])

    def covered(self, conditions: Conditions, rows: Array) -> Array:
        for position, test, is_negated in conditions:
            if position >= Position.OPENING:
                holds = self._flags.get(Condition(position, test), np.zeros(len(self.fold), bool))[rows]
            else:
                holds = self.features.holds(test, self.at(position, rows))
            rows = rows[holds ^ is_negated]
        return rows

    def is_sound(self, conditions: Conditions, slot: ListSlot | None) -> bool:
        """Whether a reader can follow a rule. What stands beyond a token that is left free is mostly chance, too."""
        asked = {one.position for one in conditions if not one.is_negated} | {slot and slot.position}
        negated = [one for one in conditions if one.is_negated]
        unwanted = {one.position for one in negated}
        if negated[1:] or not all(one.can_negate for one in negated):
            return False
        if Position.APPOSITION in asked and {Position.AFTER, Position.CLOSING} & (asked | unwanted):
            return False
        if Position.LENGTH in asked | unwanted and IS_LONG not in self._flags:
            return False
        if Position.LENGTH in unwanted and self.shape[0].is_linked:
            return False
        pairs = (Position.SECOND_BEFORE, Position.BEFORE), (Position.SECOND_AFTER, Position.AFTER)
        return all(near in asked for far, near in pairs if far in asked)

    def conditions(self, rows: Array, is_positive: Array) -> tuple[Array, list[Condition]]:
        """Conditions that may tell the positive rows from the others, and a column for each."""
        (matrix, by_position), conditions = self.features.by_position, list(self._flags)
        blocks = [np.stack([holds[rows] for holds in self._flags.values()], axis=1)]
        for position in self._around:
            own = by_position[position]
            if self._is_token and position is Position.LAST:
                own = [pair for pair in own if pair not in by_position[Position.FIRST]]
            blocks.append(matrix[self.at(position, rows)][:, [column for column, _ in own]])
            conditions += [Condition(position, test) for _, test in own]
        for position in self._near:
            values = self.table.folded[self.at(position, rows)]
            distinct, counts = np.unique(values[is_positive & (values != NONE)], return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
            for value in distinct[commonest[counts[commonest] >= _COMMONEST]].tolist():
                conditions.append(Condition(position, self.features.classes.numbered(value)))
                blocks.append(values[:, None] == value)
        return np.hstack(blocks), conditions
