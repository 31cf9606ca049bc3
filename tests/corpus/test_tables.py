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
