"""Installs into fresh environments, and runs the main job away from the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from jobs import ROOT, put, record, results


def call(*command, cwd, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        command, cwd=cwd, env=environment | variables, capture_output=True, text=True
    )
    assert result.returncode == status, result.stdout[-2_000:] + result.stderr[-2_000:]
    return result.stdout + result.stderr


@pytest.fixture
def source(tmp_path):
    """The files that a Docker build would see, which must be all that an install needs."""
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    for name in (line[1:] for line in lines if line.startswith("!")):
        if (ROOT / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, tmp_path / "source" / name, ignore=ignore)
        else:
            put(tmp_path / "source" / name, (ROOT / name).read_bytes())
    return tmp_path / "source"


def test_a_wheel_and_a_git_url_run_the_main_job_without_torch(source, tmp_path):
    call(sys.executable, "-m", "venv", "sanal ortam", cwd=tmp_path)
    python = tmp_path / "sanal ortam/bin/python"
    pip = (python, "-m", "pip", "install", "-q", "--no-compile", "-c", ROOT / "constraints.txt")
    job = (python, "-m", "pipelines.convert", "--runner=DirectRunner")
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Import"]):
        call(*git, *arguments, cwd=source)

    call(sys.executable, "-m", "build", "--wheel", "-o", tmp_path, cwd=source)
    call(*pip, *tmp_path.glob("*.whl"), cwd=tmp_path)
    assert "pip install '.[models]'" in call(*job, cwd=tmp_path)
    assert record(tmp_path / "prodrop-out")["counts"]["markers"] > 20
    assert "[models]" in call(*job, "--resolve", "all", cwd=tmp_path, status=1)
    call(*job, "--to", "html", "--output", "pages", cwd=tmp_path)

    call(*pip, "--force-reinstall", "--no-deps", f"git+{source.as_uri()}", cwd=tmp_path)
    script = python.with_name("prodrop")
    call(script, "convert", "--output", "from-git", "--direct_num_workers=2", cwd=tmp_path)
    assert results(tmp_path / "from-git") == results(tmp_path / "prodrop-out")


def test_the_dockerfiles_install_steps_and_entry_point(source, tmp_path):
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    steps = re.search(r"^RUN (python -m venv.*)", dockerfile, re.MULTILINE)[1]
    extras = re.search(r"^ARG EXTRAS=(.*)", dockerfile, re.MULTILINE)[1]
    venv = tmp_path / "venv"
    path = os.pathsep.join([f"{venv}/bin", os.path.dirname(sys.executable), os.environ["PATH"]])
    # Tests reach only the configured package index, so torch comes from there.
    variables = {"VIRTUAL_ENV": str(venv), "PATH": path, "EXTRAS": extras, "TORCH_INDEX": ""}
    call("sh", "-c", steps, cwd=source, PIP_NO_COMPILE="0", **variables)
    shutil.rmtree(source)

    assert "Chains" in call("entrypoint", "convert", cwd=tmp_path, PATH=path)
    assert "is whole" in call("entrypoint", "verify", "prodrop-out", cwd=tmp_path, PATH=path)
    assert call("entrypoint", "--id=1", cwd=tmp_path, PATH=path, BEAM_BOOT="echo") == "--id=1\n"
    beam = call(venv / "bin/pip", "show", "apache-beam", cwd=tmp_path)
    assert f"_sdk:{re.search('Version: (.*)', beam)[1]} " in dockerfile
    shutil.rmtree(venv)
