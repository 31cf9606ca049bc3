"""From a labelled corpus to rules: the seed's faults go, known names are listed, and phases mend what is left."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from rulener.induction.conditions import WITHIN
from rulener.induction.definitions import WordList
from rulener.induction.drafting import Drafter
from rulener.induction.instances import FOLDS, NONE
from rulener.induction.labelled import patterns, seed_faults
from rulener.induction.labelled.error_driven import Aim, PhaseLearner, Step
from rulener.induction.labelled.held_out import Versions, versions
from rulener.induction.labelled.known_names import KnownNames, Listing, mentions
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.pool import SpanPool, TokenTests
from rulener.induction.labelled.shapes import PartKind, Shapes, SpanShape
from rulener.induction.labelled.token_table import Finds, TokenTable
from rulener.induction.labelled.word_classes import WordClasses
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.pruning import broken_examples
from rulener.induction.rule_writer import unused
from rulener.induction.settings import Settings
from rulener.induction.texts import CorpusText, is_label
from rulener.language.syntax import ANY_LABEL
from rulener.progress import Progress

MOST_RULES = 60  # of the first round; each later one may add half as many
# A rule cannot take an entity away, so the surer rules go first. Each phase has its share of the rules that are left.
_PHASES = ((Stage.CONTEXT, 0.6, 0.4), (Stage.MEMORY, 0.5, 0.4), (Stage.GUESS, 0.0, 0.6), (Stage.ECHO, 0.0, 1.0))
_WITH_MEMORY = (Stage.MEMORY, Stage.ECHO)
_THRESHOLD = 0.36  # new text is harder than held-out text, so this is half of a modest F1
_FEWEST_LEARNED = 20  # rules, however many labels have a list


class LabelLearner:
    """`proposal` gets the shared lists, `rules` the rules, and `held_out` the versions of each rule's own list."""

    def __init__(
        self, empty: Proposal, texts: Sequence[CorpusText], drafter: Drafter, settings: Settings, progress: Progress
    ) -> None:
        self.proposal, self.texts = replace(empty, definitions=dict(empty.definitions)), texts
        self.drafter, self.settings, self.progress = drafter, settings, progress
        self.rules: list[ProposedRule] = []
        self.held_out: dict[str, Versions] = {}
        self.unreachable: list[str] = []
        """The names that start or end within a word."""
        self._families: set[str] = set()
        seed = empty.seed.rules
        self._taken = {*seed.lists, *seed.macros, *(one.name for one in empty.built_in)}

    def learn(self, labels: Sequence[str], left_out: Collection[str] = ()) -> None:
        """`left_out` are rules of packs to do without in any case."""
        self.table = table = TokenTable(self.proposal.seed, self.texts, self.settings.pos, self.progress)
        self._titles, self.unreachable = list(table.labels), table.unreachable
        self._labels = [table.labels[label] for label in labels if NONE < table.labels.get(label, NONE) < table.scored]
        if not self._labels:
            return
        self._vetoed = np.zeros((len(table.labels), len(table)), bool)
        seed = self._without_false_names(self._without_harmful_rules(set(left_out)))
        markup = self._with_vetoes(seed, self._known_names(seed))
        for number in range(1, self.settings.rounds + 1):
            start = len(self._families)
            room = max(MOST_RULES - start, _FEWEST_LEARNED) if number == 1 else MOST_RULES // 2
            for stage, threshold, share in _PHASES:
                most = round(share * (room - len(self._families) + start))
                markup = self._phase(markup, stage, number, self._aim(markup, threshold, most))
            if len(self._families) == start:
                break

    def list_names(self, labels: Sequence[str], left_out: Collection[str]) -> None:
        """Only a list for each label, in which every name has its commonest label."""
        self.proposal = replace(self.proposal, left_out=frozenset(left_out))
        counted, lists = mentions(self.texts), {label: [list[str]() for _ in range(FOLDS + 1)] for label in labels}
        for without in range(FOLDS + 1):
            votes = defaultdict[str, Counter[str]](Counter)
            for (name, label, fold), count in counted.items():
                if fold != without and label in lists:
                    votes[name][label] += count
            for name in sorted(votes):
                lists[votes[name].most_common(1)[0][0]][without].append(name)
        for label, names in lists.items():
            self._add_names(label, Listing(names))

    def _name(self, name: str) -> str:
        self.drafter.taken.add(name := unused(self.proposal.prefix + name, self._taken))
        return name

    def _aim(self, markup: Markup, threshold: float = 0.0, most_rules: int = 0) -> Aim:
        """A rule raises F1 if its precision is above half of that F1, which the rule itself will raise a little."""
        precision = self.settings.min_precision or 0
        threshold = max(threshold, precision or min(_THRESHOLD, max(0.25, markup.counts().f1 / 2 + 0.03)))
        # Each rule makes the file longer to read and slower to run, so late ones must be worth more.
        least_gain = max(2.0, len(self.table.gold.first) / 8000) * max(1, len(self._families) / 20)
        return Aim(threshold, least_gain, precision, most_rules, -(-self.settings.runs // Settings.runs))

    def _after_vetoes(self) -> Finds:
        """What the seed finds now: where one of its rules is stopped, another may step in."""
        return self.table.finds_of(self.proposal.with_rules([rule for rule in self.rules if rule.is_veto]).engine())

    def _without_harmful_rules(self, wanted: set[str]) -> Finds:
        """Another rule may find what one that is left out found, so this is tried out and repeated."""
        table, finds, broken = self.table, self.table.seed_finds, broken_examples(self.proposal.seed)
        for _ in range(3):
            if not (harmful := wanted or seed_faults.harmful_rules(table, finds, _THRESHOLD)):
                break
            proposal = replace(self.proposal, left_out=self.proposal.left_out | harmful)
            if len(broken_examples(engine := proposal.seed_engine())) > len(broken):
                break
            others = table.finds_of(engine)
            before, after = (seed_faults.worth(table, one, _THRESHOLD).sum() for one in (finds, others))
            if not wanted and after <= before:
                break
            self.proposal, finds, wanted = proposal, others, set()
        return finds

    def _without_false_names(self, finds: Finds) -> Markup:
        if not self.settings.labels and (
            found := seed_faults.false_names(self.table, finds, self._aim(Markup.of(self.table, finds)))
        ):
            pattern, self._vetoed[:] = f"{ANY_LABEL}(@not_names)", found.tokens
            rule = ProposedRule("not_names", ANY_LABEL, Stage.MAIN, pattern, found.names[-1], "not names")
            self._add(replace(rule, options="", is_veto=True), found.names)
            finds = self._after_vetoes()
        return Markup.of(self.table, finds)

    def _known_names(self, seed: Markup) -> Markup:
        table, threshold = self.table, max(0.5, self.settings.min_precision or 0)
        known = KnownNames(seed, self._labels, threshold, self._name("endings"))
        self._listings, endings = known.listings, known.inflection
        self.proposal.define(WordList(endings.name, endings.written(), "", "The endings of names; a>b is b for a."))
        for label, listing in known.listings.items():
            self._add_names(self._titles[label], listing)
        is_inflected = any(listing.endings for listing in known.listings.values())
        every = [label for label in range(1, table.scored) if is_label(self._titles[label])]
        rejected = self.drafter.decisions.rejected_cues
        self._classes = WordClasses(table, every, endings if is_inflected else None, self._name, rejected)
        self._features = TokenTests(self._classes)
        self.proposal.define(*self._classes.definitions)
        return Markup.of(table, known.finds)

    def _with_vetoes(self, seed: Markup, names: Markup) -> Markup:
        """The entities after the lists, and after the vetoes that guard both those and the seed."""

        def listed() -> Markup:
            first, after, _ = names.spans
            is_vetoed = self._vetoed[names.label, first] & (after - first == 1)
            return seed.under(names.take(seed.allows(names.spans) & ~is_vetoed))

        markup, nothing = listed(), seed.take(np.zeros(0, int))
        self._features.see(nothing)
        pool, count = SpanPool(self._features, SpanShape((Shapes(self._classes, nothing).token,))), len(self.rules)
        for label in self._labels:
            self.progress("Learning vetoes", self._labels.index(label), len(self._labels))
            for step, tokens in seed_faults.vetoes(pool, markup, label, self._aim(markup)):
                self._vetoed[label, tokens] = True
                self._write(step, Stage.MAIN, 1, is_veto=True)
        if len(self.rules) > count and len(seed.label):
            seed = Markup.of(self.table, self._after_vetoes())
        return listed()

    def _phase(self, before: Markup, stage: Stage, number: int, aim: Aim) -> Markup:
        self._features.see(before)
        shapes = Shapes(self._classes, before).all(self._labels, stage in _WITH_MEMORY)
        phase = PhaseLearner(before, aim, self._vetoed, partial(self._is_new, stage, number))
        for done in phase.learn([SpanPool(self._features, shape) for shape in shapes], self._labels):
            self.progress(f"Learning {stage} rules{f', round {number}' * (number > 1)}", done, aim.most_rules)
        for step in reversed(phase.steps):
            self._write(step, stage, number)
        return phase.markup

    def _is_new(self, stage: Stage, number: int, step: Step) -> bool:
        """Decisions know a rule by its key, so no two may share one."""
        key = self._draft(step, stage, number, is_veto=False).key
        is_new = key not in self._families
        self._families.add(key)
        return is_new

    def _draft(self, step: Step, stage: Stage, number: int, *, is_veto: bool) -> ProposedRule:
        label, slot, part = self._titles[step.label], step.choice.template.slot, step.pool.shape.parts[0]
        family = "veto " * is_veto + patterns.pattern(step, label, f"{{{slot and slot.kind}}}")
        rule = ProposedRule("", label, stage, "", [], family, number, step.choice.precision, is_veto=is_veto)
        if part.kind is PartKind.SEEN:
            listing = self._listings[step.label]
            return replace(rule, family=part.pattern, options=replace(listing, ignores_case=False).options)
        return replace(rule, options="prefixes any" if slot and slot.kind != "word" else None)

    def _write(self, step: Step, stage: Stage, number: int, *, is_veto: bool = False) -> None:
        draft, choice = self._draft(step, stage, number, is_veto=is_veto), step.choice
        listed: list[str] = []
        if (slot := choice.template.slot) and choice.words is not None and choice.is_listed is not None:
            words = [step.pool.words(slot)[word] for word in choice.words]
            self.held_out[draft.key] = versions(words, choice.is_listed)
            is_cue = not (slot.position in WITHIN or choice.are_exceptions or is_veto)
            unwanted = (
                self.drafter.decisions.rejected_cues(draft.label, slot.position.name.lower()) if is_cue else set()
            )
            if not (listed := [word for word in compress(words, choice.is_listed[-1]) if word not in unwanted]):
                return

        def write(words: list[str]) -> ProposedRule:
            name = patterns.telling_name(step, "not " * is_veto + draft.label, words, self.proposal.prefix)
            name = unused(name, self.drafter.taken)
            own = patterns.filler(step, sorted(words), name)
            return replace(draft, name=name, words=sorted(words), pattern=patterns.pattern(step, draft.label, own))

        self._families.add(draft.key)
        self.rules += self.drafter.drafted(replace(draft, words=listed), write)

    def _add_names(self, label: str, listing: Listing) -> None:
        name, priority = f"{label.lower()}_names", int(bool(self.proposal.seed.rules.labels))
        rule = ProposedRule(name, label, Stage.NAMES, f"{label}(@{name})", listing.names[-1], f"names of {label}")
        if rule.words:
            self._add(replace(rule, options=listing.options, priority=priority), listing.names)

    def _add(self, rule: ProposedRule, held_out: Versions) -> None:
        self._families.add(rule.key)
        self.held_out[rule.key] = held_out
        self.rules += self.drafter.listed([rule])
