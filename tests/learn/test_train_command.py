from pathlib import Path

import pytest

import rulener
from tests.cli.conftest import cli, folder  # noqa: F401
from tests.learn.town_news import NEW, NEW_NAMES, json_lines, marked_news, names

pytestmark = pytest.mark.usefixtures("folder")

TAGGED = """The/DET walking/VERB dog/NOUN . A/DET singing/VERB cat/NOUN . The/DET ringing/VERB bell/NOUN
 . a/DET dog/VERB . dog/NOUN"""


@pytest.fixture
def run(cli):  # noqa: F811
    Path("news.jsonl").write_text(json_lines(marked_news(25)))
    sentences = [enumerate((word.split("/") for word in one.split()), 1) for one in TAGGED.split(" . ")]
    lines = ("".join(f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for n, (word, tag) in one) for one in sentences)
    Path("tags.conllu").write_text("\n".join(lines))
    return cli


def test_train_then_tag_eval_and_explain(run):
    trained = run("train", "news.jsonl", "-o", "news.model")
    assert trained.code == 0
    assert "Trained crf on 25 documents" in trained.out
    assert "Training the CRF" in trained.err
    assert "the model 100.0 100.0 100.0" in trained.lines
    assert any(line.startswith("a dictionary of the names") for line in trained.lines)
    (record,) = run("tag", "--model", "news.model", stdin=NEW).records
    assert [(entity["text"], entity["label"]) for entity in record["entities"]] == NEW_NAMES
    assert run("tag", "--model", "news.model", "--threshold", "1", stdin=NEW).records[0]["entities"] == []
    assert "overall 100.00 100.00 100.00" in " ".join(run("eval", "--model", "news.model", "news.jsonl").lines)
    explained = run("explain", "-r", "my.rules", "--model", "news.model", NEW).lines
    assert "rule model" in explained
    assert any(line.startswith("confidence 0.9") for line in explained)


def test_labels_can_be_ignored(run):
    Path("firms.rules").write_text('rule firm: ORG(Cap "Holdings")')
    result = run("train", "-r", "firms.rules", "news.jsonl", "--ignore-labels", "-o", "m.model")
    assert "names that the rules found: ORG" in result.out


def test_a_tagger_alone_feeds_rules_and_gives_way_to_the_callers_tags(run):
    assert "parts of speech of 9 words" in run("train", "--pos", "tags.conllu", "-o", "pos.model").out
    engine = rulener.compile("rule r: X(pos=VERB)", model="pos.model")
    assert names(engine.tag("The jumping dog")) == [("jumping", "X")]
    assert names(engine.tag("The jumping dog", pos=[(12, 15, "VERB")])) == [("dog", "X")]


def test_rules_that_test_tags_can_be_trained_on(run):
    Path("pos.rules").write_text('rule r: ACT("a" pos=VERB "dog")')
    assert run("train", "-r", "pos.rules", "--pos", "tags.conllu", "news.jsonl", "-o", "m.model").code == 0
    found = rulener.load("pos.rules", model="m.model").tag(NEW + " It was a jumping dog.")
    assert names(found) == [*NEW_NAMES, ("a jumping dog", "ACT")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty.txt", "-o", "m.model"], "the corpus is empty"),
        (["news.jsonl", "-o", "news.jsonl"], "not a model"),
        (["news.jsonl", "-o", "gold.jsonl"], "not a model"),
        (["news.jsonl", "-o", "."], "name a file"),
        (["news.jsonl", "-o", "nowhere/m.model"], "no folder"),
        (["news.jsonl", "--model", "a", "-o", "m.model"], "with -o"),
        (["news.jsonl", "--select", "5", "-o", "m.model"], "--select is for"),
        (["news.jsonl", "--pos", "news.jsonl", "-o", "m.model"], "news.jsonl: no parts of speech"),
    ],
)
def test_mistakes_change_no_file(run, arguments, message):
    Path("empty.txt").touch()
    Path("m.model").write_text("the old model")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run("train", *arguments)
    assert result.code == 1
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_results_never_replace_the_model(run):
    run("train", "--pos", "tags.conllu", "-o", "pos.model")
    assert "is an input" in run("tag", "--model", "pos.model", "-o", "pos.model", stdin=NEW).err


def test_gold_labels_are_read_as_the_rules_name_them(run):
    Path("news.jsonl").write_text(json_lines(marked_news(25)).replace('"ORG"', '"COMPANY"'))
    Path("firms.rules").write_text('rule firm: ORG(Cap "Holdings")')
    result = run("train", "-r", "firms.rules", "news.jsonl", "--map", "LOC=TOWN", "--map", "PER=O", "-o", "m.model")
    assert any(line.startswith("the rules alone 100.0") for line in result.lines)
    assert rulener.load("firms.rules", model="m.model").model.labels == ["ORG", "TOWN"]
