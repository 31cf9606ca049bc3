"""A run as its reviewer sees it: what will go from each document and why, and the same by term."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import accumulate, groupby
from typing import NamedTuple

from rulener.cache import Cache
from rulener.coreference.vocabulary import folded
from rulener.documents.fields import TextField
from rulener.errors import RulenerError
from rulener.redaction.decisions import Action, Decision, DocumentId, term_key
from rulener.redaction.finding import PERSON, SOME_NAME, Ground, Secret, blanked, is_value, outside
from rulener.redaction.overrides import ALWAYS_HIDDEN
from rulener.redaction.run import RedactionRun
from rulener.redaction.spreading import Weight
from rulener.redaction.suggestions import possible_names
from rulener.redaction.terms import Terms
from rulener.redaction.words import key_of, split_at_words, words_in
from rulener.text.forms import spaced

_SCREEN = 4_000  # characters: rows of one file are read together, so many at a time


class MarkState(StrEnum):
    HIDDEN = "hidden"
    KEPT = "kept"
    POSSIBLE = "possible"
    """It stays, but looks like a name."""


class ReviewedMark(NamedTuple):
    field: int
    start: int
    end: int
    term: str
    """Its `term_key`."""
    state: MarkState
    label: str
    reason: str
    alias: str = ""
    is_doubtful: bool = False


@dataclass(eq=False)
class ReviewedRecord:
    """What is redacted as one: a document, a message or a row."""

    identity: DocumentId
    fields: Sequence[TextField]
    proposed: list[Sequence[Secret]]
    marks: list[ReviewedMark] = field(default_factory=list)

    def text_of(self, mark: ReviewedMark) -> str:
        return self.fields[mark.field].text[mark.start : mark.end]


class Screen(NamedTuple):
    """What is read at once: a long passage, or several short ones of a file."""

    identity: DocumentId
    passages: range


@dataclass(eq=False)
class ReviewedTerm:
    text: str
    label: str
    reason: str
    states: Counter[MarkState] = field(default_factory=Counter)
    aliases: Counter[str] = field(default_factory=Counter)
    passages: Counter[int] = field(default_factory=Counter)
    certain: int = 0
    """How many of its places are beyond doubt."""


class RedactionReview:
    """Its aliases are drafts: the run numbers them afresh, without those that were kept."""

    def __init__(self, run: RedactionRun, documents: Iterable[tuple[str, Sequence[TextField]]]) -> None:
        self._run, self._aliases, self.decisions = run, run.aliases.draft(), run.overrides.decisions
        self._term_keys = Cache(term_key)
        self.passages = [
            ReviewedRecord(DocumentId.of(name, (one.text for one in fields)), fields, run.proposed(fields))
            for name, fields in documents
        ]
        self.screens = list(self._screens())
        self._folded = [folded(spaced("\n".join(one.text for one in passage.fields))) for passage in self.passages]
        staying = Counter[str]()
        for passage in self.passages:
            for one, secrets in zip(passage.fields, passage.proposed, strict=True):
                staying.update(words_in(blanked(one.text, secrets)))
        self._suggestions = possible_names(staying, run.name_words)
        self.terms: dict[str, ReviewedTerm] = {}
        self._refresh(range(len(self.passages)))
        # The orders stay as they are, so that no row moves away while it is being decided.
        self.possible = [*dict.fromkeys(key for word in self._suggestions if (key := term_key(word)) in self.terms)]
        hidden = {mark.term for one in self.passages for mark in one.marks if mark.state is not MarkState.POSSIBLE}
        self.hidden = sorted(
            hidden, key=lambda key: (self.terms[key].certain > 0, -self.terms[key].states.total(), key)
        )

    def _screens(self) -> Iterator[Screen]:
        first = 0
        for _, group in groupby(self.passages, lambda passage: passage.identity.name.rpartition("#")[0] or passage):
            sizes = [sum(len(one.text) + 1 for one in passage.fields) for passage in group]
            for _, ends in groupby(accumulate(sizes), lambda end: end // _SCREEN):
                own = range(first, first := first + len(list(ends)))
                digests = (self.passages[at].identity.digest for at in own)
                yield Screen(DocumentId.of(self.passages[own[0]].identity.name, digests), own)

    # Marks

    def _refresh(self, passages: Iterable[int]) -> None:
        for at in passages:
            self._count(at, -1)
            self.passages[at].marks = sorted(self._marks(self.passages[at]))
            self._count(at, 1)

    def _count(self, at: int, step: int) -> None:
        passage = self.passages[at]
        for mark in passage.marks:
            if not (term := self.terms.get(mark.term)) or (
                mark.state is MarkState.HIDDEN and step > 0 and not term.label
            ):
                text = spaced(passage.text_of(mark))
                term = self.terms.setdefault(mark.term, ReviewedTerm(text, mark.label, mark.reason))
                term.label = mark.label
            term.states[mark.state] += step
            term.passages[at] += step
            term.aliases[mark.alias] += step * bool(mark.alias)
            term.certain += step * (mark.state is not MarkState.POSSIBLE and not mark.is_doubtful)

    def _marks(self, passage: ReviewedRecord) -> Iterator[ReviewedMark]:
        run, fields, identity = self._run, passage.fields, passage.identity
        hidden = [
            run.overrides.applied(own, one.text, identity) for one, own in zip(fields, passage.proposed, strict=True)
        ]
        aliases = iter(run.aliases_of(fields, hidden, identity, self._aliases))
        for at, (one, secrets, proposed) in enumerate(zip(fields, hidden, passage.proposed, strict=True)):
            spans = [(secret.start, secret.end) for secret in secrets]
            kept = [rest for secret in proposed for rest in outside(secret, spans, one.text)]
            for secret in secrets:
                yield self._mark(at, one.text, secret, MarkState.HIDDEN, next(aliases))
            yield from (self._mark(at, one.text, secret, MarkState.KEPT) for secret in kept)
            pieces = split_at_words(blanked(one.text, sorted([*secrets, *kept])))
            for word, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
                if suggestion := self._suggestions.get(word):
                    is_kept = self.decisions and run.overrides.is_kept(word, identity)
                    state = MarkState.KEPT if is_kept else MarkState.POSSIBLE
                    yield ReviewedMark(
                        at, end - len(word), end, self._term_keys[word], state, "", suggestion.reason, "", True
                    )

    def _mark(self, at: int, text: str, secret: Secret, state: MarkState, alias: str = "") -> ReviewedMark:
        own = text[secret.start : secret.end]
        key, is_doubtful = self._term_keys[own], self._is_doubtful(secret, own)
        return ReviewedMark(at, secret.start, secret.end, key, state, secret.label, secret.reason, alias, is_doubtful)

    def _is_doubtful(self, secret: Secret, text: str) -> bool:
        """Guesses are, and names of nothing but ordinary words, and people of one word that no list has."""
        is_guess = secret.ground < Ground.REMEMBERED
        if secret.is_sure or is_value(secret):
            return is_guess and not secret.is_sure
        dictionary, words = self._run.dictionary, self._run.name_words
        keys = [*words.words_of[text]]
        if len(keys) == 1 and not dictionary.ordinary[keys[0]]:
            known = words.everywhere.get(keys[0])
            if known and known.most >= Weight.FULL_NAME:
                return False
            return is_guess or (secret.label == PERSON and keys[0] not in dictionary.names)
        is_listed = not keys or "".join(keys) in dictionary.names
        return is_guess or (not is_listed and all(map(dictionary.is_no_name, keys)))

    def places(self, key: str) -> Iterator[tuple[int, ReviewedMark]]:
        """Each passage that has the term, with its mark there."""
        for at in sorted(+self.terms[key].passages) if key in self.terms else ():
            yield from ((at, mark) for mark in self.passages[at].marks if mark.term == key)

    # Decisions

    def decide(self, action: Action, text: str, passage: int | None = None, other: str = "") -> Decision:
        """Without a passage, it holds everywhere. `other` is the key of the term whose alias to join."""
        text, key = spaced(text), term_key(text)
        marks = [mark for at, mark in self.places(key) if passage in (None, at)]
        self._check(action, text, marks, passage)
        label = next((mark.label for mark in marks if mark.label), "") or self._label_for(text)
        decision = Decision(action, text, label if action is Action.HIDE else "")
        if action is Action.JOIN:
            if other == key or other not in self.terms or not self.terms[other].states[MarkState.HIDDEN]:
                raise RulenerError("choose another hidden term to join it to")
            ((alias, _),) = self.terms[other].aliases.most_common(1)
            label, fullest = next(iter(self._aliases.spellings[alias]))
            decision = decision._replace(label=label, other=fullest)
        if passage is not None:
            name, digest = self.passages[passage].identity
            decision = decision._replace(document=name, digest=digest)
        self.decisions.add(decision)
        self._run.overrides.note(decision)
        self._follow(decision)
        if action is Action.HIDE and key in self.terms and key not in self.hidden:
            self.hidden.append(key)
        return decision

    def _check(self, action: Action, text: str, marks: list[ReviewedMark], passage: int | None) -> None:
        """A decision that would change nothing is refused, so that nobody relies on it."""
        if action is Action.HIDE and not marks:
            wanted: Terms[None] = Terms(self._run.dictionary, is_strict=False)
            wanted.add(text, None)
            passages = (self.passages[at] for at in self._having(text) if passage in (None, at))
            if not any(True for one in passages for own in one.fields for _ in wanted.occurrences(own.text)):
                raise RulenerError("select whole words to hide them")
        elif not marks:
            raise RulenerError("this is no marked term; to keep part of one, keep it all and then hide the rest")
        elif action is Action.KEEP and all(mark.reason == ALWAYS_HIDDEN for mark in marks):
            raise RulenerError("the list of --always-hide has this term, so it stays hidden")
        elif action in (Action.JOIN, Action.SPLIT) and not any(mark.alias for mark in marks):
            raise RulenerError("only a hidden term has an alias; hide it first")

    def _label_for(self, text: str) -> str:
        if not (words := words_in(text)):
            return "ID"
        return PERSON if key_of(words[0]) in self._run.dictionary.personal_names else SOME_NAME

    def _having(self, text: str) -> list[int]:
        """The passages that may have a term: those with the start of its first word."""
        start = next(iter(words_in(folded(text))), "")[:-1]  # An ending may change the last letter.
        return [at for at, own in enumerate(self._folded) if start in own]

    def _follow(self, decision: Decision) -> None:
        term = self.terms.get(term_key(decision.term), ReviewedTerm("", "", ""))
        passages = set(+term.passages)
        if decision.action in (Action.JOIN, Action.SPLIT):
            aliases = +term.aliases
            passages.update(*(+one.passages for one in self.terms.values() if any(map(one.aliases.get, aliases))))
        else:
            passages.update(self._having(decision.term))
        self._refresh(at for at in sorted(passages) if decision.holds_in(self.passages[at].identity))

    def undo(self) -> Decision | None:
        """Takes back the last decision, also one of an earlier review."""
        if not self.decisions:
            return None
        decision = self.decisions.standing[-1]
        self.decisions.add(decision, is_undone=True)
        if decision.action is not Action.READ:
            self._follow(decision)
        return decision

    def mark_read(self, screen: int) -> None:
        name, digest = self.screens[screen].identity
        if digest not in self.read_digests():
            self.decisions.add(Decision(Action.READ, document=name, digest=digest))

    def read_digests(self) -> set[str]:
        return {decision.digest for decision in self.decisions.standing if decision.action is Action.READ}
