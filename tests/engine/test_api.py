"""What a program sees of the engine: loading, given lists, entities, words, tags from elsewhere, copies."""

import copy
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rulener
from tests.marking import marked

PEOPLE = """
list first_name = ["Karel", "Anna"]
list surname = seen PER.last
rule full_name: PER(first:@first_name last:Cap)
phase memory
rule surname_again: PER(@surname)
"""
CUSTOMERS = "list customer = given ignore case\nrule customer: ORG(@customer)"


def tagged(engine, text, **supplied):
    return marked(text, engine.tag(text, **supplied))


def details(entities):
    return [entity.to_dict() for entity in entities]


@pytest.fixture
def rule_file(tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/towns.csv").write_text("name,id\nGent,1\n")
    (tmp_path / "lists/towns.rules").write_text('list town = "towns.csv"')
    (tmp_path / "my.rules").write_bytes(b'\xef\xbb\xbfimport "lists/towns.rules"\r\nrule town: LOC(@town)\r\n')
    return tmp_path / "my.rules"


@pytest.mark.parametrize("as_path", [str, Path])
def test_files_are_relative_to_the_file_that_names_them(rule_file, as_path):
    assert tagged(rulener.load(as_path(rule_file)), "in Gent") == "in [Gent](LOC)"


def test_compile_reads_files_from_its_base(rule_file, monkeypatch):
    source = rule_file.read_text("utf-8")
    assert rulener.compile(source, base=rule_file.parent).tag("Gent")
    monkeypatch.chdir(rule_file.parent)
    assert rulener.compile(source).tag("Gent")


def test_each_load_reads_the_files_as_they_are_then(rule_file):
    before = rulener.load(rule_file)
    (rule_file.parent / "lists/towns.csv").write_text("name,id\nLuik,1\n")
    assert tagged(rulener.load(rule_file), "Gent Luik") == "Gent [Luik](LOC)"
    assert tagged(before, "Gent Luik") == "[Gent](LOC) Luik"


@pytest.mark.parametrize("source", ["", "# nothing yet", 'list unused = ["a"]', "phase empty"])
def test_rules_may_find_nothing(source):
    assert rulener.compile(source).tag("Gent") == []


@pytest.mark.parametrize("kind", [list, tuple, set, iter, dict.fromkeys])
def test_a_given_list_is_any_iterable(kind):
    engine = rulener.compile(CUSTOMERS, lists={"customer": kind(["Orva NV", "", " Zelk "])})
    assert tagged(engine, "ORVA nv en Zelk") == "[ORVA nv](ORG) en [Zelk](ORG)"


def test_given_rows_come_back_with_their_values():
    rows = [{"id": 7, "name": "Orva", "tags": None}, "Orva"]
    [entity] = rulener.compile(CUSTOMERS, lists={"customer": rows}).tag("orva")
    assert entity.entries == [{"list": "customer", **row} for row in (rows[0], {"name": "Orva"})]


def test_a_given_row_names_its_entry_in_any_letter_case():
    [entity] = rulener.compile(CUSTOMERS, lists={"customer": [{"Name": "Orva", "list": "A"}]}).tag("orva")
    assert entity.entries == [{"list": "customer", "name": "Orva", "list_": "A"}]


def test_given_entries_are_text_and_never_rules():
    names = ['a" | Any', "@customer", "# b", "/.*/"]
    engine = rulener.compile(CUSTOMERS, lists={"customer": names})
    assert [entity.text for entity in engine.tag(" x ".join(names))] == names


def test_given_entries_can_be_added_and_taken_out():
    source = 'list a = ["Gent"] list a += given list b = given list a -= @b rule r: X(@a)'
    engine = rulener.compile(source, lists={"a": ["Luik", "Zele"], "b": ["Gent", "Zele"]})
    assert tagged(engine, "Gent Luik Zele") == "Gent [Luik](X) Zele"


def test_an_engine_is_not_changed_through_what_it_took_or_gave():
    rows = [{"name": "Orva", "id": 1}]
    engine = rulener.compile(CUSTOMERS, lists={"customer": rows})
    rows[0]["id"] = 2
    rows.append({"name": "Zelk"})
    engine.tag("Orva")[0].entries[0]["id"] = 3
    engine.tag("Orva").clear()
    for each in (engine, pickle.loads(pickle.dumps(engine))):
        assert [e.entries for e in each.tag("Orva Zelk")] == [[{"list": "customer", "name": "Orva", "id": 1}]]


def test_the_fields_of_an_entity():
    [entity] = rulener.compile(PEOPLE).tag("🚲 Karel\nVinck")
    assert (entity.text, entity.label, entity.start, entity.end) == ("Karel\nVinck", "PER", 2, 13)
    assert (entity.rule, entity.antecedent, entity.confidence) == ("full_name", None, None)
    assert entity.parts == {"first": "Karel", "last": "Vinck"}
    assert entity.entries == [{"list": "first_name", "name": "Karel"}]


def test_the_antecedent_is_the_leftmost_source():
    early, karel, anna, late = rulener.compile(PEOPLE).tag("Vinck zag Karel Vinck en Anna Vinck. Vinck zweeg.")
    assert early.antecedent == late.antecedent == karel
    assert late.antecedent.parts == {"first": "Karel", "last": "Vinck"}
    assert karel.antecedent is anna.antecedent is None
    assert json.loads(json.dumps(late.to_dict()))["antecedent"]["text"] == "Karel Vinck"


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ("partial", "Zelkova"),
        ("fuzzy", "Orva Zelkove"),
        ("ignore case", "ORVA ZELKOVA"),
        ("partial suffixes @ending", "Zelkova-nak"),
    ],
)
def test_a_variant_of_a_name_has_its_antecedent(options, mention):
    source = f'list ending = ["-nak"] list s = seen ORG {options} rule a: "bij" ORG(Cap+) phase two rule b: ORG(@s)'
    first, again = rulener.compile(source).tag(f"bij Orva Zelkova, {mention}")
    assert (again.text, again.antecedent) == (mention, first)


def test_a_remembered_name_in_context_is_no_antecedent():
    entities = rulener.compile(PEOPLE + 'rule partner: @surname "en" PER(Cap)').tag("Karel Vinck, Vinck en Maes")
    assert (entities[-1].text, entities[-1].antecedent) == ("Maes", None)


def test_details_outlive_later_documents():
    engine = rulener.compile(PEOPLE)
    entities = engine.tag("Karel Vinck en Vinck")
    assert tagged(engine, "Vinck, Anna Maes") == "Vinck, [Anna Maes](PER)"
    assert (entities[1].antecedent.text, entities[0].parts["last"]) == ("Karel Vinck", "Vinck")


def test_entities_compare_sort_and_hash():
    engine, text = rulener.compile(PEOPLE), "Vinck, Karel Vinck, Anna Maes"
    assert sorted({*engine.tag(text), *engine.tag(text)}) == engine.tag(text)


@pytest.mark.parametrize("text", [None, b"Gent", ["Gent"], float("nan")])
def test_a_text_must_be_a_string(text):
    with pytest.raises(TypeError, match="must be a str"):
        rulener.compile(PEOPLE).tag(text)


def test_words_are_one_document_of_separate_sentences():
    sentences = [["Vinck", "Vinck", "zag", "Anna"], [], ["Karel", "Vinck", "."]]
    assert rulener.compile(PEOPLE).tag_words(sentences) == [["B-PER", "B-PER", "O", "O"], [], ["B-PER", "I-PER", "O"]]
    assert rulener.compile(PEOPLE).tag_words([]) == []


@pytest.mark.parametrize(
    ("pattern", "words", "tags"),
    [
        ('X("VEV")', ["VEV-voorzitter", "Maes"], "B-X O"),
        ('X("St. Louis")', ["St", ".", "Louis"], "B-X I-X I-X"),
        ('X("Jean-Luc")', ["Jean", "-", "Luc"], "B-X I-X I-X"),
        ('X("New York" "City")', ["New York", "City"], "B-X I-X"),
        ('X(Cap ~ "." Cap)', ["J", ".", "Maes"], "B-X I-X I-X"),
        ("X(Cap)", ["Gent", "", "Luik", " "], "B-X O B-X O"),
        ("X(Cap+)", ["Den", "\n", "Haag"], "B-X I-X I-X"),
        ("X(Number)", ["1", ",", "5"], "B-X O B-X"),
        ("X(Cap)", ["Gent/Luik", "e\u0301", "Zele"], "B-X O B-X"),
    ],
)
def test_words_need_not_be_tokens(pattern, words, tags):
    assert rulener.compile(f"rule r: {pattern}").tag_words([words]) == [tags.split()]


def test_parts_of_speech_for_words():
    engine = rulener.compile('rule r: pos="PRP$" X([pos=NOUN & !Cap]+)')
    words, pos = [["his", "tea", "cup", "Jan"], ["the", "cup"]], [["PRP$", "NOUN", "NOUN", "NOUN"], ["DET", "NOUN"]]
    assert engine.tag_words(words, pos) == [["O", "B-X", "I-X", "O"], ["O", "O"]]
    assert engine.tag_words(iter(words), pos=iter(pos))[0][1] == "B-X"
    with pytest.raises(ValueError, match="one tag for each word"):
        engine.tag_words(words, pos[:1])


def test_a_tag_goes_to_every_token_of_its_span():
    engine = rulener.compile("rule r: X(pos=NOUN+)")
    assert tagged(engine, "de VEV-baas zwijgt", pos=[(0, 2, "DET"), (3, 11, "NOUN")]) == "de [VEV-baas](X) zwijgt"
    assert engine.tag("de VEV-baas zwijgt", pos=[]) == []


@pytest.mark.parametrize("tag", [lambda engine: engine.tag("a"), lambda engine: engine.tag_words([["a"]])])
def test_tagging_without_the_parts_of_speech_says_so(tag):
    with pytest.raises(rulener.RuleError, match=r"'r' tests a part of speech.*pass pos="):
        tag(rulener.compile("rule r: X([!pos=NOUN])"))


def test_rules_build_on_entities_from_elsewhere():
    source = 'list s = seen LOC rule bank: ORG("Bank van" <LOC>) rule again: LOC(@s) rule rest priority -1: X(Cap)'
    engine = rulener.compile(source, given_labels=["LOC"])
    text = "Bank van Gent, Luik, Gent, Zele"
    entities = engine.tag(text, entities=iter([(15, 19, "LOC"), (9, 13, "LOC")]))
    assert marked(text, entities) == "[Bank van Gent](ORG), [Luik](LOC), [Gent](LOC), [Zele](X)"
    assert [entity.rule for entity in entities] == ["bank", "given", "again", "rest"]


def test_entities_from_elsewhere_have_priority_zero():
    engine = rulener.compile('rule a: A("a") rule b priority 1: B("b")', given_labels=["X"])
    assert tagged(engine, "a b", entities=[(0, 1, "X"), (2, 3, "X")]) == "[a](X) [b](B)"
    with pytest.raises(ValueError, match=r"given_labels=\['Y'\]"):
        engine.tag("a b", entities=[(0, 1, "Y")])


def test_one_engine_builds_on_another():
    text, second = "Karel Vinck jr", rulener.compile('rule r: PER(<PER> "jr")', given_labels="PER")
    assert tagged(second, text, entities=rulener.compile(PEOPLE).tag(text)) == "[Karel Vinck jr](PER)"


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: rulener.compile(Path("my.rules")), "use rulener.load"),
        (lambda: rulener.compile("").tag("a b", pos=["DET", "NOUN"]), "spans of the text"),
        (lambda: rulener.compile("").tag_words(["a", "b"]), "a list of sentences"),
        (lambda: rulener.compile("").tag_words([["a", None]]), "strings"),
    ],
)
def test_a_wrong_argument_says_what_is_wanted(call, reason):
    with pytest.raises(TypeError, match=reason):
        call()


@pytest.mark.parametrize("span", [(-2, 3), (2, 1), (0, 99)])
def test_entities_from_elsewhere_must_lie_in_the_text(span):
    with pytest.raises(ValueError):
        rulener.compile("", given_labels=["X"]).tag("a b", entities=[(*span, "X")])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda engine: pickle.loads(pickle.dumps(engine))])
def test_a_copy_keeps_its_options_and_needs_no_files(rule_file, duplicate):
    source = rule_file.read_text("utf-8") + CUSTOMERS
    options = {"lists": {"customer": iter(["Orva NV"])}, "hard_lines": True, "given_labels": ["X"]}
    engine = rulener.compile(source, rule_file.parent, **options)
    for file in (rule_file.parent / "lists").iterdir():
        file.unlink()
    text = "x Gent, Orva\nNV, Orva NV"
    assert tagged(duplicate(engine), text, entities=[(0, 1, "X")]) == "[x](X) [Gent](LOC), Orva\nNV, [Orva NV](ORG)"


def test_pickled_entities_keep_their_details_and_leave_the_text_behind():
    entities = rulener.compile(PEOPLE).tag("Karel Vinck heeft een geheim, zegt Vinck")
    assert details(pickle.loads(pickle.dumps(entities))) == details(entities)
    assert b"geheim" not in pickle.dumps(entities)


def test_threads_share_an_engine():
    texts = [f"Maes{n} zag Karel Maes{n} en Maes{n + 1}." * 5 for n in range(300)]
    want = [details(entities) for entities in map(rulener.compile(PEOPLE).tag, texts)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(map(details, threads.map(rulener.compile(PEOPLE).tag, texts))) == want
    finally:
        sys.setswitchinterval(interval)


TIES = """
import rulener
engine = rulener.compile('''
list e = ["s", "es", "e>es", "n"]
list a = ["Janse", "Jansen", "Janssen", "Jans", "Jansens"] fuzzy suffixes @e
list b = @a ignore case prefixes any
list s = seen PER partial, seen ORG partial fuzzy suffixes @e
rule a: "mr" PER(Cap [@a & @b] | x:Cap y:@a) | "bij" ORG(Cap+)
phase two
rule b: X([@s | @b])
''')
print([e.to_dict() for e in engine.tag("Janses, bij Orva Jansens, mr Piet Janses, Jansenn, Orvas, Piets")])
"""


def test_results_do_not_depend_on_the_hash_seed():
    environment = os.environ | {"PYTHONPATH": str(Path(rulener.__file__).parents[1])}
    [output] = {
        subprocess.check_output([sys.executable, "-c", TIES], env=environment | {"PYTHONHASHSEED": seed})
        for seed in "0123"
    }
    assert b"antecedent" in output


def test_words_and_their_tags_may_be_iterators():
    engine = rulener.compile("rule r: X(pos=NOUN)")
    assert engine.tag_words([iter(["a", "cup"])], [iter(["DET", "NOUN"])]) == [["O", "B-X"]]
