"""A stored model keeps its accuracy when the packs or the tokens change."""

import json
from pathlib import Path
from random import Random

import pytest

import rulener
from rulener.learn.parameters import Tokenisation
from rulener.learn.signatures import former_names, signature
from rulener.learn.training import train
from tests.learn.town_news import NEW, NEW_NAMES, documents, marked_news, names

# Never train these again: they stand for the models that users keep.
STORED = Path(__file__).with_name("stored")
EXPECTED = json.loads((STORED / "upgrades.json").read_text(encoding="utf-8"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file", EXPECTED)
def test_stored_models_find_what_they_found(file):
    (document,) = documents([EXPECTED[file]])
    found = rulener.compile("", model=STORED / file).tag(document.text)
    assert [(entity.start, entity.end, entity.label) for entity in found] == document.entities


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (Tokenisation.WORDS, "Jan-Peter ' s anti - NATO 500mg .5 1,5 U . S . 北 京 2 ก รุ ง 서울에서 broken"),
        (Tokenisation.PIECES, "Jan - Peter ' s anti - NATO 500 mg .5 1,5 U . S . 北 京 2 ก รุ ง 서울에서 bro - ken"),
        (Tokenisation.RUNS, "Jan-Peter ' s anti - NATO 500mg .5 1,5 U . S . 北京2 กรุง 서울에서 broken"),
    ],
)
def test_the_tokens_of_stored_models_never_change(tokens, expected):
    """If the engine's do, add a `Tokenisation` for new models, and keep these as they are."""
    document = rulener.compile("").analyse("Jan-Peter’s anti-NATO 500mg .5 1,5 U.S. 北京2 กรุง 서울에서 bro-\nken")
    assert tokens.of(document).forms[:-1] == expected.split()


def test_a_list_is_known_again_after_it_was_renamed_split_or_merged():
    towns, rivers, firms = ([f"{kind}{n}" for n in range(400)] for kind in "trf")
    stored = {"town": signature(towns), "river": signature(rivers), "firm": signature(firms), "empty": []}
    now = {"city": towns[:200], "village": towns[200:], "name": rivers + firms, "few": towns[:9], "new": ["x"]}
    former = former_names(stored, now, now)
    assert {name: set(old) for name, old in former.items()} == {
        "city": {"town"},
        "village": {"town"},
        "name": {"river", "firm"},
    }


@pytest.mark.filterwarnings("error")
def test_renaming_a_packs_rules_and_lists_changes_no_confidence(with_pack):
    random = Random(0)
    towns = [
        one.text[start:end] for one in documents(marked_news()) for start, end, label in one.entities if label == "LOC"
    ]
    pack = f"""list old_town = {json.dumps([*random.sample(towns, 50), "Yothby"])}
    rule old_place: LOC(@old_town)
      example "[Yothby](LOC)"
    veto old_veto: _("Xandry Holdings")
      example "Xandry Holdings"
    """
    model = train(with_pack(pack=pack), documents(marked_news()))
    with_both_names = pack.replace("@old_town", "@new_town") + "list new_town = @old_town"
    before, after, through_old_name = (
        [(e.text, e.confidence) for e in with_pack("import xx", model, one).tag(NEW + " So Yothby fell.")]
        for one in (pack, pack.replace("old_", "new_"), with_both_names)
    )
    assert before == after == through_old_name
    assert "Xandry Holdings" not in dict(after)
    assert dict(after)["Yothby"] < 0.995


def test_a_veto_that_the_pack_gained_since_does_not_bind_the_model(with_pack, on_pack):
    assert names(with_pack(model=on_pack, more='veto new: _("Quilla Wexmor")').tag(NEW)) == NEW_NAMES
