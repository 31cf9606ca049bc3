"""Trying a proposal out: each fold is tagged with the lists that the other folds give."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rulener.corpus.mistakes import Excerpt
from rulener.engine import Engine
from rulener.induction.proposal import Match, Proposal, ProposedRule
from rulener.induction.table import Array, Finds, TokenTable
from rulener.induction.texts import pos_of

_SHOWN = 25  # matches of a rule
_PRIOR = 4  # a rule was chosen for doing well here, so it starts out with this many matches, half of them right


class CrossValidation:
    """`finds` are the entities of the latest proposal, and those that its vetoes and switch-offs took away."""

    def __init__(self, table: TokenTable, is_gold: bool) -> None:
        self.table, self.is_gold = table, is_gold
        self._tried: object = None

    def measured(self, proposal: Proposal) -> list[ProposedRule]:
        """Its rules, each with what it does to the corpus."""
        key = [(rule.name, proposal.statements(rule)) for rule in proposal.rules], proposal.list_files()
        if key != self._tried:
            self.finds, self._tried = self._tagged(proposal), key
        return [self._measured(rule) for rule in proposal.rules]

    def finds_of(self, rule: ProposedRule) -> tuple[Finds, Array]:
        """With how likely the rule is to be right about each. A veto is right where what it took away was wrong."""
        finds = self.finds.take(self.finds.rule == rule.name)
        is_right = self.table.probability(spans := self.table.spans_at(finds.start, finds.end), finds.label)
        if not (rule.is_veto or rule.is_switch_off):
            return finds, is_right
        # An entity with a label that the corpus lacks is wrong only where it is in the way of a name.
        return finds, np.where(self.table.is_scored[finds.label], 1 - is_right, self.table.names_in(spans))

    def excerpt(self, start: int, end: int, width: int = 60) -> Excerpt:
        at = self.table.offsets[passage := self.passage_at(start)]
        return Excerpt.of(self.table.passages[passage].text, int(start - at), int(end - at), width)

    def passage_at(self, start: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.table.offsets, start, "right") - 1)

    def _measured(self, rule: ProposedRule) -> ProposedRule:
        finds, is_right = self.finds_of(rule)
        rows = {name: row for row, name in reversed(list(enumerate(self.table.texts(finds.start, finds.end))))}
        shown = np.random.RandomState(0).permutation(sorted(rows.values()))[:_SHOWN].astype(int).tolist()
        matches = [Match(self.excerpt(finds.start[row], finds.end[row]), float(is_right[row])) for row in shown]
        # The matches of one document are alike, and say less of other documents than their number suggests.
        weights = np.bincount(passage := self.passage_at(finds.start))[passage] ** -0.5
        precision = float((weights @ is_right + _PRIOR / 2) / (weights.sum() + _PRIOR))
        # Soft labels rank rules well, but as a rule's precision they are often 20 points off.
        known = precision if self.is_gold and rows else None
        return rule.changed(
            support=len(is_right), names=len(rows), found=frozenset(rows), matches=matches, precision=known
        )

    def _tagged(self, proposal: Proposal) -> Finds:
        table, rules = self.table, proposal.rules
        engine_for = cache(lambda fold: proposal.without_fold(fold).engine())
        parts = [finds := table.finds(engine_for)] if rules else [table.seed_finds]
        for rule in (one for one in rules if one.is_switch_off):
            own = table.seed_finds.take(np.isin(table.seed_finds.rule, rule.words))
            parts.append(own._replace(rule=np.full(len(own.rule), rule.name, object)))
        if any(rule.is_veto for rule in rules):
            unguarded = proposal.with_rules([rule for rule in rules if not rule.is_veto])
            lost = table.finds(lambda fold: unguarded.without_fold(fold).engine())
            lost = lost.take(~np.isin(_keys(lost), _keys(finds)))
            for number in np.unique(passages := self.passage_at(lost.start)).tolist():
                self._blame(lost, np.flatnonzero(passages == number).tolist(), number, engine_for(table.folds[number]))
            parts.append(lost)
        return Finds(*map(np.concatenate, zip(*parts, strict=True)))

    def _blame(self, lost: Finds, rows: Sequence[int], number: int, engine: Engine) -> None:
        """Gives these entities of one passage the names of the vetoes that stop them."""
        passage, at = self.table.passages[number], self.table.offsets[number]
        document = engine.analyse(passage.text, pos=pos_of(passage))
        for row in rows:
            tokens = document.tokens_at(int(lost.start[row] - at), int(lost.end[row] - at))
            veto = document.vetoed_by(*tokens, self.table.labels[lost.label[row]])
            lost.rule[row] = veto.name if veto else ""


def _keys(finds: Finds) -> Array:
    return np.asarray(finds.start << 30 | (finds.end - finds.start) << 10 | finds.label)
