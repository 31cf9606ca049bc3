"""Results are never worse than the seed, and scores are called held out only if they are."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.corpus.formats.inline import unmarked
from rulener.learn import holdout
from tests.induction import invented
from tests.induction.test_decisions import STORED, found

CONTRACT = " ".join(
    f"The [{name} Clause](PER) binds Portugal to [Anna Rossi](PER)." for name in invented.NAMES["LOC"][:60]
)


def write(*marked):
    invented.write_corpus("corpus.jsonl", [Document(number, *unmarked(text)) for number, text in enumerate(marked)])


@pytest.mark.parametrize(("command", "options"), [("induce", ["-o", "new.rules"]), ("train", ["-o", "new.model"])])
def test_one_document_does_not_overrule_a_pack(folder, cli, command, options):
    write(CONTRACT + " We like [Senegal](LOC).")
    printed = " ".join(cli(command, "-r", "xx", "corpus.jsonl", *options).out.split())
    assert holdout.FEW_DOCUMENTS in printed
    assert holdout.KEPT_FINDS in printed
    engine = rulener.load("new.rules") if command == "induce" else rulener.load("xx", model="new.model")
    assert [entity.label for entity in engine.tag("It binds Vietnam to Peter Schmidt.")] == ["LOC", "PER"]


@pytest.mark.parametrize("kept", ["", "We met [Anna Rossi](PER). "])
def test_a_few_corrections_that_only_remove_entities_give_a_veto(folder, cli, kept):
    write(kept + "The Dublin rules apply.", "We bought a Panama hat.")
    assert cli("induce", "-r", "xx", "corpus.jsonl").code == 0
    assert found("proposed.rules", "We saw Dublin, Panama and Nepal.") == [("Nepal", "LOC")]
    assert cli("test", "proposed.rules").code == 0


def test_labels_that_the_seed_already_gives_are_said_to_be_so(folder, cli):
    write("We saw [Nepal](LOC).", "We met [Anna Rossi](PER).")
    assert "already agree with these labels" in cli("induce", "-r", "xx", "corpus.jsonl").out


def test_the_passages_of_a_document_stay_in_one_fold():
    documents = [
        replace(one, text=" ".join(f"{n} {one.text}" for n in range(50)), entities=[]) for one in invented.documents(4)
    ]
    folds = holdout.folds(documents)
    assert sorted(len({one.id for one in fold}) for fold in folds) == [0, 1, 1, 1, 1]
    assert sum(map(len, folds)) > 4


@pytest.mark.parametrize("command", ["induce", "train"])
def test_text_that_the_seed_was_learned_from_is_not_held_out(induce, cli, command):
    induce()
    options = [
        command,
        "-r",
        "proposed.rules",
        "corpus.jsonl",
        "-o",
        "next.rules" if command == "induce" else "x.model",
    ]
    printed = cli(*options).out
    assert "names held out" not in printed
    assert "were learned from this text" in printed
    new = invented.documents(20, seed=5)
    invented.write_corpus("corpus.jsonl", [*invented.documents(40), *new])
    names = int(cli(*options).out.partition("Scores on ")[2].split()[0])
    assert 0 < names <= sum(len(one.entities) for one in new)


def test_a_file_without_fingerprints_is_known_by_its_examples(folder, cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    for seed, is_same in ((1, True), (7, False)):
        invented.write_corpus("corpus.jsonl", invented.documents(12, seed))
        printed = cli("induce", "-r", "labelled.rules", "corpus.jsonl", "--runs", "2").out
        assert ("names held out" not in printed) == is_same


def test_the_file_can_be_read(induce):
    induce()
    lines = Path("proposed.rules").read_text().splitlines()
    assert max(len(line) for line in lines if "example" not in line) <= 120
    assert not any("(?" in line for line in lines)
    for block in "\n".join(lines).split("\n\n"):
        assert "\nrule " not in block or (block.startswith("# ") and "\n  example " in block)
