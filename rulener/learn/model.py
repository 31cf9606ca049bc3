"""A trained model, as an engine holds it."""

import json
import os
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from rulener.entity import Entity
from rulener.errors import RulenerError
from rulener.language.packs import pack_names
from rulener.language.ruleset import RuleSet
from rulener.learn import storage
from rulener.learn.metadata import Metadata, packs_of
from rulener.learn.migration import from_format_1
from rulener.learn.parameters import Parameters, Tokenisation
from rulener.learn.pos import PosTagger
from rulener.learn.storage import ModelError, field
from rulener.learn.tagger import Tagger
from rulener.learn.templates import FeatureGroup
from rulener.matching import Analysis, Matcher

DEFAULT_THRESHOLD = 0.4
NAMES_PART, POS_PART, METADATA_PART = "names.json", "pos.json", "background.json"


class Model:
    """Made from the bytes of a model file, which `to_bytes` gives back. Reading them never runs code."""

    def __init__(self, data: bytes, file: str = "<model>") -> None:
        self.file, self.threshold = file, DEFAULT_THRESHOLD
        self._data = data
        version, parts = storage.read(data, file)
        with storage.damage_reported(file):
            metadata = json.loads(parts[METADATA_PART])
            self._pos = PosTagger.from_plain(json.loads(parts[POS_PART])) if POS_PART in parts else None
            names = json.loads(parts[NAMES_PART]) if NAMES_PART in parts or not self._pos else None
            if version == 1:
                from_format_1(metadata, names)
            self.metadata = Metadata.from_plain(metadata)
            self._tokens = Tokenisation(field(metadata, "tokens", str))
            self._parameters = None if names is None and self._pos else Parameters.from_plain(names, parts)
        self._binding = self.metadata.as_trained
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

    def beside(self, rules: RuleSet, used_lists: Iterable[str], threshold: float | None = None) -> "Model":
        """This model for an engine with these rules. It shares what was learned."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise RulenerError(f"the threshold is a confidence from 0 to 1, not {threshold}")
        model = object.__new__(Model)
        vars(model).update(vars(self), _tagger=None, _binding=self.metadata.bound_to(rules, used_lists, self.file))
        model.threshold = self.threshold if threshold is None else threshold
        return model

    def pos_tags(self, document: Analysis) -> list[str | None] | None:
        if self._pos is None:
            return None
        runs = document.in_runs() if self._tokens is Tokenisation.RUNS else document
        tags = self._pos.pos_tags(runs)
        if runs is document:
            return tags
        return [tags[bisect_right(runs.offsets, at, 0, len(tags)) - 1] for at in document.offsets[:-1]]

    def complete(self, document: Analysis, matcher: Matcher) -> list[Entity]:
        if self._parameters is None:
            return document.entities
        return self.tagger(matcher).entities(self._tokens.of(document), self.threshold)

    def tagger(self, matcher: Matcher) -> Tagger:
        bound = self._tagger
        if bound is None or bound[0] is not matcher:
            assert self._parameters is not None
            binding = self._binding
            binding = binding if self._pos else binding._replace(lacking=binding.lacking | FeatureGroup.POS)
            bound = self._tagger = matcher, Tagger(self._parameters, self.metadata, binding, matcher)
        return bound[1]

    def __repr__(self) -> str:
        return f"<rulener model {self.file}: {', '.join(self.labels) or 'parts of speech'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._data, self.file), {"threshold": self.threshold, "_binding": self._binding}
