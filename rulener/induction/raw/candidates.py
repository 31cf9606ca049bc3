"""Tagging a corpus with a proposal, and noting each entity and each candidate name that is left."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from rulener.engine import Engine
from rulener.induction.conditions import (
    ANY_ENTITY,
    CLOSES,
    FORMS,
    GOES_ON,
    OPENS,
    UNCOMMON,
    Position,
    form_features,
)
from rulener.induction.instances import NONE, Instances, Numbers
from rulener.induction.proposal import Proposal
from rulener.induction.texts import CorpusText
from rulener.language.ruleset import Rule
from rulener.learn.features import word_feature
from rulener.matching import FULL_STOP, Analysis
from rulener.text.forms import spaced, without_case

Token = tuple[str, int, str | None, str | None]
"""Its form, the bits of its lists, the label of its entity and its part of speech."""

_CANDIDATE = "INDUCTION_CANDIDATE"
_FIELDS = ("text", "start", "end", "length", "name", "rule", "label", "gold")


def read_instances(proposal: Proposal, texts: Iterable[CorpusText], form: str | None = None) -> Instances:
    """The engine itself finds the candidates, by the very macros that the written rules use.

    `form` names a macro to use in place of the runs of capitals. It may take the words of a pack's entities.
    """
    forms = [form] if form else [one for one in FORMS if one != "compound" or proposal.stats.has_tails]
    probes = "".join(
        f"rule {_CANDIDATE.lower()}_{one} priority {int(bool(form))}: {_CANDIDATE}({proposal.prefix}{one})\n"
        for one in forms
    )
    reader = _InstanceReader(proposal, proposal.engine(f"phase {_CANDIDATE.lower()}\n{probes}"))
    for number, text in enumerate(texts):
        reader.add(number, text)
    return reader.result()


class _InstanceReader:
    def __init__(self, proposal: Proposal, engine: Engine) -> None:
        self.engine, self.tests_pos = engine, proposal.tests_pos
        self.common_words, self.function_words = set(proposal.stats.common_words), set(proposal.stats.function_words)
        # The lists that the seed's rules use, less those that hang on the document or are filled from this corpus.
        self.list_bits = engine.matcher.list_bits(
            name
            for name in proposal.seed.matcher.used_lists
            if name in engine.matcher.used_lists
            and not engine.rules.lists[name].memories
            and f"@{name}" not in proposal.definitions
        )
        self.tokens = Numbers[Token | str]("")
        self.names, self.rules, self.labels = Numbers(""), Numbers[Rule | None](None), Numbers("")
        for label in sorted(proposal.stats.labels):
            self.labels[label] = len(self.labels)
        self.classes = len(self.labels)
        self.cells = array("i")

    def add(self, number: int, text: CorpusText) -> None:
        document = self.engine.analyse(text.text, pos=text.pos, with_sentences=True)
        forms, numbers = document.forms, self.tokens
        pos = document.pos if self.tests_pos else None
        gold = {(start, end): label for start, end, label in text.gold or ()}
        labels: dict[int, str] = {}
        for found in document.found.values():
            if found.entity.label != _CANDIDATE:
                labels.update(dict.fromkeys(range(found.first, found.after), found.entity.label))
        in_phrases: dict[int, int] = {}
        for first, after, hits in document.phrases:
            for inner in range(first, after) if hits & self.list_bits else ():
                in_phrases[inner] = in_phrases.get(inner, 0) | hits

        def token(at: int) -> int:
            if not forms[at]:  # the text ends in a blank line, so this also holds before its start
                return NONE
            bits = document.features[at]
            lists = (bits | in_phrases.get(at, 0)) & self.list_bits
            return numbers[forms[at], lists, labels.get(at), pos[at] if pos and not bits & FULL_STOP else None]

        def beyond(near: int, far: int) -> int:
            return token(far) if forms[near] and not document.is_full_stop(near) else NONE

        for found in document.in_order():
            first, after, rule, entity = found.first, found.after, found.rule, found.entity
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
                    numbers[OPENS if document.starts_sentence(first) else GOES_ON],
                    numbers[CLOSES] if document.follows_sentence(after) else NONE,
                    *(numbers[whole], NONE),
                )
            )

    def _apposition(self, document: Analysis, token: int) -> str:
        forms = document.forms
        first = token = token + (without_case(forms[token]) in self.function_words)
        while token - first < 4 and document.is_lower_case(token):
            if without_case(forms[token]) in self.function_words:
                break
            token += 1
        return word_feature(forms[token - 1]) if 0 < token - first < 4 and forms[token - 1].isalpha() else ""

    def _features(self, token: Token | str) -> Sequence[str]:
        if isinstance(token, str):
            return [token, ANY_ENTITY] if token.startswith("entity=") else [token] if token else []
        form, lists, label, pos = token
        features = form_features(form) + [f"list={name}" for name in self.engine.matcher.lists_in(lists)]
        features += [UNCOMMON] if form not in ".!?…" and without_case(form) not in self.common_words else []
        return features + [f"{kind}={value}" for kind, value in (("entity", label), ("pos", pos)) if value]

    def result(self) -> Instances:
        cells = np.frombuffer(self.cells, np.intc).reshape(-1, len(_FIELDS) + len(Position))
        tokens = list(self.tokens)
        return Instances(
            **{name: cells[:, column] for column, name in enumerate(_FIELDS)},
            tokens=cells[:, len(_FIELDS) :],
            names=list(self.names),
            rules=list(self.rules),
            labels=list(self.labels),
            features_of=lambda number: self._features(tokens[number]),
            classes=self.classes,
        )
