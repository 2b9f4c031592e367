import subprocess
import sys

import fuzzing
import pytest


def test_a_short_seeded_run_finds_no_fault(tmp_path):
    pytest.importorskip("atheris", reason="atheris has no build for this platform")
    command = [sys.executable, fuzzing.__file__, "all", "-seed=1", "-runs=400"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-3_000:] + result.stderr[-1_000:]
    assert result.stderr.count("Done 400 runs") == len(fuzzing.TARGETS)
