"""Gives sentences to a `crac` document, which has none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from schemas.document import Document, Mention
from schemas.sentence import NodeId, Sentence

_STOPS = ".!?…。！？"
_CLOSERS = frozenset("”’»)]")
_LONGEST = 1_000


def sentence_ends(forms: Sequence[str]) -> Iterator[int]:
    """Yields the number of words up to each end: after a stop and its closing quotes."""
    start, stopped, quoted = 0, False, False
    for word, form in enumerate(forms):
        is_stop = not form.strip(_STOPS)
        trails = is_stop or form in _CLOSERS or (form == '"' and quoted)
        runs_on = form[0] in ",;" or (form[0].islower() and forms[word - 1] != ".")
        if (stopped and not (trails or runs_on)) or word - start >= _LONGEST:
            yield word
            start, quoted = word, False
        stopped = is_stop or (stopped and trails)
        quoted ^= form == '"'
    yield len(forms)


def divide(document: Document, whole: Sentence, mentions: list[Mention], ends: list[int]) -> None:
    """Fills a document from one long sentence. No mention may cross one of `ends`."""
    starts = [0, *ends]
    document.sentences = [Sentence.from_forms(whole.forms[a:b]) for a, b in pairwise(starts)]
    home = [0, *(index for index, each in enumerate(document.sentences) for _ in each.forms)]

    def moved(node: NodeId) -> NodeId:
        return node[0] - starts[home[node[0]]], node[1]

    for sentence in document.sentences if document.line else ():
        sentence.lines = [document.line or 0] * len(sentence)
    for node in whole.empty_nodes:
        new = node._replace(id=moved(node.id), deps=f"{moved(node.id)[0]}:dep")
        document.sentences[home[node.id[0]]].empty_nodes.append(new)
    document.mentions = []
    for mention in mentions:
        index = home[mention.words[0] if mention.words else mention.empty_nodes[0][0]]
        words = tuple(word - starts[index] for word in mention.words)
        nodes = tuple(map(moved, mention.empty_nodes))
        owner = nodes[0][0] or None if mention.kind == "zero" else None
        document.mentions.append(
            replace(mention, sentence=index, words=words, empty_nodes=nodes, owner=owner)
        )


def with_sentences_of(document: Document, model: Document) -> Document:
    """Cuts a `crac` document where another of the same words is cut, if its mentions allow it."""
    if document.word_count != model.word_count:
        return document
    starts = [0, *accumulate(map(len, document.sentences))]
    whole = Sentence.from_forms([form for each in document.sentences for form in each.forms])
    for start, sentence in zip(starts, document.sentences, strict=False):
        nodes = sentence.empty_nodes
        whole.empty_nodes += (node._replace(id=(node.id[0] + start, node.id[1])) for node in nodes)
    mentions = [_shifted(mention, starts[mention.sentence]) for mention in document.mentions]
    ends = list(accumulate(map(len, model.sentences)))
    if not joined_words(mentions).isdisjoint(ends):
        return document
    divided = replace(document, markers=[], repeats=[])
    divide(divided, whole, mentions, ends)
    return divided


def joined_words(mentions: list[Mention]) -> set[int]:
    """Gives each word that shares a mention with the next word."""
    joined: set[int] = set()
    for mention in mentions:
        if nodes := len(mention.words) + len(mention.empty_nodes) > 1 and mention.nodes:
            joined.update(range(nodes[0][0], nodes[-1][0]))
    return joined


def _shifted(mention: Mention, by: int) -> Mention:
    nodes = tuple((word + by, index) for word, index in mention.empty_nodes)
    return replace(mention, words=tuple(word + by for word in mention.words), empty_nodes=nodes)
