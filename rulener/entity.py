"""What the engine finds."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import total_ordering
from typing import Any, NamedTuple, Protocol

from rulener.text.values import written_values


class Evidence(Protocol):
    """Works out an entity's details when they are read; most programs never read them."""

    def parts_of(self, entity: "Entity") -> dict[str, str]: ...
    def entries_of(self, entity: "Entity") -> list[dict[str, Any]]: ...
    def antecedent_of(self, entity: "Entity") -> "Entity | None": ...
    def values_of(self, entity: "Entity") -> dict[str, Any]: ...
    def children_of(self, entity: "Entity") -> list["Entity"]: ...


class Coreference(Protocol):
    """The entities of one document, which know their fullest mentions."""

    def canonical_of(self, entity: "Entity") -> "Entity": ...


class Details(NamedTuple):
    """Evidence that is already worked out."""

    parts: Mapping[str, str] = {}
    entries: Sequence[Mapping[str, Any]] = ()
    antecedent: "Entity | None" = None
    values: Mapping[str, Any] = {}
    children: Sequence["Entity"] = ()

    def parts_of(self, entity: "Entity") -> dict[str, str]:
        return dict(self.parts)

    def entries_of(self, entity: "Entity") -> list[dict[str, Any]]:
        return list(map(dict, self.entries))

    def antecedent_of(self, entity: "Entity") -> "Entity | None":
        return self.antecedent

    def values_of(self, entity: "Entity") -> dict[str, Any]:
        return dict(self.values)

    def children_of(self, entity: "Entity") -> list["Entity"]:
        return list(self.children)


_NO_DETAILS = Details()


@total_ordering
class Entity:
    """A name in a text: `text[entity.start:entity.end] == entity.text`.

    Entities compare and hash by `start`, `end`, `label`, `text` and `rule`.
    Only those that a model found or confirmed have a `confidence`.
    """

    __slots__ = (
        "_canonical",
        "_context",
        "_evidence",
        "_values",
        "confidence",
        "end",
        "label",
        "rule",
        "start",
        "text",
    )

    def __init__(
        self,
        text: str,
        label: str,
        start: int,
        end: int,
        rule: str,
        confidence: float | None = None,
        evidence: Evidence = _NO_DETAILS,
        context: Any = None,
    ) -> None:
        self.text = text
        self.label = label
        self.start = start
        self.end = end
        self.rule = rule
        self.confidence = confidence
        self._evidence = evidence
        self._context = context
        self._values: dict[str, Any] | None = None
        self._canonical: Coreference | Entity | None = None

    @property
    def parts(self) -> dict[str, str]:
        """The text of each named part."""
        return self._evidence.parts_of(self)

    @property
    def entries(self) -> list[dict[str, Any]]:
        """The rows of the list entries that were matched inside the label."""
        return self._evidence.entries_of(self)

    @property
    def antecedent(self) -> "Entity | None":
        """For a match of a `seen` list, the leftmost entity that it came from."""
        return self._evidence.antecedent_of(self)

    @property
    def values(self) -> dict[str, Any]:
        """What the rules worked out, by name. Numbers are `int` or `Decimal`."""
        if self._values is None:
            self._values = self._evidence.values_of(self)
        return self._values

    @property
    def children(self) -> list["Entity"]:
        """The shorter entities that this one took in with `<LABEL>`, by position."""
        return self._evidence.children_of(self)

    @property
    def canonical(self) -> "Entity":
        """The document's fullest mention of the same person, body or place, which may be this entity."""
        known = self._canonical or self
        return known if isinstance(known, Entity) else known.canonical_of(self)

    def to_dict(self, *, exact: bool = False) -> dict[str, Any]:
        """The entity as plain data, without the details that it does not have.

        A `Decimal` among the values becomes a `float`, which `json` can write, unless `exact` is given.
        """
        plain = {"start": self.start, "end": self.end, "label": self.label, "text": self.text, "rule": self.rule}
        if self.confidence is not None:
            plain["confidence"] = self.confidence
        if parts := self.parts:
            plain["parts"] = parts
        if entries := self.entries:
            plain["entries"] = entries
        if first := self.antecedent:
            plain["antecedent"] = first._reference()
        if values := self.values:
            plain["values"] = {
                name: float(value) if isinstance(value, Decimal) and not exact else value
                for name, value in values.items()
            }
        if children := self.children:
            plain["children"] = [child.to_dict(exact=exact) for child in children]
        return plain

    def _reference(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "label": self.label, "text": self.text}

    def _key(self) -> tuple[int, int, str, str, str]:
        return self.start, self.end, self.label, self.text, self.rule

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Entity) else NotImplemented

    def __lt__(self, other: "Entity") -> bool:
        return self._key() < other._key() if isinstance(other, Entity) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        confidence = "" if self.confidence is None else f", confidence={self.confidence:.2f}"
        values = f", values={self.values!r}" if self.values else ""
        span = f"{self.text!r}, {self.label!r}, {self.start}, {self.end}"
        return f"{type(self).__name__}({span}, rule={self.rule!r}{confidence}{values})"

    def _repr_html_(self) -> str:
        from rulener.highlight import block, marked_entity

        return block(marked_entity(self))

    def _details(self) -> Details:
        if type(self._evidence) is Details and self._values is None:
            return self._evidence
        return Details(self.parts, self.entries, self.antecedent, self.values, self.children)

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.text, self.label, self.start, self.end, self.rule, self.confidence, self._details()
        return Entity, fields, None if (fullest := self.canonical) is self else (None, {"_canonical": fullest})


class Fact(Entity):
    """What a rule that ends in `-> LABEL` found. It replaces no entity, and may overlap anything."""

    __slots__ = ("arguments",)
    arguments: dict[str, Entity]
    """The entity of each part that is exactly one."""

    def to_dict(self, *, exact: bool = False) -> dict[str, Any]:
        plain = super().to_dict(exact=exact)
        plain.pop("children", None)
        if self.arguments:
            plain["arguments"] = {name: entity._reference() for name, entity in self.arguments.items()}
        return plain

    def summary(self) -> str:
        """The arguments and values on one line."""
        return written_values({name: entity.text for name, entity in self.arguments.items()} | self.values)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fact, super().__reduce__()[1], (None, {"arguments": self.arguments})


class Entities(list[Entity]):
    """The list that `Engine.tag` returns. A notebook shows it as its text, highlighted."""

    __slots__ = ("_facts", "_text")
    _facts: list[Fact]
    _text: str

    @property
    def facts(self) -> list[Fact]:
        """The document's facts, by start and then end."""
        return getattr(self, "_facts", [])

    def _repr_html_(self) -> str | None:
        from rulener.highlight import marked_text

        text = getattr(self, "_text", "")
        is_of_text = all(type(e) is Entity and text.startswith(e.text, e.start) for e in self)
        return marked_text(text, self, self.facts) if text and is_of_text else None

    def __reduce__(self) -> tuple[Any, ...]:
        # Stored results must not carry the whole document along unseen.
        return Entities, (list(self),), (None, {"_facts": self.facts})


def facts_of(entities: Sequence[Entity]) -> list[Fact]:
    """The facts of a result. A plain list has none."""
    return entities.facts if isinstance(entities, Entities) else []


def in_order(facts: Sequence[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: (fact.start, fact.end))
