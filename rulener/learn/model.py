"""A trained model, as an engine holds it."""

import json
import os
from typing import Any

from rulener.entity import Entity
from rulener.errors import RulenerError
from rulener.extras import needs_extra
from rulener.language.files import pack_names
from rulener.language.ruleset import RuleSet
from rulener.learn import storage
from rulener.learn.candidate_filter import CandidateFilter
from rulener.learn.crf import Crf
from rulener.learn.metadata import Metadata, packs_of
from rulener.learn.pos import PosTagger
from rulener.learn.storage import ModelError, Parts, field, require
from rulener.learn.tagger import Parameters, Scorer, Tagger
from rulener.learn.tags import MOST_LABELS
from rulener.learn.templates import FeatureGroup
from rulener.learn.vocabulary import by_form
from rulener.matching import Analysis, Matcher

DEFAULT_THRESHOLD = 0.4
NAMES_PART, POS_PART, METADATA_PART = "names.json", "pos.json", "background.json"


class Model:
    """Made from the bytes of a model file, which `to_bytes` gives back. Reading them never runs code."""

    def __init__(self, data: bytes, file: str = "<model>") -> None:
        self.file, self.threshold = file, DEFAULT_THRESHOLD
        self._data = data
        parts = storage.read(data, file)
        with storage.damage_reported(file):
            self.metadata = Metadata.from_plain(json.loads(parts[METADATA_PART]))
            self._pos = PosTagger.from_plain(json.loads(parts[POS_PART])) if POS_PART in parts else None
            self._parameters = _parameters(parts) if NAMES_PART in parts or not self._pos else None
        self._lacking = self.metadata.unused
        self._tagger: tuple[Matcher, Tagger] | None = None

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> "Model":
        file = os.fspath(path)
        try:
            with open(file, "rb") as stream:
                if os.fstat(stream.fileno()).st_size > storage.MOST_BYTES:
                    raise storage.too_large(file)
                data = stream.read(storage.MOST_BYTES)
        except OSError as error:
            raise ModelError(f"cannot read this model: {error.strerror}", file) from None
        return cls(data, file)

    @classmethod
    def from_bytes(cls, data: bytes, file: str = "<model>") -> "Model":
        return cls(bytes(data), file)

    def to_bytes(self) -> bytes:
        return self._data

    @property
    def labels(self) -> list[str]:
        return list(self._parameters.scorer.tags.labels) if self._parameters else []

    def missing_packs(self, rules: RuleSet) -> list[str]:
        """The packs that the model was trained on and these rules lack. Another pack in their place is a mistake."""
        wanted, present = self.metadata.packs, packs_of(rules)
        missing = [pack for pack in wanted if pack not in present]
        trained = f"this model was trained on top of the pack {', '.join(wanted)}"
        if not set(missing) <= set(pack_names()):
            raise ModelError(f"{trained}, which this rulener does not have", self.file)
        if missing and not set(present) <= set(wanted):
            raise ModelError(f"{trained}, but the rules use {', '.join(present)}", self.file)
        return missing

    def beside(self, rules: RuleSet, threshold: float | None = None) -> "Model":
        """This model for an engine with these rules. It shares what was learned."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise RulenerError(f"the threshold is a confidence from 0 to 1, not {threshold}")
        model = object.__new__(Model)
        vars(model).update(vars(self), _tagger=None, _lacking=self.metadata.lacking(rules, self.file))
        model.threshold = self.threshold if threshold is None else threshold
        return model

    def pos_tags(self, document: Analysis) -> list[str | None] | None:
        return self._pos.pos_tags(document) if self._pos else None

    def complete(self, document: Analysis, matcher: Matcher) -> list[Entity]:
        if self._parameters is None:
            return document.entities
        bound = self._tagger
        if bound is None or bound[0] is not matcher:
            lacking = self._lacking if self._pos else self._lacking | FeatureGroup.POS
            bound = self._tagger = matcher, Tagger(self._parameters, self.metadata, lacking, matcher)
        return bound[1].entities(document, self.threshold)

    def __repr__(self) -> str:
        return f"<rulener model {self.file}: {', '.join(self.labels) or 'parts of speech'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._data, self.file), {"threshold": self.threshold, "_lacking": self._lacking}


def _parameters(parts: Parts) -> Parameters:
    plain = json.loads(parts[NAMES_PART])
    labels, learner = field(plain, "labels", list[str]), field(plain, "learner", str)
    require(0 < len(set(labels)) == len(labels) <= MOST_LABELS, "the labels are wrong")
    scorer: Scorer
    if learner == "crf":
        scorer = Crf(plain["weights"], labels)
    else:
        with needs_extra("learn"):
            from rulener.learn.classifiers import Classifier
        scorer = Classifier(learner, plain["weights"], labels, parts)
    candidates = CandidateFilter(field(plain, "open_kinds", list[str]), field(plain, "exceptions", list[str]))
    known = by_form(field(plain, "words", dict[str, list[str]]))
    require(0 < (odds := field(plain, "odds", float)) <= 1, "the odds are wrong")
    return Parameters(scorer, candidates, known, field(plain, "from_rules", bool), odds)
