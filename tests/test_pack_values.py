"""The values of dates and amounts, and the functions behind them."""

from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest

import rulener

SHARED = Path(__file__).parents[1] / "rules/common/amounts.rules"
load = cache(rulener.load)

# The text, and after "=" its values in their order. The entity is what stands in brackets, or else the whole text.
EVERY_PACK = """
    2031-07-09T06:15:42.120+02:00 = 2031-07-09 06:15:42
    2031/7/9 = 2031-07-09
    25.12.2031 = 2031-12-25
    31/02/2031 =
    1999-00 = 1999 2000
    2031-06 = 2031-06
    9:00-17:30 = 09:00 17:30
    42 500 = 42500
    2'350.50 = 2350.5
    80k = 80000
    25EUR = 25 EUR
    40 usd = 40 USD
    USD100 = 100 USD
    €5-8m = 5000000 8000000 EUR
    -$5 = -5 $
    -4-6% = -4 6
    2½ = 2.5
"""
CASES = {
    "en": """
    one billion two million three thousand four hundred and five = 1002003405
    a hundred and one = 101
    half a dozen = 6
    3 million and a half = 3500000
    one hundred and three quarters = 100.75
    two point seventy-one million = 2710000
    minus five = -5
    1,250 = 1250
    1.250 = 1.25
    between [5 and 10 percent] = 5 10
    $500 to $2 million = 500 2000000 $
    thirteen dollars and forty-five cents = 13.45 dollars
    minus 5 euros and 20 cents = -5.2 EUR
    Rs 5 crore = 50000000 Rs
    RM2.5m = 2500000 MYR
    09-JUL-31 = XX31-07-09
    18 Dec 15 = XX15-12-18
    fourth of july nineteen ninety three = 1993-07-04
    June 8th-12th = XXXX-06-08 XXXX-06-12
    28 Dec 2030 - 3 Jan 2031 = 2030-12-28 2031-01-03
    29 February = XXXX-02-29
    29 February 2031 =
    05/05/2031 = 2031-05-05
    12am = 00:00
    12:30 pm = 12:30
    ten to midnight = 23:50
    a quarter past seven in the evening = 19:15
    2 at night = 02:00
    11-1pm = 11:00 13:00
    8 o'clock = 08:00 20:00
    in 3 days = 2031-04-03
    a month ago = 2031-02-28
    last Friday = 2031-03-28
    next Wed = 2031-04-09
    this coming Monday = 2031-04-07
    last Easter = 2030-04-21
    a few days ago =
    """,
    "nl": """
    vijfentwintighonderdenzevenenzeventig = 2577
    twee komma eenenzeventig = 2.71
    tweeënhalf miljoen = 2500000
    1.250 = 1250
    1,250 = 1.25
    min vijf procent = -5
    3 à 4 miljoen euro = 3000000 4000000 EUR
    € 12,- = 12 EUR
    vijf euro vijftig = 5.5 EUR
    04-12-2034 = 2034-12-04
    09-jul-2031 = 2031-07-09
    8-12 juni 2031 = 2031-06-08 2031-06-12
    tien voor half negen 's avonds = 20:20
    half een 's middags = 12:30
    van [9 tot 17 uur] = 09:00 17:00
    overmorgen = 2031-04-02
    afgelopen vrijdag = 2031-03-28
    """,
    "hu": """
    ezerkilencszáznyolcvannégy = 1984
    kétezer-ötszáz = 2500
    másfél millió euró = 1500000 EUR
    3 millió 200 ezer forint = 3200000 HUF
    5 millióval = 5000000
    mínusz öt = -5
    10-15%-kal = 10 15
    2031. III. 4. = 2031-03-04
    március 4-től 6-ig = XXXX-03-04 XXXX-03-06
    május elsején = XXXX-05-01
    reggel hétkor = 07:00
    háromnegyed ötkor = 04:45 16:45
    8 óra 30 perckor = 08:30
    jövő hét kedden = 2031-04-08
    3 nappal ezelőtt = 2031-03-28
    """,
    "tl": """
    isang libo't limang daan = 1500
    labing-isang = 11
    isa't kalahating milyon = 1500000
    apat na libong piso = 4000 PHP
    P5-M = 5000000 PHP
    10-15 porsiyento = 10 15
    04/12/2034 = 2034-12-04 2034-04-12
    ikalima ng Mayo = XXXX-05-05
    hunyo 8, 2031 = 2031-06-08
    Hunyo 8 hanggang 12 = XXXX-06-08 XXXX-06-12
    alas-12 ng tanghali = 12:00
    alas-8 hanggang alas-10 ng gabi = 20:00 22:00
    kamakalawa = 2031-03-29
    susunod na buwan = 2031-04
    """,
}


@pytest.mark.parametrize(
    ("pack", "case"),
    [
        (pack, line.strip())
        for pack, cases in CASES.items()
        for line in (EVERY_PACK + cases).splitlines()
        if line.strip()
    ],
)
def test_values(pack, case):
    marked, _, wanted = case.partition(" =")
    span = marked.rpartition("[")[2].removesuffix("]")
    found = load(f"{pack}.relative").tag(marked.replace("[", "").replace("]", ""), today="2031-03-31")
    assert [(entity.text, list(map(str, entity.values.values()))) for entity in found] == [(span, wanted.split())]


def test_four_plain_lists_are_enough_for_a_new_pack(tmp_path):
    lists = (
        'list number_word = ["sju"] list scale_word = ["miljoner"] list currency = ["kronor"] list percent_word = []'
    )
    rules = f'import "{SHARED.as_posix()}" {lists}'
    found = rulener.compile(rules).tag("sju miljoner kronor, 5 miljoner, 12,5 kronor, 1,250")
    assert [(entity.label, entity.values) for entity in found] == [
        ("MONEY", {"currency": "kronor"}),
        ("NUMBER", {}),
        ("MONEY", {"amount": Decimal("12.5"), "currency": "kronor"}),
        ("NUMBER", {}),
    ]
    (tmp_path / "mark.csv").write_text('name,role\n",",decimal mark\n')
    (entity,) = rulener.compile(rules + ' list numeral += "mark.csv"', base=tmp_path).tag("1,250")
    assert entity.values == {"amount": Decimal("1.25")}


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ('amount("two hundred", @words)', 200),
        ('amount("umpteen hundred", @words)', None),
        ('amount("two hundred two hundred", @words)', None),
        ('cell("two", "number", @words)', 2),
        ('digits("4.12.2031", 2)', "12"),
        ('digits("4.12.2031", 4)', None),
        ("date(2031, 13)", None),
        ('date("", 2, 29)', "XXXX-02-29"),
        ('time("25:00")', None),
        ('add_to_date("2031-01-31", 1, "months")', "2031-02-28"),
        ('add_to_date("2031-01-31", 0.5, "years")', None),
        ("nth_weekday(2031, 2, 1, 5)", None),
    ],
)
def test_functions(expression, wanted):
    words = [{"name": "two", "number": 2}, {"name": "hundred", "factor": 100}]
    (entity,) = rulener.compile(f"list words = given rule r: X(Any; v = {expression})", lists={"words": words}).tag("x")
    assert entity.values.get("v") == wanted


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("amount(text, text)", "is a list"),
        ("lower(@words)", "takes no list"),
        ("amount(text, @word)", "did you mean '@words'"),
    ],
)
def test_a_list_in_the_wrong_place_is_an_error_at_load(expression, message):
    with pytest.raises(rulener.RuleError, match=message):
        rulener.compile(f'list words = ["two"] rule r: X(Any; v = {expression})')
