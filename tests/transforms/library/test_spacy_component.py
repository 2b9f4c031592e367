"""tests/test_install.py checks the entry point, which needs an installed package."""

import pytest
import spacy
from spacy.tokens import DocBin

import prodrop
import transforms.library.spacy_component  # noqa: F401

EXAMPLE = "Elif eve geldi. Çantasını açtı."
CHAIN = [("Elif", ""), ("geldi", "A3sg"), ("Çantasını", "P3sg"), ("açtı", "A3sg")]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("tr")
    nlp.add_pipe("prodrop")
    return nlp


def clusters(doc):
    return {key: [(span.text, span.label_) for span in group] for key, group in doc.spans.items()}


def test_chains_are_span_groups_and_zeros_are_on_their_tokens(nlp):
    doc = nlp(EXAMPLE)
    assert clusters(doc) == {"coref_clusters_1": CHAIN}
    assert doc[4]._.zeros == [("P3sg", "coref_clusters_1", "Elif")]
    assert doc[0]._.zeros == []
    assert doc._.filled == prodrop.resolve(EXAMPLE).filled()


def test_a_docbin_keeps_them_even_without_user_data(nlp):
    data = DocBin(docs=[nlp(EXAMPLE)]).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(spacy.blank("tr").vocab)
    assert clusters(doc) == {"coref_clusters_1": CHAIN}
    assert doc[5]._.zeros == [("A3sg", "coref_clusters_1", "Elif")]


def test_pipe_keeps_the_order_and_a_second_pass_replaces_the_chains(nlp):
    texts = [EXAMPLE, "", "  Ali-Veli 😀 geldi.\r\n\r\nAnnem onu gördü.", EXAMPLE]
    docs = list(nlp.pipe(texts, batch_size=2))
    assert [doc.text for doc in docs] == texts
    assert list(map(clusters, docs)) == [clusters(nlp(text)) for text in texts]
    docs[0].spans["coref_clusters_9"] = docs[0].spans["mine"] = [docs[0][:1]]
    assert set(nlp(docs[0]).spans) == {"coref_clusters_1", "mine"}


def test_a_saved_pipeline_keeps_its_settings(tmp_path):
    nlp = spacy.blank("tr")
    nlp.add_pipe("prodrop", config={"min_confidence": 1.0})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(EXAMPLE)._.filled == prodrop.resolve(EXAMPLE).filled(1.0)
