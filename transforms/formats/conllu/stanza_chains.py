"""stanza's notation in MISC: `coref_chains=unit-id0,start-repr-id1` on each word of a mention."""

import re
from dataclasses import replace

from schemas.errors import FormatError, excerpt
from schemas.sentence import Sentence

ITEM = "coref_chains="

_CHAIN = re.compile(r"(start|middle|end|unit)-(?:repr-)?id(\d{1,9})").fullmatch
# A mention ends on a word before the next one of its chain starts there.
_BRACKETS = {"end": "{})", "start": "({}", "unit": "({})", "middle": ""}


def has_chains(sentence: Sentence) -> bool:
    return ITEM in "".join([*sentence.misc, *(node.misc for node in sentence.empty_nodes)])


def with_brackets(sentence: Sentence) -> Sentence:
    """Gives a copy whose MISC says the same with `Entity=`, and nothing else."""
    line = sentence.line_of(1)
    nodes = [node._replace(misc=_brackets(node.misc, line)) for node in sentence.empty_nodes]
    return replace(
        sentence, misc=list(map(_brackets, sentence.misc, sentence.lines)), empty_nodes=nodes
    )


def without_chains(sentence: Sentence) -> Sentence:
    nodes = [node._replace(misc=_others(node.misc)) for node in sentence.empty_nodes]
    return replace(sentence, misc=list(map(_others, sentence.misc)), empty_nodes=nodes)


def _others(misc: str) -> str:
    return "|".join(item for item in misc.split("|") if not item.startswith(ITEM)) or "_"


def _brackets(misc: str, line: int | None) -> str:
    found: dict[str, str] = dict.fromkeys(_BRACKETS, "")
    for item in misc.split("|"):
        for text in item.removeprefix(ITEM).split(",") if item.startswith(ITEM) else ():
            if not (chain := _CHAIN(text)):
                raise FormatError(f"expected a chain such as start-id3, not {excerpt(text)}", line)
            found[chain[1]] += _BRACKETS[chain[1]].format(int(chain[2]) + 1)
    return "Entity=" + "".join(found.values())
