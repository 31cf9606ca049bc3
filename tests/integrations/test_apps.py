"""rulener inside an application: imports, entities as values, notebooks and threads."""

import copy
import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

from selectolax.lexbor import LexborHTMLParser

import rulener
from rulener.highlight import MOST_CHARACTERS_SHOWN
from tests.parallel.samples import RULES, TOWNS, plain, texts


def engine():
    return rulener.compile(RULES, lists={"town": TOWNS})


def test_importing_and_tagging_load_no_extra(python):
    script = "import sys, rulener; rulener.load('nl').tag('Gent')._repr_html_(); print(*sys.modules)"
    loaded = {name.partition(".")[0] for name in python("-c", script).split()}
    extras = {"spacy", "dask", "distributed", "pygls", "lsprotocol", "numpy", "pandas", "sklearn", "pycrfsuite"}
    assert "rulener" in loaded
    assert not loaded & (extras | {"typer", "rich", "jinja2", "pygments", "multiprocessing"})


def test_a_missing_extra_gives_the_line_that_installs_it(python, tmp_path):
    (tmp_path / "a.txt").write_text("Gent")
    script = "import sys; sys.modules.update(lsprotocol=None, distributed=None); from rulener.cli import main; main()"
    assert 'pip install ".[lsp]"' in python("-c", script, "lsp", code=1)
    on_cluster = ["tag", "-r", "nl", "a.txt", "-o", "out", "--scheduler", "unused"]
    assert 'pip install ".[dask]"' in python("-c", script, *on_cluster, code=1)


def test_the_lexer_is_found_by_its_entry_point(python):
    script = "from pygments.lexers import get_lexer_by_name as find; print(find('rulener').filenames)"
    assert "*.rules" in python("-c", script)


def test_entities_are_values():
    text = "Anna Smit in Gent, zegt Smit. Geheim."
    found = engine().tag(text)
    assert isinstance(found, list)
    assert repr(found[:1]) == "[Entity('Anna Smit', 'PER', 0, 9, rule='full_name')]"
    assert found == engine().tag(text)
    assert sorted(found, reverse=True) == found[::-1]
    assert len({*found, *engine().tag(text)}) == 3
    for twin in (pickle.loads(pickle.dumps(found)), copy.deepcopy(found)):
        assert twin == found
        assert json.dumps(plain([twin])) == json.dumps(plain([found]))
    assert b"Geheim" not in pickle.dumps(found)


def test_a_notebook_shows_the_text_as_text_with_the_entities_marked():
    found = rulener.compile('rule tag: X("<b>")').tag("<script>a</script> & <b> \ud800")
    page = LexborHTMLParser(found._repr_html_())
    assert page.css("script") == []
    assert page.body.text() == "<script>a</script> & <b>X ?"
    assert [(mark.text(), mark.attributes["title"]) for mark in page.css("mark")] == [("<b>X", "tag")]
    assert LexborHTMLParser(found[0]._repr_html_()).css_first("mark").text() == "<b>X"


def test_a_notebook_shows_only_the_start_of_a_long_text_and_no_wrong_marks():
    found = engine().tag("Gent " * MOST_CHARACTERS_SHOWN)
    assert found._repr_html_().count("<mark") == MOST_CHARACTERS_SHOWN // 5
    assert f"{4 * MOST_CHARACTERS_SHOWN:,} more characters" in found._repr_html_()
    found += engine().tag("Anna Smit")
    assert found._repr_html_() is None


def test_one_cold_engine_serves_many_threads():
    sample = [f"Jan Peeters{n % 7} uit Antwerpen. {text}" for n, text in enumerate(texts(300))]
    wanted, shared = plain(rulener.load("nl").tag_many(sample)), rulener.load("nl")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as threads:
            runs = list(threads.map(lambda n: plain(shared.tag_many(sample[n:] + sample[:n])), range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert runs == [wanted[n:] + wanted[:n] for n in range(8)]
