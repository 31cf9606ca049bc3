import io
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulener.errors import InputError, RulenerError
from rulener.text.decoding import decode, decode_chunks, split_lines

TEXT = "Győr\r\nLiège 😀\n"


@pytest.mark.parametrize(
    "data",
    [TEXT.encode(), *(f"\ufeff{TEXT}".encode(name) for name in ["utf-8", "utf-16-le", "utf-16-be"])],
)
def test_unicode_needs_no_option_even_a_byte_at_a_time(data):
    assert decode(data, "f") == TEXT
    assert "".join(decode_chunks((bytes([byte]) for byte in data), "f")) == TEXT


@pytest.mark.parametrize("name", ["windows-1252", "latin-1", "latin1", "cp850", "mac_roman"])
def test_an_encoding_goes_by_its_web_or_python_name(name):
    assert decode("Liège".encode(name), "f", name) == "Liège"


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_unknown_encoding(name):
    with pytest.raises(RulenerError, match="unknown encoding"):
        decode(b"", "f", name)


def test_other_bytes_are_refused_with_their_place():
    with pytest.raises(InputError, match=r"^f\.txt:3: the byte 0xE8 after 'Li'.*--encoding"):
        list(decode_chunks([b"a\n", b"b\nLi\xe8ge"], "f.txt", "utf-8"))


def test_the_option_is_not_suggested_where_it_does_not_apply():
    with pytest.raises(InputError, match=r"save it as UTF-8$"):
        decode(b"Li\xe8ge", "towns.txt")


def test_utf16_without_a_mark_is_refused_until_it_is_named():
    with pytest.raises(InputError, match="UTF-16 without"):
        decode("Gent".encode("utf-16-le"), "f")
    assert decode("Gent".encode("utf-16-le"), "f", "utf-16le") == "Gent"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("a\r\n\u2028", max_size=4)))
def test_lines_do_not_depend_on_how_the_stream_is_cut(pieces):
    assert list(split_lines(pieces)) == list(io.StringIO("".join(pieces), newline=""))


@pytest.mark.parametrize("name", ["windows-1252", "iso-8859-2", "gbk", "utf-16le"])
@pytest.mark.parametrize("size", [1, 5, 100])
def test_utf8_stays_utf8_whatever_encoding_is_named(name, size):
    data = f"Plain at first. {TEXT}".encode()
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    assert "".join(decode_chunks(chunks, "f", name)) == data.decode()


def test_a_last_byte_that_could_open_a_utf8_letter():
    assert decode(b"caf\xe9", "f", "latin-1") == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\xff\xd8\xff\xe0\0\x10JFIF\0", Random(1).randbytes(3000)]
)
def test_a_binary_file_is_never_told_to_try_an_encoding(data, encoding):
    with pytest.raises(InputError, match="binary file") as caught:
        decode(data, "f", encoding)
    assert "--encoding" not in str(caught.value)
