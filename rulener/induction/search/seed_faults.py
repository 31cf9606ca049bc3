"""Taking away what the seed gets wrong: a pack's rules are switched off, and other false finds are vetoed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulener.induction.search.markup import Markup
from rulener.induction.search.name_lists import can_be_entry, occurrences
from rulener.induction.search.pool import SpanPool
from rulener.induction.search.rules import Objective, RuleSearch, ScoredRule
from rulener.induction.table import (
    NONE,
    Array,
    Finds,
    Numbers,
    TokenTable,
    Versions,
    versions,
    without_each_fold,
)
from rulener.language.ruleset import RuleSet
from rulener.learn.holdout import is_clear_gain

_LOST = 0.5  # of a name that an entity makes impossible, which a later rule might have found
_UNSCORED = _LOST / 2  # an entity with a label that the corpus lacks: its rule stays unless most matches cut a name
_RARELY_MARKED = 10  # false finds for each time that the same words are in a name


def worth(table: TokenTable, finds: Finds, threshold: float) -> Array:
    """What each of the seed's entities is worth, given that later rules can extend or relabel it but not cut it."""
    spans, name = table.spans_at(finds.start, finds.end), table.mention
    sticks_out = table.names_in(spans) * ((name[spans.first] == 0) | (name[spans.first] != name[spans.after - 1]))
    own = np.where(table.is_scored[finds.label], table.probability(spans, finds.label) - threshold, _UNSCORED)
    return np.asarray((own - _LOST * sticks_out) * table.weight(spans))


def harmful_rules(table: TokenTable, finds: Finds, threshold: float) -> set[str]:
    """The rules of packs that clearly lose more than they gain. The mentions of one name count as one sign."""
    rules, own = table.seed.rules.rules, worth(table, finds, threshold)
    name = np.unique(table.keys(*table.tokens_at(finds.start, finds.end)), return_inverse=True)[1]
    rows = {rule: finds.rule == rule for rule in set(finds.rule) if rule in rules and rules[rule].pack}
    return {rule for rule, found in rows.items() if is_clear_gain(np.bincount(name[found], -own[found]).tolist())}


def pack_rules_for(rules: RuleSet, labels: Sequence[str]) -> set[str]:
    marking = (rule for rule in rules.rules.values() if not rule.is_veto and not rule.labels.isdisjoint(labels))
    return {rule.name for rule in marking if rule.pack}


class FalseNames(NamedTuple):
    names: Versions
    tokens: Array
    """Those that the veto covers, by the lists of the other folds."""


def false_names(table: TokenTable, finds: Finds, objective: Objective | None) -> FalseNames | None:
    """What the seed finds and the corpus does not mark.

    With an objective, a name must recur, and the veto hold up on the other folds. Without, each correction counts.
    """
    spans = table.spans_at(finds.start, finds.end)
    is_false = table.is_scored[finds.label] & (table.names_in(spans) == 0)
    wrong, names = finds.take(is_false), Numbers("")
    item = np.array([names[text] for text in table.texts(wrong.start, wrong.end)], int)
    fold = table.fold[spans.first[is_false]]
    places = occurrences(table, list(filter(can_be_entry, names)))
    spans = table.spans_at(places.start, places.end)
    name = np.array([names.get(text, NONE) for text in table.texts(places.start, places.end)], int)
    is_marked = table.names_in(spans) if objective else spans.mention > 0
    marked = without_each_fold(name, table.fold[spans.first], len(names), is_marked)
    is_listed = without_each_fold(item, fold, len(names)) > bool(objective) + _RARELY_MARKED * marked
    is_listed &= list(map(can_be_entry, names))
    vetoed = spans.take(is_vetoed := is_listed[table.fold[spans.first], name])
    if objective:
        saved = np.sum(is_listed[fold, item] & (fold != table.held_out))
        if objective.threshold * saved - _LOST * table.weight(vetoed) @ is_marked[is_vetoed] < objective.least_gain:
            return None
    covered = table.spread(vetoed, np.ones(len(vetoed.first), bool))
    return FalseNames(versions(list(names), is_listed), covered) if is_listed[-1].any() else None


def vetoes(pool: SpanPool, markup: Markup, label: int, objective: Objective) -> Iterator[tuple[ScoredRule, Array]]:
    """Rules for where a single word is no name with this label, each with its tokens. `pool` has every token."""
    table, at, threshold = markup.table, pool.spans.first, objective.threshold
    is_found = (markup.token_label[at] == label) & ~markup.goes_on[at] & ~markup.goes_on[at + 1]
    is_wrong = is_found & (table.mention[at] == NONE)
    # Where the name is not found yet, a veto would keep later rules from finding it.
    gains = threshold * is_wrong - table.probability(pool.spans, label) * np.where(is_found, 1 - threshold, _LOST / 2)
    search = RuleSearch(pool, label, is_wrong, objective)
    search.least = objective.least_gain
    while choice := search.best(gains):
        choice = search.refined(choice, gains)
        rows = search.marked(choice, choice.template.conditions, np.arange(len(at)))
        yield choice, at[rows]
        gains[rows] = 0
        search.barred.add(choice.template)
        search.forget()
