import pytest

import rulener
from rulener.integrations.entity_ruler import convert

TEXT = (
    'Apple and apple buy Coca-Cola in San Francisco, SAN FRANCISCO or St. Louis for $ 25 on 12/03/2024. Dr Ann "Q" '
    "Lee of Acme Big Corp wrote to ann@example.org about iPhone 15, iPhone X, AB1234, McCoy and Zoë."
)
PATTERNS = [
    "Apple",
    "St. Louis",
    'Ann "Q" Lee',
    [{"LOWER": "san"}, {"lower": "francisco"}],
    [{"LOWER": "coca"}, {"ORTH": "-"}, {"LOWER": "cola"}],
    [{"ORTH": "San"}, {"LOWER": "francisco"}],
    [{"TEXT": "iPhone"}, {"IS_DIGIT": True, "OP": "?"}],
    [{"TEXT": "iPhone"}, {"IS_DIGIT": True, "OP": "!"}],
    [{"IS_TITLE": True, "OP": "+"}, {"LOWER": {"IN": ["corp", "inc"]}}],
    [{"IS_TITLE": True, "OP": "{3}"}],
    [{"ORTH": "Acme"}, {"OP": "{,2}"}, {"ORTH": "wrote"}],
    [{"IS_CURRENCY": True}, {"LIKE_NUM": True}],
    [{"LOWER": {"NOT_IN": ["in", "or"]}}, {"LOWER": "apple"}],
    [{"TEXT": {"REGEX": "Phon"}}],
    [{"TEXT": {"REGEX": "^Mc|ë$"}}],
    [{"TEXT": {"REGEX": "(?i)^(dr|mr)$"}}],
    [{"LOWER": {"REGEX": r"^ab\d+$"}}],
    [{"TEXT": {"REGEX": r"^\d{2}/\d{2}/\d{4}$"}}],
    [{"SHAPE": "XXdddd"}],
    [{"SHAPE": "Xxxxx"}, {"IS_PUNCT": True}, {"IS_UPPER": True}],
    [{"SHAPE": "dd/dd/dddd"}],
    [{"LENGTH": {">=": 9}, "IS_ALPHA": True, "IS_UPPER": False}],
    [{"LENGTH": 2, "IS_LOWER": True}],
    [{"ORTH": "and"}, {"IS_ASCII": False}],
    [{"LIKE_EMAIL": True}],
    [{"LOWER": "apple", "IS_SENT_START": True}],
]


def converted(*records, **options):
    return convert(enumerate(records, 1), **options)


@pytest.fixture(scope="module")
def nlp():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler")
    return nlp


@pytest.mark.parametrize("pattern", PATTERNS, ids=str)
def test_rules_find_what_the_entity_ruler_finds(nlp, pattern):
    record = {"label": "X", "pattern": pattern}
    nlp.get_pipe("entity_ruler").clear()
    nlp.get_pipe("entity_ruler").add_patterns([record])
    wanted = [(span.start_char, span.text) for span in nlp(TEXT).ents]
    assert wanted
    assert [(entity.start, entity.text) for entity in rulener.compile(converted(record).rules).tag(TEXT)] == wanted


def test_tags_and_entity_types():
    result = converted({"label": "X", "pattern": [{"TAG": "PRP$"}, {"POS": "NOUN"}, {"ENT_TYPE": "GPE", "OP": "+"}]})
    engine = rulener.compile(result.rules, given_labels=["GPE"])
    found = engine.tag("my town New York", pos=[(0, 2, "PRP$"), (3, 7, "NOUN")], entities=[(8, 16, "GPE")])
    assert [entity.text for entity in found] == ["my town New York"]
    assert "ENT_TYPE needs" in result.remarks[0].reason


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"label": "X", "pattern": [{"LEMMA": "be"}]}, "LEMMA has no equal"),
        ({"label": "X", "pattern": [{"_": {"mine": True}}]}, "on _ has no equal"),
        ({"label": "X", "pattern": [{"LOWER": {"FUZZY": "apple"}}]}, "FUZZY on LOWER"),
        ({"label": "X", "pattern": [{"LOWER": "Apple"}]}, "never matches"),
        ({"label": "X", "pattern": [{"TEXT": {"REGEX": "("}}]}, "regular expression"),
        ({"label": "X", "pattern": [{"ORTH": "a", "OP": "{99}"}]}, "up to 64"),
        ({"label": "X", "pattern": [{"ORTH": "a", "OP": ") rule b: Y(Any"}]}, "unknown OP"),
        ({"label": "X", "pattern": [{"POS": 'A") rule b: Y(pos="B'}]}, "POS cannot be"),
        ({"label": "X", "pattern": [{"ENT_TYPE": "A>]) rule b: Y([<A"}]}, "ENT_TYPE cannot be"),
        ({"label": "X", "pattern": [{"A\nrule b: Y(Any)": 1}]}, "has no equal"),
        ({"label": "X", "pattern": [{"ORTH": "\n"}]}, "white space"),
        ({"label": "X", "pattern": [{"ORTH": 5}]}, "cannot be 5"),
        ({"label": "X", "pattern": ["a"]}, "list of objects"),
        ({"label": "X", "pattern": " "}, "a phrase has"),
        ({"label": "X(Any) #", "pattern": "a"}, "a label has"),
        ({"pattern": "a"}, 'needs a "label"'),
        (7, 'needs a "label"'),
    ],
)
def test_what_cannot_be_converted_is_named_and_the_rest_still_loads(record, reason):
    result = converted({"label": "ORG", "pattern": "Apple"}, record)
    [remark] = result.remarks
    assert (remark.number, remark.is_left_out, result.converted) == (2, True, 1)
    assert reason in remark.reason
    assert "# Not converted" in result.rules
    assert rulener.compile(result.rules).rules.labels == {"ORG"}


def test_names_are_legal_and_distinct():
    ids = ["rule", "a", "a", "a_2", "7", "ë", "x_names", None, None]
    records = [{"label": "x", "pattern": [{"IS_UPPER": True}], "id": one} for one in ids]
    result = converted(*records, {"label": "x", "pattern": "a"})
    assert len(rulener.compile(result.rules).rules.rules) == 10
    assert sum("the label 'x' became X" in remark.reason for remark in result.remarks) == 1
    assert "SZEMELY(" in converted({"label": "személy", "pattern": "a"}).rules


def test_ids_come_back_from_a_list_file(tmp_path):
    phrases = {"Apple, Inc.": "a", "#1 Pizza": 2, '"Q"': None, "=SUM": "formula"}
    records = [{"label": "ORG", "pattern": phrase, "id": one} for phrase, one in phrases.items()]
    result = converted(*records, stem="my", ignore_case=True)
    [(name, table)] = result.list_files.items()
    (tmp_path / name).write_text(table, newline="")
    found = rulener.compile(result.rules, tmp_path).tag('apple, inc. #1 pizza "Q" =SUM')
    assert [entity.entries[0].get("id") for entity in found] == ["a", "2", "", None]
    assert "=SUM" not in table
    assert "formula" in result.remarks[0].reason
    assert "-o" in converted(*records).remarks[0].reason
