import importlib
import io
import subprocess
import sys

import pytest
from jobs import ROOT

from pipelines.main import COMMANDS
from pipelines.runtime import capacity, cli
from pipelines.runtime.runner import pipeline_options
from schemas.errors import UsageError


def test_a_repeated_flag_adds_or_is_refused(capsys):
    parser = cli.new_parser("x", None)
    parser.add_argument("--to", type=str.split, default=["default"])
    parser.add_argument("--window", type=int, default=5)
    given = parser.parse_args(["--to", "a b", "--window=5", "--to", "c a", "--window", "5"])
    assert (given.to, given.window) == (["a", "b", "c"], 5)
    with pytest.raises(SystemExit, match="2"):
        parser.parse_args(["--window=5", "--window=6"])
    assert "--window was given twice" in capsys.readouterr().err
    with pytest.raises(UsageError, match="--direct_num_workers was given twice"):
        pipeline_options(["--direct_num_workers=1", "--direct_num_workers=2"])


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"verify"}))
def test_every_command_refuses_a_second_value(command, capsys):
    flag = "--html" if command == "score" else "--output"
    with pytest.raises(SystemExit, match="2"):
        importlib.import_module(f"pipelines.{command}").main([flag, "a", flag, "b"])
    assert f"{flag} was given twice" in capsys.readouterr().err


def test_a_command_limits_numpys_threads_before_loading_it():
    script = (
        "import os, runpy, sys\n"
        "def note(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'numpy':\n"
        "        os._exit(os.getenv('OPENBLAS_NUM_THREADS') != '1')\n"
        "sys.addaudithook(note)\n"
        "runpy.run_module('pipelines.convert', run_name='__main__')"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, env={}).returncode == 0


def test_redirected_output_is_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), "cp1252"))
    cli.new_parser("x", None)
    print("Çağrı → İş", end="", flush=True)
    assert file.getvalue().decode() == "Çağrı → İş"


@pytest.mark.parametrize(
    ("files", "seconds", "workers"),
    [
        ({}, 600, 8),
        ({}, 3, 1),
        ({"cpu.max": "max 100000", "memory.max": "max"}, 20, 4),
        ({"cpu.max": "300000 100000"}, 600, 3),
        ({"memory.max": str(1 << 20)}, 600, 1),
    ],
)
def test_workers_fit_the_work_the_cores_and_the_memory(
    tmp_path, monkeypatch, files, seconds, workers
):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(capacity, "_CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8))
    assert capacity.workers_for(seconds, 1 << 20) == workers
    assert capacity.workers_for(seconds, 1 << 50) == 1
