import numpy as np
import pytest
import torch
from encoders import WIDTH, tiny_encoder
from labelled import STORY, read_inline

from schemas.errors import ProdropError
from transforms.ranker.adapters import adapted, merge, new_adapters
from transforms.ranker.loading import load_encoder


@pytest.fixture(params=["bert", "t5"])
def encoder(request, tmp_path):
    return load_encoder(None, tiny_encoder(tmp_path / "model", request.param))


def test_the_two_halves_give_what_the_whole_model_does(encoder):
    document = read_inline("a{A3sg x} b c")
    pieces = encoder.pieces(document)
    whole = encoder.model(input_ids=torch.tensor([pieces.ids.tolist()])).last_hidden_state[0]
    assert pieces.owners.tolist() == [0, 1, 2, 3, 0]
    assert whole.dtype == torch.float32
    assert np.allclose(encoder.embed(document)[1:, WIDTH:], whole[1:4], atol=0.02)


def test_a_long_document_is_read_in_segments_and_without_its_quotes(encoder):
    plain, quoted = (read_inline(STORY * 7 + end) for end in ("Gel dedi.", '"Gel" dedi.'))
    pieces, rows = encoder.pieces(plain), encoder.embed(plain)
    assert len(pieces.lengths) > 1
    assert set(pieces.owners) == set(range(plain.word_count + 1))
    assert rows[1:].any(axis=1).all()
    assert np.array_equal(np.delete(encoder.embed(quoted), [-5, -3], axis=0), rows)


def test_merged_adapters_do_what_they_did_in_training(encoder):
    document, maps = read_inline(STORY), encoder.adaptable()
    before, adapters = encoder.embed(document), new_adapters(maps)
    with adapted(maps, adapters):
        assert np.array_equal(encoder.embed(document), before)
    with adapted(maps, adapters + 0.02):
        trained = encoder.embed(document)
    merge(maps, adapters + 0.02)
    assert np.allclose(encoder.embed(document), trained, atol=0.02)
    assert not np.allclose(trained, before, atol=0.02)


def test_another_model_of_the_same_shape_is_refused(tmp_path):
    spec = load_encoder(None, tiny_encoder(tmp_path / "one")).spec
    assert load_encoder(spec, tiny_encoder(tmp_path / "copy")).spec == spec
    with pytest.raises(ProdropError, match="has other weights"):
        load_encoder(spec, tiny_encoder(tmp_path / "other", seed=1))


def test_with_neither_hub_nor_folder_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ProdropError, match="hf download nobody/nothing .* --encoder DIR"):
        load_encoder(None, "nobody/nothing")
