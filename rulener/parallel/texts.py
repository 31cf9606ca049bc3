"""`Engine.tag_many` on workers."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from rulener.coreference.document import link_mentions
from rulener.entity import Entities
from rulener.parallel.batches import batches_of, results_of
from rulener.parallel.jobs import Pool, WorkerEngine
from rulener.parallel.serialisation import PackedBatch, pack, unpack


def tag_texts(
    engine: WorkerEngine, texts: Iterable[str], pool: Pool, today: str | None
) -> Generator[Entities, None, None]:
    away: deque[list[str]] = deque()

    def remembered() -> Iterator[tuple[list[str], str | None]]:
        for batch in batches_of(texts):
            away.append(batch)
            yield batch, today

    with closing(results_of(pool, _tag_batch, remembered())) as results:
        for batch, error in results:
            for text, entities in zip(away.popleft(), unpack(batch, engine), strict=not error):
                entities._text = text
                link_mentions(entities, text, engine.name_reader)
                yield entities
            if error:
                raise error


def _tag_batch(engine: WorkerEngine, batch: tuple[list[str], str | None]) -> tuple[PackedBatch, Exception | None]:
    """The results up to the first text that fails, as a plain loop would have given them."""
    texts, today = batch
    results: list[Entities] = []
    try:
        results += (engine.tag(text, today=today) for text in texts)
    except Exception as error:
        return pack(results), error
    return pack(results), None
