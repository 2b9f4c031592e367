import subprocess
import sys
from dataclasses import replace

import apache_beam as beam
import pytest
from apache_beam.metrics import MetricsFilter
from generated import chains_of
from jobs import ROOT, SAMPLES, corpus, put

import prodrop


def test_a_notebook_reads_walks_and_writes(tmp_path):
    (document,) = prodrop.read(put(tmp_path / "a.conllu", corpus()))
    chains = [[document.text_of(each) for each in chain] for chain in document.chains.values()]
    assert chains == [["Annem", "geldi{A3sg}", "Onu"], ["Annem{P1sg}", "gördüm{A1sg}"]]
    losses = prodrop.write(document, tmp_path / "b.conll")
    assert losses["dependencies"] == 6
    assert chains_of(prodrop.read(tmp_path / "b.conll")[0]) == chains_of(document)


def test_a_notebook_hears_of_repairs_and_faults(tmp_path):
    with pytest.warns(UserWarning, match="missing last blank line"):
        prodrop.read(put(tmp_path / "a.conllu", corpus().rstrip()))
    with pytest.raises(prodrop.ProdropError, match=r"b\.conllu:5: unbalanced"):
        prodrop.read(put(tmp_path / "b.conllu", corpus().replace("--1)", "--1", 1)))
    with pytest.raises(prodrop.ProdropError, match="the extension names no format"):
        prodrop.write([], tmp_path / "a.docx")


def test_reading_analysing_and_scoring_import_neither_beam_nor_torch(tmp_path):
    script = (
        "import sys, prodrop\n"
        "prodrop.write(prodrop.read(sys.argv[1], analyzer='builtin'), sys.argv[2])\n"
        "prodrop.score(sys.argv[2], sys.argv[2])\n"
        "print(*{'apache_beam', 'torch', 'stanza'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, SAMPLES, tmp_path / "a.conllu"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "\n"


def test_importing_changes_nothing_global():
    script = """
import gc, logging, os, signal, sys, threading, warnings
def state():
    root = logging.getLogger()
    return repr([
        dict(os.environ), os.getcwd(), sys.path, sys.meta_path, sys.excepthook, warnings.filters,
        sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold(), root.handlers, root.level,
        threading.active_count(), list(map(signal.getsignal, signal.valid_signals())),
    ])
before = state()
import prodrop
print(state() == before, *{"apache_beam", "torch", "numpy", "pyarrow"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"True\n"


def test_every_public_name_exists():
    assert all(getattr(prodrop, name) for name in prodrop.__all__)


@pytest.mark.usefixtures("small_chunks")
def test_the_stages_work_in_a_pipeline_of_ones_own(tmp_path):
    def keep_even(chunk):
        return replace(chunk, documents=[each for each in chunk.documents if each.number % 2 == 0])

    pipeline = prodrop.pipeline()
    _ = (
        pipeline
        | prodrop.Plan(put(tmp_path / "a.conllu", corpus(documents=200)))
        | prodrop.Read()
        | prodrop.Analyze()
        | prodrop.DetectMarkers()
        | beam.Map(keep_even)
        | prodrop.WriteParts(tmp_path / "out", ["corefud"])
        | prodrop.Assemble(tmp_path / "out")
    )
    metrics = pipeline.run().metrics().query(MetricsFilter().with_namespace("prodrop"))
    counters = {each.key.metric.name: each.committed for each in metrics["counters"]}
    assert (counters["documents"], counters["words"], counters["markers"]) == (100, 600, 300)
    written = prodrop.read(tmp_path / "out/corefud/a.conllu")
    assert [document.id for document in written] == [f"d{n}" for n in range(0, 200, 2)]
