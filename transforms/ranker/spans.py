"""The spans that a head may have, described for the detector by how they fit the tree."""

import numpy as np

from transforms.features.codes import one_hot
from transforms.features.words import Words

REACH = 28  # words that a mention may extend to either side of its head, the head included
LEFT, RIGHT = -1, 1


def edge_candidates(words: Words, heads: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Gives the words at which each head's span may end on one side (0 for none), and features."""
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
    features = [
        *one_hot(np.broadcast_to(steps, edges.shape), 1, 2, 3, 4, 6, 9, 14),
        *one_hot(leaving, 2, 3, 4),
        *one_hot(entering, 1, 2),
        is_whole,
        is_whole & (np.cumsum(is_whole, axis=1) == 1),
        reach == 0,
        (reach >= 0) & (reach < steps),
        beyond == 0,
        words.parent[beyond] == edges,
        words.parent[beyond] == heads[:, None],
        words.node[edges] == words.node[heads, None],
        passed(~words.has("capital")) == 0,
        words.speech.voice[edges] != words.speech.voice[heads, None],
        *one_hot(passed(words.has("verb")), 1, 2),
        *one_hot(passed(words.has("comma")), 1, 2)[1:],
        *(passed(holds) > 0 for holds in (words.agreement > 0, words.has("subject"))),
        *one_hot(passed(words.has("genitive")), 1, 2)[1:],
        *one_hot(passed(words.has("noun")), 1, 2, 3),
    ]
    return edges, np.stack(features, axis=-1)
