"""PDF files and scans."""

import shutil
import zlib
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from rulener.corpus import Corpus, ReadOptions
from rulener.errors import InputError, RulenerError
from tests.corpus.samples import lines, pdf
from tests.documents.recipient import found, photo, rendered, searchable, shades

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
MEMO = "BT /F 12 Tf 72 700 Td (Ada Brandt complained about the noise.) Tj ET\n"
NAME, OTHER_WORDS = (73, 700, 130, 708), (140, 700, 195, 708)
SECRET = "BT /F 12 Tf 72 650 Td (It was the night pharmacist, it seems.) Tj ET\n"
SIGNATURE = "2 w 72 500 m 90 560 100 440 120 520 c 140 560 150 460 190 530 c S\n"


def test_a_new_pdf_has_black_boxes_and_the_other_words(redact):
    note = "<< /Type /Annot /Subtype /Text /Rect [300 690 320 710] /Contents (Ask Maria Quenneth.) /T (Tarnakov) >>"
    content = MEMO + lines("The café paid €5 to Omar", "Vale, who left.", top=600)
    old = pdf(
        content,
        lines("The end."),
        page_extra="/Annots [5 0 R]",
        extra=[note, "<< /Author (Tarnakov) >>"],
        trailer="/Info 6 0 R",
    )
    data = redact("a.pdf", old, style="label")
    assert searchable(data) == "[PER] complained about the noise. The café paid €5 to [PER] [PER], who left. The end."
    assert shades(rendered(data), *NAME).mean() < 80 and 120 < shades(rendered(data), *OTHER_WORDS).mean() < 230
    assert "Ask [PER].".encode("utf-16-be").hex().encode() in data and b"Tarnakov" not in data
    assert "authors and properties" in redact.warnings


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("note", ["", "/Annots [<< /Subtype /Square /Rect [300 600 320 620] /C [1 0 0] >>]"])
def test_a_turned_and_cropped_page(redact, rotation, note):
    content = MEMO + "BT /F 12 Tf 0 1 -1 0 400 560 Tm (up it goes) Tj ET " + lines("cropped away", top=100)
    old = pdf(content, page_extra=f"/Rotate {rotation} /CropBox [50 550 450 750] {note}")
    data = redact("a.pdf", old)
    upright = np.rot90(np.asarray(rendered(data)), rotation // 90)
    assert upright.shape[0] in (200, 201) and upright[42:50, 23:80].mean() < 80 < upright[42:50, 90:145].mean()
    assert sorted(searchable(data).split()) == [
        "1]",
        "[PER",
        "about",
        "complained",
        "goes",
        "it",
        "noise.",
        "the",
        "up",
    ]


OVER = "125 646 92 14"


@pytest.mark.parametrize(
    ("content", "annotation"),
    [
        (f"{SECRET} {OVER} re f", ""),
        (f"0.04 g {OVER} re f 0 g {SECRET}", ""),
        (f"{SECRET} 1 g {OVER} re f", ""),
        (f"{SECRET} 125 649 92 7.5 re f", ""),
        (f"{SECRET} {OVER} re f 1 g BT /F 10 Tf 128 650 Td (withheld under the act) Tj ET", ""),
        (f"{SECRET} q 92 0 0 14 125 646 cm BI /W 16 /H 1 /BPC 8 /CS /G /F /AHx ID {'00ff' * 8}> EI Q", ""),
        (SECRET, "/Subtype /Square /IC [0 0 0] /C [0 0 0] /Rect [125 646 217 660]"),
        (
            SECRET,
            "/Subtype /Highlight /C [0 0 0] /Rect [125 646 217 660] /QuadPoints [125 660 217 660 125 646 217 646]",
        ),
        (SECRET, "/Subtype /Redact /Rect [125 646 217 660]"),
        (SECRET.replace("night pharmacist,", ") Tj 1 g (night pharmacist,) Tj 0 g ("), ""),
        (SECRET.replace("night pharmacist,", ") Tj 3 Tr (night pharmacist,) Tj 0 Tr ("), ""),
    ],
    ids=[
        "box",
        "dark on dark",
        "white box",
        "thin box",
        "labelled box",
        "picture",
        "square",
        "highlight",
        "marked",
        "white",
        "invisible",
    ],
)
def test_what_cannot_be_seen_does_not_come_back(redact, content, annotation):
    old = pdf(content, page_extra=f"/Annots [<< {annotation} >>]" * bool(annotation))
    for result in (searchable(redact("a.pdf", old)), redact("a.pdf", old, "out.txt").decode()):
        assert found(result, "night pharm cist seems was") == ["seems", "was"]


def test_a_name_under_an_earlier_box_gets_no_alias(redact):
    data = redact("a.pdf", pdf(f"{MEMO} 70 696 63 14 re f"))
    assert searchable(data) == "complained about the noise." and shades(rendered(data), *NAME).max() == 0


def test_drawings_and_pictures_are_covered_but_not_rules(redact, monkeypatch):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)
    picture = f"q 100 0 0 50 300 500 cm BI /W 4 /H 1 /BPC 8 /CS /G /F /AHx ID {'00ff' * 2}> EI Q"
    old = pdf(f"{MEMO} {SIGNATURE} {picture} 72 400 200 40 re S")
    new = rendered(redact("a.pdf", old))
    assert np.ptp(shades(new, 85, 500, 180, 520)) == np.ptp(shades(new, 302, 502, 398, 548)) == 0
    assert shades(new, 100, 398, 200, 402).min() < 60 and "pictures" in redact.warnings
    kept = rendered(redact("a.pdf", old, "kept.pdf", keep_pictures=True))
    assert min(np.ptp(shades(kept, 85, 500, 180, 520)), np.ptp(shades(kept, 302, 502, 398, 548))) > 200


def test_a_form_and_text_that_was_typed_on(redact):
    box = (
        "<< /Type /Annot /Subtype /Widget /FT /Tx /T (n) /V (Ada Brandt) /F 4 /Rect [71 696 300 712] /DA (/F 12 Tf) >>"
    )
    typed = "<< /Type /Annot /Subtype /FreeText /Rect [71 600 300 620] /Contents (Omar Vale agrees) /DA (/F 9 Tf) >>"
    form = "/AcroForm << /Fields [5 0 R] /DR << /Font << /F 3 0 R >> >> >>"
    old = pdf(lines("the form"), catalog=form, page_extra="/Annots [5 0 R 6 0 R]", extra=[box, typed])
    assert searchable(data := redact("a.pdf", old)) in ("the form [PER 1]", "the form [PER 1] [PER 2] agrees")
    assert shades(rendered(data), *NAME).mean() < 80
    assert redact("a.pdf", old, "out.txt") == b"the form\n\n[PER 1]\n\n[PER 2] agrees\n"


def table(*rows):
    cells = ((72 + 150 * x, 700 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    return "".join(f"BT /F 10 Tf {x} {y} Td ({cell}) Tj ET\n" for x, y, cell in cells)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            table(["Helen Turner", "Walter Young"], ["Ruth Miller", "Leeds"]),
            "Helen Turner\n\nWalter Young\n\nRuth Miller\n\nLeeds",
        ),
        (table(["Surname:", "Young"]), "Surname: Young"),
        (table(["12.", "Ask Helen"], ["Turner"]), "12. Ask Helen\nTurner"),
        (
            r"BT /F 11 Tf 72 700 Td [(M) -111 (\250) 444 (uller, Jos) -111 (\264) 444 (e, d\264Arc)] TJ ET",
            "Müller, José, d´Arc",
        ),
        (
            "BT /F 7 Tf 72 661 Td (FOR MORE ON THIS MATTER, CONTACT: ) Tj /F 11 Tf (Helen) Tj "
            "0 -13 Td (Young, who runs the branch.) Tj ET",
            "FOR MORE ON THIS MATTER, CONTACT: Helen Young, who runs the branch.",
        ),
        (
            "BT /F 24 Tf 50 830 Td (On Helen) Tj 0 -27 Td (Young) Tj ET " + lines(*"abcd", top=750),
            "On Helen\nYoung\n\na\nb\nc\nd",
        ),
    ],
    ids=["cells", "label", "numbered", "accents", "type size", "large type"],
)
def test_the_text_of_a_page(text, content, expected):
    assert text("a.pdf", pdf(content)) == expected


def test_a_title_in_a_table_is_context(redact):
    assert (
        searchable(redact("a.pdf", pdf(table(["surname", "ward"], ["young", "east"])))) == "surname ward [PER 1] east"
    )


def test_reading_in_threads():
    Path("a.pdf").write_bytes(pdf(MEMO))
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: next(iter(Corpus(["a.pdf"]))).text, range(300)))) == 1


def test_a_file_past_the_limit_is_refused_unread():
    with open("a.pdf", "wb") as file:
        file.write(b"%PDF-1.4\n" * 2)
        file.truncate(1_200_000_000)
    corpus = Corpus(["a.pdf"])
    with pytest.raises(InputError, match="at most 1,000 MB"):
        list(corpus)
    assert corpus.bytes_read < 1_000_000


def scan(kind="PDF", turn=0):
    page = rendered(pdf(MEMO + SIGNATURE + lines("She had asked for quiet in the evenings, and got none.", top=670)), 2)
    page.rotate(turn, expand=True).save(stream := BytesIO(), kind, resolution=144)
    return stream.getvalue()


@needs_tesseract
def test_a_scan_keeps_the_words_that_were_read_and_nothing_else(redact, text):
    assert text("a.pdf", scan()).startswith("Ada Brandt complained about the noise.")
    data = redact("a.pdf", scan())
    assert searchable(data).startswith("[PER 1] complained about the noise.")
    assert shades(new := rendered(data), *NAME).mean() < 80 and np.ptp(shades(new, 85, 500, 180, 520)) < 10
    assert np.ptp(shades(new, *OTHER_WORDS)) > 100


@needs_tesseract
@pytest.mark.parametrize(("suffix", "kind", "turn"), [(".png", "PNG", 180), (".tiff", "TIFF", 90)])
def test_a_scan_as_a_picture_that_was_fed_in_any_way(redact, suffix, kind, turn):
    new = Image.open(BytesIO(redact(f"a{suffix}", scan(kind, turn))))
    assert new.format == kind and shades(new.rotate(-turn, expand=True), *NAME).mean() < 80


@needs_tesseract
def test_a_language_that_tesseract_lacks(redact):
    with pytest.raises(RulenerError, match=r"lacks the language 'xyz' \(it has .*eng"):
        redact("a.pdf", scan(), options=ReadOptions(ocr_language="eng+xyz"))


@pytest.mark.parametrize(("name", "kind"), [("a.pdf", "PDF"), ("a.png", "PNG")])
def test_without_tesseract_a_scan_is_refused(redact, monkeypatch, name, kind):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)
    with pytest.raises(InputError, match="install Tesseract"):
        redact(name, scan(kind))
    assert [path.name for path in Path().iterdir()] == [name]


def watermark(words, size=70):
    return f"q 0.8 g BT /F {size} Tf 0.707 0.707 -0.707 0.707 90 440 Tm ({words}) Tj ET Q\n"


def picture_of(data, box="595 0 0 842 0 0"):
    """The commands that draw a picture's file."""
    picture = Image.open(BytesIO(data)).convert("L")
    packed = zlib.compress(picture.tobytes()).hex()
    return f"q {box} cm BI /W {picture.width} /H {picture.height} /BPC 8 /CS /G /F [/AHx /Fl] ID {packed}> EI Q\n"


@pytest.mark.parametrize(
    "words", [watermark("CONFIDENTIAL"), "BT /F 150 Tf 280 470 Td (_) Tj -200 0 Td (a copy) Tj ET"]
)
def test_large_words_take_nothing_along_that_lies_behind_them(redact, monkeypatch, words):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)
    behind = [MEMO + picture_of(photo("PNG"), f"100 0 0 50 {left} 500") for left in (300, 400)]
    flipped = MEMO + picture_of(photo("PNG"), "-100 0 0 50 400 500")
    one, other, elsewhere = (
        np.asarray(rendered(redact("a.pdf", pdf(content + words), f"{at}.pdf")))
        for at, content in enumerate([behind[0], flipped, behind[1]])
    )
    assert np.abs(one.astype(int) - other).max() < 20 < np.abs(one.astype(int) - elsewhere).max()


def test_a_watermark_with_a_name_is_taken_off(redact):
    data = redact("a.pdf", pdf(MEMO + watermark("Licensed to Omar Vale", 30)))
    assert searchable(data) == "[PER 1] complained about the noise." and "watermarks" in redact.warnings
    assert shades(rendered(data), 0, 0, 595, 690).min() == 255


def test_a_watermark_of_outlines_is_taken_off(redact):
    outline = "0.8 g 60 500 m " + "".join(f"{x} 900 {x + 9} 880 {x + 10} 500 c " for x in range(60, 460, 10)) + "f 0 g "
    old = pdf(outline + lines(*["it goes on and on, and so it goes on"] * 6, top=700))
    assert shades(rendered(redact("a.pdf", old)), 0, 450, 595, 600).min() == 255


@needs_tesseract
def test_a_scan_is_read_under_its_watermark(redact):
    data = redact("a.pdf", pdf(picture_of(scan("PNG")) + watermark("CONFIDENTIAL")))
    assert searchable(data).startswith("[PER 1] complained about the noise.") and "CONFIDENTIAL" in searchable(data)
    assert shades(rendered(data), *NAME).mean() < 80 and shades(rendered(data), 85, 500, 180, 520).min() > 150


@pytest.mark.parametrize("has_tesseract", [False, pytest.param(True, marks=needs_tesseract)])
def test_a_scan_with_the_text_of_an_earlier_ocr(redact, monkeypatch, has_tesseract):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: has_tesseract)
    earlier = f"q BT 3 Tr ET {MEMO} BT /F 70 Tf 72 480 Td (mw) Tj ET Q 255 696 40 14 re f 1 g 262 701 20 3 re f"
    data = redact("a.pdf", pdf(picture_of(scan("PNG")) + earlier))
    assert searchable(data).startswith("[PER 1] complained about") and not found(searchable(data), "noise mw")
    assert shades(new := rendered(data), *NAME).mean() < 80 and np.ptp(shades(new, 85, 500, 180, 520)) < 10


def placed(*words):
    return "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in words)


@pytest.mark.parametrize(
    "content",
    [
        placed((72, 700, "surname"), (200, 700, "notes"), (72, 685, "baker"), (200, 685, "asked twice"))
        + placed((200, 673, "to be moved"), (72, 658, "young"), (200, 658, "left")),
        placed((72, 700, "last"), (72, 688, "name"), (200, 700, "next"), (200, 688, "ward"))
        + placed((72, 673, "baker"), (200, 673, "left"), (72, 658, "young"), (200, 658, "east")),
        placed((72, 700, "Surname: __________ Ward: __________"), (72, 600, "The end"), (122, 701, "young"))
        + placed((210, 701, "left")),
        placed((72, 700, "Surname"), (72, 600, "Those who left"), (72, 685, "young")),
        placed((72, 700, "Surname"), (72, 685, "baker"), (72, 670, "young"), (200, 700, "Town"), (72, 500, "left")),
        placed(
            (72, 700, "Surname:"), *((130 + 16 * at, 700, one) for at, one in enumerate("YOUNG")), (72, 500, "left")
        ),
        placed((72, 700, "ward"), (99, 700, "surname"), (72, 685, "left"), (99, 685, "young")) + "96 680 m 96 712 l S",
        placed((72, 700, "Surname:"), *((130 + 12 * at, 700, one) for at, one in enumerate("BAKER YOUNG") if at != 5))
        + placed((72, 500, "left"))
        + "".join(f"{127 + 12 * at} 697 12 14 re S " for at in range(11)),
    ],
    ids=["wrapped cell", "wrapped header", "blanks", "label above", "by column", "spaced", "ruled", "letter boxes"],
)
def test_the_title_of_a_value_is_known_by_its_place(redact, content):
    assert found(searchable(redact("a.pdf", pdf(content))).replace(" ", ""), "young baker left") == ["left"]


def test_the_name_of_a_form_field_is_context(redact):
    box = "<< /Subtype /Widget /FT /Tx /T (txtLastName) /V (young) /F 4 /Rect [71 696 300 712] /DA (/F 12 Tf) >>"
    form = "/AcroForm << /Fields [5 0 R] /DR << /Font << /F 3 0 R >> >> >>"
    old = pdf(lines("the form"), catalog=form, page_extra="/Annots [5 0 R]", extra=[box])
    assert searchable(redact("a.pdf", old)) == "the form [PER 1]"


def test_a_font_without_known_characters_is_not_read_in_part(redact, monkeypatch):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)
    content = MEMO + lines(r"\001\003 \004\005 \002 dqv").replace("/F", "/G")
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>"
    old = pdf(content, extra=[font]).replace(b"/F 3 0 R >> /XObject << /I 4 0 R >>", b"/F 3 0 R /G 5 0 R >>".ljust(35))
    assert searchable(redact("a.pdf", old)) == "[PER 1] complained about the noise."


@pytest.mark.parametrize(
    "code",
    [
        "".join(f"{300 + 4 * at} 500 {1 + at % 3} 50 re " for at in range(24)),
        "".join(
            f"{300 + 4 * x} {500 + 4 * y} 4 4 re " for x in range(24) for y in range(13) if (x * x + 7 * y) % 5 < 2
        ),
    ],
    ids=["bars", "squares"],
)
def test_a_bar_code_is_covered(redact, monkeypatch, code):
    monkeypatch.setattr("rulener.documents.pages.ocr.is_installed", lambda: False)
    assert np.ptp(shades(rendered(redact("a.pdf", pdf(f"{MEMO} {code} f"))), 302, 502, 392, 548)) == 0


def test_earlier_boxes_on_lines_that_follow_each_other_stay_black(redact):
    boxes = "".join(f"72 {600 - 13 * line} {300 - 40 * line} 11 re " for line in range(5))
    assert shades(rendered(redact("a.pdf", pdf(f"{MEMO} {boxes} f"))), 74, 576, 290, 583).max() == 0
