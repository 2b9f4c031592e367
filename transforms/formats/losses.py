"""Counts what a document has and a format cannot hold."""

from collections import Counter
from collections.abc import Callable, Collection

from schemas.document import Document
from schemas.undecoded import COREFERENCE
from transforms.formats.shared_work import batch_of

# Keys of `Document.meta` that say how the source was written, and nothing of its content.
HEADING = "conll.heading"
GUESSED_SENTENCES = "jsonl.sentences_by_rule"


def _labelled_spans(document: Document) -> int:
    mentions = [] if COREFERENCE.decoder_of(document) else document.mentions  # CoNLL-U has none.
    return len([mention for mention in mentions if mention.span])


# What CorefUD cannot hold, which is counted without decoding anything. `loss_counts` has the rest.
_BEYOND_COREFUD: dict[str, Callable[[Document], int]] = {
    "character offsets": lambda document: sum([len(each.offsets) for each in document.sentences]),
    "turn bounds": lambda document: len(document.turns),
    "times of turns": lambda document: sum(turn.time is not None for turn in document.turns),
    "document metadata": lambda document: len(document.meta.keys() - {HEADING, GUESSED_SENTENCES}),
    "mentions of other layers": lambda document: sum(map(len, document.other_layers.values())),
    "labelled character spans": _labelled_spans,
}


def count_beyond_corefud(
    document: Document, losses: Counter[str], keeps: Collection[str] = ()
) -> None:
    for kind, count in _BEYOND_COREFUD.items():
        if kind not in keeps and (found := count(document)):
            losses[kind] += found


def count_losses(document: Document, losses: Counter[str], *, keeps: Collection[str]) -> None:
    """Counts every kind but those that the writer keeps, so a forgotten kind is not silent."""
    from transforms.formats.loss_counts import COUNTS  # NumPy is slow to import.

    if unknown := [kind for kind in keeps if kind not in COUNTS and kind not in _BEYOND_COREFUD]:
        raise ValueError(f"no such kinds of loss: {sorted(unknown)}")
    batch, place = batch_of(document)
    for kind, count in COUNTS.items():
        if kind not in keeps and (found := batch.once(count)[place]):
            losses[kind] += found
    count_beyond_corefud(document, losses, keeps)
