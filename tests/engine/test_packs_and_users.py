"""How a user's rules and a pack's get along, on two small packs whose results never move."""

import pickle

import pytest

import rulener
from rulener.language import parse_cache
from rulener.language.files import Files
from rulener.language.resolve import Source
from tests.marking import MARK, marked

PACKS = {
    "xx/pack.rules": """
        import "words.rules"
        list place = ["Gent", "Den Haag"] ignore accents
        list known = seen PER.last
        rule place priority 5: LOC(@place)
        rule weak priority -5: MISC("Zomer")

        phase context
        rule titled: "mr" PER(last:name)
        rule club priority 9: ORG("AA" Cap)
        rule long: MISC("AA" Cap Cap)
        rule group priority 9: ORG("Groep" Cap+)
        rule bank: ORG("Bank" <LOC>)
        rule trip: "van" <LOC> "naar" LOC(Cap)

        phase memory
        rule again: PER(@known)
    """,
    "xx/words.rules": 'list stop = ["De"]\nlet name = [Cap & !@stop]',
    "xx/extra.rules": 'phase context\nrule product: "app" PRODUCT(name)',
    "yy/pack.rules": 'list place = ["Gent", "Orva"]\nrule place: GPE(@place)',
}


@pytest.fixture
def engine_for(tmp_path):
    for name, content in PACKS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    return lambda rules, **supplied: rulener.Engine(Source(rules, files=Files(packs_folder=str(tmp_path)), **supplied))


CASES = {
    "plain rules run before the pack": ('rule r: X("Gent")', "[Gent](X), [Den Haag](LOC)"),
    "names do not clash": (
        'list place = ["Luik"] let name = Number rule place: X(@place name)',
        "[Luik 1](X), [Gent](LOC) 2, mr [Maes](PER)",
    ),
    "a pack's lists and macros can be used": ('list stop = ["Bb"] rule r: X(@xx.place xx.name)', "[Gént Bb](X), De"),
    "a pack's list is a source, without its options": ("list own = @xx.place rule r: X(@own)", "[Gent](X) [Gént](LOC)"),
    "a pack's list can be changed": (
        'list xx.place += ["Liège"] list xx.place -= ["Gént"] list xx.stop += ["Het"]',
        "[Liege](LOC), Gent, mr Het",
    ),
    "a pack's remembered list can be changed": (
        'list xx.known += ["Zelk"] list xx.known -= ["Mei"]',
        "[Zelk](PER), mr [Mei](PER), Mei",
    ),
    "a phase of the user's own sees the pack": ('phase after rule r: X(<PER> "jr")', "mr [Maes](PER), [Maes jr](X)"),
    "a phase with the name of a pack's is another": (
        'phase context rule r: X(<PER> "jr")',
        "mr [Maes](PER), [Maes jr](X)",
    ),
    "priority 0 leaves a pack's entities": ("phase after rule r: X(Cap)", "[Gent](LOC), [Zomer](MISC), [Luik](X)"),
    "priority 1 replaces any of a pack's entities": (
        "phase after rule r priority 1: X(Cap+)",
        "[Gent](X), [AA Luik](X)",
    ),
    "the user cannot split a pack's entity": ('phase after rule r priority 1: X("Haag")', "[Den Haag](LOC), [Haag](X)"),
    "a pack's priority does not replace the user's entity": ('rule r priority -9: X("Luik")', "AA [Luik](X)"),
    "a pack's match stops short of the user's entity": ('rule r: X("Luik")', "[Groep Orva](ORG) [Luik](X)"),
    "a pack's priority replaces its own entities": ("", "[AA Gent](ORG), [AA Zomer](ORG)"),
    "a user's rule in a pack's phase sees priority 0": (
        'phase xx.context rule a priority 1: X("Gent") rule b: Y("Zomer")',
        "[Gent](X), [Zomer](MISC)",
    ),
    "a negative priority loses to the pack in a shared phase": (
        'phase xx.context rule r priority -1: X("mr"? Cap "x")',
        "mr [Maes](PER) x",
    ),
    "a pack does not take in the user's entity": ('rule r: LOC("Luik")', "Bank [Luik](LOC), [Bank Gent](ORG)"),
    "a pack uses the user's entities as context": ('rule r: LOC("Luik")', "van [Luik](LOC) naar [Zele](LOC)"),
    "a pack remembers the user's entities": ('rule r: "dr" PER(last:Cap)', "[Maes](PER), dr [Maes](PER)"),
    "a plain veto holds for the whole pack": ('veto v: _("Gent") | PER("Mei")', "Gent, mr Mei, [AA Gent](ORG)"),
    "a veto in a pack's phase starts there": ("phase xx.context veto v: LOC(Cap)", "van [Gent](LOC) naar Zele"),
    "a reopened phase runs in its place": (
        'phase xx.context rule r: <LOC> ":" PER(last:Cap)',
        "[Gent](LOC): [Maes](PER), [Maes](PER)",
    ),
    "the first phase of a pack can be reopened": ('phase xx.main rule r: X("Den" Cap Cap)', "[Den Haag Zuid](X)"),
    "in a shared phase, priority 1 beats the pack": ('phase xx.context rule r priority 1: X("Luik")', "AA [Luik](X)"),
    "in a shared phase, length decides at priority 0": (
        'phase xx.context rule r: X("Luik" | "Zele" "a" "b")',
        "[AA Luik](ORG), AA [Zele a b](X)",
    ),
    "in a shared phase, the pack keeps its own priorities": ('phase xx.context rule r: X("x")', "[AA Bb](ORG) Cc"),
    "a pack does not replace what the user found in its phase": (
        'phase xx.main rule r: X("Luik")',
        "AA [Luik](X)",
    ),
    "a pack is included once": ("import xx import xx.extra import xx.extra", "app [Orva](PRODUCT), [Gent](LOC)"),
    "packs run in the order of their imports": ("import yy", "[Gent](LOC), [Orva](GPE)"),
}


@pytest.mark.parametrize(("rules", "want"), CASES.values(), ids=CASES)
def test_rules_after_a_pack(engine_for, rules, want):
    text = MARK.sub(r"\1", want)
    assert marked(text, engine_for(f"import xx\n{rules}").tag(text)) == want


def test_a_phase_before_the_import_runs_before_the_pack(engine_for):
    engine = engine_for('phase early import xx rule r: X("Gent")')
    assert [entity.label for entity in engine.tag("Gent")] == ["X"]


def test_a_pack_s_names_can_be_used_before_the_import(engine_for):
    engine = engine_for('list xx.place += ["Luik"] phase xx.memory rule r: X(<LOC> "!") import xx')
    assert [entity.label for entity in engine.tag("Luik! en Gent")] == ["X", "LOC"]


def test_names_come_back_qualified(engine_for):
    gent, luik = engine_for('import xx phase xx.context rule own: X("Luik")').tag("Gent Luik")
    assert (gent.rule, gent.entries, luik.rule) == ("xx.place", [{"list": "xx.place", "name": "Gent"}], "own")


def test_a_pack_s_list_takes_given_entries(engine_for):
    engine = engine_for("import xx list xx.place += given", lists={"xx.place": [{"name": "Luik", "id": 4}]})
    assert engine.tag("Luik")[0].entries == [{"list": "xx.place", "name": "Luik", "id": 4}]


def test_a_pack_leaves_entities_from_elsewhere_alone(engine_for):
    engine = engine_for("import xx", given_labels=("X",))
    assert [entity.rule for entity in engine.tag("AA Luik", entities=[(3, 7, "X")])] == ["given"]


def test_changing_a_shipped_pack_changes_no_other_engine():
    text = "Wij wonen in Gent."
    changed = rulener.compile('import nl list nl.place -= ["Gent"] rule r: X(@nl.place)')
    assert "X" not in [entity.label for entity in changed.tag(text)]
    assert marked(text, rulener.compile("import nl rule r: X(@nl.place)").tag(text)) == "Wij wonen in [Gent](X)."


class _Harmful:
    def __reduce__(self):
        return pytest.fail, ("the stored tree ran code",)


@pytest.mark.parametrize("stored", [b"", b"\x80\x04garbage", pickle.dumps(_Harmful()), None], ids=repr)
def test_a_stored_syntax_tree_is_only_used_if_it_is_sound_and_current(stored, tmp_path, monkeypatch):
    monkeypatch.setattr(parse_cache, "cache_from_source", lambda _: tmp_path / "module.pyc")
    first = parse_cache.parsed_pack("rule a: A(Cap; n = 1.5)", "pack.rules")
    (tree,) = tmp_path.iterdir()
    if stored is None:
        with monkeypatch.context() as patch:
            patch.delattr(parse_cache, "parsed")
            assert parse_cache.parsed_pack("rule a: A(Cap; n = 1.5)", "pack.rules") == first
    else:
        tree.write_bytes(stored)
        assert parse_cache.parsed_pack("rule a: A(Cap; n = 1.5)", "pack.rules") == first
    assert parse_cache.parsed_pack("rule b: B(Cap)", "pack.rules")[0][0].name == "b"
