from functools import partial

import rulener
from rulener.bulk.name_index import index_names
from rulener.corpus import Document
from rulener.report.names import write_names_page


def test_search_narrows_the_table_and_the_chart(show):
    engine = rulener.compile('rule person: PER("Adá"? "Brandt") rule odd: ORG("<b>Zelko</b>")')
    text = "<script>alert(1)</script> Adá Brandt of <b>Zelko</b>, or Brandt"
    page = show(partial(write_names_page, index_names(engine, [Document("<i>", text)], {"PER", "ORG"}), None))
    assert page.locator("#chart .name").all_inner_texts() == ["Adá Brandt", "<b>Zelko</b>"]
    page.fill("[name=text]", "ada")
    assert page.locator("#names bdi").all_inner_texts() == page.locator("#chart .name").all_inner_texts()
    assert page.inner_text("#shown") == "1 of 2 names"


def test_a_row_opens_to_every_mention_and_fits_a_narrow_window(show):
    engine = rulener.compile('rule person: PER("Ada"? "Brandt")')
    documents = [Document("<b>" + "one" * 30, "</script> Ada Brandt, or Brandt"), Document(2, "Ada Brandt. " * 250)]
    page = show(partial(write_names_page, index_names(engine, documents, {"PER"}, every_mention=True), None))
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("button.open")
    assert page.locator(".mentions h3").all_inner_texts() == [documents[0].id, "2"]
    assert page.locator(".mentions p").first.inner_text() == "</script> Ada Brandt, or Brandt"
    page.click("text=Show more mentions")
    assert page.locator(".mentions mark").count() == 252
    assert page.evaluate("[...document.querySelectorAll('html, .card')].every(e => e.scrollWidth <= e.clientWidth)")
