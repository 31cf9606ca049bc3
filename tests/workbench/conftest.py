import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")

ROOT = Path(__file__).parents[2]
RULES = """\
list town = ["Oslo"]
rule town: LOC(@town)
rule doctor: "Dr" PER(Cap+)
rule any_name: "Dr" MISC(Cap)
example "In [Oslo](LOC)."
"""
TEXTS = ["🎉🎉 Dr Ada Lind left Oslo for Bergen.\r\nשלום Oslo עולם", "Bergen is <b>wet</b>, said Dr Berg."]


def write_texts(texts):
    Path("texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with `my.rules` and `texts.jsonl`."""
    monkeypatch.chdir(tmp_path)
    Path("my.rules").write_text(RULES)
    write_texts(TEXTS)
    return tmp_path


class Server:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "rulener", "ui", "--no-browser", "--port", "0", *arguments]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, env=environment, **pipes)
        self.address = next((line.strip() for line in self.process.stdout if line.startswith("http")), None)

    def stop(self):
        """What it complained of."""
        if self.process.stderr.closed:
            return ""
        if self.address:
            self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=60)[1]


@pytest.fixture
def serve():
    servers = []

    def serve(*arguments):
        servers.append(Server(*arguments))
        return servers[-1]

    yield serve
    assert [server.stop() for server in servers] == [""] * len(servers)


@pytest.fixture
def new_tab(browser):
    """No tab may raise an error, or ask anything of another machine."""
    from tests.workbench.browsing import PATIENCE

    context, trouble = browser.new_context(viewport={"width": 1300, "height": 900}), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or trouble.append(request.url))

    def new_tab(address=None, follows=True):
        """One that does not follow the server is as a tab in the background is."""
        page = context.new_page()
        if not follows:
            page.add_init_script("""Object.defineProperty(document, "hidden", { value: true });
                addEventListener("focus", (event) => event.target === window && event.stopImmediatePropagation());""")
        if address:
            page.goto(address)
        return page

    yield new_tab
    context.close()
    assert trouble == []


@pytest.fixture
def page(new_tab):
    return new_tab()
