from dataclasses import replace
from pathlib import Path

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.errors import RulenerError
from rulener.induction.raw import bootstrapping
from tests.induction import invented
from tests.induction.invented import learn

UNSEEN = invented.documents(20, seed=2)


def test_raw_text_teaches_contexts_and_leaves_other_capitals_alone(seed):
    proposal, _ = learn(seed, invented.documents(80), raw=True)
    before, after = (invented.scores(engine, UNSEEN).labels for engine in (seed, proposal.engine()))
    for label in ("PER", "LOC"):
        assert before[label].recall < 0.6
        assert after[label].recall > 0.8
        assert after[label].precision > 0.95


def test_raw_text_teaches_a_label_in_place_of_a_guess(folder):
    guesses = 'list people_ = "peoples.txt"\nrule own: OWN(@people_)\nphase guess\nrule any: (?! ^) LOC(Cap)\n'
    Path("peoples.txt").write_text("\n".join(invented.NAMES["MISC"][::2]))
    Path("seed.rules").write_text(invented.SEED + guesses)
    proposal, _ = learn(rulener.load("seed.rules"), invented.documents(80), raw=True, labels=["OWN"])
    found = proposal.engine().tag("They like the Quixlish cheese. They sailed to Quixley and stayed.")
    assert [entity.label for entity in found] == ["OWN", "LOC"]


def test_later_rounds_build_on_what_the_first_found(seed, monkeypatch):
    monkeypatch.setattr(bootstrapping, "DRIFTED", 0)  # nothing that the seed finds stands after "by"
    documents = invented.documents(40, sentences=[*invented.SENTENCES[:2], *invented.SENTENCES[5:]])
    unknown = iter(invented.NAMES["PER"][1::2])
    for number, document in enumerate(documents):
        names = [next(unknown) for _ in range(3)]
        more = "".join(f" We met professor {n} last week. The plan is good, says {n}." for n in names)
        more += "".join(f" It was by {n} indeed." for n in [*names, next(unknown)])
        documents[number] = replace(document, text=document.text + more)
    tagged = []
    for rounds in (1, 6):
        proposal, notes = learn(seed, documents, raw=True, rounds=rounds)
        tagged.append([entity.label for entity in proposal.engine().tag("It was by Quixley indeed.")])
    assert tagged == [[], ["PER"]]
    assert any("found nothing new" in note for note in notes)


def test_a_round_that_drifts_is_left_out(seed, monkeypatch):
    honest = bootstrapping.from_seed

    def drifting(instances, *others):
        soft_labels = honest(instances, *others)
        if any(rule and "induced" in rule.phase for rule in instances.rules):
            soft_labels[instances.label == 0] = [0, 1, 0]  # all that is left is taken for a place
        return soft_labels

    monkeypatch.setattr(bootstrapping, "from_seed", drifting)
    proposal, notes = learn(seed, invented.documents(60), raw=True, rounds=3)
    assert {rule.round for rule in proposal.rules} == {1}
    assert any("Left out round 2" in note for note in notes)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "no text to learn from"),
        ([Document(1, "Nothing is known here.")], "the seed finds no names.*rulener tag"),
        (invented.documents(1), "too little to learn from: the seed finds .* PER.*give more text"),
        ([Document(1, " ".join(one.text for one in invented.documents(20)))], "held-out documents"),
    ],
)
def test_too_little_data_gets_advice(seed, documents, message):
    with pytest.raises(RulenerError, match=message):
        learn(seed, documents, raw=True)
