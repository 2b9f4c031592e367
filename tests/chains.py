"""One-sentence documents, written as their chains, for the scorer's tests."""

from schemas.document import Document, Mention
from schemas.sentence import Sentence

WORDS = "abcdefghijkl"


def chained(*chains, format="corefud", name="d"):
    """Each chain lists mentions: `bCd` is three words with the head c, and `c:A3sg` a zero."""
    mentions = [
        _mention(f"{entity}", text, has_head=format == "corefud")
        for entity, chain in enumerate(chains)
        for text in chain.split()
    ]
    document = Document(name, [Sentence.from_forms(WORDS)], mentions, format=format)
    document.sort_mentions()
    return document


def _mention(entity, text, has_head):
    letters, _, tag = text.partition(":")
    words = tuple(WORDS.index(letter) + 1 for letter in letters.lower())
    if tag:
        return Mention(entity, 0, kind="zero", owner=words[0], tag=tag)
    head = next((w for w, letter in zip(words, letters, strict=True) if letter.isupper()), words[0])
    return Mention(entity, 0, words, head=(head, 0) if has_head else None)
