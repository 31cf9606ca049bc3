"""Converted rules against spaCy itself, on random patterns and text with punctuation."""

from random import Random

import pytest

import rulener
from rulener.integrations.entity_ruler import convert

WORDS = ["velotin", "Velotin", "induced", "New", "York", "ACME", "Zoë", "of", "41", "207", "5", "3.5", "A4", "mg", "km"]
WHOLE = ["B-52", "AT&T", "O'Neill", "desk@example.org", "12/03/2024", "U.S.", "acme.com", "500mg", "2nd", "a_b", "9:45"]
JOINTS = [" "] * 8 + ["-", "-", ", ", ". ", " - ", "'s ", ": ", "/", "? "]
TESTS = [
    *(
        {flag: value}
        for flag in ("IS_ALPHA", "IS_DIGIT", "IS_PUNCT", "IS_TITLE", "IS_UPPER")
        for value in (True, False)
    ),
    *({"SHAPE": shape} for shape in ("dd", "ddd", "Xxxx", "xxxx", "XXXX", "d.d", "X-dd")),
    *({"TEXT": {"REGEX": one}} for one in (r"^\d+$", "lot", "^[A-Z]", r"\w+@\w+\.org", r"^\d+/\d+/\d+$", r"\d$")),
    *({"LENGTH": length} for length in (1, 2, {">=": 5})),
    *({"IS_LOWER": True}, {"LIKE_EMAIL": True}, {"IS_ALPHA": True, "LENGTH": {"<": 4}}, {}),
    {"LOWER": "velotin", "IS_TITLE": True},
    {"LOWER": {"NOT_IN": ["of", "new", ","]}},
]


def random_text(random):
    pieces = []
    for _ in range(40):
        if (kind := random.random()) < 0.15:
            pieces.append(f" {random.choice(WHOLE)}{random.choice(['', ','])} ")
        elif kind < 0.2:
            pieces.append(f" ({random.choice(WORDS)}) ")
        else:
            pieces.append(f" {random.choice(WORDS)}{random.choice(JOINTS)}{random.choice(WORDS)} ")
    return " ".join("".join(pieces).split())


def random_token(random):
    word = random.choice([*WORDS, *WHOLE[:4], "-", "-", "-", ",", ".", "'s", "("])
    token = random.choice(
        [{"ORTH": word}, {"LOWER": word.lower()}, {"TEXT": {"IN": random.sample(WORDS, 3)}}, *random.sample(TESTS, 3)]
    )
    repeat = random.choice([None] * 8 + ["?", "?", "{1,2}", "!" if token else None])
    return token | ({"OP": repeat} if repeat else {})


@pytest.fixture(scope="module")
def nlp():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("entity_ruler")
    return nlp


def compared(nlp, records, text, folder):
    nlp.get_pipe("entity_ruler").clear()
    nlp.get_pipe("entity_ruler").add_patterns(records)
    result = convert(enumerate(records, 1), "my")
    for name, table in result.list_files.items():
        (folder / name).write_text(table, "utf-8", newline="")
    engine = rulener.compile(result.rules, folder)
    doc = nlp.make_doc(text)
    matches = {(doc[a].idx, doc[a:b].end_char) for _, a, b in nlp.get_pipe("entity_ruler").match(doc)}
    ours, theirs = {(e.start, e.end) for e in engine.tag(text)}, {(e.start_char, e.end_char) for e in nlp(text).ents}
    # Only the choice among overlapping matches may differ, and convert says so.
    assert [text[a:b] for a, b in ours - matches] == [], records[0]
    assert [text[a:b] for a, b in matches if not any(a < d and c < b for c, d in ours)] == [], records[0]
    assert ours == theirs or any("overlap" in remark.reason for remark in result.remarks), records[0]
    return ours, theirs, engine


@pytest.mark.parametrize("seed", range(60))
def test_a_random_pattern_finds_what_spacy_finds(nlp, tmp_path, seed):
    random = Random(seed)
    pattern = [random_token(random) for _ in range(random.randint(1, 3))]
    compared(nlp, [{"label": "X", "pattern": pattern}], random_text(random), tmp_path)


def test_a_shorter_match_stands_where_the_longest_lost(nlp, tmp_path):
    records = [{"label": "X", "pattern": phrase} for phrase in ("New", "New York", "York Stock Exchange", "5 mg")]
    ours, theirs, _ = compared(nlp, records, "New York Stock Exchange, 5mg", tmp_path)
    assert ours == theirs == {(0, 3), (4, 23), (25, 28)}


def test_many_patterns_become_a_few_rules_that_find_the_same(nlp, tmp_path):
    random, words = Random(0), [a + b for a in ("ka", "lo", "mi", "nu") for b in ("ra", "se", "ti", "vo", "xu")]
    forms = [
        lambda a, b: [{"LOWER": a}, {"IS_PUNCT": True, "OP": "?"}, {"LOWER": b}],
        lambda a, b: [{"ORTH": a.title()}, {"LOWER": b}],
        lambda a, b: [{"LOWER": {"IN": [a, b]}}, {"ORTH": "-", "OP": "?"}, {"LOWER": a}, {"IS_DIGIT": True}],
    ]
    records = [{"label": "X", "pattern": form(*random.sample(words, 2))} for form in forms for _ in range(60)]
    text = "".join(random.choice([word, word.title()]) + random.choice([" ", " ", "-", ", ", " 7 "]) for word in words)
    text = " ".join(random.choices(text.split(), k=1500))
    ours, _, engine = compared(nlp, records, text, tmp_path)
    assert len(engine.rules.rules) < 10
    assert len(ours) > 50


def test_the_ids_of_many_patterns_come_back(nlp, tmp_path):
    pairs = [(a * 3, b * 4) for a in "abcdefghijkl" for b in "mnopqrstuvwx" if a + b != "am"]
    records = [{"label": "X", "id": a[0] + b[0], "pattern": [{"LOWER": a}, {}, {"LOWER": b}]} for a, b in pairs]
    text = "aaa or mmmm and Bbb, NNNN"
    engine = compared(nlp, records, text, tmp_path)[2]
    assert [(entity.text, entity.values) for entity in engine.tag(text)] == [("Bbb, NNNN", {"id": "bn"})]
