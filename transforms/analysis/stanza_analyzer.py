"""The stanza analyser: one pipeline a process, for raw text and for given tokens alike."""

import functools
import importlib.metadata
import os
import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from schemas.document import Document
from schemas.errors import ProdropError
from schemas.sentence import Sentence, format_pairs, parse_pairs
from transforms import storage
from transforms.analysis.joining import joined
from transforms.analysis.raw_text import set_sentences, stretches
from transforms.languages.batches import in_batches
from transforms.languages.language import MAX_SENTENCE_TOKENS, Span

_BATCH_WORDS = 20_000
_TAIL_BYTES = 1 << 16
_TOKENIZERS = ("tokenize", "mwt")
_ANNOTATORS = ("pos", "lemma", "depparse")


def stanza_version() -> str:
    """Returns the installed version without importing stanza, or says how to install it."""
    try:
        return importlib.metadata.version("stanza")
    except importlib.metadata.PackageNotFoundError:
        raise ProdropError(
            "--analyzer stanza needs stanza; install it with: pip install '.[models]'"
        ) from None


@functools.cache
def load_stanza(language: str, folder: str | None) -> "StanzaAnalyzer":
    """Loads a language's models from a folder, or from stanza's own, which it downloads to."""
    stanza_version()
    import stanza

    place: dict[str, Any] = {"download_method": "reuse_resources"}
    if folder:
        place = {"dir": storage.local_copy(folder), "download_method": None}
    try:
        # stanza adds `mwt` by itself to the languages that have it.
        processors = ",".join(("tokenize", *_ANNOTATORS))
        pipeline = stanza.Pipeline(language, processors=processors, logging_level="ERROR", **place)
    except Exception as error:  # stanza has no common class for its errors.
        where = f"from {folder}" if folder else "(it downloads them on first use)"
        raise ProdropError(
            f"stanza cannot load its models for {language!r} {where}: {error}\n"
            f"Run stanza.download({language!r}, model_dir=DIR) on a machine with a network, "
            "and pass --stanza_dir DIR."
        ) from None
    return StanzaAnalyzer(pipeline, stanza.Document)


def folder_checksum(folder: str) -> str:
    """Returns a text that changes with any model in a folder, without reading gigabytes."""
    root = Path(storage.local_copy(folder))
    if not (root / "resources.json").is_file():
        raise ProdropError(f"--stanza_dir {folder} holds no resources.json; see stanza.download")
    blocks = []
    for path in sorted(map(Path, storage.list_files(str(root)))):
        # A torch file is a zip archive, which ends with the checksums of its members.
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _TAIL_BYTES, 0))
            blocks += [f"{path.relative_to(root).as_posix()} {size}".encode(), file.read()]
    return storage.checksum(blocks)[:16]


class StanzaAnalyzer:
    """Wraps a stanza pipeline. Threads take turns."""

    def __init__(self, pipeline: Any, document_class: Any) -> None:
        self._pipeline = pipeline
        self._new_document = document_class
        self._lock = threading.Lock()

    def tokenize(self, documents: Sequence[Document]) -> None:
        """Gives raw documents their sentences, all in one batch."""
        pieces = [
            (number, speaker, start, text)
            for number, document in enumerate(documents)
            for speaker, start, end, *_ in stretches(document)
            if (text := (document.text or "")[start:end]).strip()
        ]
        if not pieces:
            return
        processors = [name for name in _TOKENIZERS if name in self._pipeline.processors]
        with self._lock:
            batch = [self._new_document([], text=text) for *_, text in pieces]
            results = self._pipeline(batch, processors=processors)
        sentences: list[list[tuple[list[Span], str]]] = [[] for _ in documents]
        splits: list[dict[Span, list[str]]] = [{} for _ in documents]
        for (number, speaker, shift, text), result in zip(pieces, results, strict=True):
            for sentence in result.sentences:
                spans = []
                for token in sentence.tokens:
                    parts = _without_spaces(text, token.start_char, token.end_char)
                    spans += [(shift + start, shift + end) for start, end in parts]
                    if len(token.words) > 1 and len(parts) == 1:
                        splits[number][spans[-1]] = [word.text for word in token.words]
                sentences[number] += [
                    (spans[start : start + MAX_SENTENCE_TOKENS], speaker)
                    for start in range(0, len(spans), MAX_SENTENCE_TOKENS)
                ]
        for document, own_sentences, own_splits in zip(documents, sentences, splits, strict=True):
            set_sentences(document, own_sentences, own_splits)

    def analyze(self, documents: Sequence[Sequence[Sentence]]) -> Iterator[Sentence]:
        """Yields for each sentence a new one with the analysis. A long one is parsed in pieces."""
        # A document that has multiword tokens has had its words split already.
        splits_some = "mwt" in self._pipeline.processors
        unsplit = [splits_some and not any(s.multiwords for s in each) for each in documents]
        pairs = (
            (sentence, is_unsplit)
            for sentences, is_unsplit in zip(documents, unsplit, strict=True)
            for sentence in sentences
        )
        for batch in in_batches(pairs, lambda pair: len(pair[0]), _BATCH_WORDS):
            words = self._words(batch)
            parsed = self._parse([list(chain.from_iterable(tokens)) for tokens in words])
            for (sentence, _), tokens, analysis in zip(batch, words, parsed, strict=True):
                yield joined(analysis, sentence.forms, list(map(len, tokens)))

    def _words(self, batch: list[tuple[Sentence, bool]]) -> list[list[list[str]]]:
        """Splits given tokens as stanza would, since its tagger has seen only their words."""
        copies = [Document("", text=" ".join(s.forms) if unsplit else "") for s, unsplit in batch]
        self.tokenize(copies)
        found = []
        for (sentence, _), copy in zip(batch, copies, strict=True):
            splits = {
                (own.offsets[token.first - 1][0], token.form): own.forms[
                    token.first - 1 : token.last
                ]
                for own in copy.sentences
                for token in own.multiwords
            }
            starts = accumulate((len(form) + 1 for form in sentence.forms), initial=0)
            places = zip(starts, sentence.forms, strict=False)
            found.append([splits.get((start, form), [form]) for start, form in places])
        return found

    def _parse(self, sentences: list[list[str]]) -> list[Sentence]:
        pieces = [
            [
                {"id": number, "text": form}
                for number, form in enumerate(forms[start : start + MAX_SENTENCE_TOKENS], 1)
            ]
            for forms in sentences
            for start in range(0, len(forms), MAX_SENTENCE_TOKENS)
        ]
        with self._lock:
            parsed = self._pipeline(self._new_document(pieces), processors=list(_ANNOTATORS))
        words = parsed.iter_words()
        return [_sentence([next(words) for _ in forms]) for forms in sentences]


def _without_spaces(text: str, start: int, end: int) -> list[Span]:
    """Cuts a token at white space: a line break or a tab cannot stand in a column."""
    spans = []
    for part in text[start:end].split():
        start = text.index(part, start)
        spans.append((start, start + len(part)))
        start += len(part)
    return spans


def _sentence(words: list[Any]) -> Sentence:
    sentence = Sentence.from_forms([word.text for word in words])
    root = next(word.id for word in words if word.head == 0)
    for index, word in enumerate(words):
        sentence.lemmas[index] = word.lemma or word.text
        sentence.upos[index] = word.upos or "X"
        sentence.xpos[index] = word.xpos or "_"
        sentence.feats[index] = format_pairs(parse_pairs(word.feats or "_"))
        if word.head:
            head = word.head + index + 1 - word.id
            deprel = "dep" if word.deprel in ("root", "<PAD>", "<UNK>") else word.deprel
        else:
            head, deprel = (0, "root") if index + 1 == root else (root, "parataxis")
        sentence.heads[index], sentence.deprels[index] = head, deprel
        sentence.misc[index] = ""
    return sentence
