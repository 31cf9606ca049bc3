"""Fitting character spans to spaCy's tokens, which are not rulener's."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from spacy.tokens import Doc, Span, SpanGroup


def span_at(doc: Doc, start: int, end: int, label: str = "", kb_id: str = "", span_id: str = "") -> Span:
    """The tokens that these characters touch."""
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id)
    assert span is not None
    return span


def split_tokens(doc: Doc, spans: Iterable[tuple[int, int]]) -> None:
    """Cut tokens where spans start or end. Pieces keep the token's tags; the first has its place in the parse."""
    cuts: defaultdict[int, set[int]] = defaultdict(set)
    for start, end in spans:
        tokens = span_at(doc, start, end)
        if tokens.start_char < start:
            cuts[tokens.start].add(start)
        if end < tokens.end_char:
            cuts[tokens.end - 1].add(end)
    if not cuts:
        return
    # The retokenizer does not move span groups, and gives new pieces the annotations of the tokens that stood there.
    groups = {name: (group.attrs, _anchored(group)) for name, group in doc.spans.items()}
    entities = _anchored(doc.ents) if doc.has_annotation("ENT_IOB") else None
    tensor = doc.tensor
    rows = [token for token in range(len(doc)) for _ in range(len(cuts.get(token, ())) + 1)]
    originals = []
    with doc.retokenize() as retokenizer:
        for index, offsets in cuts.items():
            token = doc[index]
            edges = [0, *sorted(offset - token.idx for offset in offsets), len(token)]
            heads = [(token, 0) if token.head == token else token.head] + [(token, 0)] * len(offsets)
            retokenizer.split(token, [token.text[start:end] for start, end in pairwise(edges)], heads)
            originals.append((token.idx, token.idx + len(token), token.pos, token.tag, token.morph, token.dep_))
    for start, end, pos, tag, morph, dep in originals:
        for piece in (pieces := span_at(doc, start, end)):
            piece.pos, piece.tag, piece.morph = pos, tag, morph
            piece.dep_ = dep if not dep or piece.i == pieces.start else "dep"
    if tensor.size:
        doc.tensor = tensor[rows]
    if entities is not None:
        doc.ents = [span_at(doc, *anchor) for anchor in entities]
    for name, (attrs, anchors) in groups.items():
        doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=[span_at(doc, *anchor) for anchor in anchors])


def _anchored(spans: Iterable[Span]) -> list[tuple[int, int, str, str, str]]:
    return [(span.start_char, span.end_char, span.label_, span.kb_id_, span.id_) for span in spans]
