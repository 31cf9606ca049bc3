"""Each kind of leak, in several of its forms. All words in «» must go, and all others must stay."""

import pytest

from tests.test_redaction import assert_hidden, redact

KINDS = {
    "chat": [
        "[10:06] <«tavlo»> it will not boot\n[10:07] <«wren»> «tavlo»: try the other disk",
        "10:06 < «tavlo»> it will not boot\n10:07 <@«wren_»> thanks «tavlo»",
        "<«tavlo»> it will not boot\n<«x_ray|away»> try it again\n<«tavlo»> «x_ray|away», it fails",
        "[10:06:11] «tavlo»: it will not boot\n[10:06:40] «wren»: try the other disk",
        "«12/03/2031», 10:06 - «tavlo»: see you there\n«12/03/2031», 10:07 - «Heron Teapot»: on my way",
        "[«12/03/2031», 10:06:11] «quenneth»: see you there",
        "10:06:11 From «tavlo quenneth» to Everyone: can you hear me",
        "«tavlo»  10:06 AM\nit will not boot\n«wren»  10:07 AM\ntry the other disk\n«tavlo»  10:09 AM\nit works",
        "«tavlo»: it will not boot\n«kettle»: try the other disk\n«tavlo»: it still fails\n«kettle»: then I give up",
        "[10:06]  * «tavlo» waves\n=== «wren» has joined\n=== «wren» is now known as «kettle_»",
        "[10:06] ERROR: the disk is full\n[10:07] info: all is well\n<div> some text\n10:30 Lunch: soup and bread",
    ],
    "transcript": [
        "Interviewer: Where were you?\n«Young»: I was at home.\nInterviewer: Alone?\n«Young»: With my dog.",
        "MR «HERON»: I have no questions.\nTHE WITNESS: Thank you.\n«BAKER»: Nor have I.\n«BAKER»: None at all.",
        "00:00:01.000 --> 00:00:04.000\n<v «wren tinker»>I was at home.",
        "Speaker 1 («Grace»): We start now.",
        "Q: Where were you?\nA: I was at home.\nQ: Were you alone?\nA: Yes I was.",
    ],
    "recipients": [
        "To: «Brandt», «Ada»; «Tinker», «Paul»; «Heron», «David»\n\nSee you.",
        "From: «Kettle», «Mary»\nSent: Monday\nTo: «Paul Tinker»; «David Heron»; «Kettle»\nCc: «Teapot», «J»; «mark»",
        "Cc: «TINKER», «PAUL»; «HERON», «DAVID»",
        "Present: «Tinker», «Heron», «Kettle» and «Teapot»",
        "To: «ada brandt», «paul tinker»; «david heron»",
        "To: All Staff\nSubject: Parking",
    ],
    "small letters": [
        "her brother «mark» rang, and dr. «tavrin» will call back",
        "My son «jack» is ill, and his friend «tavrin» too. My sister will come.",
        "I saw dr «heron» and mrs «kettle» today, but I miss home.",
        "Seen by nurse «hope» and officer «tavrin», with her son «will» and a friend. The nurse left.",
        "Her username is «ada_b77», and «omar.vale» wrote «omar».docx.",
        "Is that «Mauro renallo»? thank you «kevin smith», and «Peter» said so.",
        "Her husband, «bill», drove. Her mother has diabetes.",
        "Please tell «carol» that I left. I think «mark» said so. Thanks «tavrin».",
    ],
    "initials": [
        "Signed «T. WHEELER», clerk. Her cousin, «K.L.», agreed.",
        "The witness «A.B.C.» told «J.-P. M.» and Ms «A.» at 9 A.M. that she was O.K.",
        "Her daughter («KL») and Mr «B» came. It was checked by «R. KETTLE».",
        "He met «K.» at home, and «L.» said that vitamin K. was given for E. coli.",
        "Transcribed by: «kls»",
        "It is done.\n\n«dp»\n\nSee above.",
    ],
    "case numbers": [
        "(Application no. «2875/31»)",
        "See applications nos. «811/31», «812/31» and «12345/30». The blood pressure was 148/92 in 2019/20.",
        "Case No. «1:31-cv-0123», claim no «HQ31X», docket #«31-204» and file «AB/31/77» are open.",
        "Our ref «JB/sm/4471» is «CO/1234/2031», or «ECLI:NL:HR:2031:1234».",
        "In case «31 CV 1234», as in No. «31-4471», her daughter, «C.», was heard.",
        "Case «C-123/31» and case «31/204» were joined. In case 2 of the 300 fail, call.",
        "We opened complaint number «4471-31». Later, «4471-31» was closed.",
    ],
    "years of birth": [
        "She was born in «1931» and moved in 1950.",
        "He was born in «Leeds» in «1931». His wife (b. «1933») was born in «May 1933».",
        "He was born in «1931» and his wife in «1933». «Ada Brandt» («1931-2010») met a «1956»-born singer.",
        "Year of birth: «1931»\nYOB «1931»",
        "The applicants were born in «1957» and «1960» respectively.",
    ],
    "extensions": [
        "Ring extension «3-2918», ext. «204» or «x4471».",
        "Use extension «12», or ext. «88». Her national insurance number is «QQ 12 34 56 C».",
        "Ext: «4471», or bleep «2231». Knee extension was 120 degrees.",
    ],
    "coordinates": [
        "lat: «41.20377»\nlongitude = «-88.519»",
        "It is at «41.2037 N, 88.5194 W», or y: «41.20377», where x = 0.12345 and p is 0.0001, 0.0023.",
        "It is at «41°12'13\"N 88°31'10\"W», or «41.2037, -88.5194».",
    ],
    "mailboxes": [
        "Write to «{vtarn, tquill, lorvell}@example.org» with questions.",
        "Write to «tquill at example dot org» with questions.",
        "Use «[mark.young|t.quill]@cs.example.org» or «{ada,\nomar}@example.org».",
    ],
    "keys in a log": [
        'got {"surname": "«bishop»", "mrn": "«4821»", "address": "«the old mill»", "state": "open"}',
        "login failed for user=«river» surname=«bishop» code=7",
        "name: the name of a part\nIt is one of the parts.",
    ],
    "whole numbers with .0": ["patient id «48213.0» and «4111111111111111.0» weigh 1250.0 g, or 12.0 in all"],
    "no names": [
        "Ms «Whitlock» has Lewy body dementia, and a Foley catheter. «Tarn»'s catheter is out.",
        "THE LAW\nAttendees: none. We run Firefox on Debian, with a SATA disk. Segmental function is normal.",
        "Inter alia, she sued. Mutatis mutandis, so did he.",
        "Page 1 of 3\n\nSigned, «Helen Turner»\n\nPage 2",
        "A. Article 46\nHe relied on Article 8.",
        "Nondilated ventricle. No intracranial hemorrhage. Started on Flagyl for Clostridium difficile.",
    ],
}
WITHOUT_A_PACK = [
    "Urodzona «3 marca 1981» w «Gdańsku».",
    "Han föddes den «3 mars 1981», och «14. listopadu 2031» eller «3 de março de 1981» kom han hem.",
    "Ingresó el «14 de julio», wyszła «2 sierpnia», le «1er janvier 2031», «14 июля», «2031年3月3日».",
    "Sono nato nel «1956», e il sig. «rossi» conosce «И.И.» e «Marc».",
    "Efternamn: «Quervin»\nLängd: 153\nDatum: «2031-05-04»\nVikt: 80 kg\nBedömning: utan anmärkning",
    "Han låg inne från «2.3.» till «11.3.2031», eller «2.-11.3.2031».",
    "[10:06] <«tavlo»> den startar inte\n[10:07] <«wren»> «tavlo»: prova igen",
]


@pytest.mark.parametrize("marked", [text for texts in KINDS.values() for text in texts])
def test_english(marked):
    assert_hidden(marked, "en")


@pytest.mark.parametrize(
    "marked",
    [
        "Gestern fügte «Fritz Steinhaus» den Bericht ein.",
        "Dr. «M. Stein»     «J. Vogelsang»\nTel. «07531 8012345», Fax -«2346»",
        "Sie war im «Seniorenzentrum Quervin». Ein Seniorenzentrum ist gut.",
    ],
)
def test_a_language_whose_nouns_have_capitals(marked):
    assert_hidden(marked, "de")


def test_a_date_leaves_the_full_stop():
    assert redact("We met on 4 March. You are Head of People, as of 5 Apr. 2031.") == (
        "We met on [DATE 1]. You are Head of People, as of [DATE 2]."
    )


def test_signatures_side_by_side_are_two_people():
    assert redact("Dr. Yilmaz   M. Brandt") == "Dr. [PER 1]   [PER 2]"


@pytest.mark.parametrize("marked", WITHOUT_A_PACK)
def test_a_language_without_a_pack(marked):
    assert_hidden(marked, "xx")
