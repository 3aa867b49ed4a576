import gzip
import io
import tarfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.articles import read_articles
from protestwire.readers.base import ReadOptions, UnreadableFileError
from protestwire.readers.files.archives import DEEPEST_ARCHIVE, is_archive, members
from protestwire.readers.files.expansion import ALWAYS_ALLOWED
from tests.support import tarred, zipped

PACKERS = [zipped, tarred, lambda files: gzip.compress(tarred(files))]


@pytest.fixture
def unpack(tmp_path):
    def unpack_bytes(content):
        path = tmp_path / "archive"
        path.write_bytes(content)
        assert is_archive(path)
        return {
            one.name: one.content.read_bytes()
            if isinstance(one.content, Path)
            else str(one.content)
            for one in members(path)
        }

    return unpack_bytes


@pytest.mark.parametrize("pack", PACKERS)
def test_members_at_any_depth_without_litter(unpack, pack):
    files = {"./a/b.csv": "1", "__MACOSX/b.csv": "", "a/.DS_Store": "", "c.zip": pack({"é": "2"})}
    assert unpack(pack(files)) == {"a/b.csv": b"1", "c.zip/é": b"2"}


@pytest.mark.parametrize("pack", PACKERS)
def test_a_members_name_is_never_used_as_a_path(unpack, pack, tmp_path):
    assert list(unpack(pack({f"{tmp_path}/out": "1", "../up": "2"})).values()) == [b"1", b"2"]
    assert [path.name for path in tmp_path.iterdir()] == ["archive"]


def test_links_are_not_followed_and_repeated_names_are_kept_apart(unpack):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        for entry in (link, tarfile.TarInfo("a"), tarfile.TarInfo("a")):
            archive.addfile(entry)
    found = unpack(buffer.getvalue())
    assert found == {"link": "it is a link or a device, not a file", "a": b"", "a (2)": b""}


@settings(max_examples=60)
@given(st.sampled_from(PACKERS), st.floats(0.6, 0.999))
def test_a_cut_archive_is_whole_or_says_so(unpack, pack, share):
    files = {f"{n}.txt": bytes(range(256)) * n for n in range(1, 9)}
    packed = pack(files)
    try:
        assert unpack(packed[: int(share * len(packed))]) == files
    except UnreadableFileError as error:
        assert "cut short" in str(error)


def test_a_damaged_member_costs_only_itself(unpack):
    packed = bytearray(zipped({"a": "one " * 50, "b": "two"}))
    packed[35] ^= 0xFF
    found = unpack(bytes(packed))
    assert ("damaged" in found["a"], found["b"]) == (True, b"two")


def test_nesting_past_the_limit_is_refused(unpack):
    packed = b"text"
    for _ in range(DEEPEST_ARCHIVE + 1):
        packed = zipped({"in": packed})
    assert "nested over" in str(unpack(packed))


def test_expansion_past_the_limit_is_refused(unpack, tmp_path):
    blank = bytes(ALWAYS_ALLOWED + 1)
    # Each of these is allowed alone.
    half = gzip.compress(blank[: ALWAYS_ALLOWED // 2])
    for packed in (zipped({"a": blank}), zipped({f"{n}.gz": half for n in range(3)})):
        with pytest.raises(UnreadableFileError, match="unpacks to over"):
            unpack(packed)
    (tmp_path / "a.jsonl.gz").write_bytes(half * 3)
    with pytest.raises(UnreadableFileError, match="unpacks to over"):
        list(read_articles(tmp_path / "a.jsonl.gz", ReadOptions()))
