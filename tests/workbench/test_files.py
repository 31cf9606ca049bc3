"""What the workbench writes, and what it leaves alone."""

import json
from collections import deque
from pathlib import Path

import pytest

import rulener
from rulener.corpus import Corpus, Document, ReadOptions, Span
from rulener.errors import InputError, RulenerError
from rulener.language import reuse
from rulener.language.packs import PACKS_FOLDER
from rulener.workbench import questions
from rulener.workbench.corrections import Corrections
from rulener.workbench.disk import ChangedOnDiskError
from rulener.workbench.drafts import LoadOptions
from rulener.workbench.edits import RuleEditor
from rulener.workbench.rule_files import RuleFiles, first_file


def edited(files, name, text):
    return files.open(str(Path(name).resolve())) | {"text": text}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_saved_file_keeps_its_encoding_and_line_ends(encoding, end):
    Path("my.rules").write_bytes(f"# é{end}".encode(encoding))
    files = RuleFiles("my.rules", "")
    assert files.open(files.first)["text"] == "# é\n"
    files.save([edited(files, "my.rules", "# é\n# 🎉\n")])
    assert Path("my.rules").read_bytes() == f"# é{end}# 🎉{end}".encode(encoding)


def test_if_one_file_has_changed_on_disk_none_is_saved():
    files = RuleFiles("new.rules", "# start")
    files.note([str(Path("my.rules").resolve())])
    both = [edited(files, "my.rules", "mine"), edited(files, "new.rules", "mine")]
    Path("new.rules").write_text("theirs")
    with pytest.raises(ChangedOnDiskError):
        files.save(both)
    assert Path("new.rules").read_text() == "theirs" and Path("my.rules").read_text() != "mine"


def test_only_the_rules_own_files_are_saved(monkeypatch, folder):
    monkeypatch.setattr("rulener.workbench.disk.PACKS_FOLDER", str(folder / "packs/rules"))
    (shipped := folder / "packs/gazetteers/towns.txt").parent.mkdir(parents=True)
    shipped.write_text("Oslo")
    files = RuleFiles("my.rules", "")
    files.note([str(shipped)])
    assert not files.open(str(shipped))["editable"]
    with pytest.raises(RulenerError, match="shipped pack"):
        files.save([edited(files, shipped, "")])
    with pytest.raises(RulenerError, match="not one of the files"):
        files.save([{"path": str(folder / "other.txt"), "text": "", "version": "absent"}])
    assert shipped.read_text() == "Oslo" and not Path("other.txt").exists()


def test_packs_and_several_rule_sets_get_a_file_that_imports_them():
    name, text = first_file(["my.rules", "en"])
    assert name == "my-my-en.rules" and text.startswith('import "my.rules"\nimport en\n')
    assert first_file(["nl"])[0] == "my-nl.rules"
    assert not RuleFiles(f"{PACKS_FOLDER}/en/pack.rules", "").open(f"{PACKS_FOLDER}/en/pack.rules")["editable"]


def test_corrections_keep_what_others_wrote_and_are_read_as_gold():
    theirs = {"text": "Oslo", "entities": [{"start": 0, "end": 4, "label": "LOC", "by": "a model"}], "page": 3}
    Path("c.jsonl").write_text(f"\n{json.dumps(theirs)}\r\n")
    corrections, text = Corrections("c.jsonl"), "🎉 \ud800\u2028Ada"
    corrections.correct(Document("one", text), [Span(4, 7, "PER")])
    assert json.loads(Path("c.jsonl").read_text("utf-8").split("\n")[0]) == theirs
    gold = [(one.text, one.entities) for one in Corpus(["c.jsonl"], ReadOptions(gold=True)).with_gold()]
    assert gold == [("Oslo", [Span(0, 4, "LOC")]), (text, [Span(4, 7, "PER")])]
    corrections.correct(Document("two", "Oslo"), [])
    corrections.correct(Document("one", text), None)
    assert json.loads(Path("c.jsonl").read_text()) == theirs | {"id": "two", "entities": []}


def test_corrections_are_not_written_over_a_file_that_has_changed():
    corrections = Corrections("c.jsonl")
    Path("c.jsonl").write_text(theirs := '{"text": "a", "entities": []}\n')
    with pytest.raises(ChangedOnDiskError):
        corrections.correct(Document(1, "b"), [])
    assert Path("c.jsonl").read_text() == theirs and not corrections.documents


@pytest.mark.filterwarnings("ignore:.*left out")
@pytest.mark.parametrize(
    "second", ['{"text": "a", "entities": []}', '{"text": "b", "entities": [], "answer": "reject"}']
)
def test_corrections_that_saving_would_lose_are_refused(second):
    Path("c.jsonl").write_text(f'{{"text": "a", "entities": []}}\n{second}\n')
    with pytest.raises(InputError, match=r"c\.jsonl:2"):
        Corrections("c.jsonl")


def source_of(rules):
    Path("my.rules").write_text(rules, newline="")
    return LoadOptions().source(RuleFiles("my.rules", "").draft({}))


@pytest.mark.parametrize(
    ("listed", "file", "after"),
    [
        ("[]", "my.rules", '["A \\"B\\""]'),
        ('["]", # "c"\r\n  "🎉",\r\n]', "my.rules", '"🎉", "A \\"B\\"",\n]'),
        ('"towns.txt"', "towns.txt", 'Oslo\nA "B"\n'),
        ('"towns.csv"', "my.rules", 'list town += ["A \\"B\\""]\n'),
    ],
)
def test_a_name_goes_where_the_list_keeps_its_entries(listed, file, after):
    Path("towns.txt").write_text("Oslo")
    Path("towns.csv").write_text("name,size\nOslo,1\n")
    editor = RuleEditor(source_of(f"rule town: LOC(@town)\r\nlist town = {listed}"))
    editor.add_entry("town", 'A\n "B"')
    ((path, text),) = editor.changed.items()
    assert Path(path).name == file and text.endswith(after)
    Path(path).write_text(text, "utf-8")
    assert [entity.text for entity in rulener.load("my.rules").tag('To A "B".')] == ['A "B"']


def test_in_a_long_text_an_answer_reaches_back_to_a_name_that_was_seen():
    engine = rulener.compile('rule dr: "Dr" PER(Cap) list known = seen PER phase again rule known: PER(@known)')
    text = "Dr Lind came.\n\n" + "and so on.\n\n" * 3000 + "So Lind left."
    span = Span(len(text) - 10, len(text) - 6, "PER")
    (found,) = questions.answer(engine, text, span, [span])["found"]
    assert (found["start"], found["rule"]) == (span.start, "known")
    assert ("antecedent", "[Lind](PER) at 3-7") in found["evidence"]


def test_what_is_kept_between_loads_follows_every_change(monkeypatch):
    monkeypatch.setattr(reuse, "_loads", deque(maxlen=3))

    def found(entries, more=""):
        reuse.keep_for_next_load()
        Path("towns.txt").write_text(entries)
        engine = rulener.compile(f'list town = "towns.txt" {more}\nrule town: LOC(@town)')
        return [entity.text for entity in engine.tag("Oslo, bergen, New York")]

    assert found("Oslo\nBergen") == ["Oslo"]
    assert found("Oslo\nBergen", "ignore case") == ["Oslo", "bergen"]
    assert found("Oslo\nBergen", 'list town += ["New York"] list town -= ["Oslo"]') == ["New York"]
    assert found("Oslo\nBergen") == ["Oslo"]
    assert found("New York") == ["New York"]
