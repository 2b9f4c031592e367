import os

import pytest
from jobs import put

from transforms import storage


def test_a_folder_that_may_not_be_read_is_an_error_unless_it_is_the_systems(tmp_path, monkeypatch):
    # Root may read any folder, so the refusal is played.
    def may_read(path, mode=None):
        return not os.path.exists(os.path.join(path, "closed"))

    def scan(path, real=os.scandir):
        if not may_read(path):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "access", may_read)
    monkeypatch.setattr(os, "scandir", scan)
    for name in ("open/a.txt", "lost+found/closed", ".Trashes/closed"):
        put(tmp_path / name, "abc")
    assert storage.list_files(str(tmp_path)) == {str(tmp_path / "open/a.txt"): 3}
    put(tmp_path / "texts/closed", "abc")
    with pytest.raises(PermissionError, match="texts"):
        storage.list_files(str(tmp_path))


def test_a_write_inside_another_in_one_folder_spoils_neither(tmp_path):
    def blocks():
        yield b"a" * 70_000
        storage.write_bytes(f"{tmp_path}/new/inner", b"inner")
        yield from (b"b", b"", b"c")

    storage.write_bytes(f"{tmp_path}/new/empty", b"")
    storage.write_blocks(f"{tmp_path}/new/outer", blocks())
    written = {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()}
    assert written == {"empty": b"", "inner": b"inner", "outer": b"a" * 70_000 + b"bc"}
