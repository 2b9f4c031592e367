"""The dialog scheme from raw turns: our model-labelled dialogs, the sample, and the parliament."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import ranker_common as common
from schemas.document import Document, Mention
from transforms.features.speech import QUOTED, find_speech
from transforms.ranker.loading import load_ranker
from transforms.ranker.ranker import Ranker
from transforms.ranker.resolve import resolve_documents
from transforms.schemes.draft import Draft

SAMPLE = Path(__file__).parent.parent / "pipelines" / "samples" / "tangram.json"

# A labelled mention, and the predicted one in its place if there is one.
Match = tuple[Mention, Mention | None]


class Share(NamedTuple):
    right: int
    total: int

    def __str__(self) -> str:
        return f"{100 * self.right / max(self.total, 1):.1f}% of {self.total:,}"


def share(outcomes: Iterable[bool]) -> Share:
    counts = Counter(outcomes)
    return Share(counts[True], counts.total())


def resolved(gold: list[Document], ranker: Ranker) -> list[Document]:
    documents = copy.deepcopy(gold)
    for document in documents:
        document.mentions = [each for each in document.mentions if each.kind == "anchor"]
    resolve_documents(documents, ranker, "all", 50, Counter(), "dialog")
    return documents


def _place(mention: Mention) -> tuple:
    return (
        mention.sentence,
        mention.words,
        mention.owner,
        (mention.tag or "")[:1],
        mention.tag == "Pro",
    )


def matches(key: Document, response: Document) -> list[Match]:
    """A phrase matches by its words, and a zero by its owner and its kind."""
    found = {_place(each): each for each in response.mentions}
    return [(each, found.get(_place(each))) for each in key.mentions if each.kind != "anchor"]


def f1(pairs: list[tuple[set, set]]) -> str:
    both = sum(len(key & response) for key, response in pairs)
    labelled, predicted = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    return f"{200 * both / max(labelled + predicted, 1):.1f} on {labelled:,}"


def zeros(document: Document, tag: str) -> set[tuple]:
    return {_place(each) for each in document.mentions if each.tag == tag}


def groups(document: Document, names: dict[str, str]) -> set[tuple]:
    """Gives each mention of a group, with its parts by their labelled names."""
    parts = {m.entity: m.split_antecedents for m in document.mentions if m.split_antecedents}
    return {
        (_place(each), frozenset(names.get(part, part) for part in parts[each.entity]))
        for each in document.mentions
        if each.entity in parts
    }


def labelled_names(key: Document, response: Document) -> dict[str, str]:
    """An anchor or a speaker is itself, and any other entity what most of its mentions are."""
    pairs = [
        pair for pair in matches(key, response) if pair[1] and pair[1].entity not in key.chains
    ]
    votes = Counter((found.entity, each.entity) for each, found in pairs if found)
    return dict(names for names, _ in reversed(votes.most_common()))


def speakers_of(document: Document) -> set[str | None]:
    return {sentence.speaker for sentence in document.sentences}


def anchor_joins(key: Document, response: Document) -> Iterator[bool]:
    """Of things, not of speakers. A mention that was not found counts against."""
    things = {m.entity for m in key.mentions if m.kind == "anchor"} - speakers_of(key)
    for each, found in matches(key, response):
        if each.entity in things:
            yield found is not None and found.entity == each.entity


def persons(key: Document, response: Document) -> Iterator[bool]:
    """Of those found that the labels give to one participant."""
    speakers, draft = speakers_of(key), Draft(key, "all")
    for each, found in matches(key, response):
        if found and draft.person(each) and each.entity in speakers:
            yield found.entity == each.entity


def other_persons(key: Document, response: Document) -> Iterator[bool]:
    """Of the rest, which are plurals or quoted: those that are given to no participant."""
    speakers, draft = speakers_of(key), Draft(key, "all")
    for each, found in matches(key, response):
        if found and draft.person(each) and each.entity not in speakers:
            yield found.entity not in speakers


def roles(key: Document, response: Document) -> Iterator[bool]:
    for each, found in matches(key, response):
        if found:
            yield (each.role, each.clause) == (found.role, found.clause)


def first_persons(key: Document, response: Document) -> Iterator[bool]:
    """Of the labelled markers outside quotation marks. One that was not found counts against."""
    voices, starts = find_speech(key).voice, [0]
    for sentence in key.sentences:
        starts.append(starts[-1] + len(sentence))
    for each, found in matches(key, response):
        is_quoted = voices[starts[each.sentence] + (each.owner or 0)] == QUOTED
        if each.tag in ("A1sg", "P1sg") and not is_quoted:
            yield found is not None and found.entity == key.sentences[each.sentence].speaker


def pieces(key: Document, response: Document) -> Iterator[bool]:
    """Says of each piece whether its anchor is joined within the first phrase that names it."""
    phrases = [each for each in key.mentions if each.kind == "overt"]
    for piece in {m.entity for m in key.mentions if m.kind == "anchor"} - speakers_of(key):
        first = next(m for m in phrases if piece in (m.entity, *m.split_antecedents))
        yield any(
            each.sentence == first.sentence and each.words and each.words[-1] in first.words
            for each in response.chains[piece]
        )


def dialog_rows(gold: list[Document], response: list[Document]) -> Iterator[tuple[str, object]]:
    pairs = list(zip(gold, response, strict=True))
    spoken = [[copy.copy(each) for each in side] for side in (gold, response)]
    for document in (*spoken[0], *spoken[1]):
        document.mentions = [each for each in document.mentions if each.kind != "anchor"]
    yield "CoNLL from raw turns", common.with_interval(common.scored(*spoken))
    yield "dropped objects found, F1", f1([(zeros(k, "Obj"), zeros(r, "Obj")) for k, r in pairs])
    for name, judge in (
        ("mentions of an anchor that join it", anchor_joins),
        ("first and second person given to the right participant", persons),
        ("groups' and quoted ones kept from the participants", other_persons),
        ("role and clause level, on mentions that match", roles),
    ):
        yield name, share(outcome for pair in pairs for outcome in judge(*pair))
    yield (
        "subjects of converbs found, F1",
        f1([(zeros(k, "Pro"), zeros(r, "Pro")) for k, r in pairs]),
    )
    split = [(groups(k, {}), groups(r, labelled_names(k, r))) for k, r in pairs]
    yield "mentions of groups with all their parts, F1", f1(split)


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--ranker", help="small (default), large or a file")
    parser.add_argument("--on", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    ranker = common.embedding_once(load_ranker(arguments.ranker))
    common.print_header("", arguments.ranker or "small")
    gold = common.read_analysed(common.CORPUS / "dialogs" / arguments.on)
    for row in dialog_rows(gold, resolved(gold, ranker)):
        common.print_row(*row)
    if arguments.on == "test":
        sample = common.read_analysed(SAMPLE)
        joined = share(pieces(*sample, *resolved(sample, ranker)))
        common.print_row(
            "pieces of the sample that join their anchors", f"{joined.right} of {joined.total}"
        )
    splits = dict.fromkeys(("dev", arguments.on))  # The test sitting alone has too few.
    sittings = [
        d for s in splits for d in common.real_text(arguments.corpora, s, pattern="parliament*")
    ]
    pairs = zip(sittings, resolved(sittings, ranker), strict=True)
    markers = share(outcome for pair in pairs for outcome in first_persons(*pair))
    common.print_row("the parliament's first-person markers given to their speaker", markers)


if __name__ == "__main__":
    main()
