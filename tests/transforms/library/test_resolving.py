import copy
import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jobs import SAMPLES, put

import prodrop
from pipelines import convert
from transforms.library import resolving
from transforms.wording.filling import Filling

EXAMPLE = "Elif eve geldi. Çantasını açtı."
FILLED = "Elif eve geldi. [Elif'in] Çantasını [Elif] açtı."
STORY = (SAMPLES / "saatci.txt").read_text()
TURNS = [("Ayşe", "Kitabı aldın mı?"), ("Mehmet", "Aldım. Çantama koydum.")]

VOCABULARY = (
    "Elif Ayşe'nin Ali’ye TBMM'de annem çantasını gözlüğümü kitabı geldi açtım gördün musunuz "
    "onu ona o yaşlı adam Ali-Veli Go\u0308zlu\u0308g\u0306u\u0308mu\u0308 c\u0327antası "
    "I\u0307lker ki\u00adtabım 👩‍👩‍👧 🇹🇷 1940'ta . ? , \" [ ] [Elif]"
)
WORDS = VOCABULARY.split()
GAPS = [" "] * 8 + ["", "  ", "\r\n", "\r\n\r\n", "\n", "\t", "\u00a0", "\u2028", ". ", "\ufeff"]
pieces = st.sampled_from(WORDS) | st.sampled_from(WORDS) | st.text(st.characters(), max_size=3)
texts = st.lists(st.tuples(pieces, st.sampled_from(GAPS)).map("".join), max_size=25).map("".join)


def chains(document):
    return [[document.text_of(each) for each in chain] for chain in document.chains.values()]


def test_the_two_line_example():
    document = prodrop.resolve(EXAMPLE)
    (chain,) = (each for each in document.chains.values() if len(each) > 1)
    assert [(document.text_of(each), document.offsets_of(each)) for each in chain] == [
        ("Elif", (0, 4)),
        ("geldi{A3sg}", (14, 14)),
        ("Çantasını{P3sg}", (21, 23)),
        ("açtı{A3sg}", (30, 30)),
    ]
    assert document.filled() == FILLED


@pytest.mark.filterwarnings("ignore:documents left unresolved")
@given(texts, texts)
def test_offsets_cut_out_each_mention_and_filling_only_inserts(before, after):
    text = f"{before} {EXAMPLE} {after}"
    document = prodrop.resolve(text)
    assert document.text == text
    for mention in document.mentions:
        start, end = document.offsets_of(mention)
        sentence = document.sentences[mention.sentence]
        if mention.words:
            forms = "".join(sentence.forms[word - 1] for word in mention.words)
            assert "".join(text[start:end].split()) == forms
            assert text[start:end] == document.text_of(mention)
        else:
            # A suffix ends its word, or the question particle that follows.
            ends = [last for first, last in sentence.offsets if first <= start <= end <= last]
            assert ends
            assert start < end or end == sentence.offsets[mention.owner - 1][1]
    filled = document.filled()
    for at, _, inserted in Filling(document, 0).insertions():
        assert re.fullmatch(r"\[.+\] | \[.+\]", inserted)
        assert filled[at:].startswith(inserted)
        filled = filled[:at] + filled[at + len(inserted) :]
    assert filled == text


@pytest.mark.parametrize(("start", "line_end"), [("", "\r\n"), ("\ufeff", "\n"), ("", "\r")])
def test_a_bom_and_line_ends_change_no_chain(start, line_end):
    text = start + STORY.replace("\n", line_end)
    document, clean = prodrop.resolve([text, STORY])
    assert chains(document) == chains(clean)
    assert document.filled() == start + clean.filled().replace("\n", line_end)


def test_texts_with_nothing_to_resolve_come_back_as_they_are():
    odd = ["", " \n", "?", "\ud83d \0"]
    assert [each.filled() for each in prodrop.resolve(odd)] == odd
    assert prodrop.resolve([]) == []
    with pytest.warns(UserWarning, match="not Turkish"):
        assert not prodrop.resolve("The cat sat on the mat, and it was not happy with them.").chains


def test_it_gives_what_convert_gives(tmp_path):
    put(tmp_path / "in/story.txt", STORY)
    turns = [{"speaker": speaker, "text": text} for speaker, text in TURNS]
    put(tmp_path / "in/talk.json", json.dumps({"turns": turns}))
    flags = ["--input", str(tmp_path / "in"), "--output", str(tmp_path / "out"), "--resolve", "all"]
    assert convert.main([*flags, "--to", "parquet,filled", "--min_confidence", "0.9"]) == 0
    stored = {each.source: each for each in prodrop.read(tmp_path / "out/parquet/documents")}
    for name, own in (("story", prodrop.resolve(STORY)), ("talk", prodrop.resolve(turns=TURNS))):
        for field in ("text", "turns", "sentences", "markers", "mentions", "ranker"):
            assert getattr(own, field) == getattr(stored[name], field)
        written = (tmp_path / f"out/filled/{name}.txt").read_text()
        assert written.rstrip() == own.filled(0.9).rstrip()
    assert stored["story"].filled(0.9) != stored["story"].filled()


def test_a_batch_keeps_its_order_and_an_iterator_is_read_as_needed(monkeypatch):
    monkeypatch.setattr(resolving, "_BATCH_CHARACTERS", 100)
    inputs = [EXAMPLE, "Geldim.", TURNS, "Ali geldi. Oturdu.", EXAMPLE]
    alone = [prodrop.resolve(turns=x) if x is TURNS else prodrop.resolve(x) for x in inputs]
    assert list(map(chains, prodrop.resolve(inputs))) == list(map(chains, alone))
    endless = prodrop.resolve(repeat(EXAMPLE))
    assert [each.filled() for each in islice(endless, 3)] == [FILLED] * 3


def test_threads_share_one_ranker_and_agree():
    resolving._ranker.cache_clear()
    inputs = [EXAMPLE, STORY[:200]] * 4
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(prodrop.resolve, inputs))
    assert resolving._ranker.cache_info().misses == 1
    assert results == list(map(prodrop.resolve, inputs))


def test_a_given_document_is_not_changed_and_keeps_its_chains_unless_told(tmp_path):
    path = put(tmp_path / "a.txt", "[Elif](x) eve geldi{A3sg x}.\nÇantasını açtı.\n")
    (document,) = prodrop.read(path)
    before = copy.deepcopy(document)
    assert chains(prodrop.resolve(document)) == [["Elif", "geldi{A3sg}"]]
    extended = prodrop.resolve(document, mode="extend")
    assert (list(extended.chains), extended.filled()) == (["x"], FILLED)
    assert document == before


def test_the_scheme_is_the_callers_choice():
    def tags(**options):
        return {each.tag for each in prodrop.resolve(turns=TURNS, **options).mentions}

    assert {each.role for each in prodrop.resolve(turns=TURNS).mentions} >= {"subj", "poss"}
    assert "Obj" not in tags(scheme="itcc")
    assert "[Mehmet'in] Çantama" in prodrop.resolve(turns=TURNS).filled()


def test_a_stanza_document_keeps_its_tokens_and_analysis():
    from stanza import Document

    own = prodrop.resolve(EXAMPLE)
    rows = [
        [
            {"id": w.id, "text": w.form, "lemma": w.lemma, "upos": w.upos, "feats": w.feats}
            | {"head": w.head, "deprel": w.deprel, "start_char": start, "end_char": end}
            for w, (start, end) in zip(sentence.words, sentence.offsets, strict=True)
        ]
        for sentence in own.sentences
    ]
    rows[0][1]["lemma"] = "yuva"
    document = prodrop.resolve(Document(rows, text=EXAMPLE))
    assert (document.text, document.sentences[0].lemmas[1]) == (EXAMPLE, "yuva")
    assert document.filled() == FILLED
    tokens = [[{"id": row["id"], "text": row["text"]} for row in each] for each in rows]
    bare, raw = prodrop.resolve([Document(tokens), Document([], text=EXAMPLE)])
    assert chains(bare) == chains(raw) == chains(own)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((), {}, "either a text, or turns="),
        ((EXAMPLE,), {"turns": TURNS}, "either a text, or turns="),
        ((b"Geldi.",), {}, "the input is bytes"),
        (({"a": EXAMPLE},), {}, "the input is dict"),
        (([EXAMPLE, float("nan")],), {}, "item 1 of the input is float 'nan'"),
        ((TURNS,), {}, r"item 0 .* turns=\[\(speaker, text\)"),
        ((), {"turns": []}, "no turn with a word"),
        ((iter([]),), {"mode": "most"}, "unknown mode 'most'"),
        ((EXAMPLE,), {"scheme": "crac"}, "crac"),
        ((EXAMPLE,), {"ranker": "absent.pt"}, "absent.pt"),
        ((EXAMPLE,), {"language": "es"}, "the shipped ranker is Turkish"),
    ],
)
def test_a_wrong_call_says_why(arguments, options, message):
    with pytest.raises(prodrop.ProdropError, match=message):
        prodrop.resolve(*arguments, **options)


def test_a_notebook_gets_the_page_in_a_frame_and_text_stays_text():
    frame = prodrop.resolve(f'{EXAMPLE} "><script>x</script>')._repr_html_()
    (page,) = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<]*)"></iframe>', frame).groups()
    page = html.unescape(page)
    assert page.lstrip().startswith("<!doctype html>")
    assert "Elif" in page
    assert "<script>x" not in page
    assert "All documents" not in page
