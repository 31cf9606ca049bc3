"""What `Redactor` hides, and what it leaves."""

import io
import re
from functools import cache

import pytest

import rulener
from rulener.loading import source_of
from rulener.redaction.engines import redaction_engine


@cache
def engine(pack):
    return redaction_engine(source_of(pack))


def redact(text, pack="en", **options):
    return rulener.Redactor(engine(pack), **options).redact(text)


# All words in «» must go, and all others must stay.
CASES = {
    "en": [
        "«Ada Brandt» rang. Tell «brandt» that «BRANDT»'s file is in «ada_brandt».pdf, or ask the «Brandts».",
        "Ms «Okafor» is now «Okafor-Teapot», or «okafor-lindqvist».",
        "Dr. «Will Young» will see the «young» man.",
        "«Zbigniew Wrzes-\nniok» left. «Wrzesniok» is back, as «zwrzesniok».",
        "my name is «oyelaran quenneth» and i live at «12 baker street»",
        "Ask Mr «van der Berg», «J.R. Tiuri» or «Σοφία».",
        "«Nguyễn Văn An» drives «AB12 CDE», and «zbig.nguyen» does not.",
        "Ask «Ana» or «Ed» on the «5th» about Dr. «Foley», MRN «1234567» M.",
        "Sent by \x1b[31m«Zbigniew»\x1b[0m to\\n«Wrzesniok».",
        "I moved from «new delhi» to «lisbon» for the reading room.",
        "«Rose» was late, and «April Beck» too.",
        "Surname: «long»\nCity: «Bath»\nPassword: «hunter2!»",
        "Born «4 May 1981», seen on «3/14», the «third of June» and «09-Jul-31», but not on Friday or in May 2031.",
        "She paid $1,200 for 25000 units in 2019-2021, at 10:30, up 12.5%.",
        "Quote «48213-77» or «4111 1111 1111 1112» or «GB00 WEST 1234 5698 7654 32».",
        "It goes to «Orchideová 265, 890 81 Nové Hony».",
        "Post it to «4810 Maple Ridge\nSuite 200\nPort Vellin, OR 97031»\nThank you",
        "Chief Complaint: COPD and Parkinson's disease. BP 148/92. Started Metformin 500 mg. MRN «004821».",
    ],
    "nl": [
        "Geachte mevrouw «de Vries-Okker»,\n\nUw zoon «Daan» (BSN «111222333») woont op «Henricusring 9» in «Zeist».",
        "Dr. «P.J. van den Akkerzeel» belde op «3 mei» naar «06-12345678». «Akkerzeels» advies is rust.",
    ],
    "hu": [
        "«Március tizenkettedikén» és «2031. 06. 14.» napján, de nem 2031 májusában.",
        "«Tarnóczi Gábor» lemondott. Sokan sajnálják «Tarnóczit» és «Tarnóczinét» is.",
    ],
    "tl": ["Tumawag si «Maria Dimaculangan» sa «0917 123 4567»."],
}


@pytest.mark.parametrize(("pack", "marked"), [(pack, text) for pack, texts in CASES.items() for text in texts])
def test_what_is_hidden(pack, marked):
    assert_hidden(marked, pack)


def assert_hidden(marked, pack):
    wanted = re.sub("«(.*?)»", lambda found: re.sub(r"[^\n]", "█", found[1]), marked, flags=re.DOTALL)
    text = re.sub("[«»]", "", marked)
    got = redact(text, pack, style="mask")
    letters = [at for at, character in enumerate(text) if character.isalnum()]
    assert [got[at] for at in letters] == [wanted[at] for at in letters], got


@pytest.mark.parametrize("pack", ["en", "tl"])
def test_the_name_before_a_mail_address(pack):
    redacted = redact("To: Vale, Tom <t@example.org>, Baker, Will <w@example.org>", pack, style="mask")
    assert re.findall(r"\w+", redacted) == ["To"]


def test_the_starter_pack_hides_unknown_names_too():
    assert redact("Han träffade Quervin i går.", "xx", style="label") == "Han träffade [NAME] i går."


def test_one_alias_for_each_person():
    text = "Ada Brandt joined. Ms Brandt hired Omar Brandt. Omar thanked A. Brandt and ada."
    assert redact(text) == "[PER 1] joined. Ms [PER 1] hired [PER 2]. [PER 2] thanked [PER 1] and [PER 1]."


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Mr Brandt met Mrs Brandt. Mr Brandt left.", "Mr [PER 1] met Mrs [PER 2]. Mr [PER 1] left."),
        ("Mr Omar Brandt came. Mrs Brandt left.", "Mr [PER 1] came. Mrs [PER 2] left."),
        ("Ada Brandt met Anna Brandt. Brandt left.", "[PER 1] met [PER 2]. [PER 3] left."),
        ("[PER 1] said so, but [PER 3] and Omar Vale did not.", "[PER 1] said so, but [PER 3] and [PER 2] did not."),
    ],
)
def test_an_alias_claims_no_more_than_the_document_shows(text, wanted):
    assert redact(text) == wanted


def test_the_court_may_be_any_court():
    rules = rulener.compile('import en rule court: ORG("Leeds Crown Court" | "Court" | "Norvik Steel" | "Norvik")')
    text = "Leeds Crown Court fined Norvik Steel. Norvik told the Court so."
    assert rulener.Redactor(rules).redact(text) == "[ORG 1] fined [ORG 2]. [ORG 2] told the [ORG 3] so."


def test_a_surname_in_another_document_may_be_anybodys():
    texts = ["Ms Brandt rang.", "Ada Brandt wrote.", "Ada M. Brandt and Ada K. Brandt left.", "Ms Brandt is back."]
    wanted = ["Ms [PER 1] rang.", "[PER 2] wrote.", "[PER 3] and [PER 4] left.", "Ms [PER 1] is back."]
    assert rulener.Redactor(engine("en")).redact_many(texts) == wanted


@pytest.mark.parametrize("size", [4, 200])
def test_a_word_spreads_in_proportion_to_its_finds(size):
    others = [f"Court sat on day {n}, and wrzesniok was late. The Court rose." for n in range(10 * size)]
    named = [f"Mr Court and Dr Wrzesniok spoke {n} times. Court left." for n in range(size // 4)]
    *_, other, own = rulener.Redactor(engine("en"), keep="ORG", style="label").redact_many(
        [*named, *others, others[0], named[0]]
    )
    assert other == "Court sat on day 0, and [PER] was late. The Court rose."
    assert own == "Mr [PER] and Dr [PER] spoke 0 times. [PER] left."


def test_an_unknown_name_that_is_mostly_typed_in_small_letters():
    texts = ["It was for Tavrin.", *(f"So tavrin has {n} of them." for n in range(3))]
    assert "avrin" not in " ".join(rulener.Redactor(engine("en")).redact_many(texts))


def test_without_a_dictionary_the_collection_shows_which_words_are_ordinary():
    texts = [f"Patienten kom in {n} gånger, och patienten mår bra." for n in range(20)]
    texts += ["Vi såg att Patienten sov hos Quervin.", "Quervin ringde."]
    redacted = rulener.Redactor(engine("xx"), style="label").redact_many(texts)
    assert redacted == [*texts[:20], "Vi såg att Patienten sov hos [NAME].", "[NAME] ringde."]


def test_keys_that_are_names(tmp_path):
    (path := tmp_path / "a.json").write_text(
        '{"users": {"young": 1, "tavlo": 2, "count": 2}, "scores": {"Wrzesniok": 1, "mark": 2}, "ward": {"lang": 1}}'
    )
    rulener.Redactor(engine("en")).redact_files(path, out := io.StringIO())
    assert re.findall(r'"(\w+)"', out.getvalue()) == ["users", "count", "scores", "ward", "lang"]


def test_aliases_last_from_call_to_call():
    redactor = rulener.Redactor(engine("en"))
    assert redactor.redact_many(["Ada M. Brandt rang.", "Omar Vale met Ada Brandt."]) == [
        "[PER 1] rang.",
        "[PER 2] met [PER 1].",
    ]
    assert redactor.redact("Anna Brandt asked OMAR VALE.") == "[PER 3] asked [PER 2]."


def test_styles_keep_the_lines():
    assert redact("We met Ada\nBrandt.", style="label") == "We met [PER]\n[PER]."
    assert redact("We met Ada\nBrandt.", style="mask") == "We met ███\n██████."


def test_keep():
    text = "Ada Brandt of Norvik Steel Ltd flew to Lisbon on 4 May 2031, to see Brandt Holdings Ltd."
    kept = "[PER 1] of Norvik Steel Ltd flew to Lisbon on 4 May 2031, to see [PER 1] Holdings Ltd."
    assert redact(text, keep="org, loc,DATE") == redact(text, keep=["ORG", "LOC", "DATE"]) == kept
    assert redact("Dr Ada Brandt is at a@example.org", keep=["PER"]) == "Dr Ada Brandt is at [EMAIL 1]"


def test_your_own_rules_and_vetoes():
    rules = 'import en rule ticket: TICKET(/QX-\\d/) veto product: _("Zentrix")'
    assert rulener.Redactor(rulener.compile(rules)).redact("QX-7 is in Zentrix.") == "[TICKET 1] is in Zentrix."


def test_a_rule_that_runs_too_long_quotes_nothing(monkeypatch):
    def fail(*_):
        place = rulener.errors.Place("my.rules", 1, 1)
        raise rulener.RuleError("stopped; rewrite it", place, quoting="stopped on 'Ada Brandt'; rewrite it")

    monkeypatch.setattr("rulener.redaction.fields.find_secrets", fail)
    with pytest.raises(rulener.RuleError, match="stopped; rewrite it"):
        redact("Ada Brandt")


def test_wrong_arguments():
    with pytest.raises(ValueError, match="alias, label, mask"):
        redact("", style="stars")
    with pytest.raises(TypeError, match="not NoneType"):
        redact(None)
