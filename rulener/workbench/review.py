"""The requests of the page of `rulener redact --review`."""

from bisect import bisect_right
from itertools import islice
from typing import Any, Literal

from rulener.coreference.vocabulary import folded
from rulener.errors import RulenerError
from rulener.highlight import Palette
from rulener.redaction.decisions import Action, Decision, DocumentId, term_key
from rulener.redaction.review import MarkState, RedactionReview, ReviewedMark
from rulener.workbench.server import PageApi

Json = dict[str, Any]

_ROWS = 100  # of a list, at a time
_PLACES = 50  # of a term
_CANDIDATES = 12  # to join a term to
_AROUND = 64  # characters on each side of a place
_EVERYWHERE = DocumentId("", "")


class ReviewApi(PageApi):
    page = "review.html"

    def __init__(self, review: RedactionReview, output: str) -> None:
        self._review, self._output, self._palette = review, output, Palette()
        self._screen_starts = [screen.passages.start for screen in review.screens]

    async def overview(self) -> Json:
        review, read = self._review, self._review.read_digests()
        is_read = [screen.identity.digest in read for screen in review.screens]
        return {
            "output": self._output,
            "decisions": review.decisions.path,
            "decided": len(review.decisions.standing),
            "hidden": len(review.hidden),
            "possible": len(review.possible),
            "documents": len(review.screens),
            "read": sum(is_read),
            "firstUnread": is_read.index(False) if False in is_read else 0,
        }

    async def rows(self, tab: Literal["hidden", "possible", "documents"], query: str, at: int) -> Json:
        """The part of a list that has its row `at`."""
        review, wanted = self._review, folded(query.strip())
        if tab == "documents":
            screens = [n for n, screen in enumerate(review.screens) if wanted in folded(screen.identity.name)]
            first, read = _first_row(at, len(screens)), review.read_digests()
            rows = [self._screen_row(n, read) for n in screens[first : first + _ROWS]]
            return {"first": first, "total": len(screens), "rows": rows}
        keys = review.hidden if tab == "hidden" else review.possible
        keys = [key for key in keys if self._matches(key, wanted)] if wanted else keys
        first = _first_row(at, len(keys))
        return {"first": first, "total": len(keys), "rows": list(map(self._term_row, keys[first : first + _ROWS]))}

    def _matches(self, key: str, wanted: str) -> bool:
        term = self._review.terms[key]
        return wanted in folded(" ".join([term.text, term.label, *+term.aliases]))

    def _screen_row(self, number: int, read: set[str]) -> Json:
        screen = self._review.screens[number]
        marks = [mark for at in screen.passages for mark in self._review.passages[at].marks]
        hidden = sum(mark.state is MarkState.HIDDEN for mark in marks)
        return {"id": number, "text": _name(screen.identity), "count": hidden, "isRead": screen.identity.digest in read}

    def _term_row(self, key: str) -> Json:
        term = self._review.terms[key]
        states = +term.states
        return {
            "id": key,
            "text": term.text,
            "label": term.label,
            "hue": self._palette[term.label] if term.label else None,
            "reason": term.reason,
            "count": states.total(),
            "hidden": states[MarkState.HIDDEN],
            "aliases": [alias for alias, _ in (+term.aliases).most_common(2)],
            "isDoubtful": not term.certain,
            "isDecided": bool(self._review.decisions.latest(key, _EVERYWHERE, Action.KEEP, Action.HIDE)),
        }

    async def places(self, term: str) -> Json:
        """A term in its context: first once in each passage, as those differ most."""
        review = self._review
        places = list(review.places(term))
        firsts = dict(reversed(places))
        lines = []
        for at, mark in sorted(places, key=lambda place: firsts[place[0]] != place[1])[:_PLACES]:
            text, start = review.passages[at].fields[mark.field].text, max(0, mark.start - _AROUND)
            title = review.passages[at].fields[mark.field].title
            before = "…" * (start > 0) or (f"{title}: " if title else "")
            after = text[mark.end : mark.end + _AROUND] + "…" * (mark.end + _AROUND < len(text))
            pieces = [before + text[start : mark.start], self._mark(at, mark), after]
            screen = bisect_right(self._screen_starts, at) - 1
            lines.append({"name": _name(review.passages[at].identity), "document": screen, "pieces": pieces})
        return {"lines": lines, "total": len(places)}

    async def document(self, number: int) -> Json:
        screen = self._review.screens[self._checked(number, len(self._review.screens))]
        return {"name": _name(screen.identity), "passages": list(map(self._passage, screen.passages))}

    def _passage(self, at: int) -> Json:
        passage = self._review.passages[at]
        pieces: list[list[str | Json]] = [[] for _ in passage.fields]
        positions = [0] * len(pieces)
        for mark in passage.marks:
            text = passage.fields[mark.field].text
            pieces[mark.field] += text[positions[mark.field] : mark.start], self._mark(at, mark)
            positions[mark.field] = mark.end
        fields = [
            {"title": "" if one.is_title else one.title or one.place, "pieces": [*own, one.text[position:]]}
            for one, own, position in zip(passage.fields, pieces, positions, strict=True)
            if one.text.strip()
        ]
        return {
            "id": at,
            "place": passage.identity.name.rpartition("#")[2] * ("#" in passage.identity.name),
            "fields": fields,
        }

    def _mark(self, at: int, mark: ReviewedMark) -> Json:
        return {
            "id": f"{at}-{mark.field}-{mark.start}",
            "passage": at,
            "text": self._review.passages[at].text_of(mark),
            "state": mark.state,
            "alias": mark.alias,
            "hue": self._palette[mark.label] if mark.label else None,
            "reason": mark.reason,
            "isDoubtful": mark.is_doubtful,
        }

    async def candidates(self, text: str, query: str) -> Json:
        """The hidden terms whose alias this one could join: first those that share a word with it."""
        review, own, wanted = self._review, term_key(text), folded(query.strip())
        words, label = set(own.split()), getattr(review.terms.get(own), "label", "")
        keys = [key for key in review.hidden if key != own and review.terms[key].states[MarkState.HIDDEN]]
        keys.sort(key=lambda key: (words.isdisjoint(key.split()), review.terms[key].label != label, " " not in key))
        matching = (key for key in keys if self._matches(key, wanted))
        return {"rows": list(map(self._term_row, islice(matching, _CANDIDATES)))}

    async def decide(
        self, action: Literal["keep", "hide", "join", "split"], text: str, passage: int | None, other: str = ""
    ) -> Json:
        if passage is not None:
            self._checked(passage, len(self._review.passages))
        decision = self._review.decide(Action(action), text, passage, other)
        places = sum(passage in (None, at) for at, _ in self._review.places(term_key(text)))
        return _described(decision) | {"places": places}

    async def undo(self) -> Json:
        if not (decision := self._review.undo()):
            raise RulenerError("there is nothing to undo")
        return _described(decision)

    async def mark_read(self, number: int) -> Json:
        self._review.mark_read(self._checked(number, len(self._review.screens)))
        return {}

    async def finish(self) -> Json:
        self.is_finished = True
        return {}

    def _checked(self, number: int, size: int) -> int:
        if not 0 <= number < size:
            raise RulenerError("this run has no such document")
        return number


def _first_row(at: int, total: int) -> int:
    return max(0, min(at, total - 1)) // _ROWS * _ROWS


def _name(identity: DocumentId) -> str:
    file, mark, place = identity.name.rpartition("#")
    return f"{file}, {place}" if mark else place


def _described(decision: Decision) -> Json:
    return {"action": decision.action, "text": decision.term or decision.document, "isHere": bool(decision.digest)}
