import pytest

from rulener.errors import InputError
from rulener.text.tables import read_table


@pytest.mark.parametrize(
    "text",
    [
        'name,land\nGent,BE\n"Bergen, NH",NL\n',
        "name;land\r\nGent;BE\r\nBergen, NH;NL",
        "name\tland\rGent\tBE\rBergen, NH\tNL\r",
        "sep=;\nname;land\nGent;BE\nBergen, NH;NL\n",
        "sep=|\nname|land\nGent|BE\nBergen, NH|NL\n",
        "Towns, by country;\n;\n NAME ; land \n Gent ; BE \n;\n\n;XX\nBergen, NH;NL\n",
        "Name;\nname;land\nGent;BE\nBergen, NH;NL\n",
        'name, land\n"Gent" , "BE" \n "Bergen, NH", NL\n',
        ',name,land,\n0,Gent,BE,\n1,"Bergen, NH",NL,,,\n',
    ],
)
def test_a_list_gives_the_same_rows_however_it_was_saved(text):
    table = read_table(text, "towns.csv", "name")
    assert [name.lower() for name in table.header] == ["name", "land"]
    assert (table.column, table.rows) == (0, [["Gent", "BE"], ["Bergen, NH", "NL"]])


def test_a_lone_column_is_never_cut():
    assert read_table('Name\nSmith, Jo\n"Lee, Al"\na;b\n', "f", "name").rows == [["Smith, Jo"], ["Lee, Al"], ["a;b"]]


def test_short_rows_are_padded_and_a_row_may_spell_the_header():
    table = read_table("id,Customer Name,note\n1,Acme\n2,customer name,x\n", "f", "customer name")
    assert (table.column, table.rows) == (1, [["1", "Acme", ""], ["2", "customer name", "x"]])


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("Towns\n\nnmae;land\nGent;BE\n", 3, "did you mean 'nmae'"),
        ("id,Customer name\n1,Acme\n", 1, "did you mean 'Customer name'"),
        ("town,land\nGent,BE\n", 1, "the header has 'town', 'land'"),
        ("", 1, "empty"),
        ("name,Name\na,b\n", 1, "2 columns are called"),
        ('name,land\n"two\nlines",BE\nBergen, NH,NL\n', 4, "3 cells but the header has 2"),
        ('name,land\nGent,BE\n"Bergen,NL\nLuik,BE\n', 3, "not closed"),
        ('name,land\n"Bergen,NL\n"Luik",BE\n', 2, "not closed"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(text, line, reason):
    with pytest.raises(InputError, match=reason) as caught:
        read_table(text, "towns.csv", "name")
    assert (caught.value.file, caught.value.line) == ("towns.csv", line)


def test_between_tabs_a_quote_that_encloses_no_cell_is_text():
    text = 'name\tn\n"Big" Joe\t1\n"Open\t2\nAl\t3\n"a\tb"\t4\n"Last\t5\nBo\t6\n'
    names = [row[0] for row in read_table(text, "f", "name").rows]
    assert names == ['"Big" Joe', '"Open', "Al", "a\tb", '"Last', "Bo"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id\tname\n1\tAnna\n2\tcall, name, or write\n", ["Anna", "call, name, or write"]),
        ("id;name\n1;Anna\n2;a,name,b,c\n", ["Anna", "a,name,b,c"]),
        ("name\nAnna\ncall, name, or write\n", ["Anna", "call, name, or write"]),
        ("name\nAnna\na;name;b\nLuc\n", ["Anna", "a;name;b", "Luc"]),
        ('name,note\nAnna,"a\nb;name;c"\nLuc,\n', ["Anna", "Luc"]),
        ("name,kind,\nAnna,x,\nLuc,name,y\n", ["Anna", "Luc"]),
        ("Staff, by name\nname,id\nAnna,1\n", ["Anna"]),
        ("Exported,2024-01-31\nname,id\nAnna,1\n", ["Anna"]),
        ("Author,Jo\n\nname,id\nAnna,1\n", ["Anna"]),
        ("Staff,all\nname;id\nAnna;1\n", ["Anna"]),
        ("Staff\nname,2023,2024\nAnna,1,2\n", ["Anna"]),
        ('id\tname\na\t"Anna\nb\tLuc\nc\t5 ft 6"\n', ['"Anna', "Luc", '5 ft 6"']),
        ('id\tname\na\t"Anna\nSmit"\n', ["Anna\nSmit"]),
        ('id,name\n1,"Dear Jo,\nthanks, Anna"\n', ["Dear Jo,\nthanks, Anna"]),
    ],
)
def test_the_header_is_the_first_row_that_can_be_one_and_no_row_is_lost(text, names):
    table = read_table(text, "f", "name")
    assert [row[table.column] for row in table.rows] == names


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("id,kind,body\n1,image,Anna\n2,name,Luc\n", "the header has 'id', 'kind', 'body'"),
        ("kind,body\nimage,Anna\nname,Luc\nvideo,Jo\n", "the header has 'kind', 'body'"),
        ("id,kind\n1,image\n\n2,name\n3,video\n", "no column"),
        ("id\tbody\n1\tcall, name, or write\n2\ta, b\n", "the header has 'id', 'body'"),
        ("body\ncall, name, or write\nAnna\n", "the header has 'body'"),
        ('id,body\n1,"a\nname\nb"\n', "no column"),
        ("id,name,\n1,Hello, Anna\n", "3 cells but the header has 2"),
        ("name,id,\nHello, Anna,1,\n", "cells but the header has 2"),
        ('id,name\n1,"Anna\n2,Luc\n3,5 ft 6"\n', "quote"),
    ],
)
def test_a_table_that_would_lose_text_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        read_table(text, "f", "name")
