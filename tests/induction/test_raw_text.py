from dataclasses import replace
from pathlib import Path

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.errors import RulenerError
from rulener.induction.labels import names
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


@pytest.mark.parametrize("phase", ["guess", "last_resort tentative"])
def test_raw_text_teaches_a_label_in_place_of_a_guess(folder, phase):
    guesses = f'list people_ = "peoples.txt"\nrule own: OWN(@people_)\nphase {phase}\nrule any: (?! ^) LOC(Cap)\n'
    Path("peoples.txt").write_text("\n".join(invented.NAMES["MISC"][::2]))
    Path("seed.rules").write_text(invented.SEED + guesses)
    proposal, _ = learn(rulener.load("seed.rules"), invented.documents(80), raw=True, labels=["OWN"])
    found = proposal.engine().tag("They like the Quixelish cheese. They sailed to Quixley and stayed.")
    assert [entity.label for entity in found] == ["OWN", "LOC"]


def test_a_context_is_learned_from_names_that_the_seed_lacks_and_rounds_then_stop(seed, monkeypatch):
    monkeypatch.setattr(names, "_DRIFTED", 0)  # nothing that the seed finds stands after "by"
    documents = invented.documents(40, sentences=[*invented.SENTENCES[:2], *invented.SENTENCES[5:]])
    unknown = iter(invented.NAMES["PER"][1::2])
    for number, document in enumerate(documents):
        people = [next(unknown) for _ in range(3)]
        more = "".join(f" We met professor {n} last week. The plan is good, says {n}." for n in people)
        more += "".join(f" It was by {n} indeed." for n in [*people, next(unknown)])
        documents[number] = replace(document, text=document.text + more)
    tagged = []
    for rounds in (1, 6):
        proposal, notes = learn(seed, documents, raw=True, rounds=rounds)
        tagged.append([entity.label for entity in proposal.engine().tag("It was by Quixley indeed.")])
    assert tagged == [["PER"], ["PER"]]
    assert any("found nothing new" in note for note in notes)


def test_a_round_that_drifts_is_left_out(seed, monkeypatch):
    honest, rounds = names.NameLabeller._probability, []

    def drifting(self, label, is_sure):
        probability = honest(self, label, is_sure)
        if rounds:
            probability[~is_sure] = [0, 1, 0]  # all that is left is taken for a place
        rounds.append(probability)
        return probability

    monkeypatch.setattr(names.NameLabeller, "_probability", drifting)
    proposal, notes = learn(seed, invented.documents(60), raw=True, rounds=3)
    assert not proposal.engine().tag("They like the Quixish cheese.")
    assert any("Left out round 2" in note for note in notes)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([], "no text to learn from"),
        ([Document(1, "Nothing is known here.")], "find no names.*rulener tag"),
        (invented.documents(1), "too little to learn from: the rules you gave find .* PER.*give more text"),
    ],
)
def test_too_little_data_gets_advice(seed, documents, message):
    with pytest.raises(RulenerError, match=message):
        learn(seed, documents, raw=True)
