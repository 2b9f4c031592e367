"""Puts an analysis of split words back on the whole tokens that a document gave."""

from itertools import accumulate

from schemas.sentence import Sentence, format_pairs, parse_pairs
from transforms.languages.persons import shown_tags

_OF_AGREEMENT = ("Person", "Number", "Tense", "Mood", "Aspect", "Evident")
_OF_POSSESSIVE = ("Person[psor]", "Number[psor]")


def joined(words: Sentence, forms: list[str], sizes: list[int]) -> Sentence:
    """Gives each token its first word's tags, its words' markers and its topmost word's head."""
    if len(words) == len(forms):
        return words
    token_of = [0, *(token for token, size in enumerate(sizes, 1) for _ in range(size))]
    tokens = Sentence.from_forms(forms)
    for index, (end, size) in enumerate(zip(accumulate(sizes), sizes, strict=True)):
        own = range(end - size, end)
        top = min(own, key=lambda word: _depth(words, word))
        tokens.lemmas[index], tokens.upos[index] = words.lemmas[own[0]], words.upos[own[0]]
        tokens.xpos[index], tokens.feats[index] = words.xpos[own[0]], _features(words, own)
        tokens.heads[index] = token_of[words.heads[top] or 0]
        tokens.deprels[index], tokens.misc[index] = words.deprels[top], ""
    return tokens


def _depth(sentence: Sentence, index: int) -> int:
    depth = 0
    while head := sentence.heads[index]:
        index, depth = head - 1, depth + 1
    return depth


def _features(words: Sentence, own: range) -> str:
    features = dict(parse_pairs(words.feats[own[0]]))
    _, shown = shown_tags(words.upos[own[0]], words.feats[own[0]])
    for word in own[1:]:
        later = parse_pairs(words.feats[word])
        possessive, agreement = shown_tags(words.upos[word], words.feats[word])
        if agreement and shown in (None, "A3sg"):
            features |= {name: later[name] for name in _OF_AGREEMENT if name in later}
            features["VerbForm"] = "Fin"
        if possessive:
            features |= {name: later[name] for name in _OF_POSSESSIVE}
    return format_pairs(features)
