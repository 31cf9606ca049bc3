import base64
import mailbox
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import default
from io import BytesIO
from pathlib import Path

import docx
import pytest

from rulener.corpus import Corpus, InputFormat, ReadOptions
from tests.corpus.samples import lines, pdf, saved, xlsx, zipped
from tests.documents.recipient import everything, found, photo

HEAD = "From: a@example.org\nSubject: hello\n"


def parsed(data):
    message = message_from_bytes(data, policy=default)
    assert [one.defects for part in message.walk() for one in (part, *part.values()) if one.defects] == []
    return message


def letter():
    message, inner, document = EmailMessage(), EmailMessage(), docx.Document()
    message["From"], message["Subject"] = '"Müller, Zoë" <zoe@example.org>', "Café with Ada Brandt"
    message["To"], message["Cc"] = "desk@example.org, Omar Vale <ov@example.org>", "undisclosed-recipients:;"
    message["Date"], message["Received"] = "Fri, 07 Mar 2031 10:06:42 +0100", "from tarnakov.example.org"
    message.set_content("Ada Brandt is at the café.")
    message.add_alternative('<p>Omar Vale is at the café. <img src="cid:p1">', subtype="html")
    message.get_payload(1).add_related(photo(), "image", "jpeg", cid="<p1>")
    inner["Subject"], inner["X-Mailer"] = "On Maria Quenneth", "tarnakov"
    inner.set_content("Maria Quenneth is at the café.", cte="8bit")
    document.add_paragraph("Helen Turner signed.")
    message.add_attachment(inner)
    message.add_attachment(saved(document), "application", "octet-stream", filename="Turner letter.docx")
    message.add_attachment("surname,ward\nyoung,café\n", "csv", "latin-1", filename="list.csv")
    message.add_attachment(xlsx(S=[["Walter Hallam"]]), "application", "vnd.ms-excel", filename="a.xlsx")
    message.add_attachment(pdf(lines("Ruth Miller agreed.")), "application", "pdf")
    message.add_attachment(zipped({"a.txt": "Tarnakov"}), "application", "zip", filename="Tarnakov.zip")
    return bytes(message)


def test_a_message_goes_out_whole_with_each_attachment_in_its_format(redact):
    data = redact("a.eml", letter(), style="label")
    new = parsed(data)
    assert (new["Subject"], new["Date"]) == ("Café with [PER]", "Fri, 07 Mar 2031 10:06:42 +0100")
    assert [(one.display_name, one.domain) for one in new["To"].addresses] == [
        ("", "redacted.invalid"),
        ("[PER]", "redacted.invalid"),
    ]
    assert new.get_body("plain").get_content() == "[PER] is at the café.\n"
    assert "<p>[PER] is at the café." in new.get_body("html").get_content()
    forwarded, word, table, book, page = new.iter_attachments()
    assert forwarded.get_content().get_content() == "[PER] is at the café.\n"
    assert (word.get_filename(), table.get_content()) == ("redacted letter.docx", "surname,ward\n[PER],café\n")
    assert docx.Document(BytesIO(word.get_content())).paragraphs[0].text == "[PER] signed."
    assert (page.get_filename(), page.get_content()[:4]) == ("attachment.pdf", b"%PDF")
    whole = "".join(str(part.items()) for part in new.walk()) + data.decode() + everything(book.get_content())
    assert found(whole, "Müller Zoë Brandt Vale Quenneth Tarnakov Turner Hallam example.org image/jpeg") == []
    assert "attachment 6 is left out" in redact.warnings and "routing" in redact.warnings
    assert "Tarnakov" not in redact.warnings


def test_a_kept_picture_is_still_shown(redact):
    new = parsed(redact("a.eml", letter(), keep_pictures=True))
    (picture,) = (part for part in new.walk() if part.get_content_type() == "image/jpeg")
    assert picture["Content-ID"] == "<p1>" and 'src="cid:p1"' in new.get_body("html").get_content()


@pytest.mark.filterwarnings("ignore:.*Tarnakov.zip")
def test_tagging_reads_the_attachments(text):
    names = "Vale Quenneth Turner young Hallam Miller"
    assert found(text("a.eml", letter()), names) == names.split()


def test_an_mbox(redact):
    envelope = "From zoe@example.org Mon Jan  1 10:00:00 2024\n"
    redact("a.mbox", f"{envelope}{HEAD}\n>From Ada Brandt\n\n{envelope}{HEAD}\nOmar Vale left.\n")
    box = mailbox.mbox("out.mbox")
    assert [message.get_payload() for message in box] == [">From [PER 1]\n", "[PER 2] left.\n"]
    box.close()
    assert "example.org" not in Path("out.mbox").read_text()


INNER = b"Subject: inner\n\nWe met Ada Brandt today.\n"


@pytest.mark.parametrize(
    "data",
    [
        f"{HEAD}Content-Type: text/plain; format=flowed; delsp=yes\n\n> We met Ada Bra \n> ndt today.\n".encode(),
        f"{HEAD}Content-Type: text/plain; Format=Flowed\r\n\r\nWe met Ada \r\nBrandt today.\r\n".encode(),
        f"{HEAD}\nWe met Ada Brandt today.\n".encode("utf-16"),
        f"{HEAD}Content-Type: text/plain; charset=utf-16\n\n".encode() + "We met Ada Brandt today.".encode("utf-16"),
        f"{HEAD}Content-Type: text/plain; charset=ISO-2022-KR\n\n서울 We met Ada Brandt today.\n".encode("iso2022_kr"),
        f"{HEAD}Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n".encode()
        + base64.encodebytes(INNER),
        f"{HEAD}Content-Type: text/calendar\n\nSUMMARY:We met Ada Bra\n ndt today.\nPHOTO;ENCODING=b:QWRh\n".encode(),
    ],
    ids=["delsp", "flowed", "UTF-16 file", "UTF-16 body", "Korean", "base64 message", "calendar"],
)
def test_bodies_as_programs_write_them(redact, text, data):
    assert "We met Ada Brandt today." in text("a.eml", data)
    assert "We met [PER] today." in text("b.eml", redact("a.eml", data, style="label"))


def test_a_maildir():
    box = mailbox.Maildir("box")
    box.add(f"{HEAD}\nHello\n")
    Path("box/dovecot-uidlist").write_text("3 V1 N2")
    Path("box/tmp/unfinished").write_text("From: a")
    assert [document.text for document in Corpus(["box"])] == ["Subject: hello\n\nFrom: a@example.org\n\nHello"]
    Path("numbered").mkdir()
    Path("numbered/1.").write_text(f"{HEAD}\nHello\n")
    assert len(list(Corpus(["numbered"], ReadOptions(InputFormat.EMAIL)))) == 1


def test_a_contacts_card_is_left_out(redact):
    message = EmailMessage()
    message.set_content("Here it is.")
    message.add_attachment("BEGIN:VCARD\nN:young;rose;;;\nEND:VCARD\n", subtype="vcard", filename="a.vcf")
    assert b"multipart" not in redact("a.eml", bytes(message)) and "attachment 1 is left out" in redact.warnings
