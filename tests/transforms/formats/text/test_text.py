import json

import pytest
from raw_corpora import as_saved, read_one, rejection, source_of

from transforms.analysis.raw_text import tokenize_document
from transforms.formats.registry import detect_format, read_source

RECORDS = [{"id": "a", "text": "Geldim."}, {"text": "Gittin.", "yıl": 1999}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def test_a_file_is_one_document_with_every_character():
    text = "İzmit’te  TL'lik 👩‍👧 https://example.org/a?b\n\nS\u0327imdi\t{gel}\n"
    assert detect_format(".TXT", text.encode()).name == "text"
    document, _ = read_one("text", text, name="klasör/masal")
    assert (document.id, document.text, document.sentences) == ("masal", text, [])


def test_a_bom_and_crlf_are_no_part_of_the_text():
    assert read_one("text", "\ufeffGeldim.\r\nGittin.")[0].text == "Geldim.\nGittin."


@pytest.mark.parametrize(
    "content", [LINES, *as_saved(LINES), json.dumps(RECORDS), json.dumps(RECORDS, indent=1)]
)
def test_a_record_is_a_document(content):
    assert detect_format(".json", content.encode()).name == "text"
    documents = read_source(source_of(content, path="belge.json"), "text")
    assert [(each.id, each.text, each.meta) for each in documents] == [
        ("a", "Geldim.", {}),
        ("belge-2", "Gittin.", {"text.yıl": "1999"}),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "yarım', "not JSON"),
        ('{"metin": "Geldim."}', "no `text`; its keys are 'metin'"),
        ('{"text": 5}', "must be a string"),
        ('{"text": " "}', "no text"),
        ('{"text": "a", "id": [1]}', "an id must be"),
        ('{"text": "\\ud800"}', "surrogate"),
        ('"Geldim."', "expected a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_line_is_rejected_alone(line, cause):
    first, last = LINES.splitlines()
    before, reject, after = read_source(source_of(f"{first}\n{line}\n{last}\n"), "text")
    assert (before.text, reject.line, after.text) == ("Geldim.", 2, "Gittin.")
    assert cause in reject.reason


def test_another_encoding_needs_its_flag():
    data = "Bir.\nIşık yandı.".encode("windows-1254")
    reject = rejection("text", data)
    assert reject.line == 2
    assert "--encoding windows-1254" in reject.reason
    assert read_one("text", data, encoding="windows-1254")[0].text == "Bir.\nIşık yandı."


@pytest.mark.parametrize("token", ["Ali'nin ", "!"])
def test_the_word_limit_holds_before_there_are_words(monkeypatch, token):
    monkeypatch.setattr("transforms.formats.checks.MAX_DOCUMENT_WORDS", 100)
    assert read_one("text", token * 100)[0].text == token * 100
    assert "past the limit of 100 words" in rejection("text", token * 101).reason


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("Geldi. Oturdu.\nKalktı.\n \nGitti.\n", ["Geldi", "Gitti"]),
        ("Geldi. Oturdu.\nKalktı.\n", ["Geldi", "Kalktı"]),
        ("Geldi ve\noturdu.\nKalktı.\n", []),
        ("Geldi. Oturdu.\n\n", []),
    ],
)
def test_paragraphs_are_kept(text, openers):
    document, _ = read_one("text", text)
    tokenize_document(document)
    assert [each.forms[0] for each in document.sentences if "# newpar" in each.comments] == openers
