import os
from collections import Counter

import pytest
from jobs import convert, corpus, put, record, results

from transforms.reading.batches import batches_of
from transforms.reading.inputs import ReadOptions, find_inputs
from transforms.reading.listing import Listing
from transforms.reading.planning import plan_chunks


def names(inputs):
    return [files[0].name for files in inputs.sources]


def test_all_in_a_folder_is_read_or_counted(tmp_path):
    folder = put(tmp_path / "in/real/a.txt", "Geldim.").parent.parent
    put(tmp_path / "elsewhere/b.txt", "Gittim.")
    links = {"linked": "../elsewhere", "again": "real", "real/up": "..", "broken.txt": "nowhere"}
    for name, target in links.items():
        os.symlink(target, folder / name)
    os.mkfifo(folder / "pipe.txt")
    put(folder / "run.json", '{"id": "r", "text": "Koştum."}')
    put(folder / "real/manifest.json", '{"files": 3}')
    put(folder / "_state/c.txt", "Durdum.")
    inputs = find_inputs([str(folder)], ReadOptions())
    assert names(inputs) == ["linked/b", "real/a", "run"]
    assert inputs.skipped == {
        "links to folders that are read by another name": 2,
        "broken links, pipes and devices": 2,
        "manifests and other records of a run": 1,
        "files in a _state folder": 1,
    }


def test_a_source_of_any_name_is_written(tmp_path):
    odd = ["\udcfeiir.txt", "ğ" * 125 + ".txt", "ğ" * 124 + "ü.txt", "index.html.txt", "a.txt"]
    odd += ["a/1.html.txt", "a.conllu/b.txt", "/".join(["d" * 200] * 6) + ".txt"]
    for name in odd:
        put(tmp_path / "in" / name, "Eve geldim.")
    assert convert(tmp_path / "in", tmp_path / "out", "--to", "corefud,html,parquet") == 0
    written = results(tmp_path / "out/corefud")
    assert len(written) == record(tmp_path / "out")["counts"]["documents"] == len(odd)
    assert {"%FEiir.conllu", "index.html.conllu", "a.conllu_/b.conllu"} < written.keys()


def test_batches_name_their_sources_as_one_pass_over_all_would(tmp_path, monkeypatch):
    monkeypatch.setattr("transforms.reading.batches.BATCH_FILES", 5)
    monkeypatch.setattr("transforms.reading.batches.LARGE_BYTES", 3_000)
    for number in range(30):
        put(tmp_path / f"x/n{number}.conllu", corpus(documents=1 + 5 * (number == 7)))
        put(tmp_path / f"y/N{number}{'~2' * (number % 2)}.txt", "Geldim.")
        put(tmp_path / f"y/n{number}.{'txt' if number % 3 else 'bin'}", "Gittim.")
    patterns = [str(tmp_path / "x"), str(tmp_path / "y")]
    planned = [plan_chunks(each) for each in batches_of(Listing(patterns), ReadOptions())]
    sources = sorted((s for each in planned for s in each.inputs.sources), key=lambda s: s[0].name)
    assert len(planned) > 15 and sources == find_inputs(patterns, ReadOptions()).sources
    assert max(Counter(chunk.key for each in planned for chunk in each.chunks).values()) == 1


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize(("whole_words", "is_cut"), [(0, True), (2_000, True), (3_000, False)])
def test_a_document_is_cut_only_past_the_words_that_must_stay_whole(tmp_path, whole_words, is_cut):
    row = "{}\tev\tev\tNOUN\t_\t_\t0\troot\t_\tNote=" + "x" * 100 + "\n"
    sentence = "# text = ev\n1-2\tevev" + "\t_" * 8 + "\n" + "".join(map(row.format, (1, 2, 3)))
    put(tmp_path / "a.conllu", f"{sentence}\n" * 1_000)
    (batch,) = batches_of(Listing([str(tmp_path)]), ReadOptions(whole_words=whole_words))
    assert (len(plan_chunks(batch).chunks) > 1) == is_cut
