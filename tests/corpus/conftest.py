import pytest

from rulener.corpus import Corpus, ReadOptions


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write one file in an empty working folder, and read its documents."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(Corpus([name], ReadOptions(**options)))

    return read


@pytest.fixture
def names():
    return lambda document: [(document.text[start:end], label) for start, end, label in document.entities]
