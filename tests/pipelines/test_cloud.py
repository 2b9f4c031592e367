import gzip
import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from jobs import (
    ROOT,
    SAMPLES,
    convert,
    corpus,
    finish,
    put,
    record,
    results,
    run,
    start,
    wait_for,
)
from servers import READER, SECRET, dask_cluster

from pipelines import report, score, verify
from pipelines.job.lease import lease_on
from pipelines.job.run import Job
from transforms.ranker.fetching import local_ranker
from transforms.storage.s3 import S3

WHOLE_GRAPH = ("--resolve", "missing", "--to", "corefud,itcc,ontonotes,clones,parquet,html")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, many_chunks):
    """Raw text, a dialog and a compressed file of several chunks. Their output is in `local`."""
    folder = tmp_path_factory.mktemp("mixed") / "in"
    for sample in SAMPLES.iterdir():
        put(folder / "öykü 1" / sample.name, sample.read_bytes())
    data = many_chunks.read_bytes()
    put(folder / "a.conllu.gz", gzip.compress(data[: data.index(b"# newdoc id = d48")], 1))
    assert convert(folder, folder.with_name("local"), *WHOLE_GRAPH) == 0
    assert record(folder.with_name("local"), "run")["chunks"] > 3
    return folder


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("pipelines.job.lease.BEAT_SECONDS", 0.2)


def impatient(source, output, *flags):
    """Starts a job that takes 5 s of silence for an outage."""
    script = "import pipelines.runtime.supervision as s, pipelines.convert as c\n"
    script += "s.OUTAGE_SECONDS = 5; c.run_process(c.main)"
    return start(source, output, *flags, program=("-c", script))


def uploaded(store, folder, prefix):
    for name, data in results(folder).items():
        store.put(f"{prefix}/{name}", data)
    return f"{store.url}/{prefix}"


def test_two_processes_and_s3_give_the_same_bytes_and_skip_what_is_done(mixed, store):
    source, out = uploaded(store, mixed, "mixed"), "s3://corpus/çıktı 1"
    flags = (*WHOLE_GRAPH, *store.flags)
    printed = run(source, out, *flags, "--direct_num_workers=2", "--verbose")
    assert store.results("çıktı 1") == results(mixed.with_name("local"))
    assert SECRET not in printed
    assert verify.main([out, *store.flags]) == 0

    store.client.delete_object(Bucket="corpus", Key="mixed/öykü 1/tangram.json")
    assert convert(source, out, *flags) == 0
    again = json.loads(store.get("çıktı 1/run.json"))
    assert again["chunks"] - again["chunks_skipped"] == 1
    assert not [name for name in store.names("çıktı 1") if "tangram" in name or "lease" in name]


def test_s3_needs_only_the_standard_variables_and_an_unchanged_run_fetches_nothing(s3, monkeypatch):
    source, out = s3.put("plain/a.conllu", corpus().encode()), "s3://corpus/plain-out"
    run("s3://corpus/plain", out)
    assert s3.get("plain-out/corefud/a.conllu").decode() == corpus()
    fetched, real = [], S3.open
    monkeypatch.setattr(S3, "open", lambda self, path: fetched.append(path) or real(self, path))
    assert convert("s3://corpus/plain", out) == 0
    assert fetched and all("/_state/" in path for path in fetched)
    s3.put("plain/a.conllu", corpus("e").encode())
    assert convert("s3://corpus/plain", out) == 0 and source in fetched
    assert s3.get("plain-out/corefud/a.conllu").decode() == corpus("e")


def test_missing_credentials_fail_at_once(s3, tmp_path, monkeypatch, capsys):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    # With no provider at all, nothing on this machine is asked for credentials.
    monkeypatch.setattr("botocore.credentials.CredentialResolver.load_credentials", lambda _: None)
    assert convert("s3://corpus/plain", tmp_path) == 1
    assert "no AWS credentials were found" in capsys.readouterr().err


def test_a_job_that_may_not_list_the_bucket_is_no_outage(s3, tmp_path, monkeypatch):
    def slowly(job):
        time.sleep(4)
        return real(job)

    source, real = s3.put("unlisted/a.conllu", corpus().encode()), Job.run
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", READER)
    monkeypatch.setattr("pipelines.runtime.supervision.OUTAGE_SECONDS", 4)
    monkeypatch.setattr(Job, "run", slowly)
    monkeypatch.setattr(S3, "stat", _refusing_the_absent(S3.stat))
    assert convert(source, tmp_path) == 0


def _refusing_the_absent(stat):
    """AWS answers 403 for an absent key to those who may not list; SeaweedFS answers 404."""

    def refusing(self, path):
        try:
            return stat(self, path)
        except FileNotFoundError:
            raise PermissionError(path) from None

    return refusing


def test_gcs_gives_the_same_bytes_and_sweeps_by_exact_name(gcs, tmp_path):
    for name in ("notes 1", "notes [1]", "ö*"):
        put(tmp_path / f"in/{name}.conllu", corpus())
    source, out = uploaded(gcs, tmp_path / "in", "texts"), "gs://corpus/out"
    assert convert(source, out) == 0
    gcs.bucket.blob("texts/notes [1].conllu").delete()
    (tmp_path / "in/notes [1].conllu").unlink()
    assert convert(source, out) == convert(tmp_path / "in", tmp_path / "out") == 0
    assert gcs.results("out") == results(tmp_path / "out")
    assert verify.main([out]) == 0


def test_the_vectors_beside_a_ranker_in_a_bucket_are_fetched_or_missed_early(
    s3, monkeypatch, capsys
):
    card = SimpleNamespace(embeddings="word2vec:/where/it/was/trained/words.vec", encoder=None)
    monkeypatch.setattr("transforms.ranker.fetching.read_card", lambda _: card)
    ranker = s3.put("models/r.pt", b"ranker")
    flags = ("--resolve=all", "--ranker", ranker, "--runner=FlinkRunner")
    assert convert("s3://corpus/none", "s3://corpus/never", *flags) == 2
    assert f"cannot reach words.vec; put it beside {ranker}" in capsys.readouterr().err
    s3.put("models/words.vec", b"vectors")
    assert Path(local_ranker(ranker)).with_name("words.vec").read_bytes() == b"vectors"


def test_dask_gives_the_same_bytes_and_outlives_a_worker_but_not_all(
    mixed, many_chunks, store, tmp_path, monkeypatch, capsys
):
    def job_that_loses(worker, out):
        with ThreadPoolExecutor() as pool:
            job = pool.submit(convert, many_chunks, out, *flags)
            wait_for(lambda: job.done() or list(out.glob("_state/receipts/*.json")))
            worker.kill()
            return job.result()

    with dask_cluster(tmp_path) as (flags, workers):
        assert convert(mixed, "s3://corpus/from-dask", *WHOLE_GRAPH, *flags, *store.flags) == 0
        assert store.results("from-dask") == results(mixed.with_name("local"))
        assert job_that_loses(workers[0], tmp_path / "one") == 0
        assert results(tmp_path / "one") == results(many_chunks.with_name("clean"))
        monkeypatch.setattr("pipelines.runtime.supervision.OUTAGE_SECONDS", 1)
        assert job_that_loses(workers[1], tmp_path / "none") == 1
        assert "has had no worker" in capsys.readouterr().err
        assert not (tmp_path / "none/manifest.json").exists()


def test_the_other_commands_take_s3_paths(s3, capsys):
    source = s3.put("others/a.conllu.gz", gzip.compress(corpus(documents=3).encode()))
    assert score.main([source, source, "--write_clones", "s3://corpus/clones"]) == 0
    assert "CoNLL score: 100.00" in capsys.readouterr().out
    assert s3.names("clones") == ["key.conll", "response.conll"]
    assert report.main(["--input", "s3://corpus/oth*", "--output", "s3://corpus/report"]) == 0
    assert json.loads(s3.get("report/report.json"))["words"] == 18


def test_a_living_lease_keeps_a_job_out_and_a_silent_one_does_not(
    s3, tmp_path, monkeypatch, capsys
):
    source, out = put(tmp_path / "a.conllu", corpus()), "s3://corpus/leased"
    lease = lease_on(out)
    lease.acquire()
    try:
        assert convert(source, out) == 1
    finally:
        lease.release()
    assert "another job (process" in capsys.readouterr().err
    s3.put("leased/_state/lease", b'{"job": "dead", "host": "elsewhere", "pid": 1}')
    monkeypatch.setattr("pipelines.job.lease.SILENT_SECONDS", 1)
    assert convert(source, out) == 0


def test_an_outage_ends_the_job_with_no_manifest(s3, many_chunks):
    process = impatient(many_chunks, "s3://corpus/out")
    wait_for(lambda: any("receipts" in name for name in s3.names("out")))
    s3.process.send_signal(signal.SIGSTOP)
    try:
        status, printed = finish(process)
    finally:
        s3.process.send_signal(signal.SIGCONT)
    assert status == 1 and "s3://corpus has not answered" in printed
    assert "manifest.json" not in s3.names("out")
    assert convert(many_chunks, "s3://corpus/out") == 0
    assert s3.results("out") == results(many_chunks.with_name("clean"))


_GUARDED = """
import os, sys
import google.auth, grpc

def stop(*arguments, **options):
    print("the guard stopped a connection", arguments, flush=True)
    os._exit(99)

CONNECTING = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, arguments: event in CONNECTING and stop(event))
# These connect, or start to, where Python's audit events do not see it.
google.auth.default = grpc.secure_channel = grpc.insecure_channel = stop

from pipelines.convert import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("region", "status", "message"),
    [(["--region=europe-west1"], 0, "are valid"), ([], 2, "Missing required option: region")],
)
def test_dataflow_checks_the_graph_and_options_with_no_connection(region, status, message):
    flags = [
        *("--input", SAMPLES, "--output", "gs://bucket/out", "--resolve", "all"),
        *("--runner=DataflowRunner", "--dry_run=True", "--project=my-project", *region),
        *("--temp_location=gs://bucket/tmp", "--sdk_location=container"),
        "--sdk_container_image=prodrop:test",
    ]
    # With no gcloud on PATH, Beam cannot ask it for a default region.
    result = subprocess.run(
        [sys.executable, "-c", _GUARDED, *flags],
        cwd=ROOT,
        env={"PATH": ""},
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, result
    assert message in result.stdout + result.stderr
