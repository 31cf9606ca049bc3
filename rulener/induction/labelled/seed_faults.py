"""Taking away what the seed gets wrong: a pack's rules are left out, and other false finds are vetoed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulener.induction.instances import NONE, Array
from rulener.induction.labelled.error_driven import Aim, Step
from rulener.induction.labelled.held_out import Versions, versions, without_each_fold
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.pool import SpanPool
from rulener.induction.labelled.search import RuleSearch
from rulener.induction.labelled.token_table import Finds, TokenTable
from rulener.language.ruleset import RuleSet

_UNSCORED = 0.05  # the worth of an entity with a label that the corpus does not mark: the user may want it
_LOST = 0.5  # of a name that an entity makes impossible
_VETOES_OF_A_LABEL = 2
_LONGEST_VETOED = 5  # tokens


def worth(table: TokenTable, finds: Finds, threshold: float) -> Array:
    """What each of the seed's entities is worth, given that later rules can extend or relabel it but not cut it."""
    first, after, truth = finds.spans
    name = table.name_number
    sticks_out = _overlaps_a_name(table, first, after) & ((name[first] == 0) | (name[first] != name[after - 1]))
    own = np.where(finds.label < table.scored, (finds.label == truth) - threshold, _UNSCORED)
    return np.asarray(own - _LOST * sticks_out)


def _overlaps_a_name(table: TokenTable, first: Array, after: Array) -> Array:
    in_names = np.append(0, (table.name_number > 0).cumsum())
    return np.asarray(in_names[after] > in_names[first])


def harmful_rules(table: TokenTable, finds: Finds, threshold: float) -> set[str]:
    """The rules of packs that clearly lose more than they gain. The mentions of one name count as one sign."""
    sums: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for rule, text, own in zip(finds.rules, finds.texts, worth(table, finds, threshold).tolist(), strict=True):
        if rule and rule.pack:
            sums[rule.name][text] += own
    by_name = {rule: np.array(list(own.values())) for rule, own in sums.items()}
    return {rule for rule, own in by_name.items() if own.sum() < -1 - 1.5 * np.sqrt(own @ own)}


def pack_rules_for(rules: RuleSet, labels: Sequence[str]) -> set[str]:
    marking = (rule for rule in rules.rules.values() if not rule.is_veto and not rule.labels.isdisjoint(labels))
    return {rule.name for rule in marking if rule.pack}


class FalseNames(NamedTuple):
    names: Versions
    tokens: Array
    """Those that the veto covers, by the lists of the other folds."""


def false_names(table: TokenTable, finds: Finds, aim: Aim) -> FalseNames | None:
    """What the seed finds again and again, and the corpus never marks, if vetoing that holds up on the other folds."""
    first, after, _ = finds.spans
    rows = np.flatnonzero((finds.label < table.scored) & finds.is_whole & (after - first <= _LONGEST_VETOED))
    keys, example, item = np.unique(table.keys(first[rows], after[rows]), return_index=True, return_inverse=True)
    names, fold = [" ".join(finds.texts[row].split()) for row in rows[example]], table.fold[first[rows]]
    if not names:
        return None
    places = []
    for length in range(1, _LONGEST_VETOED + 1):
        starts = np.flatnonzero(np.isin(table.form[: -length - 1], table.form[first[rows]]))
        own = table.keys(starts, starts + length)
        is_found = np.isin(own, keys)
        places.append((starts[is_found], starts[is_found] + length, np.searchsorted(keys, own[is_found])))
    start, end, name = map(np.concatenate, zip(*places, strict=True))
    is_marked = _overlaps_a_name(table, start, end)
    marked = without_each_fold(name, table.fold[start], len(keys), is_marked)
    is_listed = (without_each_fold(item, fold, len(keys)) >= 2 + 10 * marked) & [name.isprintable() for name in names]
    is_vetoed = is_listed[table.fold[start], name]
    wrong = is_listed[fold, item] & ~_overlaps_a_name(table, first[rows], after[rows])
    if aim.threshold * wrong.sum() - _LOST * (is_vetoed & is_marked).sum() < aim.least_gain:
        return None
    covered = table.spread(table.spans(start[is_vetoed], end[is_vetoed]), np.ones(is_vetoed.sum(), bool))
    return FalseNames(versions(names, is_listed), covered)


def vetoes(pool: SpanPool, markup: Markup, label: int, aim: Aim) -> Iterator[tuple[Step, Array]]:
    """Rules for where a single word is no name with this label, each with its tokens. `pool` has every token."""
    table, at = markup.table, pool.spans.first
    is_found = (markup.token_label[at] == label) & ~markup.goes_on[at] & ~markup.goes_on[at + 1]
    is_wrong = is_found & (table.name_number[at] == NONE)
    # Where the name is not found yet, a veto would keep later rules from finding it.
    gains = aim.threshold * is_wrong - (pool.spans.truth == label) * np.where(is_found, 1 - aim.threshold, _LOST / 2)
    search = RuleSearch(pool, is_wrong, aim.runs, aim.least_gain)
    for _ in range(_VETOES_OF_A_LABEL):
        if not (choice := search.best(gains)):
            return
        rows = search.marked(choice := search.simplified(choice, gains))
        yield Step(pool, label, choice), at[rows]
        gains[rows] = 0
        search.forget()
