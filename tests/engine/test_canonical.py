"""`entity.canonical`, on entities that are passed in, so that no pack's guesses matter."""

import copy
import pickle
from functools import cache

import pytest

import rulener
from tests.marking import MARK

LABELS = ["PER", "ORG", "LOC", "MISC", "DATE", "CUSTOMER"]
RULES = """
list first_name   = ["Ada", "Anna", "Omar", "Maria", "Ben", "James", "Taylor", "Jean"]
list place        = ["York", "New York", "Jordan", "US", "United States"]
list place_word   = ["Park"]
list organisation = ["Ford"]
list legal_form   = ["Kft."]
list name_ending  = ["nak", "-nek", "a>át"]
"""


@cache
def engine():
    return rulener.compile(RULES, given_labels=LABELS)


def canonical(marked):
    spans, text, position = [], "", 0
    for mark in MARK.finditer(marked):
        text += marked[position : mark.start()]
        spans.append((len(text), len(text) + len(mark[1]), mark[2]))
        text, position = text + mark[1], mark.end()
    return [entity.canonical.text for entity in engine().tag(text, entities=spans)]


def both(full, short, label):
    return canonical(f"[{short}]({label}) and [{full}]({label}) and [{short}]({label})")


@pytest.mark.parametrize(
    ("full", "short", "label"),
    [
        *(("Ada M. Brandt", short, "PER") for short in ["Brandt", "Ada", "A. Brandt", "ada brandt", "A.M. BRANDT"]),
        ("Ada Brandt", "A. M. Brandt", "PER"),
        ("Ada Maria Brandt", "Brandt, Ada", "PER"),
        ("Ada Brandt", "Adát", "PER"),
        ("Ada Brandt", "Brandtnak", "PER"),
        ("Anna Jansen-de Vries", "de Vries", "PER"),
        ("Gabriel García Márquez", "Garcia Marquez", "PER"),
        ("Omar el-Masri", "Masri", "PER"),
        ("Omar Vale Jr.", "Vale", "PER"),
        ("Ben Vale", "Ben", "PER"),
        *(("Norvik Steel Ltd", short, "ORG") for short in ["Norvik", "NORVIK STEEL", "NSL"]),
        ("Norvik Limited", "Norvik Ltd.", "ORG"),
        ("Zelko Kft.", "Zelko-nek", "ORG"),
        ("Ministry of Health", "Health Ministry", "ORG"),
        ("Ministry of Trade and Industry", "MTI", "ORG"),
        ("Tarnby Institute of Science", "TISc", "ORG"),
        ("Tarnby Water Authority", "Authority", "ORG"),
        ("Ford Motor Co", "Ford", "ORG"),
        ("United States", "U.S.", "LOC"),
        ("Skarn National Park", "Skarn", "LOC"),
        ("Norvik Steel", "Norvik", "CUSTOMER"),
    ],
)
def test_the_same(full, short, label):
    assert both(full, short, label) == [full] * 3


@pytest.mark.parametrize(
    ("full", "short", "label"),
    [
        ("Ada Brandt", "Anna Brandt", "PER"),
        ("Ada Brandt", "O. Brandt", "PER"),
        ("Ada Maria Brandt", "Maria Brandt", "PER"),
        ("Jean-Pierre Roy", "Jean Roy", "PER"),
        ("James Taylor", "Taylor James", "PER"),
        ("Omar Vale Jr.", "Omar Vale Sr.", "PER"),
        ("Norvik GmbH", "Norvik Ltd", "ORG"),
        ("UN Security Council", "UN", "ORG"),
        ("University of Tarnby", "Tarnby", "ORG"),
        ("New York", "York", "LOC"),
        ("Ursula Steiner", "US", "PER"),
        ("4 May 2031", "May 2031", "DATE"),
    ],
)
def test_not_the_same(full, short, label):
    assert both(full, short, label) == [short, full, short]


def test_the_nearer_earlier_person_wins():
    text = "[Vale](PER), [Ada Vale](PER), [Omar Vale](PER), [Vale](PER), [Ada](PER), [Vale](PER)"
    assert canonical(text) == ["Ada Vale", "Ada Vale", "Omar Vale", "Omar Vale", "Ada Vale", "Ada Vale"]


def test_an_initial_does_not_join_two_first_names():
    assert canonical("[Ada Vale](PER), [A. Vale](PER), [Anna Vale](PER)") == ["Ada Vale", "Ada Vale", "Anna Vale"]


def test_a_word_with_another_label_is_the_person_unless_it_is_a_listed_place():
    assert canonical("[Ada Quell](PER), [Quell](LOC)") == ["Ada Quell"] * 2
    assert canonical("[Ada Jordan](PER), [Jordan](LOC)") == ["Ada Jordan", "Jordan"]


def test_an_acronym_in_brackets_need_not_have_the_initials():
    assert canonical("[Ministry of Works](ORG) ([MOP](ORG)), [MOP](ORG)") == ["Ministry of Works"] * 3


@cache
def customers():
    rules = 'list customer = given rule customer: CUSTOMER(@customer) rule other priority -1: ORG("Norvik")'
    return rulener.compile(rules, lists={"customer": [{"name": "Norvik Steel Ltd", "id": 7}]})


TEXT = "Norvik grew, said Norvik Steel Ltd."


def test_the_users_id_reaches_the_short_mention():
    short, full = customers().tag(TEXT)
    assert short.canonical is full is full.canonical
    assert short.canonical.entries[0]["id"] == 7


def test_it_outlives_the_list_and_changes_to_it():
    found = customers().tag(TEXT)
    short = found[0]
    found.clear()
    assert short.canonical.text == "Norvik Steel Ltd"


@pytest.mark.parametrize("copied", [lambda entity: pickle.loads(pickle.dumps(entity)), copy.copy, copy.deepcopy])
def test_it_survives_copying(copied):
    assert copied(customers().tag(TEXT)[0]).canonical.entries[0]["id"] == 7


def test_an_entity_pickles_whose_canonical_one_came_from_it():
    rules = 'rule short: PER("Vale") (?= "left") phase more list known = seen PER rule long: PER("Ada" @known)'
    for entity in rulener.compile(rules).tag("Vale left Ada Vale"):
        assert pickle.loads(pickle.dumps(entity)).canonical.antecedent.canonical.text == "Ada Vale"


def test_it_comes_back_from_workers():
    for short, full in customers().tag_many([TEXT] * 3, workers=2):
        assert short.canonical is full
        assert full.entries[0]["id"] == 7
