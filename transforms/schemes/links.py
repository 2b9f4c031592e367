"""Draws the dialog scheme's directed links: from each mention to its closest antecedent."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from schemas.document import Document, Mention


def with_links(
    document: Document, is_open: Callable[[Mention], bool] = lambda mention: True
) -> list[Mention]:
    """Gives copies of the mentions, each with an id, in which those that are open are linked.

    A split antecedent has a link to each of its parts, forwards if a part is yet to be mentioned.
    """
    taken = {mention.id for mention in document.mentions}
    fresh = (name for number in count(1) if (name := f"m{number}") not in taken)
    mentions = [replace(mention, id=mention.id or next(fresh)) for mention in document.mentions]
    closest = {mention.entity: str(mention.id) for mention in reversed(mentions)}
    for mention in mentions:
        if mention.kind != "anchor" and is_open(mention):
            ends = (closest[entity] for entity in mention.split_antecedents or [mention.entity])
            mention.antecedents = tuple(end for end in ends if end != mention.id)
        closest[mention.entity] = str(mention.id)
    return mentions
