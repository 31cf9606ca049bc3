import random
from pathlib import Path

import pytest

import rulener
from rulener.inspection.explain import Explanation
from rulener.inspection.near_misses import near_misses
from rulener.inspection.writing import written

EXPLAIN = ("explain", "-r", "my.rules")


def test_tokens_lists_evidence_and_losers(cli):
    assert cli(*EXPLAIN, "Bank van Gent-voorzitter Smit. Smit!").lines == [
        "Tokens (a sentence to a line)",
        "Bank · van · Gent · - · voorzitter · Smit · .",
        "Smit · !",
        "",
        "List hits",
        "Gent @town",
        "Smit @surname",
        "",
        "Entities",
        "[Bank van Gent](ORG) 0-13",
        "rule bank (my.rules:11), phase context",
        "children [Gent](LOC)",
        "[Smit](PER) 25-29",
        "rule chairman (my.rules:10), phase context",
        "matched voorzitter [Smit]",
        'parts last "Smit"',
        "[Smit](PER) 31-35",
        "rule surname_again (my.rules:14), phase memory",
        'entry "Smit" in @surname',
        "antecedent [Smit](PER) at 25-29",
        "",
        "Candidates that lost",
        "[Gent](LOC) town (my.rules:7), phase main",
        "replaced in phase context by [Bank van Gent](ORG) from bank",
    ]


@pytest.mark.parametrize(
    ("rules", "loss"),
    [
        (
            'rule a priority 2: X("a") rule b: Y("a b")',
            "lost to [a](X) from a, which has a higher priority (2 against 0)",
        ),
        ('rule a: X("a") rule b: Y("a b")', "lost to [a b](Y) from b, which is longer"),
        ('rule a: X("b c") rule b: Y("a b")', "lost to [a b](Y) from b, which starts further left"),
        ('rule a: X("a") rule b: Y("a")', "lost to [a](X) from a, which is the earlier rule"),
        ('rule a: X("a") veto no: _("a b")', "vetoed by no"),
        ('rule a: X("a b") phase two rule b priority 1: Y("b c")', "covers only part of [a b](X) from a"),
    ],
)
def test_why_a_candidate_lost(cli, rules, loss):
    Path("my.rules").write_text(rules)
    assert cli(*EXPLAIN, stdin="a b c").lines[-1] == loss


@pytest.mark.parametrize(
    ("pattern", "text", "reason"),
    [
        ('"baas" X(Cap+)', "de chef Jo Smit", 'at "chef": expected "baas"'),
        ('"baas" X(Cap+)', "Jo Smit", 'needs "baas" before "Jo"'),
        ('X(Cap+) "zegt"', "Jo Smit", 'needs "zegt" after "Smit"'),
        ('X(Cap+) "zegt" "niets"', "Jo Smit zegt veel", 'at "veel": expected "niets"'),
        ("X(@name)", "Jo Smit", 'at "Jo Smit": not in @name'),
        ("X(Cap [Cap & !@name])", "Jo Smit", 'at "Smit": expected [Cap & !@name], and !@name fails'),
        ('X("Jo")', "Jo Smit", 'the label ends before "Smit"'),
        ("X(Cap Cap Number)", "Jo Smit", "needs Number next, inside the label"),
        ("^ X(Cap Cap)", "de Jo Smit", '^ does not hold between "de" and "Jo"'),
        ('(?<! "de") X(Cap Cap)', "de Jo Smit", '(?<! "de") does not hold between "de" and "Jo"'),
        ("X(Cap Cap) Any", "Jo Smit. Ja", 'at ".", which ends a sentence: expected Any'),
        ("X(Cap+)", "Jo Smit Jr", "fits, but a rule takes its longest match, and that marks [Jo Smit Jr](X)"),
    ],
)
def test_why_says_at_which_token_a_rule_failed(cli, pattern, text, reason):
    Path("my.rules").write_text(f'list name = ["Smit"] rule a: {pattern}')
    assert cli(*EXPLAIN, text, "--why", "Jo Smit").lines[-2:] == ["X a (my.rules:1), phase main", reason]


def test_why_puts_the_nearest_rule_first(cli):
    lines = cli(*EXPLAIN, "De voorzitter smit zwijgt.", "--why", "smit", "--nearest", "1").lines
    assert lines[-3:] == ["Nearest rules", "PER chairman (my.rules:10), phase context", 'at "smit": expected Cap']


def test_why_points_at_a_word_that_the_rule_has_no_place_for(cli):
    lines = cli(*EXPLAIN, "Luc de Winter", "--why", "Luc de Winter", "--nearest", "1").lines
    assert lines[-2:] == ["PER full_name (my.rules:5), phase main", 'at "de": expected Cap']


def test_why_names_the_entity_in_the_way(cli):
    lines = cli(*EXPLAIN, "voorzitter Gent", "--why", "Gent", "--label", "per").lines
    assert "Found instead" in lines
    assert 'at "Gent": already in [Gent](LOC) from town, whose priority is not lower' in lines


def test_why_of_what_was_found_is_absent_or_is_part_of_a_token(cli):
    assert "It was found" in cli(*EXPLAIN, "Gentse Gent", "--why", "Gent").lines
    assert "'Luik' is not in the text" in cli(*EXPLAIN, "Gent", "--why", "Luik").err
    assert 'whole tokens here, so what follows is about "Gent-Zuid"' in cli(*EXPLAIN, "Gent-Zuid", "--why", "Gent").out


def test_explanations_agree_with_the_engine():
    choose = random.Random(3).choice
    items = ['"a"', '"a b"', "Cap", "Lower?", "Any+", "@l", "[Word & !@l]", '(?! "b")', "(?<= Cap)", '("a" | Cap Cap)']
    checked = 0
    for _ in range(60):
        a, b, c, d = (choose(items) for _ in range(4))
        engine = rulener.compile(f'list l = ["b", "C a"] rule r: {a} X({b} {c}) {d}')
        text = " ".join(choose("abC") for _ in range(8))
        explanation = Explanation(engine, text)
        assert [explanation.candidate_of(entity).rule.name for entity in engine.tag(text)] == ["r"] * len(
            engine.tag(text)
        )
        candidates, explanation.candidates = explanation.candidates, []
        for candidate in candidates:  # Asked about a span that it did mark, the rule has no failing test.
            (miss,) = near_misses(explanation, candidate.first, candidate.after)
            assert miss.reasons[0].startswith("fits")
            checked += 1
    assert checked > 20


def test_a_pattern_is_written_as_it_was_read():
    pattern = '^ (?<! "a"i | /b/t) X(p:(Cap | @l Number){2,} [!(Cap & pos=N) | @l]?) ... ~ Any{2} $'
    engine = rulener.compile(f'list l = ["a"] rule r: {pattern}')
    assert written(engine.rules.rules["r"].pattern, {}) == pattern


@pytest.mark.parametrize(
    ("rules", "text", "name", "reason"),
    [
        (r'rule r: X(Number "-" Number)', "41-207-9", "41-207", 'would stop inside a token, between "207" and "-"'),
        (r'rule r: X(Number "-" Cap)', "41-207", "41-207", 'at "207": expected Cap'),
        (r'rule r: X(Upper) rule s: Y("-" Word)', "co-owner", "co-owner", 'at "co-owner": expected Upper'),
        ("rule r: LineStart X(Cap)", "so Ada", "Ada", 'LineStart does not hold between "so" and "Ada"'),
        (r"rule r: X([/A.+/ & Upper])", "Ada", "Ada", "and Upper fails"),
    ],
)
def test_why_a_span_with_seams_or_lines_was_missed(rules, text, name, reason):
    explanation = Explanation(rulener.compile(rules), text)
    run = explanation.document.tokens_at(text.index(name), text.index(name) + len(name))
    (miss,) = [miss for miss in near_misses(explanation, *run) if miss.rule.name == "r"]
    assert reason in miss.reasons[0]


def test_a_typo_is_a_reason_for_losing():
    rules = 'list a = ["Marlena"] fuzzy list b = ["Marlene"] rule a: TOWN(@a) rule b: PER(@b)'
    losses = [outcome.loss for outcome in Explanation(rulener.compile(rules), "Marlene").candidates]
    assert losses == [None, "lost to [Marlene](PER) from b, which is spelt without a typo"]


CUES = """list surname = ["Merkel"] list title = ["Dr"] list towns = ["Malmö", "Rotterdam"] list spare = ["Oslo"]
list plain = ["Hope"] rule titled: @title PER(@surname) rule town: LOC(@towns) rule firm: ORG([Cap & !@plain]) "Ltd"
rule bank: ORG("Bank of" Cap) veto game: LOC("Rotterdam") "United" rule price: MONEY(Number "euro")"""


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (
            "We saw Merkel.",
            "Merkel",
            'It is on @surname, but that list needs a cue: a word of @title ("Dr" …) before it.',
        ),
        ("Dr merkel", "merkel", 'It has no capital: written "Merkel", it would be PER. The option `ignore case` on'),
        ("in ROTTERDAM", "ROTTERDAM", 'It is all in capitals: written "Rotterdam", it would be LOC.'),
        ("in Malmo", "Malmo", 'Its accents differ: written "Malmö", it would be LOC. The option `ignore accents`'),
        ("in Roterdam", "Roterdam", 'It may have a typo: written "Rotterdam", it would be LOC. The option `fuzzy`'),
        ("in Oslo", "Oslo", "It is on @spare, but no rule uses that list."),
        ("in Quentix", "Quentix", 'The rule `firm` would mark it as ORG, but needs "Ltd" after it.'),
        ("Hope Ltd", "Hope", "It is on @plain, whose words the rule `firm` leaves out."),
        ("in utrecht", "utrecht", "It is not on your list @towns."),
        ("Bank of ghana", "Bank of ghana", 'Its capitals differ: written "Bank of Ghana", it would be ORG.'),
        ("Bank of 1900", "Bank of 1900", 'The rule `bank` nearly fits, but expects Cap where "1900" stands.'),
        ("Bank of Ghana", "Ghana", "It is part of [Bank of Ghana](ORG) from bank, and entities never overlap."),
        (
            "Rotterdam United",
            "Rotterdam",
            "The rule `town` matches it as LOC, but that match is dropped: vetoed by game.",
        ),
    ],
)
def test_why_leads_with_the_likeliest_cause(cli, text, name, cause):
    Path("my.rules").write_text(CUES, "utf-8")
    lines = cli(*EXPLAIN, text, "--why", name).lines
    assert lines[2] == "Why it was missed" and lines[3].startswith(cause)


def test_a_packs_rules_for_dates_and_amounts_are_not_near_a_word():
    explanation = Explanation(rulener.load("en"), "It was in zorblat that we paid.")
    labels = {miss.label for miss in near_misses(explanation, *explanation.document.tokens_at(10, 17))[:5]}
    assert labels and labels <= {"PER", "ORG", "LOC", "MISC"}


def test_looking_back_added_values_and_macros_with_parameters(cli):
    Path("my.rules").write_text("""let twice(it) = it it
        rule heading: SECTION(Upper) ":"
        phase findings
        rule problem: PROBLEM("fever"; section = previous(SECTION))
        rule cite: CITE(twice(Number); year = number(y)) "(" y:Number ")"
        phase denials
        rule denied: "no" _(<_>; negated = true)""")
    lines = cli(*EXPLAIN, "PLAN: no fever 1 2 (1999)").lines
    assert "previous [PLAN](SECTION) at 0-4" in lines and "values year = 1999" in lines
    assert "added negated = true, by denied (my.rules:7), phase denials" in lines
    assert 'at "x": expected Number' in cli(*EXPLAIN, "1 2 (x)", "--why", "1 2").lines
    macro = rulener.compile('let twice(it) = it it let more(a) = twice(a | "b")+ rule r: X(more(Cap))').rules.macros
    assert written(macro["more"].pattern, {}) == '((a | "b") (a | "b"))+'
