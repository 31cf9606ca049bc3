from pathlib import Path

import pytest

from rulener.corpus import Corpus, ReadOptions
from rulener.progress import quietly
from rulener.workbench.disk import ChangedOnDiskError
from rulener.workbench.drafts import Draft, LoadOptions
from rulener.workbench.learning import LearningSession
from tests.induction import invented

pytest.importorskip("sklearn")


def test_learning_again_overwrites_neither_edited_rules_nor_the_decisions_of_others(folder):
    invented.write_seed(folder)
    invented.write_corpus("corpus.jsonl", invented.documents(8))
    documents = list(Corpus(["corpus.jsonl"], ReadOptions(gold=True)))
    session, seed = LearningSession(LoadOptions(), quietly), Draft(str(folder / "seed.rules"))
    name = session.learn(seed, seed, documents, False)["rules"][0]["name"]
    Path("seed-learned.decisions.json").write_text("theirs")
    with pytest.raises(ChangedOnDiskError):
        session.decide(name, True)
    learned = Path(session.finish()["path"])
    learned.write_text(edited := learned.read_text() + "\n# mine\n")

    session.learn(seed, Draft(str(learned)), documents, False)
    second = Path(session.finish()["path"])
    assert second.name == "seed-learned-2.rules" and 'import "seed-learned.rules"' in second.read_text()
    assert learned.read_text() == edited
