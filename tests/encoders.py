"""Tiny encoders with random weights, saved as the hub's are."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WIDTH = 16


def tiny_encoder(folder, kind="bert", seed=0):
    """Its pieces are letters. T5 is an encoder-decoder, and is saved in half precision."""
    letters = string.ascii_letters + "çğıöşüÇĞİÖŞÜ.,"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{each}" for each in letters)]
    cutter = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    cutter.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    cutter.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    cutter.save(str(folder.with_suffix(".json")))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder.with_suffix(".json"))
    )
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    if kind == "bert":
        config = transformers.BertConfig(
            vocab_size=len(pieces),
            hidden_size=WIDTH,
            num_hidden_layers=4,
            num_attention_heads=2,
            intermediate_size=32,
            max_position_embeddings=64,
            initializer_range=0.3,
        )
        transformers.BertModel(config).save_pretrained(folder)
    else:
        config = transformers.MT5Config(
            vocab_size=len(pieces), d_model=WIDTH, d_kv=8, d_ff=32, num_layers=4, num_heads=2
        )
        transformers.MT5Model(config).half().save_pretrained(folder)
    return str(folder)
