"""The formats of `rulener.documents` as a corpus: a file, or a message, is a document."""

import re
import warnings
from collections.abc import Iterator
from itertools import accumulate

from rulener.corpus.documents import Document
from rulener.corpus.formats.plain import whole_or_lines
from rulener.documents.fields import text_of
from rulener.documents.formats import module_of, records_of
from rulener.documents.sources import InputFile, InputFormat
from rulener.extras import needs_extra

_BETWEEN_PAGES = "\n\n"


def read_word(source: InputFile) -> Iterator[Document]:
    return whole_or_lines(source, text_of(records_of(source, InputFormat.DOCX)))


def read_xml(source: InputFile) -> Iterator[Document]:
    return whole_or_lines(source, text_of(records_of(source, InputFormat.XML)))


def read_mail(source: InputFile) -> Iterator[Document]:
    for line, records in module_of(source, InputFormat.EMAIL).messages(source):
        yield from whole_or_lines(source, text_of(records), name=f"{source.name}:{line}" if line else None)


def read_pdf(source: InputFile) -> Iterator[Document]:
    return _with_pages(source, InputFormat.PDF)


def read_image(source: InputFile) -> Iterator[Document]:
    return _with_pages(source, InputFormat.IMAGE)


def _with_pages(source: InputFile, found: InputFormat) -> Iterator[Document]:
    pages = module_of(source, found).page_texts(source)
    starts = accumulate((len(page) + len(_BETWEEN_PAGES) for page in pages[:-1]), initial=0)
    return whole_or_lines(source, _BETWEEN_PAGES.join(pages), page_starts=list(starts))


def read_html(source: InputFile) -> Iterator[Document]:
    from rulener.documents.html import visible_text

    page = source.markup()
    text = _article(page, source) if source.options.main_content else visible_text(page)
    return whole_or_lines(source, re.sub("\n+", "\n", text) if source.options.per_sentence else text)


def _article(page: str, source: InputFile) -> str:
    from rulener.documents.html import is_hidden, parsed, visible_text

    # What trafilatura imports for downloading warns of proxies, which reading a file never uses.
    with needs_extra("documents", source.name), warnings.catch_warnings(action="ignore"):
        import trafilatura

    # trafilatura would keep what a browser hides, and join a footnote's mark to its word. Noncharacters outlast it.
    tree = parsed(page)
    for node in tree.css("[hidden], [style]"):
        if is_hidden(node.attributes):
            node.decompose(recursive=False)
    for node in tree.css("sup"):
        node.insert_before("\ufdd0")
        node.insert_after("\ufdd1")
    article = trafilatura.extract(tree.html or "", output_format="html", include_comments=False) or ""
    if text := visible_text(article.replace("\ufdd0", "<sup>").replace("\ufdd1", "</sup>")):
        return text
    if text := visible_text(page):
        source.warn("no article was found in this page, so all of it is read")
    return text
