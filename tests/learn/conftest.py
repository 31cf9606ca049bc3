import pytest

import rulener
from rulener.language.files import Files
from rulener.language.resolve import Source
from rulener.learn.training import train
from rulener.loading import engine_for
from tests.learn.town_news import PACK, documents, marked_news


@pytest.fixture(scope="session")
def model():
    """Trained with no rules."""
    return train(rulener.compile(""), documents(marked_news()))


@pytest.fixture
def with_pack(tmp_path, monkeypatch):
    """Makes an engine for which `xx` and `yy` are packs."""
    monkeypatch.setattr("rulener.learn.model.pack_names", lambda: ["xx", "yy"])

    def make(rules="import xx", model=None, pack=PACK, more=""):
        for name in ("xx", "yy"):
            (tmp_path / name).mkdir(exist_ok=True)
            (tmp_path / name / "pack.rules").write_text(f"phase names\n{pack}{more}")
        return engine_for(Source(rules, files=Files(packs_folder=str(tmp_path))), False, model)

    return make


@pytest.fixture
def on_pack(with_pack):
    return train(with_pack(), documents(marked_news(30)))
