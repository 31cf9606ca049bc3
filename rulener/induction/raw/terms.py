"""Rules for labels whose names are often written in small letters: diseases, drugs, genes, dishes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from rulener.induction.definitions import Let, WordList
from rulener.induction.drafting import Drafter
from rulener.induction.instances import NONE, Array
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.raw.candidates import read_instances
from rulener.induction.raw.learning import learn_rules
from rulener.induction.raw.modifiers import head_words, other_words
from rulener.induction.raw.running_text import RunningText
from rulener.induction.raw.short_forms import SHORT_FORM, find_short_forms
from rulener.induction.raw.term_words import Vocabulary, as_listed
from rulener.induction.settings import Settings
from rulener.induction.trials import Trials
from rulener.language.syntax import quote
from rulener.progress import tracked

PRECISION = 0.5
_SMALL = 0.15  # the share of a label's different names that start or end in a small word, from which they are terms
_CODES = 0.25  # the share that are codes and no abbreviations, as BRCA1 is, from which more such codes are looked for
_DICTIONARY = 1000  # entries in small letters, from which a pack's list is taken for one of ordinary words
_FUNCTION_WORDS = 40


def term_labels(text: RunningText, labels: Iterable[str]) -> list[str]:
    names: dict[str, dict[str, bool]] = defaultdict(dict)
    for first, after, label, is_sure in text.mentions:
        if is_sure:
            is_small = text.is_lower_case(after - 1) and (
                text.is_lower_case(first) or not text.touches_previous(after - 1)
            )
            names[label][text.text_of(first, after)] = is_small
    return [label for label in labels if sum(names[label].values()) > _SMALL * len(names[label])]


class TermLearner:
    def __init__(
        self, text: RunningText, labels: Sequence[str], trials: Trials, drafter: Drafter, settings: Settings
    ) -> None:
        self.text, self.labels, self.trials, self.drafter, self.settings = text, labels, trials, drafter, settings
        self.proposal, self.prefix = trials.empty, trials.empty.prefix
        self.threshold = settings.min_precision or PRECISION
        self.known: dict[str, dict[str, list[str]]] = {label: {} for label in labels}
        """The words of each name that the seed found."""
        for first, after, label, _ in text.mentions:
            if label in self.known:
                self.known[label][text.text_of(first, after)] = list(map(as_listed, text.forms[first:after]))
        self.heads = head_words({label: names.values() for label, names in self.known.items()})
        edges = {word for own in self.known.values() for name in own.values() for word in (name[0], name[-1])}
        commonest = (word for word, _ in text.counts.most_common() if word.isalpha() and word not in edges)
        self.function_words = set(islice(commonest, _FUNCTION_WORDS))
        self.dictionaries = {
            name: set(one.names)
            for name, one in self.proposal.seed.rules.lists.items()
            if one.pack and not one.memories and sum(map(str.islower, one.names)) >= _DICTIONARY
        }
        self.vocabulary = Vocabulary(text, self.function_words, self.dictionaries)
        self.short_forms = list(find_short_forms(text))
        self.any_term = " | ".join(f"<{label}>" for label in labels)
        self.plural = f"suffixes @{self.prefix}plural"

    def learn(self) -> list[ProposedRule]:
        each_label = tracked(self.labels, "Weighing the words", len(self.labels), self.trials.progress)
        soft_labels = np.column_stack([self._soft_labels(label) for label in each_label])
        soft_labels /= soft_labels.sum(axis=1, keepdims=True).clip(min=1)
        self._define()
        is_rare = (self.vocabulary.spread == 1) & (soft_labels.max(axis=1) >= self.threshold)
        seeds = {name[-1] for own in self.known.values() for name in own.values()}
        self.trials.rare |= {word for word in compress(self.vocabulary.words, is_rare) if word.islower()} - seeds
        rules = self.drafter.listed(map(self._variants, self.labels))
        learned = list(self._learned(rules, soft_labels))
        for label, own in zip(self.labels, soft_labels.T, strict=True):
            words = {
                word
                for word, soft_label in zip(self.vocabulary.words, own, strict=True)
                if soft_label >= self.threshold
            }
            rules += self.drafter.listed([*self._lists(label, words), *self._patterns(label, words)])
        return rules + learned

    def _soft_labels(self, label: str) -> Array:
        """Words and codes are judged apart, as they are spelt nothing alike."""
        names, vocabulary = self.known[label], self.vocabulary
        single = {name[0] for name in names.values() if len(name) == 1}
        is_word = np.array([word.islower() and word[-1].isalpha() for word in vocabulary.words], bool)
        words = {word for word in single | self.heads[label] if word.islower() and word[-1].isalpha()}
        codes = single - words - {short.text for short in self.short_forms}
        soft_labels = vocabulary.soft_labels(words) * is_word
        if len(codes) >= _CODES * len(names):
            soft_labels += vocabulary.soft_labels(codes) * ~is_word
        return np.asarray(soft_labels)

    def _define(self) -> None:
        prefix, vocabulary = self.prefix, self.vocabulary
        # Words of one document stay off the list, so that they can stand for the unknown words of new text.
        judged = {word.lower() for word, spread in zip(vocabulary.words, vocabulary.spread, strict=True) if spread > 1}
        unwanted = [r"/.+-\p{Ll}{4,}/", f"@{prefix}judged_word", *(f"@{name}" for name in self.dictionaries)]
        self.proposal.define(
            WordList(f"{prefix}plural", [vocabulary.commonest_ending] if vocabulary.commonest_ending else []),
            WordList(
                f"{prefix}judged_word",
                sorted(judged | self.function_words),
                "ignore case",
                "The words of the corpus. Those that were taken for terms are on the lists of names too.",
            ),
            Let(
                f"{prefix}term",
                f"[Word & /.{{3,}}/ & !({' | '.join([*unwanted, self.any_term])})]",
                "A word that nothing is known of.",
            ),
        )

    def _rule(
        self, label: str, name: str, stage: Stage, pattern: str, words: Iterable[str] = (), options: str = ""
    ) -> ProposedRule:
        """`@words` in the pattern stands for the rule's list. The priority lets a term replace a pack's guess."""
        family, name = f"{name.replace('_', ' ')} of {label}", f"{label.lower()}_{name}"
        pattern = pattern.replace("@words", f"@{name}")
        return ProposedRule(
            name, label, stage, pattern, sorted(words), family, precision=None, options=options, priority=1
        )

    def _listing(self, label: str, name: str, words: Iterable[str], options: str) -> ProposedRule:
        return self._rule(label, name, Stage.NAMES, f"(?! {self.any_term}) {label}(@words)", words, options)

    def _variants(self, label: str) -> ProposedRule:
        """The seed's names in another case or number, or as a piece of a hyphenated word."""
        names = {name for name, words in self.known[label].items() if len(name) > 3 and words[-1].islower()}
        singulars = {name.removesuffix(self.vocabulary.commonest_ending) for name in names}
        names |= {name for name in singulars if len(name) > 3 and name.split()[-1] in self.text.counts}
        return self._listing(label, "variants", names, f"ignore case pieces {self.plural}")

    def _learned(self, earlier: list[ProposedRule], soft_labels: Array) -> Iterator[ProposedRule]:
        """Endings, cue words and coordination, for the words that are on no list."""
        trials = self.trials
        texts = tracked(trials.sample, "Finding unknown words", len(trials.sample), trials.progress)
        instances = read_instances(self.proposal.with_rules(earlier), texts, "term")
        by_word = np.zeros((len(soft_labels) + 1, instances.classes))  # the last row is for what is no word
        by_word[:-1, list(map(instances.labels.index, self.labels))] = soft_labels
        numbers = {word: number for number, word in enumerate(self.vocabulary.words)}
        trials.verdicts.setdefault(1, {}).update(
            (word, row) for word, row in zip(numbers, by_word[:-1], strict=True) if row.max() >= 0.5
        )
        words = np.array([numbers.get(as_listed(name), -1) for name in instances.names])[instances.name]
        rows = by_word[words] * (instances.label == NONE)[:, None]
        for rule in learn_rules(
            instances, rows, self.labels, self.threshold, self.settings.runs, trials.progress, "term"
        ):
            # Terms must stand before the phases that make them longer.
            drafts = self.drafter.learned(replace(rule, band=0), instances.labels[rule.template.label], 1)
            yield from (replace(draft, priority=1, precision=None) for draft in drafts)

    def _lists(self, label: str, believed: set[str]) -> Iterator[ProposedRule]:
        text, known, heads = self.text, self.known[label], self.heads[label]
        lasts = believed | {name[-1] for name in known.values()}
        bare_heads = heads | {head + self.vocabulary.commonest_ending for head in heads}
        names = {word for word in believed - bare_heads if word.islower() and word not in known}
        codes = {word for word in {*believed, *known} if word[1:] != word[1:].lower() or word[-1].isdigit()}
        for short, first, after in self.short_forms:
            if heads or after - first == 1:
                codes.update([short] if as_listed(text.forms[after - 1]) in lasts else ())
                names.update([text.text_of(first, after)] if short in known else ())
        yield self._listing(label, "names", names - codes, f"ignore case pieces {self.plural}")
        yield self._listing(label, "acronyms", (code for code in codes if len(code) > 2), "pieces")

    def _patterns(self, label: str, believed: set[str]) -> Iterator[ProposedRule]:
        numbered = (words for words in self.known[label].values() if len(words) > 1 and any(map(str.isdigit, words)))
        if frames := {" ".join("Number" if word.isdigit() else f"{quote(word)}i" for word in one) for one in numbered}:
            yield self._rule(label, "other_numbers", Stage.PHRASES, f"{label}({' | '.join(sorted(frames))})")
        if heads := self.heads[label]:
            name = f"{self.prefix}{label.lower()}_modifier"
            modifiers = {word.lower() for words in self.known[label].values() for word in words[:-1]}
            others = other_words(self.text, heads | believed, modifiers, self.function_words)
            self.proposal.define(
                WordList(f"not_{name}", others, "ignore case", "Words that are no part of a term that follows them."),
                Let(name, f"""{self.any_term} | (Word ~ "-" ~)* [Word & !@not_{name}] (~ "'" ~ /.{{1,2}}/)?"""),
            )
            pattern = f"{label}({name}{{1,3}} (@words | <{label}> (?<! Upper)))"
            yield self._rule(label, "phrases", Stage.PHRASES, pattern, heads, f"ignore case {self.plural}")
        yield self._rule(label, "in_brackets", Stage.BRACKETS, f'<{label}> "(" {label}(/{SHORT_FORM}/) (")" | ";")')
        again = self._rule(label, "again", Stage.MEMORY, f"(?! {self.any_term}) {label}(@words)", options="pieces")
        yield replace(again, family=f"seen {label}")
