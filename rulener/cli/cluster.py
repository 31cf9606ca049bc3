"""`rulener tag --scheduler`"""

import os
import sys
from collections.abc import Sequence

from rulener.bulk import shards
from rulener.bulk.cluster import connected, write_shards
from rulener.cli.terminal import counted, safe
from rulener.corpus import Corpus
from rulener.corpus.writers import Writer
from rulener.engine import Engine


def tag_on_cluster(
    address: str,
    engine: Engine,
    named: Sequence[str],
    corpus: Corpus,
    output: str,
    writer: Writer,
    output_format: str,
    labels: frozenset[str] | None,
) -> None:
    from rich.console import Console
    from rich.progress import Progress

    suffix = {"inline": ".txt", "label-studio": ".json"}.get(output_format, f".{output_format}")
    encoding = "utf-8-sig" if output_format == "csv" else "utf-8"
    job = shards.ShardJob(os.path.realpath(output), corpus.options, writer, suffix, encoding, labels)
    planned = shards.plan(job, engine, named, corpus.files)
    if unfinished := [shard for shard in planned if not shard.is_finished]:
        bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
        with connected(address) as client, bar:
            shards.start(job, engine, named)
            task = bar.add_task("shards", total=len(unfinished))
            for done in write_shards(client, job, engine, unfinished):
                bar.advance(task, done)
    shards.clear_drafts(planned)
    skipped = len(planned) - len(unfinished)
    print(safe(f"{output}: {counted(len(unfinished), 'shard')} written, {skipped:,} already done"), file=sys.stderr)
