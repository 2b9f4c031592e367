"""Gives documents their tokens, morphology and trees. Models are imported only when they run."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from schemas.sentence import Sentence
from transforms import storage
from transforms.analysis import stanza_analyzer
from transforms.analysis.raw_text import tokenize_document
from transforms.languages.turkish.recognition import is_plainly_foreign

ANALYZERS = ("builtin", "stanza", "none")
SHIPPED_MODEL = str(Path(__file__).parents[1] / "languages/turkish/morphology/turkish.npz")

ANALYZED = "analyzed/documents"
NOT_TURKISH = "unanalyzed/documents that are plainly not Turkish"
NO_MODEL = "unanalyzed/documents in a language that the built-in analyser does not know"

_LANGUAGE_SAMPLE_CHARACTERS = 5000


def analyze_documents(
    documents: list[Document],
    counts: Counter[str],
    *,
    analyzer: str = "builtin",
    reanalyze: bool = False,
    language: str = "tr",
    model: str | None = None,
    stanza_dir: str | None = None,
) -> None:
    """Tokenises raw text and analyses what lacks morphology, in place, keeping what is given."""
    _check_choice(analyzer, model, stanza_dir)
    pending = []
    for document in documents:
        if _has_morphology(document) and not reanalyze:
            continue
        if analyzer == "builtin" and language != "tr":
            counts[NO_MODEL] += 1
        elif analyzer != "none" and language == "tr" and is_plainly_foreign(_words(document)):
            counts[NOT_TURKISH] += 1
        elif analyzer != "none":
            pending.append(document)
            if analyzer == "stanza":
                continue
        if not document.sentences:
            tokenize_document(document)
    if not pending:
        return
    if analyzer == "stanza":
        stanza = stanza_analyzer.load_stanza(language, stanza_dir)
        stanza.tokenize([document for document in pending if not document.sentences])
        analyze = stanza.analyze
    else:
        from transforms.languages.turkish.morphology.builtin import load_analyzer

        analyze = load_analyzer(model or SHIPPED_MODEL).analyze
    prose = [[s for s in each.sentences if s.forms and not _is_anchors(s)] for each in pending]
    for sentence, analysis in zip(chain.from_iterable(prose), analyze(prose), strict=True):
        _fill(sentence, analysis, overwrite=reanalyze)
    for document in pending:
        for sentence in filter(_is_anchors, document.sentences):
            _fill(sentence, _list_of_names(sentence), overwrite=False)
        if document.sentences:
            document.analyzer = f"{analyzer} {os.path.basename(model)}" if model else analyzer
            counts[ANALYZED] += not document.part


def model_fingerprint(
    analyzer: str, model: str | None = None, stanza_dir: str | None = None
) -> str:
    """Returns a text that changes with the model. Raises if the analyser could not be loaded."""
    _check_choice(analyzer, model, stanza_dir)
    if analyzer == "none":
        return "none"
    if analyzer == "stanza":
        version = stanza_analyzer.stanza_version()
        listing = stanza_analyzer.folder_listing(stanza_dir) if stanza_dir else []
        return f"stanza {version} {storage.checksum([repr(listing).encode()])[:16]}"
    if model:
        from transforms.languages.turkish.morphology.builtin import load_analyzer

        if not storage.exists(model):
            raise ProdropError(f"--analyzer_model {model}: no such file")
        load_analyzer(model)
    return f"builtin {storage.checksum(storage.read_blocks(model or SHIPPED_MODEL))[:16]}"


def _check_choice(analyzer: str, model: str | None, stanza_dir: str | None) -> None:
    if analyzer not in ANALYZERS:
        raise UsageError(f"unknown analyser {analyzer!r}; choose from {', '.join(ANALYZERS)}")
    if model and analyzer != "builtin":
        raise UsageError(f"--analyzer_model is for --analyzer builtin, not {analyzer}")
    if stanza_dir and analyzer != "stanza":
        raise UsageError(f"--stanza_dir is for --analyzer stanza, not {analyzer}")


def _is_anchors(sentence: Sentence) -> bool:
    return bool(sentence.comments) and sentence.comment("anchors") is not None


def _has_morphology(document: Document) -> bool:
    return any(
        sentence.upos.count("_") < len(sentence) and not _is_anchors(sentence)
        for sentence in document.sentences
    )


def _words(document: Document) -> Iterator[str]:
    if not document.sentences:
        for word in (document.text or "")[:_LANGUAGE_SAMPLE_CHARACTERS].split():
            yield word.strip(".,;:!?\"'()«»“”")
    for sentence in document.sentences:
        if not _is_anchors(sentence):
            yield from sentence.forms


def _list_of_names(anchors: Sentence) -> Sentence:
    """A dialog's anchors are no language, but every sentence needs tags and a tree."""
    names = Sentence.from_forms(anchors.forms)
    size = len(names)
    names.lemmas, names.upos, names.misc = list(names.forms), ["PROPN"] * size, [""] * size
    names.heads, names.deprels = [0, *[1] * (size - 1)], ["root", *["list"] * (size - 1)]
    return names


def _fill(sentence: Sentence, analysis: Sentence, *, overwrite: bool) -> None:
    """Copies an analysis in. Columns that the input gave stay, unless they are to be replaced."""
    for name in ("lemmas", "upos", "xpos", "feats"):
        given, predicted = getattr(sentence, name), getattr(analysis, name)
        if not overwrite and given.count("_") < len(given):
            predicted = [
                new if old == "_" else old for old, new in zip(given, predicted, strict=True)
            ]
        setattr(sentence, name, predicted)
    if overwrite or None in sentence.heads:
        sentence.heads, sentence.deprels = analysis.heads, analysis.deprels
        if sentence.empty_nodes or sentence.deps.count("_") < len(sentence):
            arcs = zip(sentence.heads, sentence.deprels, strict=True)
            sentence.deps = [f"{head}:{deprel}" for head, deprel in arcs]
    sentence.misc = [
        _with_spans(misc, spans) if spans or "Span=" in misc else misc
        for misc, spans in zip(sentence.misc, analysis.misc, strict=True)
    ]


def _with_spans(misc: str, spans: str) -> str:
    items = [item for item in misc.split("|") if not item.startswith(("AgrSpan=", "PossSpan="))]
    return "|".join(item for item in (spans, *items) if item not in ("", "_")) or "_"
