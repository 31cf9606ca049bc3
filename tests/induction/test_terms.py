"""Terms in small letters are learned from invented abstracts and a short list."""

import random
from string import ascii_lowercase

import pytest

import rulener
from rulener.corpus.documents import Document
from rulener.induction.labels.short_forms import find_short_forms
from tests.induction import invented

STEMS = [word.lower() for word in invented.NAMES["PER"]]
DRUGS = [stem + "mycin" for stem in STEMS[:300]]
KINDS = [stem + "al" for stem in STEMS[300:400]]
OTHERS = [stem + ascii_lowercase[number % 26] + "tion" for number, stem in enumerate(STEMS[400:])]
SENTENCES = [
    "The rats were treated with {drug} for a week.",
    "A dose of {drug} and {drug} was given to the rats.",
    "The {other} of the {other} was lower in a rat.",
    "We measured the {other} in {other} samples.",
    "The {drug} levels rose with the {other}.",
    "It causes {kind} syndrome in the rats, and causes a {other}.",
    "The {other} causes the {other} of {kind} syndrome.",
    "These {other}s were stable, as were the {other}s.",
]


@pytest.fixture(scope="module")
def proposal(tmp_path_factory):
    chance = random.Random(0)

    class Words(dict):
        def __missing__(self, key):
            own = {"drug": DRUGS, "kind": KINDS, "other": OTHERS}[key]
            return chance.choice(own[:15] if chance.random() < 0.4 else own)

    def abstract():
        drug, short = chance.choice(DRUGS[:15]), "".join(chance.choices(ascii_lowercase, k=2)).upper()
        text = " ".join(chance.choice(SENTENCES).format_map(Words()) for _ in range(14))
        return f"{text} We gave {drug} ({short}) to the rats. They bore {short} well."

    file = tmp_path_factory.mktemp("terms") / "seed.rules"
    file.write_text("list drug = given rule drug: DRUG(@drug) list disease = given rule disease: DISEASE(@disease)")
    seed = rulener.load(
        file,
        lists={"drug": DRUGS[:15], "disease": [f"{kind} syndrome" for kind in KINDS[:15]]},
    )
    return invented.learn(seed, [Document(number, abstract()) for number in range(60)], raw=True)[0]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"{DRUGS[0].title()} and {DRUGS[1]}-induced harm.", [DRUGS[0].title(), DRUGS[1]]),
        ("The rats were treated with quorvomycin for a week.", ["quorvomycin"]),
        ("It causes Quorv's syndrome, not the syndrome.", ["Quorv's syndrome"]),
        (f"We gave {DRUGS[0]} (QV), and QV is dear.", [DRUGS[0], "QV", "QV"]),
        ("We measured the quorvation in a rat.", []),
    ],
    ids=["variants", "ending", "head word", "abbreviation", "other word"],
)
def test_new_terms_are_found(proposal, text, wanted):
    assert [entity.text for entity in proposal.engine().tag(text)] == wanted


def test_no_precision_is_claimed(proposal):
    assert {rule.precision for rule in proposal.rules} == {None}
    assert "precision unknown" in proposal.text()


def test_a_short_form_stands_for_the_words_that_spell_it():
    sentence = "A severe myotonic dystrophy (DM) or familial polyposis (FP; rare) in rats (P), by cisplatin (CIS)."
    text = invented.running_text(rulener.compile(""), [sentence])
    found = {short: text.text_of(first, after) for short, first, after in find_short_forms(text)}
    assert found == {"FP": "familial polyposis", "CIS": "cisplatin"}
