import json

import pytest

TEXT = "Anna Smit woont in Gent."


def scored(cli, labels, *options, rules="my.rules"):
    record = {"text": TEXT, "entities": [[0, 10, labels[0]], [18, 23, labels[1]]]}
    result = cli("eval", "-r", rules, "--json", *options, stdin=json.dumps(record))
    return {label: counts["f1"] for label, counts in result.records[0]["labels"].items()}, result.err


@pytest.mark.parametrize("labels", [("PERSON", "GPE"), ("Person", "location"), ("PERS", "Place")])
def test_synonyms_are_read_as_the_rules_labels_with_a_line_that_says_so(cli, labels):
    scores, said = scored(cli, labels)
    assert scores == {"PER": 1, "LOC": 1}
    assert f"{labels[1].upper()} is read as LOC" in said


def test_a_label_that_the_rules_have_is_kept_and_a_broad_one_is_not_narrowed(cli, folder):
    (folder / "own.rules").write_text('rule a: PERSON("Anna" Cap)\nrule b: GPE("Gent")\nrule c: ORG("x")')
    assert scored(cli, ("PER", "GPE"), rules="own.rules")[0] == {"PERSON": 1, "GPE": 1}
    assert scored(cli, ("PER", "LOC"), rules="own.rules")[0] == {"PERSON": 1, "LOC": 0}


def test_map_does_the_rest(cli):
    scores, said = scored(cli, ("NAAM", "STAD"))
    assert scores == {"NAAM": 0, "STAD": 0} and "--map NAAM=" in said
    assert scored(cli, ("NAAM", "STAD"), "--map", "naam=PER", "--map", "STAD=LOC") == ({"PER": 1, "LOC": 1}, "")
    assert scored(cli, ("PERSON", "GPE"), "--map", "PERSON=O,GPE=GPE")[0] == {"GPE": 0}


def test_mistakes_in_map(cli):
    assert "--map names NAME, but the gold has LOC, NAAM" in scored(cli, ("NAAM", "LOC"), "--map", "NAME=PER")[1]
    assert "--map takes GOLD=OURS" in cli("eval", "-r", "my.rules", "gold.jsonl", "--map", "PER").err
