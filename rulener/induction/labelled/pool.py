"""The spans of one shape, and the conditions that a rule can put on them."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from rulener.induction.conditions import Condition, Position, written_test
from rulener.induction.instances import NONE, Array, damped
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.shapes import PartKind, SpanShape
from rulener.induction.labelled.word_classes import AROUND, NEAR, WordClass, WordClasses, ending
from rulener.learn.features import rule_test
from rulener.text.tokens import SHAPES

_ENDINGS = {f"suffix{length}": length for length in (2, 3, 4)}
_COMMONEST = 4  # words at one position that RIPPER may name


class ListSlot(NamedTuple):
    """A place for a list: the words, or endings, that the token at `position` must have."""

    position: Position
    kind: str


class TokenTests:
    """What can be asked of a token, given the entities so far. A `kind` of feature has one value for each token."""

    def __init__(self, classes: WordClasses) -> None:
        self.table = table = classes.table
        self._fixed = [
            *(
                WordClass(name, table.shape & bit > 0, AROUND if name == "Cap" else NEAR)
                for name, bit in SHAPES.items()
                if name not in ("Any", "Word")
            ),
            *classes.all,
            *(WordClass(f"[@{name}]", own, NEAR, name.rpartition(".")[2]) for name, own in table.seed_lists.items()),
            *(WordClass(rule_test(f"pos={tag}"), table.pos == n, AROUND) for n, tag in enumerate(table.tags) if tag),
        ]
        self.kinds = {"word": (classes.folded_words, classes.folded)}
        self.kinds |= {kind: table.values(partial(ending, length=length)) for kind, length in _ENDINGS.items()}

    def see(self, markup: Markup) -> None:
        present = [(label, number) for label, number in self.table.labels.items() if number in markup.label]
        tagged = [WordClass(f"[<{label}>]", markup.token_label == number, AROUND, label) for label, number in present]
        tagged += [WordClass("[<_>]", markup.owner >= 0, AROUND, "entity")] if tagged else []
        self.classes = {one.test: one for one in [*tagged, *self._fixed]}
        self.tests = list(self.classes)
        self.matrix = np.stack([one.holds for one in self.classes.values()], axis=1)
        self.columns = {at: np.flatnonzero([at in one.positions for one in self.classes.values()]) for at in AROUND}


class SpanPool:
    """A condition's feature is its test, as a rule has it for one token."""

    def __init__(self, features: TokenTests, shape: SpanShape) -> None:
        self.features, table = features, features.table
        first, self._second, after = shape.spans()
        # The parts' columns are as long as the corpus, and no longer needed.
        self.shape = SpanShape([part._replace(after=np.zeros(0, np.int32)) for part in shape.parts], shape.label)
        self.spans, self.fold = table.spans(first, after), table.fold[first]
        [part, *others] = shape.parts
        self._is_token = not others and part.kind is PartKind.TOKEN
        has_middle = len(others) == 2 and others[0].kind is PartKind.TOKEN
        self._around = [position for position in AROUND if position is not Position.MIDDLE or has_middle]
        self._word_positions = [
            at for at in self._around if at in NEAR and not (self._is_token and at is Position.LAST)
        ]
        self.slots = [ListSlot(position, "word") for position in self._word_positions]
        self.slots += [ListSlot(Position.LAST, kind) for kind in _ENDINGS]
        self.slots += [] if self._is_token else [ListSlot(Position.FIRST, "suffix3")]
        if part.kind is PartKind.SEEN:  # the rule's own list is its memory
            self.slots = []
        self._values: dict[Condition, tuple[ListSlot, int]] = {}

    def _at(self, position: Position, rows: Array) -> Array:
        """The token at this position. Row 0 of the table, which has no features, is what lies beyond a sentence."""
        first, after, word = self.spans.first[rows], self.spans.after[rows], self.features.table.word
        if position is Position.SECOND_BEFORE:
            return np.asarray((first - 2) * (word[first - 1] != NONE))
        if position is Position.SECOND_AFTER:
            return np.asarray((after + 1) * (word[after] != NONE))
        if position is Position.MIDDLE:
            return np.asarray(self._second[rows])
        return np.asarray(
            (first if position <= Position.FIRST else after) - (position in (Position.BEFORE, Position.LAST))
        )

    @cached_property
    def _positions(self) -> dict[tuple[Position, str], Array]:
        """The conditions that are about no single token."""
        table, (first, after, _), [part, *others] = self.features.table, self.spans, self.shape.parts
        flags = {(Position.OPENING, "^"): table.opens[first], (Position.OPENING, "~"): table.is_glued[first]}
        flags |= {(Position.CLOSING, "$"): table.closes[after], (Position.CLOSING, "~"): table.is_glued[after]}
        if part.run and part.kind is PartKind.RUN and not others:
            holds = np.ones(len(first), bool)
            for length in (2, 3, 4):
                holds = holds & (after - first >= length) & part.run.word.holds[first + length - 1]
                flags[Position.WHOLE, f"{part.run.word.test}{{{length}}}"] = holds
        return flags

    @cached_property
    def name(self) -> Array:
        """A number that is the same for spans with the same text."""
        keys = self.features.table.keys(self.spans.first, self.spans.after)
        return np.unique(keys, return_inverse=True)[1].astype(np.int32)

    @cached_property
    def weights(self) -> Array:
        table = self.features.table
        return damped(self.name, table.text[self.spans.first], table.form[self.spans.after], 0.3).astype(np.float32)

    def values(self, slot: ListSlot, rows: Array) -> Array:
        return np.asarray(self.features.kinds[slot.kind][1][self._at(slot.position, rows)])

    def words(self, slot: ListSlot) -> list[str]:
        return self.features.kinds[slot.kind][0]

    def holds(self, condition: Condition, rows: Array) -> Array:
        position, test, is_negated = condition
        if (position, test) in self._positions:
            holds = self._positions[position, test][rows]
        elif named := self._values.get(Condition(position, test)):
            holds = self.values(named[0], rows) == named[1]
        else:
            holds = self.features.classes[test].holds[self._at(position, rows)]
        return np.asarray(holds ^ is_negated)

    def table(self, rows: Array, is_positive: Array) -> tuple[Array, list[Condition]]:
        """Conditions that may tell the positive rows from the others, and a column for each."""
        features = self.features
        conditions = [Condition(*key) for key in self._positions]
        blocks = [np.stack([holds[rows] for holds in self._positions.values()], axis=1)]
        for position in self._around:
            columns = features.columns[position]
            if self._is_token and position is Position.LAST:
                columns = np.setdiff1d(columns, features.columns[Position.FIRST])
            blocks.append(features.matrix[self._at(position, rows)][:, columns])
            conditions += [Condition(position, features.tests[column]) for column in columns.tolist()]
        for slot in (ListSlot(position, "word") for position in self._word_positions):
            values = self.values(slot, rows)
            distinct, counts = np.unique(values[is_positive & (values != NONE)], return_counts=True)
            commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
            for value in distinct[commonest[counts[commonest] >= 4]].tolist():
                conditions.append(Condition(slot.position, written_test(f"{slot.kind}={self.words(slot)[value]}")))
                blocks.append(values[:, None] == value)
                self._values[conditions[-1]] = slot, value
        return np.hstack(blocks), conditions
