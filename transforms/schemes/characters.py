"""Finds the characters that a labeller of the dialog scheme would mark for a mention."""

from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import Sentence
from transforms.formats.dialog.scheme import is_inflected_particle
from transforms.languages import language_in
from transforms.languages.language import Span


def characters_of(document: Document, mention: Mention) -> Span | None:
    """Gives a phrase less its case, a marker's suffix, or the space before an object's predicate.

    A zero that has no letters of its own gets its whole word. A document without text has none.
    """
    sentence = document.sentences[mention.sentence]
    if not sentence.offsets or not (mention.words or mention.owner):
        return None
    if mention.words:
        first, last = mention.words[0], mention.words[-1]
        start, end = sentence.offsets[last - 1]
        if _is_spelt_out(sentence, last):
            end = start + language_in(document).stem_length(sentence.word(last))
        return sentence.offsets[first - 1][0], end
    assert mention.owner
    start, end = sentence.offsets[mention.owner - 1]
    if mention.tag == "Obj":
        return start - ((document.text or "")[start - 1 : start] == " "), start
    if mention.tag in MARKER_TAGS:
        return _suffix(document, sentence, mention.owner, mention.tag) or (start, end)
    return start, end


def _is_spelt_out(sentence: Sentence, word: int) -> bool:
    """The words of a multiword token may share its characters."""
    start, end = sentence.offsets[word - 1]
    return end - start == len(sentence.forms[word - 1])


def _suffix(document: Document, sentence: Sentence, word: int, tag: str) -> Span | None:
    if tag[0] == "A" and word < len(sentence) and is_inflected_particle(sentence.forms[word]):
        word += 1
    if not _is_spelt_out(sentence, word):
        return None
    form, lemma = sentence.forms[word - 1], sentence.lemmas[word - 1]
    find_suffix = language_in(document).markers.find_suffix
    first, last = find_suffix(form, lemma, tag) or (0, 0)
    start = sentence.offsets[word - 1][0]
    return (start + first, start + last) if 0 < first < last else None
