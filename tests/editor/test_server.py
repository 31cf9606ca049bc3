import asyncio
import os
import sys
from pathlib import Path

import pytest

from rulener.editor.semantic_tokens import LEGEND
from rulener.language.packs import PACKS_FOLDER

pytest_lsp = pytest.importorskip("pytest_lsp")
pytest_asyncio = pytest.importorskip("pytest_asyncio")
types = pytest.importorskip("lsprotocol.types")
pytestmark = pytest.mark.asyncio(loop_scope="module")

RULES = """\
list town = "towns.txt"
list surname = seen PER.last
let family = "van"? Cap
rule name: "mr" PER(last:family)
rule town: LOC(@town)
phase memory
rule again: PER(@surname)
  example "mr [Smit](PER) in [Gent](LOC)"
"""
SERVER = pytest_lsp.ClientServerConfig(
    server_command=[sys.executable, "-m", "rulener", "lsp", "--given-label", "GPE"],
    server_env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
)


@pytest_lsp.fixture(config=SERVER, scope="module", loop_scope="module")
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()
    assert await lsp_client._server.wait() == 0


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts = client, folder, {}

    def uri(self, name):
        return name if str(name).startswith("untitled:") else (self.folder / name).as_uri()

    def write(self, text, name="my.rules"):
        uri = self.uri(name)
        self.client.diagnostics.clear()
        if uri in self.texts:
            changes = [types.TextDocumentContentChangeWholeDocument(text)]
            document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        else:
            document = types.TextDocumentItem(uri, "rulener", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        self.texts[uri] = text

    async def problems(self, name="my.rules"):
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return list(self.client.diagnostics[self.uri(name)])

    def place(self, text, name="my.rules"):
        """Type the text, in which `¦` is the cursor."""
        self.write(text.replace("¦", ""), name)
        lines = text.partition("¦")[0].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(self.uri(name)), "position": position}

    async def complete(self, text, name="my.rules"):
        items = await self.client.text_document_completion_async(types.CompletionParams(**self.place(text, name)))
        return {item.label: item for item in items or ()}

    async def define(self, text):
        found = await self.client.text_document_definition_async(types.DefinitionParams(**self.place(text)))
        return [(one.uri, one.range.start.line) for one in found or ()]

    async def hover(self, text):
        found = await self.client.text_document_hover_async(types.HoverParams(**self.place(text)))
        return found and found.contents.value


@pytest_asyncio.fixture(loop_scope="module")
async def editor(client, tmp_path):
    (folder := tmp_path / "mijn régels").mkdir()
    (folder / "towns.txt").write_text("Gent\n```\n" + "".join(f"Town{n}\n" for n in range(1200)))
    yield (editor := Editor(client, folder))
    for uri in editor.texts:
        client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))


async def test_errors_come_and_go_as_you_type(editor):
    editor.write(RULES + 'rule a: X("😀" @twon)\r\nrule b: X(Cap')
    first, second = await editor.problems()
    assert "did you mean '@town'" in first.message
    assert (str(first.range), first.severity, second.range.start.line) == ("8:15-8:20", 1, 9)
    editor.write(RULES + "rule a: X(<GPE>)")
    assert await editor.problems() == []


async def test_failing_examples_and_warnings(editor):
    editor.write(RULES.replace("[Gent](LOC)", "Gent") + "let spare = Cap")
    unused, example = await editor.problems()
    assert (unused.severity, unused.message) == (2, "the macro 'spare' is unused")
    assert (example.range.start.line, example.severity) == (7, 1)
    assert "unwanted [Gent](LOC), from town" in example.message


@pytest.mark.parametrize(
    ("rules", "message"), [("list a = given\nrule a: X(@a)", "`given` lists: a"), ("rule a: X(pos=NOUN)", "no tags")]
)
async def test_examples_that_need_the_application_are_no_errors(editor, rules, message):
    editor.write(f'{rules}\nexample "[b](X)"')
    [note] = await editor.problems()
    assert (note.severity, message in note.message) == (3, True)


async def test_an_imported_file_is_checked_as_part_of_the_whole_with_unsaved_changes(editor):
    (editor.folder / "parts").mkdir()
    (editor.folder / "my.rules").write_text(main := 'list town = "towns.txt"\nimport "parts/places.rules"\n')
    (editor.folder / "parts" / "places.rules").write_text("")
    editor.write('rule town: LOC(@town)\nexample "[Gent](LOC)"', "parts/places.rules")
    assert await editor.problems("parts/places.rules") == []
    editor.write(main.replace("list town", "list city"))
    [there], [here] = await editor.problems("parts/places.rules"), await editor.problems()
    assert there.message.startswith("unknown list '@town'")
    assert (here.range.start.line, "places.rules:1: unknown list" in here.message) == (1, True)


async def test_a_file_of_a_pack_is_checked_within_the_pack(editor):
    file = Path(PACKS_FOLDER, "nl", "context.rules").resolve()
    text = file.read_text("utf-8")
    editor.write(text, file)
    assert [problem.message for problem in await editor.problems(file) if problem.severity == 1] == []
    names = await editor.complete(f"{text}\nrule mine: X(@¦", file)
    assert names and not any(name.startswith("nl.") for name in names)


async def test_a_buffer_that_was_never_saved(editor):
    editor.write("", "untitled:Untitled-1")
    assert await editor.problems("untitled:Untitled-1") == []
    assert "a" in await editor.complete('list a = ["b"]\nrule a: X(@¦', "untitled:Untitled-1")


async def test_completion_in_a_half_typed_rule(editor):
    lists = await editor.complete(RULES + 'rule a: X("😀" @to¦')
    assert {name: item.detail for name, item in lists.items()} == {"town": "1,202 entries", "surname": "seen PER.last"}
    assert str(lists["town"].text_edit.range) == "8:16-8:18"
    assert {"family", "@town", "PER", "Cap"} <= set(await editor.complete(RULES + "rule a: X(fa¦"))
    for start in ("rule a: X(<", "list b = seen ", 'example "[Gent]('):
        assert set(await editor.complete(f"{RULES}{start}¦")) == {"PER", "LOC", "GPE"}
    assert "nl" in await editor.complete("import ¦")
    assert any(name.startswith("nl.") for name in await editor.complete("import nl\nrule a: X(@nl.¦"))
    for start in ("# @", 'rule a: X("@', "rule a: X(/@", "rule "):
        assert await editor.complete(f"{RULES}{start}¦") == {}


async def test_go_to_definition(editor):
    here = editor.uri("my.rules")
    assert await editor.define(RULES.replace("@town", "@to¦wn")) == [(here, 0)]
    assert await editor.define(RULES.replace(":family", ":¦family")) == [(here, 2)]
    assert await editor.define(RULES + "rule a: X(<PE¦R>)") == [(here, 3), (here, 6)]
    assert await editor.define(RULES.replace("towns.txt", "towns¦.txt")) == [(editor.uri("towns.txt"), 0)]
    assert await editor.define(RULES.replace('"mr"', '"m¦r"')) == []
    assert await editor.define(RULES + "rule a: X(fam¦ily:Cap)") == []


async def test_go_to_definition_in_a_pack(editor):
    from pygls.uris import to_fs_path

    assert await editor.define("import n¦l") == [(Path(PACKS_FOLDER, "nl", "pack.rules").resolve().as_uri(), 0)]
    name = next(iter(await editor.complete("import nl\nrule a: X(@¦")))
    [(uri, line)] = await editor.define(f"import nl\nrule a: X(@¦{name})")
    assert f"list {name.removeprefix('nl.')}" in Path(to_fs_path(uri)).read_text("utf-8").split("\n")[line]


async def test_hover(editor):
    text = await editor.hover(RULES.replace("@town", "@to¦wn"))
    assert text.startswith('list `town`: 1,202 entries\n\n````rulener\n# towns.txt\n"Gent"\n"```"\n"Town0"')
    assert text.endswith('"Town7"\n# ...\n````')
    assert '"van"? Cap' in await editor.hover(RULES.replace(":family", ":fam¦ily"))
    assert "rule town" in await editor.hover(RULES.replace("LOC(@", "L¦OC(@"))
    assert await editor.hover(RULES + "¦") is None


async def test_semantic_tokens(editor):
    document = editor.place('# 😀\r\n\r\n  let a = "😀" @b¦')["text_document"]
    tokens = await editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))
    found = [(*tokens.data[at : at + 3], LEGEND[tokens.data[at + 3]]) for at in range(0, len(tokens.data), 5)]
    assert found == [
        (0, 0, 4, "comment"),
        (2, 2, 3, "keyword"),
        (0, 4, 1, "function"),
        (0, 2, 1, "operator"),
        (0, 2, 4, "string"),
        (0, 5, 2, "variable"),
    ]


async def test_values_and_facts(editor):
    rules = RULES + "rule size: N(Number; amount = 1)\nphase last\n"
    names = await editor.complete(rules + "rule a: X(n:<N> t:@town;\n  v = 1 / ¦")
    assert {"n", "t", "number", "today"} <= names.keys() and "Cap" not in names and "a" not in names
    assert names["number"].detail == "number(text, mark)"
    assert list(await editor.complete(rules + "rule a: n:<N> t:@town -> F(v = n.¦)")) == ["amount"]
    assert list(await editor.complete(rules + "rule a: X(n:<N> t:@town; v = t.n¦)")) == ["name"]
    assert "LineStart" in await editor.complete(rules + "rule a: X(Cap; v = 1 / 2) ¦")
    assert "pieces" in await editor.complete('list a = "towns.txt" ¦')
    assert "guess" in await editor.complete("import en without ¦")
    assert "small letters" in await editor.hover(rules + "rule a: X(Cap; v = 1 / low¦er(text))")
    assert await editor.define(rules + "rule a: X(n:<N>; v = n.amo¦unt)") == [(editor.uri("my.rules"), 8)]


async def test_macros_with_parameters_previous_and_named_files(editor):
    editor.write('rule spare: SECTION("Plan"; kind = "plan")', "theirs.rules")
    head = 'import "theirs.rules" as vendor\nlet word = Cap\nlet pair(first, word) = first word\nphase later\n'
    assert "pair(first, word)" in await editor.hover(head + "rule a: X(pa¦ir(Cap, Cap))")
    assert "first" in await editor.complete(head + "let other(first) = fi¦")
    assert "previous" in await editor.complete(head + "rule a: X(Cap; b = pre¦")
    assert "SECTION" in await editor.complete(head + "rule a: X(Cap; b = previous(¦")
    assert set(await editor.complete(head + "rule a: X(Cap; b = previous(SECTION).¦")) == {"kind"}
    assert "spare" in await editor.complete('import "theirs.rules" as vendor without sp¦')
