"""Follows each page of the manual from top to bottom, and checks what it shows and links to."""

import argparse
import doctest
import importlib
import inspect
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
import yaml
from jobs import ROOT
from manual import EXAMPLES, PAGES, anchors_of, blocks_of, commands_of, stock, tokens_of

import prodrop
from transforms.formats.registry import FORMATS
from transforms.languages import DEFAULT_LANGUAGE, language_of

# A command of ours is run as the page gives it, unless one of these is a reason to only parse it.
ONLY_PARSED = {
    "it takes minutes and needs the corpora": r"-m (benchmarks|corpus)\.",
    "it trains for long; test_train*.py run it": r"-m pipelines\.train",
    "it needs a bucket or a cluster; test_cloud.py runs it": r"(s3|gs)://|--runner=(?!Direct)",
    "it downloads a model": r"--analyzer stanza|--ranker large|--encoder ",
    "it installs; test_install.py runs it": r"-m venv",
    "it is a synopsis, with names in capitals": r" (KEY|PATH|DIR|FILE)\b",
}


def named(page):
    return page.relative_to(ROOT).as_posix()


class _Parsed(Exception):
    pass


def parse(module_name, arguments):
    """Starts a module's `main`, and stops it when its parser has taken the arguments."""
    module, real = importlib.import_module(module_name), argparse.ArgumentParser.parse_known_args
    if not re.search(r"parse_(known_)?arg", inspect.getsource(module)):
        assert not arguments and callable(module.main)
        return

    def stop(parser, *args, **options):
        raise _Parsed(*real(parser, *args, **options))

    with (
        mock.patch.object(sys, "argv", [module_name, *arguments]),
        mock.patch.object(argparse.ArgumentParser, "parse_known_args", stop),
        pytest.raises(_Parsed) as stopped,
    ):
        module.main()
    known, others = stopped.value.args
    if others:
        from pipelines.runtime.runner import pipeline_options

        assert module_name.startswith("pipelines."), others
        with mock.patch("apache_beam.io.filesystems.FileSystems.set_options"):
            pipeline_options([*others, f"--runner={getattr(known, 'runner', 'DirectRunner')}"])
    if module_name == "pipelines.train" and "/" not in known.output:  # The page may go on with it.
        shutil.copy(language_of(DEFAULT_LANGUAGE).rankers["small"], known.output)


def python(first, *arguments):
    if first == "-c":  # It downloads stanza's models.
        compile(arguments[0], "-c", "exec")
    elif first == "tests/fuzzing.py":  # test_fuzzing.py runs it.
        assert arguments[0] in importlib.import_module("fuzzing").TARGETS
    elif any(re.search(rule, shlex.join([first, *arguments])) for rule in ONLY_PARSED.values()):
        parse(arguments[0], arguments[1:])
    else:
        assert first == "-m"
        assert importlib.import_module(arguments[0]).main(list(arguments[1:])) == 0


@cache
def _pip_takes(*flags):
    command = [sys.executable, "-m", "pip", *flags, "--help"]
    return subprocess.run(command, capture_output=True).returncode == 0


def pip(*arguments):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = re.findall(r"(?<=[\[,])\w+", " ".join(arguments))
    assert set(extras) <= set(project["optional-dependencies"])
    assert _pip_takes(*(re.sub(r"\[.*\]", "", each) for each in arguments))


def dask(name, *arguments):
    command = importlib.import_module(f"distributed.cli.dask_{name}").main
    command.make_context(name, list(arguments))


def gcloud(*arguments):
    """Of a cloud's recipe, only the arguments that it hands to the image can be checked here."""
    for given in (each for each in arguments if each.startswith("--args=")):
        command, *flags = given.removeprefix("--args=").split(",")
        parse(f"pipelines.{command}", flags)


def perl(script, metric, key, response, document):
    """The script is not ours to ship, but the page must have made its files."""
    assert script == "scorer.pl" and Path(key).is_file() and Path(response).is_file()


def in_shell(program):
    return lambda *words: subprocess.run(" ".join([program, *words]), shell=True, check=True)


def programs(config):
    """Every program that a page may call. Any other fails the test."""
    return {
        "python": python,
        "python3": python,
        "prodrop": lambda command, *flags: python("-m", f"pipelines.{command}", *flags),
        "pip": pip,
        "pytest": lambda *flags: config._parser.parse(list(flags)),
        "dask": dask,
        "gcloud": gcloud,
        "perl": perl,
        "mkdir": in_shell("mkdir"),
        "mv": in_shell("mv"),
    }


def follow(block, config, names):
    if block.kind == "":
        for program, *arguments in commands_of(block.text):
            programs(config)[Path(program).name](*arguments)
    elif block.kind == "python" and block.text.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(block.text, names, "page", None, 0)
        doctest.DebugRunner(verbose=False).run(session)
    elif block.kind == "python":
        if "import spacy" in block.text:  # Where prodrop is installed, its entry point does this.
            importlib.import_module("transforms.library.spacy_component")
        exec(block.text, names)
    elif block.kind == "yaml":
        pod = yaml.safe_load(block.text)["spec"]["jobTemplate"]["spec"]["template"]
        command, *flags = pod["spec"]["containers"][0]["args"]
        parse(f"pipelines.{command}", flags)
    else:
        assert block.kind in ("text", "json", "xml"), f"no rule for a block of {block.kind}"


def has_lines(printed, shown):
    """Says whether the lines shown were printed, in order. `…` stands for the rest of a line."""
    lines = iter(printed.splitlines())
    patterns = (re.escape(line).replace("…", ".*") for line in shown.splitlines())
    return all(any(re.fullmatch(pattern, line.rstrip()) for line in lines) for pattern in patterns)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    stock(folder := tmp_path_factory.mktemp("stock"))
    return folder


@pytest.mark.parametrize("page", [each for each in PAGES if blocks_of(each)], ids=named)
def test_a_page_can_be_followed(page, stocked, tmp_path, monkeypatch, capsys, pytestconfig):
    monkeypatch.chdir(shutil.copytree(stocked, tmp_path / "work"))
    monkeypatch.setenv("PRODROP_CORPORA", "corpora")
    names = {"__name__": "__main__"}
    for block in blocks_of(page):
        capsys.readouterr()
        follow(block, pytestconfig, names)
        printed = capsys.readouterr().out
        assert has_lines(printed, block.printed), f"{block.text}\nprinted\n{printed}"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_of_a_format_is_told_and_read_with_no_repair(name, stocked):
    treebank = str(stocked / "treebank") if name.startswith("mtcc") else None
    [document] = prodrop.read(stocked / name, treebank=treebank)
    is_labelled = not name.startswith(("haber", "treebank"))
    assert (document.text or document.sentences) and bool(document.mentions) == is_labelled


def test_every_format_is_in_the_table_of_formats():
    table = (ROOT / "docs/formats/README.md").read_text(encoding="utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in table] == []


def links_of(page):
    """Yields each relative link's file and anchor."""
    for token in tokens_of(page):
        link = token.attrGet("href") or token.attrGet("src")
        if link and "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("corpus/**/*.md"))], ids=named
)
def test_no_link_is_dead(page):
    dead = [
        f"{named(path)}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert dead == []


def test_the_two_indexes_lead_to_every_page():
    indexes = [ROOT / "docs/README.md", ROOT / "docs/formats/README.md"]
    linked = {path for index in indexes for path, _ in links_of(index)}
    assert set(PAGES) - linked <= {ROOT / "README.md", indexes[0]}
