"""The literal prefilter changes no result, and is used only where it pays."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random
from types import SimpleNamespace
from unicodedata import normalize

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import rulener
from rulener.errors import Place
from rulener.language import syntax
from rulener.language.regexes import outline
from rulener.matching import why_unfit
from rulener.matching.prefilter import control, literals
from rulener.matching.prefilter.scanner import scanner_for
from rulener.matching.prefilter.skeleton import folded
from rulener.text.forms import FOLDS, compared, without_accents
from tests.engine import random_rules

seeded = settings(derandomize=True, deadline=None, database=None)
FILLER = ["zz", "xy", "xy", "zz", "Zz", "жж", "אב", "语言", "3", ",", ".", '"', "zz."]


@pytest.fixture(autouse=True)
def as_if_compiled(monkeypatch):
    monkeypatch.setattr(control, "IS_COMPILED", True)


def outcome(entities):
    return [[one.to_dict(), one.canonical.start] for one in entities], [fact.to_dict() for fact in entities.facts]


def on_and_off(engine, text):
    """What is found with the prefilter and without, and the share of the text that was read with it."""
    if not hasattr(engine, "scanner"):
        engine.scanner = scanner_for(engine.rules, engine.hard_lines).completed()
    edges = engine.scanner.stretches(text)
    results = []
    for stretches in (edges, None):
        engine.matcher.prefilter = SimpleNamespace(stretches=lambda _, stretches=stretches: stretches)
        results.append(outcome(engine.tag(text)))
    return *results, (sum(edges[1::2]) - sum(edges[::2])) / max(1, len(text))


def with_literals(random, hard_lines):
    """Random rules, with a string added to each that could match anywhere."""
    lines = random_rules.rules(random).replace(" partial", "").split("\n")
    while unfit := why_unfit((engine := rulener.compile("\n".join(lines), hard_lines=hard_lines)).rules):
        head, pattern = lines[unfit.rule.place.line - 1].split(": ", 1)
        pattern, arrow, fact = pattern.partition(" -> ")
        items = random.sample([pattern, f'"{random.choice(["Aa", "Bb", "CC", "de", "orvel", "7", "京"])}"'], 2)
        lines[unfit.rule.place.line - 1] = f"{head}: {' '.join(items)}{arrow}{fact}"
    return engine


def sparse_text(random):
    def filler():
        return "".join(random.choice(FILLER) + random.choice([" "] * 20 + ["\n", "", "\n\n"]) for _ in range(size))

    size = random.choice([1, 2, 4, 8])
    return "".join(random_rules.text(random, random.choice([1, 2, 6])) + filler() for _ in range(12))


@pytest.mark.parametrize("seed", range(120))
def test_random_rules_find_the_same(seed):
    random = Random(seed)
    engine = with_literals(random, hard_lines=seed % 7 == 0)
    for _ in range(12):
        on, off, _ = on_and_off(engine, sparse_text(random))
        assert on == off


CONTEXT = ["Lower", "Cap", "Cap+", "Any", "Any{0,3}", "Word{2}", "Number*", "Punct?", "Upper+", "^", "$", "~"]
CONTEXT += [
    "LineStart",
    "LineEnd",
    '"zz xy"?',
    "@two?",
    "[!@two]",
    '[!"xy zz zz"]',
    r"/\w+ \w+/t?",
    "(Cap | Lower){0,2}",
]
LOOKS = ["(?= {})", "(?! {})", "(?<= {})", "(?<! {})"]
NEAR = [
    "zz",
    "xy",
    "zz",
    "xy",
    "Zz",
    "ZZ",
    "zz.",
    "zz .",
    "3",
    '"',
    "(zz",
    "zz-\nxy",
    "zz\u200b",
    "\u200b",
    "语言",
    "אבA",
]


PREAMBLE = """list two = ["zz xy zz", "xy xy"] list rare = ["hit", "zz hit xy"] list short = ["xy zz.", "zz. zz. Zz"]
list known = seen X """
HITS = [
    '"hit"',
    '"hit"',
    '"Hit"',
    "@rare",
    '"zz hit"',
    '(?<= "hit" Any?) Any',
    '["hit zz"]',
    r"/\w+ hit \w+/t",
    '"hit"+',
]
HITS += ['("hit" Lower){2}']


def around_a_word(random):
    """Rules that see past one rare word in one or two ways, so that a reach that is too short loses something."""

    def items(share=0.3):
        if random.random() > share:
            return ""
        picked = " ".join(random.choices(CONTEXT, k=random.choice([1, 1, 2])))
        return random.choice(LOOKS).format(picked) if random.random() < 0.4 else picked

    lines = [PREAMBLE, random.choice(["", "abbreviations @short"])]
    lines += [f"rule a: {items()} X({items()} {random.choice(HITS)} {items()}) {items()}"]
    lines += [random.choice(["", "", f"veto v: {items(0.7)} X(Any {items()}) {items(0.7)}"]), "phase two"]
    later = [
        f"Y(Any; n = previous(X)) {items()} <X>",
        f"<X> {items()} Y(Lower) {items()}",
        f'"Hit" {items()} <_> Y(Any)',
    ]
    later += [f'X("never") {items()} Y(Lower)', '"hit" Y(@known)', f"a:<X> ... b:<X> {items()} -> R"]
    return "\n".join([*lines, random.choice(["", "", "rule b: " + random.choice(later)])])


@pytest.mark.parametrize("seed", range(120))
def test_rules_see_as_far_as_without_it(seed):
    random = Random(seed)
    engine = rulener.compile(around_a_word(random), hard_lines=seed % 7 == 0)
    near = ["zz", "xy"] * 2 + random.sample(NEAR, 3)
    words = random.choices([*near, "hit", "Hit", "hit zz hit"], [20] * len(near) + [4, 1, 1], k=4000)
    gaps = random.choices([" ", "", "\n", "\n\n", " \t"], [40, 1, 4, 1, 1], k=len(words))
    on, off, _ = on_and_off(engine, "".join(map(str.__add__, words, gaps)))
    assert on == off


@pytest.fixture(scope="module")
def islands():
    """Each rare word stands among a few of the others, and far from the next."""
    random, parts = Random(0), []
    for _ in range(500):
        near = ["zz", "xy", *random.sample(NEAR, 2)]
        words = [
            *random.choices(near, k=5),
            random.choice(["hit"] * 4 + ["hit zz hit xy", "hit hit"]),
            *random.choices(near, k=5),
        ]
        parts += [word + random.choice([" "] * 9 + ["\n"]) for word in words] + ["ab " * 6]
    return "".join(parts)


@pytest.mark.parametrize("item", CONTEXT)
def test_each_item_is_seen_whole_on_either_side(islands, item):
    for rule in [f'{item} X("hit")', f'X("hit") {item}', *(f'{look.format(item)} X("hit")' for look in LOOKS)]:
        on, off, _ = on_and_off(rulener.compile(f"{PREAMBLE} rule r: {rule}"), islands)
        assert on == off, rule


@pytest.mark.parametrize("hit", HITS)
def test_each_literal_is_seen_whole(islands, hit):
    on, off, _ = on_and_off(rulener.compile(f"{PREAMBLE} rule r: X({hit})"), islands)
    assert on == off


LETTERS = "aAbésSßẞİıiIǅǆﬁfΣςσᾳαιͅёЁй한가\u1112\u1161\u11ab东京がかก้אבकि١٢①\U00010400\U00010428\U00020000\u212b"
MARKS = " .-'’‐€≠\u0301\u0307\u00ad\u200b\u00a0\u3000\0"
OPTIONS = [*random_rules.OPTIONS, "ignore case", "ignore accents"]


def respelt(random, entry):
    at = random.randrange(len(entry))
    changes = [str, str.upper, str.lower, str.casefold, str.title, lambda text: normalize("NFD", text)]
    changes += [lambda text: regex.sub(r"\p{M}", "", normalize("NFD", text))]
    changes += [lambda text, put=put: text[:at] + put + text[at:] for put in (" ", "\u00ad", "-\n", "\u0301", "b")]
    changes += [
        lambda text: text[:at] + text[at + 1 :],
        lambda text: text[:at] + text[at : at + 2][::-1] + text[at + 2 :],
    ]
    changes += [lambda text, end=end: text + end for end in ("de", "-de", " de", "'aa")] + [
        lambda text: text[:-1] + "7"
    ]
    changes += [lambda text, start=start: start + text for start in ("de", "van-de", "zz-", "7", "ͅ", "东", ",\\n")]
    return random.choice(changes)(random.choice(changes)(entry))


@pytest.mark.parametrize("seed", range(150))
def test_an_entry_is_found_in_every_spelling(seed):
    random = Random(seed)
    alphabet = random.sample(LETTERS, 6) * 4 + random.sample(MARKS, 3) + [" ", "a"]
    entries = ["b" * random.randrange(2) + "".join(random.choices(alphabet, k=random.randint(2, 16))) for _ in range(6)]
    options = " ".join({option for option in OPTIONS if random.random() < 0.25})
    source = f"list names = given {options} rule r: X(@names)" + random.choice(["", ' rule s: Y("never"i)'])
    engine = rulener.compile(random_rules.PREAMBLE + source, lists={"names": entries})
    text = " zz xy zz xy ".join(respelt(random, entry) for entry in entries * 25)
    on, off, _ = on_and_off(engine, text)
    assert on == off


def test_a_skeleton_spells_alike_all_characters_that_a_list_or_an_expression_takes_for_the_same():
    def spelt(text, ignore_case):
        return "".join(folded(character, ignore_case) for character in text)

    for character in map(chr, range(0x1F000)):
        if (
            "가" < character <= "힣"
            or normalize("NFD", character) == character == character.casefold() == character.upper()
        ):
            continue
        plain = compared(character)
        assert (
            spelt(character, False) == spelt(normalize("NFD", character), False) == spelt(without_accents(plain), False)
        )
        same = [normalize("NFD", character), *(fold(plain) for fold in FOLDS)]
        same += [one for one in (plain.upper(), plain.lower()) if regex.fullmatch(f"(?i){regex.escape(plain)}", one)]
        assert {spelt(one, True) for one in same} == {spelt(character, True)}


@pytest.fixture(scope="module")
def awkward():
    return rulener.compile(
        'rule a: X("a"i) rule b: Y("é" ~ Any) rule c: Z(Any "东") rule d: W("-" | "1") rule e: V("fi")'
    )


@settings(seeded, max_examples=400)
@given(st.text(st.characters() | st.sampled_from(LETTERS + MARKS + "1   \n\n\r\v\u2028\ud800"), max_size=40))
def test_any_text_gives_the_same(awkward, text):
    on, off, _ = on_and_off(awkward, text)
    assert on == off


ITEMS = [
    "a",
    "b",
    "ab",
    " ",
    r"\s",
    ".",
    r"\.",
    r"\d",
    "[ab]",
    "[^a]",
    "[a-b]",
    "(a|b )",
    "(?:a1|)",
    "(?!a)",
    "(?=b)",
    "|",
]
SHORT_TEXTS = ["".join(letters) for size in range(1, 6) for letters in product("ab 1.", repeat=size)]


@pytest.mark.parametrize("seed", range(150))
def test_every_match_of_an_expression_fits_its_outline(seed):
    random = Random(seed)
    items = random.choices(ITEMS, k=random.randint(1, 4))
    source = "".join(
        item + random.choice(["", "", "", "?", "+", "*", "{2}", "{0,2}?"]) * (item != "|") for item in items
    )
    texts, spaces = outline(syntax.Expression(Place("", 1, 1), source, False, True))
    for match in filter(regex.compile(source).fullmatch, SHORT_TEXTS):
        assert match.count(" ") <= spaces
        assert not texts or any(text in f" {match}" for text in texts)


NEWS = "the board met again on that day and spoke of many things, and Ada Lind said little. "


@pytest.mark.parametrize(
    ("rules", "passage"),
    [
        ('list l = ["Straße"] ignore case rule r: X(@l)', "STRASSE"),
        ('list l = ["Malmö"] ignore accents rule r: X(@l)', "Malmo"),
        ('list l = ["Rotterdam"] fuzzy rule r: X(@l)', "Rottredam"),
        ('list e = ["y>ies"] list l = ["secretary"] suffixes @e prefixes any rule r: X(@l)', "undersecretaries"),
        ('list l = ["cisplatin"] pieces rule r: X(@l)', "post-cisplatin"),
        ('rule r: X("Manchester")', "Man-\nchester"),
        ('list l = ["a b c. Hit"] abbreviations @l rule r: (?! ^) X("Hit")', "a b c. Hit"),
        ('rule r: X(("hit" Lower){3})', "hit a hit b hit c"),
        ('rule r: (?<= Cap) X("hit")', "Ada hit"),
        (r"rule r: X(/\w+ \w+ hit \w+/t)", "a b hit"),
        ('rule r: X("ida")', r"thanks,\nida"),
        ('rule r: X("J.P. Varga")', "J. P.\u00a0 \n Varga"),
        ('rule r: X(Number "mg")', "500mg"),
        ('rule r: X("€" Number)', "€5"),
        ('rule r: "Dr" X(Cap+)', "Dr " + "Ab " * 30),
        ('rule r: "born" ... "at" X(Cap+)', "born " + "so " * 60 + "at Ely"),
        (r"rule r: X(/[\w.]+@\w+(\.\w+)+/t)", "ada@example.org"),
        (r"rule r: X(/[A-Z]{2}\d+/)", "QX41"),
        ('list l = ["москва"] ignore case rule r: X(@l)', "в МОСКВА и"),
        ('list l = ["东京"] rule r: X(@l)', "语言" * 500 + "东京" + "语言" * 500),
        ('list l = ["서울"] rule r: X(@l)', normalize("NFD", "서울")),
        ('rule r: X("x") list l = seen X phase p rule s: "see" Y(@l)', f"see x {NEWS * 9} x"),
        ('rule h: H("Findings") phase p rule r: X("fever"; part = previous(H))', f"Findings {NEWS * 9} fever"),
    ],
)
def test_little_of_the_text_is_read(rules, passage):
    on, off, share = on_and_off(rulener.compile(rules), f"{NEWS * 50}{passage} {NEWS * 50}")
    assert on == off and on[0]
    assert share < 0.15


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("rule any: X(Cap Cap)", "can match without any string"),
        ('rule any: X("a" | Upper)', "can match without any string"),
        ('rule any: "a"? X(Cap) (?! "b")', "can match without any string"),
        (r"rule any: X(/\w+/)", "can match without any string"),
        ('rule any: "a" X(pos=NOUN)', "part of speech"),
        ("list l = seen Y phase p rule any: X(@l)", "differ from one document to the next"),
        ('list l = seen Y partial phase p rule any: "a" X(@l)', "`partial`"),
        ('list l = ["a", "b", "c", "d"] rule any: X(@l)', "more than 3 entries"),
        ('list l = ["a", "b"] list m = ["c", "d"] rule l: X(@l) rule any: X(@m)', "past 3"),
    ],
)
def test_the_rule_that_could_match_anywhere_is_named(rules, reason, monkeypatch):
    monkeypatch.setattr(literals, "MOST_ENTRIES", 3)
    unfit = why_unfit(rulener.compile(f'rule fine: Y("y") veto also_fine: Y(Cap) Cap\n{rules}').rules)
    assert unfit.rule.name == "any" and reason in unfit.reason


def uses(engine, text, times):
    return [engine.matcher.prefilter.stretches(text) is not None for _ in range(times)]


def test_it_starts_after_a_while_steps_aside_for_dense_hits_and_comes_back():
    engine = rulener.compile('rule r: "zz" X(Cap)')
    sparse, dense = NEWS * 20, "zz Aa " * 300
    early = uses(engine, sparse, 40)
    assert not any(early[:10]) and all(early[-10:])
    assert not all(uses(engine, dense, 12)) and all(uses(engine, sparse, 40)[20:])
    assert sum(uses(engine, dense, 600)) < 60
    assert uses(engine, sparse, 400)[-1]


def test_long_lists_are_added_only_where_the_other_literals_are_sparse():
    lists = {"names": [f"Name{number}" for number in range(2000)]}
    for cue, is_used in [("the", False), ("never", True)]:
        engine = rulener.compile(f'list names = given rule n: X(@names) rule r: "{cue}" X(Any*)', lists=lists)
        found = [engine.tag(f"{NEWS * 20} Name7") for _ in range(60)]
        assert all(entities[-1].text == "Name7" for entities in found)
        assert engine.matcher.prefilter._scanner.is_complete == is_used


def test_one_long_text_is_judged_by_a_sample():
    assert uses(rulener.compile('rule r: X("zz")'), NEWS * 2000, 1) == [True]
    assert uses(rulener.compile('rule r: X("zz")'), "zz " * 50_000, 1) == [False]


def test_entities_that_are_passed_in_are_seen_anywhere():
    engine = rulener.compile("rule r: <G> X(Cap)", given_labels=["G"])
    text = NEWS * 1000 + "so Ada"
    assert engine.tag(text) == []
    assert [one.text for one in engine.tag(text, entities=[(len(text) - 6, len(text) - 4, "G")])] == ["so", "Ada"]


def test_threads_can_share_it_while_it_is_built():
    lists = {"names": [f"Name{number}" for number in range(2000)]}
    engine = rulener.compile('list names = given rule n: X(@names) rule r: "dr"i X(Cap)', lists=lists)
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(engine.tag, [f"{NEWS * 20} Name{number} DR Ölund" for number in range(200)])
    assert [[one.text for one in entities] for entities in found] == [[f"Name{n}", "Ölund"] for n in range(200)]


def test_it_is_not_used_without_the_compiled_kernel(monkeypatch):
    monkeypatch.setattr(control, "IS_COMPILED", False)
    assert uses(rulener.compile('rule r: X("zz")'), NEWS * 2000, 1) == [False]


def test_a_short_run_does_not_import_it():
    program = "import rulener, sys; rulener.compile('rule r: X(\"a\")').tag('a b ' * 999); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "ahocorasick" not in modules and "prefilter.literals" not in modules


@pytest.mark.parametrize(
    "tokens",
    [r"a , \n ida", r"a \n Ida", r"a \r \n ida", r"a . \t 5", r"C : \ new", r"CORP \ nancy", r"é \n Ída"],
)
def test_a_line_break_that_is_written_out_is_a_token(tokens):
    found = rulener.compile('rule word: WORD(Word) rule other: OTHER(Number | Punct | ".")').tag(
        tokens.replace(" ", "")
    )
    assert [one.text for one in found] == tokens.split()
    assert all(one.label == "OTHER" for one in found if one.text[0] == "\\")
