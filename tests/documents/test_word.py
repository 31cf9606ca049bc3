from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml

from rulener.errors import InputError
from tests.corpus.samples import saved, zipped
from tests.documents.recipient import everything, found, parts, photo

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{MAIN}" xmlns:r="{LINKS}" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:x="urn:other" '
    'xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
run = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>".format


def relationships(*links):
    """Each is an id, a kind and a target."""
    listed = "".join(
        f'<Relationship Id="{key}" Type="{LINKS}/{kind}" Target="{target}"'
        + ' TargetMode="External"' * (":" in target)
        + "/>"
        for key, kind, target in links
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'
    )


def word(body, links=(), change=str, **others):
    members = {
        "_rels/.rels": relationships(("main", "officeDocument", "word/document.xml")),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": relationships(*links),
    }
    return zipped(
        {name: change(xml) for name, xml in members.items()}
        | {f"word/{k.replace('_', '.')}": v for k, v in others.items()}
    )


def field(instruction, result):
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    pieces = "".join(f"<w:r><w:instrText>{piece}</w:instrText></w:r>" for piece in instruction.split("|"))
    return f"{marks[0]}{pieces}{marks[1]}{run(result)}{marks[2]}"


def paragraphs(data):
    return [paragraph.text for paragraph in docx.Document(BytesIO(data)).paragraphs]


def test_a_document_keeps_its_form_and_no_part_has_what_is_hidden(redact):
    document = docx.Document()
    document.core_properties.author = "Ivan Tarnakov"
    document.sections[0].header.paragraphs[0].text = "On Ada Brandt"
    paragraph = document.add_paragraph("We met ", style="List Number")
    paragraph.add_run("Ada Bra").bold = True
    paragraph.add_run("ndt and Omar\tVale.")
    document.add_comment(paragraph.runs[1], "Ask Maria Quenneth", author="Ivan Tarnakov")
    document.styles.add_style("Brandt letter", 1)
    document.add_paragraph("Yours", style="Brandt letter")
    for row, texts in zip(document.add_table(2, 2).rows, [["Surname", "Ward"], ["young", "east"]], strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_picture(BytesIO(photo()))._inline.docPr.set("descr", "Maria Quenneth")
    variable = f'<w:docVars {NAMESPACES}><w:docVar w:name="a" w:val="Tarnakov"/></w:docVars>'
    document.settings.element.append(parse_xml(variable))

    data = redact("a.docx", saved(document), style="label")
    new = docx.Document(BytesIO(data))
    assert found(everything(data), "Brandt Vale Tarnakov Quenneth young thumbnail customXml/") == []
    assert [(one.text, one.bold) for one in new.paragraphs[0].runs[:2]] == [("We met ", None), ("[PER]", True)]
    assert [one.style.name for one in new.paragraphs[:2]] == ["List Number", "redacted1 letter"]
    assert [cell.text for cell in new.tables[0].rows[1].cells] == ["[PER]", "east"]
    assert (new.sections[0].header.paragraphs[0].text, next(iter(new.comments)).text) == ("On [PER]", "Ask [PER]")
    assert [len(content) < 100 for name, content in parts(data).items() if "media" in name] == [True]
    assert "authors and properties; pictures" in redact.warnings

    kept = parts(redact("a.docx", saved(document), "kept.docx", keep_pictures=True))["word/media/image1.jpeg"]
    assert len(kept) > 500 and b"Tarnakov" not in kept


def test_tracked_changes_are_accepted(redact):
    by = 'w:id="1" w:author="Ivan Tarnakov"'
    row = "<w:tr><w:trPr>{}</w:trPr><w:tc><w:p>{}</w:p></w:tc></w:tr>".format
    body = (
        f"<w:p><w:pPr><w:rPr><w:del {by}/></w:rPr><w:pPrChange {by}/></w:pPr>{run('Ada ')}</w:p>"
        f"<w:p><w:del {by}><w:r><w:delText>secret</w:delText></w:r></w:del><w:ins {by}>{run('Brandt left.')}</w:ins>"
        f"<w:moveFromRangeStart {by}/><w:moveFrom {by}>{run('secret')}</w:moveFrom></w:p>"
        f"<w:tbl>{row(f'<w:del {by}/>', run('secret'))}{row(f'<w:ins {by}/>', run('stays'))}</w:tbl>"
    )
    data = redact("a.docx", word(body))
    assert paragraphs(data) == ["[PER 1] left."]
    assert found(everything(data), "secret Tarnakov stays") == ["stays"]


def test_fields_links_and_bookmarks(redact):
    body = "".join(
        f"<w:p>{content}</w:p>"
        for content in [
            '<w:bookmarkStart w:id="1" w:name="_Quenneth"/>' + field(" PAGEREF _Quen|neth \\h ", "2"),
            field('TOC \\o "1-3" \\h \\z \\u', "contents") + field(" PAGE \\* MERGEFORMAT ", "1"),
            field(' HYPERLINK "mailto:ov@exam|ple.org" \\o "Quenneth"', "write"),
            field(' ADDIN CITE {"author": "Quenneth"}', "a book"),
            f'<w:fldSimple w:instr=" INCLUDETEXT quenneth.docx ">{run("so it says")}</w:fldSimple>',
            f'<w:hyperlink r:id="a" w:tooltip="Omar Vale">{run("here")}</w:hyperlink>',
            f'<w:hyperlink r:id="top">{run("up")}</w:hyperlink>',
        ]
    )
    links = [
        ("a", "hyperlink", "https://example.org/about"),
        ("top", "hyperlink", "#_top"),
        ("b", "hyperlink", "x:quenneth"),
    ]
    data = redact("a.docx", word(body, links))
    assert paragraphs(data) == ["2", "contents1", "write", "a book", "so it says", "here", "up"]
    assert found(whole := everything(data), "Quen exam Vale") == []
    assert all(
        kept in whole for kept in ['w:name="Bookmark1"', "PAGEREF Bookmark1", 'TOC \\o "1-3"', " PAGE ", "#_top"]
    )


def test_text_in_odd_places(redact):
    box = "<w:pict><v:shape o:gfxdata='Quenneth'><w:txbxContent><w:p>{}</w:p></w:txbxContent></v:shape></w:pict>".format
    body = f"""<w:p><w:r><mc:AlternateContent><mc:Choice Requires="v">{box(run("Omar Vale sat"))}</mc:Choice>
        <mc:Fallback>{box(run("Quenneth"))}</mc:Fallback></mc:AlternateContent>
        <w:pict><v:shape><v:textpath string="For Ada Brandt"/></v:shape></w:pict>
        <w:object><v:shape><v:imagedata r:id="i"/></v:shape><o:OLEObject r:id="o"/></w:object>
        <w:drawing><a:graphic><a:graphicData><a:chart r:id="c"/></a:graphicData></a:graphic></w:drawing>
        <w:ruby><w:rt>{run("quenneth")}</w:rt><w:rubyBase>{run("base")}</w:rubyBase></w:ruby></w:r><!-- Quenneth -->
        <x:note by="Quenneth">Quenneth</x:note><w:smartTag><w:smartTagPr><w:attr w:val="Quenneth"/></w:smartTagPr>
        {run(" tagged")}</w:smartTag></w:p>
        <w:p><w:sdt><w:sdtPr><w:alias w:val="Surname"/><w:tag w:val="Quenneth"/><w:date w:fullDate="1981-05-04"/>
        <w:dropDownList><w:listItem w:displayText="Omar Vale" w:value="Omar Vale"/></w:dropDownList></w:sdtPr>
        <w:sdtContent>{run("young")}</w:sdtContent></w:sdt></w:p>"""
    links = [
        ("i", "image", "i.jpg"),
        ("o", "oleObject", "o.bin"),
        ("c", "chart", "c.xml"),
        ("m", "vbaProject", "o.bin"),
    ]
    data = redact(
        "a.docm", word(body, links, i_jpg=photo(), o_bin="Quenneth", c_xml="Quenneth"), "out.docx", keep_pictures=True
    )
    assert found(everything(data), 'Quenneth Vale Brandt young 1981 JFIF r:id="c" r:id="o" sat') == ["sat"]
    assert paragraphs(data)[0] == "base tagged"
    assert "charts and diagrams; embedded objects; macros" in redact.warnings.replace(
        "drawings, and pictures that cannot be read; ", ""
    )


def test_strict_and_links_to_nothing(redact, text):
    def strict(xml):
        return xml.replace(MAIN, "http://purl.oclc.org/ooxml/wordprocessingml/main").replace(
            LINKS, "http://purl.oclc.org/ooxml/officeDocument/relationships"
        )

    data = word(
        f"<w:p>{run('Ada Brandt left.')}</w:p>", [("a", "image", "../NULL"), ("b", "hyperlink", "#_top")], strict
    )
    assert text("a.docx", data) == "Ada Brandt left."
    assert text("b.docx", redact("a.docx", data)) == "[PER 1] left."


@pytest.mark.parametrize(
    ("name", "chunk"),
    [
        ("c_html", "<p>Ada <b>Brandt</b> left.<table><tr><td>Surname<td>Ward<tr><td>young<td>east</table>"),
        ("c_mht", "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Ada Bra=\nndt left."),
        ("c_docx", word(f"<w:p>{run('Ada Brandt left.')}</w:p>")),
    ],
    ids=["html", "mht", "docx"],
)
def test_an_imported_part_is_read_in_its_place(redact, text, name, chunk):
    body = f"<w:p>{run('first')}</w:p><w:altChunk r:id='c'/><w:p>{run('last')}</w:p>"
    data = word(body, [("c", "aFChunk", name.replace("_", "."))], **{name: chunk})
    assert text("a.docx", data).startswith("first\n\nAda Brandt left.")
    assert paragraphs(new := redact("a.docx", data))[:2] == ["first", "[PER 1] left."]
    assert found(everything(new), "ndt young") == []


def test_the_output_is_read_again_before_it_is_kept(redact, monkeypatch):
    monkeypatch.setattr("rulener.documents.office.markup.set_text", lambda element, text: None)
    with pytest.raises(InputError, match="hidden text would stay"):
        redact("a.docx", word(f"<w:p>{run('Ada Brandt left.')}</w:p>"))


@pytest.mark.parametrize(
    ("look", "shown"),
    [
        ("<w:vanish/>", ""),
        ('<w:highlight w:val="black"/>', "████"),
        ('<w:color w:val="000000"/><w:shd w:fill="000000"/>', "████"),
        ('<w:vanish w:val="0"/><w:shd w:fill="000000"/>', "the porter"),
        ('<w:color w:val="FFFFFF"/><w:highlight w:val="black"/>', "the porter"),
    ],
)
def test_text_that_was_hidden_or_blacked_out_does_not_come_back(redact, look, shown):
    old = word(f"<w:p>{run('It was ')}<w:r><w:rPr>{look}</w:rPr><w:t>the porter</w:t></w:r>{run('.')}</w:p>")
    assert f"It was {shown}." in everything(redact("a.docx", old))
    assert ("blacked-out" in redact.warnings) == (shown != "the porter")
