"""Each fault ends a real process with no manifest, and the next run completes the folder."""

import gzip
import os
import resource
import signal
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from jobs import convert, corpus, finish, put, record, results, run, start, wait_for


@pytest.fixture
def source(many_chunks):
    return many_chunks


def under_way(source, out, *flags):
    """Starts a job and pauses it once it has finished a chunk."""
    process = start(source, out, *flags)
    wait_for(lambda: list(out.glob("_state/receipts/*.json")))
    process.send_signal(signal.SIGSTOP)
    return process


def assert_next_run_completes(source, out):
    assert not (out / "manifest.json").exists()
    assert convert(source, out) == 0
    assert results(out) == results(source.with_name("clean"))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_job_takes_its_workers_along_and_resumes(
    source, tmp_path, workers, number, status
):
    process = under_way(source, tmp_path, f"--direct_num_workers={workers}")
    children = psutil.Process(process.pid).children()
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)
    assert finish(process) == (status, "interrupted\n" if status == 130 else "")
    wait_for(lambda: all(map(is_gone, children)))
    assert_next_run_completes(source, tmp_path)
    assert record(tmp_path, "run")["chunks_skipped"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--direct_num_workers=2"],
        ["--direct_num_workers=2", "--direct_running_mode=multi_threading"],
        ["--runner=DaskRunner"],
    ],
)
def test_nothing_listens_beyond_loopback(source, tmp_path, flags):
    process = under_way(source, tmp_path, *flags)
    launcher = psutil.Process(process.pid)
    family = [launcher, *launcher.children(recursive=True)]
    sockets = [socket for each in family for socket in each.net_connections()]
    for each in reversed(family):
        each.kill()
    process.communicate()
    hosts = [each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == "LISTEN"]
    assert len(hosts) >= 4 and set(hosts) == {"127.0.0.1"}


def test_a_dead_worker_ends_the_job(source, tmp_path):
    process = under_way(source, tmp_path, "--direct_num_workers=2")
    psutil.Process(process.pid).children()[0].kill()
    process.send_signal(signal.SIGCONT)
    assert finish(process) == (
        1,
        "error: the job failed: a worker process was killed by signal 9\n",
    )
    assert_next_run_completes(source, tmp_path)


def test_a_second_job_is_refused_while_the_first_lives(source, tmp_path, capsys):
    process = under_way(source, tmp_path)
    status = convert(source, tmp_path)
    process.send_signal(signal.SIGCONT)
    assert status == 1 and "another job is writing" in capsys.readouterr().err
    assert finish(process)[0] == 0
    assert results(tmp_path) == results(source.with_name("clean"))


def test_a_disk_that_takes_no_more_withdraws_the_old_manifest(source, tmp_path):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

    assert convert(put(tmp_path / "old.conllu", corpus()), tmp_path / "out") == 0
    status, printed = finish(start(source, tmp_path / "out", preexec_fn=cap_files))
    assert status == 1 and "File too large" in printed and "a.conllu" in printed
    assert_next_run_completes(source, tmp_path / "out")


@pytest.mark.parametrize("name", ["bomb.conllu.gz", "bomb.txt.gz", "bomb.xml.gz", "bomb.json.gz"])
def test_a_gigabyte_of_one_line_is_refused_in_little_memory_and_time(tmp_path, name):
    """A cap on the address space would count the stacks and heaps that threads only reserve."""
    source = put(tmp_path / name, gzip.compress(b"a" * 2**20) * 1024)
    cap = partial(resource.setrlimit, resource.RLIMIT_CPU, (30, 30))
    process, sizes = start(source, tmp_path / "out", preexec_fn=cap), []
    while process.poll() is None:
        sizes.append(psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.02)
    status, printed = finish(process)
    assert status in (1, 3) and "past the limit of" in printed
    assert max(sizes) < 700 << 20


def test_paths_may_hold_spaces_and_turkish_letters(tmp_path):
    home = tmp_path / "Çağrı'nın işi [1]"
    source = put(home / "girdi ğ" / "İlk öykü.conllu", corpus())
    os.symlink(sys.prefix, home / "sanal ortam")
    python = home / "sanal ortam" / Path(sys.executable).relative_to(sys.prefix)
    run(source.parent, home / "çıktı ş", "--direct_num_workers=2", python=python)
    assert results(home / "çıktı ş")["corefud/İlk öykü.conllu"] == source.read_bytes()
