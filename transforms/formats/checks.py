"""What must hold for a document whatever format it came from."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from schemas.document import Document, Mention
from schemas.errors import FormatError
from schemas.limits import MAX_DOCUMENT_WORDS, MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from schemas.undecoded import COREFERENCE

# Close to what any tokeniser finds: a word with its suffixes, a row of stops, or any other sign.
_TOKENS = re.compile(r"\w++(?:['’.,:/]\w++){0,8}+|\.++|-++|\S").finditer


def check_size(document: Document) -> None:
    """Refuses too many words, and does so in raw text before any is built."""
    text = "" if document.sentences else document.text or ""
    is_long = len(text) > MAX_DOCUMENT_WORDS and any(
        islice(_TOKENS(text), MAX_DOCUMENT_WORDS, None)
    )
    if is_long or document.word_count > MAX_DOCUMENT_WORDS:
        raise FormatError(f"the document is past the limit of {MAX_DOCUMENT_WORDS:,} words")


def check_document(document: Document, repairs: Counter[str]) -> None:
    """Refuses what is out of range, sorts the mentions and sets aside those given twice."""
    check_size(document)
    if COREFERENCE.decoder_of(document):  # Its reader has seen to the rest.
        return
    for sentence in document.sentences:
        _check_sentence(sentence)
    lengths = [len(sentence.forms) for sentence in document.sentences]
    seen = set()
    unique = []
    for mention in document.mentions:
        key = (mention.entity, mention.sentence, mention.words, mention.empty_nodes)
        last = mention.words[-1] if mention.words else mention.owner or 0
        if not (0 <= mention.sentence < len(lengths) and 0 <= last <= lengths[mention.sentence]):
            raise _out_of_range(document, mention, last)
        # Two unplaced zeros of unknown kind on one word may well be two different pronouns.
        identity = key if mention.words else (*key, mention.owner, mention.tag, mention.role)
        if identity in seen and (mention.words or mention.empty_nodes or mention.tag != "Pro"):
            document.repeats.append(mention)
            repairs["the same mention twice"] += 1
        else:
            seen.add(identity)
            unique.append(mention)
    document.mentions = unique
    document.sort_mentions()


def _out_of_range(document: Document, mention: Mention, word: int) -> FormatError:
    known = 0 <= mention.sentence < len(document.sentences)
    return FormatError(
        f"a mention of entity {mention.entity} is out of range: "
        f"sentence {mention.sentence + 1} has no word {word}",
        document.sentences[mention.sentence].line_of(word) if known else None,
    )


@lru_cache(maxsize=1 << 7)
def _heads_within(length: int) -> frozenset[int | None]:
    return frozenset([None, *range(length + 1)])


def _check_sentence(sentence: Sentence) -> None:
    length = len(sentence.forms)
    if not length:
        raise FormatError("a sentence has no words")
    if length > MAX_SENTENCE_WORDS:
        raise FormatError(
            f"a sentence of {length:,} words is past the limit of {MAX_SENTENCE_WORDS:,}",
            sentence.line_of(1),
        )
    if _heads_within(length).issuperset(sentence.heads):
        return
    for word, head in enumerate(sentence.heads, 1):
        if head is not None and not 0 <= head <= length:
            raise FormatError(
                f"head {head} is out of range: the sentence has {length} words",
                sentence.line_of(word),
            )
