"""Installs the package into a fresh environment, and uses it away from the checkout.

The environment holds just what the wheel's metadata asks for. Those libraries are links to the
ones that run the tests, since downloading them again would take minutes and show nothing more.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from dataclasses import dataclass
from importlib.metadata import Distribution, PathDistribution, distribution
from pathlib import Path

import pytest
from jobs import ROOT, put, record, results
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import prodrop

EXAMPLE = """
import sys, prodrop

document = prodrop.resolve("Elif eve geldi. Çantasını açtı.")
for chain in document.chains.values():
    print([(document.text_of(m), document.offsets_of(m)) for m in chain])
print(document.filled())
assert "apache_beam" not in sys.modules
"""
PRINTED = (
    "[('Elif', (0, 4)), ('geldi{A3sg}', (14, 14)), ('Çantasını{P3sg}', (21, 23)), "
    "('açtı{A3sg}', (30, 30))]\nElif eve geldi. [Elif'in] Çantasını [Elif] açtı.\n"
)
WITH_SPACY = """
import spacy

nlp = spacy.blank("tr")
nlp.add_pipe("prodrop")
doc = nlp(document.text)
print(doc.spans["coref_clusters_1"])
"""
TYPED_PROGRAM = """
from collections.abc import Iterator
from typing import assert_type

import prodrop
from prodrop import Document

document = assert_type(prodrop.resolve("Geldi.", ranker="small", mode="all"), Document)
assert_type(prodrop.resolve(turns=[("Ali", "Geldim.")]), Document)
assert_type(prodrop.resolve(["Geldi.", "Gitti."]), list[Document])
assert_type(prodrop.resolve(line for line in ["Geldi."]), Iterator[Document])
assert_type(document.offsets_of(document.mentions[0]), tuple[int, int])
assert_type(document.filled(min_confidence=0.5), str)
assert_type(prodrop.write(prodrop.read("a.itcc"), "a.conllu"), dict[str, int])
# Each of these is an error, or else strict mypy would object to the comment.
prodrop.resolve("Geldi.", mode="most")  # type: ignore[call-overload]
prodrop.Resolve(window="50")  # type: ignore[arg-type]
prodrop.score(1, "a.conllu")  # type: ignore[arg-type]
prodrop.absent  # type: ignore[attr-defined]
"""
# Following these takes minutes and finds nothing of ours.
MYPY_SETTINGS = "[mypy]\nstrict = True\n[mypy-apache_beam.*]\nfollow_imports = skip\n"
# pip may take nothing from an index, and so can never replace a linked library.
OFFLINE = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}


def call(*command, cwd, status=0, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "PIP_"))}
    environment = inherited | OFFLINE | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stdout[-2_000:] + result.stderr[-2_000:]
    return result.stdout + result.stderr


def libraries_of(wheel: Distribution, extras: list[str]) -> set[str]:
    """Gives all that the wheel needs with those extras, directly or not."""
    seen, waiting = set(), [("prodrop", extra) for extra in ("", *extras)]
    while waiting:
        name, extra = item = waiting.pop()
        if item not in seen:
            seen.add(item)
            own = wheel if name == "prodrop" else distribution(name)
            for needed in map(Requirement, own.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": extra}):
                    waiting += ((canonicalize_name(needed.name), e) for e in ("", *needed.extras))
    return {name for name, _ in seen} - {"prodrop"}


def link(libraries: set[str], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for library in map(distribution, libraries):
        for top in {file.parts[0] for file in library.files or ()} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(library.locate_file(top))


@dataclass
class Installation:
    source: Path  # the files that a Docker build would see, as a git repository
    wheel: Path
    venv: Path  # with the core's libraries
    extras: Path  # for PYTHONPATH: those of the extras

    @property
    def python(self) -> Path:
        return self.venv / "bin/python"

    def install(self, what: object) -> None:
        pip = (self.python, "-m", "pip", "install", "-q", "--no-compile")
        call(*pip, "--force-reinstall", "--no-deps", str(what), cwd=self.venv)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    source, environment = folder / "source", folder / "sanal ortam"
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    for name in (line[1:] for line in lines if line.startswith("!")):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            put(source / name, (ROOT / name).read_bytes())
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Import"]):
        call(*git, *arguments, cwd=source)
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, cwd=source)
    (wheel,) = folder.glob("*.whl")

    info = next(each for each in zipfile.Path(wheel).iterdir() if each.name.endswith("-info"))
    core = libraries_of(PathDistribution(info), [])
    assert core.isdisjoint({"torch", "scipy", "threadpoolctl", "spacy"})
    venv.create(environment, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": environment})
    link(core | {"pip", "setuptools"}, Path(packages))
    extras = libraries_of(PathDistribution(info), ["spacy", *docker_extras().split(",")])
    link(extras - core, folder / "extras")
    return Installation(source, wheel, environment, folder / "extras")


def docker_extras():
    return re.search(r"^ARG EXTRAS=(.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]


def test_a_wheel_and_a_git_url_run_the_example_and_without_torch_the_main_job(built, tmp_path):
    built.install(built.wheel)
    job = (built.python, "-m", "pipelines.convert", "--runner=DirectRunner")
    assert "[models]" in call(*job, cwd=tmp_path)
    assert record(tmp_path / "prodrop-out")["counts"]["markers"] > 20
    assert "[models]" in call(*job, "--resolve", "all", cwd=tmp_path, status=1)
    assert "[models]" in call(built.python, "-c", EXAMPLE, cwd=tmp_path, status=1)
    call(*job, "--to", "html,filled", "--output", "pages", cwd=tmp_path)
    printed = call(built.python, "-c", EXAMPLE + WITH_SPACY, cwd=tmp_path, PYTHONPATH=built.extras)
    assert printed == f"{PRINTED}[Elif, geldi, Çantasını, açtı]\n"

    built.install(f"git+{built.source.as_uri()}")
    script = built.python.with_name("prodrop")
    call(script, "convert", "--output", "from-git", "--direct_num_workers=2", cwd=tmp_path)
    assert results(tmp_path / "from-git") == results(tmp_path / "prodrop-out")
    assert call(built.python, "-c", EXAMPLE, cwd=tmp_path, PYTHONPATH=built.extras) == PRINTED


def test_mypy_checks_a_users_program_against_the_wheel(built, tmp_path):
    built.install(built.wheel)
    put(tmp_path / "mypy.ini", MYPY_SETTINGS)
    reveals = "".join(f"reveal_type(prodrop.{name})\n" for name in prodrop.__all__)
    program = put(tmp_path / "program.py", TYPED_PROGRAM + reveals)
    mypy = (sys.executable, "-m", "mypy", "--python-executable", built.python)
    revealed = re.findall(r'Revealed type is "(.*)"', call(*mypy, program, cwd=tmp_path))
    assert len(revealed) == len(prodrop.__all__)
    assert all(each.startswith(("def (", "Overload(")) for each in revealed)


def test_the_dockerfiles_install_steps_and_entry_point(built, tmp_path):
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    steps = re.search(r"^RUN (python -m venv.*)", dockerfile, re.MULTILINE)[1]
    path = os.pathsep.join([f"{built.venv}/bin", os.environ["PATH"]])
    shell = {"VIRTUAL_ENV": built.venv, "PATH": path, "PYTHONPATH": built.extras}
    # The environment has its pip already, so `python -m venv` gives it no command of that name.
    put(built.venv / "bin/pip", '#!/bin/sh\nexec python -m pip "$@"\n').chmod(0o755)
    call("pip", "uninstall", "-y", "prodrop", cwd=tmp_path, **shell)
    build = {"EXTRAS": docker_extras(), "TORCH_INDEX": "", "PIP_NO_COMPILE": "0"}
    call("sh", "-c", steps, cwd=built.source, **shell, **build)

    assert "Chains" in call("entrypoint", "convert", cwd=tmp_path, **shell)
    assert "is whole" in call("entrypoint", "verify", "prodrop-out", cwd=tmp_path, **shell)
    assert call("entrypoint", "--id=1", cwd=tmp_path, BEAM_BOOT="echo", **shell) == "--id=1\n"
    closed = ("entrypoint", "--id=1", "--semi_persist_dir=/no/such/folder")
    flags = call(*closed, cwd=tmp_path, BEAM_BOOT="echo", TMPDIR=tmp_path, **shell)
    assert flags.split()[-1].startswith(f"--semi_persist_dir={tmp_path}/")
    assert f"_sdk:{distribution('apache-beam').version} " in dockerfile
