import gzip
import json
import os
import signal
import time
from pathlib import Path

import pytest

from tests.parallel.samples import GOLD, local_cluster, texts

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as cluster:
        yield cluster


@pytest.fixture
def tag(cli, cluster):
    Path("in/deep").mkdir(parents=True)
    write("in/a.jsonl", 30)
    Path("in/deep/a.txt").write_text("Anna Smit woont in Gent.")
    Path("in/b.jsonl.gz").write_bytes(gzip.compress(b'{"id": 7, "text": "Den Haag"}\n'))
    return lambda *more: cli("tag", "-r", "my.rules", "--scheduler", cluster.scheduler_address, *more)


def write(file, count, seed=0):
    Path(file).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts(count, seed)))


def shards(folder="out"):
    files = sorted(file for file in Path(folder).rglob("*") if file.is_file() and file.name != ".rulener-run.json")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_each_file_gives_the_shard_that_one_machine_would(tag, cli):
    assert tag("in", "-o", "out").err == "out: 3 shards written, 0 already done\n"
    written = shards()
    assert list(written) == ["a.jsonl", "b.jsonl.gz", "deep/a.txt.jsonl"]
    written["b.jsonl.gz"] = gzip.decompress(written["b.jsonl.gz"])
    assert b"".join(written.values()).decode() == cli("tag", "-r", "my.rules", "in").out
    assert tag("in/deep/a.txt", "-o", "table", "-f", "csv").code == 0
    assert shards("table")["a.txt.csv"].startswith(b"\xef\xbb\xbfid,start")


def test_a_rerun_does_only_what_is_missing_new_or_changed(tag):
    tag("in", "-o", "out")
    first, kept = shards(), os.stat("out/b.jsonl.gz")
    assert "0 shards written, 3 already done" in tag("in", "-o", "out").err
    os.remove("out/a.jsonl")
    assert "1 shard written, 2 already done" in tag("in", "-o", "out").err
    assert shards() == first
    Path("in/deep/a.txt").write_text("Luc Peeters")
    Path("in/deep/new.txt").write_text("Gent")
    assert "2 shards written, 0 already done" in tag("in/deep", "-o", "out").err
    assert b"Peeters" in shards()["deep/a.txt.jsonl"]
    assert os.stat("out/b.jsonl.gz").st_ino == kept.st_ino


def test_results_of_other_rules_or_options_are_never_mixed_in(tag):
    tag("in", "-o", "out")
    assert "other rules, lists or options" in tag("in", "-o", "out", "--hard-lines").err
    assert "other rules, lists or options" in tag("in", "-o", "out", "-f", "csv").err
    assert "name a new folder" in tag("gold.jsonl", "-o", "out").err
    Path("my.rules").write_text("rule a: X(Cap)")
    assert "other rules, lists or options" in tag("in", "-o", "out").err
    Path("out/.rulener-run.json").write_text("[")
    assert "damaged" in tag("in", "-o", "out").err


def test_a_model_goes_to_the_workers_and_counts_as_a_setting(tag, cli):
    pytest.importorskip("sklearn")
    Path("news.jsonl").write_text(GOLD)
    assert cli("train", "news.jsonl", "-o", "my.model").code == 0
    arguments = ["news.jsonl", "--model", "my.model"]
    alone = cli("tag", "-r", "my.rules", *arguments).out
    assert '"confidence"' in alone
    assert cli("tag", "-r", "my.rules", *arguments, "--workers", 2).out == alone
    assert tag(*arguments, "-o", "out").code == 0
    assert shards()["news.jsonl"].decode() == alone
    assert "1 already done" in tag(*arguments, "-o", "out").err
    assert "other rules" in tag(*arguments, "-o", "out", "--threshold", 0.9).err


def test_a_bad_file_has_no_shard_and_is_named(tag):
    Path("in/bad.jsonl").write_text('{"text": "Gent"}\n{oops\n')
    result = tag("in", "-o", "out")
    assert result.code == 1
    assert "bad.jsonl:2: not valid JSON" in result.err
    assert not Path("out/bad.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in"], "-o FOLDER"),
        (["-o", "out"], "input files"),
        (["-", "-o", "out"], "must be files or folders"),
        (["in", "-o", "out", "--workers", "2"], "no --workers"),
        (["in", "-o", "in/out"], "is inside in"),
        (["gold.jsonl", "-o", "."], "new, empty, or from an earlier run"),
        (["in/a.jsonl", "-o", "gold.jsonl"], "new, empty, or from an earlier run"),
        (["in/a.jsonl", "in/a", "-o", "out"], "would both be written"),
    ],
)
def test_refusals_write_nothing(tag, arguments, message):
    Path("in/a").write_text("Gent")
    result = tag(*arguments)
    assert (result.code, message in result.err) == (1, True)
    assert not Path("out").exists()


def test_a_cluster_without_workers_is_not_waited_for_for_ever(cli, monkeypatch):
    monkeypatch.setattr("rulener.bulk.cluster.SECONDS_WITHOUT_WORKERS", 0)
    monkeypatch.setattr("rulener.parallel.executors._SECONDS_BETWEEN_CHECKS", 0.05)
    with local_cluster(workers=0) as empty:
        result = cli("tag", "-r", "my.rules", "gold.jsonl", "-o", "out", "--scheduler", empty.scheduler_address)
    assert (result.code, "has had no workers" in result.err) == (1, True)


def test_losing_the_scheduler_is_one_line(start):
    with local_cluster(workers=0) as doomed:
        run = start("tag", "-r", "my.rules", "gold.jsonl", "-o", "out", "--scheduler", doomed.scheduler_address)
        assert b"no workers" in run.stderr.readline()
    [line] = run.communicate(timeout=120)[1].splitlines()
    assert (run.returncode, line.startswith(b"error: lost the connection")) == (1, True)


def test_killing_a_worker_midway_changes_nothing(cli, cluster, start):
    Path("in").mkdir()
    for number in range(4):
        write(f"in/{number}.jsonl", 4000, number)
    with distributed.Client(cluster) as client:
        pids = list(client.run(os.getpid).values())
    run = start("tag", "-r", "my.rules", "in", "-o", "out", "--scheduler", cluster.scheduler_address)
    # When the first of four shards is done, both workers still have work.
    while not any(Path("out").glob("*.jsonl")):
        assert run.poll() is None, "the run ended before a worker could be killed"
        time.sleep(0.002)
    os.kill(pids[0], signal.SIGKILL)
    assert run.communicate(timeout=120) == (b"", b"out: 4 shards written, 0 already done\n")
    assert b"".join(shards().values()).decode() == cli("tag", "-r", "my.rules", "in").out
    assert not any(Path("out").glob(".rulener-*/"))
