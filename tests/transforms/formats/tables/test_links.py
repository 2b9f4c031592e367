import csv
import io

import pandas as pd
from notations import fairy_tale, written
from raw_corpora import TANGRAM

import prodrop
from schemas.document import Document, Mention
from schemas.sentence import Sentence


def table(*documents):
    return pd.read_csv(io.BytesIO(written("links", *documents)[0].encode()))


def edges(*mentions):
    document = Document("d", [Sentence.from_forms("abcdef")], list(mentions))
    columns = ["anaphor_text", "antecedent_text", "relation", "origin"]
    return [" ".join(row) for row in table(document)[columns].values]


def test_each_mention_links_to_the_closest_before_it():
    links = table(fairy_tale())
    columns = ["anaphor_text", "anaphor_form", "anaphor_role", "antecedent_text", "antecedent_role"]
    assert links[columns].values.tolist() == [
        ["saatini{P3sg}", "zero", "poss", "Deniz", "subj"],
        ["onardı{A3sg}", "zero", "subj", "saatini{P3sg}", "poss"],
        ["sattı{A3sg}", "zero", "subj", "onardı{A3sg}", "subj"],
        ["sattı{Obj}", "zero", "obj", "kırık saatini", "obj"],
    ]
    assert links.sentence_distance.tolist() == [0, 0, 1, 1]
    assert links.iloc[0][["doc_id", "anaphor", "antecedent"]].tolist() == [
        "masal",
        "belge#0:2",
        "belge#0:0",
    ]


def test_drawn_links_are_kept_even_forwards_and_the_rest_of_the_chain_is_joined():
    assert edges(
        Mention("1", 0, (1,), antecedents=("x",)),
        Mention("1", 0, (2,), id="x"),
        Mention("1", 0, (3,)),
    ) == ["a b coref given", "c b coref closest"]


def test_split_antecedents_and_bridges_lead_to_the_closest_mention():
    assert edges(
        Mention("1", 0, (1,)),
        Mention("2", 0, (2,)),
        Mention("1", 0, (3,), link_predicted=True),
        Mention("3", 0, (4,), split_antecedents=("1", "2")),
        Mention("4", 0, (5,), bridges=(("3", "part"),)),
    ) == [
        "c a coref predicted",
        "d b split closest",
        "d c split closest",
        "e d bridge:part closest",
    ]


def test_a_dialog_has_exactly_its_own_links():
    (dialog,) = prodrop.read(TANGRAM)
    links = table(dialog)
    assert len(links) == sum(len(each.antecedents) for each in dialog.mentions)
    assert set(links.origin) == {"given"} and "anchor" in set(links.antecedent_form)


def test_a_mention_with_no_link_is_counted():
    document = Document("d", [Sentence.from_forms("a")], [Mention("1", 0, (1,))])
    assert written("links", document)[1] == {"mentions with no link": 1}
    assert table(document).empty


def test_no_cell_starts_like_a_formula():
    sentence = Sentence.from_forms(["=1+1", "-a;@b", 'c,"d"'])
    sentence.set_comment("speaker", "+x")
    mentions = [Mention("@e", 0, (word,)) for word in (1, 2, 3)]
    text, _ = written("links", Document("=id", [sentence], mentions, source="=s"))
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert [row["anaphor_text"] for row in rows] == ["'-a;'@b", 'c,"d"']
