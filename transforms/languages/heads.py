"""Finds the head of a mention whose source gave none."""

from collections.abc import Sequence

from schemas.sentence import Sentence


def head_word(sentence: Sentence, words: Sequence[int]) -> int:
    """Gives the last word that hangs outside the span; with no tree, simply the last word."""
    inside = set(words)
    outward = [word for word in words if sentence.heads[word - 1] not in inside]
    content = [word for word in outward if sentence.upos[word - 1] not in ("PUNCT", "ADP", "AUX")]
    return (content or outward or words)[-1]
