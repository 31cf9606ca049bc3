import rulener
from rulener.bulk.shards import ShardJob, _settings
from rulener.corpus import ReadOptions
from rulener.corpus.formats.jsonl import write_jsonl

STORED_BY_0_1 = "9f5f11c9e569d65fad1e45df851f43979ebe853e2f56ebbb0aa7c1a4aaf47d36"


def digest(labels=None, **options):
    job = ShardJob("out", ReadOptions(gold=False, **options), write_jsonl, ".jsonl", "utf-8", labels)
    return _settings(job, rulener.compile('rule a: X("a")'))


def test_a_stored_run_can_be_taken_up_unless_a_later_option_is_set():
    assert digest() == STORED_BY_0_1
    assert STORED_BY_0_1 not in (digest(main_content=True), digest(frozenset("X")))
