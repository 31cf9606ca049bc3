"""`Engine.tag_many` on workers."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from rulener.entity import Entity
from rulener.parallel.batches import batches_of, results_of
from rulener.parallel.jobs import Crew
from rulener.parallel.serialisation import Parcel, pack, unpack

if TYPE_CHECKING:
    from rulener.engine import Engine


def tag_texts(engine: "Engine", texts: Iterable[str], crew: Crew) -> Generator[list[Entity], None, None]:
    away: deque[list[str]] = deque()

    def remembered() -> Iterator[list[str]]:
        for batch in batches_of(texts):
            away.append(batch)
            yield batch

    with closing(results_of(crew, _tag_batch, remembered())) as results:
        for parcel, error in results:
            for text, entities in zip(away.popleft(), unpack(parcel, engine), strict=not error):
                entities._text = text
                yield entities
            if error:
                raise error


def _tag_batch(engine: "Engine", texts: list[str]) -> tuple[Parcel, Exception | None]:
    """The results up to the first text that fails, as a plain loop would have given them."""
    results: list[list[Entity]] = []
    try:
        results += map(engine.tag, texts)
    except Exception as error:
        return pack(results), error
    return pack(results), None
