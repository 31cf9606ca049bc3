"""The tokens on which vetoes forbid entities."""

from collections.abc import Container

from rulener.language.ruleset import Rule
from rulener.language.syntax import ANY_LABEL


class Vetoes:
    """For each token, by label and by its pack: how far a veto reaches, and which that is."""

    __slots__ = ("by_token",)

    def __init__(self) -> None:
        self.by_token: dict[int, dict[tuple[str, str | None], tuple[int, Rule]]] = {}

    def add(self, first: int, after: int, label: str, veto: Rule) -> None:
        key, reach = (label, veto.pack), (after, veto)
        for token in range(first, after):
            here = self.by_token.get(token)
            if here is None:
                self.by_token[token] = {key: reach}
            elif key not in here or here[key][0] < after:
                here[key] = reach

    def against(
        self, first: int, after: int, label: str, rule: Rule | None, ignored: Container[str] = ()
    ) -> Rule | None:
        """The veto that forbids a rule, or else a model, an entity with this label on these tokens.

        A pack's `_( )` is no bar to the rules of others.
        """
        for (vetoed, pack), (end, veto) in self.by_token.get(first, {}).items():
            binds = vetoed == label or (vetoed == ANY_LABEL and (rule is None or pack in (None, rule.pack)))
            if binds and end >= after and veto.name not in ignored:
                return veto
        return None

    def copy(self) -> "Vetoes":
        other = Vetoes()
        other.by_token = {token: here.copy() for token, here in self.by_token.items()}
        return other
