"""Labels whose names are often written in small letters: diseases, drugs, genes, dishes.

The words that are spelt and used like the seed's are terms too, and the search learns from those.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from math import inf

import numpy as np

from rulener.engine import Engine
from rulener.induction.labels.names import MOST_BELIEVED
from rulener.induction.labels.running_text import RunningText
from rulener.induction.labels.short_forms import find_short_forms
from rulener.induction.labels.term_words import Vocabulary, as_listed
from rulener.induction.proposal import WORDS, Proposal, ProposedRule, Stage
from rulener.induction.table import Array, Labels
from rulener.induction.writing.definitions import WordList, unused
from rulener.language.resolve import Source
from rulener.language.syntax import quote
from rulener.progress import tracked

_SMALL = 0.15  # the share of a label's different names that end in a small word, from which they are terms
_CODES = 0.25  # the share that are codes and no abbreviations, as BRCA1 is, from which more such codes are looked for
_PHRASES = 0.15  # the share that have a common head word, from which terms are built of modifiers and a head
_CLOSING = 0.3  # a word that ends a phrase more often than this is a verb, a preposition or a head word itself
_GENERAL, _BEFORE_HEADS = 8, 0.08  # a word that is this frequent, and as seldom before a head, suits any noun

Names = Mapping[str, list[str]]
"""The words of each name that the seed found."""


def _names(text: RunningText, label: str) -> Names:
    own = (one for one in text.mentions if one.label == label and one.is_sure)
    return {text.text_of(first, after): list(map(as_listed, text.forms[first:after])) for first, after, *_ in own}


def are_terms(text: RunningText, label: str) -> bool:
    """A small word after a hyphen may be the ending of a name."""
    names = _names(text, label)
    return sum(name.split()[-1][0].islower() for name in names) > _SMALL * len(names)


class TermLabeller:
    """`labels` are the seed's terms in the corpus, and the words that are like them."""

    def __init__(self, text: RunningText, labels: Sequence[str], threshold: float) -> None:
        self.text, self.known = text, {label: _names(text, label) for label in labels}
        self._heads, self._short_forms = _head_words(self.known), list(find_short_forms(text))
        edges = {word for names in self.known.values() for name in names.values() for word in (name[0], name[-1])}
        self._function_words = set(text.table.function_words) - edges
        vocabulary, defined = Vocabulary(text, self._function_words), {short.text for short in self._short_forms}
        each_label = tracked(labels, "Weighing the words", len(labels), text.table.progress)
        probability = np.array([_probability(vocabulary, self.known[x], self._heads[x], defined) for x in each_label])
        is_believed = probability / probability.sum(axis=0).clip(min=1) >= max(0.5, threshold)
        self._believed = {x: set(compress(vocabulary.words, own)) for x, own in zip(labels, is_believed, strict=True)}
        self._plural = vocabulary.commonest_ending

    def labels(self) -> Labels:
        table, rules, lists = self.text.table, ["list plural = given"], {"plural": [self._plural] * bool(self._plural)}
        for x, label in enumerate(self.known):
            lists[f"word_{x}"], lists[f"code_{x}"] = map(sorted, self._entries(label))
            rules.append(f"list word_{x} = given ignore case pieces suffixes @plural list code_{x} = given pieces")
            rules.append(f"rule term_{x}: {label}(@word_{x} | @code_{x})")
        finds = table.finds(Engine(Source("\n".join(rules), lists=lists), table.seed.hard_lines), "Finding terms")
        is_sure = np.isin(finds.start << 32 | finds.end, table.seed_finds.start << 32 | table.seed_finds.end)
        certainty = np.where(is_sure, 1, MOST_BELIEVED)[:, None]
        return Labels(finds.start, finds.end, (np.eye(len(table.labels))[finds.label] * certainty).astype(np.float32))

    def _entries(self, label: str) -> tuple[set[str], set[str]]:
        """The terms that match in any letter case and number, and those that match only as they are spelt."""
        text, names, heads, believed = self.text, self.known[label], self._heads[label], self._believed[label]
        words = self._variants(label)
        words |= {word for word in believed - heads - {head + self._plural for head in heads} if word.islower()}
        codes = {word for word in believed if word[1:] != word[1:].lower() or word[-1].isdigit()}
        lasts = believed | {name[-1] for name in names.values()}
        for short, first, after in self._short_forms:
            if heads or after - first == 1:
                codes.update([short] if as_listed(text.forms[after - 1]) in lasts else ())
                words.update([text.text_of(first, after)] if short in names else ())
        return words - codes, {code for code in codes if len(code) > 2}.union(names)

    def _variants(self, label: str) -> set[str]:
        """The seed's names in small letters, and their singulars. Shorter ones are too often something else."""
        names = {name for name, words in self.known[label].items() if words[-1].islower()}
        singulars = (name.removesuffix(self._plural) for name in names)
        names.update([name for name in singulars if name.rpartition(" ")[2] in self.text.counts])
        return {name for name in names if len(name) > 3}

    def rules(self, empty: Proposal) -> Iterator[ProposedRule]:
        """What raw text cannot teach: variants, modifiers, numbers and abbreviations. `empty` gets their lists."""
        taken, macro = empty.taken, empty.macro
        plural = unused(["plural"], taken)
        empty.define(WordList(plural, [self._plural] * bool(self._plural), "", "The commonest ending."))
        for label, names in self.known.items():

            def rule(kind: str, stage: Stage, body: str, description: str, label: str = label) -> ProposedRule:
                """The priority lets a term replace a pack's guess."""
                name, family = unused([f"{label.lower()}_{kind}"], taken), f"{kind.replace('_', ' ')} of {label}"
                written = ProposedRule(name, label, stage, body.replace("@words", f"@{name}"), [], family)
                return written.changed(description=description, priority=1, gain=inf)

            if variants := sorted(self._variants(label)):
                sentence = f"The seed's {label} names in any letter case, in the plural, or beside a hyphen."
                listed = rule("variants", Stage.NAMES, f"{label}(@words)", sentence)
                yield listed.changed(words=variants, options=f"ignore case pieces suffixes @{plural}")
            if choices := _other_numbers(names.values()):
                yield rule(
                    "other_numbers", Stage.PHRASES, f"{label}({choices})", f"A listed {label} name with another number."
                )
            if heads := self._heads[label]:
                modifiers = {word.lower() for name in names.values() for word in name[:-1]}
                others = (
                    _other_words(self.text, heads | self._believed[label], self._function_words) - modifiers
                    | self._function_words
                )
                stop = unused([f"not_{label.lower()}_modifier"], taken)
                empty.define(
                    WordList(stop, sorted(others), "ignore case", "Words that are no part of a term that follows them.")
                )
                body = (
                    f"{label}({macro('modifiers')}(<{label}>, @{stop}) (@words | <{label}> {macro('ends')}([!Upper])))"
                )
                sentence = f"Up to three modifiers, then a {label} name that is not in capitals, or else {WORDS}."
                words, options = (
                    sorted(heads, key=lambda one: (-self.text.counts[one], one)),
                    f"ignore case suffixes @{plural}",
                )
                yield rule("phrases", Stage.PHRASES, body, sentence).changed(words=words, options=options)
            body = f'<{label}> "(" {label}({macro("short_form")}) (")" | ";")'
            yield rule("in_brackets", Stage.BRACKETS, body, f"An abbreviation in brackets, after a {label} name.")
            body, sentence = (
                f"{label}({macro('starts')}([!<{label}>]) @words)",
                f"A {label} name from elsewhere in the document.",
            )
            yield rule("again", Stage.MEMORY, body, sentence).changed(family=f"seen {label}", options="pieces")


def _probability(vocabulary: Vocabulary, names: Names, heads: set[str], short_forms: set[str]) -> Array:
    """Words and codes are judged apart, as they are spelt nothing alike."""
    single = {name[0] for name in names.values() if len(name) == 1}
    is_word = np.array([word.islower() and word[-1].isalpha() for word in vocabulary.words], bool)
    words = {word for word in single | heads if word.islower() and word[-1].isalpha()}
    probability = vocabulary.soft_labels(words) * is_word
    if len(codes := single - words - short_forms) >= _CODES * len(names):
        probability += vocabulary.soft_labels(codes) * ~is_word
    return np.asarray(probability)


def _other_numbers(names: Iterable[list[str]]) -> str:
    """A pattern for the names that have a number, with any in its place."""
    numbered = (name for name in names if name[1:] and any(map(str.isdigit, name)))
    choices = {" ".join("Number" if word.isdigit() else f"{quote(word)}i" for word in name) for name in numbered}
    return " | ".join(sorted(choices))


def _head_words(known: Mapping[str, Names]) -> dict[str, set[str]]:
    """For each label, the last words of its names, such as `syndrome`, if enough of them end in the same few."""
    distinct = {label: set(map(tuple, names.values())) for label, names in known.items()}
    lasts = {
        x: Counter(last for *start, last in own if start and last.islower() and len(last) > 3)
        for x, own in distinct.items()
    }
    heads = {}
    for label, own in lasts.items():
        is_headed = sum(count for count in own.values() if count >= 3) >= _PHRASES * len(distinct[label])
        heads[label] = {last for last in own if is_headed and max(lasts, key=lambda other: lasts[other][last]) == label}
    return heads


def _other_words(text: RunningText, heads: Collection[str], function_words: Collection[str]) -> set[str]:
    """The words that are no part of a term when they stand before its head."""
    table = text.table
    is_head = table.having(lambda form: form.casefold() in heads)
    is_function_word = table.having(lambda form: form.casefold() in function_words)
    is_closing = np.roll(is_function_word | ~(table.is_word | table.matching("[-']")), -1)
    is_leading = np.roll(is_head, -1) | (~is_closing & np.roll(is_head, -2))
    is_closing &= ~table.having(lambda form: form[1:].isupper())
    counts, closing, leading = (
        np.bincount(table.folded, one & table.is_word) for one in (True, is_closing, is_leading)
    )
    is_other = (closing > _CLOSING * (counts + 1)) | ((counts >= _GENERAL) & (leading < _BEFORE_HEADS * counts))
    return {table.folded_words[at] for at in np.flatnonzero(is_other)} - {""}
