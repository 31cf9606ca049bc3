"""The fast engine against the naive one, and what must hold for any text and any rule file."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from random import Random

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import rulener
from rulener.matching.gazetteer.fuzzy import TypoIndex
from tests.engine import naive, naive_text, random_rules

seeded = settings(derandomize=True, deadline=None, database=None)
randoms = st.integers(0, 2**32).map(Random)
AWKWARD = "aAéÉ1 \n\r\t.,-'’\"(\u0301\u00ad\u200b\ufeff\u00a0\u2011İßǅ\u1100\u1161\u212b\ud800\0ﬁ东ı"
any_text = st.text(st.characters() | st.sampled_from(AWKWARD), max_size=40)

EVERYTHING = r"""
list ends = ["a", "-a", "a>é"]
list words = ["aA", "é a", "ß-1", "aaAaaa"] ignore case ignore accents fuzzy suffixes @ends prefixes any
list known = seen X partial, seen X.last ignore case fuzzy suffixes @ends
rule listed: W(@words)
rule capitals: X(Cap* last:Cap)
rule text: T(/\W+1/t)
phase later
rule again priority 1: Y(@known) | ^ Z(Any) | Z([!Word]+) $
"""
INSIDE_TOKENS = """
list piece = ["a", "A", "é", "1", "fi", "-", "'"] pieces
list known = seen X pieces
rule piece: X(@piece)
rule run: LineStart Y(Any ("-" Any)+)
phase later
rule again priority 1: Z(@known <_>?) | Z(Any "a") LineEnd
"""


def summary(entities):
    def row(e, last):
        return e.start, e.end, e.label, e.rule, e.parts, e.values, last

    facts = [row(fact, {name: e.text for name, e in fact.arguments.items()}) for fact in entities.facts]
    return [row(e, [child.text for child in e.children]) for e in entities], sorted(facts, key=lambda fact: fact[:4])


@pytest.mark.parametrize("seed", range(150))
def test_agrees_with_the_naive_matcher(seed):
    random = Random(seed)
    engine = rulener.compile(random_rules.rules(random))
    for _ in range(4):
        text = random_rules.text(random, 9)
        assert summary(engine.tag(text)) == naive.tag(engine.rules, text)


@pytest.mark.parametrize("seed", range(40))
def test_a_call_of_a_macro_matches_as_its_body_written_out(seed):
    called, written_out = (rulener.compile(random_rules.rules(Random(seed), calls)) for calls in (True, False))
    text = random_rules.text(Random(seed), 40)
    assert summary(called.tag(text)) == summary(written_out.tag(text))


@settings(seeded, max_examples=30)
@given(randoms)
def test_results_do_not_depend_on_caches(random):
    source = random_rules.rules(random)
    roomy, cramped = rulener.compile(source), rulener.compile(source)
    cramped.matcher.lexicon.alphabet.budget.most_bytes = 20_000
    cramped.matcher.lexicon.generations.limit = 3
    for _ in range(5):
        text = random_rules.text(random, 40)
        assert [e.to_dict() for e in cramped.tag(text)] == [e.to_dict() for e in roomy.tag(text)]


@pytest.fixture(scope="module")
def everything():
    return rulener.compile(EVERYTHING)


@settings(seeded, max_examples=600)
@given(text=any_text)
def test_offsets_hold_on_any_text(everything, text):
    entities = everything.tag(text)
    assert all(entity.text and text[entity.start : entity.end] == entity.text for entity in entities)
    assert all(left.end <= right.start for left, right in pairwise(entities))
    assert all(part in entity.text for entity in entities for part in entity.parts.values())
    assert [e.to_dict() for e in pickle.loads(pickle.dumps(entities))] == [e.to_dict() for e in entities]


@pytest.fixture(scope="module")
def tokens():
    return rulener.compile('rule token: T([Any | "." | "\\"" | "\'"])')


@settings(seeded, max_examples=600)
@given(text=st.text(st.sampled_from(AWKWARD), max_size=30))
def test_tokens_are_those_of_the_naive_tokeniser(tokens, text):
    want = [(token.start, token.end) for paragraph in naive_text.tokenise(text) for token in paragraph]
    assert [(entity.start, entity.end) for entity in tokens.tag(text)] == want


@settings(seeded, max_examples=60)
@given(randoms)
def test_the_typo_index_has_the_words_one_edit_away(random):
    first = "".join(random.choices("abcA1", k=random.randint(1, 13)))
    words = {first}
    for _ in range(20):
        at = random.randrange(len(first))
        words.add(first[:at] + random.choice(["", "a", "A", "1", "bc"]) + first[at + random.randrange(2) :] or first)
        words.add(first[:at] + first[at : at + 2][::-1] + first[at + 2 :])
    words = sorted(words)
    typos = TypoIndex()
    typos.add(words)
    for word in words:
        assert sorted(typos.of(word)) == sorted(other for other in words if naive_text.is_one_edit(word, other))


PIECES = [
    *'()[]{}|&!?*+^$~:,=/"\\@<>#_.\n 0',
    "...",
    "(?<=",
    "rule",
    "list",
    "let",
    "import",
    "phase",
    "seen",
    *";-,",
    "->",
    "if",
    "without",
    "X",
    "\ud800",
]


@settings(seeded, max_examples=400)
@given(randoms, st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=4))
def test_damaged_rules_load_or_raise_rule_error(random, pieces):
    source = random_rules.rules(random)
    for piece in pieces:
        at = random.randrange(len(source))
        source = source[:at] + piece + source[at + random.randrange(4) :]
    try:
        engine = rulener.compile(source)
    except rulener.RuleError as error:
        assert all(one.line >= 1 and one.column >= 1 and str(one) for one in error.errors)
    else:
        assert engine.tag("") == []


EXPRESSION_ITEMS = ["a", "b", "aab", "aba", ".", ".", "[ab]", "(a|ba)", "(?:b.|A)", "(?>a+)", r"a\B", "(?!ab)", "(?=a)"]
EXPRESSION_ITEMS += ["(?<!a).", "(?<=b|A)a"]
REPEATS = ["", "", "", "?", "*", "+", "+?", "++", "{2}", "{1,2}"]
SHORT_WORDS = ["".join(letters) for size in range(1, 6) for letters in product("abA", repeat=size)]


@settings(seeded, max_examples=200)
@given(randoms)
def test_no_shortcut_loses_a_match_of_an_expression(random):
    source = "".join(random.choice(EXPRESSION_ITEMS) + random.choice(REPEATS) for _ in range(random.randint(1, 4)))
    source = source.replace(r"\B", r"\B.")
    found = rulener.compile(f"rule r: X(/{source}/)").tag(" ".join(SHORT_WORDS))
    assert [entity.text for entity in found] == [word for word in SHORT_WORDS if regex.fullmatch(source, word)]


PLAIN_ITEMS = ["a", "b", "A", "ab", "aab?", ".", "[ab]", r"\p{Lu}", "(a|ba)", "(?:ba?a|Ab)", "(b.|A(a|bb?))", "é"]
MANY_WORDS = ["".join(letters) for size in range(6, 0, -1) for letters in product("abAé", repeat=size)]


@settings(seeded, max_examples=40)
@given(randoms)
def test_an_expression_that_is_often_tried_loses_no_match_by_a_words_ending(random):
    source = ".*" + "".join(
        random.choice(PLAIN_ITEMS) + random.choice(["", "", "?"]) for _ in range(random.randint(1, 3))
    )
    flag = random.choice(["", "i"])
    found = rulener.compile(f"rule r: X(/{source}/{flag})").tag(" ".join(MANY_WORDS))
    expression = regex.compile(source, regex.IGNORECASE * bool(flag))
    assert [entity.text for entity in found] == list(filter(expression.fullmatch, MANY_WORDS))


@settings(seeded, max_examples=20)
@given(randoms)
def test_an_engine_that_is_in_use_gives_the_results_of_a_new_one(random):
    source, texts = random_rules.rules(random), [random_rules.text(random, 60) for _ in range(3)]
    in_use = rulener.compile(source)
    for text in texts * 60:
        in_use.tag(text)
    assert [summary(in_use.tag(text)) for text in texts] == [summary(rulener.compile(source).tag(t)) for t in texts]


@pytest.mark.parametrize("source", ['["a"]', "seen X"])
def test_an_ending_can_replace_a_whole_word(source):
    rules = f'list ends = ["a>ért"] list word = {source} suffixes @ends rule x: "1" X("a") phase p rule y: Y(@word)'
    assert [(e.text, e.label) for e in rulener.compile(rules).tag("1 a ért bért")] == [("a", "X"), ("ért", "Y")]


@pytest.mark.parametrize("seed", range(10))
def test_threads_that_share_an_engine_get_the_results_of_one(seed):
    random = Random(seed)
    source, texts = random_rules.rules(random), [random_rules.text(random, 60) for _ in range(40)]
    alone, shared = rulener.compile(source), rulener.compile(source)
    shared.matcher.budget.most_bytes = 50_000
    shared.matcher.lexicon.generations.limit = 5
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = list(threads.map(shared.tag, texts))
    finally:
        sys.setswitchinterval(interval)
    assert list(map(summary, found)) == [summary(alone.tag(text)) for text in texts]


@pytest.fixture(scope="module")
def inside_tokens():
    return rulener.compile(INSIDE_TOKENS)


@settings(seeded, max_examples=600)
@given(text=any_text)
def test_pieces_are_visible_text_in_any_string(inside_tokens, text):
    entities = inside_tokens.tag(type("Subclass", (str,), {})(text))
    assert all(entity.text.strip() == entity.text == text[entity.start : entity.end] != "" for entity in entities)
    assert all(left.end <= right.start for left, right in pairwise(entities))
