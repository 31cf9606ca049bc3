import io
import itertools
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import rulener
from rulener.parallel import batches, processes
from rulener.parallel.jobs import WorkerError
from tests.parallel.samples import Trap, local_cluster, plain, texts

CALLS = []


@pytest.fixture(params=["forked", "spawned"])
def workers(request, monkeypatch):
    if request.param == "forked" and sys.platform != "linux":
        pytest.skip("workers are forked on Linux only")
    monkeypatch.setattr(processes, "_can_fork", lambda: request.param == "forked")
    return 2


@pytest.fixture
def trapped(engine, tmp_path):
    return rulener.Engine(engine.source, model=Trap(tmp_path))


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_workers_give_the_entities_and_details_of_a_plain_loop(engine, workers):
    sample = [*texts(1500), "Anna Smit \ud800 " * 8_000, *texts(20, seed=1)]
    wanted = [engine.tag(text, today="2031-03-01") for text in sample]
    found = list(engine.tag_many(iter(sample), workers=workers, today="2031-03-01"))
    assert found == wanted
    assert plain(found) == plain(wanted) == plain(pickle.loads(pickle.dumps(found)))
    details = {"parts", "entries", "antecedent", "values", "children", "arguments"}
    assert {key for entities in plain(found) for e in entities for key in e} >= details
    assert plain([[e.antecedent for e in one if e.antecedent] for one in found]) == plain(
        [[e.antecedent for e in one if e.antecedent] for one in wanted]
    )
    assert found[1]._repr_html_() == wanted[1]._repr_html_() is not None


def test_antecedents_and_arguments_from_workers_are_the_entities_of_their_document(engine, workers):
    def pointed_at(entities):
        arguments = [entity for fact in entities.facts for entity in fact.arguments.values()]
        others = [*filter(None, (entity.antecedent for entity in entities)), *arguments]
        return [(other, other.canonical, any(other is entity for entity in entities)) for other in others]

    found = list(map(pointed_at, engine.tag_many(texts(300), workers=workers)))
    assert found == [pointed_at(engine.tag(text)) for text in texts(300)]
    assert any(other != fullest for one in found for other, fullest, _ in one)


def note_call(text):
    CALLS.append(text)
    return 1


def test_workers_leave_values_to_whoever_reads_them():
    engine = rulener.compile("rule r: N(Number; n = noted(text))", functions={"noted": note_call})
    with ThreadPoolExecutor(2) as threads:
        found = list(engine.tag_many(["1 2", "3"], executor=threads))
    assert CALLS == []
    assert (found[1][0].values, CALLS) == ({"n": 1}, ["3"])


@pytest.mark.parametrize("count", [None, 1, 3])
def test_few_texts(engine, count):
    assert list(engine.tag_many([], count)) == []
    assert list(engine.tag_many(["", "Gent"], count)) == [[], engine.tag("Gent")]


@pytest.mark.parametrize("text", ["", "Gent " + "x" * 1000])
def test_an_endless_stream_is_read_only_a_bounded_way_ahead(engine, workers, text):
    read = itertools.count()
    results = engine.tag_many((text for _ in read), workers=workers)
    assert next(read) == 0
    most_ahead = (workers * 3 + 1) * (batches.LARGEST_BATCH // (len(text) + 60) + 1)
    taken = sum(1 for _ in itertools.islice(results, most_ahead * 2))
    assert next(read) - taken <= most_ahead
    results.close()


def test_the_work_is_shared_and_the_workers_end_with_the_iterator(trapped, workers):
    results = trapped.tag_many(itertools.cycle(texts(50)), workers=workers)
    while len(set(trapped.model.noted("tagged"))) < 2:
        list(itertools.islice(results, 200))
    del results
    pids = set(trapped.model.noted("tagged"))
    assert os.getpid() not in pids
    assert not any(map(is_alive, pids))
    assert sorted(trapped.model.noted("loaded")) in ([], sorted(pids))


def test_a_dead_worker_raises_after_a_true_start_of_the_results(engine, trapped, workers):
    sample, found = [*texts(600), "die", *texts(600)], []
    with pytest.raises(WorkerError, match="killed by signal 9"):
        found += trapped.tag_many(sample, workers=workers)
    assert 0 < len(found) <= 600
    assert found == list(map(engine.tag, sample[: len(found)]))


@pytest.mark.parametrize("kept", [0, 3, 8, 12])
def test_half_an_answer_is_an_end_of_file(kept):
    processes._send(b"an answer", stream := io.BytesIO())
    with pytest.raises(EOFError):
        processes._receive(io.BytesIO(stream.getvalue()[:kept]))


def test_errors_come_where_a_plain_loop_has_them(engine, workers):
    def failing():
        yield from texts(300)
        raise OSError("the disk is gone")

    for stream, error in [(failing(), OSError), ([*texts(300), None, "Gent"], TypeError)]:
        found = []
        with pytest.raises(error):
            found += engine.tag_many(stream, workers=workers)
        assert len(found) == 300


def test_a_rule_error_keeps_its_place(workers):
    with pytest.raises(rulener.RuleError, match="no tags") as raised:
        list(rulener.compile("\nrule noun: X(pos=NOUN)").tag_many(["a"], workers=workers))
    assert raised.value.line == 2


def test_wrong_arguments_are_refused_at_the_call(engine):
    with pytest.raises(TypeError, match="use tag"):
        engine.tag_many("one text")
    for count in (0, -1, 1.5, "2"):
        with pytest.raises(ValueError, match="workers"):
            engine.tag_many([], workers=count)


@pytest.mark.parametrize("prelude", ["", "threading.Thread(target=threading.Event().wait, daemon=True).start()"])
@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
def test_a_script_needs_no_main_guard_and_leaves_no_worker(tmp_path, prelude, ending):
    (script := tmp_path / "script.py").write_text(
        f"import itertools, os, threading, rulener\n{prelude}\nprint('start')\n"
        "results = rulener.compile('rule a: X(Cap)').tag_many(itertools.repeat('A b'), workers=2)\n"
        f"print(next(results)[0].text, flush=True)\n{ending}"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    # A worker that lived on would keep standard error open, and this call waiting.
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60, env=environment)
    assert (done.returncode, done.stdout, done.stderr) == (0, "start\nA\n", "")


def test_threads_as_the_executor_share_the_engine(engine, trapped):
    with ThreadPoolExecutor(3) as executor:
        assert plain(trapped.tag_many(texts(500), executor=executor)) == plain(engine.tag_many(texts(500)))
        assert executor.submit(int).result() == 0
    assert trapped.model.noted("loaded") == []


def test_a_process_pool_gets_the_engine_once_a_worker_and_raises_when_one_dies(engine, trapped):
    class Counting(ProcessPoolExecutor):
        engines_sent = 0

        def submit(self, function, digest, engine_data, *rest):
            self.engines_sent += engine_data is not None
            return super().submit(function, digest, engine_data, *rest)

    with Counting(2, multiprocessing.get_context("spawn")) as executor:
        for seed in range(2):
            sample = texts(2500, seed)
            assert plain(trapped.tag_many(sample, executor=executor)) == plain(engine.tag_many(sample))
        loaded = trapped.model.noted("loaded")
        assert 0 < len(loaded) == len(set(loaded)) <= executor.engines_sent <= 8
        with pytest.raises(BrokenExecutor):
            list(trapped.tag_many(["die"], executor=executor))


def test_dask_gives_the_same_results_when_a_worker_is_killed_midway(engine, trapped):
    distributed = pytest.importorskip("distributed")
    sample = [*texts(1500), "die once", *["Gent"] * 3000]
    with local_cluster() as cluster, distributed.Client(cluster) as client:
        assert plain(trapped.tag_many(sample, executor=client.get_executor())) == plain(engine.tag_many(sample))
    assert len(trapped.model.noted("died")) == 1
    assert len(loaded := trapped.model.noted("loaded")) == len(set(loaded))


@pytest.mark.parametrize("printing", ["print('hello', flush=True)", "print('hello', end='')", "os.write(1, b'hello')"])
def test_what_a_worker_prints_as_it_starts_is_no_answer(engine, printing, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(f"import os\n{printing}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(processes, "_can_fork", lambda: False)
    assert list(engine.tag_many(texts(50), workers=2)) == list(engine.tag_many(texts(50)))


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
def test_a_thread_that_python_does_not_know_prevents_a_fork():
    code = """
import faulthandler, threading
from rulener.parallel.processes import _can_fork
assert _can_fork()
faulthandler.dump_traceback_later(60)  # starts a thread in C
assert threading.active_count() == 1 and not _can_fork()"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
