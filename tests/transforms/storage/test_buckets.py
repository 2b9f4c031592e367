"""A disk, a real S3 server and a GCS emulator must behave alike."""

import gzip

import pytest
from jobs import put

from transforms import storage

NAMES = ["a.txt", "b.md", "notes [1]/c.txt", "notes 1/d.txt", "x/y/e.txt", "xz/f.txt"]


@pytest.fixture(params=["disk", "s3", "gcs"])
def root(request, tmp_path):
    if request.param == "disk":
        return str(tmp_path)
    return f"{request.getfixturevalue(request.param).url}/{tmp_path.name}"


def test_globs_and_folders_find_the_same_files(root):
    for name in NAMES:
        storage.write_bytes(f"{root}/{name}", b"abc")
    expected = {
        "": NAMES,
        "*.txt": ["a.txt"],
        "**/*.txt": [name for name in NAMES if name != "b.md"],
        "x": ["x/y/e.txt"],
        "x*": ["x/y/e.txt", "xz/f.txt"],
        "*/?.txt": ["notes 1/d.txt", "notes [1]/c.txt", "xz/f.txt"],
        "notes [1]": ["notes [1]/c.txt"],
        "notes [0-9]/*": ["notes 1/d.txt"],
        "a": [],
    }
    for pattern, names in expected.items():
        assert storage.list_files(f"{root}/{pattern}") == {f"{root}/{n}": 3 for n in names}, pattern


def test_a_file_is_written_whole_read_in_part_and_removed_by_its_exact_name(root):
    def failing():
        yield b"half"
        raise KeyError

    path, other, data = f"{root}/notes [1]", f"{root}/notes 1", bytes(range(256)) * 20_000
    empty, full = storage.write_bytes(path, b""), storage.write_blocks(other, iter([data, b"end"]))
    assert {each.path: each.stamp for each in storage.walk(root)} == {path: empty, other: full}
    assert storage.read_bytes(path) == b"" and storage.write_bytes(path, b"x") != empty
    with pytest.raises(KeyError):
        storage.write_blocks(other, failing())
    assert b"".join(storage.read_blocks(other, len(data) - 2, 4)) == b"\xfe\xffen"
    storage.delete([path])
    assert list(storage.list_files(root)) == [other]
    assert storage.stat(path) is storage.read_if_present(path) is None


@pytest.mark.parametrize("kind", ["s3", "gcs"])
def test_an_object_with_a_content_encoding_of_gzip_is_unpacked(request, kind):
    path = request.getfixturevalue(kind).put("encoded.txt", gzip.compress(b"Geldim."), "gzip")
    with storage.open_input(path) as file:
        assert file.read() == b"Geldim."


@pytest.mark.parametrize("kind", ["s3", "gcs"])
def test_a_buckets_root_is_a_folder(request, kind):
    bucket = request.getfixturevalue(kind)
    path = bucket.put("top.xcs", b"abc")
    for pattern in ("", "/", "/*.xcs", "/**/*.xcs"):
        assert path in storage.list_files(bucket.url + pattern)


def test_a_glob_may_have_the_separators_of_windows(tmp_path, monkeypatch):
    path = put(tmp_path / "texts/a.txt", "abc")
    monkeypatch.setattr("transforms.storage.paths._SEPARATOR", "\\")
    pattern = f"{tmp_path}\\texts\\*.txt"
    assert storage.list_files(pattern) == {str(path): 3}
    assert storage.pattern_folder(pattern, str(path)) == f"{tmp_path}/texts/"


def test_a_copy_has_what_is_named_beside_it(gcs):
    for name in ("r.pt", "words.vec", "encoder/config.json", "other.pt"):
        gcs.put(f"models/{name}", name.encode())
    copy = storage.local_copy(f"{gcs.url}/models/r.pt", ["words.vec", "encoder", "absent"])
    folder = copy.removesuffix("r.pt")
    found = [path.removeprefix(folder) for path in storage.list_files(folder)]
    assert found == ["encoder/config.json", "r.pt", "words.vec"]
