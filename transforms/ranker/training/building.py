"""Makes the networks, sized for a corpus's features or for a ranker's weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from transforms.features.codes import CODE_COUNT
from transforms.features.cues import Cues
from transforms.ranker.card import Card, Recipe
from transforms.ranker.detection import CHOICES, SLOTS
from transforms.ranker.layers import Detector, Reader, Standardised
from transforms.ranker.network import Ensemble, EntityRanker, Member, PaperRanker
from transforms.ranker.problem import Detection, blocks, pose
from transforms.ranker.spans import LEFT, edge_candidates
from transforms.ranker.training import variants
from transforms.ranker.training.lessons import Lessons, known_codes

_DROPOUT = 0.2
_SAMPLED_LESSONS = 100


def new_network(
    lessons: Lessons,
    card: Card,
    recipe: Recipe,
    adapters: Tensor,
    weights: dict[str, Tensor] | None,
) -> Ensemble:
    """With `weights`, it is the network that they came from."""
    words = lessons[0].example.forms[0].words
    span_features = edge_candidates(words, np.ones(1, np.int32), LEFT)[1].shape[2]
    pair_features = next(blocks(next(_sampled_cues(lessons, card)), 1, card)).pairs.shape[2]
    if weights:
        tables = [rows for name, rows in weights.items() if name.endswith(".rows")]
        of_words, of_mentions = (rows.nonzero()[:, 0].tolist() for rows in tables[:2])
    else:
        of_words = known_codes(lesson.example.forms[0].words.codes for lesson in lessons)
        of_mentions = _with_neighbours(known_codes(c.codes for c in _sampled_cues(lessons, card)))

    shortlist = 12 if card.vector_width else 8  # Beside an encoder, its cost does not matter.

    def member() -> Member:
        reader = Reader(of_words, card.vector_width, _DROPOUT)
        rankers = {
            "default": lambda: EntityRanker(
                reader.width, of_mentions, pair_features, _DROPOUT, shortlist
            ),
            "paper": lambda: PaperRanker(
                sorted({*of_words, *of_mentions}),
                card.vector_width,
                pair_features,
                _DROPOUT,
                recipe.features,
            ),
        }
        return Member(reader, Detector(reader.width, span_features), rankers[card.preset]())

    network = Ensemble([member() for _ in range(recipe.ensemble)], adapters)
    if weights:
        network.load_state_dict(weights)
    elif card.vector_width:
        _standardise(network, lessons)
    return network


def _sample(lessons: Lessons) -> range:
    return range(0, len(lessons), max(len(lessons) // _SAMPLED_LESSONS, 1))


def _sampled_cues(lessons: Lessons, card: Card) -> Iterator[Cues]:
    """Describes gold mentions as each mode would meet them, with any certainty."""
    chance = np.random.default_rng(0)
    for lesson in map(lessons.__getitem__, _sample(lessons)):
        gold, words, _ = lesson.example.forms[0]
        found = [
            replace(each, entity="", predicted=True, confidence=chance.random())
            for each in gold.mentions
            if each.words or each.owner
        ]
        detection = Detection(np.zeros((len(words.parent), len(SLOTS), CHOICES)), found)
        for mode, singletons in (
            ("links", True),
            ("all", True),
            ("extend", True),
            ("extend", False),
        ):
            given = variants.given_in(mode, gold, singletons)
            if problem := pose(
                given, words, detection, mode, replace(card, language=lesson.language)
            ):
                yield problem.cues


def _with_neighbours(known: list[int]) -> list[int]:
    """False mentions have values that gold ones lack, and a value's code follows that before it."""
    return sorted(
        {code + step for code in known for step in range(-2, 3)} & set(range(1, CODE_COUNT))
    )


def _standardise(network: nn.Module, lessons: Lessons) -> None:
    vectors = np.concatenate([lessons[at].embedded[1::5] for at in _sample(lessons)]).astype(
        np.float32
    )
    for layer in network.modules():
        if isinstance(layer, Standardised):
            layer.centre.copy_(torch.from_numpy(vectors.mean(axis=0)))
            layer.scale.copy_(torch.from_numpy(vectors.std(axis=0) + 1e-3))
