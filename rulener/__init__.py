"""Find names in text with rules that people can read."""

from typing import TYPE_CHECKING, Any

from rulener.engine import Engine
from rulener.entity import Entity, Fact
from rulener.errors import RuleError, RulenerError
from rulener.loading import compile, load

if TYPE_CHECKING:
    from rulener.redaction.redactor import Redactor

__all__ = ["Engine", "Entity", "Fact", "Redactor", "RuleError", "RulenerError", "compile", "load"]


def __getattr__(name: str) -> Any:
    if name != "Redactor":
        raise AttributeError(f"module 'rulener' has no attribute {name!r}")
    from rulener.redaction.redactor import Redactor  # imported late, to keep start-up short

    return Redactor
