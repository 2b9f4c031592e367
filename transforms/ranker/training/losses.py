"""What one passage teaches: to find its mentions, to link them, and what its words mean."""

import random
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from schemas.document import Document, Mention
from transforms.features.profiles import codes
from transforms.ranker.card import Card
from transforms.ranker.detection import OBJECT_SLOT, detector_targets, slot_of
from transforms.ranker.problem import Problem, blocks, pose
from transforms.ranker.ranker import detection_of, tensors
from transforms.ranker.spans import edge_candidates
from transforms.ranker.training import variants
from transforms.ranker.training.examples import Example, Form

_PAIR_LOSS_WEIGHT = 0.15
_DETECTOR_WEIGHT = 0.7
_MEANING_WEIGHT = 2.0
# How much it says against a dropped object that a corpus which labels none has none here. It is
# little, and enough that a ranker which never saw one predicts none.
_SILENCE_WEIGHT = 0.03


def passage_loss(
    member: Any,
    states: Tensor,
    form: Form,
    labels_objects: bool,
    mode: str,
    card: Card,
    window: int,
    chance: random.Random,
) -> Tensor:
    """The ranker is given what the detector finds at this step, and so meets its mistakes."""
    gold, words, device = form.gold, form.words, states.device
    targets = detector_targets(gold, words, card.head_final)
    parents, choices = tensors(device, words.parent, targets.choices)
    scores, for_edges = member.detector(states, parents)
    right = scores.gather(2, choices.unsqueeze(2)).squeeze(2)
    if not labels_objects:
        either = (
            scores[:, OBJECT_SLOT, :2].logsumexp(1) + _SILENCE_WEIGHT * scores[:, OBJECT_SLOT, 0]
        )
        right[:, OBJECT_SLOT] = torch.where(
            choices[:, OBJECT_SLOT] > 0, right[:, OBJECT_SLOT], either
        )
    loss = -right.sum()
    edges = partial(member.detector.edges, for_edges)
    for side, (heads, steps) in targets.edges.items():
        *inputs, wanted = tensors(device, heads, *edge_candidates(words, heads, side), steps)
        loss = loss - edges(*inputs, side).gather(1, wanted[:, None]).sum()
    loss = loss * _DETECTOR_WEIGHT

    with torch.no_grad():
        detection = detection_of(words, scores.exp(), None if mode == "links" else edges, card)
    if not labels_objects or chance.random() < 0.3:
        gold, detection = variants.without_objects(gold), detection.without_objects()
    # By turns, a document comes as different corpora would give it.
    given = variants.given_in(mode, gold, singletons=chance.random() < 0.67)
    given = variants.untagged(given) if mode == "links" and chance.random() < 0.6 else given
    problem = pose(given, words, detection, mode, card)
    if problem is None:
        return loss
    return loss + _ranker_loss(member.ranker, states, form, gold, problem, card, window)


def gold_entities(gold: Document, mentions: list[Mention]) -> np.ndarray:
    """A found mention has the entity of the gold one with its head, even if their spans differ."""
    by_span = {(each.sentence, each.words): each.entity for each in gold.mentions if each.words}
    by_slot = {slot_of(gold, each): each.entity for each in gold.mentions}
    return codes(
        each.entity or by_span.get((each.sentence, each.words)) or by_slot.get(slot_of(gold, each))
        for each in mentions
    )


def _ranker_loss(
    ranker: Any,
    states: Tensor,
    form: Form,
    gold: Document,
    problem: Problem,
    card: Card,
    window: int,
) -> Tensor:
    """Each pass should put its chances on any right antecedent that reached it."""
    cues, device = problem.cues, states.device
    words, features, places = tensors(device, form.words.codes, cues.codes, cues.places)
    mentions = ranker.encode(words, states, features, places)
    entities = gold_entities(gold, problem.mentions)
    losses = []
    for first, context, candidates, pairs in blocks(cues, window, card):
        own = entities[first : first + len(candidates), None]
        is_right = (entities[candidates] == own) & (own > 0) & (candidates >= 0)
        is_right = np.hstack([is_right, ~is_right.any(axis=1, keepdims=True)])
        rows, compared, right = tensors(device, candidates, pairs, is_right)
        chances, odds = ranker(mentions, first, rows, compared.float())
        reached = right & (chances > -1e3)
        found = (chances.clamp(min=-60).exp() * reached).sum(2)[:, context:]
        mistakes = nn.functional.softplus(torch.where(right, -odds, odds)) * (odds > -1e3)
        losses.append(
            _PAIR_LOSS_WEIGHT * mistakes[:, context:].sum() - found[found > 0].log().sum()
        )
    return torch.stack(losses).sum()


def meaning_loss(pupil: nn.Module, states: Tensor, example: Example, form: Form) -> Tensor:
    """A reader without an encoder learns to tell the encoder's states from its own."""
    assert example.pieces and example.lower is not None
    lower, owners, origins = tensors(
        states.device, example.lower, example.pieces.owners, form.origins
    )
    size = example.gold.word_count + 1
    sums = states.new_zeros(size, lower.size(1)).index_add_(0, owners, lower.float())
    counts = owners.bincount(minlength=size)
    counts[0] = 0
    has_pieces = counts[origins] > 0
    meant = (sums / counts.clamp(min=1)[:, None])[origins][has_pieces]
    if len(meant) < 2:
        return states.new_zeros(())
    meant = (meant - meant.mean(0)) / (meant.std(0) + 1e-3)
    return _MEANING_WEIGHT * (pupil(states)[has_pieces] - meant).square().mean(1).sum()
