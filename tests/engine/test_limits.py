"""Rules and texts that would take without end are refused, or stay within bounds."""

import gc
import random

import pytest

import rulener
from rulener.cache import Cache
from rulener.inspection.warnings import find_warnings
from rulener.language import limits
from rulener.matching import regexes

DOUBLING = "".join(f"let m{n + 1} = m{n} m{n}\n" for n in range(60))
CHAIN = "".join(f"let m{n} = m{n + 1}\n" for n in range(500))
REFUSED = {
    "brackets": ("rule r: X(" + "(" * 100_000 + "Cap" + ")" * 100_001, "nest"),
    "negations": ("rule r: X([" + "!" * 5_000 + "Cap])", "nest"),
    "macros that double": (f"let m0 = Cap\n{DOUBLING}rule r: X(m60)", "steps"),
    "a chain of macros": (f"{CHAIN}let m500 = Cap\nrule r: X(m0)", "nest"),
    "a chain of lists": ("".join(f"list l{n} = @l{n + 1}\n" for n in range(500)) + 'list l500 = ["a"]', "nest"),
    "repeats that multiply": ("rule r: X(((Cap{64}){64}){64})", "steps"),
    "an expression whose repeats multiply": ("rule r: X(/((a{1000}){1000}){1000}/)", "steps"),
    "a nested expression": ("rule r: X(/" + "(" * 5_000 + "a" + ")" * 5_000 + "/)", "nest"),
    "an open expression": ("rule r: X(/" + "[a" * 20_000, "not closed"),
    "a long entry": ('list l = ["' + "a " * 600 + '"]', "longer than"),
}


@pytest.mark.parametrize(("source", "reason"), REFUSED.values(), ids=REFUSED)
def test_refused(source, reason):
    with pytest.raises(rulener.RuleError, match=reason):
        rulener.compile(source)


def test_lists_that_double_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "LIST_ENTRIES", 10_000)
    with pytest.raises(rulener.RuleError, match="entries in all"):
        rulener.compile('list l0 = ["a"]\n' + "".join(f"list l{n + 1} = @l{n}, @l{n}\n" for n in range(60)))


def test_an_import_cycle_is_named(tmp_path):
    (tmp_path / "a.rules").write_text('import "b.rules"')
    (tmp_path / "b.rules").write_text('\nimport "a.rules"')
    with pytest.raises(rulener.RuleError, match=r"a\.rules -> b\.rules -> a\.rules") as raised:
        rulener.load(tmp_path / "a.rules")
    assert raised.value.line == 2


@pytest.mark.parametrize("flags", ["", "t"])
def test_an_endless_expression_is_stopped(monkeypatch, flags):
    monkeypatch.setattr(regexes, "EXPRESSION_SECONDS", 0.05)
    engine = rulener.compile(f"rule fine: X(Cap)\nrule endless: X(/(a|aa)+(a|a?)+$c/{flags})")
    with pytest.raises(rulener.RuleError, match="rule 'endless' was stopped") as raised:
        engine.tag("a" * 60 + "b")
    assert raised.value.line == 2
    assert engine.tag("Orvel")


def test_rules_that_multiply_states_stay_within_the_budget():
    engine = rulener.compile('rule r: "zz" X(Any{30} Cap)')
    budget = engine.matcher.budget
    budget.most_bytes = 200_000
    words = random.Random(0).choices(["a", "A"], k=5_000)
    assert len(engine.tag(" ".join([*words, "zz", *words[:30], "A"]))) == 1
    assert 0 < len(budget.newer) < 2_000 and budget.spent < 210_000


def test_a_heap_of_combining_marks_is_one_token():
    text = "E" + "\u0301\u0323" * 100_000
    assert [entity.text for entity in rulener.compile("rule r: X(Cap)").tag(text)] == [text]


@pytest.mark.parametrize(
    ("expression", "warned"), [(r"\d+%", True), (r"Mr\.", True), ("a-b", False), (r"\d+%?", False)]
)
def test_an_expression_that_no_token_matches_gets_a_warning(expression, warned):
    engine = rulener.compile(f"rule r: X(/{expression}/)")
    assert [warning.kind for warning in find_warnings(engine.rules, engine.source)] == ["never matches"] * warned


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(is_on):
    gc.enable() if is_on else gc.disable()
    try:
        assert len(rulener.compile("rule r: X(Cap)").tag("Orva " * 30_000)) == 30_000
        with pytest.raises(rulener.RuleError):
            rulener.compile("rule")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


@pytest.mark.parametrize("expression", [r"https?:\/\/\S+", r"^http\S+?$", r"https(:|:\S+)"])
def test_a_run_of_ten_thousand_characters_is_one_token_of_a_match(expression):
    url = ("https://example.org/" + "a-b/c?" * 2_000)[:9_999] + "/"
    engine = rulener.compile(f'rule r: "see" URL(/{expression}/t) Any{{62}}')
    assert [entity.text for entity in engine.tag(f"see {url}" + " x" * 62)] == [url]


def test_a_long_run_starts_where_its_context_says():
    words = " ".join(["word"] * 200)
    engine = rulener.compile('rule r: "Subject" ":" SUBJECT(/[^.]+/t)')
    assert [entity.text for entity in engine.tag(f"{words} Subject: {words}. More")] == [words]


def test_a_token_of_too_many_pieces_has_no_seams():
    engine = rulener.compile('list drug = ["velotin"] pieces rule r: X(@drug)')
    assert [len(engine.tag("velotin" + "-a" * count)) for count in (31, 32, 100_000)] == [1, 0, 0]


def test_lists_that_no_rule_uses_do_not_keep_widening_the_features():
    def engine(count):
        lists = "".join(f'list names{number} = ["a"]\n' for number in range(count))
        return rulener.compile(f'{lists}rule r: X(@names0 @names{count - 1} "b")')

    few, many = engine(300), engine(900)
    assert few.matcher.features.width == many.matcher.features.width
    assert [entity.text for entity in many.tag("a a b")] == ["a a b"]


def test_a_full_cache_keeps_what_is_still_asked_for():
    computed = []
    cache = Cache(lambda key: computed.append(key) or key, limit=4)
    for number in range(1, 50):
        assert (cache["common"], cache[number]) == ("common", number)
    assert computed.count("common") == 1
    assert len(cache) + len(cache.generations.older) <= 8
