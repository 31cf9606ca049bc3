import pytest

FIND = ("find", "-r", "my.rules")


def test_a_concordance_needs_no_rules(cli):
    assert cli("find", '"in" Cap+', "gold.jsonl", "--width", "12").lines == [
        "…Smit woont [in Gent]. Smit… 1",
        "…verloor [in Luik], zegt… 2",
    ]


@pytest.mark.parametrize(
    ("pattern", "ranking"),
    [
        ("@town", ["2 Gent", "1 Den Haag"]),
        ("<PER> Lower", ["1 Anna Smit woont", "1 Smit werkt"]),
        ('"in" X(Cap)', ["1 Gent", "1 Luik"]),
        ("@surname # remembered", ["2 Smit", "1 Jan"]),
        ("^ Cap+", ["1 Anna Smit", "1 Den Haag", "1 Smit"]),
    ],
)
def test_count_with_lists_and_entities_in_reach(cli, pattern, ranking):
    assert cli(*FIND, pattern, "gold.jsonl", "--count").lines == ranking


def test_matches_do_not_overlap(cli):
    assert cli("find", "Cap+", "-c", stdin="Anna Maria Smit").lines == ["1 Anna Maria Smit"]


@pytest.mark.parametrize("name", ["@place", "@nl.place"])
def test_a_packs_names_need_no_prefix(cli, name):
    assert cli("find", "-r", "nl", f'"in" {name}', "-c", stdin="Ze woont in Gent.").lines == ["1 in Gent"]


def test_no_matches(cli):
    result = cli("find", "Number", "gold.jsonl")
    assert (result.code, result.out, result.err) == (0, "", "No matches.\n")


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("Cap @twon", "<pattern>:1:5: unknown list '@twon'; did you mean '@town'?\n    Cap @twon\n        ^"),
        ("(Cap", "missing ')'"),
        ("voorzitter", "a word goes in double quotes"),
        ("<DATE>", "no rule makes DATE"),
        ("Cap rule a: X(Cap)", "a pattern alone"),
        ("pos=N", "<pattern>:1:1: the pattern tests a part of speech"),
        (" ", "the pattern is empty"),
    ],
)
def test_a_mistake_points_into_the_pattern(cli, pattern, message):
    result = cli(*FIND, pattern, "gold.jsonl")
    assert result.code == 1 and message in result.err
