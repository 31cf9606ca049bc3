"""The optional pack en.measures."""

import csv
from pathlib import Path

import pytest

import rulener

UNITS = Path(__file__).parents[1] / "gazetteers/en/units.csv"

# The text, and after "=" the values amount, to, unit and seconds, with "-" for none. The entity is what stands in
# brackets, or else the whole text.
CASES = """
    500 MG = 500 - mg -
    .5mg = 0.5 - mg -
    ½ tsp = 0.5 - tsp -
    1 ½ cups = 1.5 - cup -
    1-1/2 inches = 1.5 - in -
    1 1 / 2 g = 1.5 - g -
    1/2-1 tablet = 0.5 1 tablet -
    three quarters of a mile = 0.75 - mi -
    a mile and a half = 1.5 - mi -
    1.5 million-gallon = 1500000 - gal -
    1,200-square-foot = 1200 - ft² -
    between [5 and 10 kg] = 5 10 kg -
    -5 to -2 °C = -5 -2 °C -
    20°C-25°C = 20 25 °C -
    ten degrees below zero = -10 - ° -
    98.6F = 98.6 - °F -
    5'11" = 71 - in -
    12 st 4 lb = 172 - lb -
    60 miles per hour = 60 - mph -
    100 kilometres an hour = 100 - km/h -
    5 mg/kg/day = 5 - mg/kg/day -
    [10 mg] per day = 10 - mg -
    5 Mb = 5 - Mbit -
    5 mb = 5 - MB -
    90 mm Hg = 90 - mmHg -
    5 ± 2 mg = 5 - mg -
    2 [500 mg] tablets = 500 - mg -
    [10 units] of insulin = 10 - U -
    she lost [25 pounds] = 25 - lb -
    5/325 mg = - - mg -
    3 x 10^8 m/s = - - m/s -
    several hundred miles = - - mi -
    3h = 3 - hours 10800
    half an hour = 0.5 - hours 1800
    a fortnight = 2 - weeks 1209600
    two or three days = 2 3 days 172800
    1h 30m = 90 - minutes 5400
    1 year and 6 months = 18 - months -
    1 year 1 month 21 days = - - - -
    5 business days = 5 - days -
    a few minutes = - - minutes -
"""


@pytest.fixture(scope="module")
def engine():
    return rulener.load("en.measures")


def measures(engine, text):
    return [entity for entity in engine.tag(text) if entity.label in ("QUANTITY", "DURATION")]


@pytest.mark.parametrize("case", [line.strip() for line in CASES.strip().splitlines()])
def test_values(engine, case):
    marked, _, wanted = case.partition(" = ")
    (entity,) = measures(engine, marked.replace("[", "").replace("]", ""))
    assert entity.text == marked.rpartition("[")[2].partition("]")[0]
    assert [str(entity.values.get(name, "-")) for name in ("amount", "to", "unit", "seconds")] == wanted.split()


@pytest.mark.parametrize(
    "text",
    [
        "5m people paid $5m",
        "It cost 25 pounds",
        "$3 a gallon, twice a day",
        "5 in 2019",
        "Take 1/2 in the morning",
        "Take 1. 5 mg",
        "a 5G mast by seat 12C",
        'They sang "Route 66" twice',
        "a 45-year-old in his 30s, in the 1950s",
        "a second chance, a bit later",
        "200 units were built",
        "Three Mile Island",
    ],
)
def test_what_is_no_measure(engine, text):
    assert measures(engine, text) == []


def test_every_spelling_gives_its_symbol(engine):
    with UNITS.open(encoding="utf-8") as file:
        wanted = {row["name"]: [row["unit"]] for row in csv.DictReader(file)}
    found = {name: [one.values["unit"] for one in measures(engine, f"about 7 {name}")] for name in wanted}
    assert {name: found[name] for name in wanted if found[name] != wanted[name]} == {}


def test_a_user_can_add_a_unit(tmp_path):
    (tmp_path / "more.csv").write_text("name,unit\nkWh,kWh\n")
    engine = rulener.compile('import en.measures list en.unit += "more.csv"', base=tmp_path)
    assert [entity.values for entity in engine.tag("2-3 kWh")] == [{"amount": 2, "to": 3, "unit": "kWh"}]
