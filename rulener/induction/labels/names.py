"""How likely each capitalised name of a raw corpus is to have each label, or none.

Raw text has no negative examples: what the seed left untagged is a mixture of names that it missed, names of other
kinds, and words that are no names. The seed's entities show in which contexts each label stands, and how often untagged
candidates stand in a label's most telling contexts bounds its share of them (Elkan and Noto, 2008). A name is then
judged by all its contexts and by its spelling, as in naive Bayes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from zlib import crc32

import numpy as np
from scipy.special import softmax

from rulener.induction.labels.classifiers import held_out_odds, odds, one_hot, table
from rulener.induction.labels.language import Language
from rulener.induction.labels.running_text import RunningText
from rulener.induction.search.shapes import runs
from rulener.induction.search.word_classes import ending, links
from rulener.induction.table import NONE, Array, Labels, Numbers
from rulener.learn.features import outline

MOST_BELIEVED = 0.9  # some mentions of any name are something else, or a piece of a longer name
_MOST_EXAMPLES = 4000  # of one label's spelling
_DRIFTED = 0.3  # the first round doubted what later ones find, so this is well below any threshold
_ODD = 2.0  # log odds against a name, for each oddity
_GUESS = 2.0  # log odds: a guess of the seed is taken to be right about seven times in eight


class NameLabeller:
    """A row is one of the seed's entities, or a candidate: a run of capitalised words that the seed left untagged."""

    def __init__(
        self, text: RunningText, language: Language, nouns: Mapping[str, float], labels: Sequence[str]
    ) -> None:
        self.text, self.table, self.classes = text, text.table, ["", *labels]
        self._common, self._nouns = {word.capitalize() for word in language.common_word}, nouns
        own, column = text.found, np.array([self.classes.index(x) if x in labels else NONE for x in self.table.labels])
        rows = np.flatnonzero(column[own.label] > 0)
        finds = self.table.seed_finds.take(own.rule[rows])
        self.table.mark(Labels(finds.start, finds.end, np.eye(len(column), dtype=np.float32)[finds.label]), labels)
        first, after = self._candidates(language)
        self.first, self.after = np.append(own.spans.first[rows], first), np.append(own.spans.after[rows], after)
        self.start, self.end = (
            np.append(finds.start, self.table.start[first]),
            np.append(finds.end, self.table.end[after - 1]),
        )
        self.label, self.is_sure = (np.pad(one[rows], (0, len(first))) for one in (column[own.label], text.is_sure))
        names = Numbers("")
        self.name = np.array([names[one] for one in self.table.texts(self.start, self.end)], int)
        self.names = list(names)
        # A name that stands between the same two words again is no new evidence.
        places = np.column_stack(
            [self.name, self.table.form[self.first - 1], self.table.form[self.after], self.is_sure]
        )
        self._is_distinct = np.isin(np.arange(len(places)), np.unique(places, axis=0, return_index=True)[1])
        self._contexts = one_hot(list(self._context()))

    def _candidates(self, language: Language) -> tuple[Array, Array]:
        table, is_free = self.table, self.text.found.owner < 0
        endings, others = tuple(language.noun_ending), {*language.common_noun, *language.title}
        is_opener = self.text.is_opening & table.having(self._common.__contains__)
        is_capital = table.is_capitalised & ~is_opener
        if not is_capital[self.text.found.spans.first].any():  # a script without capitals
            counts = np.bincount(table.folded)[table.folded]
            is_capital = table.is_word & (counts <= np.median(counts[self.text.found.spans.first]))
        is_word = is_capital & is_free & ~table.having(lambda form: form in others or form.endswith(endings))
        is_link = links(table, table.is_capitalised)[-1][table.word] & is_free & ~table.matching(r"\.")
        is_link |= table.matching(r"\.") & np.roll(table.matching(r"\p{Lu}"), 1)
        first, after = runs(is_word, is_link)
        has_tail = (
            table.matching("-")[after] & table.is_glued[after] & (table.is_glued & table.is_small & is_free)[after + 1]
        )
        after = after + 2 * has_tail
        # Nothing says where a name ends if another capital stands beside it.
        is_apart = ~(table.is_capitalised & ~is_free)[first - 1] & ~table.is_capitalised[after]
        return first[is_apart], after[is_apart]

    def _context(self) -> Iterator[Array]:
        table, first, after, entity = self.table, self.first, self.after, self.text.found.token_label
        endings = table.values(lambda form: ending(form[1:], 4))[1]
        for near, far in ((first - 1, first - 2), (after, after + 1)):
            far = far * (table.word[near] != NONE)
            yield from (column[at] for column in (table.cues[1], entity, table.pos) for at in (near, far))
            yield from (column[near] for column in (endings, table.shape, *table.seed_lists.values()))
        yield from (table.opens[first], table.closes[after], table.folded[table.apposition[after]])

    def labels(self, rounds: int, threshold: float, notes: list[str]) -> Labels:
        """With each round, the recurring names that the last was sure of become examples too (self-training)."""
        label, is_sure = self.label, self.is_sure
        probability = first_round = self._probability(label, is_sure)
        for number in range(2, rounds + 1):
            recurs = np.bincount(self.name, self._is_distinct)[self.name] > 1
            is_new = ~is_sure & recurs & (probability[:, 1:].max(axis=1) >= (threshold + MOST_BELIEVED) / 2)
            label = np.where(is_new, probability[:, 1:].argmax(axis=1) + 1, label)
            if not is_new.any():
                notes.append(f"Stopped at round {number}, which found nothing new.")
                break
            later = self._probability(label, is_sure := is_sure | is_new)
            rows, best = (
                np.flatnonzero(~is_sure & (later[:, 1:].max(axis=1) >= threshold)),
                later[:, 1:].argmax(axis=1) + 1,
            )
            if len(rows) and (support := first_round[rows, best[rows]].mean()) < _DRIFTED:
                notes.append(
                    f"Left out round {number} and stopped: the first supports only {support:.0%} of its finds."
                )
                break
            probability = np.where(self.is_sure[:, None], later, later.clip(max=MOST_BELIEVED))
        whole = np.zeros((len(label), len(self.table.labels)), np.float32)
        whole[:, list(map(self.table.labels.index, self.classes[1:]))] = probability[:, 1:]
        return Labels(self.start, self.end, whole)

    def _probability(self, label: Array, is_sure: Array) -> Array:
        """A column for each of `classes`; the first is for no label."""
        self.table.progress("Weighing the evidence", 0, None)
        probability, unknown = np.eye(len(self.classes))[label], np.flatnonzero(~is_sure)
        if not len(unknown):
            return probability
        names, name_of, mentions = np.unique(self.name[unknown], return_inverse=True, return_counts=True)
        written, is_distinct = [self.names[name] for name in names], self._is_distinct[unknown]
        known = np.flatnonzero(is_sure & self._is_distinct)
        by_context, shares = self._by_context(probability, unknown, known)
        by_name = np.log(shares) / 2 + self._by_spelling(written, label * is_sure)
        only_opens = np.bincount(name_of, self.table.opens[self.first[unknown]]) == mentions
        by_name[:, NONE] += _ODD * (only_opens + np.array(list(map(self._oddities, written))))
        # A guess says nothing against a label that no rule guesses, such as one that the user has added to a pack.
        guessed = probability[unknown, 1:]
        by_guess = np.pad(_GUESS * (guessed + np.outer(guessed.any(axis=1), ~guessed.any(axis=0))), ((0, 0), (1, 0)))
        is_no_noun = np.array([1 - max(self._nouns.get(word, 0) for word in name.split()) for name in written])

        def weigh(by_context: Array) -> None:
            scores = np.zeros_like(by_name)
            np.add.at(scores, name_of[is_distinct], by_context[is_distinct])
            scores /= np.sqrt(np.bincount(name_of, is_distinct).clip(min=1))[:, None]  # they are far from independent
            chances = softmax((scores + by_name)[name_of] + by_guess, axis=1)
            probability[unknown, 1:] = np.minimum(chances[:, 1:] * is_no_noun[name_of, None], MOST_BELIEVED)
            probability[unknown, NONE] = 1 - probability[unknown, 1:].sum(axis=1)

        weigh(by_context)
        # The seed's finds are few and alike, so contexts are learned again from all names (Collins and Singer, 1999).
        weigh(np.log(self._context_odds(probability, unknown, known)[0][: len(unknown)]))
        return probability

    def _oddities(self, name: str) -> int:
        """A common word to start with, a small word after a hyphen, a digit and shouting all speak against a name."""
        is_compound = "-" in name and name.rpartition("-")[2].islower()
        is_shouted = name.isupper() and (len(name) > 4 or name.capitalize() in self._common)
        return (name.split()[0] in self._common) + is_compound + any(map(str.isdigit, name)) + is_shouted

    def _context_odds(self, targets: Array, unknown: Array, known: Array) -> tuple[Array, Array]:
        """For the unknown rows and then the known ones: what their contexts say, and their weight in each class."""
        rows = np.concatenate([unknown, known])
        weights = np.concatenate([np.bincount(self.name[own])[self.name[own]] ** -0.5 for own in (unknown, known)])
        ratios = held_out_odds(self._contexts[rows], targets[rows], weights, self.name[rows])
        return ratios, targets[rows] * weights[:, None]

    def _by_context(self, labels: Array, unknown: Array, known: Array) -> tuple[Array, Array]:
        """Log scores for the unknown rows, and each class's share of them."""
        targets = labels.copy()
        targets[unknown, NONE] = 1
        ratios, mass = self._context_odds(targets, unknown, known)
        shares = _shares(ratios := ratios / ratios[:, [NONE]], mass)
        chances = ratios[: len(unknown)] * shares
        # Even the best context for a label keeps half of the usual share of words that are no names.
        chances[:, NONE] = np.maximum(1 - chances[:, 1:].sum(axis=1), shares[NONE] / 2)
        return np.log(chances / shares), shares

    def _by_spelling(self, names: list[str], label: Array) -> Array:
        """Log scores for how much each name is spelt like each label's examples, or like a common word."""
        spelt = self._examples(np.flatnonzero(label)[np.unique(self.name[label > 0], return_index=True)[1]], label)
        examples = [(name, x) for x, own in spelt.items() for name in sorted(own, key=_shuffled)[:_MOST_EXAMPLES]]
        labels = np.array([x for _, x in examples])
        weights = (
            2000 / np.bincount(labels).clip(300)[labels]
        )  # labels weigh the same, unless one has very few examples
        letters = table(map(_letters, [*names, *(name for name, _ in examples)]))
        likeness = odds(letters[len(names) :], np.eye(len(self.classes))[labels], weights, letters[: len(names)])
        scores = np.log(likeness / likeness[:, 1:].mean(axis=1, keepdims=True))
        # No common word has a space, so that alone would make any phrase a sure name.
        scores[:, NONE] = np.maximum(scores[:, NONE], -1) / 2
        return np.asarray(scores)

    def _examples(self, rows: Array, label: Array) -> dict[int, set[str]]:
        """How each label is spelt: its entities, their last words, and the lists that its entities begin with."""
        spelt = defaultdict[int, set[str]](set, {NONE: self._common})
        for name, own in zip(self.name[rows].tolist(), label[rows].tolist(), strict=True):
            spelt[own].update([self.names[name], self.names[name].rpartition(" ")[2]])
        for listed, holds in self.table.seed_lists.items():
            counts = np.bincount(label[rows[holds[self.first[rows]]]], minlength=1)
            if counts.max() >= max(5, 0.75 * counts.sum()):
                spelt[int(counts.argmax())].update(
                    one for one in self.table.seed.rules.lists[listed].names if one[:1].isupper()
                )
        return spelt


def _shares(ratios: Array, mass: Array) -> Array:
    """Each label's share of the unknown rows: if its best contexts were its own alone, this many would fill them."""
    unknown = mass[:, NONE]
    shares = np.full(mass.shape[1], 1e-6)
    for label in range(1, len(shares)):
        if (known := mass[:, label]).any():
            is_telling = ratios[:, label] >= np.median(ratios[known > 0, label])
            bound = MOST_BELIEVED * unknown[is_telling].sum() / unknown.sum() / (known[is_telling].sum() / known.sum())
            # With few examples no context is telling, and the bound would give the label everything.
            shares[label] += min(bound, max(4 * known.sum() / unknown.sum(), 0.15))
    shares *= min(1, 0.8 / shares.sum())
    shares[NONE] = 1 - shares[1:].sum()
    return shares


def _shuffled(name: str) -> tuple[int, str]:
    return crc32(name.encode(errors="replace")), name


def _letters(name: str) -> Iterator[str]:
    words = name.split()
    size = min(len(words), 3)
    yield from (f"{size} words", f"outline {outline(name)[:8]}", f"{size} length {min(len(name) // 3, 4)}")
    yield from (f"first {words[0]}", f"last {words[-1]}")
    if name.isupper():
        yield f"capitals {min(len(name), 5)}"
    for length in range(1, 5):
        yield from (f"{size} ending {name[-length:]}", f"ending {name[-length:]}")
    yield from (f"beginning {name[:length]}" for length in (2, 3, 4))
