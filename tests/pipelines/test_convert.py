import gzip
import json
import os
import pty
import re
import subprocess

import pyarrow.parquet as pq
import pytest
from jobs import DOCUMENT_LINES, convert, corpus, finish, put, record, rejects, results, run, start

import prodrop
from pipelines import convert as command

BROKEN = corpus("bad").replace("--1)", "--1", 1)


@pytest.fixture
def source(tmp_path):
    return put(tmp_path / "in" / "a.conllu", corpus(documents=3))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_writes_every_default_output_and_says_so(source, out):
    printed = run(source, out, "--runner=DirectRunner")
    files = results(out)
    texts = {"corefud/a.conllu", "itcc/a.itcc", "ontonotes/a.conll", "clones/a.conll"}
    assert {name for name in files if not name.startswith("parquet")} == {*texts, "manifest.json"}
    assert files["corefud/a.conllu"] == source.read_bytes()
    manifest = record(out)
    assert {file["path"] for file in manifest["files"]} == files.keys() - {"manifest.json"}
    assert manifest["counts"] == {
        "documents": 3,
        "sentences": 6,
        "words": 18,
        "overt_mentions": 6,
        "dropped_mentions": 9,
        "entities": 6,
        "markers": 9,
        "rejects": 0,
    }
    assert manifest["losses"]["ontonotes"]["dependencies"] == 18
    assert str(out.parent) not in files["manifest.json"].decode()
    assert re.search(r"Read .*words: 18.*Lost .*dependencies: 18.*Written", printed, re.DOTALL)
    assert not re.search("INFO|WARNING|DEBUG|Prism", printed)
    assert {"Read", "DetectMarkers", "WriteParts"} <= record(out, "run")["stage_seconds"].keys()


def test_a_job_takes_the_cores_only_if_it_is_large_enough(source, out, monkeypatch):
    monkeypatch.setattr("pipelines.runtime.capacity.cores", lambda: 2)
    assert convert(source, out) == 0 and record(out, "run")["workers"] == 1
    alone = results(out)
    monkeypatch.setattr("pipelines.runtime.capacity._SECONDS_A_WORKER", 1e-6)
    assert convert(source, out, "--force") == 0 and record(out, "run")["workers"] == 2
    assert results(out) == alone


def test_with_no_input_the_sample_is_resolved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert command.main([]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"Chains .* → \w+\{[AP][123](sg|pl)\}", printed)
    assert "prodrop-out" in printed
    assert record(tmp_path / "prodrop-out")["counts"]["dropped_mentions"] > 10


def test_a_terminal_gets_a_progress_bar(source, out):
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    process = start(source, out, stderr=terminal, stdout=subprocess.DEVNULL, env=environment)
    assert b"Planning" in b"".join(os.read(reader, 4096) for _ in range(3))
    assert process.wait(120) == 0


def test_a_broken_document_is_rejected_and_the_others_are_written(tmp_path, out, capsys):
    source = put(tmp_path / "a.conllu", corpus("a") + BROKEN + corpus("z"))
    assert convert(source, out) == 3
    (reject,) = rejects(out)
    assert (reject["file"], reject["line"]) == ("a.conllu", DOCUMENT_LINES + 5)
    assert reject["document"] == "bad0" and "unbalanced" in reject["reason"]
    assert f"a.conllu:{DOCUMENT_LINES + 5}: unbalanced" in capsys.readouterr().err
    assert results(out)["corefud/a.conllu"].decode() == corpus("a") + corpus("z")
    assert convert(source, out) == 3
    assert convert(source, out, "--max_rejects", 1) == 0
    assert convert(put(source, corpus()), out) == 0
    assert "rejects.jsonl" not in results(out)


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
def test_a_large_file_is_cut_and_joined_and_keeps_its_line_numbers(tmp_path, out, pack):
    data = pack(corpus("a", 200) + BROKEN + corpus("z", 100))
    source = put(tmp_path / ("a.conllu.gz" if data[0] == 0x1F else "a.conllu"), data)
    assert convert(source, out) == 3
    assert record(out, "run")["chunks"] > 3
    assert rejects(out)[0]["line"] == 200 * DOCUMENT_LINES + 5
    assert results(out)["corefud/a.conllu"].decode() == corpus("a", 200) + corpus("z", 100)


def test_a_long_document_passes_in_parts_and_is_written_as_one(tmp_path, out, request):
    plain = re.sub(r"(?m)^(# newdoc|# global|\d\.1).*\n", "", corpus(documents=600))
    source = put(tmp_path / "a.conllu", re.sub(r"Entity=.*", "_", plain))
    assert convert(source, tmp_path / "whole") == 0
    request.getfixturevalue("small_chunks")
    assert convert(source, out) == 0
    table = pq.read_table(out / "parquet/documents")
    assert table.num_rows > 3 and len(set(table["split"].to_pylist())) == 1
    assert record(out)["counts"] == record(tmp_path / "whole")["counts"]
    assert convert(out / "parquet", tmp_path / "again") == 0
    assert results(out)["corefud/a.conllu"] == source.read_bytes()
    for name in ("corefud", "itcc", "ontonotes", "clones"):
        assert results(out / name) == results(tmp_path / "again" / name)
        assert [document.word_count for document in prodrop.read(out / name)] == [3_600]


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("a.conllu", None, [], "no file matches"),
        ("a.conllu", "", [], "a.conllu:1: the file is empty"),
        ("a.bin", b"\x89PNG", [], "a.bin:1: unknown format"),
        ("a.conllu", corpus(), ["--from", "metu"], "--from says metu, but the file looks like"),
        ("a.conllu.gz", b"not gzip", [], "gzip data is damaged"),
    ],
)
def test_input_that_cannot_be_read_has_its_own_message(
    tmp_path, out, capsys, name, content, flags, message
):
    if content is not None:
        put(tmp_path / name, content)
    assert convert(tmp_path / name, out, *flags) == 1
    assert message in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize("encoding", ["windows-1254", "utf-16"])
def test_another_encoding_needs_its_flag(tmp_path, out, capsys, encoding):
    source = put(tmp_path / "a.conllu", corpus().encode(encoding))
    assert convert(source, out) == 3
    assert re.search(r"a\.conllu.*--encoding", capsys.readouterr().err)
    assert convert(source, out, "--encoding", encoding) == 0
    assert results(out)["corefud/a.conllu"].decode() == corpus()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--windw=3"], "unknown flag --windw"),
        (["--direct_num_workers=many"], "invalid int value"),
        (["--runner=Nowhere"], "Nowhere"),
        (["--ranker", "r.pt"], "--ranker does nothing without --resolve"),
        (["--dry_run=True"], "--dry_run is Dataflow's"),
        (["--runner=DataflowRunner"], "Dataflow needs --temp_location"),
        (["--runner=DataflowRunner", "--temp_location=gs://b/t"], "workers cannot reach"),
        (["--runner=DataflowRunner", "--analyzer_model=m.npz"], "cannot reach --analyzer_model"),
        (["--runner=FlinkRunner", "--resolve=all", "--ranker=r.pt"], "cannot reach --ranker r.pt"),
    ],
)
def test_wrong_usage_exits_2(source, out, capsys, flags, message):
    assert convert(source, out, *flags) == 2
    assert message in capsys.readouterr().err
    assert not out.exists()


def test_inputs_of_one_name_are_kept_apart(tmp_path, out):
    for name in ("x/a.conllu", "x/sub/a.conllu", "y/a.conllu", "y/A.conllu"):
        put(tmp_path / name, corpus(name[0] + str(len(name)) + name[2]))
    assert convert(tmp_path / "x", out, "--input", tmp_path / "y", "--to", "corefud") == 0
    assert len(set(results(out / "corefud").values())) == 4


def test_no_output_overwrites_an_input_or_a_strangers_file(tmp_path, source, out, capsys):
    inside = put(out / "corefud/a.conllu", corpus("mine"))
    assert convert(inside, out, "--force") == 1
    assert "would be replaced" in capsys.readouterr().err
    assert convert(source, out) == 1
    assert "prodrop did not write it" in capsys.readouterr().err
    assert inside.read_text(encoding="utf-8") == corpus("mine")


def test_an_output_inside_the_input_folder_is_not_read_back(source):
    out = source.parent / "out"
    assert convert(source.parent, out) == convert(source.parent, out) == 0
    assert record(out)["counts"]["documents"] == 3


def test_a_splits_file_places_each_document(tmp_path, source, out):
    splits = put(tmp_path / "splits.tsv", "d0\tdev\nd1\ttest\nd2\tdev\n")
    assert convert(source, out, "--splits", splits, "--to", "parquet") == 0
    rows = pq.read_table(out / "parquet/mentions", columns=["doc_id", "split"]).to_pylist()
    assert {tuple(row.values()) for row in rows} == {("d0", "dev"), ("d1", "test"), ("d2", "dev")}


def test_json_logs_are_all_that_is_printed_and_hold_no_secret(tmp_path, out):
    source = put(tmp_path / "a.conllu", corpus() + BROKEN)
    flags = ["--log_format=json", "--verbose", "--direct_num_workers=2"]
    status, printed = finish(start(source, out, *flags, "--s3_secret_access_key", "hunter2hunter2"))
    events = [json.loads(line) for line in printed.splitlines()]
    assert status == 3
    assert {"planned", "rejected", "done"} <= {event["message"] for event in events}
    assert any(event["logger"].startswith("apache_beam") for event in events)
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert "hunter2" not in printed and b"hunter2" not in written
