"""Turns words into hashed character n-grams, word vectors or an encoder's states."""

import importlib.util
import os
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from transforms.features.codes import RANKER_FEATURE_VERSION
from transforms.features.pieces import special_pieces
from transforms.features.profiles import folding, stem_of
from transforms.languages import Language, language_in

HASHED = "hashed"
NGRAM_BUCKETS = {1: 1 << 13, 2: 1 << 16}  # by feature version; each divides the next
FILE_KINDS = ("word2vec", "fasttext")

_NGRAMS = 9
_MOST_PIECES = 16  # of one word; an address can have hundreds


class Embedder(NamedTuple):
    """`embed` gives a row for each word of a document, after one for no word."""

    embed: Callable[[Document], np.ndarray]
    width: int  # of a vector; 0 where the rows are n-gram buckets, which the network embeds


def split_spec(spec: str) -> tuple[str, str]:
    """Gives the kind and the file or model that an `--embeddings` value names."""
    kind, _, name = spec.partition(":")
    if spec == HASHED or (kind.lower() in (*FILE_KINDS, "hf") and name):
        return kind.lower(), name
    raise UsageError(
        f"unknown embeddings {spec!r}; give hashed, word2vec:FILE, fasttext:FILE or hf:MODEL"
    )


def need(module: str, extra: str, purpose: str) -> None:
    """Refuses to go on without an optional library."""
    if importlib.util.find_spec(module) is None:
        raise ProdropError(f"{purpose} needs {module}; install it with: pip install '.[{extra}]'")


@lru_cache(maxsize=1)
def load_embedder(spec: str, device: str = "cpu") -> Embedder:
    kind, name = split_spec(spec)
    if kind == HASHED:
        return Embedder(hashed_ngrams, 0)
    return _encoder(name, device) if kind == "hf" else _word_vectors(kind, name)


@lru_cache(maxsize=1 << 16)
def _ngrams(language: Language, form: str, lemma: str) -> tuple[int, ...]:
    """Takes those at the edges, where a suffixing language has its stem and its grammar."""
    folded = folding(language)
    word = f"<{folded(form)}>"
    grams = [*(word[:n] for n in (4, 5, 6)), *(word[-n:] for n in (3, 4, 5, 6)), word]
    grams.append(stem_of(form, lemma, folded))
    return tuple(
        zlib.crc32(gram.encode()) % NGRAM_BUCKETS[RANKER_FEATURE_VERSION] for gram in grams
    )


def hashed_ngrams(document: Document) -> np.ndarray:
    language = repeat(language_in(document))
    rows = [row for s in document.sentences for row in map(_ngrams, language, s.forms, s.lemmas)]
    return np.array([(0,) * _NGRAMS, *rows], np.int32)


def _word_vectors(kind: str, path: str) -> Embedder:
    need("gensim", "vectors", f"reading {kind} vectors")
    if not os.path.isfile(path):
        raise ProdropError(f"the {kind} vectors {path} are not there")
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    is_binary = path.lower().removesuffix(".gz").endswith(".bin")
    try:
        if kind == "fasttext" and is_binary:
            vectors = load_facebook_vectors(path)
        else:
            vectors = KeyedVectors.load_word2vec_format(
                path, binary=is_binary, encoding="utf-8" if is_binary else "utf-8-sig"
            )
    except Exception as error:  # gensim has no error of its own for a damaged file.
        raise ProdropError(f"{path} cannot be read as {kind} vectors: {error}") from None
    unknown = np.zeros(vectors.vector_size, np.float32)

    @lru_cache(maxsize=1 << 15)
    def vector(lower: Callable[[str], str], form: str, lemma: str) -> np.ndarray:
        known = (each for each in (form, lower(form)) if each in vectors.key_to_index)
        guessed = (each for each in (lower(form), lemma, lower(lemma)) if each in vectors)
        key = next(known, None) or next(guessed, None)
        return unknown if key is None else vectors[key]

    def embed(document: Document) -> np.ndarray:
        lower = repeat(language_in(document).lower)
        rows = [row for s in document.sentences for row in map(vector, lower, s.forms, s.lemmas)]
        return np.array([unknown, *rows], np.float32)

    return Embedder(embed, vectors.vector_size)


def _encoder(name: str, device: str) -> Embedder:
    need("transformers", "encoders", "a Hugging Face encoder")
    import torch

    from transforms.features.encoder import fetch, load_pretrained, longest_input

    tokenizer, model = load_pretrained(fetch(name))
    model.to(device)
    size = longest_input(tokenizer, model)
    opening, closing = special_pieces(tokenizer)
    width = model.config.hidden_size

    @torch.inference_mode()
    def embed(document: Document) -> np.ndarray:
        forms = [f" {form}" for sentence in document.sentences for form in sentence.forms]
        split = [ids[:_MOST_PIECES] for ids in tokenizer(forms, add_special_tokens=False).input_ids]
        pieces = [piece for ids in split for piece in ids]
        counts = np.array([0, *map(len, split)])
        owners = np.repeat(np.arange(len(counts)), counts)
        sums = np.zeros((len(counts), width), np.float32)
        for seen, kept in windows(len(pieces), size, size // 8):
            ids = torch.tensor([opening + pieces[seen] + closing], device=device)
            states = model(input_ids=ids).last_hidden_state[0, len(opening) :].float().cpu()
            shift = seen.start
            np.add.at(sums, owners[kept], states[kept.start - shift : kept.stop - shift].numpy())
        sums /= np.maximum(counts, 1)[:, None]
        return sums

    return Embedder(embed, width)


def windows(length: int, size: int, margin: int) -> Iterator[tuple[slice, slice]]:
    """Covers a sequence with overlapping windows: what each sees, and the middle that it keeps."""
    done = 0
    while done < length:
        start = max(done - margin, 0)
        stop = min(start + size, length)
        kept = stop if stop == length else stop - margin
        yield slice(start, stop), slice(done, kept)
        done = kept
