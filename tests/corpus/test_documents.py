"""PDF, Word, e-mail, workbooks, Parquet, and the article of a page."""

import gzip
import pickle
import sys
from datetime import date
from email.message import EmailMessage
from io import StringIO
from pathlib import Path
from random import Random

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

import rulener
from rulener.corpus import Corpus, InputWarning, ReadOptions
from rulener.corpus.formats.entity_table import TableColumns, write_csv
from rulener.corpus.formats.jsonl import write_jsonl
from rulener.errors import InputError
from rulener.extras import MissingExtraError
from tests.corpus.samples import lines, ods, parquet, pdf, saved, xlsx, zipped

PICTURE = "q 500 0 0 800 0 0 cm /I Do Q"
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture(autouse=True)
def without_tesseract(monkeypatch):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)


def word(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return document


SAMPLES = {
    "a.pdf": lambda: pdf(lines("In Liège.")),
    "a.docx": lambda: saved(word("In Liège.")),
    "a.xlsx": lambda: xlsx(S=[["text"], ["In Liège."]]),
    "a.ods": lambda: ods([["text"], ["In Liège."]]),
    "a.parquet": lambda: parquet([{"text": "In Liège."}]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_is_read_in_a_folder_gzipped_or_under_a_wrong_name(read, name):
    data = SAMPLES[name]()
    read(name, data), read(f"{name}.gz", gzip.compress(data))
    if name != "a.ods":  # Only a real one has its kind unpacked, at the start.
        assert read("wrong.txt", data)[0].text == "In Liège."
    Path("~$a.docx").write_text("a lock")
    assert {document.text for document in Corpus(["."])} == {"In Liège."}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_document_is_named_and_no_encoding_is_suggested(read, name):
    data, random = SAMPLES[name](), Random(name)
    for damaged in (data[: len(data) // 3], data[:8] + random.randbytes(500), b""):
        with pytest.raises(InputError, match=rf"^{name}: this file is damaged") as caught:
            read(name, damaged)
        assert "--encoding" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "library"), [("a.pdf", "pypdfium2"), ("a.xlsx", "python_calamine"), ("a.parquet", "pyarrow")]
)
def test_without_the_extra_the_message_has_the_line_that_installs_it(read, monkeypatch, name, library):
    data = SAMPLES[name]()
    monkeypatch.delitem(sys.modules, "rulener.documents.pages.pdf", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MissingExtraError, match=rf'(?s)^{name}: .*pip install "\.\[documents\]"'):
        read(name, data)
    Path("b.txt").write_text("Gent")
    with pytest.warns(InputWarning, match="pip install"):
        assert len(list(Corpus(["."]))) == 1


LOCKED = "\ufeffEncryptedPackage".encode("utf-16-le")
ENCRYPT = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda: pdf(PICTURE), "no text; if it is a scan"),
        ("a.pdf", lambda: pdf(lines("Gent"), trailer=ENCRYPT), "encrypted"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + LOCKED, "encrypted"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + LOCKED, "encrypted"),
        ("a.eml", lambda: "From: a@example.org\nContent-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        ("a.pdf", lambda: pdf(" " * 9_000_000), "400 times"),
        ("a.docx", lambda: zipped({"word/document.xml": " " * 9_000_000}), "400 times"),
        ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": " " * 9_000_000}), "400 times"),
        ("a.ods", lambda: ods([["text"]], times=1_000_000), "400 times"),
        ("a.parquet", lambda: parquet([{"text": " " * 9_000_000}]), "400 times"),
        ("a.xlsx", lambda: xlsx(S=[["text"], *[[]] * 5000, {"XFD": "stray"}]), "spans more than"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0", r"save it as \.docx"),
        ("a.txt", lambda: r"{\rtf1 Gent}", r"save it as \.docx"),
        ("a", lambda: zipped({"a.txt": "Gent"}), "unpack it first"),
    ],
)
def test_what_cannot_be_read_names_the_file_and_the_cause(read, name, make, reason):
    with pytest.raises(InputError, match=rf"^{name}: .*{reason}"):
        read(name, make())


def test_an_unreadable_file_stops_a_folder_unless_it_may_be_skipped(read):
    read("b.txt", "Gent")
    Path("a.pdf").write_bytes(pdf(PICTURE))
    with pytest.raises(InputError, match="--skip-unreadable"):
        list(Corpus(["."]))
    with pytest.warns(InputWarning, match=r"a\.pdf: .*skipped"):
        assert [document.text for document in Corpus(["."], ReadOptions(skip_unreadable=True))] == ["Gent"]


def test_a_pdf_keeps_its_paragraphs_and_its_entities_have_their_page(read):
    body = lines("Anna", "Smit of Rolls-", "Royce met a minis-", "ter in Gent", top=780) + lines("Next", top=715)
    with pytest.warns(InputWarning, match="pictures without text: 2;"):
        (document,) = read("a.pdf", pdf(lines("Title", size=18) + body, PICTURE, lines("Gent")))
    assert document.text == "Title\n\nAnna\nSmit of Rolls-Royce met a minis-\nter in Gent\n\nNext\n\n\n\nGent"
    tagged = [(document, rulener.compile('rule a: LOC("Gent")').tag(document.text))]
    write_jsonl(tagged, stream := StringIO())
    write_csv(tagged, stream, TableColumns(page=True))
    assert all(part in stream.getvalue() for part in ['"page": 1', '"page": 3', "rule,page", "Gent,a,1", "Gent,a,3"])
    each_line = read("a.pdf", pdf(lines("In Gent", "In Luik"), lines("In Oslo")), per_sentence=True)
    assert [line.page_at(0) for line in each_line] == [1, 1, 2]


def test_what_was_typed_into_a_pdf_form_is_read(read):
    box = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (n) /V (Anna Smit) /F 4 /Rect [99 700 300 720] /DA (/F 9 Tf) >>"
    form = "/AcroForm << /Fields [5 0 R] /DR << /Font << /F 3 0 R >> >> >>"
    data = pdf(lines("Name:"), catalog=form, page_extra="/Annots [5 0 R]", extra=[box])
    assert read("a.pdf", data)[0].text.split() == ["Name:", "Anna", "Smit"]


def test_word_gives_all_of_its_text_with_changes_accepted(read):
    document = word("In Gent")
    document.paragraphs[0].add_run("1").font.superscript = True
    document.paragraphs[0].paragraph_format.tab_stops.add_tab_stop(9)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Anna", "Luc"], strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Head"
    run = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>".format
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent></w:pict></w:r>"
    changes = f"<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>{run('Den ')}</w:ins>"
    inside = f"<w:p>{changes}{box}<w:hyperlink>{run('Ha')}{run('ag')}</w:hyperlink></w:p>"
    document.element.body.append(parse_xml(f"<w:sdt {W}><w:sdtContent>{inside}</w:sdtContent></w:sdt>"))
    notes = f"<w:footnotes {W}><w:footnote><w:p>{run('Note')}</w:p></w:footnote></w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes, document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    wanted = ["In Gent 1", "Anna", "Luc", "Den Haag", "Box", "Note", "Head"]
    assert read("a.docx", saved(document))[0].text.split("\n\n") == wanted


def message(subject, body, **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["To"] = subject, '"Müller, Zoë" <zoe@example.org>', "desk@example.org"
    mail.set_content(body, **options)
    return mail


PEOPLE = "From: Müller, Zoë <zoe@example.org>\n\nTo: desk@example.org"


@pytest.mark.parametrize("name", ["a.eml", "a"])
@pytest.mark.parametrize(
    "options",
    [
        {"cte": "base64"},
        {"cte": "quoted-printable", "charset": "iso-8859-2"},
        {"charset": "iso-8859-2"},
        {"subtype": "html"},
    ],
)
def test_an_email_is_decoded(read, name, options):
    (document,) = read(name, bytes(message("Liège" + " and so on" * 9, "In Győr.", **options)))
    assert document.text.replace('"', "") == f"Subject: Liège{' and so on' * 9}\n\n{PEOPLE}\n\nIn Győr.".replace(
        '"', ""
    )


def test_the_names_in_a_header_lose_their_quotes(read):
    mail = b"""Subject: "Hamlet" <draft>\nTo: "Vale, Tom" <t@example.org>, "'Ada Brandt'" <a@example.org>\n\nHi"""
    assert read("a.eml", mail)[0].text.split("\n\n")[:2] == [
        'Subject: "Hamlet" <draft>',
        "To: Vale, Tom <t@example.org>, Ada Brandt <a@example.org>",
    ]


def test_one_version_of_the_body_forwarded_mail_and_attachments(read):
    mail = message("A", "Anna is in Gent.")
    mail.add_alternative("<p>Anna is in <b>Gent</b>.", subtype="html")
    mail.add_attachment(message("Győr", "Luik", cte="base64"))
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="bill.pdf")
    with pytest.warns(InputWarning, match=r"'bill\.pdf' is left out: this file is damaged"):
        (document,) = read("a.eml", bytes(mail))
    assert [document.text.count(word) for word in ("Gent", "Subject: Győr", "Luik", "PDF")] == [1, 1, 1, 0]


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_an_mbox_has_a_document_for_each_message(read, name):
    envelope = b"From zoe@example.org Mon Jan  1 10:00:00 2024\n"
    mails = [message("A", ">From Gent\n\nFrom here on"), message("B", "Liège", charset="latin-1")]
    first, second = read(name, b"\n".join(envelope + bytes(mail) for mail in mails))
    assert (first.id, first.text.split("\n\n")[3:]) == (f"{name}:1", ["From Gent", "From here on"])
    assert second.text.endswith("\n\nLiège")


def test_every_sheet_that_has_the_column_is_read(read):
    rows = [["Export"], [], [None, "ID", "Text"], [None, 7, "Gent"], [], [None, None, date(2024, 3, 1)]]
    data = xlsx(notes=[["About"]], one=rows, two=[["text"], [0.1 + 0.2]], hidden=[["text"], ["old"]])
    with pytest.warns(InputWarning, match="left out: 'notes', 'hidden'"):
        documents = [(document.id, document.text) for document in read("a.xlsx", data)]
    assert documents == [("7", "Gent"), ("a.xlsx:one:6", "2024-03-01"), ("a.xlsx:two:2", "0.3")]
    with pytest.raises(InputError, match=r"the header has 'kind', 'body' \(sheet 'S'\) \(--text-field"):
        read("a.xlsx", xlsx(S=[["kind", "body"], ["text", "Gent"]]))


@pytest.mark.parametrize("name", ["firms.xlsx", "firms.ods"])
def test_a_workbook_is_a_list_that_travels_with_its_engine(tmp_path, name):
    rows = [["Firms"], ["Name", "number"], [" Acme ", 7], ["", 8]]
    (tmp_path / name).write_bytes(ods(rows) if name.endswith("ods") else xlsx(S=rows))
    engine = rulener.compile(f'list firm = "{name}" rule firm: ORG(@firm)', tmp_path)
    (tmp_path / name).unlink()
    (entity,) = pickle.loads(pickle.dumps(engine)).tag("Acme")
    assert entity.entries == [{"list": "firm", "name": "Acme", "number": "7"}]


def test_parquet_has_records_with_their_gold(read, names):
    records = [{"id": 5, "data": {"body": "In Gent"}, "entities": [{"start": 3, "end": 7, "label": "LOC"}]}]
    (document,) = read("a.parquet", parquet(records), text_field="data.body")
    assert (document.id, names(document)) == (5, [("Gent", "LOC")])
    with pytest.raises(InputError, match=r"this record has 'data\.body'"):
        read("a.parquet", parquet(records))


def test_main_content_keeps_the_article(read):
    sentence = "The council of Gent<sup>1</sup> met on day {} to talk about the new lock, and about who pays for it. "
    article = "".join(f"<p>{sentence.format(n)}{sentence.format(n + 10)}</p>" for n in range(4))
    page = f"""<html><body><nav><a href="/a">Luik</a> <a href="/b">Brugge</a></nav>
        <article><h1>New Lock</h1>{article}<p hidden>Namen is hidden from every reader of this page.</p></article>
        <footer>Acme Media</footer></body></html>"""
    (document,) = read("a.html", page, main_content=True)
    assert document.text.startswith("New Lock\n\nThe council of Gent 1 met on day 0")
    assert not any(word in document.text for word in ("Luik", "Acme", "Namen"))
