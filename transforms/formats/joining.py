"""Makes one sentence of those that a mention runs over, since no mention may leave its sentence."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from schemas.document import Document, Mention
from schemas.sentence import NodeId, Sentence

JOINED = "sentences joined where a mention runs over their end"

_PARENTS = re.compile(r"(?<![^|])(\d{1,9})(?:\.(\d{1,9}))?(:root)?(?=[:|]|$)")


def runs_of_sentences(lengths: Sequence[int], spans: Collection[tuple[int, int]]) -> list[range]:
    """Groups sentences so that no span, of first and last token from 0, leaves its group."""
    ends = list(accumulate(lengths))
    reach = list(range(len(lengths)))
    for first, last in spans:
        index = bisect(ends, first)
        reach[index] = max(reach[index], bisect(ends, last))
    cuts = [index + 1 for index, furthest in enumerate(accumulate(reach, max)) if furthest == index]
    return [range(*bounds) for bounds in pairwise([0, *cuts])]


class _Shift:
    """Moves a sentence's ids to behind the sentences that are joined so far."""

    def __init__(self, before: Sentence) -> None:
        self.words = len(before)
        last = before.empty_nodes[-1].id if before.empty_nodes else (0, 0)
        self._empty_nodes = last[1] if last[0] == self.words else 0

    def node(self, node: NodeId) -> NodeId:
        word, index = node
        return word + self.words, index if word else index + self._empty_nodes

    def deps(self, column: str, root: int) -> str:
        def moved(parent: re.Match[str]) -> str:
            node = (int(parent[1]), int(parent[2] or 0))
            if node == (0, 0):
                return f"{root}:parataxis" if root and parent[3] else parent[0]
            word, index = self.node(node)
            return (f"{word}.{index}" if index else str(word)) + (parent[3] or "")

        return _PARENTS.sub(moved, column)

    def mention(self, mention: Mention, sentence: int) -> Mention:
        return replace(
            mention,
            sentence=sentence,
            words=tuple(word + self.words for word in mention.words),
            empty_nodes=tuple(map(self.node, mention.empty_nodes)),
            head=mention.head and self.node(mention.head),
            owner=mention.owner and mention.owner + self.words,
        )


def join_sentences(sentences: Sequence[Sentence]) -> Sentence:
    """The first sentence gives the comments, and its root takes the later roots as `parataxis`."""
    return sentences[0] if len(sentences) == 1 else _joined(sentences)[0]


def _joined(sentences: Sequence[Sentence]) -> tuple[Sentence, list[_Shift]]:
    whole, shifts, root = Sentence.from_forms([]), [], 0
    whole.comments = [line for line in sentences[0].comments if not re.match("# ?text *=", line)]
    whole.lines = [line for sentence in sentences for line in sentence.lines]
    for each in sentences:
        shifts.append(shift := _Shift(whole))
        for name in ("forms", "lemmas", "upos", "xpos", "feats", "misc", "offsets"):
            getattr(whole, name).extend(getattr(each, name))
        for head, deprel in zip(each.heads, each.deprels, strict=True):
            whole.heads.append(root if head == 0 else head and head + shift.words)
            whole.deprels.append("parataxis" if head == 0 and root else deprel)
        whole.deps += (shift.deps(column, root) for column in each.deps)
        whole.multiwords += (
            token._replace(first=token.first + shift.words, last=token.last + shift.words)
            for token in each.multiwords
        )
        whole.empty_nodes += (
            node._replace(id=shift.node(node.id), deps=shift.deps(node.deps, root))
            for node in each.empty_nodes
        )
        if not root and 0 in each.heads:
            root = shift.words + each.heads.index(0) + 1
    return whole, shifts


def join_alike(one: Document, other: Document) -> tuple[Document, Document]:
    """Takes out of each of two versions of a text the ends that the other's mentions run over."""
    lengths = [list(map(len, each.sentences)) for each in (one, other)]
    if lengths[0] == lengths[1] or sum(lengths[0]) != sum(lengths[1]):
        return one, other
    return _fitted(one, list(_spans(other))), _fitted(other, list(_spans(one)))


def _spans(document: Document) -> Iterator[tuple[int, int]]:
    starts = [0, *accumulate(map(len, document.sentences))]
    for mention in document.mentions:
        if mention.words:
            before = starts[mention.sentence] - 1
            yield before + mention.words[0], before + mention.words[-1]


def _fitted(document: Document, spans: list[tuple[int, int]]) -> Document:
    sentences: list[Sentence] = []
    moves: list[tuple[_Shift, int]] = []
    for run in runs_of_sentences(list(map(len, document.sentences)), spans):
        whole, shifts = _joined(document.sentences[run.start : run.stop])
        moves += ((shift, len(sentences)) for shift in shifts)
        sentences.append(whole)
    if len(sentences) == len(document.sentences):
        return document

    def moved(mention: Mention) -> Mention:
        shift, sentence = moves[mention.sentence]
        return shift.mention(mention, sentence)

    mentions, repeats = (list(map(moved, each)) for each in (document.mentions, document.repeats))
    return replace(document, sentences=sentences, mentions=mentions, repeats=repeats, markers=[])
