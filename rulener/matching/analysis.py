"""A text with what the rules found in it, token by token, as other packages read it."""

from bisect import bisect_left, bisect_right
from collections.abc import Container

from rulener.entity import Entity, Fact
from rulener.language.ruleset import Rule
from rulener.matching.features import FULL_STOP, IN_SENTENCE, SENTENCE_END, SENTENCE_START
from rulener.matching.lattice import FIRST, INSIDE, EntitySpan, Hit, Lattice
from rulener.matching.reader import Reader
from rulener.text.forms import has_unspaced
from rulener.text.sentences import sentences
from rulener.text.tokenizer import Token, Tokens
from rulener.text.tokens import CAP, GLUED, LOWER, PUNCT, shape


class Analysis:
    """Lists by token are parallel. A blank line and the end of the text are tokens too, with the form `BLANK_LINE`.

    Its tokens are whole ones, unless it comes from `in_pieces`, `in_runs` or `as_matched`.
    """

    def __init__(self, lattice: Lattice, reader: Reader, tokens: Tokens) -> None:
        self._lattice, self._reader, self._tokens = lattice, reader, tokens
        self.text, self.offsets = self._tokens.text, self._tokens.offsets
        self.pos: list[str | None] | None = None
        # These are worked out when they are read.
        self._forms: list[str] | None = None
        self._features: list[int] | None = None
        self._phrases: list[Hit] | None = None
        self._found: dict[int, EntitySpan] | None = None
        self._cover: bytearray | None = None

    def in_pieces(self) -> "Analysis":
        """The same, with every token cut at its seams."""
        return self._on(self._reader.in_pieces(self._lattice.unsplit))

    def in_runs(self) -> "Analysis":
        """The same, but a run of letters of a script without spaces is one token."""
        if not has_unspaced(self.text):
            return self
        runs: list[list[Token]] = []
        joined = Tokens(self.text)
        for token, offset in zip(self._tokens.tokens, self.offsets, strict=False):
            if token.flags & GLUED and not (token.flags | runs[-1][-1].flags) & PUNCT:
                runs[-1].append(token)
            else:
                runs.append([token])
                joined.offsets.append(offset)
        joined.offsets.append(self.offsets[-1])
        for run in runs:
            form = "".join([token.form for token in run])
            is_alone = len(run) == 1
            joined.tokens.append(
                run[0] if is_alone else self._reader.lexicon.new_token(form, run[0].flags & GLUED | shape(form), None)
            )
        return self._on(joined)

    def as_matched(self) -> "Analysis":
        """The same, with the tokens that traces count: those are cut at their seams that a rule could see inside."""
        return self._on(self._lattice)

    def _on(self, tokens: Tokens) -> "Analysis":
        other = Analysis(self._lattice, self._reader, tokens)
        if self.pos is not None:
            other.pos = [self.pos[bisect_right(self.offsets, at, 0, len(self.pos)) - 1] for at in tokens.offsets[:-1]]
        return other

    def changed(self) -> None:
        """Forget what was worked out from the entities."""
        self._found = self._cover = None

    def _is_as_matched(self) -> bool:
        return self._tokens.tokens is self._lattice.tokens

    @property
    def entities(self) -> list[Entity]:
        return self._lattice.entities()

    @property
    def facts(self) -> list[Fact]:
        return self._lattice.facts

    @property
    def forms(self) -> list[str]:
        if self._forms is None:
            self._forms = self._tokens.forms()
        return self._forms

    def form_set(self) -> set[str]:
        return self._tokens.form_set()

    @property
    def features(self) -> list[int]:
        """For each token, the bits of its shapes, of its place in the sentence, and of the lists that have it."""
        if self._features is None:
            self._features = _features(self._lattice, self._tokens)
        return self._features

    @property
    def phrases(self) -> list[Hit]:
        """The matches of strings, lists and expressions that take several tokens."""
        if self._phrases is None:
            self._phrases = _phrases(self._lattice, self.offsets, self._reader.lexicon.hits)
        return self._phrases

    @property
    def found(self) -> dict[int, EntitySpan]:
        """The entities by their first token. Of two that share a token, it has the first."""
        if self._is_as_matched():
            return self._lattice.found
        if self._found is None:
            found, taken = {}, 0
            for span in self._lattice.spans():
                own = self._on_own_tokens(span)
                if own.first >= taken:
                    found[own.first], taken = own, own.after
            self._found = found
        return self._found

    def _on_own_tokens(self, span: EntitySpan) -> EntitySpan:
        first, after = self._tokens.tokens_at(span.entity.start, span.entity.end)
        return EntitySpan(first, after, span.rule, span.entity)

    def in_order(self) -> list[EntitySpan]:
        """Those in `found`, from left to right."""
        found = self.found
        return [found[first] for first in sorted(found)]

    def every_find(self) -> list[EntitySpan]:
        """Those in `found`, and then those that share a token with one of them."""
        finds = list(self.found.values())
        if len(self._lattice.found) > len(finds):
            shown = {span.entity.start for span in finds}
            finds += [self._on_own_tokens(span) for span in self._lattice.spans() if span.entity.start not in shown]
        return finds

    @property
    def cover(self) -> bytearray:
        """Not zero for the tokens of an entity."""
        if self._cover is None:
            self._cover = bytearray(len(self._tokens.tokens))
            for span in self.found.values():
                self._cover[span.first : span.after] = [FIRST] + [INSIDE] * (span.after - span.first - 1)
        return self._cover

    def is_capitalised(self, token: int) -> bool:
        return bool(self.features[token] & CAP)

    def is_lower_case(self, token: int) -> bool:
        return bool(self.features[token] & LOWER)

    def touches_previous(self, token: int) -> bool:
        return bool(self.features[token] & GLUED)

    def is_full_stop(self, token: int) -> bool:
        return bool(self.features[token] & FULL_STOP)

    def starts_sentence(self, token: int) -> bool:
        return bool(self.features[token] & SENTENCE_START)

    def follows_sentence(self, token: int) -> bool:
        """Whether `$` holds before this token."""
        return bool(self.features[token] & SENTENCE_END)

    def sentences(self) -> list[list[tuple[int, int]]]:
        """The span of each token, by sentence."""
        tokens = range(1, len(self.features))
        return sentences(self._tokens, {at for at in tokens if self.is_full_stop(at - 1) and not self.is_full_stop(at)})

    def span(self, first: int, after: int) -> tuple[int, int]:
        """The character offsets of a run of tokens."""
        return self._tokens.span(first, after)

    def tokens_at(self, start: int, end: int) -> tuple[int, int]:
        """The run of tokens that a span of characters touches."""
        return self._tokens.tokens_at(start, end)

    def own_vetoes(self) -> list[tuple[int, int, str]]:
        """The start, end and label of what the user's vetoes mark, from each of its tokens on."""
        lattice = self._lattice
        return [
            (*lattice.span(first, after), label)
            for first, here in lattice.vetoes.by_token.items()
            for (label, pack), (after, _) in here.items()
            if pack is None
        ]

    def vetoed_by(self, first: int, after: int, label: str, ignored: Container[str] = ()) -> Rule | None:
        """The veto that forbids a model an entity with this label on these tokens."""
        if not self._lattice.vetoes.by_token:
            return None
        if not self._is_as_matched():
            start, end = self.span(first, after)
            first, after = self._lattice.tokens_at(start, end)
        return self._lattice.vetoes.against(first, after, label, None, ignored)


def _phrases(lattice: Lattice, offsets: list[int], all_hits: int) -> list[Hit]:
    found = []
    for edge in lattice.edges:
        hits = edge.token.kind.facts & all_hits if edge.slot else edge.hits
        if hits:
            start, end = lattice.offsets[edge.first], lattice.offsets[edge.after]
            first, after = edge.first, edge.after
            if offsets is not lattice.offsets:
                first, after = bisect_right(offsets, start) - 1, bisect_left(offsets, end)
            if after - first > 1 and offsets[first] == start and offsets[after] == end:
                found.append((first, after, hits))
    return found


def _features(lattice: Lattice, tokens: Tokens) -> list[int]:
    features, position, last = [], 0, len(lattice.tokens) - 1
    for at in range(len(tokens.tokens)):
        token, offset = tokens.tokens[at], tokens.offsets[at]
        while lattice.offsets[position] < offset:
            position += 1
        symbol = token.kind.symbol
        if position <= last and lattice.offsets[position] == offset:
            in_text = lattice.bare[position]
            if in_text is not symbol and (in_sentence := in_text.flags & IN_SENTENCE):
                symbol = symbol.plus(in_sentence)
            position += 1
        features.append(symbol.features)
    return features
