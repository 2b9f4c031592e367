"""prodrop removes or replaces only what its own records say that it wrote."""

import json
import os
import random
import shutil
from contextlib import contextmanager

import pytest
from jobs import ROOT, convert, corpus, put, record, results

from pipelines import verify
from schemas.errors import ProdropError

HEX = "0123456789abcdef" * 2
# Each is, or looks like, a name that a run writes.
LOOKALIKES = [
    *("parquet/embeddings/split=train/pack.parquet", "parquet/documents/split=other/pack.parquet"),
    *("html/a/2024.html", f"notes.{HEX}.tmp", f"corefud/.{HEX}.tmp", f"corefud/.-{HEX[:16]}.tmp"),
    *("_state/notes.txt", "_state/receipts/pack.json", "_state/claims.json", f"_state/parts/{HEX}"),
    *("_state/claims/mine.jsonl", "corefud/A.conllu", "itcc/notes [1].itcc", "corefud/\udcfe.txt"),
]
IN_THE_WAY = [
    *(
        "corefud/a.conllu",
        "corefud/b.conllu",
        "corefud/large.conllu",
        "itcc/c.itcc",
        "html/a/1.html",
    ),
    *("html/index.html", "parquet/documents/split=train/pack.parquet", "rejects.jsonl", "run.json"),
    *("manifest.json", "_state/lease", "_state/prodrop.json"),
]


@pytest.fixture
def source(tmp_path):
    return put(tmp_path / "in/a.conllu", corpus()).parent


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_files_that_only_look_like_ours_outlive_a_first_run_and_a_second(source, out):
    files = [put(out / name, "mine") for name in LOOKALIKES]
    assert convert(source, out, "--to", "corefud,parquet,html") == 0
    assert convert(source, out, "--to", "itcc", "--force") == 0
    assert [file.read_text() for file in files] == ["mine"] * len(files)
    assert "html/a/1.html" in record(out, "run")["removed"]


@pytest.mark.parametrize("link", ["corefud", "_state", "parquet/documents", "corefud/a.conllu"])
def test_nothing_is_written_through_a_link(source, out, capsys, link):
    (out / link).parent.mkdir(parents=True, exist_ok=True)
    (out / link).symlink_to(source / "a.conllu" if "." in link else source)
    assert convert(source, out, "--force") == 1
    assert f"{out / link} is " in capsys.readouterr().err
    assert results(source) == {"a.conllu": corpus().encode()} and (out / link).is_symlink()


def test_force_replaces_a_file_only_by_writing_another(source, out):
    put(source / "b.conllu", corpus().replace("--1)", "--1", 1))
    replaced, kept = (put(out / f"corefud/{name}.conllu", "mine") for name in "ab")
    assert convert(source, out, "--force", "--to", "corefud") == 3
    assert (replaced.read_text(), kept.read_text()) == (corpus(), "mine")


def test_an_output_that_was_edited_outlives_its_source(source, out):
    put(source / "b.conllu", corpus())
    assert convert(source, out, "--to", "corefud,itcc") == 0
    edited = put(out / "corefud/b.conllu", corpus("corrected"))
    (source / "b.conllu").unlink()
    assert convert(source, out, "--to", "corefud,itcc") == 0
    assert edited.exists() and record(out, "run")["removed"] == ["itcc/b.itcc"]


def test_an_earlier_output_that_is_now_the_input_is_not_swept(source, out, capsys):
    assert convert(source, out, "--to", "corefud") == 0
    assert convert(out / "corefud", out, "--to", "itcc", "--force") == 1
    assert "would be replaced or removed" in capsys.readouterr().err
    assert verify.main([str(out)]) == 0


def test_a_folder_of_the_first_release_is_taken_over(source, out):
    shutil.copytree(ROOT / "tests/released/v1/output", out)
    files = record(out)["files"]
    receipt = {"key": "pack", "fingerprint": "", "files": files, "parts": [], "rejects": []}
    put(out / "_state/receipts/pack.json", json.dumps(receipt))
    put(out / "_state/claims.json", json.dumps(["parquet/*/split=*/pack.parquet", "run.json"]))
    mine = {name: b"mine" for name in LOOKALIKES if not name.startswith("_state")}
    for name in mine:
        put(out / name, "mine")
    assert convert(source, out) == convert(source, out.with_name("fresh")) == 0
    assert results(out) == results(out.with_name("fresh")) | mine
    assert not (out / "_state/claims.json").exists() and len(list(out.glob("_state/rec*/*"))) == 1


@contextmanager
def killed_after(steps):
    """From some moment on, no file appears or goes, as after `kill -9`."""

    def dying(real):
        def call(*arguments, **options):
            nonlocal steps
            if (steps := steps - 1) < 0:
                raise ProdropError("killed")
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "remove"):
            patch.setattr(os, name, dying(getattr(os, name)))
        yield


def plant(rng, out, around):
    """Puts a stranger's file or link where there is nothing, and gives it and its content."""
    path = out / rng.choice(LOOKALIKES * 2 + IN_THE_WAY + ["html/b", "itcc", "corefud"])
    if os.path.lexists(path) or any(up.is_symlink() or up.is_file() for up in path.parents):
        return {}
    path.parent.mkdir(parents=True, exist_ok=True)
    if "." not in path.name or rng.random() < 0.2:
        path.symlink_to(around / rng.choice(["in", "near", "near/a.conllu", "nowhere"]))
    else:
        put(path, f"mine {rng.random()}")
    return {path: content_of(path)}


def content_of(path):
    return os.readlink(path) if path.is_symlink() else path.exists() and path.read_bytes()


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("seed", range(int(os.getenv("PRODROP_SEEDS", 5))))
def test_strangers_files_outlive_any_runs_kills_and_flags(tmp_path, out, seed):
    rng, source = random.Random(seed), tmp_path / "in"
    near = [put(tmp_path / "near" / name, "near") for name in ("a.conllu", "c.itcc", "1.html")]
    strangers = dict.fromkeys(near, b"near")
    for step in range(7):
        shutil.rmtree(source, ignore_errors=True)
        for name in rng.sample(["a", "b", "c", "large"], 3):
            text = corpus(f"{name}{rng.randrange(2)}x", 70 if name == "large" else 1)
            put(source / f"{name}.conllu", text.replace("--1)", "--1", rng.random() < 0.2))
        inputs = results(source)
        for _ in range(rng.randrange(3)):
            strangers |= plant(rng, out, tmp_path)
        flags = ["--to", ",".join(rng.sample(["corefud", "itcc", "parquet", "html"], 2))]
        flags += ["--force"] * (rng.random() < 0.25)
        with killed_after(rng.randrange(25) if step % 2 else 10**6):
            status = convert(source, out, *flags)
        lost = [path for path, content in strangers.items() if content_of(path) != content]
        for path in lost:  # --force may put an output in a plain file's place, and nothing else.
            assert "--force" in flags and isinstance(strangers.pop(path), bytes) and path.is_file()
            assert path.relative_to(out).as_posix() in IN_THE_WAY[:-2]
        assert results(source) == inputs
        if status == 1 and not step % 2:  # A refusal; the user clears the way.
            for path in [each for each in strangers if out in each.parents]:
                path.unlink()
                del strangers[path]
    assert convert(source, out, *flags) == convert(source, tmp_path / "fresh", *flags) != 1
    ours = {name: data for name, data in results(out).items() if out / name not in strangers}
    assert ours == results(tmp_path / "fresh")
