import gzip

import pytest

from rulener.corpus.output import whole_file, write_folder
from rulener.errors import RulenerError


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    with whole_file(link) as stream:
        stream.write("new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_an_input_is_safe_under_any_name(tmp_path):
    (tmp_path / "in").write_text("text")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    with pytest.raises(RulenerError, match="is an input"), whole_file(tmp_path / "link", [tmp_path / "in"]):
        pass


def test_gzip_by_name(tmp_path):
    with whole_file(tmp_path / "out.gz") as stream:
        stream.write("Győr")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()).decode() == "Győr"


def test_a_folder_with_files_is_not_replaced(tmp_path):
    (tmp_path / "a.ann").touch()
    with pytest.raises(RulenerError, match="new or empty"):
        write_folder(tmp_path, [])
