import numpy as np
import pytest
from encoders import WIDTH, tiny_encoder
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from schemas.sentence import Sentence
from transforms.features.embeddings import load_embedder, windows


def embedded(spec, *forms):
    return load_embedder(spec).embed(Document("belge", [Sentence.from_forms(forms)]))[1:]


def test_hashed_ngrams_are_shared_by_a_stem_and_ignore_turkish_letter_case():
    one, capitals, inflected, other = map(
        set, embedded("hashed", "ışıklı", "IŞIKLI", "ışıktan", "ev")
    )
    assert one == capitals
    assert one & inflected
    assert not one & other


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz"])
def test_word2vec_files(tmp_path, name):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["ışık", "ev"], [[1, 2], [3, 4]])
    vectors.save_word2vec_format(str(tmp_path / name), binary=name == "v.bin")
    rows = embedded(f"word2vec:{tmp_path / name}", "Işık", "ev", "yok")
    assert rows.tolist() == [[1, 2], [3, 4], [0, 0]]


def test_fasttext_gives_an_unseen_word_the_vector_of_its_ngrams(tmp_path):
    model = FastText([["kitap", "kitaplar"]], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "v.bin"))
    rows = embedded(f"fasttext:{tmp_path / 'v.bin'}", "kitaplardan")
    assert rows.any()
    assert np.allclose(rows[0], model.wv["kitaplardan"])


@pytest.mark.parametrize("kind", ["bert", "t5"])
def test_an_encoder_reads_a_document_longer_than_its_window_in_context(tmp_path, kind):
    spec = f"hf:{tiny_encoder(tmp_path / 'model', kind)}"
    rows = embedded(spec, *["Ali", "yüz", "lira", "verdi", "."] * 110, "Denizde", "yüz")
    assert rows.shape == (552, WIDTH)
    assert rows.any(axis=1).all()
    assert not np.allclose(rows[-6], rows[-1], atol=0.01)


@given(st.integers(0, 300), st.integers(1, 64))
def test_windows_keep_each_piece_once_and_see_it(length, size):
    pairs = list(windows(length, size, size // 8))
    assert [piece for _, kept in pairs for piece in range(length)[kept]] == list(range(length))
    assert all(s.start <= k.start and k.stop <= s.stop <= s.start + size for s, k in pairs)


def test_bad_embeddings_say_what_is_wrong(tmp_path):
    (tmp_path / "v.bin").write_bytes(b"no vectors")
    with pytest.raises(UsageError, match="give hashed, word2vec:FILE"):
        load_embedder("elmo")
    with pytest.raises(ProdropError, match="not there"):
        load_embedder(f"word2vec:{tmp_path}/absent.bin")
    for kind in ("word2vec", "fasttext"):
        with pytest.raises(ProdropError, match="cannot be read"):
            load_embedder(f"{kind}:{tmp_path}/v.bin")
