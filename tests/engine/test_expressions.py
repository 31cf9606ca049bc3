"""Values and conditions: what they come to, and which mistakes are refused."""

import decimal
import json
import pickle
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulener

seeded = settings(derandomize=True, deadline=None, database=None)


def value(expression, text="x", **options):
    (entity,) = rulener.compile(f'rule r: X(/.+/t absent:"?"?; v = {expression})', **options).tag(text)[:1]
    return entity.values.get("v")


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("0.1 + 0.2", Decimal("0.3")),
        ("1 + 2 * 3 - -4 / 8", Decimal("7.5")),
        ("2.50 * 4", 10),
        ("1 / 3", Decimal("0." + "3" * 28)),
        (f"{'7' * 60} / 7", int("1" * 60)),
        (f"{'9' * 60} * {'9' * 60}", None),
        ("1 / 0", None),
        ("0 / 0", None),
        ('"a" + text', "ax"),
        ("text * 3", None),
        ("text < 3", None),
        ("1 < 2 <= 2", True),
        ("1 < 3 < 2", False),
        ("absent != 1", None),
        ("absent or 1", 1),
        ("0 or 1", 0),
        ("false or 1", 1),
        ('1 > 2 and "a" or "b"', "b"),
        ("absent and true", None),
        ("not absent", True),
        ("not number(text) > 1", None),
        ("length(absent)", None),
        ('digits("a٤-2")', "42"),
        ('length(digits("a"))', 0),
        ('upper("ß") + lower("É")', "SSé"),
        ("length(0.0000001)", 9),
        ("today", None),
        ('valid("iban", "GB82 WEST 1234 5698 7654 32")', True),
        ('valid("luhn", "4111 1111-1111 1111")', True),
        ('valid("nl.bsn", "111222334")', False),
        ('valid("in.pan", "ACUPA7085R")', True),
        ("valid(text, text)", None),
    ],
)
def test_values(expression, wanted):
    assert repr(value(expression)) == repr(wanted)


@pytest.mark.parametrize(
    ("text", "mark", "wanted"),
    [
        ("1,200.50", ".", Decimal("1200.5")),
        ("1.200,50", ",", Decimal("1200.5")),
        ("42\u202f500", ",", 42500),
        ("1’000’000", ".", 1000000),
        ("12,34,567", ".", 1234567),
        ("−.5", ".", Decimal("-0.5")),
        ("١٢", ".", 12),
        ("－０．５", ".", Decimal("-0.5")),
        ("007", ".", 7),
        ("1E-06", ".", Decimal("0.000001")),
        *[(text, ".", None) for text in ("1,5", "0,125", "1.2.3", "1,200 300", "9:45", "-", "NaN", "1_0", "²")],
        *[(text, ".", None) for text in ("1e999", "9" * 101, "9" * 9000)],
    ],
    ids=lambda one: str(one)[:12],
)
def test_numbers(text, mark, wanted):
    assert repr(value(f'number("{text}", "{mark}")')) == repr(wanted)


@settings(seeded, max_examples=60)
@given(st.integers(0, 2**32).map(Random))
def test_arithmetic_is_that_of_fractions(random):
    def expression(depth):
        if not depth or random.random() < 0.2:
            return f"F('{random.randrange(-999, 999) / 100}')"
        divided = f"{expression(depth - 1)} / F('{random.choice([2, 5, 8, 0.4])}')"
        both = f"{expression(depth - 1)} {random.choice('+-*')} {expression(depth - 1)}"
        return random.choice([divided, both, f"({both})", f"-({both})"])

    source = expression(4)
    with decimal.localcontext(prec=2):
        got = value(source.replace("F('", "").replace("')", ""))
    assert Fraction(got) == eval(source, {"F": Fraction})


def test_nothing_grows_without_bound():
    doubling = ", ".join(f"t{n + 1} = t{n} + t{n}, n{n + 1} = n{n} * n{n}, s{n + 1} = s{n} * s{n}" for n in range(99))
    (entity,) = rulener.compile(f"rule r: X(Any; t0 = text, n0 = 9, s0 = 0.3, {doubling})").tag("x")
    assert 20 < len(entity.values) < 40
    assert max(len(str(one)) for one in entity.values.values()) <= 10_000


def test_values_pass_through_many_phases():
    phases = "".join(f"phase p{n} rule r{n}: L{n + 1}(a:<L{n}>; n = a.n + a.n - a.n + 1)\n" for n in range(300))
    assert rulener.compile(f"rule r: L0(Any; n = 0)\n{phases}").tag("x")[0].values == {"n": 300}


def test_columns_by_their_titles(tmp_path):
    (tmp_path / "u.csv").write_text("Unit;Unit price;note\nMg;7;\nmg;2;light\n")
    rules = 'list u = "u.csv" column "unit" ignore case\nrule r: X(u:@u; p = u.unit_price, n = u.note, u = u.Unit)'
    found = rulener.compile(rules, tmp_path).tag("mg Mg MG")
    assert [e.values for e in found] == [{"p": "2", "n": "light", "u": "mg"}, *[{"p": "7", "u": "Mg"}] * 2]


def test_the_programs_functions_and_lists():
    functions = {"half": lambda n: n / 2, "boom": lambda: 1 / 0, "day": lambda: date(2031, 3, 1), "lower": str.title}
    assert [value(call, functions=functions) for call in ("half(1)", "boom()", "day()", "lower(text)")] == [
        Decimal("0.5"),
        None,
        "2031-03-01",
        "X",
    ]
    engine = rulener.compile("list u = given rule r: X(u:@u; v = u.g * 3)", lists={"u": [{"name": "a", "g": 0.1}]})
    assert engine.tag("a")[0].values == {"v": Decimal("0.3")}
    engine = pickle.loads(pickle.dumps(rulener.compile("rule r: X(Any; v = f(text))", functions={"f": str.title})))
    assert engine.tag("ab")[0].values == {"v": "Ab"}


@pytest.mark.parametrize(
    ("kind", "plain"), [("bool_", True), ("float32", Decimal("0.1")), ("int8", 3), ("str_", "a")], ids=str
)
def test_a_function_may_return_the_scalars_of_numpy(kind, plain):
    result = value("f(1)", functions={"f": lambda _: getattr(pytest.importorskip("numpy"), kind)(plain)})
    assert (result, type(result)) == (plain, type(plain))


def test_to_dict_can_be_written_as_json():
    rules = 'rule n: N(Number; v = number(text)) phase p rule m: M(<N> "m") rule f: n:<N> -> F(v = n.v)'
    found = rulener.compile(rules).tag("4.2 m")
    entity, fact = json.loads(json.dumps([found[0].to_dict(), found.facts[0].to_dict()]))
    assert entity["children"][0]["values"] == fact["values"] == {"v": 4.2}
    assert found[0].to_dict(exact=True)["children"][0]["values"] == {"v": Decimal("4.2")}


def test_today():
    engine = rulener.compile("rule r: X(Any; day = today)")
    for day in (date(2031, 3, 1), datetime(2031, 3, 1, 9), "2031-03-01"):
        assert next(engine.tag_many(["x"], today=day))[0].values == {"day": "2031-03-01"}
    with pytest.raises(ValueError, match="today= takes"):
        engine.tag("x", today="1 March")


def test_entities_that_are_passed_in_keep_their_values():
    first = rulener.compile("rule r: N(Number; n = number(text))").tag("1 2")
    second = rulener.compile("rule r: N(a:<N>; twice = a.n * 2)", given_labels=["N"]).tag("1 2", entities=first)
    assert [e.values for e in second] == [{"n": 1, "twice": 2}, {"n": 2, "twice": 4}]
    assert first[0].values == {"n": 1}


def test_several_rule_sets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.rules").write_text("rule a: TICKET(/QX-\\d+/)")
    for names in (["en", "a.rules"], (tmp_path / "a.rules", "en")):
        engine = pickle.loads(pickle.dumps(rulener.load(names)))
        assert [e.label for e in engine.tag("QX-7 is about Lisbon.")] == ["TICKET", "LOC"]
    with pytest.raises(rulener.RulenerError, match="at least one"):
        rulener.load([])


def test_what_is_not_used_is_not_loaded():
    code = "import rulener, sys; rulener.compile('rule r: X(Any; v = lower(text))'); print('stdnum' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("rule r: X(n:Any; v = ▸m)", "unknown name 'm'"),
        ("rule r: X(Any; a = ▸b, b = 1)", "unknown name 'b'"),
        ("rule r: X(Any; a = 1, ▸a = 2)", "set twice"),
        ("rule r: X(Any; v = ▸lowr(text))", "did you mean 'lower'"),
        ("rule r: X(Any; v = ▸lower(text, 1))", "lower(text) cannot take 2 arguments"),
        ('rule r: X(Any; v = ▸number(text, ";"))', "decimal mark"),
        ('rule r: X(Any; if ▸valid("lunh", text))', "did you mean 'luhn'"),
        ('rule r: X(Any; if ▸valid("util", text))', "no check called"),
        ('rule r: X(Any; if ▸valid("..os", text))', "no check called"),
        ("rule r: X(n:Any; v = n.▸size)", "no list and no <LABEL>"),
        ('list l = ["a"] rule r: X(n:@l; v = n.▸nme)', "did you mean 'name'"),
        ("rule r: X(Any; v = 1 ▸w = 2)", "expected an operator"),
        ("rule r: X(Any; if text ▸= 1)", "'==' compares"),
        ("rule r: X(Any; v = ▸True)", "small letters"),
        ("rule r: X(Any; v = 2 *▸* 9)", "expected a number"),
        ("rule r: X(Any;▸)", "expected a value"),
        ("rule r: X((Any▸; v = 1))", "end of a label"),
        (f"rule r: X(Any; v = ▸{'9' * 101})", "at most 100 digits"),
        (f"rule r: X(Any; ▸v = {'-' * 900}1)", "nests more than"),
        (f"rule r: X(Any;▸ v = {'(' * 30_000}1{')' * 30_000})", "more than 20,000 characters"),
        ("rule r: ▸X(Any) -> Y", "no label in its pattern"),
        ("veto r: X(Any) ▸-> Y", "end of a rule"),
        ("rule r: Any -> F phase p rule s: X(▸<F>)", "makes F"),
        ("import en without ▸gues", "did you mean 'guess'"),
        ('example "a" today ▸"2031-02-30"', "no day"),
        ('example "a" -> X(▸v = 1 + 1)', "plain values"),
    ],
    ids=lambda one: one[:40],
)
def test_mistakes(source, reason):
    with pytest.raises(rulener.RuleError) as raised:
        rulener.compile(source.replace("▸", ""))
    assert any(reason in one.reason and one.column == source.index("▸") + 1 for one in raised.value.errors)


OPERANDS = ["n", "text", "today", "true", "1", "0", ".5", '"a"', "number(n)", "u.name", 'valid("iban", n)', "(1 / 3)"]
OPERATORS = ["+", "-", "*", "/", "<", "==", "and", "or", "and not", "* -"]
NOISE = [*'();,."#\n/=!\ud800', "->", "if", "rule", "phase", "X", "lower("]


@settings(seeded, max_examples=300)
@given(st.integers(0, 2**32).map(Random))
def test_any_expression_is_refused_at_load_or_never_raises(random):
    words = [random.choice(OPERANDS)]
    for _ in range(random.randrange(5)):
        words += [random.choice(OPERATORS), random.choice(OPERANDS)]
    noise = random.choices(NOISE, k=random.choice([0, 0, 1, 2]))
    for piece in noise:
        words.insert(random.randint(0, len(words)), piece)
    rule = random.choice(["X(n:Any u:@l?; v = {0})", "X(n:Any u:@l?; if {0})", "n:Any u:@l? -> X(v = {0}, if v)"])
    try:
        engine = rulener.compile(f'list l = ["a"] rule r: {rule.format(" ".join(words))}')
    except rulener.RuleError as error:
        assert noise and all(str(one).endswith("^") or not one.place.source for one in error.errors)
    else:
        found = engine.tag("0 a 12.5 b", today="2031-03-01")
        assert {type(v) for one in (*found, *found.facts) for v in one.values.values()} <= {str, bool, int, Decimal}
