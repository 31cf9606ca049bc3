from pathlib import Path

import pytest

import rulener
from rulener.learn import holdout
from tests.cli.conftest import cli, start  # noqa: F401
from tests.induction import invented


@pytest.fixture(autouse=True)
def _one_fold_is_enough(request, monkeypatch):
    """These corpora are small, and each further fold would take as long again."""
    if "held_out" not in request.module.__name__:
        monkeypatch.setattr(holdout, "ENOUGH_NAMES", 1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with `seed.rules` and the labelled `corpus.jsonl`."""
    monkeypatch.chdir(tmp_path)
    invented.write_seed(tmp_path)
    invented.write_corpus("corpus.jsonl", invented.documents(40))
    return tmp_path


@pytest.fixture
def seed(folder):
    return rulener.load(Path("seed.rules"))


@pytest.fixture
def induce(cli):  # noqa: F811
    def induce(*options, stdin=""):
        return cli("induce", "-r", "seed.rules", "corpus.jsonl", "--runs", "2", *options, stdin=stdin)

    return induce
