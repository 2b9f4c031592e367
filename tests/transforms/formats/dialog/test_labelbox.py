import json

import pytest
from raw_corpora import (
    LABELBOX,
    LINKS,
    ROW_DATA,
    SPANS,
    as_saved,
    label,
    labelbox_row,
    link,
    read_one,
    rejection,
    shown_chains,
    source_of,
    span,
)

from transforms.formats.registry import detect_format, read_source

CHAINS = {
    "operator": ["operator", "çevirirken{Pro}", "koydum{A1sg}"],
    "pinktr": ["pinktr", "Pembe üçgeni", "Ucunu{Pro}", "koydum{Obj}"],
    "redtr": ["redtr", "kırmızıyı"],
    "e1": ["Onlar"],
}


def read(objects, links=(), text=ROW_DATA):
    return read_one("labelbox", labelbox_row(label("a", objects, links), text=text))


def by_id(document):
    return {mention.id: mention for mention in document.mentions}


def test_the_whole_scheme():
    document, source = read_one("labelbox", LABELBOX)
    mentions = by_id(document)
    assert (document.id, shown_chains(document)) == ("oturum", CHAINS)
    assert [each.speaker for each in document.sentences] == [None, "p", "p", "o", "o"]
    assert mentions["pink"].kind == "anchor"
    assert document.text[slice(*mentions["stem"].span)] == "Pembe üçgen"
    assert document.text[slice(*mentions["space"].span)] == " "
    assert (mentions["converb"].role, mentions["converb"].clause) == ("subj", "subordinate")
    assert (mentions["person"].clause, mentions["person"].antecedents) == ("matrix", ("converb",))
    assert mentions["both"].split_antecedents == ("pinktr", "redtr")
    assert not source.losses


def test_the_fuller_layer_is_used_unless_one_is_named():
    default, _ = read_one("labelbox", LABELBOX)
    named, _ = read_one("labelbox", LABELBOX, layer="short")
    assert (default.layer, default.other_layers) == ("long", {"short": named.mentions})
    assert (named.layer, named.other_layers) == ("short", {"long": default.mentions})
    assert "the layers are 'long', 'short'" in rejection("labelbox", LABELBOX, layer="x").reason


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([LABELBOX]),
        *as_saved(json.dumps(LABELBOX, indent=2)),
        json.dumps(LABELBOX) + "\n",
    ],
    ids=["array", "bom", "crlf", "blank", "line"],
)
def test_every_container(content):
    assert detect_format(".json", content.encode()).name == "labelbox"
    assert read_one("labelbox", content)[0] == read_one("labelbox", LABELBOX)[0]


def test_rows_of_one_dataset_get_ids_of_their_own():
    documents = read_source(source_of([LABELBOX] * 3), "labelbox")
    assert [each.id for each in documents] == ["oturum", "oturum~2", "oturum~3"]


@pytest.mark.parametrize(
    ("marked", "name", "links", "shown"),
    [
        ("[Ucu]nu", "nom", ["poss", "obj"], {"pinktr": "Ucunu{Pro}", "redtr": "Ucunu"}),
        ("koydu[m]", "pred", ["subj", "obj"], {"pinktr": "koydum{A1sg}", "redtr": "koydum{Obj}"}),
    ],
)
def test_links_of_two_names_make_two_mentions(marked, name, links, shown):
    objects = [*SPANS[1:3], span("two", name, marked)]
    document, _ = read(objects, [link("two", links[0], "pink"), link("two", links[1], "red")])
    assert {entity: chain[1] for entity, chain in shown_chains(document).items()} == shown


def test_the_space_behind_a_speaker_is_a_dropped_object():
    text = "pinktr\np: al\no: aldım"
    document, _ = read([span("space", "nom", "o:[ ]aldım", text)], text=text)
    assert document.text_of(by_id(document)["space"]) == "aldım{Obj}"


def test_turns_may_share_a_line_and_lines_may_end_in_crlf():
    for text in (ROW_DATA.replace("\n", " "), ROW_DATA.replace("\n", "\r\n")):
        document, _ = read([span("person", "pred", "koydu[m]", text)], text=text)
        assert document.text == ROW_DATA.rstrip()
        assert document.text[slice(*by_id(document)["person"].span)] == "m"


def test_the_first_turn_may_share_the_line_of_the_anchors():
    document, _ = read([], text="pinktr p: al\no: işte o: pembe\np: evet")
    assert document.text == "pinktr\np: al\no: işte o: pembe\np: evet"
    assert len(document.turns) == 3


def test_a_conversation():
    turns = [("anchors", "operator pinktr"), ("Ayşe", "Üçgeni al."), ("Can", "Aldım.")]
    messages = [
        {"messageId": f"m{n}", "user": {"name": name}, "content": content}
        for n, (name, content) in enumerate(turns)
    ]
    objects = [
        span("op", "exo", "[operator]", turns[0][1]),
        span("person", "pred", "Aldı[m]", turns[2][1]),
    ]
    for each, message in zip(objects, ("m0", "m2"), strict=True):
        each["conversational_location"] = {"message_id": message, "location": each.pop("location")}
    conversation = {"type": "application/vnd.labelbox.conversational", "messages": messages}
    for row_data in (conversation, json.dumps(conversation)):
        document, _ = read(objects, [link("person", "subj", "op")], row_data)
        assert [turn.speaker for turn in document.turns] == ["Ayşe", "Can"]
        assert shown_chains(document) == {"operator": ["operator", "Aldım{A1sg}"]}


def test_a_dangling_link_is_dropped_and_counted():
    dangling = [link("gone", "subj", "op"), link("stem", "obj", "gone")]
    document, source = read(SPANS, LINKS + dangling)
    assert (shown_chains(document), source.losses) == (CHAINS, {"dangling links": 2})


def test_a_dangling_link_makes_no_second_mention():
    document, source = read(SPANS, [*LINKS, link("stem", "poss", "gone")])
    assert (shown_chains(document), source.losses) == (CHAINS, {"dangling links": 1})


@pytest.mark.parametrize(
    ("location", "shown"),
    [
        ({"start": 35, "end": 999}, ["35 to", "presenter operator", "114 characters"]),
        ({"start": -1, "end": 3}, ["outside its text"]),
        ({"start": 35, "end": 39, "token": "Mavi"}, ["'Mavi'", "'Pembe'"]),
        ({"start": 79, "end": 92}, ["nor inside one turn", "itme"]),
        ({"start": "35", "end": 39}, ["must be a whole number"]),
    ],
)
def test_a_bad_span_rejects_only_its_dialog(location, shown):
    bad = labelbox_row(label("a", [{"feature_id": "x", "name": "nom", "location": location}]))
    reject, document = read_source(source_of([bad, LABELBOX]), "labelbox")
    assert (reject.document, shown_chains(document)) == ("oturum", CHAINS)
    assert all(each in reject.reason for each in shown), reject.reason


def test_an_address_is_never_fetched():
    row = labelbox_row(text="http://127.0.0.1:9/dialog.txt")
    assert "never fetched" in rejection("labelbox", row).reason
