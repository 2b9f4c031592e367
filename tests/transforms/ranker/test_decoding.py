import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from transforms.ranker.card import Decoding
from transforms.ranker.decoding import best_choices, decode
from transforms.ranker.grammar import Rules
from transforms.ranker.network import _together

FREE = Rules({}, {}, {})


def choices(*rows):
    """Takes for each mention the chances of the earlier ones; the rest is that of none."""
    size = len(rows)
    chances = np.array([[*row, *[0] * (size - len(row)), 1 - sum(row)] for row in rows])
    places = np.arange(size)
    return best_choices(np.where(places < places[:, None], places, -1), chances)


def test_an_entitys_mentions_add_up_but_not_for_the_papers_ranker():
    chances = choices([], [0.9], [0, 0], [0.3, 0.3, 0.4])
    plain = ([0] * 4, [1] * 4, Decoding())
    assert decode(chances, *plain, by_entity=True, rules=FREE) == ([0, 0, 2, 0], [1, 0.9, 1, 0.6])
    assert decode(chances, *plain, by_entity=False, rules=FREE).entities == [0, 0, 2, 2]


def test_a_sure_mention_that_is_left_alone_joins_its_likeliest_entity():
    chances = choices([], [0.9], [0.3, 0], [0.3, 0, 0])
    links = decode(chances, [0] * 4, [1, 1, 1, 0.4], Decoding(join=0.2), by_entity=True, rules=FREE)
    assert links.entities == [0, 0, 0, 3]


def test_a_word_and_its_own_possessor_stay_apart():
    chances = choices([], [0.1], [0.3, 0.6])
    plain = ([0] * 3, [1] * 3, Decoding(join=0.2), True)
    assert decode(chances, *plain, rules=FREE).entities == [1, 1, 1]
    assert decode(chances, *plain, rules=Rules({}, {1: [2], 2: [1]}, {})).entities == [0, 1, 0]


def test_a_bond_overrules_the_network_and_a_rival_overrules_a_bond():
    chances = choices([], [0], [0.1, 0.8])
    plain = ([0] * 3, [1] * 3, Decoding(), True)
    assert decode(chances, *plain, Rules({2: 0}, {}, {})) == ([0, 1, 0], [1, 1, 0.7])
    assert decode(chances, *plain, Rules({2: 0}, {2: [0], 0: [2]}, {})).entities == [0, 1, 1]


def test_a_mention_does_not_take_the_place_to_which_its_later_rival_is_bound():
    chances, rules = choices([], [0.8], [0, 0]), Rules({2: 0}, {1: [2], 2: [1]}, {})
    assert decode(chances, [0] * 3, [1] * 3, Decoding(), True, rules).entities == [0, 1, 0]


def test_the_weakest_link_between_a_subject_and_its_object_is_undone():
    rules = Rules({}, {2: [3], 3: [2]}, {3: [2]})

    def entities(first_link, chains=(0, 0, 0, 0)):
        chances = choices([], [first_link], [0.9, 0], [0, 0.8, 0])
        return decode(chances, list(chains), [1] * 4, Decoding(), True, rules).entities

    assert entities(0.6) == [0, 1, 0, 1]
    assert entities(0.85) == entities(0.6, chains=(1, 1, 0, 0)) == [0, 0, 0, 3]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12), st.integers(0, 1000))
def test_given_chains_are_never_joined_or_divided(chains, seed):
    chance = np.random.default_rng(seed)
    rows = [chance.dirichlet([0.3] * (size + 1))[:-1] for size in range(len(chains))]
    links = decode(
        choices(*rows), chains, [1] * len(chains), Decoding(join=0.01), by_entity=True, rules=FREE
    )
    pairs = {(chain, entity) for chain, entity in zip(chains, links.entities, strict=True) if chain}
    assert len(pairs) == len({chain for chain, _ in pairs}) == len({entity for _, entity in pairs})


def test_the_chance_of_one_entity_follows_links_both_ways():
    chances = torch.tensor([[0, 0], [0.5, 0], [0.4, 0.2]])
    together = _together(chances, torch.tensor([[3, 3], [0, 3], [0, 1]]))
    assert np.allclose(together[:3, :3], [[1, 0.5, 0.5], [0.5, 1, 0.4], [0.5, 0.4, 1]])
