import copy
import subprocess
import sys

import apache_beam as beam
import pytest
from jobs import ROOT, SAMPLES, convert, corpus, put, results

import prodrop


def test_no_stage_changes_its_input_so_branches_do_not_meet(tmp_path):
    put(tmp_path / "in/a.conllu", corpus())
    for sample in SAMPLES.iterdir():
        put(tmp_path / "in" / sample.name, sample.read_bytes())
    stages = [prodrop.Analyze(), prodrop.DetectMarkers(), prodrop.Resolve("all")]
    stages += [prodrop.Analyze(reanalyze=True), prodrop.WriteParts(tmp_path / "out")]

    def with_copy(chunk):
        chunk.before = copy.deepcopy(chunk)
        return chunk

    def is_unchanged(chunk, log=str(tmp_path / "log")):
        with open(log, "a") as file:
            print(chunk == chunk.before and len(chunk.documents), file=file)

    with prodrop.pipeline() as pipeline:
        chunks = pipeline | prodrop.Plan(tmp_path / "in") | prodrop.Read()
        for number, stage in enumerate(stages):
            given = chunks | f"Copy {number}" >> beam.Map(with_copy)
            # Beam orders branches as it likes, so the check stands on both sides of the stage.
            _ = given | f"Before {number}" >> beam.Map(is_unchanged)
            chunks = given | f"Stage {number}" >> stage
            _ = given | f"After {number}" >> beam.Map(is_unchanged)
    assert (tmp_path / "log").read_text().split() == ["3"] * 10


@pytest.mark.usefixtures("small_chunks")
def test_a_pipeline_of_ones_own_writes_what_the_command_does(tmp_path, monkeypatch):
    monkeypatch.setattr("transforms.reading.batches.BATCH_FILES", 10)
    for number in range(30):
        put(tmp_path / f"in/{number}.conllu", corpus(documents=1 if number else 150))
    assert convert(tmp_path / "in", tmp_path / "command") == 0
    with prodrop.pipeline() as pipeline:
        chunks = pipeline | prodrop.Plan(tmp_path / "in") | prodrop.Read() | prodrop.Analyze()
        receipts = chunks | prodrop.DetectMarkers() | prodrop.WriteParts(tmp_path / "own")
        _ = receipts | prodrop.Assemble(tmp_path / "own")
    (tmp_path / "command/manifest.json").unlink()
    assert results(tmp_path / "own") == results(tmp_path / "command")


def test_importing_changes_nothing_global():
    state = "(dict(os.environ), gc.get_threshold(), signal.getsignal(15), logging.root.handlers[:])"
    script = "import gc, logging, os, signal\n"
    script += f"before = {state}\nimport prodrop\nprint(before == {state})"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "True\n"
