from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from rulener.corpus import InputWarning
from tests.corpus.samples import ods, saved, xlsx, zipped
from tests.documents.recipient import everything, found, parts, photo


def opened(data):
    return openpyxl.load_workbook(BytesIO(data), rich_text=True)


def staff():
    book = openpyxl.Workbook()
    book.properties.creator = "Ivan Tarnakov"
    sheet = book.active
    for row in [
        ["All staff"],
        [],
        ["Surname", "Staff no", "Born", "Pay", "Omar Vale"],
        ["young", 48213, date(1981, 5, 4), 12.5, True],
    ]:
        sheet.append(row)
    sheet["A1"] = CellRichText("All ", TextBlock(InlineFont(b=True), "staff"))
    sheet["A4"].font, sheet["D4"].number_format, sheet["E4"].number_format = (
        Font(italic=True),
        '0.00 "€"',
        '"Ada Brandt"',
    )
    sheet["A4"].comment = Comment("Ivan Tarnakov:\nAsk Maria Quenneth", "Ivan Tarnakov")
    sheet["B4"].hyperlink = "mailto:y@example.org"
    sheet.oddHeader.left.text = "Ada Brandt"
    sheet.add_table(Table(displayName="Quenneth", ref="A3:E4"))
    sheet.auto_filter.add_filter_column(0, ["young"])
    sheet.add_data_validation(DataValidation("list", formula1='"young,Quenneth"', sqref="A4"))
    for formula in ['"young"', '"Pay"', "48213", "10"]:
        sheet.conditional_formatting.add("A3:E4", CellIsRule("equal", [formula]))
    (chart := BarChart()).add_data(Reference(sheet, 4, 4))
    chart.title = "Quenneth"
    sheet.add_chart(chart)
    sheet.add_image(Image(BytesIO(photo())))
    hidden = book.create_sheet("Omar Vale")
    hidden.sheet_state, hidden["B2"] = "veryHidden", "Omar Vale was there"
    book.create_chartsheet("Quenneth").add_chart(BarChart())
    book.defined_names["Quenneth"] = DefinedName("Quenneth", attr_text='"Ada Brandt"')
    return saved(book)


def test_a_workbook_keeps_its_cells_and_no_part_has_what_is_hidden(redact):
    data = redact("a.xlsx", staff(), style="label")
    assert found(everything(data), "young 48213 29710 Vale Brandt Tarnakov Quenneth example.org JFIF") == []
    sheet, hidden = opened(data)
    assert [*sheet.values][2:] == [
        ("Surname", "Staff no", "Born", "Pay", "[PER]"),
        ("[PER]", "[ID]", "[DATE]", 12.5, True),
    ]
    assert (sheet["A4"].font.italic, sheet["D4"].number_format, sheet["A4"].comment.text) == (
        True,
        '0.00 "€"',
        "Ask [PER]",
    )
    assert [table.column_names[-1] for table in sheet.tables.values()] == ["[PER]"]
    assert [rule.formula for one in sheet.conditional_formatting for rule in one.rules] == [['"Pay"'], ["10"]]
    assert (hidden.title, hidden.sheet_state, hidden["B2"].value) == ("PER", "veryHidden", "[PER] was there")
    assert all(kind in redact.warnings for kind in ("charts", "defined names", "links", "pictures"))


def test_a_cell_that_is_formatted_in_part(redact):
    namespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    rich = "<si><r><t>{}</t></r><r><rPr><b/></rPr><t>{}</t></r><rPh sb='0' eb='1'><t>Quenneth</t></rPh></si>".format
    strings = f"<sst {namespace}>{rich('to', 'day')}{rich('Ada Bra', 'ndt left')}<si><t>Quenneth</t></si></sst>"
    old = redact("a.xlsx", xlsx(S=[["one", "two"]]), "plain.xlsx")
    data = redact("a.xlsx", zipped({"xl/sharedStrings.xml": strings}, old))
    first, second = next(opened(data)["S"].values)
    assert (str(first), first[1].font.b, second) == ("today", True, "[PER 1] left")
    assert found(everything(data), "Quenneth") == []


def test_formulas_become_their_results(redact, text):
    data = xlsx(S=[["text", "n"], ['="Quenneth"', "=1+1"]])
    with pytest.warns(InputWarning, match=r"formulas without a saved result .*\(2\)"):
        text("a.xlsx", data)
    sheet = parts(data)["xl/worksheets/sheet1.xml"].decode().replace("<v />", "<v/>").replace("<v></v>", "<v/>")
    sheet = (
        sheet.replace('r="A2"', 'r="A2" t="str"').replace("<v/>", "<v>=Ada Brandt</v>", 1).replace("<v/>", "<v>2</v>")
    )
    new = redact("a.xlsx", zipped({"xl/worksheets/sheet1.xml": sheet}, data))
    assert [(cell.value, cell.data_type) for cell in opened(new)["S"][2]] == [("=[PER 1]", "s"), (2, "n")]
    assert found(everything(new), "Quenneth <f>") == []


def test_one_column_alone_and_the_sheets_that_lack_it(redact):
    data = xlsx(S=[["id", "note"], ["Ada Brandt", "Omar Vale"], [datetime(2020, 1, 2, 3)]], hidden=[["Maria Quenneth"]])
    book = opened(redact("a.xlsx", data, text_field="note", style="label"))
    assert [*book["S"].values][1:] == [("Ada Brandt", "[PER]"), (datetime(2020, 1, 2, 3), None)]
    assert book["hidden"]["A1"].value == "[PER]"


def test_another_kind_of_workbook_becomes_xlsx(redact):
    data = redact("a.ods", ods([["surname", "sum"], ["young", "=1+1"]]), "out.xlsx")
    assert [(cell.value, cell.data_type) for cell in opened(data)["S"][2]] == [("[PER 1]", "s"), ("=1+1", "s")]


def test_as_text_the_visible_sheets_have_tabs(redact):
    data = xlsx(one=[["surname", "n"], ["young", 2]], hidden=[["old"]], two=[["x"]])
    assert redact("a.xlsx", data, "out.txt") == b"one\nsurname\tn\n[PER 1]\t2\n\ntwo\nx\n"
