"""Every entity and every candidate name of a corpus, with the tokens around it, as columns of numbers."""

import re
from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rulener.engine import Engine
from rulener.language.ruleset import Rule
from rulener.learn.features import word_feature
from rulener.learn.induction.conditions import (
    CLOSES,
    FORMS,
    GOES_ON,
    OPENS,
    UNCOMMON,
    Condition,
    Spot,
    form_features,
    is_asked,
    kind_of,
)
from rulener.learn.induction.proposal import Proposal
from rulener.learn.induction.texts import Text
from rulener.matching.document import Document
from rulener.matching.features import FULL_STOP, SENTENCE_END, SENTENCE_START
from rulener.text.forms import spaced, without_case
from rulener.text.tokens import LOWER

Array = NDArray[Any]
Token = tuple[str, int, str | None, str | None]
"""Its form, the bits of its lists, the label of its entity and its part of speech."""

NONE = 0
FOLDS = 5
_K = TypeVar("_K", bound=Hashable)
_CANDIDATE = "INDUCTION_CANDIDATE"
_FIELDS = ("text", "start", "end", "length", "name", "rule", "label", "gold")


class Numbers(dict[_K, int], Generic[_K]):
    """Numbers things in the order in which they are first asked for."""

    def __init__(self, nothing: _K) -> None:
        super().__init__({nothing: NONE})

    def __missing__(self, key: _K) -> int:
        self[key] = len(self)
        return self[key]


@dataclass
class Instances:
    """A row is an entity, or an *open* candidate, which has no rule and no label. The rest are its look-up tables."""

    text: Array
    start: Array
    end: Array
    length: Array
    name: Array
    rule: Array
    label: Array
    gold: Array
    tokens: Array
    """For each `Spot`, the number of what stands there."""
    names: list[str]
    rules: list[Rule | None]
    labels: list[str]
    token_features: list[Sequence[str]]
    classes: int
    """`labels[1:classes]` are the labels of names, which can be learned."""

    def __len__(self) -> int:
        return len(self.name)

    @cached_property
    def fold(self) -> Array:
        """Documents are held out a fold at a time."""
        return self.text % FOLDS

    @cached_property
    def is_doubtful(self) -> Array:
        """The rows that are no examples to learn from."""
        return np.asarray(np.array(list(map(_is_doubtful, self.rules)))[self.rule])

    def in_distinct_contexts(self, rows: Array) -> Array:
        """A name that stands between the same two words again is no new evidence."""
        keys = np.column_stack([self.name[rows], self.tokens[rows, Spot.BEFORE], self.tokens[rows, Spot.AFTER]])
        return np.asarray(rows[np.unique(keys, axis=0, return_index=True)[1]])

    def weights(self, rows: Array) -> Array:
        """Rules are for the text to come, so a frequent name, or a table's rows, count for less than their number."""
        setting = self.text[rows].astype(np.int64) << 32 | self.tokens[rows, Spot.AFTER]
        _, place, alike = np.unique(setting, return_inverse=True, return_counts=True)
        mentions = np.bincount(self.name[rows])[self.name[rows]]
        return np.asarray(mentions**-0.5 * np.minimum(1, 8 / alike[place]) ** 0.75)

    @cached_property
    def _index(self) -> tuple[list[Condition], list[sparse.csr_matrix]]:
        """The conditions that hold for two names or more and, spot by spot, the tokens that they hold for."""
        conditions: list[Condition] = []
        tables = []
        for spot in Spot:
            pairs = np.unique(self.tokens[:, spot].astype(np.int64) * len(self.names) + self.name)
            tokens, names = np.unique(pairs // len(self.names), return_counts=True)
            features, rows, columns = Numbers(""), [], []
            for token in tokens.tolist():
                for feature in self.token_features[token]:
                    if is_asked(spot, kind_of(feature)):
                        rows.append(token)
                        columns.append(features[feature])
            shape = len(self.token_features), len(features)
            table = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)
            kept = np.flatnonzero(table[tokens].T @ names >= 2)
            written = list(features)
            conditions += [Condition(spot, written[column]) for column in kept]
            tables.append(table[:, kept])
        return conditions, tables

    @property
    def conditions(self) -> list[Condition]:
        return self._index[0]

    def matrix(self, rows: Array) -> sparse.csr_matrix:
        """Which of `conditions` hold for these rows."""
        return sparse.hstack([table[self.tokens[rows, spot]] for spot, table in enumerate(self._index[1])], "csr")


def _is_doubtful(rule: Rule | None) -> bool:
    """What a learned context found would only confirm that context, so it counts with the guesses."""
    return rule is None or bool(re.search(r"(\b|_)(guess|echo|induced_(\d+_)?context)$", rule.phase))


def read_instances(proposal: Proposal, texts: Iterable[Text]) -> Instances:
    """The engine itself finds the candidates, by the very macros that the written rules use."""
    forms = [form for form in FORMS if form != "compound" or proposal.survey.has_tails]
    probes = "".join(f"rule {_CANDIDATE.lower()}_{form}: {_CANDIDATE}({proposal.prefix}{form})\n" for form in forms)
    reader = _Reader(proposal, proposal.engine(f"phase {_CANDIDATE.lower()}\n{probes}"))
    for number, text in enumerate(texts):
        reader.add(number, text)
    return reader.result()


class _Reader:
    def __init__(self, proposal: Proposal, engine: Engine) -> None:
        self.engine, self.tests_pos = engine, proposal.tests_pos
        self.common_words, self.function_words = set(proposal.survey.common_words), set(proposal.survey.function_words)
        # The lists that the seed's rules use, less those that hang on the document.
        lists = engine.matcher.lexicon.lists
        self.list_bits = sum(lists[n].hit for n in proposal.seed.matcher.lexicon.lists if not lists[n].names.memories)
        self.tokens = Numbers[Token | str]("")
        self.names, self.rules, self.labels = Numbers(""), Numbers[Rule | None](None), Numbers("")
        for label in sorted(proposal.survey.labels):
            self.labels[label] = len(self.labels)
        self.classes = len(self.labels)
        self.cells = array("i")

    def add(self, number: int, text: Text) -> None:
        document = self.engine.analyse(text.text, pos=text.pos, with_sentences=True)
        forms, symbols, numbers = document.forms, document.bare, self.tokens
        pos = document.pos if self.tests_pos else None
        gold = {(start, end): label for start, end, label in text.gold or ()}
        labels: dict[int, str] = {}
        for first, after, _, entity in document.found.values():
            if entity.label != _CANDIDATE:
                labels.update(dict.fromkeys(range(first, after), entity.label))
        in_phrases: dict[int, int] = {}
        for first, after, hits in document.phrases:
            for inner in range(first, after) if hits & self.list_bits else ():
                in_phrases[inner] = in_phrases.get(inner, 0) | hits

        def token(at: int) -> int:
            if not forms[at]:  # the text ends in a blank line, so this also holds before its start
                return NONE
            bits = symbols[at].features
            lists = (bits | in_phrases.get(at, 0)) & self.list_bits
            return numbers[forms[at], lists, labels.get(at), pos[at] if pos and not bits & FULL_STOP else None]

        def beyond(near: int, far: int) -> int:
            return token(far) if forms[near] and not symbols[near].features & FULL_STOP else NONE

        for first in sorted(document.found):
            _, after, rule, entity = document.found[first]
            is_open = entity.label == _CANDIDATE
            whole = f"form={entity.rule[len(_CANDIDATE) + 1 :]}" if is_open else f"entity={entity.label}"
            is_abbreviation = forms[first - 1] == "." and len(forms[first - 2]) <= 4 and forms[first - 2].isalpha()
            self.cells.extend(
                (
                    *(number, entity.start, entity.end, after - first, self.names[spaced(entity.text)]),
                    *((NONE, NONE) if is_open else (self.rules[rule], self.labels[entity.label])),
                    self.labels[gold.get((entity.start, entity.end), "")],
                    *(beyond(first - 1, first - 2), token(first - 1), token(first), token(after - 1)),
                    *(token(after), beyond(after, after + 1)),
                    numbers[self._apposition(document, after + 1)] if forms[after] == "," else NONE,
                    numbers[word_feature(forms[first - 2] + ".")] if is_abbreviation else NONE,
                    numbers[OPENS if symbols[first].features & SENTENCE_START else GOES_ON],
                    numbers[CLOSES] if symbols[after].features & SENTENCE_END else NONE,
                    numbers[whole],
                )
            )

    def _apposition(self, document: Document, token: int) -> str:
        forms, symbols = document.forms, document.bare
        first = token = token + (without_case(forms[token]) in self.function_words)
        while token - first < 4 and symbols[token].features & LOWER:
            if without_case(forms[token]) in self.function_words:
                break
            token += 1
        return word_feature(forms[token - 1]) if 0 < token - first < 4 and forms[token - 1].isalpha() else ""

    def _features(self, token: Token | str) -> Sequence[str]:
        if isinstance(token, str):
            return [token] if token else []
        form, lists, label, pos = token
        features = form_features(form) + [f"list={name}" for name in self.engine.matcher.lists_in(lists)]
        features += [UNCOMMON] if form not in ".!?…" and without_case(form) not in self.common_words else []
        return features + [f"{kind}={value}" for kind, value in (("entity", label), ("pos", pos)) if value]

    def result(self) -> Instances:
        cells = np.frombuffer(self.cells, np.intc).reshape(-1, len(_FIELDS) + len(Spot))
        return Instances(
            **{name: cells[:, column] for column, name in enumerate(_FIELDS)},
            tokens=cells[:, len(_FIELDS) :],
            names=list(self.names),
            rules=list(self.rules),
            labels=list(self.labels),
            token_features=list(map(self._features, self.tokens)),
            classes=self.classes,
        )
