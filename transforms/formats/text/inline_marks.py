"""The signs of the inline notation, which its reader and its writer share.

A backslash makes text of the sign after it. `\\|` cuts a word where the tokeniser would not, and
`\\+` undoes a cut that it would make.
"""

import re

from transforms.languages import tokenize

CUT, JOIN = "\\|", "\\+"
NAME = r"[\w.:-]+"  # of an entity
# Comments that say what the sentence below them is.
SENTENCE_KEYS = ("anchors", "describes")
SETTING = re.compile(
    r"#\s*(document|ranker|reviewed|anchors|describes)\s*(?:[=:]\s*(.*)|(?<=reviewed))", re.I
).fullmatch
# What follows an entity's name, by whether the mention and its link are a model's.
PREDICTED = {(True, True): "?", (False, True): "?link", (True, False): "?mention"}


def word_ends(text: str) -> set[int]:
    return {end for sentence in tokenize(text) for _, end in sentence}
