"""Gives documents their tokens, morphology and trees. Models are imported only when they run."""

import os
from collections import Counter

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from schemas.sentence import Sentence
from transforms import storage
from transforms.analysis import stanza_analyzer
from transforms.analysis.raw_text import tokenize_document
from transforms.analysis.schemes import given_morphology
from transforms.languages import (
    DEFAULT_LANGUAGE,
    UNDETERMINED,
    Language,
    language_of,
    settle_language,
)
from transforms.languages.language import Analyzer

ANALYZERS = ("builtin", "stanza", "none")

ANALYZED = "analyzed/documents"
FOREIGN = (
    f"documents that are plainly not {language_of(DEFAULT_LANGUAGE).name}, "
    "so its models skip them (name their language with --language)"
)
REPLACED = "documents whose features are not UD's, so their tags and trees were made anew"
UNREAD = "documents whose features are not UD's, so they show no markers"
NO_MODEL = "unanalyzed/documents in a language that the built-in analyser does not know"

_OWN_MISC = ("AgrSpan=", "PossSpan=", "PossFixed=")


def analyze_documents(
    documents: list[Document],
    counts: Counter[str],
    *,
    analyzer: str = "builtin",
    reanalyze: bool = False,
    language: str = DEFAULT_LANGUAGE,
    model: str | None = None,
    stanza_dir: str | None = None,
) -> None:
    """Tokenises raw text and analyses what lacks morphology, in place, keeping what is given."""
    _check_choice(analyzer, model, stanza_dir)
    pending: dict[Language, list[Document]] = {}
    for document in documents:
        own = settle_language(document, language)
        is_foreign = own.code == UNDETERMINED
        if is_foreign:
            counts[FOREIGN] += not document.part
        given = given_morphology(document)
        if given == "ud" and not reanalyze:
            continue
        if not is_foreign and (analyzer == "stanza" or (analyzer == "builtin" and own.analyzer)):
            pending.setdefault(own, []).append(document)
            if given == "other":
                counts[REPLACED] += not document.part
            continue
        if given == "other":
            counts[UNREAD] += not document.part
        elif analyzer != "none" and not is_foreign:
            counts[NO_MODEL] += 1
        if not document.sentences:
            tokenize_document(document)
    for own, group in pending.items():
        raw = [document for document in group if not document.sentences]
        loaded: Analyzer
        if analyzer == "builtin" and own.analyzer:
            for document in raw:
                tokenize_document(document)
            loaded = own.analyzer(model or str(own.analyzer_model))
        else:
            loaded = stanza = stanza_analyzer.load_stanza(own.code, stanza_dir)
            stanza.tokenize(raw)
        _analyze(group, loaded, reanalyze)
        for document in group:
            if document.sentences:
                document.analyzer = f"{analyzer} {os.path.basename(model)}" if model else analyzer
                counts[ANALYZED] += not document.part


def _analyze(documents: list[Document], analyzer: Analyzer, reanalyze: bool) -> None:
    prose = [[s for s in each.sentences if s.forms and not _is_names(s)] for each in documents]
    analyses = analyzer.analyze(prose)
    for document, sentences in zip(documents, prose, strict=True):
        overwrite = reanalyze or given_morphology(document) == "other"
        for sentence in sentences:
            _fill(sentence, next(analyses), overwrite=overwrite)
        for sentence in filter(_is_names, document.sentences):
            _fill(sentence, _list_of_names(sentence), overwrite=False)


def model_fingerprint(
    analyzer: str, model: str | None = None, stanza_dir: str | None = None
) -> str:
    """Returns a text that changes with the model. Raises if the analyser could not be loaded."""
    _check_choice(analyzer, model, stanza_dir)
    if analyzer == "none":
        return "none"
    if analyzer == "stanza":
        version = stanza_analyzer.stanza_version()
        models = stanza_analyzer.folder_checksum(stanza_dir) if stanza_dir else "default"
        return f"stanza {version} {models}"
    language = language_of(DEFAULT_LANGUAGE)
    if model and language.analyzer:
        if not storage.exists(model):
            raise ProdropError(f"--analyzer_model {model}: no such file")
        language.analyzer(model)
    blocks = storage.read_blocks(model or str(language.analyzer_model))
    return f"builtin {storage.checksum(blocks)[:16]}"


def _check_choice(analyzer: str, model: str | None, stanza_dir: str | None) -> None:
    if analyzer not in ANALYZERS:
        raise UsageError(f"unknown analyser {analyzer!r}; choose from {', '.join(ANALYZERS)}")
    if model and analyzer != "builtin":
        raise UsageError(f"--analyzer_model is for --analyzer builtin, not {analyzer}")
    if stanza_dir and analyzer != "stanza":
        raise UsageError(f"--stanza_dir is for --analyzer stanza, not {analyzer}")


def _is_anchors(sentence: Sentence) -> bool:
    return bool(sentence.comments) and sentence.comment("anchors") is not None


def _is_names(sentence: Sentence) -> bool:
    """An anchor's description is a noun phrase, and is analysed as one."""
    return _is_anchors(sentence) and sentence.comment("describes") is None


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
        _with_spans(misc, spans) if spans or "Span=" in misc or "Fixed=" in misc else misc
        for misc, spans in zip(sentence.misc, analysis.misc, strict=True)
    ]


def _with_spans(misc: str, spans: str) -> str:
    items = [item for item in misc.split("|") if not item.startswith(_OWN_MISC)]
    return "|".join(item for item in (spans, *items) if item not in ("", "_")) or "_"
