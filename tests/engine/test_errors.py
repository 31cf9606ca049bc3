"""Mistakes in rules: where they are reported, and what the message says."""

import pickle

import pytest

import rulener

# `▸` marks where the caret belongs.
MISTAKES = [
    ('list places = ["a"]\nrule r: X(▸@plcaes)', "unknown list '@plcaes'; did you mean '@places'?"),
    ('list places = ["a"]\nlist ▸place += ["b"]', "did you mean '@places'?"),
    ('list endings = ["s"]\nlist l = ["a"] suffixes ▸@ending', "did you mean '@endings'?"),
    ('list short = ["dr."]\nabbreviations ▸@shrot', "did you mean '@short'?"),
    ("rule r: X(▸cirrus)", 'words to match go in double quotes: "cirrus"'),
    ("rule r: X(▸familly)\nlet family = Cap", "unknown macro 'familly'; did you mean 'family'?"),
    ("let unused = ▸Capp", "did you mean 'Cap'?"),
    ("rule r: X(▸cap)", "did you mean 'Cap'?"),
    ('list l = ["a"]\nrule r: X(▸l)', "did you mean the list '@l'?"),
    ('let l = "a"\nrule r: X(▸@l)', "did you mean the macro 'l'?"),
    ("rule a: X(Cap)\nrule ▸a: Y(Cap)", "'a' is already defined at <rules>:1"),
    ("rule a: X(Cap)\nveto ▸a: Y(Cap)", "'a' is already defined"),
    ("let m = Cap\nlet ▸m = Cap", "'m' is already defined"),
    ('list l = ["a"]\nlist ▸l = ["b"]', "+= adds entries"),
    ("let a = b\nlet b = Cap ▸a", "recursive: a -> b -> a"),
    ("list a = @b\nlist b = ▸@a", "made from itself: a -> b -> a"),
    ('list l = ["a"]\nlist l += ["b"] ▸fuzzy', "where the list 'l' is defined"),
    ('list l = ["a"] ▸fuzy', "did you mean 'fuzzy'?"),
    ('list l = ["a" ▸"b"]', "expected ',' or ']'"),
    ("list l = [▸'a']", "double quotes"),
    ("list l = ▸given", "pass lists={'l': [...]}"),
    ('list l = ▸"town.txt"', "did you mean 'towns.txt'?"),
    ('list l = ▸"towns.csv"', "no column 'name'; the header has 'id', 'town'"),
    ('list l = ▸"towns.csv" column "twon"', "did you mean 'town'?"),
    ('list l = ▸"latin.txt"', "latin.txt:2: the byte 0xE8"),
    ('import ▸"nowhere.rules"', "cannot find the file 'nowhere.rules'"),
    ("import ▸nll", "did you mean 'nl'?"),
    ("import ▸nl.prodcts", "did you mean 'nl.products'?"),
    ("import nl\nrule r: X(▸@place)", "did you mean '@nl.place'?"),
    ("import nl\nphase ▸nl.contxt", "did you mean 'nl.context'?"),
    ('import nl\nlist ▸nl.place = ["a"]', "+= adds entries"),
    ("import nl\nrule r: X(▸<LOC>)", "no phase before 'main' makes LOC"),
    ("rule a: LOC(Cap)\nphase two\nrule b: X(▸<LCO>)", "did you mean 'LOC'?"),
    ("rule a: X(Cap) (?= [▸<LOC>])\nphase two\nrule b: LOC(Cap)", "no phase before 'main' makes LOC"),
    ("veto a: LOC(Cap)\nphase two\nrule b: X(▸<LOC>)", "no phase before 'two' makes LOC"),
    ("list s = seen PER\nrule a: PER(Cap)\nrule b: PER(▸@s)", "(seen PER), but no phase before 'main'"),
    ("list s = seen PER.lats\nrule a: PER(last:Cap)\nphase two\nrule b: PER(▸@s)", "did you mean 'PER.last'?"),
    ("▸rul r: X(Cap)", "did you mean 'rule'?"),
    ('rule a: X(Cap)\n  ▸exampel "a"', "did you mean 'example'?"),
    ("rule r: X(CAP▸)", "did you mean 'Cap'?"),
    ("rule r: ▸Per(Cap)", "as in PER( )"),
    ("rule r: X([Cap▸+])", "a repeat goes after the ]"),
    ('list l = ▸"Gent"', "entries go in brackets"),
    ('import ▸"nl"', "takes no quotes"),
    ("rule r: X(▸@nl.place)", "`import nl`"),
    ("rule ▸Full: X(Cap)", "lower_case"),
    ("rule r ▸X(Cap)", "expected ':'"),
    ("rule r priority ▸high: X(Cap)", "a whole number"),
    ("rule ▸r: Cap", "'r' has no label"),
    ("veto ▸v: Cap", "'v' has no label"),
    ("rule r: ▸_(Cap)", "for vetoes"),
    ("rule r: ORG(Cap ▸LOC(Cap))", "labels cannot nest"),
    ("let m = ▸Y(Cap)\nrule r: X(m)", "inside X( )"),
    ("rule r: X(Cap) (?= ▸Y(Cap))", "look-around"),
    ("rule r: X(Cap (?= ▸p:Cap))", "look-around"),
    ("rule r: X((Cap ▸...)+)", "inside a repeat"),
    ("let m = Cap Cap\nrule r: X(▸[m])", "one-token"),
    ("rule r: X(Cap ▸& Upper)", "inside [ ]"),
    ("rule r: X(Cap\n▸rule s: Y(Cap)", "the '(' on line 1 is still open"),
    ("rule r: X(Cap |▸)", "expected a pattern"),
    ("rule r: X(Cap▸{65})", "up to 64"),
    ("rule r: X(Cap▸{65,})", "up to 64"),
    ("rule r: X(Cap▸{3,1})", "larger number first"),
    ("rule r: X(Cap+▸?)", "`...`"),
    ('rule r: X(▸"")', "empty string"),
    ('rule r: X(▸"a)', "not closed"),
    ("rule r: X(▸“a”)", "plain double quotes"),
    ("rule r: X(▸/a/g)", "unknown flag"),
    ("rule r: X(▸/(a/)", "bad regular expression: missing )"),
    (r"rule r: X(▸/a\sb/)", r"write /a\sb/t"),
    (r"rule r: X(▸/\S+@\S+/)", r"write /\S+@\S+/t"),
    ("rule r: X(Cap) ▸// note", "comments start with #"),
    ('# é\r\n\r\n\trule r:\r\n X("🚲" ▸Capp)', "'Capp'"),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "towns.txt").write_text("Gent\n")
    (tmp_path / "towns.csv").write_text("id,town\n1,Gent\n")
    (tmp_path / "latin.txt").write_bytes("Gent\nLiège\n".encode("latin-1"))
    return tmp_path


def mistake(load, *arguments, **options):
    with pytest.raises(rulener.RuleError) as raised:
        load(*arguments, **options)
    return raised.value


@pytest.mark.parametrize(("source", "reason"), MISTAKES, ids=[source for source, _ in MISTAKES])
def test_a_mistake_gives_one_error_at_its_place(folder, source, reason):
    error = mistake(rulener.compile, source.replace("▸", ""), folder)
    before = source.partition("▸")[0].split("\n")
    assert (error.line, error.column) == (len(before), len(before[-1]) + 1)
    assert reason in error.reason
    assert len(error.errors) == 1


def test_the_message_shows_the_file_the_line_and_a_caret(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "my.rules").write_text('list town = "towns.txt"\nrule r: LOC(@twon)\n')
    error = mistake(rulener.load, "my.rules")
    assert isinstance(error, rulener.RulenerError)
    assert str(error).splitlines() == [
        "my.rules:2:13: unknown list '@twon'; did you mean '@town'?",
        "    rule r: LOC(@twon)",
        "                ^",
    ]


def test_a_mistake_in_an_imported_file_is_reported_there(folder):
    (folder / "other.rules").write_text("\n\nrule r: X(Capp)")
    error = mistake(rulener.compile, 'import "other.rules"', folder)
    assert error.file.endswith("other.rules")
    assert (error.line, error.column) == (3, 11)


def test_every_mistake_is_found_in_one_load_and_survives_pickling():
    source = "list l = [1]\nrule a: X(@l)\nrule b: X(Capp @m)\nrule c: Cap\nphase two\nrule d: Y(<X>)"
    error = mistake(rulener.compile, source)
    assert [(each.line, each.column) for each in error.errors] == [(1, 11), (3, 11), (3, 16), (4, 6)]
    assert list(map(str, pickle.loads(pickle.dumps(error)).errors)) == list(map(str, error.errors))


def test_a_line_with_control_characters_is_shown_safely():
    assert "\x1b" not in str(mistake(rulener.compile, 'rule r: X("\x1b[2J" Capp)'))


@pytest.mark.parametrize(("rules", "reason"), [("NL", "did you mean 'nl'?"), ("nowhere.rules", "cannot find the file")])
def test_loading_what_is_not_there(rules, reason):
    assert reason in mistake(rulener.load, rules).reason


@pytest.mark.parametrize(
    ("lists", "reason"),
    [
        ({}, "'customer' is `given`"),
        ({"customer": [], "customers": []}, "did you mean 'customer'?"),
        ({"customer": ["a", None]}, "entry 2"),
        ({"customer": [{"id": 1}]}, "a dict with a 'name'"),
    ],
)
def test_given_lists_that_do_not_fit(lists, reason):
    assert reason in mistake(rulener.compile, "list customer = given", lists=lists).reason


def test_one_string_is_no_given_list():
    with pytest.raises(TypeError, match="iterable of entries"):
        rulener.compile("list customer = given", lists={"customer": "customers.txt"})
