"""From labels to rules: the seed's faults go, known names are listed, and phases mend what is left."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, islice

import numpy as np

from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.search import seed_faults
from rulener.induction.search.markup import Markup
from rulener.induction.search.name_lists import Listing, NameLists
from rulener.induction.search.phase import PhaseLearner
from rulener.induction.search.pool import SpanPool, TokenFeatures
from rulener.induction.search.pruning import Learned, Pruner
from rulener.induction.search.rules import Objective, ScoredRule, Template
from rulener.induction.search.shapes import MEMORIES, PartKind, ShapePart, shapes
from rulener.induction.search.word_classes import WordClasses
from rulener.induction.settings import RULES, Settings
from rulener.induction.table import Finds, TokenTable
from rulener.induction.writing import patterns
from rulener.induction.writing.definitions import WordList, unused
from rulener.labels import Kind, kind_of
from rulener.progress import tracked

_CANDIDATES = 60  # rules that are learned, if the budget is less, to choose the best from
# A rule cannot take an entity away, so the surer rules go first. For each phase: how many times the usual precision its
# rules need, and its share of the rules that are left.
_PHASES = ((Stage.CONTEXT, 1.6, 0.4), (Stage.MEMORY, 1.3, 0.4), (Stage.GUESS, 1.0, 0.6), (Stage.ECHO, 1.0, 1.0))
_PHASE_OF_TERMS = ((Stage.CONTEXT, 1.0, 1.0),)  # they must stand before the phases that make them longer
_WITH_MEMORY = (Stage.MEMORY, Stage.ECHO)
_NEW_TEXT = 0.85  # of the F1 on held-out text is to be expected on other text, which has more new names
_LEAST_PRECISION = 0.15  # for the start, when there is no F1 to go by
_HARMFUL = 1 / 3  # a pack's rule that is right less often lowers even a modest F1
_SAFE = 0.2  # how far a guessed name must pass the threshold, to be listed
_WORTH_READING = 0.005  # of the corpus's names, shared out over the budget, is the least that a rule must add
_OUTSIDE = 0.1  # with fewer of the words outside names, nothing shows a rule what to leave alone


class RuleLearner:
    """Call one of `learn`, `correct` and `list_names`, and then `proposal`.

    `threshold` is the precision that a rule needs by soft labels, and None for gold.
    """

    def __init__(
        self, table: TokenTable, empty: Proposal, labels: Sequence[str], settings: Settings, threshold: float | None
    ) -> None:
        self.table, self.empty, self.settings = table, replace(empty, definitions=dict(empty.definitions)), settings
        self.labels, self._threshold = list(map(table.labels.index, labels)), threshold
        self._fixed, self._are_terms = list(empty.rules), bool(empty.rules)
        self._vetoes: list[ScoredRule] = []
        self._selected: list[list[Learned]] = [[]]
        self._listings: dict[int, Listing] = {}
        self._vetoed = np.zeros((len(table.labels), len(table)), bool)
        self._taken = set(empty.taken)
        self.budget = settings.budget(len(labels))

    def learn(self, switched_off: Collection[str] = (), kept: Collection[str] = ()) -> None:
        """The rules of packs that are `switched_off` go in any case, and those that are `kept` in none."""
        finds = self._without_harmful_rules(set(switched_off).difference(kept), kept)
        if self._threshold is None:
            finds = self._without_false_names(finds, self._objective(Markup.of(self.table, finds)))
        self._mend(Markup.of(self.table, finds), self.labels, is_cautious=False)

    def correct(self) -> None:
        """Keeps the seed's finds but for the very names that were corrected. Only new labels get rules."""
        seed = Markup.of(self.table, self._without_false_names(self.table.seed_finds, None))
        new = [label for label in self.labels if self.table.labels[label] not in self.empty.seed.rules.labels]
        self._mend(seed, new, is_cautious=True)

    def list_names(self, switched_off: Collection[str]) -> None:
        self._fixed += [patterns.switch_off(switched_off, self.empty.seed.rules)] if switched_off else []
        self._mend(Markup.of(self.table, self._seed_finds()), (), is_cautious=True)

    def proposal(self) -> Proposal:
        return next(
            self._written(learned)
            for learned in self._selections()
            if self._size(learned) <= self.budget or not learned
        )

    def proposals(self) -> Iterator[tuple[int, Proposal]]:
        """With ever fewer rules, and how many."""
        return ((self._size(learned), self._written(learned)) for learned in self._selections())

    def _size(self, learned: list[Learned]) -> int:
        return len(learned) + len(self._vetoes) + sum(rule.is_in_budget for rule in self._fixed)

    def _selections(self) -> Iterator[list[Learned]]:
        """Each has a third fewer rules than the last, or as many as the budget allows."""
        for number in count():
            if number == len(self._selected):
                size = self._size(last := self._selected[-1])
                wanted = max(size * 2 // 3, self.budget * (size > self.budget))
                self._selected.append(self._pruner.pruned(last, wanted - self._size([])))
            yield self._selected[number]
            if not self._selected[number]:
                return

    def _name(self, name: str) -> str:
        return unused([name], self._taken)

    def _objective(self, markup: Markup, strictness: float = 1.0) -> Objective:
        """A rule raises F1 if its precision is above half of that F1."""
        precision = self.settings.min_precision or 0
        usual = self._threshold or precision or max(_LEAST_PRECISION, _NEW_TEXT * markup.f1() / 2)
        threshold = max(usual, min(strictness * usual, 2 / 3))  # twice as often right as wrong is sure enough
        return Objective(threshold, 1 if self._threshold is None else 1 - usual, precision)  # one name

    def _seed_finds(self, *more: ProposedRule) -> Finds:
        """What the seed finds now: where one of its rules is stopped, another may step in."""
        rules = (*self._fixed, *self._written_vetoes(set(self._taken)), *more)
        return self.table.finds(self.empty.with_rules([one for one in rules if one.stage is Stage.MAIN]).engine())

    def _without_harmful_rules(self, unwanted: set[str], kept: Collection[str]) -> Finds:
        """Another rule may find what one that is switched off found, so this is tried out and repeated."""
        table, finds, rules = self.table, self.table.seed_finds, self.empty.seed.rules
        if unwanted:
            self._fixed.append(patterns.switch_off(unwanted, rules))
            finds = self._seed_finds()
        while harmful := seed_faults.harmful_rules(table, finds, _HARMFUL).difference(kept):
            if self._threshold is not None:  # soft labels say nothing against the seed's sure finds
                harmful = {name for name in harmful if rules.rules[name].phase in rules.tentative_phases}
            if not (proposed := [patterns.switch_off([name], rules) for name in sorted(harmful)]):
                break
            others = self._seed_finds(*proposed)
            if seed_faults.worth(table, others, _HARMFUL).sum() <= seed_faults.worth(table, finds, _HARMFUL).sum():
                break
            self._fixed, finds = self._fixed + proposed, others
        return finds

    def _without_false_names(self, finds: Finds, objective: Objective | None) -> Finds:
        if self.settings.labels or not (found := seed_faults.false_names(self.table, finds, objective)):
            return finds
        self._fixed.append(patterns.false_names(self._name("not_names"), found.names))
        self._vetoed[:] = found.tokens
        return self._seed_finds()

    def _list(self, listings: dict[int, Listing]) -> None:
        self._listings, has_seed = listings, bool(self.empty.seed.rules.labels)
        for label, listing in listings.items():
            if listing.names[-1]:
                title = self.table.labels[label]
                rule = patterns.names(
                    self._name(f"{title.lower().removesuffix('_name')}_names"),
                    title,
                    listing.names,
                    self._threshold is None,
                )
                self._fixed.append(replace(rule, options=listing.options, priority=int(has_seed)))

    def _mend(self, seed: Markup, labels: Sequence[int], *, is_cautious: bool) -> None:
        table, is_gold = self.table, self._threshold is None
        if not self.labels:
            return
        # A marked name is worth listing, and one that is guessed at only if it recurs and the guess is a safe one.
        threshold = max(0.5, self.settings.min_precision or 0) if is_gold else min((self._threshold or 0) + _SAFE, 0.85)
        known = NameLists(seed, self.labels, threshold, 1 if is_gold or self._are_terms else 2, self._name("endings"))
        self._list(known.listings)
        endings = known.inflection if any(listing.endings for listing in known.listings.values()) else None
        if endings:
            comment = 'The endings that names take: "s" is added, and "a>e" takes the place of a final a.'
            self.empty.define(WordList(endings.name, endings.endings, "", comment))
        if not labels or np.sum(table.mention[table.is_word] == 0) < _OUTSIDE * np.sum(table.is_word):
            return
        self._classes = classes = WordClasses(table, endings, self._name, self.empty.macro, is_gold)
        self.empty.define(*classes.definitions)
        if classes.has_capitals and not is_gold:
            known.finds = self._apart(known.finds, classes)
            for person in (title for x in labels if kind_of(title := table.labels[x]) is Kind.PERSON):
                self._fixed += patterns.memories(person, classes, self.empty.macro, self._taken)
        first_markup = markup = self._with_vetoes(seed, known.finds, labels if is_gold and not is_cautious else ())
        remembered = {rule.label for rule in self._fixed if rule.is_memory}
        taking = {PartKind.ENTITY, PartKind.JOINED} if is_cautious else set()
        every = [
            shape
            for shape in shapes(classes, labels, not is_gold)
            if taking.isdisjoint(part.kind for part in shape)
            if not (shape[0].kind in MEMORIES and table.labels[shape[0].label] in remembered)
        ]
        first, recurring = PhaseLearner(self._classes, markup, self._objective(markup), self._vetoed), {}
        for label in tracked(labels, "Learning with RIPPER", len(labels), table.progress):
            recurring[label] = first.recurring(label, self.settings.runs)
        learned: list[Learned] = []
        taken, most = set[Template](), max(_CANDIDATES, self.budget)
        for number in range(1, 1 + (self.settings.rounds if is_gold else 1)):
            start = len(learned)
            for stage, strictness, share in _PHASES if classes.has_capitals or is_gold else _PHASE_OF_TERMS:
                phase = PhaseLearner(self._classes, markup, self._objective(markup, strictness), self._vetoed)
                phase.known = recurring
                own = [shape for shape in every if stage in _WITH_MEMORY or shape[0].kind not in MEMORIES]
                room = round(share * (most - len(learned) + start))
                for done in phase.learn(own, labels, room, taken):
                    table.progress(f"Learning {stage} rules{f', round {number}' * (number > 1)}", done, room)
                learned += [Learned(rule, stage, number) for rule in phase.rules]
                markup = phase.markup
            if len(learned) == start:
                break
        objective = self._objective(markup)
        least = _WORTH_READING * len(table.marked.start) / max(self.budget, RULES) * is_gold
        self._pruner = Pruner(classes, first_markup, self._vetoed, objective, max(least, objective.least_gain))
        self._selected = [self._pruner.pruned(learned, len(learned))]

    def _apart(self, finds: Markup, classes: WordClasses) -> Markup:
        """Raw text says nothing of a name beside another capital, so its lists leave that alone."""
        word, apart = classes.name_word, self.empty.macro("apart")
        for at, rule in enumerate(self._fixed):
            if rule.stage is Stage.NAMES and rule.held_out:
                self._fixed[at] = rule.changed(pattern=f"{rule.label}({apart}(@{rule.name}, {word.pattern}))")
        return finds.take(~classes.holds[word][finds.spans.first - 1] & ~classes.holds[word][finds.spans.after])

    def _with_vetoes(self, seed: Markup, names: Markup, labels: Sequence[int]) -> Markup:
        """The entities after the lists, and after the vetoes that guard both those and the seed."""

        def listed() -> Markup:
            first, after, _ = names.spans
            is_vetoed = self._vetoed[names.label, first] & (after - first == 1)
            return seed.under(names.take(seed.allows(names.spans) & ~is_vetoed))

        if not (labels and len(seed.label)):
            return listed()
        self.table.progress("Learning vetoes", 0, None)
        features = TokenFeatures(self._classes, seed.take(np.zeros(0, int)))  # vetoes run first, and see no entities
        pool, markup = SpanPool(features, (ShapePart(PartKind.TOKEN),)), listed()
        most, objective = self.budget // 4, self._objective(markup)  # the rest of the budget is for finding names
        found = [one for label in labels for one in islice(seed_faults.vetoes(pool, markup, label, objective), most)]
        for rule, tokens in sorted(found, key=lambda one: -one[0].score)[:most]:
            self._vetoed[rule.template.label, tokens] = True
            self._vetoes.append(rule)
        if self._vetoes:
            seed = Markup.of(self.table, self._seed_finds())
        return listed()

    def _written(self, learned: list[Learned]) -> Proposal:
        taken = set(self._taken)
        rules = [*self._fixed, *self._written_vetoes(taken)]
        for _, own in groupby(learned, lambda one: one[1:]):
            for rule, stage, number in reversed(list(own)):  # of equal matches, the earlier rule's wins
                options = replace(self._listings[rule.template.label], ignores_case=False).options
                written = patterns.RuleWriter(rule, self._classes, self.empty.macro).written(stage, taken, options)
                rules.append(replace(written, round=number))
        return self.empty.with_rules(rules)

    def _written_vetoes(self, taken: set[str]) -> list[ProposedRule]:
        writers = (patterns.RuleWriter(rule, self._classes, self.empty.macro) for rule in self._vetoes)
        return [writer.written(Stage.MAIN, taken) for writer in writers]
