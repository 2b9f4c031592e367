"""Makes a UD sentence of words that have Oflazer's tags and METU's or ITU's relations.

METU hangs the main predicate on the final punctuation, lets other punctuation be a head, and
leaves some words unattached. UD wants one root and no cycle, so those heads move. Postpositions
and coordinations keep their direction. MISC keeps what was given: `Oflazer=` the analysis,
`MetuRel=` the relation and, on a word that moved, `MetuHead=` its head.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from schemas.errors import FormatError
from schemas.sentence import Sentence
from transforms.languages.turkish.tagsets import relation_to_ud, to_ud

# CoNLL files also give ROOT to the words that are merely unattached.
_ROOT_RANKS = {"SENTENCE": 2, "PREDICATE": 2, "ROOT": 1}


def build_sentence(
    forms: Sequence[str],
    lemmas: Sequence[str],
    analyses: Sequence[str],
    heads: Sequence[int | None],
    labels: Sequence[str],
    repairs: Counter[str],
    lines: Sequence[int] = (),
) -> Sentence:
    """Takes one item a word. `_` is no value, and a head of None or 0 is unattached."""
    sentence = Sentence.from_forms(forms)
    sentence.lemmas, sentence.lines = list(lemmas), lines
    for word, head in enumerate(heads, 1):
        if head is not None and not 0 <= head <= len(forms):
            reason = f"head {head} is out of range: the sentence has {len(forms)} words"
            raise FormatError(reason, sentence.line_of(word))
    tags = list(map(to_ud, analyses))
    upos = sentence.upos = [each.upos for each in tags]
    sentence.xpos = [each.xpos for each in tags]
    sentence.feats = [each.feats for each in tags]
    sentence.misc = list(map(_originals, analyses, labels))
    if any(head is not None for head in heads):
        tree = _repaired([head or 0 for head in heads], labels, upos, repairs)
        sentence.heads = list(tree)
        for index, (head, given) in enumerate(zip(tree, heads, strict=True)):
            relation = relation_to_ud(labels[index], upos[index], upos[head - 1] if head else None)
            sentence.deprels[index] = "dep" if relation == "_" else relation
            if head != given:
                item = f"MetuHead={'_' if given is None else given}"
                sentence.misc[index] = f"{item}|{sentence.misc[index]}".removesuffix("|_")
    return sentence


@lru_cache(maxsize=1 << 14)
def _originals(analysis: str, label: str) -> str:
    items = (("MetuRel", label), ("Oflazer", analysis))
    values = ((key, "_".join(value.replace("|", " ").split())) for key, value in items)
    return "|".join(f"{key}={value}" for key, value in values if value not in ("", "_")) or "_"


def _repaired(
    heads: list[int], labels: Sequence[str], upos: list[str], repairs: Counter[str]
) -> list[int]:
    _break_cycles(heads, repairs)
    given = heads.copy()
    for word in range(len(heads)):
        passed = [word]
        while (head := heads[passed[-1]]) and upos[head - 1] == "PUNCT":
            passed.append(head - 1)
        for each in passed:
            heads[each] = head
    tops = [word for word, head in enumerate(heads) if not head]
    *_, root = max(
        (upos[word] != "PUNCT", _ROOT_RANKS.get(labels[word].upper(), 0), word) for word in tops
    )
    for word in tops:
        heads[word] = 0 if word == root else root + 1
    for word, head in enumerate(heads):
        if head == given[word]:
            continue
        if word == root:
            repairs["root moved off the punctuation"] += 1
        elif given[word]:
            repairs["word moved off the punctuation that it hung on"] += 1
        elif upos[word] != "PUNCT":
            repairs["unattached word hung on the root"] += 1
    return heads


def _break_cycles(heads: list[int], repairs: Counter[str]) -> None:
    reached_from = [0] * (len(heads) + 1)
    for start in range(1, len(heads) + 1):
        word = last = start
        while word and not reached_from[word]:
            reached_from[word] = start
            last, word = word, heads[word - 1]
        if word and reached_from[word] == start:
            heads[last - 1] = 0
            repairs["cycle of heads broken"] += 1
