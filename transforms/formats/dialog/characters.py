"""Finds the characters that a labeller of the dialog scheme would mark; the inverse of `scheme`."""

from schemas.document import Mention
from transforms.formats.dialog.scheme import is_inflected_particle
from transforms.languages.language import Span
from transforms.wording.offsets import Offsets


def characters_of(offsets: Offsets, mention: Mention) -> Span | None:
    """Gives a phrase less its case, a marker's suffix, or the space before an object's predicate.

    A zero that has no letters of its own gets its whole word.
    """
    sentence, words = offsets.document.sentences[mention.sentence], offsets.words(mention.sentence)
    if mention.words:
        last = sentence.word(mention.words[-1])
        start, end = words[last.id - 1]
        if offsets.text[start:end] == last.form:  # The words of a token may share its characters.
            end = start + offsets.language.stem_length(last)
        return words[mention.words[0] - 1][0], end
    if not mention.owner:
        return None
    start, end = words[mention.owner - 1]
    if mention.tag == "Obj":
        return start - (offsets.text[start - 1 : start] == " "), start
    following = "".join(sentence.forms[mention.owner : mention.owner + 1])
    reach = words[mention.owner][1] if is_inflected_particle(following) else end
    first, last_letter = offsets.of(mention)
    return (first, last_letter) if start < first < last_letter <= reach else (start, end)
