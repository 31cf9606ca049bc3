from functools import partial

import rulener
from rulener.corpus import Document, Span
from rulener.corpus.evaluation import Evaluation
from rulener.report.evaluation import write_evaluation

LABELS = ["AMENITY", "CUISINE", "DISH", "HOURS", "LOCATION", "PRICE", "RATING", "RESTAURANT_NAME"]


def test_the_matrix_of_many_labels_is_whole_and_a_click_shows_its_errors(show):
    engine, evaluation = rulener.compile("rule dish: DISH(Word)"), Evaluation(keep_mistakes=True)
    for label in LABELS:
        evaluation.add(Document(label, "soup", [Span(0, 4, label)]), engine.tag("soup"))
    page = show(partial(write_evaluation, evaluation, "rules", ["gold"]))
    assert page.locator("#confusion").evaluate("e => e.parentElement.scrollWidth <= e.parentElement.clientWidth")
    page.click("[data-cell='PRICE → DISH'][aria-pressed]")
    (error,) = page.locator("#errors li:visible").all()
    assert 0 < error.bounding_box()["y"] < page.viewport_size["height"] / 2
