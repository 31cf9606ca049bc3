from pathlib import Path

import pytest

from rulener.corpus import Span
from rulener.corpus.formats.inline import unmarked


def test_passing_examples_and_rules_without_one(cli):
    result = cli("test", "my.rules")
    assert (result.code, result.lines[-1]) == (0, "1 of 1 example passed")
    assert result.lines[0] == "my.rules:10: no example exercises the rule 'chairman'"
    assert len(result.lines) == 4
    assert cli("test", "-r", "my.rules", "--strict").code == 1


def test_a_miss_is_shown_as_a_difference(cli):
    Path("my.rules").write_text('rule town: LOC("Gent")\nexample "Gent en\\n[Luik](LOC)"')
    result = cli("test", "my.rules")
    assert result.code == 1
    assert result.lines[:5] == [
        "my.rules:2: the example fails",
        r"- Gent en\n[Luik](LOC)",
        r"+ [Gent](LOC) en\nLuik",
        "unwanted [Gent](LOC), from town",
        "missed [Luik](LOC)",
    ]


def test_a_veto_is_exercised_by_what_it_stops(cli):
    Path("my.rules").write_text(
        'rule a: X(Cap) veto stops: "de" X(Cap) veto idle: X("de") example "de Gent en [Luik](X)"'
    )
    assert cli("test", "my.rules").lines[:-1] == ["my.rules:1: no example exercises the veto 'idle'"]


def test_brackets_in_examples():
    assert unmarked("[sic] [[A [b]](X)] [c](d)") == ("[sic] [A [b]] [c](d)", [Span(7, 12, "X")])


def test_an_imported_pack_is_not_the_users_to_answer_for(cli):
    Path("my.rules").write_text('import nl rule any: WORD(Word) example "[Gent](WORD)"')
    assert cli("test", "my.rules").lines == ["1 of 1 example passed"]
    assert cli("check", "my.rules", "--strict").code == 0


def test_given_lists_are_optional(cli):
    Path("my.rules").write_text('list a = given list b = given rule r: X(@a | @b) example "[Gent](X)"')
    Path("a.txt").write_text("Gent")
    assert cli("check", "my.rules", "--strict").code == 0
    assert cli("test", "my.rules", "--list", "a=a.txt").code == 0


def test_check_reports_every_error_in_one_go(cli):
    Path("my.rules").write_text('list town = ["Gent"]\nrule a: X(@twon)\nrule b: X(Cap\nrule c: Cap\n')
    result = cli("check", "my.rules")
    places = [line.split(":")[2] for line in result.err.splitlines() if line.startswith("error: my.rules:")]
    assert (result.code, len(places), result.out) == (1, 3, "my.rules: 3 errors, 0 warnings\n")
    assert "did you mean '@town'" in result.err


@pytest.mark.parametrize(
    ("rules", "warning"),
    [
        ('list spare = ["a"] list spare += ["b"]', "my.rules:1:6: the list 'spare' is unused"),
        ("let spare = Cap", "my.rules:1:5: the macro 'spare' is unused"),
        ('list none = "none.txt" rule a: X(@none)', "the list 'none' has no entries"),
        (
            'list a = ["victoria", "Jo"] ignore case list b = ["Victoria"] rule a: PER(@a Cap) rule b: LOC(@b)',
            """on both the lists 'a' (PER) and 'b' (LOC): "Victoria"\n""",
        ),
    ],
)
def test_warnings_fail_only_when_strict(cli, rules, warning):
    Path("none.txt").touch()
    Path("my.rules").write_text(rules)
    result = cli("check", "my.rules")
    assert (result.code, result.out) == (0, "my.rules: 0 errors, 1 warning\n")
    assert warning in result.err
    assert cli("check", "my.rules", "--strict").code == 1


@pytest.mark.parametrize("use", ["PER(@b)", "@b LOC(Cap)", "LOC([Cap & !@b])", "LOC((?! @b) Cap)"])
def test_shared_entries_are_fine_unless_the_labels_differ(cli, use):
    Path("my.rules").write_text(f'list a = ["Jo"] list b = ["Jo"] rule a: PER(@a) rule b: {use}')
    assert cli("check", "my.rules").out == "my.rules: no problems in 2 rules and 2 lists\n"


def test_check_takes_the_labels_that_an_application_passes_in(cli, tmp_path):
    (rules := tmp_path / "app.rules").write_text('rule club: ORG("FC" <GPE>)')
    assert cli("check", rules).code == 1
    assert cli("check", rules, "--given-label", "GPE").code == 0


def test_check_names_the_rule_for_which_every_word_is_read(cli):
    Path("my.rules").write_text('rule dose: DOSE(Number "mg")\nrule pair: PER(Cap Cap)')
    result = cli("check", "my.rules", "--strict")
    assert result.code == 0 and "my.rules:2: every word is read" in result.err and "'pair'" in result.err
    Path("my.rules").write_text('rule dose: DOSE(Number "mg")')
    assert cli("check", "my.rules").err == ""


@pytest.mark.parametrize(
    ("rule", "is_warned_of"),
    [
        ('Y("b"; v = previous(X).kinds)', True),
        ('Y("b"; v = previous(X).kind, w = previous(X))', False),
        ('x:<X> Y("b"; v = x.kinds)', True),
        ('x:<X> Y("b"; v = x.kind)', False),
        ('u:@unit Y("b"; v = u.name)', False),
    ],
)
def test_check_knows_the_values_that_come_from_outside_a_label(cli, rule, is_warned_of):
    Path("my.rules").write_text(f'list unit = ["a"] rule x: X(@unit; kind = 1) phase later rule y: {rule}')
    assert ("no rule gives an entity the value 'kinds'" in (result := cli("check", "my.rules")).err) == is_warned_of
    assert ("no problems" in result.out) != is_warned_of
