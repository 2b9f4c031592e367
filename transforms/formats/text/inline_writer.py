"""Writes any document in the inline notation, which reads back to the same words and chains."""

import re
from collections import Counter, defaultdict
from itertools import count

from schemas.document import Document, Mention
from schemas.limits import MAX_NESTING
from schemas.sentence import Sentence
from transforms.formats.losses import count_losses
from transforms.formats.text.inline_marks import (
    CUT,
    JOIN,
    NAME,
    PREDICTED,
    SENTENCE_KEYS,
    SETTING,
    word_ends,
)
from transforms.languages.language import Span

_KEEPS = ("spacing", "speakers", "tags of zeros", "prediction marks", "review marks")
_COUNTED_HERE = ("comments", "sentence ids", "mention heads", "anchor marks")
_IMPLIED_COMMENTS = (
    *("newdoc", "newpar", "global.Entity", "sent_id", "text ", "text=", "speaker"),
    *("ranker", "reviewed", *SENTENCE_KEYS),
)
_SIGNS = re.compile(r"[][{}\\]|^@")


def write(document: Document, losses: Counter[str]) -> str:
    if not document.sentences:
        return ""
    own: Counter[str] = Counter()
    count_losses(document, own, keeps=(*_KEEPS, *_COUNTED_HERE))
    lines = [] if document.part else _heading(document)
    names = _entity_names(document)
    stem = "_".join(document.id.split())
    for index, mentions in enumerate(document.mentions_by_sentence()):
        sentence = document.sentences[index]
        comments = [line.lstrip("# ") for line in sentence.comments]
        own["comments"] += sum(not line.startswith(_IMPLIED_COMMENTS) for line in comments)
        own["sentence ids"] += sentence.id not in (None, f"{stem}-{index + 1}")
        if not (index or document.part) or any(line.startswith("newpar") for line in comments):
            lines.append("")
        facts = ((key, sentence.comment(key)) for key in SENTENCE_KEYS)
        lines += (f"# {key} = {value}" for key, value in facts if value is not None)
        lines.append(_speaker(sentence) + _line(sentence, mentions, names, own))
    losses.update(+own)
    return "\n".join(lines) + ("\n" if document.continues else "\n\n")


def _heading(document: Document) -> list[str]:
    lines = [f"# document = {' '.join(document.id.splitlines())}"]
    if document.ranker:
        lines.append(f"# ranker = {' '.join(document.ranker.splitlines())}")
    if document.ranker or document.reviewed:
        lines.append(f"# reviewed = {'yes' if document.reviewed else 'no'}")
    return lines


def _entity_names(document: Document) -> dict[str, str]:
    """Keeps each name that the notation allows."""
    entities = document.chains
    free = (name for number in count(1) if (name := f"e{number}") not in entities)
    return {entity: entity if re.fullmatch(NAME, entity) else next(free) for entity in entities}


def _speaker(sentence: Sentence) -> str:
    if not (name := sentence.speaker):
        return ""
    if re.fullmatch(r"\w+", name):
        return f"@{name} "
    return '@"' + re.sub(r'["\\]', r"\\\g<0>", name) + '" '


def _spelled_out(sentence: Sentence, own: Counter[str]) -> tuple[str, list[Span]]:
    text, spans = "", []
    for token in sentence.tokens():
        words = sentence.forms[token.first - 1 : token.last]
        for place, word in enumerate(words, 1):
            form = " ".join(word.splitlines()).strip().replace("\0", "") or "_"
            own["line breaks and outer spaces of words"] += form != word
            spans.append((len(text), len(text) + len(form)))
            is_last = place == len(words)
            is_joined = "SpaceAfter=No" in token.misc if is_last else "".join(words) == token.form
            text += form if is_joined else f"{form} "
    return text.rstrip(), spans


def _line(
    sentence: Sentence, mentions: list[Mention], names: dict[str, str], own: Counter[str]
) -> str:
    text, spans = _spelled_out(sentence, own)
    marks: defaultdict[int, str] = defaultdict(str)  # what goes before each character
    ends, cut_by_rule = {end for _, end in spans}, word_ends(text)
    marks.update({end: CUT if end in ends else JOIN for end in ends ^ cut_by_rule})
    is_anchors = sentence.comment("anchors") is not None
    for mention in mentions:
        is_read_as_anchor = is_anchors and bool(mention.words)
        own["anchor marks"] += (mention.kind == "anchor") != is_read_as_anchor
        if mention.is_zero and mention.owner:
            _, end = spans[mention.owner - 1]
            marks[end] += f"{{{mention.tag or 'Pro'} {_label(mention, names)}}}"
        elif mention.is_zero:
            own["zeros with no owner"] += 1
    nested = _nested([mention for mention in mentions if mention.words], own)
    # The inner of two mentions closes first, and of two on the same words, the earlier.
    for mention in sorted(nested, key=lambda mention: -mention.words[0]):
        _, end = spans[mention.words[-1] - 1]
        marks[end] += f"]({_label(mention, names)})"
        own["mention heads"] += mention.head not in (None, (mention.words[-1], 0))
    for mention in nested:
        start, _ = spans[mention.words[0] - 1]
        marks[start] += "["
    for sign in _SIGNS.finditer(text):
        marks[sign.start()] += "\\"
    places = sorted(marks)
    runs = zip([0, *places], [*places, None], strict=True)
    line = "".join(
        text[start:end] + marks.get(-1 if end is None else end, "") for start, end in runs
    )
    return f"\\{line}" if SETTING(line) else line


def _nested(mentions: list[Mention], own: Counter[str]) -> list[Mention]:
    """Leaves out each mention that starts inside another and ends after it."""
    kept: list[Mention] = []
    open_ends: list[int] = []
    for mention in sorted(mentions, key=lambda mention: (mention.words[0], -mention.words[-1])):
        while open_ends and open_ends[-1] < mention.words[0]:
            open_ends.pop()
        if open_ends and open_ends[-1] < mention.words[-1]:
            own["crossing mentions"] += 1
        elif len(open_ends) >= MAX_NESTING:
            own["mentions nested past the limit"] += 1
        else:
            open_ends.append(mention.words[-1])
            kept.append(mention)
    return kept


def _label(mention: Mention, names: dict[str, str]) -> str:
    confidence = "" if mention.confidence is None else f"{mention.confidence:.3f}"
    mark = PREDICTED.get((mention.predicted, mention.link_predicted), "")
    return " ".join(filter(None, (names[mention.entity], mark, confidence)))
