"""The page of `rulener tag --format html`."""

from collections.abc import Iterable
from typing import TextIO

from rulener.corpus.writers import Tagged, segments
from rulener.entity import facts_of
from rulener.report.pages import write_page


def write_documents(tagged: Iterable[Tagged], stream: TextIO) -> None:
    documents = ((document.id, segments(document.text, entities), facts_of(entities)) for document, entities in tagged)
    write_page("documents.html", stream, documents=documents)
