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
