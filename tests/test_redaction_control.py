"""The user's say: the lists that always win, the decisions of a review, the map, and putting names back."""

import csv
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rulener
from rulener.documents.fields import TextField
from rulener.redaction.decisions import Action
from rulener.redaction.review import MarkState, RedactionReview
from rulener.redaction.run import RedactionRun, Style
from tests.test_redaction import engine, redact


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def redactor(**options):
    return rulener.Redactor(engine("en"), **options)


@pytest.mark.parametrize(
    ("term", "text", "wanted"),
    [
        ("project bluebird", "the Project\nBLUEBIRD file", "the [NAME 1]\n[NAME 1] file"),
        ("project bluebird", "see project_bluebird.pdf, or projectbluebird", "see [NAME 1].pdf, or [NAME 1]"),
        ("bluebird", "Two bluebirds, one bird.", "Two [NAME 1], one bird."),
        ("room 12", "In room 12, not room 120.", "In [NAME 1], not room 120."),
        ("café", "At the cafe now.", "At the [NAME 1] now."),
    ],
)
def test_always_hide(term, text, wanted):
    assert redact(text, always_hide=[term]) == wanted


def test_always_hide_beats_all_that_keeps():
    options = {"always_hide": ["Lisbon"], "always_keep": ["Lisbon"], "keep": "LOC"}
    assert redact("We flew to Lisbon and Oslo.", **options) == "We flew to [NAME 1] and Oslo."


def test_always_hide_in_a_script_without_spaces():
    assert redact("我们在蓝鸟项目工作", "xx", always_hide=["蓝鸟"], style="mask") == "我们在██项目工作"


def test_always_keep_is_cut_out_of_names_but_not_out_of_addresses():
    text = "Anna Vale told Judge Vale to use vale@example.org or desk@example.org."
    wanted = "[PER 1] Vale told Judge Vale to use [EMAIL 1] or desk@example.org."
    assert redact(text, always_keep=["VALE", "desk@example.org"]) == wanted


def test_what_is_always_kept_does_not_spread():
    texts = ["Dr Omar Wrzesniok agreed.", "See wrzesniok.pdf for More."]
    assert redactor(always_keep=["Omar Wrzesniok", "more"]).redact_many(texts) == texts


def test_a_list_as_a_spreadsheet_saves_it():
    Path("keep.txt").write_bytes('# judges\r\n\r\n"Omar Vale";;\r\n  Ada Brandt \r\n'.encode("utf-16"))
    assert redact("Omar Vale met Ada Brandt.", always_keep="keep.txt") == "Omar Vale met Ada Brandt."


def test_a_hidden_term_is_in_no_file_name():
    Path("garden plan.txt").write_text("Nothing here.")
    outputs = redactor(always_hide=["garden"]).redact_files("garden plan.txt", "out/")
    assert Path(outputs["garden plan.txt"]).name == "redacted plan.txt"


def test_a_veto_holds_against_spreading():
    rules = rulener.compile('import en veto prize: _("Brandt") "Prize"')
    text = "Ada Brandt won the Brandt Prize, and brandt was glad."
    assert (
        rulener.Redactor(rules, keep="MISC,ORG").redact(text) == "[PER 1] won the Brandt Prize, and [PER 1] was glad."
    )


# The map


def rows_of(path="keys.csv"):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_map_keeps_all_that_the_user_wrote(encoding):
    own = "Keys for Zoë\r\n\r\nconsent;Text;Alias;Label\r\nyes;Ada Brandt;[PER 4];PER\r\nask again;;;"
    Path("keys.csv").write_bytes(own.encode(encoding))
    assert redact("José Vale met Ada Brandt.", map="keys.csv") == "[PER 5] met [PER 4]."
    assert Path("keys.csv").read_bytes().decode(encoding) == own + "\r\n;José Vale;[PER 5];PER\r\n"
    assert redact("José Vale left.", map="keys.csv") == "[PER 5] left."


def test_redactors_on_one_map_share_their_people():
    one, other = redactor(map="keys.csv"), redactor(map="keys.csv")
    assert one.redact("Ada Wrzesniok left.") == "[PER 1] left."
    assert other.redact("Omar Vale told Ada Wrzesniok.") == "[PER 2] told [PER 1]."
    assert one.restore("[PER 2]") == "Omar Vale"


def test_redactors_at_the_same_time_never_share_an_alias():
    def work(first_name):
        own = redactor(map="keys.csv")
        return {own.redact(f"Dr {first_name} Wrz{letter}k") for letter in "abcdefghijklmnopqrst"}

    with ThreadPoolExecutor(3) as pool:
        assert len(set().union(*pool.map(work, ["Ada", "Omar", "Lena"]))) == 60
    assert len({alias for alias, *_ in rows_of()[1:]}) == len(rows_of()) - 1 == 60


def test_a_call_only_adds_to_the_map():
    own = redactor(map="keys.csv")
    own.redact("Ada Brandt left.")
    before, inode = Path("keys.csv").read_bytes(), Path("keys.csv").stat().st_ino
    own.redact("Omar Vale left.")
    assert Path("keys.csv").read_bytes() == before + b"[PER 2],PER,Omar Vale\r\n"
    assert Path("keys.csv").stat().st_ino == inode


def test_a_map_that_is_edited_between_calls():
    own = redactor(map="keys.csv")
    own.redact("Robert Vale left.")
    Path("keys.csv").write_text("alias,label,text\n[PER 9],PER,Robert Vale\n[PER 9],PER,Bobby\n")
    assert own.redact("Robert Vale is back.") + own.redact(" We asked Bobby.") == "[PER 9] is back. We asked [PER 9]."


def test_a_map_of_the_first_format_version():
    rows = ["alias,label,text", "[PER 1],PER,Ada Brandt", "[PER 1],PER,Brandt", "[PHONE 1],PHONE,'+44 20 7946 0958"]
    Path("keys.csv").write_text("\ufeff" + "\r\n".join([*rows, "out/redacted.txt,FILE,Brandt.txt", ""]), newline="")
    text = "Ada Brandt is on +44 20 7946 0958. Ring Ms Brandt."
    assert redact(text, map="keys.csv") == "[PER 1] is on [PHONE 1]. Ring Ms [PER 1]."
    assert len(rows_of()) == 5


@pytest.mark.parametrize("row", ["Ada Brandt,PER,[PER 1]", '[PER 1],PER,"Ada Brandt'])
def test_a_damaged_map_is_refused_with_its_line(row):
    Path("keys.csv").write_text(f"alias,label,text\n\n{row}\n")
    with pytest.raises(rulener.errors.InputError, match=r"keys\.csv:3: ") as caught:
        redactor(map="keys.csv")
    assert "Brandt" not in str(caught.value)


def test_restore_gives_the_fullest_spelling():
    own = redactor()
    own.redact("Ms BRANDT rang. Ada Brandt, or ada brandt, is on ada@example.org.")
    reply = r"Tell [PER 1], \[PER 1\] or [per_1] at [EMAIL 1], but not [PER 12] or [note 1]."
    wanted = "Tell Ada Brandt, Ada Brandt or Ada Brandt at ada@example.org, but not [PER 12] or [note 1]."
    assert own.restore(reply) == wanted


# A review

TEXTS = {
    "a.txt": "Omar Vale tested Zentrix. Vale likes the bluebird plan, as does tavrin.",
    "b.txt": "Mr Vale and Omar Vale's nurse tested Zentrix too.",
    "c.txt": "We asked Bobby about the bluebird plan.",
}


def review(texts=TEXTS):
    run = RedactionRun(engine("en"), (), Style.ALIAS, decisions_path="my.decisions")
    documents = [(name, [TextField(text)]) for name, text in texts.items()]
    run.learn_documents(fields for _, fields in documents)
    return RedactionReview(run, documents)


def later_run(texts=TEXTS, **options):
    for name, text in texts.items():
        Path(name).write_text(text)
    folder = f"out{len(list(Path().glob('out*')))}/"
    outputs = redactor(decisions="my.decisions", **options).redact_files(list(texts), folder)
    return [Path(output).read_text() for output in outputs.values()]


def test_doubtful_terms_come_first_and_misses_are_offered():
    own = review()
    assert own.hidden.index("zentrix") == 0 < own.hidden.index("omar vale")
    assert own.possible == ["tavrin"]


def test_decisions_show_at_once_and_hold_in_later_runs():
    own = review()
    own.decide(Action.KEEP, "Zentrix")
    own.decide(Action.HIDE, "zentrix", passage=1)
    own.decide(Action.HIDE, "bluebird plan", passage=0)
    own.decide(Action.HIDE, "tavrin")
    own.decide(Action.JOIN, "Bobby", other="vale")
    assert [mark.state for _, mark in own.places("zentrix")] == [MarkState.KEPT, MarkState.HIDDEN]
    assert +own.terms["bobby"].aliases == {"[PER 1]": 1}
    assert stat.S_IMODE(Path("my.decisions").stat().st_mode) == 0o600
    first, second, _ = later_run(style="label")
    assert first == "[PER] tested Zentrix. [PER] likes the [NAME], as does [NAME]."
    assert "Zentrix" not in second
    assert later_run()[2] == "We asked [PER 1] about the bluebird plan."


def test_in_an_edited_document_only_hiding_holds():
    own = review()
    own.decide(Action.KEEP, "Bobby", passage=2)
    own.decide(Action.HIDE, "bluebird", passage=2)
    assert later_run({"c.txt": "I asked Bobby about the bluebird plan."}) == [
        "I asked [PER 1] about the [NAME 1] plan."
    ]


def test_namesakes_that_are_split_keep_their_aliases_in_the_map():
    texts = {"a.txt": "Omar Vale died. Vale was old.", "b.txt": "Omar Vale was born."}
    review(texts).decide(Action.SPLIT, "Omar Vale", passage=0)
    wanted = ["[PER 2] died. [PER 2] was old.", "[PER 1] was born."]
    assert later_run(texts, map="keys.csv") == wanted
    assert later_run(dict(reversed(texts.items())), map="keys.csv") == wanted[::-1]


def test_a_short_name_is_split_from_the_full_one():
    review().decide(Action.SPLIT, "Vale", passage=1)
    assert later_run()[1].startswith("Mr [PER 3] and [PER 1]'s")


def test_joins_in_a_circle_end():
    own = review()
    own.decide(Action.JOIN, "Bobby", other="zentrix")
    own.decide(Action.JOIN, "Zentrix", other="omar vale")
    own.decide(Action.JOIN, "Omar Vale", other="bobby")
    assert later_run()[2] == "We asked [PER 1] about the bluebird plan."


def test_undo_reaches_into_an_earlier_review():
    review().decide(Action.KEEP, "Omar Vale")
    again = review()
    assert again.undo().term == "Omar Vale"
    assert again.undo() is None
    assert +again.terms["omar vale"].states == {MarkState.HIDDEN: 2}
    assert "Omar" not in later_run()[0]


@pytest.mark.parametrize(("action", "text"), [(Action.HIDE, "blueb"), (Action.KEEP, "Omar"), (Action.SPLIT, "tavrin")])
def test_a_decision_without_effect_is_refused(action, text):
    with pytest.raises(rulener.errors.RulenerError):
        review().decide(action, text)
    assert not Path("my.decisions").exists()


def test_stored_decisions_of_version_1():
    header = '{"format": "rulener redaction decisions", "version": 1}\n'
    lines = '{"action": "keep", "term": "Bobby"}\n{"action": "hide", "term": "plan", "label": "MISC"}\n'
    Path("my.decisions").write_text(header + lines)
    assert later_run()[2] == "We asked Bobby about the bluebird [MISC 1]."
    Path("my.decisions").write_text(header + lines + '{"action": "keep", "term": ["Ada"]}')
    with pytest.raises(rulener.errors.InputError, match=r"decisions:4: this line is no decision"):
        later_run()
