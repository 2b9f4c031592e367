import random

from schemas.manifest import Claim, FileEntry, file_line, to_json


def test_the_quick_lines_are_those_of_to_json():
    rng = random.Random(0)
    for size in range(200):
        path, stamp = ("".join(rng.choices('aş/"\\\n\x01\x7f😀 ', k=size % 9)) for _ in range(2))
        claim = Claim(f"{path}\udcfe", size, "0f", stamp, stamp[::-1])
        assert claim.to_line() == to_json(claim, None)
        assert file_line(path, size, "0f") == to_json(FileEntry(path, size, "0f"), None)
