"""Other forms of a gold document: what each mode is given, and the text without its layout."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from schemas.document import MARKER_TAGS, Document
from schemas.sentence import Sentence
from transforms.analysis.markers import detect_markers
from transforms.analysis.zero_tags import tag_zeros
from transforms.features.speech import is_speech_mark

_PASSAGE_WORDS = 700


def given_in(mode: str, document: Document, singletons: bool = True) -> Document:
    """Gives the input from which a mode should make the gold document."""
    if mode != "extend":
        return document
    overt = [each for each in document.mentions if not each.is_zero]
    sizes = Counter(each.entity for each in overt)
    return replace(document, mentions=[m for m in overt if singletons or sizes[m.entity] > 1])


def without_objects(document: Document) -> Document:
    return replace(document, mentions=[each for each in document.mentions if each.tag != "Obj"])


def untagged(document: Document) -> Document:
    """Gives a copy whose zeros have the analyser's tags, as in a corpus that states none."""
    mentions = [replace(m, tag=None) if m.tag in MARKER_TAGS else m for m in document.mentions]
    copy = replace(document, mentions=mentions, other_layers={})
    tag_zeros(copy)
    return copy


def passages(document: Document, size: int = _PASSAGE_WORDS) -> Iterator[Document]:
    """Cuts a long document into even passages, so that a training step has a bounded size."""
    total = document.word_count
    count = -(-total // size)
    before = [0, *accumulate(map(len, document.sentences))][:-1]
    homes = [words * count // total for words in before]
    for home in sorted(set(homes)):
        start = homes.index(home)
        yield _cut(document, range(start, start + homes.count(home)))


def _cut(document: Document, kept: range) -> Document:
    return replace(
        document,
        text=None,
        turns=[],
        other_layers={},
        repeats=[],
        sentences=document.sentences[kept.start : kept.stop],
        mentions=[
            replace(m, sentence=m.sentence - kept.start)
            for m in document.mentions
            if m.sentence in kept
        ],
        markers=[
            m._replace(sentence=m.sentence - kept.start)
            for m in document.markers
            if m.sentence in kept
        ],
    )


def bare(document: Document) -> tuple[Document, list[int]]:
    """Gives a copy without quotation marks, speech dashes or paragraphs, and its words' old places.

    Treebank text often comes like that, and the ranker must then do without these cues.
    """
    sentences, mentions, origins, before = [], [], [0], 0
    for sentence, own in zip(document.sentences, document.mentions_by_sentence(), strict=True):
        needed = {word for m in own for word in (m.owner, m.head and m.head[0], *m.words[-1:])}
        kept = [
            word
            for word, form in enumerate(sentence.forms, 1)
            if word in needed or sentence.multiwords or not is_speech_mark(form, word)
        ] or [1]
        origins += [before + word for word in kept]
        before += len(sentence)
        ids = {old: new for new, old in enumerate(kept, 1)}
        sentences.append(_keep_words(sentence, ids))
        mentions += [
            replace(
                each,
                words=tuple(ids[word] for word in each.words if word in ids),
                head=(ids[each.head[0]], 0) if each.words and each.head and each.head[0] else None,
                empty_nodes=(),
                owner=ids.get(each.owner or 0),
            )
            for each in own
            if each.kind != "ellipsis"
        ]
    copy = replace(document, sentences=sentences, mentions=mentions, other_layers={}, repeats=[])
    detect_markers(copy)
    return copy, origins


def _keep_words(sentence: Sentence, ids: dict[int, int]) -> Sentence:
    def kept(column: list) -> list:
        return [column[word - 1] for word in ids]

    names = ("lemmas", "upos", "xpos", "feats", "deprels")
    return replace(
        Sentence.from_forms(kept(sentence.forms)),
        **{name: kept(getattr(sentence, name)) for name in names},
        heads=[head and ids.get(head, 0) for head in kept(sentence.heads)],
        comments=[line for line in sentence.comments if not line.startswith("# newpar")],
        multiwords=sentence.multiwords,
    )
