"""The user's last word on what is hidden, after the rules and after spreading."""

from collections.abc import Iterable, Iterator, Sequence

from rulener.redaction.decisions import Action, Decision, DocumentId, RedactionDecisions
from rulener.redaction.fields import readable
from rulener.redaction.finding import SOME_NAME, Ground, Secret, is_value, merged, outside
from rulener.redaction.spreading import NameWords
from rulener.redaction.terms import Terms
from rulener.redaction.words import key_of

ALWAYS_HIDDEN, HIDDEN_IN_REVIEW = "always hidden", "hidden in the review"


class Overrides:
    """Where they disagree, hiding wins."""

    def __init__(
        self, words: NameWords, hide: Iterable[str], keep: Iterable[str], decisions: RedactionDecisions
    ) -> None:
        self.decisions, self._words, dictionary = decisions, words, words.dictionary
        self._hide: Terms[str] = Terms(dictionary, is_strict=False)
        self._keep: Terms[str] = Terms(dictionary, is_strict=True)
        self._decided: Terms[str] = Terms(dictionary, is_strict=False)
        for term in hide:
            self._hide.add(term, term)
            words.forbid(term)
        for term in keep:
            self._keep.add(term, term)
        for decision in decisions.standing:
            self.note(decision)

    def __bool__(self) -> bool:
        return bool(self._hide or self._keep or self.decisions)

    def note(self, decision: Decision) -> None:
        if decision.action is Action.HIDE:
            self._decided.add(decision.term, decision.term)
            self._words.forbid(decision.term)

    def without_kept(self, secrets: Sequence[Secret], text: str) -> Sequence[Secret]:
        """A kept term is cut out of a name. An address or a number goes whole, unless the term is all of it."""
        if not (secrets and self._keep):
            return secrets
        kept: list[tuple[int, int]] = []
        for start, end, _ in sorted(self._keep.occurrences(text)):
            if kept and start <= kept[-1][1]:
                start, end = kept[-1][0], max(end, kept.pop()[1])
            kept.append((start, end))
        rests = ((secret, list(outside(secret, kept, text))) for secret in secrets)
        return [one for secret, rest in rests for one in ([secret] if rest and is_value(secret) else rest)]

    def applied(self, secrets: Sequence[Secret], text: str, document: DocumentId) -> Sequence[Secret]:
        text = readable(text)
        secrets = self.without_kept(secrets, text)
        chosen = [_chosen(*found, SOME_NAME, ALWAYS_HIDDEN) for found in self._hide.occurrences(text)]
        if self.decisions:
            secrets = [one for one in secrets if not self.is_kept(text[one.start : one.end], document)]
            chosen += self._hidden_in_review(text, document)
        return merged([*secrets, *chosen], text) if chosen else secrets

    def is_kept(self, term: str, document: DocumentId) -> bool:
        decision = self.decisions.latest(term, document, Action.KEEP, Action.HIDE)
        return decision is not None and decision.action is Action.KEEP

    def _hidden_in_review(self, text: str, document: DocumentId) -> Iterator[Secret]:
        for start, end, term in self._decided.occurrences(text):
            decision = self.decisions.latest(term, document, Action.KEEP, Action.HIDE)
            if decision and decision.action is Action.HIDE:
                # Whoever hides Will does not mean each "will".
                is_word = text[start:end].islower() and not decision.term.islower()
                if not (is_word and self._words.dictionary.ordinary[key_of(text[start:end])]):
                    yield _chosen(start, end, decision.term, decision.label or SOME_NAME, HIDDEN_IN_REVIEW)


def _chosen(start: int, end: int, term: str, label: str, reason: str) -> Secret:
    return Secret(start, end, label, Ground.CHOSEN, reason, True, term)
