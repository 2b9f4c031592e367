"""The mark by which a person vouches for a document's coreference, whoever first proposed it."""

import re
from itertools import chain

from schemas.document import Document

REVIEW_LINE = "# reviewed = yes"
# Any other value is a comment like the rest: a treebank may name a person or a date there.
is_review_line = re.compile(r"#\s*reviewed\s*([=:]\s*(yes|true|1|evet)\s*)?", re.I).fullmatch


def accept_review(document: Document) -> None:
    """Makes the mentions of a reviewed document given ones, so that training learns from them."""
    if document.reviewed:
        for mention in chain(document.mentions, document.repeats):
            mention.predicted = mention.link_predicted = False
            mention.confidence = None
