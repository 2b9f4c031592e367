"""The spans that a head may have, described for the detector by how they fit the tree."""

import numpy as np

from transforms.features.codes import ranges
from transforms.features.words import Words

REACH = 28  # words that a mention may extend to either side of its head, the head included
LEFT, RIGHT = -1, 1
OUTER = -2  # the left edge of a coordination, which shares its head with its last part


def edge_candidates(words: Words, heads: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Gives the words at which each head's span may end on one side (0 for none), and features."""
    side = max(side, LEFT)
    steps = np.arange(REACH, dtype=np.int32)
    edges = np.clip(heads[:, None] + side * steps, 0, len(words.parent) - 1)
    inside = (words.sentence[edges] == words.sentence[heads, None]) & (
        abs(edges - heads[:, None]) == steps
    )
    edges = edges * inside
    beyond = np.pad(edges[:, 1:], ((0, 0), (0, 1)))
    is_word = inside & ~words.has("punctuation")[edges]
    # How many steps from the head each word's parent stands; it may be on the other side.
    reach = np.where(words.parent[edges] > 0, (words.parent[edges] - heads[:, None]) * side, -1)
    within = steps[None, :] <= steps[:, None]  # by the span's edge, then the word
    lands = (reach[:, None, :] >= 0) & (reach[:, None, :] <= steps[:, None])
    leaving = (~lands & within & is_word[:, None, :]).sum(axis=2)
    entering = (lands & ~within & is_word[:, None, :]).sum(axis=2)

    def passed(holds: np.ndarray) -> np.ndarray:
        return np.cumsum(holds[edges] & (steps > 0), axis=1)

    is_whole = (leaving <= 1) & (entering == 0)
    commas, genitives = passed(words.has("comma")), passed(words.has("genitive"))
    features = {
        **ranges("steps", np.broadcast_to(steps, edges.shape), 1, 2, 3, 4, 6, 9, 14),
        **ranges("arcs that leave", leaving, 2, 3, 4),
        **ranges("arcs that enter", entering, 1, 2),
        "a whole subtree": is_whole,
        "the first whole subtree": is_whole & (np.cumsum(is_whole, axis=1) == 1),
        "hangs on the head": reach == 0,
        "hangs inside": (reach >= 0) & (reach < steps),
        "ends the sentence": beyond == 0,
        "the next hangs on the edge": words.parent[beyond] == edges,
        "the next hangs on the head": words.parent[beyond] == heads[:, None],
        "in the head's name": words.node[edges] == words.node[heads, None],
        "all capitalised": passed(~words.has("capital")) == 0,
        "in another voice": words.speech.voice[edges] != words.speech.voice[heads, None],
        **ranges("verbs", passed(words.has("verb")), 1, 2),
        "a comma": commas == 1,
        "commas": commas > 1,
        "agreement": passed(words.agreement > 0) > 0,
        "a subject": passed(words.has("subject")) > 0,
        "a genitive": genitives == 1,
        "genitives": genitives > 1,
        **ranges("nouns", passed(words.has("noun")), 1, 2, 3),
    }
    return edges, np.stack(list(features.values()), axis=-1)
