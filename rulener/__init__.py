"""Find names in text with rules that people can read."""

from rulener.engine import Engine
from rulener.entity import Entity, Fact
from rulener.errors import RuleError, RulenerError
from rulener.loading import compile, load

__all__ = ["Engine", "Entity", "Fact", "RuleError", "RulenerError", "compile", "load"]
