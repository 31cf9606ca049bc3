"""spaCy's DocBin, the `.spacy` files that its models are trained on."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, BinaryIO

from rulener.corpus.documents import Document, GoldDetails, Span, rule_label, trimmed
from rulener.corpus.formats.plain import whole_or_sentences
from rulener.corpus.tokenised import words_around
from rulener.corpus.writers import Tagged
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra
from rulener.text import binary

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read_docbin(source: InputFile) -> Iterator[Document]:
    with needs_extra("spacy", source.name):
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

    data, unpacked = source.data(), 0
    for piece in binary.inflated(data):
        binary.check_expansion(unpacked := unpacked + len(piece), len(data), source.name)
    with binary.reading("DocBin", source.name):
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            yield from whole_or_sentences(source, _document(doc, number, source))


def _document(doc: "Doc", number: int, source: InputFile) -> Document:
    text, own_id = doc.text, doc.user_data.get("id")
    source.check_size(len(text))
    # The span categoriser keeps its gold apart from the entities.
    spans = doc.ents or doc.spans.get("sc", ())
    has_gold = source.options.gold and (doc.has_annotation("ENT_IOB") or "sc" in doc.spans)
    gold = trimmed(text, (Span(s.start_char, s.end_char, rule_label(s.label_)) for s in spans)) if has_gold else None
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    words = [own for sentence in sentences if (own := [token for token in sentence if token.text.strip()])]
    return Document(
        own_id if isinstance(own_id, str | int) else f"{source.name}:{number}",
        text,
        gold,
        [[(token.idx, token.idx + len(token)) for token in own] for own in words],
        [[token.pos_ for token in own] for own in words] if doc.has_annotation("POS") else None,
        source.name,
        details=_unannotated(doc) if has_gold and doc.has_annotation("ENT_IOB") else None,
    )


def _unannotated(doc: "Doc") -> GoldDetails | None:
    """spaCy tells a token that is outside all entities from one that nobody has looked at."""
    if doc.has_annotation("ENT_IOB", require_complete=True):
        return None
    words = (token for token in doc if token.text.strip())
    runs = [list(run) for is_known, run in groupby(words, lambda token: token.ent_iob != 0) if not is_known]
    return GoldDetails({}, unannotated=[(run[0].idx, run[-1].idx + len(run[-1])) for run in runs])


def write_docbin(tagged: Iterable[Tagged], stream: BinaryIO) -> None:
    with needs_extra("spacy"):
        from spacy.tokens import Doc, DocBin
        from spacy.vocab import Vocab

    vocabulary = Vocab()
    docs = DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True)
    for document, entities in tagged:
        text = re.sub("[\ud800-\udfff]", "\ufffd", document.text)
        words, spaces, starts = _tokens(text, words_around(document, entities))
        doc = Doc(vocabulary, words, spaces, user_data={"id": document.id}, sent_starts=[*starts])
        doc.set_ents([span for e in entities if (span := doc.char_span(e.start, e.end, e.label)) is not None])
        docs.add(doc)
    stream.write(docs.to_bytes())


def _tokens(text: str, sentences: list[list[tuple[int, int]]]) -> tuple[list[str], list[bool], list[bool]]:
    """As spaCy keeps a text: a token may have one space after it, and any other gap is a token too."""
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool] = []
    spans = [(*span, not index) for sentence in sentences for index, span in enumerate(sentence)]
    position = 0
    for start, end, opens_sentence in [*spans, (len(text), len(text), False)]:
        if words and position < start and text[position] == " ":
            spaces[-1], position = True, position + 1
        for word, is_first in ((text[position:start], False), (text[start:end], opens_sentence)):
            if word:
                starts.append(is_first or not words)
                words.append(word)
                spaces.append(False)
        position = end
    return words, spaces, starts
