from functools import partial

import pytest

import rulener
from rulener.corpus import Document, Span
from rulener.corpus.evaluation import Evaluation
from rulener.corpus.formats.inline import unmarked
from rulener.report.documents import write_documents
from rulener.report.evaluation import write_evaluation

ENGINE = rulener.compile('rule town: LOC("Gent" | "Luik") rule mister: "heer" PER(Cap) rule day: DATE("maandag")')
GOLD = [
    "De heer [Smit](PER) woont in [Gent](LOC).",
    "[Luik](ORG) won maandag van [Brugge](ORG).",
    "De heer [Jan Maes](PER) zag de heer Des huizes.",
]
MARKUP = """<img src=x onerror="document.title='run'"></script>"'&amp;"""


def report(documents, name="my.rules"):
    evaluation = Evaluation(keep_mistakes=True)
    for document in documents:
        evaluation.add(document, found := ENGINE.tag(document.text))
        evaluation.add_comparison(document, [], found)
    return partial(write_evaluation, evaluation, name, [name])


@pytest.fixture
def page(show):
    return show(report(Document(number, *unmarked(marked)) for number, marked in enumerate(GOLD)))


def rows(page, table):
    return [row.split() for row in page.locator(f"#{table} tr").all_inner_texts()]


def errors(page):
    return page.locator("#errors > li:not([hidden]) .context > mark").all_text_contents()


def test_scores_and_confusion_matrix(page):
    assert rows(page, "scores")[-1] == ["overall", "40.00", "40.00", "40.00", "5", "5", "2"]
    assert page.locator("#confusion thead th").all_inner_texts()[1:] == ["LOC", "ORG", "PER", "wrong span", "nothing"]
    assert rows(page, "confusion")[1:] == [
        ["LOC", "1", "·", "·", "·", "·"],
        ["ORG", "1", "0", "·", "·", "1"],
        ["PER", "·", "·", "1", "1", "·"],
        ["nothing", "·", "·", "1", "·", "·"],
    ]


def test_filters_combine_and_clear(page):
    assert errors(page) == ["Luik", "Brugge", "Jan", "Des"]
    page.select_option("[name=label]", "ORG")
    assert errors(page) == ["Luik", "Brugge"]
    page.select_option("[name=kind]", "missed")
    assert (errors(page), page.inner_text("#shown")) == (["Brugge"], "1 of 4")
    assert not page.locator("#errors > li").first.is_visible()
    page.click("#clear")
    page.select_option("[name=rule]", "mister")
    assert errors(page) == ["Jan", "Des"]
    page.click("#clear")
    page.fill("[name=text]", "BRUGGE")
    assert errors(page) == ["Luik", "Brugge"]


def test_a_cell_of_the_matrix_shows_its_errors(page):
    page.click("button[data-cell='ORG → LOC']")
    assert errors(page) == ["Luik"]
    page.click("button[data-cell='ORG → LOC']")
    assert len(errors(page)) == 4


def test_what_a_change_gained(page):
    assert page.locator(".changes", has_text="Gained").locator("mark").all_text_contents() == ["Smit", "Gent"]


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_markup_in_a_report_stays_text(show):
    page = show(report([Document(MARKUP, f"{MARKUP} Gent", [Span(0, len(MARKUP), MARKUP)])], MARKUP))
    assert (errors(page), page.locator("img").count()) == ([MARKUP], 0)
    assert page.title() == f"Evaluation of {MARKUP} · rulener"


def test_tagged_text_is_shown_whole_and_stays_text(show):
    text = f"{MARKUP}\n\nin Gent"
    page = show(partial(write_documents, [(Document(MARKUP, text), ENGINE.tag(text))]))
    assert (page.text_content(".text"), page.text_content("h2"), page.locator("img").count()) == (text, MARKUP, 0)
    assert [page.get_attribute("mark", name) for name in ("data-label", "title")] == ["LOC", "town"]
