import warnings
from pathlib import Path

import pytest

import rulener
from rulener.corpus import Corpus, ReadOptions


@pytest.fixture(scope="session")
def engine():
    from rulener.loading import source_of
    from rulener.redaction.engines import redaction_engine

    return redaction_engine(source_of("en"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def redact(engine):
    """Saves a file and gives its redaction, as bytes or text like the file. `redact.warnings` is one text."""

    def run(name, content, output=None, style="alias", **options):
        save(name, content)
        output = output or f"out{Path(name).suffix}"
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rulener.Redactor(engine, style=style).redact_files([name], output, **options)
        run.warnings = "\n".join(str(one.message) for one in caught)
        data = Path(output).read_bytes()
        return data if isinstance(content, bytes) else data.decode()

    return run


@pytest.fixture
def text():
    """Saves a file and gives the text that `tag` reads."""

    def read(name, content, **options):
        save(name, content)
        return "\n".join(document.text for document in Corpus([name], ReadOptions(**options)))

    return read
