"""Turns the documents of treebanks into training examples, a surface token at a time."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable

from schemas.document import Document
from schemas.sentence import Sentence
from transforms.languages.language import MAX_SENTENCE_TOKENS
from transforms.languages.turkish.morphology.capitals import names_in, shapes
from transforms.languages.turkish.training.doubts import mark_doubts
from transforms.languages.turkish.training.gold import Example, Token, label_of


def style_of(path: str) -> str:
    """Names the treebank of a file: `tr_boun` for `tr_boun-ud-dev.conllu`."""
    return re.split(r"[-.]", os.path.basename(path))[0]


def examples_of(documents: Iterable[Document], skipped: Counter[str]) -> list[Example]:
    """Returns the sentences that can be learned from, and counts the others by reason."""
    examples = []
    for document in documents:
        names = names_in(sentence.forms for sentence in document.sentences)
        for sentence in document.sentences:
            if "_" in sentence.upos:
                skipped["without parts of speech"] += 1
            elif not _is_tree(sentence.heads):
                skipped["without a tree"] += 1
            elif len(sentence) > MAX_SENTENCE_TOKENS:
                skipped[f"of more than {MAX_SENTENCE_TOKENS} words"] += 1
            else:
                examples.append(Example(surface_tokens(sentence, names), style_of(document.source)))
    mark_doubts(examples)
    return examples


def _is_tree(heads: list[int | None]) -> bool:
    children: dict[int | None, list[int]] = {}
    for word, head in enumerate(heads, 1):
        children.setdefault(head, []).append(word)
    reached = [0]
    for word in reached:
        reached += children.get(word, ())
    return heads.count(0) == 1 and len(reached) > len(heads)


def surface_tokens(sentence: Sentence, names: Container[str] = ()) -> list[Token]:
    """Merges the words of each multiword token. It takes the head of its topmost word."""
    spans = list(sentence.tokens())
    token_of: dict[int | None, int] = {0: 0}
    for number, span in enumerate(spans, 1):
        token_of |= dict.fromkeys(range(span.first, span.last + 1), number)
    tokens = []
    token_shapes = shapes([span.form for span in spans], names)
    for number, (span, shape) in enumerate(zip(spans, token_shapes, strict=True), 1):
        words = range(span.first - 1, span.last)
        outward = [word for word in words if token_of[sentence.heads[word]] != number]
        top = min(outward, key=lambda word: sentence.heads[word] != 0)
        tags = [(sentence.upos[word], sentence.feats[word]) for word in words]
        label = label_of(sentence.lemmas[words[0]], tags, sentence.deprels[top])
        tokens.append(
            Token(span.form, label, token_of[sentence.heads[top]], sentence.deprels[top], shape)
        )
    return tokens
