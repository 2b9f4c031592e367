import gzip
import json
import signal
import subprocess
import sys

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
from servers import SECRET, dask_cluster

from pipelines.job.lease import lease_on
from pipelines.runtime.runner import pipeline_options

WHOLE_GRAPH = ("--resolve", "missing", "--to", "corefud,itcc,ontonotes,clones,parquet,html")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, many_chunks):
    """Raw text, a dialog and a compressed file of several chunks. Their output is in `local`."""
    folder = tmp_path_factory.mktemp("mixed") / "in"
    for sample in SAMPLES.iterdir():
        put(folder / "öykü 1" / sample.name, sample.read_bytes())
    data = many_chunks.read_bytes()
    put(folder / "a.conllu.gz", gzip.compress(data[: data.index(b"# newdoc id = d48")], 1))
    run(folder, folder.with_name("local"), *WHOLE_GRAPH)
    assert record(folder.with_name("local"), "run")["chunks"] > 3
    return folder


def command(name, *arguments):
    process = subprocess.Popen(
        [sys.executable, "-m", f"pipelines.{name}", *map(str, arguments)],
        cwd=ROOT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    status, printed = finish(process)
    assert status == 0, printed
    return printed


def uploaded(store, folder, prefix):
    for name, data in results(folder).items():
        store.put(f"{prefix}/{name}", data)
    return f"s3://corpus/{prefix}"


def test_two_processes_give_the_same_bytes(mixed, tmp_path):
    run(mixed, tmp_path, *WHOLE_GRAPH, "--direct_num_workers=2")
    assert results(tmp_path) == results(mixed.with_name("local"))


def test_s3_gives_the_same_bytes_and_skips_what_is_done(mixed, store):
    source, out = uploaded(store, mixed, "mixed"), "s3://corpus/çıktı 1"
    flags = (*WHOLE_GRAPH, *store.flags)
    printed = run(source, out, *flags, "--direct_num_workers=2", "--verbose")
    assert store.results("çıktı 1") == results(mixed.with_name("local"))
    assert SECRET not in printed
    assert "is whole" in command("verify", out, *store.flags)

    store.client.delete_object(Bucket="corpus", Key="mixed/öykü 1/tangram.json")
    run(source, out, *flags)
    again = json.loads(store.get("çıktı 1/run.json"))
    assert again["chunks"] - again["chunks_skipped"] == 1
    assert not [name for name in store.names("çıktı 1") if "tangram" in name or "lease" in name]


def test_dask_gives_the_same_bytes_and_outlives_a_worker_but_not_all(mixed, many_chunks, tmp_path):
    with dask_cluster(tmp_path) as (flags, workers):
        run(mixed, tmp_path / "out", *WHOLE_GRAPH, *flags)
        assert results(tmp_path / "out") == results(mixed.with_name("local"))

        def job_that_loses(worker, out):
            process = start(many_chunks, out, *flags)
            wait_for(lambda: list(out.glob("_state/receipts/*.json")))
            worker.kill()
            return finish(process)

        assert job_that_loses(workers[0], tmp_path / "one")[0] == 0
        assert results(tmp_path / "one") == results(many_chunks.with_name("clean"))
        status, printed = job_that_loses(workers[1], tmp_path / "none")
        assert status == 1 and "has had no worker" in printed
        assert not (tmp_path / "none/manifest.json").exists()


def test_dask_workers_reach_s3(store, tmp_path):
    source = store.put("for-dask/a.conllu", corpus().encode())
    with dask_cluster(tmp_path) as (flags, _):
        run(source, "s3://corpus/from-dask", *flags, *store.flags)
    assert store.get("from-dask/corefud/a.conllu").decode() == corpus()


def test_the_other_commands_take_s3_paths(store):
    source = store.put("others/a.conllu.gz", gzip.compress(corpus(documents=3).encode()))
    clones = ("--write_clones", "s3://corpus/clones")
    assert "CoNLL score: 100.00" in command("score", source, source, *clones, *store.flags)
    assert store.names("clones") == ["key.conll", "response.conll"]
    command("report", "--input", "s3://corpus/oth*", "--output", "s3://corpus/report", *store.flags)
    assert json.loads(store.get("report/report.json"))["words"] == 18


def test_a_living_lease_keeps_a_job_out_and_a_silent_one_does_not(store, tmp_path, monkeypatch):
    source, out = put(tmp_path / "a.conllu", corpus()), "s3://corpus/leased"
    pipeline_options(store.flags)
    lease = lease_on(out)
    lease.acquire()
    try:
        status, printed = finish(start(source, out, *store.flags))
    finally:
        lease.release()
    assert status == 1 and "another job (process" in printed
    store.put("leased/_state/lease", b'{"job": "dead", "host": "elsewhere", "pid": 1}')
    monkeypatch.setattr("pipelines.job.lease.SILENT_SECONDS", 1)
    assert convert(source, out, *store.flags) == 0


def test_an_outage_ends_the_job_with_no_manifest(store, many_chunks):
    process = start(many_chunks, "s3://corpus/out", *store.flags)
    wait_for(lambda: any("receipts" in name for name in store.names("out")))
    store.process.send_signal(signal.SIGSTOP)
    try:
        status, printed = finish(process)
    finally:
        store.process.send_signal(signal.SIGCONT)
    assert status == 1 and "s3://corpus has not answered" in printed
    assert "manifest.json" not in store.names("out")
    run(many_chunks, "s3://corpus/out", *store.flags)
    assert store.results("out") == results(many_chunks.with_name("clean"))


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
