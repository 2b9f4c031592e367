"""The corpus's size and density by genre, and its labellers against ITCC and against each other."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import prodrop
from benchmarks import ranker_common as common
from corpus.join import LABELS, read_joined
from schemas.document import Document

_CHECKS = Path(__file__).with_name("labels")


def print_genres(name: str, documents: list[Document]) -> None:
    for genre in sorted(set(map(common.genre_of, documents))):
        own = [each for each in documents if common.genre_of(each) == genre]
        words = sum(each.word_count for each in own)
        mentions = [m for each in own for m in each.mentions if m.kind != "anchor"]
        zeros = round(100 * sum(each.is_zero for each in mentions) / len(mentions))
        density = round(100 * len(mentions) / words)
        common.print_row(name, genre, len(own), f"{words:,}", density, zeros)


def on_tokens_of(gold: Document, labelled: Document) -> Document:
    """Moves labels to another cutting of their text. One that fits no token there is lost."""

    def edges(document: Document) -> list[list[int]]:
        ends = accumulate((len(f) for s in document.sentences for f in s.forms), initial=0)
        rows = [[next(ends)]]
        for sentence in document.sentences:
            rows.append([rows[-1][-1], *(next(ends) for _ in sentence.forms)])
        return rows[1:]

    theirs, ours = edges(gold), edges(labelled)
    starts = {at: (s, w) for s, row in enumerate(theirs) for w, at in enumerate(row[:-1], 1)}
    ends = {at: (s, w) for s, row in enumerate(theirs) for w, at in enumerate(row[1:], 1)}
    mentions = []
    for each in labelled.mentions:
        sentence, last = ends.get(ours[each.sentence][each.owner or each.words[-1]], (None, 0))
        home, first = (
            starts.get(ours[each.sentence][each.words[0] - 1], (-1, 0))
            if each.words
            else (sentence, 0)
        )
        if sentence is not None and home == sentence:
            span = {"words": tuple(range(first, last + 1)), "head": (last, 0)}
            mentions.append(
                replace(each, sentence=sentence, **(span if each.words else {"owner": last}))
            )
    return replace(gold, mentions=mentions, repeats=[])


def main() -> None:
    corpora = common.new_parser(__doc__).parse_args().corpora
    texts = corpora / "turkish-text"
    real = {path.stem: read_joined(path, texts) for path in sorted(LABELS.rglob("*.labels"))}
    itcc = prodrop.read(corpora / "itcc/gold.conllu")
    common.print_header("part", "genre", "documents", "words", "mentions in 100 words", "zeros, %")
    print_genres("ITCC", itcc)
    print_genres("published", [each for documents in real.values() for each in documents])
    print_genres("written", [d for s in ("train", "dev") for d in prodrop.read(common.CORPUS / s)])
    print_genres("dialogs", prodrop.read(common.CORPUS / "dialogs"))

    fresh = [
        on_tokens_of(
            gold, *read_joined(_CHECKS / f"calibration/{gold.id}.labels", corpora / "itcc/text")
        )
        for gold in itcc
    ]
    print("\na fresh labeller against ITCC:", common.with_interval(common.scored(itcc, fresh)))
    paths = sorted((_CHECKS / "second").glob("*.labels"))
    first = [each for path in paths for each in real[path.stem]]
    second = [each for path in paths for each in read_joined(path, texts)]
    second = [on_tokens_of(*pair) for pair in zip(first, second, strict=True)]
    print("two labellings:", common.with_interval(common.scored(first, second)))


if __name__ == "__main__":
    main()
