"""What labels teach: boundaries, list options, vetoes, and when to keep the seed."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import rulener
from rulener.corpus.documents import Document, GoldDetails
from rulener.corpus.formats.inline import unmarked
from rulener.induction import selection
from rulener.induction.inducer import Inducer
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.search.learner import RuleLearner
from rulener.induction.settings import Settings
from rulener.induction.texts import gather
from rulener.inspection.examples import run_examples
from tests.induction import invented

WORDS = [word.lower() for word in invented.NAMES["PER"]]


def corpus(sentences, count=400, joint=" "):
    """`{new}` is a word that seldom recurs, `{old}` one of twenty, and `{plain}` one of thirty others."""
    chance = random.Random(0)

    def sentence():
        words = {"new": WORDS[100:], "other": WORDS[100:], "old": WORDS[:20], "plain": WORDS[20:50]}
        words = {key: chance.choice(own) for key, own in words.items()}
        words |= {key.title(): word.title() for key, word in words.items()}
        return chance.choice(sentences).format(n=chance.randrange(2, 900), **words)

    return [Document(number, *unmarked(joint.join(sentence() for _ in range(4)))) for number in range(count // 4)]


def induced(documents, seed="", **settings):
    Path("seed.rules").write_text(seed)
    texts = gather(documents, raw=False, pos=False)
    inducer = Inducer(rulener.load("seed.rules"), texts, "proposed.rules", Settings(runs=2, **settings))
    proposal = inducer.finish(inducer.learn())
    assert not run_examples(proposal.engine()).failures
    return proposal, inducer


def finds(proposal, marked):
    text, wanted = unmarked(marked)
    return [(entity.start, entity.end, entity.label) for entity in proposal.engine().tag(text)] == wanted


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("sentences", "wanted"),
    [
        (["she has [{new} syndrome](ILL) now.", "the {new} {plain} is fine."], "she has [quix syndrome](ILL) now."),
        (["try [{new}](CUISINE) [pie](DISH) now.", "a {new} day."], "try [quix](CUISINE) [pie](DISH) now."),
        (["within [{n} miles](FAR) of {plain}.", "for {n} people."], "within [977 miles](FAR) of us for 978 people."),
        (
            ["an [{Old} {New} Bank](ORG) loan.", "in [{Old}](LOC)."],
            f"an [{WORDS[0].title()} Quix Bank](ORG) loan.",
        ),
        (["the [{old}](DRUG)-{plain} pain.", "we gave [{old}](DRUG)."], f"an [{WORDS[1]}](DRUG)-free day."),
    ],
)
def test_boundaries_are_learned(sentences, wanted):
    assert finds(induced(corpus(sentences))[0], wanted)


def test_names_in_a_script_without_spaces():
    chance, characters = random.Random(0), [chr(0x5100 + number) for number in range(900)]
    forms = ["他住在[{}{}市](LOC)很久。", "我们喜欢{}和{}。", "[王{}{}](PER)说好。"]
    marked = (chance.choice(forms).format(*chance.sample(characters, 2)) for _ in range(400))
    proposal, _ = induced([Document(number, *unmarked(text)) for number, text in enumerate(marked)])
    assert finds(proposal, "他住在[龙岩市](LOC)很久。[王龙岩](PER)说好。")


def test_a_listed_name_is_found_with_other_endings():
    stems = [word.title() for word in WORDS[:150]]
    chance = random.Random(0)
    marked = (f"See [{chance.choice(stems)}t{chance.choice('aeu')}](LOC) {number}." for number in range(300))
    proposal, _ = induced([Document(number, *unmarked(text)) for number, text in enumerate(marked)])
    [names] = [rule for rule in proposal.rules if rule.stage is Stage.NAMES]
    assert "suffixes" in names.options
    assert [entity.rule for entity in proposal.engine().tag(names.words[0][:-1] + "u")] == [names.name]


def test_names_that_end_within_a_word_are_reported():
    _, inducer = induced(corpus(["we saw [{Old}](LOC)ssa today.", "in [{Old}](LOC) too."]))
    assert any("start or end within a word" in note for note in inducer.notes)


def test_false_finds_of_the_seed_are_vetoed():
    sentences = ["we met [{New}](PER) there.", "it is in chapter {New} there.", "ask the Supplier for it."]
    proposal, _ = induced(corpus(sentences), "rule any: (?! ^) PER(Cap)")
    assert finds(proposal, "we met [Quix](PER) in chapter Quax of the Supplier")
    assert all(rule.support and rule.precision > 0.9 for rule in proposal.rules if rule.is_veto)


def test_a_veto_may_not_break_an_example_of_the_seed():
    seed = 'rule any: (?! ^) PER(Cap)\nexample "see chapter [Quix](PER)"'
    _, inducer = induced(corpus(["we met [{New}](PER) there.", "it is in chapter {New} there."]), seed)
    assert any("seed.rules:2 marks [Quix](PER)" in note for note in inducer.notes)


def test_a_pack_loses_the_rules_that_the_labels_contradict():
    documents = corpus(["It is the {Old} [{New}](PER) file.", "We paid on 3 May 2021."], 200)
    proposal, inducer = induced(documents, "import en")
    assert "import en without" in proposal.text()
    assert inducer.scores[selection.SEED].f1 < 0.5 < 0.9 < inducer.scores[selection.RESULT].f1
    assert [entity.label for entity in proposal.engine().tag("We paid on 3 May 2021.")] == ["DATE"]


def test_a_rule_for_a_label_that_the_corpus_lacks_stays_though_it_cuts_some_names():
    sentences = ["We met [{New}](PER) there.", *["It cost ${n} then."] * 3, "It cost [US](MISC)${n} then."]
    proposal, _ = induced(corpus(sentences), "import xx")
    assert [entity.label for entity in proposal.engine().tag("It cost $5 then.")] == ["MONEY"]


@pytest.fixture
def bad_learning(monkeypatch):
    def learn(self, **_):
        self._fixed = [ProposedRule("all", "PER", Stage.NAMES, "PER(Any+)", family="all")]

    monkeypatch.setattr(RuleLearner, "learn", learn)


@pytest.mark.usefixtures("bad_learning")
def test_the_seed_is_kept_if_learning_does_worse():
    proposal, inducer = induced(corpus(["we met [{New}](PER) there."]), 'rule met: "met" PER(Cap)')
    assert not proposal.rules
    assert inducer.scores[selection.RESULT].f1 == 1
    assert any("already agree with these labels" in note for note in inducer.notes)


@pytest.mark.usefixtures("bad_learning")
def test_names_are_only_listed_if_learning_does_worse_than_a_dictionary():
    proposal, inducer = induced(corpus(["we met [{Old}](PER) there."]))
    assert [rule.name for rule in proposal.rules] == ["per_names"]
    assert inducer.scores[selection.RESULT] == inducer.scores[selection.DICTIONARY]


def test_stated_precision_is_that_of_new_text():
    """Every name is in the lists of the end result, so on the corpus itself those would seem perfect."""
    documents = corpus(["we met [{New}](PER) there.", "we met [{New}](PER) there.", "we met {New} there."], 1600)
    proposal, _ = induced(documents)
    common = [rule for rule in proposal.rules if rule.support > 50]
    assert common
    assert all(abs(rule.precision - 2 / 3) < 0.12 for rule in common)


def test_no_learned_rule_is_less_precise_than_asked():
    documents = corpus(["we met [{New}](PER).", "we met [{New}](PER).", "we met {New}.", "ask [{New}](PER) now."], 600)
    proposal, _ = induced(documents, min_precision=0.85)
    assert finds(proposal, "we met Quix. ask [Quax](PER) now.")
    assert all(rule.precision >= 0.85 for rule in proposal.rules if rule.stage is not Stage.NAMES)


@pytest.mark.parametrize(
    "sentences",
    [
        ["we saw [{Old}](LOC)ssa and x[{new}](LOC)."],
        ["[{Old}](LOC)"],
        ['a [#{old}](TAG), ["{old}"](TAG), [.](TAG) or [{old}\\](TAG) and \x07[{old}](TAG)'],
        ["the [{old}](ORDINARY) [{new}](LINKS) is [{plain}](UNKNOWN) or [{other}](UNCOMMON) [{Old}](CAPITALS)"],
    ],
)
def test_odd_labels_and_names_give_a_file_that_loads(sentences):
    proposal, inducer = induced(corpus(sentences, 120), rounds=2)
    assert proposal.engine().tag("") == []
    assert inducer.scores[selection.RESULT].f1 >= inducer.scores[selection.DICTIONARY].f1


def test_a_rule_of_the_pack_is_switched_off_only_if_the_review_agrees():
    Path("seed.rules").write_text("import xx")
    documents = corpus(["It is the Portugal [{New}](PER) file.", "We met Maria {New} in [{Old}](LOC)."], 120)
    inducer = Inducer(rulener.load("seed.rules"), documents, "proposed.rules", Settings(runs=2))
    review = inducer.review(inducer.learn())
    switches = [rule for rule in review.waiting if rule.is_switch_off]
    assert switches
    assert all(rule.support and "switched off" in rule.sentence for rule in switches)
    for rule in switches:
        review.reject(rule)
    assert " without " not in inducer.finish(review.rules).text().partition("import")[2]


def test_every_marked_name_is_listed_and_each_rule_still_has_its_example():
    documents = corpus(["We met [{New} {Other}](PER) there.", "The {plain} is in [{New}](LOC)."])
    proposal, _ = induced(documents)
    listed = {word for rule in proposal.rules if rule.stage is Stage.NAMES for word in rule.words}
    assert listed == {one.text[start:end] for one in documents for start, end, _ in one.entities}
    assert "per" not in {rule.name[:3] for rule in run_examples(proposal.engine()).unexercised}
    assert "# with a made-up name" in proposal.text()
    assert " 0 matches" not in proposal.text()


def test_an_abbreviation_can_be_a_cue():
    proposal, _ = induced(corpus(["We met Mr. [{New}](PER) there.", "It is late. {New} is there."]))
    assert finds(proposal, "Ask Mr. [Quix](PER) there. Quax is there.")


def test_unannotated_text_teaches_no_rule_what_to_leave_alone():
    def only_names(one):
        edges = [0, *(edge for span in one.entities for edge in span[:2]), len(one.text)]
        return replace(one, details=GoldDetails({}, (), list(zip(edges[::2], edges[1::2], strict=True))))

    proposal, _ = induced(list(map(only_names, corpus(["We met [{New}](PER) in Gent."]))), 'rule town: PER("Gent")')
    assert [rule.name for rule in proposal.rules] == ["per_names"]


def test_a_few_names_in_one_document_are_listed():
    [document] = corpus(["We met [{New}](PER) there. " + "And then we went on with {plain} for a day. " * 5], 4)
    proposal, _ = induced([document])
    assert invented.scores(proposal.engine(), [document]).overall.f1 == 1


def test_progress_can_stop_it():
    def stop(stage, done, total):
        if stage.startswith("Learning"):
            raise KeyboardInterrupt

    texts = gather(corpus(["we met [{New}](PER) there."], 80), raw=False, pos=False)
    Path("seed.rules").touch()
    with pytest.raises(KeyboardInterrupt):
        Inducer(rulener.load("seed.rules"), texts, "proposed.rules", progress=stop).learn()
