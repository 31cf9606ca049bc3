import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import pytest

import rulener
from rulener.learn import storage
from rulener.learn.model import Model
from rulener.learn.storage import ModelError
from tests.learn.town_news import NEW, NEW_NAMES, names

# Trained on town_news by the first release. Never train them again: they stand for the models that users keep.
STORED = Path(__file__).with_name("stored")
RULES = 'list form = ["Holdings"] rule firm: FIRM(@form "Inc")'


@pytest.mark.parametrize("learner", ["crf", "vote"])
def test_models_of_the_first_release_give_what_they_gave(learner):
    found = rulener.compile(RULES, model=STORED / f"format-1-{learner}.model", threshold=0.1).tag(
        NEW + " So Vell left."
    )
    expected = json.loads((STORED / "expected.json").read_text())[learner]
    assert names(found)[:3] == NEW_NAMES
    assert {entity.text: entity.confidence for entity in found} == pytest.approx(expected, abs=0.002)


def test_tagging_with_a_crf_needs_no_extra():
    code = f"""
import sys, rulener
assert rulener.compile({RULES!r}, model=sys.argv[1]).tag({NEW!r})
assert not {{"numpy", "pycrfsuite", "sklearn"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code, STORED / "format-1-crf.model"], check=True, cwd=STORED.parents[2])


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        for name, data in members.items():
            file.writestr(name, data)
    return stream.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


@pytest.mark.parametrize("data", [b"", b"lCRF\0\0", zipped({"a": "b"}), zipped({"manifest.json": "[]"})])
def test_foreign_files_are_refused(data):
    with pytest.raises(ModelError, match=r"x\.model: this is not a rulener model"):
        Model.from_bytes(data, "x.model")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(rulener.RulenerError, match=r"gone\.model: cannot read this model"):
        rulener.compile("", model=tmp_path / "gone.model")


def test_a_newer_format_asks_for_an_upgrade(model, monkeypatch):
    _, parts = storage.read(model.to_bytes(), "")
    monkeypatch.setattr(storage, "VERSION", 3)
    newer = storage.write(parts)
    monkeypatch.undo()
    with pytest.raises(ModelError, match="format 3, from a newer rulener"):
        Model.from_bytes(newer)


def test_a_changed_part_fails_its_checksum(model):
    members = members_of(model.to_bytes())
    members["names.json"] = members["names.json"].replace(b"PER", b"PEP")
    with pytest.raises(ModelError, match=r"the checksum of names\.json is wrong"):
        Model.from_bytes(zipped(members))


def test_a_model_that_is_too_large_is_refused(model, monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", 1000)
    with pytest.raises(ModelError, match="at most"):
        Model.from_bytes(model.to_bytes())


def test_damage_is_reported_or_harmless(model):
    random, data = Random(0), model.to_bytes()
    spots = [*range(60), *range(len(data) - 250, len(data)), *random.sample(range(len(data)), 50)]
    damaged = [data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :] for at in spots]
    for one in [*damaged, *(data[:at] for at in spots)]:
        try:
            loaded = Model.from_bytes(one)
        except ModelError:
            continue
        assert names(rulener.compile("", model=loaded).tag(NEW)) == NEW_NAMES


def changed(value, random):
    """The JSON value with one thing in it replaced or taken out."""
    if not isinstance(value, dict | list) or not value or random.random() < 0.15:
        return random.choice([None, -1, 0, 10**30, 1.5, "", "crf", [], {}, [[]], True])
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value, dict) and "weights" in value and random.random() < 0.6:
        key = "weights"
    if random.random() < 0.2:
        del value[key]
    else:
        value[key] = changed(value[key], random)
    return value


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("file", ["format-1-crf.model", "format-1-vote.model", None])
def test_wrong_contents_with_right_checksums_are_refused_or_run(file, model, monkeypatch):
    random, refused = Random(0), 0
    version, parts = storage.read((STORED / file).read_bytes() if file else model.to_bytes(), "")
    monkeypatch.setattr(storage, "VERSION", version)
    for _ in range(100):
        name = random.choice([*parts, *["names.json"] * 6])
        if name.endswith(".json"):
            part = json.dumps(changed(json.loads(parts[name]), random)).encode()
        else:
            part = random.randbytes(len(parts[name]) - random.choice([0, 0, 4]))
        try:
            found = rulener.compile(RULES, model=Model.from_bytes(storage.write(parts | {name: part}))).tag(NEW)
        except ModelError:
            refused += 1
        else:
            assert all(0 < entity.confidence < 1 for entity in found)
    assert refused > 40


def test_pii_and_redaction_combine_with_a_stored_model():
    engine = rulener.compile(f"import pii {RULES}", model=STORED / "format-1-crf.model")
    text = NEW + " Mail a@example.org now."
    assert [entity.label for entity in engine.tag(text)] == ["PER", "LOC", "ORG", "EMAIL"]
    assert not {"Quilla", "Yothby", "Xandry", "a@example.org"} & set(rulener.Redactor(engine).redact(text).split())
