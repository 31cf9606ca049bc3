"""Who is let in, and what the command says when it cannot start."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.cli.conftest import cli  # noqa: F401


def test_only_its_own_page_with_the_token_is_served(serve):
    address = urlsplit(serve("-r", "my.rules", "texts.jsonl").address)
    assert address.hostname == "127.0.0.1"
    with httpx.Client(base_url=f"http://{address.netloc}", trust_env=False, timeout=60) as client:
        for method, path in [("GET", "/"), ("GET", "/app.js"), ("POST", "/api/session")]:

            def status(query, method=method, path=path, **headers):
                return client.request(method, f"{path}?{query}", headers=headers, json={}).status_code

            assert status(address.query) == status(address.query, origin=f"http://{address.netloc}") == 200
            assert status("") == status("token=") == status("token=é") == status(address.query[:-1]) == 403
            assert status(address.query, host=f"elsewhere.test:{address.port}") == 403
            assert status(address.query, origin="http://127.0.0.1:1") == status(address.query, origin="null") == 403

        def post(name, **request):
            return client.post(f"/api/{name}?{address.query}", **request)

        assert post("open", content="{").status_code == post("open", json={"name": 1}).status_code == 400
        for name, fields in [
            ("open", {"path": 1}),
            ("document", {"document": "first"}),
            ("check", {"edits": ["a"], "document": 0}),
            ("correct", {"document": 0, "seen": [], "wanted": [[0, None]]}),
            ("upload", {"name": "a.txt", "content": "a"}),
            ("search", {"edits": {}, "pattern": "Cap", "start": -1, "most": 1}),
            ("session", [1]),
        ]:
            assert post(name, json=fields).status_code == 400
        far = {"edits": {}, "path": str(Path("my.rules").resolve()), "line": 999, "column": 999}
        assert post("cursor", json=far).status_code == 200
        assert "error" in post("check", json={"edits": {"\0": ""}, "document": 0}).json()
        assert post("upload", content=r'{"name": "\ud800.txt", "content": "YQ=="}').json()["numbers"] == [2]
        assert post("close", json={}).status_code == post("_gold", json={}).status_code == 404
        assert "not one of the files" in post("open", json={"path": str(Path("texts.jsonl").resolve())}).json()["error"]


def test_what_the_workbench_wrote_is_not_read_as_text(serve):
    Path("my.rules").unlink()
    Path("my-learned-lists").mkdir()
    for name in ("my-learned.decisions.json", "my-learned-lists/names.txt", "my-learned-notes.txt"):
        Path(name).write_text("{}")
    Path("my.corrections.jsonl").write_text('{"text": "pasted once", "entities": []}')
    session = serve("-r", "my-learned.rules", ".").address.replace("/?", "/api/session?")
    assert httpx.post(session, json={}, trust_env=False, timeout=60).json()["documents"] == 4


def test_a_port_that_is_taken(cli):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("ui", "--no-browser", "--port", str(taken.getsockname()[1]))
    assert result.code == 1 and "choose another with --port" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "no such file"),
        (["--corrections", "c.gz"], "ends in .jsonl"),
        (["-r", "xy"], "unknown pack"),
        (["-r", "absent/new.rules"], "no folder absent"),
        (["--corrections", "texts.jsonl"], "texts.jsonl:1: corrections are one object a line"),
    ],
)
def test_what_cannot_be_opened_is_refused_at_the_start(cli, arguments, message):  # noqa: F811
    result = cli("ui", "--no-browser", "--port", "0", *arguments)
    assert result.code == 1 and message in result.err
