import copy
import json

import pytest

import prodrop
from pipelines.score import main
from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.scoring.scores import score_documents

TURKISH = "Ayşe eve geldi . | Çantasını masaya bıraktı ."
SPANISH = "Ana y los de la casa que | Por la tarde se"


def story(*zeros, text=TURKISH):
    """Ayşe and her zeros in the second sentence, each an owner and a tag."""
    mentions = [Mention("a", 0, (1,))]
    mentions += (Mention("a", 1, kind="zero", owner=owner, tag=tag) for owner, tag in zeros)
    return Document("d", [Sentence.from_forms(each.split()) for each in text.split("|")], mentions)


def rows(scores):
    return {kind: (each.in_key, each.correct) for kind, each in scores.by_kind().items()}


@pytest.mark.parametrize("unknown", [None, "Pro"])
def test_a_found_zero_has_the_responses_kind_and_a_missed_one_the_analysers(unknown):
    key = story((1, unknown), (3, unknown))
    before = copy.deepcopy(key)
    scores = score_documents([key], [story((3, "A3sg"))])
    assert rows(scores) == {
        "dropped": (2, 1),
        "possessor": (1, 0),
        "subject": (1, 1),
        "3sg": (2, 1),
    }
    assert scores.inferred_kinds() == {"analyzer": 1, "response": 1}
    assert "from the built-in analyser for 1, from the response for 1" in scores.warnings[-1]
    assert key == before


def test_a_kind_that_the_key_gives_stands():
    scores = score_documents([story((1, "P3sg"))], [story((1, "A1sg"))])
    assert rows(scores) == {"dropped": (1, 1), "possessor": (1, 1), "3sg": (1, 1)}
    assert not scores.inferred_kinds()


def test_no_kind_is_guessed_in_a_language_that_the_analyser_does_not_know():
    scores = score_documents([story((3, None), text=SPANISH)], [story(text=SPANISH)])
    assert rows(scores) == {"dropped": (1, 0), "unknown": (1, 0)}


def test_the_command_says_where_the_kinds_came_from(tmp_path, capsys):
    paths = [str(tmp_path / name) for name in ("key.conllu", "response.conllu")]
    for path in paths:
        prodrop.write([story((1, "Pro"), (3, "Pro"))], path)
    assert main([*paths, "--by_kind", "--json", "--html", str(tmp_path / "page.html")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["inferred_kinds"] == {"analyzer": 2}
    assert result["kinds"]["possessor"]["f1"] == result["kinds"]["subject"]["f1"] == 100
    assert "from the built-in analyser for 2" in (tmp_path / "page.html").read_text()
