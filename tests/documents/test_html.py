import base64
from xml.etree import ElementTree

import pytest

from tests.documents.recipient import found, photo

PICTURE = f"data:image/jpeg;base64,{base64.b64encode(photo()).decode()}"
PAGE = f"""<!-- saved by Ivan Tarnakov --><!DOCTYPE html><html lang="en"><head><meta charset="iso-8859-1">
<title>On Ada Brandt</title><meta name="author" content="Ivan Tarnakov"><script>var a = "Quenneth"</script>
<style>/* Tarnakov */ #ada-brandt p {{ color: red; font-family: "Times New Roman"; background: url(quenneth.png) }}
p::after {{ content: "Quenneth" }}</style></head><body onload="hi('Quenneth')">
<div id="ada-brandt" class="col-md-6"><p>Café: <b>Ada</b>
  Bra<i>ndt</i> &lt;wrote&gt; to <a href="mailto:ov@example.org" title="Omar Vale">him</a>, <a href="#ada-brandt">up</a>
<span hidden>Maria Quenneth</span><img src="{PICTURE}" alt="Omar Vale" srcset="quenneth.jpg 2x"></div>
<table><tr><th colspan="2">Ward<th>Surname<tr><td>east<td>3<td>young</table>
<input name="surname" value="hope"><div data-surname="baker"></div><iframe srcdoc="Quenneth"></iframe>
<svg><path d="M1 2C3 4 5 6 7 8"/><text>Omar Vale</text></svg><noscript>Quenneth</noscript><textarea>Omar Vale</textarea>
</body></html><!-- Tarnakov -->""".encode("latin-1")


def test_a_page_keeps_its_structure_and_nothing_that_is_hidden(redact):
    page = redact("a.html", PAGE, style="label").decode()
    assert found(page, "Brandt ndt Vale Tarnakov Quenneth example.org young hope baker C3 script") == []
    for kept in [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        "<title>On [PER]</title>",
        '#redacted1-redacted2 p { color: red; font-family: "Times New Roman"; background: none }',
        '<div id="redacted1-redacted2" class="col-md-6"><p>Café: <b>[PER]</b><i></i>',
        '&lt;wrote&gt; to <a title="[PER]">',
        '<a href="#redacted1-redacted2">',
        "<td>east</td><td>3</td><td>[PER]</td>",
    ]:
        assert kept in page
    assert PICTURE[:60] not in page
    assert all(kind in redact.warnings for kind in ("scripts", "pictures", "authors", "comments"))


def test_a_kept_picture_loses_its_metadata(redact):
    page = redact("a.html", PAGE, keep_pictures=True).decode()
    picture = base64.b64decode(page.partition("data:image/jpeg;base64,")[2].partition('"')[0])
    assert picture.startswith(b"\xff\xd8") and b"Tarnakov" not in picture


def test_the_text_of_a_page_has_the_same_context(redact):
    assert "east\n\n3\n\n[PER]" in redact("a.html", PAGE, "out.txt", style="label").decode()


def test_xhtml_stays_well_formed(redact):
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Ada Brandt<br/>left&#160;us</p><hr/></body></html>'
    assert "".join(ElementTree.fromstring(redact("a.xhtml", page)).itertext()) == "[PER 1]left\xa0us"


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>ward<th>surname<th>bed<tr><td rowspan=2>east<td>baker<td>1<tr><td>young<td>2</table>",
        "<dl><dt>Surname<dd>young<dt>Ward<dd>east<dt>First name<dd>rose</dl>",
        "<label for=a>Surname:</label> <input id=a value=young> <input value=east>",
        "<label>Surname <input value=young></label> east",
        "<p id='tel-2079460958' data-quenneth=1 class=east>Maria Quenneth",
    ],
)
def test_labels_are_context_and_names_in_markup_go(redact, markup):
    assert found(redact("a.html", markup), "young baker rose quenneth 7946 east") == ["east"]
