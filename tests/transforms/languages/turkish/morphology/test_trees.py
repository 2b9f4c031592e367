from itertools import combinations, product

import numpy as np
import pytest
from treebank import is_tree

from transforms.languages.turkish.morphology.trees import best_trees, to_head_first, to_head_last


def is_projective(heads):
    arcs = sorted(sorted(arc) for arc in enumerate(heads, 1))
    return not any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))


def test_decoding_finds_the_best_of_all_projective_trees():
    lengths = [1, 2, 3, 4, 5, 5, 5, 5]
    scores = np.random.default_rng(0).normal(size=(5, 5, len(lengths))).astype(np.float32)
    for index, found in enumerate(best_trees(scores, np.array(lengths)).tolist()):
        size = lengths[index]
        totals = {
            heads: sum(scores[w, head - 1 if head else w, index] for w, head in enumerate(heads))
            for heads in product(range(size + 1), repeat=size)
            if is_tree(heads) and is_projective(heads)
        }
        assert tuple(found[:size]) == max(totals, key=totals.get)


@pytest.mark.parametrize(
    ("relation", "head_first", "head_last"),
    [
        # elma ve armut aldı
        ("conj", "4:obj 3:cc 1:conj 0:root", "3:conj 3:cc 4:obj 0:root"),
        # genç Ali Can Kaya geldi
        ("flat", "2:amod 5:nsubj 2:flat 2:flat 0:root", "4:amod 3:flat 4:flat 5:nsubj 0:root"),
    ],
)
def test_heads_turn_both_ways(relation, head_first, head_last):
    arcs = [arc.split(":") for arc in head_first.split()]
    heads, deprels = [int(head) for head, _ in arcs], [deprel for _, deprel in arcs]
    for turn, expected in ((to_head_last, head_last), (to_head_first, head_first)):
        turn(heads, deprels, relation)
        assert " ".join(map("{}:{}".format, heads, deprels)) == expected
