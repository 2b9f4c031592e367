import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest
from reports import labelled

import prodrop
from pipelines import convert
from pipelines.report import main

TANGRAM = Path(prodrop.__file__).parent / "pipelines" / "samples" / "tangram.json"
ALI = "Ali/PROPN/nsubj(a) geldi/VERB/root{A3sg:a}"
WRONG = "Gittim/VERB/root/A1sg{A2sg:b}"
TOTALS = ("documents", "sentences", "words", "overt_mentions", "dropped_mentions", "entities")


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in arguments and out else out), err

    return run


@pytest.fixture
def saved(tmp_path):
    def saved(name, **texts):
        documents = [replace(labelled(*lines), id=key) for key, lines in texts.items()]
        prodrop.write(documents, tmp_path / name)
        return tmp_path / name

    return saved


def test_the_terminal_shows_every_section(run):
    out, _ = run("--input", TANGRAM, "--window", 3)
    for text in ("Markers", "Roles and forms", "Chains by length", "--window 3 reaches", "Checks"):
        assert text in out
    assert "model-a against model-b" in out
    assert f"{TANGRAM}:1 (tangram, turn 8): “daha küçük olanı”: only model-b marks it" in out


def test_totals_equal_the_manifest_in_every_format(run, tmp_path, capsys):
    folder = tmp_path / "out"
    assert convert.main(["--input", str(TANGRAM), "--output", str(folder)]) == 0
    capsys.readouterr()
    counts = json.loads((folder / "manifest.json").read_text())["counts"]
    for path in (TANGRAM, folder / "corefud", folder / "parquet"):
        report, _ = run("--input", path, "--json")
        assert [report[name] for name in TOTALS] == [counts[name] for name in TOTALS]
        assert report["checks"]["singleton"]["documents"] == 1
    assert "once for each format" in run("--input", folder, "--json")[1]
    (pair,) = run("--input", TANGRAM, "--compare", folder / "corefud", "--json")[0]["agreement"]
    assert (pair["mentions"]["f1"], pair["links"]["f1"]) == (100, 100)


def test_the_folder_has_the_full_lists_and_is_not_read_back(run, saved, tmp_path):
    saved("masal.conllu", masal=[ALI, WRONG, WRONG, WRONG])
    arguments = ("--input", tmp_path, "--output", tmp_path, "--json", "--limit", 1)
    report, _ = run(*arguments)
    assert json.loads((tmp_path / "report.json").read_text()) == report
    assert len(report["findings"]) == 1
    assert len((tmp_path / "report-findings.jsonl").read_text().splitlines()) == 3
    assert "<svg" in (tmp_path / "report.html").read_text()
    saved("masal.conllu", masal=[ALI])
    assert run(*arguments)[0]["documents"] == 1
    assert not (tmp_path / "report-findings.jsonl").exists()


def test_a_broken_document_is_rejected_and_the_rest_counted(run, saved):
    path = saved("masal.conllu", bir=[ALI], iki=[WRONG])
    lines = path.read_text().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if text.startswith("1\tGittim"))
    lines[line - 1] = "1\tGittim"
    path.write_text("\n".join(lines) + "\n")
    report, err = run("--input", path, "--json", status=3)
    assert (report["documents"], report["rejects"][0]["line"]) == (1, line)
    assert f"rejected: {path}:{line}: " in err
    run("--input", path, "--max_rejects", 1)


def test_raw_text_has_no_mentions_and_says_so(run, tmp_path):
    (path := tmp_path / "masal.txt").write_text("Dün geldim. Annem evdeydi.", encoding="utf-8")
    assert "has no mentions" in run("--input", path, "--output", tmp_path / "out")[0]
    report, _ = run("--input", path, "--json")
    assert (report["words"], report["mentions"], report["shares"]["null"]) == (6, 0, None)
    assert report["markers_by_tag"]["A1sg"]["dropped"] == 1


def test_two_files_are_paired_by_their_words(run, saved):
    first = saved("a.conllu", bir=[ALI], iki=[WRONG])
    second = saved("b.conllu", x=[WRONG], y=[ALI.replace("(a)", "")])
    report, _ = run("--input", first, "--compare", second, "--json")
    assert [row["mentions"]["recall"] for row in report["document_agreement"]] == [50, 100]
    (missed,) = (each for each in report["disagreements"] if each["kind"] == "mention")
    assert (missed["file"], missed["text"]) == (str(first), "Ali")


@pytest.mark.parametrize("name", ["bir", "other"])
def test_layers_over_different_texts_are_an_error(run, saved, name):
    first = saved("a.conllu", bir=[ALI])
    second = saved("b.conllu", **{name: [ALI.replace("geldi", "gitti")]})
    out, err = run("--input", first, "--compare", second, status=1)
    assert not out
    assert f"different texts: word 2 of document 'bir' is 'geldi' in {first}:" in err
    assert f"but 'gitti' in {second}:" in err


def test_a_document_that_one_labeller_lacks_is_a_reject(run, saved):
    first, second = saved("a.conllu", bir=[ALI], iki=[WRONG]), saved("b.conllu", bir=[ALI])
    report, _ = run("--input", first, "--compare", second, "--json", status=3)
    assert (report["agreement"][0]["documents"], report["rejects"][0]["document"]) == (1, "iki")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--compare_layer", "nobody"], 1, "no document has the layer 'nobody'"),
        (["--layer", "nobody"], 3, "there is no layer 'nobody'"),
        (["--layer", "model-a", "--compare_layer", "model-a"], 2, "the same layer"),
        (["--output", TANGRAM], 2, "must be a folder"),
        (["--compare", "missing.json"], 1, "no file matches missing.json"),
    ],
)
def test_wrong_arguments_get_a_message(run, arguments, status, message):
    assert message in run("--input", TANGRAM, *arguments, status=status)[1]


def test_workers_give_the_report_of_one_process(run, saved, tmp_path, monkeypatch):
    path = saved("masal.conllu", **{f"d{n}": [ALI, *[WRONG] * n] for n in range(8)})
    path.write_text(path.read_text().replace("1\tGittim\t", "1\t", 1))
    (packed := tmp_path / "packed.conllu.gz").write_bytes(gzip.compress(path.read_bytes()))
    arguments = ("--input", path, packed, TANGRAM, "--json", "--limit", 30)
    alone = run(*arguments, status=3)
    assert alone[0]["list_lengths"]["rejects"] == 2
    monkeypatch.setattr("transforms.reading.pieces.PIECE_WORDS", 5)
    monkeypatch.setattr("transforms.report.reader._TASK_WORDS", 1)
    monkeypatch.setattr("pipelines.runtime.capacity.cores", lambda: 2)
    assert run(*arguments, status=3) == alone


def test_control_characters_do_not_reach_the_terminal(run, saved):
    path = saved("masal.conllu", masal=[ALI, WRONG.replace("Gittim", "\x1b[2JGittim")])
    out, _ = run("--input", path)
    assert "\x1b" not in out
    assert r"\x1b[2JGittim" in out
