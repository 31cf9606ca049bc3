"""What labels teach: boundaries, list options, vetoes, and when to keep the seed."""

import random
from pathlib import Path

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.induction.definitions import WordList
from rulener.induction.inducer import Inducer
from rulener.induction.labelled import supervised
from rulener.induction.labelled.learner import LabelLearner
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.settings import Settings
from rulener.induction.texts import gather
from rulener.inspection.examples import run_examples, unmarked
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
    inducer = Inducer(rulener.load("seed.rules"), texts, "proposed.rules", Settings(**settings))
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


def test_endings_are_listed_once_and_not_name_by_name():
    stems = [word.title() for word in WORDS[:150]]
    chance = random.Random(0)
    marked = (f"See [{chance.choice(stems)}t{chance.choice('aeu')}](LOC) {number}." for number in range(300))
    proposal, _ = induced([Document(number, *unmarked(text)) for number, text in enumerate(marked)])
    [names] = [rule for rule in proposal.rules if rule.stage is Stage.NAMES]
    assert "suffixes" in names.options
    assert len({word[:-1] for word in names.words}) == len(names.words)
    assert [entity.rule for entity in proposal.engine().tag(names.words[0][:-1] + "u")] == [names.name]


def test_names_that_end_within_a_word_are_reported():
    _, inducer = induced(corpus(["we saw [{Old}](LOC)ssa today.", "in [{Old}](LOC) too."]))
    assert any("start or end within a word" in note for note in inducer.notes)


def test_false_finds_of_the_seed_are_vetoed():
    sentences = ["we met [{New}](PER) there.", "it is in chapter {New} too.", "ask the Supplier for it."]
    proposal, _ = induced(corpus(sentences), "rule any: (?! ^) PER(Cap)")
    assert finds(proposal, "we met [Quix](PER) in chapter Quax of the Supplier")
    assert all(rule.support and rule.precision > 0.9 for rule in proposal.rules if rule.is_veto)


def test_a_veto_may_not_break_an_example_of_the_seed():
    seed = 'rule any: (?! ^) PER(Cap)\nexample "see chapter [Quix](PER)"'
    _, inducer = induced(corpus(["we met [{New}](PER) there.", "it is in chapter {New} too."]), seed)
    assert any("seed.rules:2 marks [Quix](PER)" in note for note in inducer.notes)


def test_a_pack_loses_the_rules_that_the_labels_contradict(monkeypatch):
    monkeypatch.setattr(supervised, "_ENOUGH_NAMES", 1)
    documents = corpus(["It is the {Old} [{New}](PER) file.", "We paid on 3 May 2021."], 200)
    proposal, inducer = induced(documents, "import en")
    assert "import en without" in proposal.text()
    assert inducer.scores[supervised.SEED].f1 < 0.5 < 0.9 < inducer.scores[supervised.RESULT].f1
    assert [entity.label for entity in proposal.engine().tag("We paid on 3 May 2021.")] == ["DATE"]


@pytest.fixture
def bad_learning(monkeypatch):
    def learn(self, labels, left_out):
        self.rules = [ProposedRule("all", "PER", Stage.NAMES, "PER(Any+)", family="all")]

    monkeypatch.setattr(LabelLearner, "learn", learn)


@pytest.mark.usefixtures("bad_learning")
def test_the_seed_is_kept_if_learning_does_worse():
    proposal, inducer = induced(corpus(["we met [{New}](PER) there."]), 'rule met: "met" PER(Cap)')
    assert not proposal.rules
    assert inducer.scores[supervised.RESULT].f1 == 1
    assert any("worse than the rules you gave" in note for note in inducer.notes)


@pytest.mark.usefixtures("bad_learning")
def test_names_are_only_listed_if_learning_does_worse_than_a_dictionary():
    proposal, inducer = induced(corpus(["we met [{Old}](PER) there."]))
    assert [rule.name for rule in proposal.rules] == ["per_names"]
    assert inducer.scores[supervised.RESULT] == inducer.scores[supervised.DICTIONARY]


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
    assert inducer.scores[supervised.RESULT].f1 >= inducer.scores[supervised.DICTIONARY].f1


def test_making_room_for_an_example_leaves_common_words_listed():
    held_out = [["with"], *[["quix", "with"]] * 5]
    assert WordList("words", held_out[-1], held_out=held_out).without({"quix", "with"}).words == ["with"]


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
