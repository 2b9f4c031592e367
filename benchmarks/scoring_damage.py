"""Seeded keys and faulty responses, for checking a scorer."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.formats.registry import write_text
from transforms.formats.zeros import place_zeros

TAGS = ("A1sg", "A3sg", "P3sg", "P1pl", "Obj")


def made_up(rng: random.Random, words: int, mentions: int, name: str = "d") -> Document:
    """A document of ten-word sentences. A third of its mentions are zeros."""
    forms = [f"w{word}" for word in range(1, 11)]
    sentences = [Sentence.from_forms(forms) for _ in range(words // len(forms))]
    distinct: dict[object, Mention] = {}
    while len(distinct) < mentions:
        sentence, word = rng.randrange(len(sentences)), rng.randint(1, len(forms))
        if rng.random() < 1 / 3:
            tag = rng.choice(TAGS)
            zero = Mention("", sentence, kind="zero", owner=word, tag=tag)
            distinct[sentence, word, tag[0]] = zero
        else:
            span = tuple(range(max(1, word - rng.choice((0, 0, 1, 2, 4))), word + 1))
            distinct[sentence, span] = Mention("", sentence, span, head=(word, 0))
    document = Document(name, sentences, list(distinct.values()))
    document.sort_mentions()
    for index, mention in enumerate(document.mentions):
        is_new = index == 0 or rng.random() < 0.25
        mention.entity = f"e{index}" if is_new else _nearby(rng, document.mentions, index).entity
    document.mentions = _uncrossed(document.mentions)
    return document


def _nearby(rng: random.Random, mentions: list[Mention], index: int) -> Mention:
    """Mostly a recent mention, and now and then any earlier one."""
    reach = index if rng.random() < 0.1 else 12
    return mentions[rng.randint(max(0, index - reach), max(0, index - 1))]


def damaged(rng: random.Random, key: Document, rate: float, repeats: float = 0.0) -> Document:
    """A response with lost, added, resized, relinked and repeated mentions, and shifted zeros."""
    sentences = [replace(each, empty_nodes=[], deps=["_"] * len(each)) for each in key.sentences]
    plain = [_plain(mention) for mention in key.mentions if mention.words or mention.owner]
    merged = {
        mention.entity: _nearby(rng, plain, index).entity
        for index, mention in enumerate(plain)
        if rng.random() < rate / 10
    }
    mentions = []
    for index, mention in enumerate(plain):
        length, other = len(sentences[mention.sentence]), _nearby(rng, plain, index).entity
        mention = replace(mention, entity=merged.get(mention.entity, mention.entity))
        if rng.random() < rate:
            mention = replace(mention, entity=rng.choice((other, f"{mention.entity}b")))
        if rng.random() < rate:
            mention = _shifted(rng, mention, length)
        if rng.random() > rate / 2:
            mentions.append(mention)
        if rng.random() < rate / 2 and (extra := _shifted(rng, mention, length)) != mention:
            mentions.append(replace(extra, entity=other))
        if rng.random() < repeats:
            mentions.append(replace(mention, entity=rng.choice((other, mention.entity))))
    response = replace(key, sentences=sentences, mentions=mentions, repeats=[])
    response.sort_mentions()
    response.mentions = _uncrossed(response.mentions)
    return response


def _plain(mention: Mention) -> Mention:
    if not mention.words:
        tag = mention.tag or "A3sg"
        return Mention(mention.entity, mention.sentence, kind="zero", owner=mention.owner, tag=tag)
    head = mention.head if mention.head and not mention.head[1] else (mention.words[0], 0)
    return Mention(mention.entity, mention.sentence, mention.words, head=head)


def _shifted(rng: random.Random, mention: Mention, length: int) -> Mention:
    def near(word: int) -> int:
        return min(max(word + rng.choice((-2, -1, 0, 0, 0, 1, 2)), 1), length)

    if mention.owner:
        return replace(mention, owner=near(mention.owner), tag=rng.choice(TAGS))
    first, last = sorted((near(mention.words[0]), near(mention.words[-1])))
    words = tuple(range(first, last + 1))
    keeps_head = mention.head and mention.head[0] in words and rng.random() < 0.8
    return replace(
        mention, words=words, head=mention.head if keeps_head else (rng.choice(words), 0)
    )


def _uncrossed(mentions: list[Mention]) -> list[Mention]:
    """Drops what brackets cannot say: a mention that crosses another of its entity, or its gap."""
    kept, seen = [], {}
    for mention in mentions:
        earlier = seen.setdefault((mention.entity, mention.sentence), [])
        words = mention.words
        if words and any(_clash(other, words) for other in earlier):
            continue
        kept.append(mention)
        earlier += [words] if words else []
    return kept


def _clash(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    has_gap = any(words[-1] - words[0] >= len(words) for words in (first, second))
    return second[0] <= first[-1] and (has_gap or first[0] < second[0] and first[-1] < second[-1])


def scattered(rng: random.Random, document: Document) -> Document:
    """Places each zero behind its owner, before it, or anywhere in its sentence."""
    sentences, mentions = [], []
    for sentence, own in zip(document.sentences, document.mentions_by_sentence(), strict=True):

        def after(zero: Mention, length: int = len(sentence)) -> int:
            owner = zero.owner or 1
            return rng.choice((owner, owner, owner - 1, rng.randint(0, length)))

        sentence, own = place_zeros(sentence, own, after)
        sentences.append(sentence)
        mentions += own
    return replace(document, sentences=sentences, mentions=mentions)


def as_text(documents: Iterable[Document], notation: str = "corefud") -> str:
    """Writes documents as one file."""
    numbered = (replace(document, number=number) for number, document in enumerate(documents))
    return write_text(numbered, notation, Counter())
