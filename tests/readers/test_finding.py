import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.files.finding import find_files
from tests.support import write_lines


def test_folders_are_walked_once_without_hidden_or_unfinished_files(tmp_path):
    for name in ("a.csv", "deep/b.csv", ".DS_Store", ".git/c.csv", "d.csv.part"):
        write_lines(tmp_path / name, "text")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    found = find_files([tmp_path, tmp_path / "a.csv"])
    assert found == [tmp_path / "a.csv", tmp_path / "deep/b.csv"]


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(ProtestwireError, match="no file or folder"):
        find_files([tmp_path / "typo"])
