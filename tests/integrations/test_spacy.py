import json
import pickle
import shutil

import pytest

import rulener
from tests.parallel.samples import GOLD

spacy = pytest.importorskip("spacy")
pytest.importorskip("rulener.integrations.spacy_component")
Doc = spacy.tokens.Doc

RULES = """
list town = "towns.csv"
rule town: LOC(@town)
rule chairman: ORG(Upper) "-" "voorzitter" PER(first:Cap last:Cap)
"""


@pytest.fixture
def pipeline(tmp_path):
    def make(rules=RULES, earlier=(), **config):
        (folder := tmp_path / "rules").mkdir(exist_ok=True)
        (folder / "towns.csv").write_text("name,id\nGent,Q1296\nBrugge,\n")
        (folder / "my.rules").write_text(rules)
        nlp = spacy.blank("nl")
        if earlier:
            nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": text} for text, label in earlier])
        nlp.add_pipe("rulener", config={"rules": str(folder / "my.rules"), **config})
        return nlp

    return make


def ents(spans):
    return [(span.text, span.label_) for span in getattr(spans, "ents", spans)]


def test_entities_with_their_details_survive_serialising_the_doc(pipeline):
    nlp = pipeline()
    doc = Doc(nlp.vocab).from_bytes(nlp("  Van Gent\n naar Brugge.").to_bytes())
    assert ents(doc) == [("Gent", "LOC"), ("Brugge", "LOC")]
    assert [span.id_ for span in doc.ents] == ["Q1296", ""]
    assert doc.ents[1]._.rulener["rule"] == "town"
    assert doc[0:1]._.rulener is None
    assert ents(nlp("")) == []
    assert nlp.pipe_labels == {"rulener": ["LOC", "ORG", "PER"]}


def test_an_entity_within_a_token_takes_the_token_and_the_exact_ones_are_kept(pipeline):
    nlp = pipeline()
    doc = nlp(Doc(nlp.vocab, ["VEV-voorzitter", "Karel", "Vinck", "Gent/Brugge"]))
    assert ents(doc) == [("VEV-voorzitter", "ORG"), ("Karel Vinck", "PER"), ("Gent/Brugge", "LOC")]
    assert doc.ents[0]._.rulener["text"] == "VEV"
    assert [entity["text"] for entity in doc._.rulener] == ["VEV", "Karel Vinck", "Gent", "Brugge"]


def test_split_tokens_gives_exact_spans_and_keeps_earlier_annotations(pipeline):
    import numpy

    nlp = pipeline(split_tokens=True)
    words = ["VEV-voorzitter", "Karel", "Vinck", "bezoekt", "Gent/Brugge", "morgen"]
    annotations = {
        "heads": [3, 0, 1, 3, 3, 3],
        "deps": ["nsubj", "appos", "flat", "ROOT", "obj", "advmod"],
        "pos": ["NOUN", "PROPN", "PROPN", "VERB", "PROPN", "ADV"],
        "ents": ["O"] * 5 + ["B-DATE"],
    }
    doc = Doc(nlp.vocab, words, **annotations)
    doc.spans["verbs"], doc.tensor, text = [doc[3:4]], numpy.arange(6, dtype="float32").reshape(6, 1), doc.text
    nlp(doc)
    assert doc.text == text
    assert [span.text for span in doc.ents] == ["VEV", "Karel Vinck", "Gent", "Brugge", "morgen"]
    assert [(t.text, t.pos_, t.dep_, t.head.text) for t in (doc[0], doc[1], doc[7])] == [
        ("VEV", "NOUN", "nsubj", "bezoekt"),
        ("-voorzitter", "NOUN", "dep", "VEV"),
        ("Brugge", "PROPN", "dep", "Gent"),
    ]
    assert doc[2].head.text == "VEV"
    assert doc.spans["verbs"][0].text == "bezoekt"
    assert doc.tensor[:, 0].tolist() == [0, 0, 1, 2, 3, 4, 4, 4, 5]
    assert len(list(doc.sents)) == 1


def test_a_span_group_leaves_the_entities_alone(pipeline):
    doc = pipeline(earlier=[("Anna", "PERSON")], spans_key="rules")("Anna in Gent")
    assert (ents(doc), ents(doc.spans["rules"])) == ([("Anna", "PERSON")], [("Gent", "LOC")])


def test_rules_build_on_earlier_entities_and_leave_the_others_as_they_are(pipeline):
    earlier = [("Luik", "GPE"), ("Gent", "football-club")]
    nlp = pipeline(RULES + 'rule bank: ORG("Bank van" <GPE>)', earlier)
    assert ents(nlp("Brugge")) == [("Brugge", "LOC")]
    assert ents(nlp("Gent bij de Bank van Luik")) == [("Gent", "football-club"), ("Bank van Luik", "ORG")]
    assert ents(pipeline(earlier=earlier, use_ents=False)("Gent, Luik")) == [("Gent", "LOC"), ("Luik", "GPE")]


def test_entities_that_no_component_announced(pipeline):
    nlp = pipeline('rule bank: ORG("Bank" <GPE>)', given_labels=["GPE"])
    assert ents(nlp("Bank Luik")) == []
    doc = Doc(nlp.vocab, ["Bank", "Luik", "nu"], ents=["O", "B-GPE", "B-TIME"])
    assert ents(nlp(doc)) == [("Bank Luik", "ORG"), ("nu", "TIME")]


def test_rules_see_universal_and_fine_tags(pipeline):
    nlp = pipeline('rule owned: pos="PRP$" THING(pos=NOUN)')
    doc = Doc(nlp.vocab, ["her", "book", "her", "books"], pos=["PRON", "NOUN"] * 2, tags=["PRP$", "NN", "PRP", "NNS"])
    assert ents(nlp(doc)) == [("book", "THING")]
    with pytest.raises(rulener.RuleError, match="no tags"):
        nlp("her book")


def test_a_saved_pipeline_needs_no_import_and_no_rule_files(pipeline, python, tmp_path):
    rules = f'import nl\n{RULES}\nlist brand = given\nrule brand: BRAND(@brand)\nrule two: X("a b")'
    pipeline(rules, lists={"brand": ["Zoë"]}, hard_lines=True).to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "rules")
    script = """
import spacy
nlp = spacy.load("saved")
print([(e.text, e.label_, e.id_) for e in nlp("Zoë en a\\nb zijn in Gent met Jan Peeters.").ents])
nlp = spacy.blank("nl")
nlp.add_pipe("rulener", config={"rules": "nl"})
print([(e.text, e.label_) for doc in nlp.pipe(["Hij woont in Antwerpen."], n_process=2) for e in doc.ents])
"""
    assert python("-c", script).splitlines() == [
        "[('Zoë', 'BRAND', ''), ('Gent', 'LOC', 'Q1296'), ('Jan Peeters', 'PER', '')]",
        "[('Antwerpen', 'LOC')]",
    ]


def test_a_model_is_saved_with_the_pipeline(python, tmp_path):
    pytest.importorskip("sklearn")
    (tmp_path / "gold.jsonl").write_text(GOLD)
    python("-m", "rulener", "train", "gold.jsonl", "-o", "my.model")
    nlp = spacy.blank("nl")
    nlp.add_pipe("rulener", config={"model": str(tmp_path / "my.model"), "threshold": 0.1})
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "my.model").unlink()
    loaded = spacy.load(tmp_path / "saved")
    [span] = loaded("dat zegt minister Zwaluw vandaag").ents
    assert (span.text, span.label_, span._.rulener["rule"]) == ("Zwaluw", "PER", "model")
    assert (loaded.pipe_labels["rulener"], loaded.get_pipe("rulener").engine.model.threshold) == (["PER"], 0.1)


def test_bytes_and_pickle(pipeline, tmp_path):
    nlp = pipeline()
    pickled, data = pickle.dumps(nlp), nlp.to_bytes()
    shutil.rmtree(tmp_path / "rules")
    restored = spacy.blank("nl").from_config(nlp.config).from_bytes(data)
    assert ents(restored("Gent")) == ents(pickle.loads(pickled)("Gent")) == [("Gent", "LOC")]


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 2}, "later release"), ({"texts": {"a": 1}}, "damaged"), (None, "damaged")]
)
def test_saved_rules_that_cannot_be_read(pipeline, tmp_path, change, message):
    pipeline().to_disk(tmp_path / "saved")
    file = tmp_path / "saved" / "rulener" / "rules.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change) if change else "{")
    with pytest.raises(rulener.RulenerError, match=message):
        spacy.load(tmp_path / "saved")


def test_mistakes(pipeline):
    with pytest.raises(rulener.RulenerError, match="name the rules"):
        spacy.blank("nl").add_pipe("rulener")
    with pytest.raises(rulener.RuleError, match="unknown list"):
        pipeline("rule a: X(@nothing)").initialize()


def test_evaluate(pipeline):
    nlp = pipeline()
    example = spacy.training.Example.from_dict(nlp.make_doc("Gent Luik"), {"entities": [(0, 4, "LOC"), (5, 9, "LOC")]})
    scores = nlp.evaluate([example])
    assert (scores["ents_p"], scores["ents_r"]) == (1, 0.5)


def test_values_and_facts_survive_serialising_the_doc(pipeline):
    spacy.registry.misc.register("test_shout", func=lambda: str.upper)
    rules = """rule n: N(Number; half = number(text) / 2, day = today) phase later
    rule pair: a:<N> w:Word b:<N> -> PAIR(word = shout(w))"""
    nlp = pipeline(rules, today="2031-03-01", functions={"shout": {"@misc": "test_shout"}})
    nlp = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    doc = Doc(nlp.vocab).from_bytes(nlp("1 en 3 of 5").to_bytes())
    assert repr(doc.ents[0]._.rulener["values"]) == "{'half': Decimal('0.5'), 'day': '2031-03-01'}"
    assert ents(doc.spans["facts"]) == [("1 en 3", "PAIR"), ("3 of 5", "PAIR")]
    assert doc.spans["facts"][1]._.rulener["values"] == {"word": "OF"}


def test_a_rule_may_be_called_given(pipeline):
    doc = pipeline('rule given: PER("Anna")', earlier=[("Gent", "LOC")])("Anna in Gent")
    assert ents(doc) == [("Anna", "PER"), ("Gent", "LOC")]
    assert [entity["text"] for entity in doc._.rulener] == ["Anna"]


def test_a_second_component_builds_on_the_first(pipeline, tmp_path):
    nlp = pipeline('list town = "towns.csv" rule town: LOC(t:@town; id = t.id)')
    (tmp_path / "b.rules").write_text('rule a: "in" LOC(t:<LOC>; at = lower(t.id)) rule b: ORG("FC" <LOC>)')
    nlp.add_pipe("rulener", "second", config={"rules": str(tmp_path / "b.rules")})
    doc = nlp("Brugge en FC Brugge in Gent")
    assert [span._.rulener for span in doc.ents] == doc._.rulener
    assert [(one["rule"], one.get("values")) for one in doc._.rulener] == [
        ("town", None),
        ("b", None),
        ("town", {"id": "Q1296", "at": "q1296"}),
    ]
