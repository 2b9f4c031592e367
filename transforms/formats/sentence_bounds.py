"""Gives sentences to a document whose format has none, such as `crac`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from schemas.document import Document, Mention
from schemas.errors import FormatError
from schemas.sentence import EmptyNode, NodeId, Sentence
from transforms.formats.losses import GUESSED_SENTENCES

EMPTY = "##"  # starts an empty node, as the CRAC shared task writes it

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


def has_guessed_sentences(document: Document) -> bool:
    return document.format == "crac" or GUESSED_SENTENCES in document.meta


def words_and_empty_nodes(tokens: list[str]) -> tuple[Sentence, list[NodeId]]:
    """Makes one long sentence, and gives each token's node in it."""
    forms: list[str] = []
    empty_nodes, nodes = [], list[NodeId]()
    for token in tokens:
        if token.startswith(EMPTY):
            nodes.append((len(forms), nodes[-1][1] + 1 if nodes else 1))
            empty_nodes.append(EmptyNode(nodes[-1], token.removeprefix(EMPTY) or "_"))
        else:
            forms.append(token)
            nodes.append((len(forms), 0))
    if not forms:
        raise FormatError("the document has no words")
    return replace(Sentence.from_forms(forms), empty_nodes=empty_nodes), nodes


def fill_unsplit(
    document: Document, whole: Sentence, nodes: list[NodeId], spans: list[tuple[str, int, int]]
) -> None:
    """Fills a document from those, and each mention's entity and first and last token."""
    mentions = [_mention(entity, nodes[first : last + 1]) for entity, first, last in spans]
    joined = joined_words(mentions)
    ends = [end for end in sentence_ends(whole.forms) if end not in joined]
    _divide(document, whole, mentions, ends)


def _mention(entity: str, nodes: list[NodeId]) -> Mention:
    words = tuple(word for word, index in nodes if not index)
    mention = Mention(entity, 0, words, tuple(node for node in nodes if node[1]))
    if not words:
        mention.kind = "zero" if len(nodes) == 1 else "ellipsis"
    return mention


def _divide(document: Document, whole: Sentence, mentions: list[Mention], ends: list[int]) -> None:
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
        if mention.owner and home[mention.owner] == index:
            owner = mention.owner - starts[index]
        document.mentions.append(
            replace(mention, sentence=index, words=words, empty_nodes=nodes, owner=owner)
        )


def with_sentences_of(document: Document, model: Document) -> Document:
    """Cuts such a document where another of the same words is cut, if its mentions allow it."""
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
    _divide(divided, whole, mentions, ends)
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
    words, owner = tuple(word + by for word in mention.words), mention.owner and mention.owner + by
    return replace(mention, words=words, empty_nodes=nodes, owner=owner)
