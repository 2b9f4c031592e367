import os
import shutil

import pytest
from jobs import convert, corpus, put, record, results, run

from pipelines.job.fingerprints import job_fingerprint
from transforms.storage.local import Disk

pytestmark = pytest.mark.usefixtures("small_chunks")


@pytest.fixture
def folders(tmp_path):
    """An input of small files and a large one, and its finished output."""
    source, out = tmp_path / "in", tmp_path / "out"
    for number in range(100):
        put(source / f"{number}.conllu", corpus(f"s{number}x"))
    put(source / "large.conllu", corpus("large", 200))
    assert convert(source, out) == 0
    return source, out


def redone(source, out, *flags):
    """Runs again, checks the result against a fresh run, and counts the chunks not skipped."""
    fresh = out.with_name("fresh")
    shutil.rmtree(fresh, ignore_errors=True)
    assert convert(source, out, *flags) == convert(source, fresh, *flags) == 0
    assert results(out) == results(fresh)
    run = record(out, "run")
    return run["chunks"] - run["chunks_skipped"]


def test_an_unchanged_run_rewrites_nothing_even_from_a_moved_input(folders):
    source, out = folders
    times = {path: path.stat().st_mtime_ns for path in out.glob("[cipo]*/**/*")}
    assert redone(source.rename(source.with_name("moved")), out) == 0
    assert times == {path: path.stat().st_mtime_ns for path in times}


def test_only_the_batch_that_changed_is_opened(folders, monkeypatch):
    def opened_by_a_run():
        opened.clear()
        assert convert(source, out) == 0
        return {path for path in opened if path.startswith(str(out.parent)) and is_content(path)}

    def is_content(path):
        return not path.endswith((".json", ".jsonl", ".todo", "lease"))

    (source, out), opened, real = folders, [], Disk.open
    monkeypatch.setattr("transforms.reading.batches.BATCH_FILES", 20)
    put(source / "new.conllu", corpus("new"))
    assert redone(source, out)
    monkeypatch.setattr(Disk, "open", lambda disk, path: opened.append(path) or real(disk, path))
    assert not opened_by_a_run()
    put(out / "notes.txt", "mine")
    assert not opened_by_a_run()
    put(source / "7.conllu", corpus("s7y"))
    changed = opened_by_a_run()
    assert str(source / "7.conllu") in changed and len(changed) <= 20


def test_a_file_that_was_given_back_its_size_and_time_is_redone(folders):
    source, out = folders
    for path in (source / "7.conllu", out / "corefud/8.conllu"):
        before = path.stat()
        put(path, path.read_bytes().replace(b"Annem", b"Babam"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert redone(source, out) == 1


def test_the_fingerprint_covers_every_packaged_file(tmp_path):
    prints = {job_fingerprint({}, tmp_path), job_fingerprint({"ranker": "other"}, tmp_path)}
    for name in ("word_classes.txt", "model.npz", "names.tsv.gz", "__pycache__/a.pyc"):
        put(tmp_path / "transforms/languages" / name, "abc")
        prints.add(job_fingerprint({}, tmp_path))
    assert len(prints) == 5


@pytest.mark.parametrize("flags", [[], ["--resolve", "all"]])
def test_an_unchanged_run_loads_no_large_library_and_opens_no_model(tmp_path, flags):
    source, out = put(tmp_path / "a.txt", "Annem geldi."), tmp_path / "out"
    assert convert(source, out, *flags) == 0
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["apache_beam", "torch"]))
        sys.addaudithook(lambda event, values: event == "open" and print("opened", values[0]))
        from pipelines.convert import main
        status = main()
        sys.exit(status or sorted({"numpy", "pyarrow"} & set(sys.modules)) or 0)
    """
    printed = run(source, out, *flags, program=("-c", script))
    assert "Unchanged" in printed and "seal" in printed
    assert ".npz" not in printed and ".pt\n" not in printed


def test_changed_code_redoes_all_and_code_that_was_only_touched_nothing(tmp_path, monkeypatch):
    code = put(tmp_path / "transforms/a.py", "one")
    monkeypatch.setattr("pipelines.job.fingerprints._packaged_files", lambda _: [str(code)])
    source, out = put(tmp_path / "a.conllu", corpus()), tmp_path / "out"
    for text, chunks in (("one", 1), ("two", 1), ("two", 0)):
        put(code, text)
        assert redone(source, out, "--to", "corefud") == chunks


def test_adding_changing_and_removing_each_redo_one_chunk(folders, capsys):
    source, out = folders
    put(source / "new.conllu", corpus("new"))
    assert redone(source, out) in (1, 2)  # A full pack is halved.
    put(source / "7.conllu", corpus("s7y"))
    assert redone(source, out) == 1
    put(source / "large.conllu", corpus("large", 200).replace("# text = Onu", "# text = ONU", 1))
    assert redone(source, out) == 1
    (source / "8.conllu").unlink()
    assert redone(source, out) == 1
    assert "corefud/8.conllu" in record(out, "run")["removed"]
    assert "corefud/8.conllu" in capsys.readouterr().out


@pytest.mark.parametrize("documents", [1, 127, 400])
def test_a_cut_file_may_shrink_or_grow(folders, documents):
    source, out = folders
    put(source / "large.conllu", corpus("large", documents))
    assert redone(source, out) < record(out, "run")["chunks"]


@pytest.mark.parametrize("flags", [["--force"], ["--window", "1"], ["--to", "itcc"]])
def test_force_or_another_option_redoes_all(folders, flags):
    assert redone(*folders, *flags) == record(folders[1], "run")["chunks"]


def test_damaged_output_is_written_again(folders):
    source, out = folders
    (out / "itcc/3.itcc").unlink()
    joined = out / "corefud/large.conllu"
    put(joined, joined.read_bytes().replace(b"Annem", b"Annen"))
    put(next(out.glob("_state/receipts/pack*")), "{")
    assert redone(source, out) > 0


def test_only_our_own_files_are_removed_even_without_the_state(folders):
    source, out = folders
    notes = [put(out / name, "mine") for name in ("notes.txt", "corefud/mine.conllu")]
    shutil.rmtree(out / "_state")
    assert convert(source / "1.conllu", out, "--to", "itcc") == 0
    assert set(results(out)) == {"manifest.json", "itcc/1.itcc", "notes.txt", "corefud/mine.conllu"}
    assert [path.read_text() for path in notes] == ["mine", "mine"]


def test_a_pattern_that_matches_nothing_leaves_the_output_alone(folders):
    source, out = folders
    before = results(out)
    (source / "empty").mkdir()
    assert convert(source / "*.itcc", out) == convert(source / "empty", out) == 1
    assert results(out) == before
