import json
from collections import Counter
from dataclasses import replace

import jsonschema
import pytest
from generated import chains_of, documents
from hypothesis import given
from hypothesis import strategies as st
from raw_corpora import LABELBOX, TANGRAM, as_saved, read_one, rejection, shown_chains

from transforms.formats.conllu import corefud
from transforms.formats.dialog import native, writer

SCHEMA = json.loads((TANGRAM.parents[2] / "schemas" / "dialog.schema.json").read_text("utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
TURNS = [{"speaker": "Ayşe", "text": "Kareyi al."}, {"speaker": "Can", "text": "Hemen aldım."}]


def small(*mentions, **others):
    return {"anchors": ["kare"], "turns": TURNS, "mentions": list(mentions)} | others


def at(turn, start, end, **others):
    return {"turn": turn, "start": start, "end": end} | others


def written_and_read(document):
    text = writer.write(document, Counter())
    VALIDATOR.validate(json.loads(text))
    return replace(read_one("dialog", text)[0], format=document.format)


def test_the_schema_has_the_keys_of_the_reader_and_accepts_the_sample():
    VALIDATOR.check_schema(SCHEMA)
    VALIDATOR.validate(json.loads(TANGRAM.read_bytes()))
    assert set(SCHEMA["properties"]) == set(native.DIALOG_KEYS)
    assert set(SCHEMA["$defs"]["turn"]["properties"]) == set(native.TURN_KEYS)
    assert set(SCHEMA["$defs"]["mention"]["properties"]) == set(native.MENTION_KEYS)


def test_a_span_tells_its_kind():
    document, _ = read_one(
        "dialog",
        small(
            at(0, 0, 4, id="stem", antecedents=["kare"]),
            at(1, 5, 6, antecedents=["stem"]),
            at(1, 10, 11, role="subj", clause="matrix", entity="can"),
            at(0.0, 7.0, 9.0, kind="zero", entity="can"),
        ),
    )
    assert document.text == "kare\nAyşe: Kareyi al.\nCan: Hemen aldım."
    assert shown_chains(document) == {
        "kare": ["kare", "Kareyi", "aldım{Obj}"],
        "can": ["al{Pro}", "aldım{A1sg}"],
    }


def test_corefud_gets_no_two_mentions_of_the_same_words():
    mentions = [at(0, 0, 4, entity="masa"), at(0, 0, 8, entity="kare")]
    document, _ = read_one("dialog", {"turns": [{"text": "Masadakini al"}], "mentions": mentions})
    losses = Counter()
    back, _ = read_one("corefud", corefud.write(document, losses))
    assert shown_chains(document) == {"masa": ["Masadakini"], "kare": ["Masadakini"]}
    assert shown_chains(back) == {"d1.masa": ["Masadakini{Pro}"], "d1.kare": ["Masadakini"]}
    assert losses["words of a mention that another has too, now a zero"] == 1


def test_a_description_is_the_words_of_its_anchor_and_comes_back_from_corefud():
    anchors = ["Ayşe", {"name": "p1", "description": "Ali'nin büyük, sarı karesi."}, "x", "y"]
    document, _ = read_one("dialog", small(at(0, 0, 4, antecedents=["p1"]), anchors=anchors))
    assert shown_chains(document)["p1"] == ["Ali'nin büyük, sarı karesi", "Kareyi"]
    assert written_and_read(document) == document
    back, _ = read_one("corefud", corefud.write(document, Counter()))
    losses = Counter()
    assert json.loads(writer.write(back, losses))["anchors"] == anchors
    assert not losses["comments"] + losses["anchor marks"]


def test_turns_alone_are_a_dialog():
    document, _ = read_one("dialog", {"turns": TURNS})
    assert [(each.speaker, each.text) for each in document.sentences] == [
        (turn["speaker"], turn["text"]) for turn in TURNS
    ]
    assert written_and_read(document) == document


@pytest.mark.parametrize(
    ("format_name", "content", "layer"),
    [
        ("dialog", TANGRAM.read_bytes(), "model-a"),
        ("dialog", TANGRAM.read_bytes(), "model-b"),
        ("labelbox", LABELBOX, "long"),
        ("labelbox", LABELBOX, "short"),
    ],
    ids=["model-a", "model-b", "long", "short"],
)
def test_a_dialog_comes_back_whole(format_name, content, layer):
    document, source = read_one(format_name, content, layer=layer)
    losses = Counter()
    writer.write(document, losses)
    assert (document.layer, len(document.other_layers)) == (layer, 1)
    assert written_and_read(document) == document
    assert not losses + source.losses + source.repairs


@st.composite
def dialogs(draw):
    pieces = st.sampled_from(["Al", "koydum", "İzmit’te", " ", "  ", ". ", "\n", "👍", "S\u0327u"])
    texts = st.lists(pieces, max_size=8).map(lambda each: "".join(each) + " gel")
    turns = st.fixed_dictionaries({"speaker": st.sampled_from(["p", "Can B", ""]), "text": texts})
    anchors = [{"name": "kare", "description": draw(texts | st.just(""))}, "mavi üçgen"]
    record = {"anchors": anchors, "turns": draw(st.lists(turns, min_size=1))}
    names = st.sampled_from(["0", "1", "2", "3", "kare", "gone"])
    record["layers"] = {"a": [], "b": []}
    for mentions in record["layers"].values():
        for number in range(draw(st.integers(0, 5))):
            turn = draw(st.integers(0, len(record["turns"]) - 1))
            edges = st.integers(0, len(record["turns"][turn]["text"]) - 1)
            mention = at(turn, *sorted((draw(edges), draw(edges))), id=number)
            mention["role"] = draw(st.sampled_from(["subj", "obj", "poss", "other"]))
            mentions.append(mention | {"antecedents": draw(st.lists(names, max_size=2))})
    return record


@given(dialogs())
def test_any_dialog_comes_back_whole(record):
    document, _ = read_one("dialog", record)
    assert written_and_read(document) == document


@given(documents(discontinuous=False))
def test_any_document_keeps_its_words_and_chains(document):
    back = written_and_read(document)
    assert [each.forms for each in back.sentences] == [each.forms for each in document.sentences]
    assert chains_of(back) == chains_of(document)


@pytest.mark.parametrize("text", as_saved(TANGRAM.read_text("utf-8")), ids=["bom", "crlf", "blank"])
def test_files_as_people_save_them(text):
    assert read_one("dialog", text)[0] == read_one("dialog", TANGRAM.read_bytes())[0]


def test_a_dangling_link_is_dropped_and_counted():
    document, source = read_one("dialog", small(at(0, 0, 4, antecedents=["gone", "kare"])))
    assert shown_chains(document) == {"kare": ["kare", "Kareyi"]}
    assert source.losses == {"dangling links": 1}


@pytest.mark.parametrize(
    ("record", "shown"),
    [
        (small(at(0, 7, 40)), ["7 to 40", "'Kareyi al.' has 10 characters"]),
        (small(at(0, 0, 4, text="Üçgen")), ["'Üçgen'", "'Kare'"]),
        (small(at(2, 0, 4)), ["turn 2", "the dialog has 2"]),
        (small(at(0, 0, 4, antecedent="kare")), ["unknown key 'antecedent'"]),
        (small(at(0, 0, 4, role="özne")), ["'özne'", "subj, obj"]),
        (small(at(0, 0, 4, id=1), at(1, 0, 5, id=1)), ["have the id '1'"]),
        (small(at(0, 10, 10)), ["no word follows"]),
        (small({"anchor": "daire"}), ["'daire'", "not in `anchors`"]),
        (small(anchors=[{"name": "a", "tanım": "kare"}]), ["`name` and `description`", "tanım"]),
        (small(anchors=[{"name": "a", "description": "?"}]), ["'a'", "no word"]),
        (small(anchors=[{"name": "a", "description": "kare " * 200}]), ["'a'", "limit of 120"]),
        (small(at(0, 0, 4), layers={"a": []}), ["not both"]),
        ({"turns": [{"text": "al gel", "sentences": [[[0, 2]]]}]}, ["leave out ' gel'"]),
        (
            small(anchors=list(map(str, range(1001))), layers=dict.fromkeys(range(100), [])),
            ["past the limit"],
        ),
        ({"turns": []}, ["no turn with a word"]),
    ],
)
def test_a_fault_is_shown(record, shown):
    reason = rejection("dialog", record).reason
    assert all(each in reason for each in shown), reason


def test_more_anchors_than_a_sentence_holds_come_back():
    anchors = [f"a{n}" for n in range(10_001)]
    document, _ = read_one("dialog", small(at(0, 0, 6, antecedents=["a10000"]), anchors=anchors))
    assert shown_chains(document)["a10000"] == ["a10000", "Kareyi"]
    text = writer.write(document, Counter())
    assert json.loads(text)["anchors"] == anchors and read_one("dialog", text)[0] == document
