import json
import subprocess
import sys
from pathlib import Path

import pytest
from chains import chained

import prodrop
from benchmarks.scoring_damage import as_text
from pipelines.score import main

KEY = [("aB d:A3sg f", "c d:P3sg"), ("a b c",)]
RESPONSE = [("B d:A3sg", "c d:P3sg f"), ("a b c", "l")]


def documents(chains):
    made = [chained(*each, name=f"d{number}") for number, each in enumerate(chains)]
    for document in made:
        document.format = ""
    return made


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "key.conllu", tmp_path / "response.conllu"
    for path, chains in zip(paths, (KEY, RESPONSE), strict=True):
        path.write_text(as_text(documents(chains)), encoding="utf-8")
    return paths


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def test_prints_the_lines_of_corefud_scorer(run, files):
    assert run(*files, "-m", "muc", "bcub", "ceafe") == (
        "The scorer is evaluating coreferential mentions, zeros (using dependent match method) "
        "using head match evaluation setting.\n"
        "The following metrics will be evaluated: muc, bcub, ceafe\n\n"
        "muc\nRecall: 80.00  Precision: 80.00  F1: 80.00\n"
        "bcub\nRecall: 83.33  Precision: 83.33  F1: 83.33\n"
        "ceafe\nRecall: 86.67  Precision: 86.67  F1: 86.67\n"
        "CoNLL score: 83.33\n",
        "",
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-s", "mentions, singletons, zeros"),
        ("--keep", "mentions, singletons, zeros"),
        ("-a partial", "using partial-corefud match"),
        ("--match head --exact-match", "using exact match"),
        ("-z linear", "using linear match method"),
        ("-m mor", "is evaluating  using head"),
    ],
)
def test_takes_the_flags_of_corefud_scorer(run, files, flags, words):
    assert words in run(*files, *flags.split()).out.splitlines()[0]


def test_json_is_what_the_function_returns(run, files):
    result = json.loads(run(*files, "-x", "--json").out)
    assert " ".join(result) == "muc bcub ceafe ceafm blanc lea mor zero conll"
    assert result["muc"] == pytest.approx({"recall": 60, "precision": 60, "f1": 60})
    assert prodrop.score(*files, match="exact") == result
    assert prodrop.score(*map(prodrop.read, files), match="exact") == result


def test_further_output_as_json_and_as_tables(run, files):
    flags = ["--per_document", "--by_kind", "--bootstrap", "--compare", files[0]]
    result = json.loads(run(*files, *flags, "--json").out)
    assert [(row["doc_id"], row["conll"] == 100) for row in result["documents"]] == [
        ("d0", False),
        ("d1", True),
    ]
    assert result["zero_detection"]["f1"] == result["kinds"]["possessor"]["f1"] == 100
    assert result["intervals"]["conll"]["low"] < result["conll"]
    assert result["comparison"]["muc"]["difference"] == pytest.approx(20)

    text = run(*files, *flags).out
    assert text.startswith(run(*files).out)
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert "d1 100.00 100.00 100.00 100.00 100.00 100.00 100.00 0.00 100.00" in rows
    assert "overt 3 3 2 66.67 66.67 66.67" in rows
    assert "muc 80.00 66.67 100.00" in rows
    assert "muc 80.00 100.00 20.00 0.00 33.33 1.0000" in rows


def test_a_folder_in_another_notation_is_told_by_content(run, files, tmp_path):
    folder = tmp_path / "system"
    folder.mkdir()
    for name, document in zip("za", documents(RESPONSE), strict=True):
        (folder / f"{name}.out").write_text(as_text([document], "itcc"), encoding="utf-8")
    out, err = run(files[0], folder)
    assert out == run(*files, "-x").out
    assert "no mention heads in the response, so mentions are matched exactly" in err


def test_the_function_warns(files):
    with pytest.warns(UserWarning, match="the response has no mentions"):
        assert prodrop.score(files[0], documents([(), ()]), match="exact")["conll"] == 0


def test_a_file_cut_off_anywhere_gets_no_score(run, files):
    key, response = files
    whole = response.read_text(encoding="utf-8").rstrip("\n")
    for end in range(0, len(whole), 7):
        response.write_text(whole[:end], encoding="utf-8")
        out, err = run(key, response, status=1)
        assert (out, err[:7]) == ("", "error: ")


def test_a_missing_word_is_shown_with_its_line(run, files):
    key, response = files
    lines = response.read_text(encoding="utf-8").splitlines()
    response.write_text("\n".join(line for line in lines[:-2] if "# text" not in line) + "\n\n")
    assert f"{response}:{len(lines) - 4}: sentence 1 (d1_1)" in run(key, response, status=1).err


@pytest.mark.parametrize(
    ("name", "content"),
    [("notes.txt", "a b c d e f g h i j k l"), ("x.conllu", "a,b\n1,2\n"), ("x.conll", "")],
)
def test_a_file_in_the_wrong_format_is_an_error(run, files, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    out, err = run(files[0], tmp_path / name, status=1)
    assert not out and name in err


def test_scoring_imports_nothing_heavy(files):
    command = [sys.executable, "-X", "importtime", "-m", "pipelines.score", *files]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=Path(prodrop.__file__).parent
    )
    assert "CoNLL score: 83.33" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "transforms.scoring.metrics" in imported
    assert not imported & {"apache_beam", "torch", "numpy", "scipy", "pyarrow"}


def test_clones_lie_on_the_same_lines_and_score_as_their_sources(run, tmp_path):
    key, response, folder = tmp_path / "key.conllu", tmp_path / "response.itcc", tmp_path / "out"
    key.write_text(as_text(documents([("a d:A3sg ik", "d d:P3sg")])), encoding="utf-8")
    other_markers = documents([("a d:A3sg b:P1sg", "d f:Obj")])
    response.write_text(as_text(other_markers, "itcc"), encoding="utf-8")
    flags = ["-x", "-s", "-m", "muc", "bcub", "ceafe", "ceafm", "--json"]
    out, err = run(key, response, *flags, "--write_clones", folder)
    assert "lost in the clones: " in err  # the gap in `ik`

    clones = folder / "key.conll", folder / "response.conll"
    gold, found = ([row.split("\t") for row in path.read_text().splitlines()] for path in clones)
    assert [row[:-1] for row in gold] == [row[:-1] for row in found]
    copies = [(a[1], a[-1], b[-1]) for a, b in zip(gold, found, strict=True) if "CLONE" in str(a)]
    assert [(word, one != "-", other != "-") for word, one, other in copies] == [
        ("d", True, False),
        ("d", True, True),
        ("b", False, True),
        ("f", False, True),
    ]
    assert run(*clones, *flags).out == out


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("Elif|[e1] geldi ##|[e1] Sonra gitti ##|[e1]", 0, "CoNLL score: 100.00"),
        ("Elif|[e1] geldi|[e1 Sonra|e1] gitti", 1, "runs over the end of sentence 1 "),
        ("Elif|[e1] geldi Sonra", 1, "at word 4: 'gitti' against the end of the document"),
    ],
)
def test_a_side_without_sentences_takes_those_of_the_other(run, tmp_path, text, status, message):
    key, response = tmp_path / "key.txt", tmp_path / "response.crac"
    key.write_text("[Elif](e) geldi{A3sg e}\nSonra gitti{A3sg e}\n")
    response.write_text(text + "\n")
    assert message in "".join(run(key, response, "-x", status=status))


@pytest.mark.parametrize("flag", ["--html", "--write_clones"])
def test_output_that_cannot_be_written_is_an_error(run, files, flag):
    out, err = run(*files, flag, files[0] / "below-a-file", status=1)
    assert not out and err.startswith("error: ") and "key.conllu" in err


def test_the_page_never_replaces_an_input(run, files):
    before = files[1].read_bytes()
    assert "would replace an input" in run(*files, "--html", files[1], status=2).err
    assert files[1].read_bytes() == before
