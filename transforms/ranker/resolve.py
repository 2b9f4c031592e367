"""Applies a ranker to documents, in each mode, and counts what it did."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from schemas.document import Document, Mention
from schemas.errors import UsageError
from transforms.analysis.zero_tags import tag_zeros
from transforms.formats.zeros import owner_of
from transforms.languages import language_in, language_of
from transforms.ranker.outcome import without_zero_nodes
from transforms.schemes import Scheme, default_scheme, scheme_named

if TYPE_CHECKING:
    from transforms.ranker.ranker import Ranker

MODES = ("missing", "extend", "links", "all")


def resolve_documents(
    documents: list[Document],
    ranker: "Ranker",
    mode: str,
    window: int,
    counts: Counter[str],
    scheme: str | None = None,
) -> None:
    """Resolves documents in place, each on its own, so that its neighbours never affect it."""
    if mode not in MODES:
        raise UsageError(f"unknown mode {mode!r}; choose from {', '.join(MODES)}")
    chosen = scheme_named(scheme)
    for document in documents:
        has_coreference = any(each.kind != "anchor" for each in document.mentions)
        if mode == "missing" and (has_coreference or document.reviewed):
            counts["documents that kept their given coreference"] += 1
        elif not document.word_count or (
            mode == "links" and not has_coreference and not _loose_zeros(document)
        ):
            counts["documents with no mention to link"] += not document.part
        elif language_in(document).code != ranker.card.language:
            own = language_of(ranker.card.language).name
            reason = f"documents left unresolved, as they are not {own}; see --language"
            counts[reason] += not document.part
        elif ranker.card.needs_morphology and not document.has_morphology:
            counts["documents left unresolved, as they have no morphology"] += not document.part
        else:
            _resolve(document, ranker, mode, window, counts, chosen or default_scheme(document))


def _loose_zeros(document: Document) -> list[Mention]:
    """Gives the empty pronouns that are no mention, as the shared tasks supply them."""
    taken = {(m.sentence, node) for m in document.mentions if not m.words for node in m.empty_nodes}
    zeros = [
        Mention("", index, (), (node.id,), node.id, "zero", owner_of(node, sentence))
        for index, sentence in enumerate(document.sentences)
        for node in sentence.empty_nodes
        if node.is_pronoun and (index, node.id) not in taken
    ]
    tag_zeros(replace(document, mentions=zeros, other_layers={}))
    return zeros


def _resolve(
    document: Document,
    ranker: "Ranker",
    mode: str,
    window: int,
    counts: Counter[str],
    scheme: Scheme,
) -> None:
    given = [each for each in document.mentions if each.kind != "anchor"]
    loose = [] if mode == "all" else _loose_zeros(document)
    trained_mode = "all" if mode == "missing" else mode
    document.mentions = ranker.resolve(
        document, trained_mode, max(window, 1), loose, objects=scheme.has_objects, singletons=True
    )
    scheme.complete(document, trained_mode)
    document.ranker, document.reviewed = ranker.name, False
    if mode == "all":
        counts["given mentions set aside"] += len(given)
        document.sentences = list(map(without_zero_nodes, document.sentences))
    if mode != "extend":
        document.repeats = []
        counts["given bridges, split antecedents and directed links set aside"] += sum(
            len(each.bridges) + len(each.split_antecedents) + len(each.antecedents)
            for each in given
        )
    linked = [each for each in document.mentions if each.link_predicted]
    counts["documents resolved"] += not document.part
    counts["overt mentions predicted"] += sum(m.predicted and not m.is_zero for m in linked)
    counts["dropped pronouns predicted"] += sum(m.predicted and m.is_zero for m in linked)
    counts["given mentions linked"] += sum(not each.predicted for each in linked)
