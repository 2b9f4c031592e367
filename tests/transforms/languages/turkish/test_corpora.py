"""The built-in analyser on the public corpora."""

import subprocess
import sys
from pathlib import Path

import pytest

import prodrop
from benchmarks import analyzer_scoring as scoring
from benchmarks.analyzer_accuracy import TREEBANKS, read_treebank
from pipelines import convert


def converted(source, folder, *flags):
    """Converts to CorefUD, and returns the files once the UD validator has passed them."""
    flags = ["--input", str(source), "--output", str(folder), "--to", "corefud", *flags]
    assert convert.main(flags) == 0
    files = sorted(folder.glob("corefud/*.conllu"))
    validator = Path(sys.executable).with_name("udvalidate")
    subprocess.run([validator, "--lang", "tr", "--level", "2", "--coref", *files], check=True)
    return files


@pytest.mark.parametrize(
    ("name", "possessive", "agreement"), [("IMST test", 86.5, 95.6), ("BOUN test", 90.2, 91.5)]
)
def test_marker_f1(corpora, name, possessive, agreement):
    gold = read_treebank(corpora / "ud-turkish/eval" / TREEBANKS[name])
    for typed, allowed_loss in ((str, 0), (scoring.without_letters, 4)):
        found = set(scoring.written_markers(scoring.from_gold_tokens(gold, None, typed)))
        for kind, least in (("P", possessive), ("A", agreement)):
            score = scoring.marker_score(scoring.gold_tags(gold), found, kind)
            assert score.f1 >= least - allowed_loss


def test_tokens_and_trees_from_raw_text(corpora):
    gold = read_treebank(corpora / "ud-turkish/eval" / TREEBANKS["IMST test"])
    tokens, _, attachment = scoring.tree_scores(gold, scoring.from_raw_text(gold, None))
    assert tokens >= 98 and attachment >= 62


def test_raw_text_becomes_valid_corefud(corpora, tmp_path):
    files = converted(corpora / "itcc/text", tmp_path)
    assert len(files) == 9
    for file in files:
        (document,) = prodrop.read(file)
        text = (corpora / "itcc/text" / f"{file.stem}.txt").read_text(encoding="utf-8")
        assert " ".join(sentence.text for sentence in document.sentences).split() == text.split()
        assert len(document.sentences) > 3 and document.markers


@pytest.mark.parametrize("name", ["gold", "with-trees"])
def test_reanalysis_keeps_tokens_zeros_and_mentions(corpora, tmp_path, name):
    def kept(document):
        return (
            [(s.forms, [t[:3] for t in s.multiwords], s.node_ids) for s in document.sentences],
            [(m.entity, m.sentence, m.nodes, m.head, m.owner) for m in document.mentions],
        )

    source = corpora / f"itcc/{name}.conllu"
    after = prodrop.read(*converted(source, tmp_path, "--reanalyze"))
    assert list(map(kept, after)) == list(map(kept, prodrop.read(source)))
    assert {document.analyzer for document in after} == {"builtin"}
