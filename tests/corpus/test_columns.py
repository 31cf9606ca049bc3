import pytest

from rulener.corpus import InputWarning
from rulener.errors import InputError

WORDS = ["Anna", "Smit", "zag", "Gent", "Luik", "."]
IOB2 = ["B-PER", "I-PER", "O", "B-LOC", "B-LOC", "O"]
NAMES = [("Anna Smit", "PER"), ("Gent", "LOC"), ("Luik", "LOC")]


def columns(row, tags=IOB2, end="\n"):
    return "".join(
        row.format(n=n, word=word, tag=tag) + end for n, (word, tag) in enumerate(zip(WORDS, tags, strict=True), 1)
    )


@pytest.mark.parametrize("name", ["gold.conll", "gold.txt", "gold.tsv", "ned.testa"])
@pytest.mark.parametrize(
    ("header", "row", "pos"),
    [
        ("", "{word} {tag}", None),
        ("", "{word}   N  {tag} ", "N"),
        ("-DOCSTART- -X- -X- O\n\n", "{word} N I-NP {tag}", "N"),
        ("", "{word} lemma N I-NP {tag}", "N"),
        ("", "{n}\t{word}\t{tag}", None),
        ("# text = Anna O\n", "{n}\t{word}\t{tag}\t-\t-", None),
        ("", "{n}\t{word}\t{tag}\tO", None),
        ("# global.columns = FORM LEMMA UPOS CONLL:NER\n", "{word}\t_\tN\t{tag}", "N"),
        ("", "{n}\t{word}\t_\tN\t_\t_\t0\tdep\t_\tLang=nl|NE={tag}", "N"),
    ],
)
def test_every_layout_reads_with_no_options(read, names, name, header, row, pos):
    (document,) = read(name, header + columns(row))
    assert (document.text, names(document)) == ("Anna Smit zag Gent Luik.", NAMES)
    assert (document.words(), document.pos) == ([WORDS], pos and [[pos] * 6])


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER O I-LOC B-LOC O",
        "B-PER E-PER O S-LOC S-LOC O",
        "B-PER L-PER O U-LOC U-LOC O",
        "b-per i-per o b-loc b-loc o",
    ],
)
def test_every_scheme_gives_the_same_entities(read, names, tags):
    assert names(read("a.conll", columns("{word} {tag}", tags.split(), "\r\n"))[0]) == NAMES


def test_documents_and_sentences(read):
    content = "# newdoc id = a\n# sent_id = a1\n1\tJa\tO\n\n\n1\tNee\tO\n\n# newdoc id = b\n1\tGent\tB-LOC\n"
    assert [(d.id, d.text) for d in read("g.iob2", content)] == [("a", "Ja\n\nNee"), ("b", "Gent")]
    assert [d.id for d in read("g.iob2", content, per_sentence=True)] == ["a1", "g.iob2:6", "g.iob2:9"]
    content = "-DOCSTART- O\nJa O\n-DOCSTART- O\n-DOCSTART- O\nNee O\n"
    assert [(d.id, d.text) for d in read("g.conll", content)] == [("g.conll:2", "Ja"), ("g.conll:5", "Nee")]


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_a_hash_or_a_number_can_be_a_word(read, gap):
    content = f"# a comment\n1{gap}O\n#{gap}O\n#gent{gap}B-LOC\n"
    assert read("g.conll", content)[0].text == "1 # #gent"


def test_conllu_gives_the_words_as_they_were_written(read):
    rows = [("1", "Il", "PRON"), ("2-3", "du", "_"), ("2", "de", "ADP"), ("3", "le", "DET"), ("3.1", "x", "X")]
    content = "".join(f"{n}\t{word}\t_\t{pos}\t_\t_\t_\t_\t_\t_\n" for n, word, pos in [*rows, ("4", "1 000", "NUM")])
    (document,) = read("a.conllu", content)
    assert (document.text, document.pos, document.entities) == ("Il du 1 000", [["PRON", "ADP", "NUM"]], None)


@pytest.mark.parametrize(
    ("line", "reason"),
    [("Gent B-LOC", "expected 3 columns"), ("Gent N LOC", "'LOC' is not a tag"), ("Gent N B-", "'B-' is not a tag")],
)
def test_a_bad_line_is_named(read, line, reason):
    with pytest.raises(InputError, match=rf"^g\.conll:7: {reason}"):
        read("g.conll", columns("{word} N {tag}") + line)


def test_a_stray_letter_is_outside_with_a_warning(read, names):
    with pytest.warns(InputWarning, match=r"g\.conll:7: 'V'"):
        assert names(read("g.conll", columns("{word} {tag}") + "en V\n")[0]) == NAMES


@pytest.mark.parametrize("text", ["Plan O\n", "They saw U-boats\nWe saw B-52s\n", "1 Gent\n2 Luik\n3 Brugge\n"])
def test_prose_is_not_taken_for_columns(read, text):
    assert read("a.txt", text)[0].text == text


@pytest.mark.parametrize("content", ["", "\n\n", "# only a comment\n", "# global.columns = FORM NER\n"])
def test_a_file_without_words_has_no_documents(read, content):
    assert read("g.conll", content) == []


def conllu(*rows):
    return "".join(f"{n}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n" for n, word, misc in rows) + "\n"


def test_space_after_gives_the_spacing(read):
    no = "SpaceAfter=No"
    first = conllu((1, "(", no), ("2-3", "du", no), (2, "de", "_"), (3, "le", "_"), (4, ")", "_"), (5, "!", no))
    assert read("a.conllu", first + conllu((1, "Oui", "_"), (2, "?", "_")))[0].text == "(du) !\n\nOui ?"


@pytest.mark.parametrize("name", ["gold.bio", "gold.txt", "gold.tsv"])
@pytest.mark.parametrize(
    "content",
    [
        columns("{tag}\t{word}"),
        columns("{tag} {word}"),
        "word\ttag\n" + columns("{word}\t{tag}"),
        "text\tlabel\n" + columns("{word}\t{tag}"),
        columns("{word}|N|{tag}", end=" "),
        "-DOCSTART-|-X-|O\n" + columns("{word}|{tag}", end=" "),
        columns("{word}/{tag}", end=" "),
    ],
)
def test_tags_first_a_header_or_a_sentence_to_a_line(read, names, name, content):
    (document,) = read(name, content)
    assert (document.text, names(document)) == ("Anna Smit zag Gent Luik.", NAMES)


@pytest.mark.parametrize(
    "content",
    [
        "text\tblood\nAnna\tO\nLuc\tO\n",
        "id\ttext\tblood\n1\tAnna Smit\tO\n2\tLuc Roos\tB-neg\n",
        "Donors\nid\ttext\tblood\n1\tAnna\tO\n2\tLuc\tO\n",
        "id\ttext" + "\tx" * 8 + "\n" + "".join(f"{n}\tAnna" + "\t1" * 8 + "\n" for n in (1, 2)),
    ],
)
def test_a_table_is_not_taken_for_columns(read, content):
    assert [document.entities for document in read("a.tsv", content)] == [None, None]


def test_spacing_is_dropped_with_a_warning_once_the_words_were_edited(read):
    with pytest.warns(InputWarning, match="'c' is not next"):
        (document,) = read("a.conll", '-DOCSTART-\t"a@b. b/d"\tO\n\na\tO\n@\tO\nb\tO\n.\tO\n\nc\tO\nd\tO\n')
    assert document.text == "a@b.\n\nc d"
