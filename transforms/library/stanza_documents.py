"""Makes a document of stanza's, with whatever analysis that has. stanza is never imported."""

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from schemas.document import Document
from schemas.sentence import Multiword, Sentence, format_pairs, parse_pairs
from transforms.analysis.raw_text import set_sentences


@runtime_checkable
class StanzaDocument(Protocol):
    @property
    def text(self) -> Any: ...

    @property
    def sentences(self) -> Any: ...

    def iter_words(self) -> Iterator[Any]: ...


def from_stanza(given: StanzaDocument, name: str) -> Document:
    text = given.text if isinstance(given.text, str) else None
    sentences = [sentence for sentence in given.sentences if sentence.tokens]
    tokens = [token for sentence in sentences for token in sentence.tokens]
    document = Document(name)
    if text is not None and all(
        text[each.start_char : each.end_char] == each.text for each in tokens
    ):
        document.text = text
        spans = [([_span(token) for token in each.tokens], "") for each in sentences]
        splits = {
            _span(each): [word.text for word in each.words] for each in tokens if each.words[1:]
        }
        set_sentences(document, spans, splits)
    else:  # It was made of tokens, or read from CoNLL-U.
        document.sentences = list(map(_tokens_of, sentences))
    for own, sentence in zip(document.sentences, sentences, strict=True):
        _copy_analysis(own, sentence.words)
    document.analyzer = "stanza" if document.has_morphology else None
    return document


def _span(token: Any) -> tuple[int, int]:
    return token.start_char or 0, token.end_char or len(token.text)


def _tokens_of(given: Any) -> Sentence:
    sentence = Sentence.from_forms([word.text for word in given.words])
    for token in given.tokens:
        misc = "_" if token.spaces_after else "SpaceAfter=No"
        if token.words[1:]:
            sentence.multiwords.append(Multiword(token.id[0], token.id[-1], token.text, misc))
        else:
            sentence.misc[token.id[0] - 1] = misc
    return sentence


def _copy_analysis(sentence: Sentence, words: list[Any]) -> None:
    # A line break or a tab cannot stand in a column.
    sentence.forms = [" ".join(form.split()) for form in sentence.forms]
    sentence.lemmas = [" ".join((word.lemma or "_").split()) for word in words]
    sentence.upos = [word.upos or "_" for word in words]
    sentence.xpos = [word.xpos or "_" for word in words]
    sentence.feats = [format_pairs(parse_pairs(word.feats or "_")) for word in words]
    sentence.heads = [word.head for word in words]
    sentence.deprels = [word.deprel or "_" for word in words]
