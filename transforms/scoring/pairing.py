"""Finds each key document's response, and checks that the two are the same text."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from schemas.document import Document
from schemas.errors import ProdropError, excerpt
from transforms.formats.joining import join_alike
from transforms.formats.sentence_bounds import (
    has_guessed_sentences,
    joined_words,
    with_sentences_of,
)

Pair = tuple[Document, Document]

# Folders may repeat an id in several files, while two single files rarely share a name.
_NAMES: tuple[Callable[[Document], Hashable], ...] = (
    lambda document: (document.source, document.id),
    lambda document: document.id,
)


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], warnings: list[str]
) -> list[Pair]:
    """Pairs documents by name, and those left over in order. Raises where the texts part."""
    for side, documents in (("key", key), ("response", response)):
        _check_scorable(side, documents)
    found: dict[int, Document] = {}
    spare = list(response)
    for name in _NAMES:
        waiting: dict[Hashable, deque[Document]] = defaultdict(deque)
        for document in spare:
            waiting[name(document)].append(document)
        for index, document in enumerate(key):
            if index not in found and (namesakes := waiting.get(name(document))):
                found[index] = namesakes.popleft()
        used = set(map(id, found.values()))
        spare = [document for document in spare if id(document) not in used]
    unnamed = [index for index in range(len(key)) if index not in found]
    if len(unnamed) == len(spare) or not found:
        if unnamed and spare and len(key) > 1:
            warnings.append(
                f"documents paired by their order, since their ids differ: {len(unnamed)}, "
                f"such as {excerpt(key[unnamed[0]].id)} with {excerpt(spare[0].id)}"
            )
        found.update(zip(unnamed, spare, strict=False))
        spare = spare[len(unnamed) :]

    pairs = []
    for index, document in enumerate(key):
        if index not in found:
            raise ProdropError(
                f"{_place(document)}the response lacks document {excerpt(document.id)} of the key "
                f"(documents: {len(key)} in the key, {len(response)} in the response)"
            )
        pairs.append(_cut_alike(document, found[index]))
        _check_shape(*pairs[-1])
    if spare:
        raise ProdropError(
            f"{_place(spare[0])}the key lacks document {excerpt(spare[0].id)} of the response "
            f"(documents: {len(key)} in the key, {len(response)} in the response)"
        )
    warnings += _spelling_warning(pairs)
    return pairs


def _check_scorable(side: str, documents: Sequence[Document]) -> None:
    if not documents:
        raise ProdropError(f"the {side} has no documents")
    for document in documents:
        is_prose = document.format == "text" and not (document.ranker or document.mentions)
        if is_prose or not document.sentences:
            raise ProdropError(
                f"{_place(document)}the {side} is plain text, not a format with words and "
                f"coreference (document {excerpt(document.id)})"
            )


def _cut_alike(key: Document, response: Document) -> Pair:
    """A side whose format has no sentences takes those of the other."""
    if not (has_guessed_sentences(key) or has_guessed_sentences(response)):
        return join_alike(key, response)
    loose, model = (response, key) if has_guessed_sentences(response) else (key, response)
    if key.word_count != response.word_count:
        gold, found = ([w for s in each.sentences for w in s.forms] for each in (key, response))
        word = _first_difference(gold, found)
        raise ProdropError(
            f"{_place(response)}document {excerpt(key.id)} has {len(gold)} words in the key and "
            f"{len(found)} in the response; they part at word {word}: "
            f"{_word(gold, word, 'document')} against {_word(found, word, 'document')}"
        )
    whole = replace(loose, mentions=loose.mentions + loose.repeats, repeats=[])
    if (cut := with_sentences_of(whole, model)) is not whole:
        return (key, cut) if loose is response else (cut, response)
    raise ProdropError(
        f"{_place(loose)}a mention runs over the end of {_sentence(model, _overrun(loose, model))}"
    )


def _overrun(loose: Document, model: Document) -> int:
    """The first sentence of `model` whose end lies within a mention of `loose`."""
    starts = accumulate(map(len, loose.sentences), initial=0)
    groups = zip(starts, loose.mentions_by_sentence(), strict=False)
    joined = {start + word for start, mentions in groups for word in joined_words(mentions)}
    return next(n for n, end in enumerate(accumulate(map(len, model.sentences))) if end in joined)


def _check_shape(key: Document, response: Document) -> None:
    """Raises at the first sentence that is missing or has another number of words."""
    for index, (gold, found) in enumerate(zip(key.sentences, response.sentences, strict=False)):
        if len(gold.forms) != len(found.forms):
            word = _first_difference(gold.forms, found.forms)
            raise ProdropError(
                f"{_place(response, index, word)}{_sentence(key, index)} has {len(gold)} words in "
                f"the key and {len(found)} in the response; they part at word {word}: "
                f"{_word(gold.forms, word)} against {_word(found.forms, word)}"
            )
    if len(key.sentences) == len(response.sentences):
        return
    # A sentence may be gone from the middle although its neighbours are just as long.
    index = _first_difference(*([s.forms for s in each.sentences] for each in (key, response))) - 1
    holder = key if index < len(key.sentences) else response
    raise ProdropError(
        f"{_place(response, index)}the key has {len(key.sentences)} sentences and the response "
        f"{len(response.sentences)}; they part at {_sentence(holder, index)}"
    )


def _spelling_warning(pairs: list[Pair]) -> list[str]:
    different = [
        (key, response, index, word)
        for key, response in pairs
        for index, (gold, found) in enumerate(zip(key.sentences, response.sentences, strict=True))
        if gold.forms != found.forms
        for word, (one, other) in enumerate(zip(gold.forms, found.forms, strict=True), 1)
        if one != other
    ]
    if not different:
        return []
    key, response, index, word = different[0]
    return [
        f"{_place(response, index, word)}words spelled differently in key and response: "
        f"{len(different)}; the first is word {word} of {_sentence(key, index)}: "
        f"{_word(key.sentences[index].forms, word)} against "
        f"{_word(response.sentences[index].forms, word)}"
    ]


def _first_difference(first: Sequence[object], second: Sequence[object]) -> int:
    """Counts from 1. Where one only continues the other, it is the first item past the shorter."""
    pairs = enumerate(zip(first, second, strict=False), 1)
    return next((n for n, (one, other) in pairs if one != other), min(len(first), len(second)) + 1)


def _place(document: Document, index: int | None = None, word: int = 1) -> str:
    """`FILE:LINE: `, as far as they are known."""
    line = document.line
    if index is not None and index < len(document.sentences):
        line = document.sentences[index].line_of(word) or line
    elif index is not None:
        line = document.sentences[-1].line_of(len(document.sentences[-1])) or line
    return f"{document.file}{f':{line}' if line else ''}: " if document.file else ""


def _sentence(document: Document, index: int) -> str:
    name = document.sentences[index].id
    return f"sentence {index + 1}{f' ({name})' if name else ''} of document {excerpt(document.id)}"


def _word(forms: Sequence[str], word: int, unit: str = "sentence") -> str:
    return excerpt(forms[word - 1]) if word <= len(forms) else f"the end of the {unit}"
