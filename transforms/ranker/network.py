"""The rankers, and the module that holds them with the detectors. All compile to TorchScript.

A ranker encodes every mention, and then scores a block of mentions against their candidates. It
gives log chances by pass, mention and candidate; the last column is "no antecedent". Beside them
it gives log odds that each pair shares an entity, or -1e4 for a pair that it did not judge. Only
training uses these: they teach it from every pair, and not just from the winner.
"""

from typing import Any

import torch
from torch import Tensor, nn

from transforms.ranker.layers import Detector, Features, Reader, rows_of, word_embedding


def _log_chances(scores: Tensor, exists: Tensor, none: Tensor) -> Tensor:
    return torch.cat([scores.masked_fill(~exists, -1e4), none], dim=1).log_softmax(1)


def _together(chances: Tensor, places: Tensor) -> Tensor:
    """Gives the chance that two mentions end in one entity, if each picks its antecedent freely.

    `places` are the candidates' rows in the block. The row after the last stands for all that lie
    before the block, and is together with none.
    """
    size = chances.size(0)
    links = chances.new_zeros(size, size + 1).scatter_add_(1, places, chances)[:, :size]
    identity = torch.eye(size, device=chances.device)
    descends = torch.linalg.solve_triangular(identity - links, identity, upper=False)
    meets = torch.linalg.solve_triangular(descends * descends, links.new_ones(size, 1), upper=False)
    return nn.functional.pad((descends * meets.T) @ descends.T, (0, 1, 0, 1))


class EntityRanker(nn.Module):
    """Three passes: a linear shortlist, pairs of mentions, and the entities that they imply."""

    def __init__(
        self,
        state_width: int,
        known: list[int],
        pair_features: int,
        dropout: float,
        shortlist: int,
        width: int = 128,
    ) -> None:
        super().__init__()
        self.shortlist = shortlist
        self.features = Features(known, width, dropout / 3)
        self.words = nn.Linear(3 * state_width, width)
        self.mention = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.dropout = nn.Dropout(dropout)
        self.weights = nn.Linear(width, pair_features)
        self.affinity = nn.Linear(width, width // 2)
        self.as_anaphor = nn.Linear(width, 3 * width)
        self.as_antecedent = nn.Linear(width, width)
        self.pair = nn.Linear(pair_features, width)
        self.pair_score = nn.Linear(width, 1)
        self.entity = nn.Linear(width, width)
        self.as_member = nn.Linear(width, width)
        self.any_member = nn.Linear(pair_features, width)
        self.sizes = nn.Linear(4, width)
        self.entity_score = nn.Sequential(nn.Linear(width, 32), nn.ReLU(), nn.Linear(32, 1))
        self.none = nn.Linear(width, 3)
        self.alike = nn.Linear(width, 1)

    @torch.jit.export
    def extend(self, states: Tensor, embedded: Tensor) -> Tensor:
        """Adds to the reader's states what this ranker reads for itself."""
        return states

    @torch.jit.export
    def encode(self, codes: Tensor, states: Tensor, features: Tensor, places: Tensor) -> Tensor:
        first, _, head, governor = places.unbind(1)
        states = rows_of(states, torch.stack([first, head, governor], dim=1))
        return self.mention(self.features(features) + self.words(states.flatten(1)))

    def forward(
        self, mentions: Tensor, first: int, candidates: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        size, exists = candidates.size(0), candidates >= 0
        own = self.dropout(mentions[first : first + size])
        needed, slots = torch.unique(candidates.clamp(min=0), return_inverse=True)
        others = self.dropout(rows_of(mentions, needed))
        none = self.none(own)

        by_feature = pairs.transpose(1, 2)  # As they lie in memory, which is five times as quick.
        linear = torch.bmm(self.weights(own).unsqueeze(1), by_feature).squeeze(1)
        affinity = self.affinity(own) @ others[:, : self.affinity.out_features].T
        linear = linear + affinity.gather(1, slots) / 4
        rough = _log_chances(linear, exists, none[:, :1])
        best = rough[:, :-1].topk(min(self.shortlist, candidates.size(1)), dim=1)[1]
        kept = exists.gather(1, best)

        shift, gate, entity_shift = self.as_anaphor(own).unsqueeze(1).chunk(3, dim=2)
        chosen = by_feature.gather(2, best.unsqueeze(1).expand(-1, pairs.size(2), -1))
        hidden = self.pair(chosen.transpose(1, 2).contiguous())
        hidden = hidden + rows_of(self.as_antecedent(others), slots.gather(1, best))
        gate = 1 + gate.tanh()
        hidden = torch.addcmul(shift, hidden, gate).relu()
        scores = self.pair_score(hidden).squeeze(2) + linear.gather(1, best) / 2
        paired = _log_chances(scores, kept, none[:, 1:2])
        odds = [self.alike(hidden)]

        entities = self._entities(own, first, candidates, best, pairs, paired.detach())
        hidden = torch.addcmul(entity_shift, self.entity(hidden) + entities, gate).relu()
        scores = self.entity_score(hidden).squeeze(2) + scores / 2
        final = _log_chances(scores, kept, none[:, 2:])
        odds.append(self.alike(hidden))

        columns = nn.functional.pad(best, (0, 1), value=float(candidates.size(1)))
        blank = torch.full_like(rough, -1e4)
        passes = [rough, blank.scatter(1, columns, paired), blank.scatter(1, columns, final)]
        judged = [blank.scatter(1, best, o.squeeze(2).masked_fill(~kept, -1e4)) for o in odds]
        return torch.stack(passes), torch.stack(judged)

    def _entities(
        self,
        own: Tensor,
        first: int,
        candidates: Tensor,
        best: Tensor,
        pairs: Tensor,
        paired: Tensor,
    ) -> Tensor:
        """Describes each shortlisted candidate by all the mentions that are likely its entity."""
        size = candidates.size(0)
        places = (candidates - first).masked_fill(candidates < first, size)
        shortlisted = places.gather(1, best)
        chances = paired[:, :-1].clamp(min=-16).exp()
        together = _together(chances, shortlisted)
        members = rows_of(together, shortlisted)
        mates = members.gather(2, places.unsqueeze(1).expand(-1, best.size(1), -1))
        mates = mates.scatter(2, best.unsqueeze(2), 1.0)
        rivals = mates.gather(2, best.unsqueeze(1).expand(-1, best.size(1), -1))
        earlier = members[:, :, :size] * torch.ones_like(together[:size, :size]).tril(-1)[:, None]
        count = earlier.sum(2, keepdim=True)
        share = torch.bmm(rivals, chances.unsqueeze(2))
        numbers = [count.log1p(), mates.sum(2, keepdim=True).log(), share, share.log() / 4]
        return (
            self.any_member(torch.bmm(mates, pairs).clamp_(max=1))
            + (earlier @ self.as_member(own)) / count.clamp(min=1)
            + self.sizes(torch.cat(numbers, dim=2))
        )


class PaperRanker(nn.Module):
    """Pamay Arslan and Eryiğit (2023), section 5: three ReLU layers on a pair of mentions."""

    def __init__(
        self,
        known: list[int],
        vector_width: int,
        pair_features: int,
        dropout: float,
        features: bool,
        width: int = 64,
        longest: int = 10,
    ) -> None:
        super().__init__()
        self.uses_features, self.longest = features, longest
        self.embedding = word_embedding(vector_width, width)
        self.attention = nn.Linear(width, 1)
        self.dropout = nn.Dropout(dropout)
        # The first layer takes both mentions and their product; its parts are applied apart.
        self.first_layer = nn.Linear(3 * width, 3 * width)
        self.one_hot = Features(known, 3 * width, 0.0)
        self.product = nn.Linear(width, width)
        self.pair = nn.Linear(pair_features, width)
        self.layers = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1)
        )

    @torch.jit.export
    def extend(self, states: Tensor, embedded: Tensor) -> Tensor:
        return torch.cat([states, self.embedding(embedded)], dim=1)

    @torch.jit.export
    def encode(self, codes: Tensor, states: Tensor, features: Tensor, places: Tensor) -> Tensor:
        words = states[:, -self.attention.in_features :]
        first, last, head, _ = places.unbind(1)
        span = last.unsqueeze(1) - torch.arange(self.longest, device=last.device)
        inside = rows_of(words, span.clamp(min=0))
        weights = self.attention(inside).masked_fill((span < first[:, None])[:, :, None], -1e4)
        parts = [rows_of(words, first), rows_of(words, last), (inside * weights.softmax(1)).sum(1)]
        mentions = self.first_layer(self.dropout(torch.cat(parts, dim=1)))
        if self.uses_features:
            mentions = mentions + self.one_hot(torch.cat([features, codes[head]], dim=1))
        return mentions

    def forward(
        self, mentions: Tensor, first: int, candidates: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        anaphor, _, one = mentions[first : first + candidates.size(0)].unsqueeze(1).chunk(3, dim=2)
        _, antecedent, other = rows_of(mentions, candidates.clamp(min=0)).chunk(3, dim=2)
        hidden = anaphor + antecedent + self.product(one * other)
        if self.uses_features:
            hidden = hidden + self.pair(pairs)
        scores = self.layers(hidden).squeeze(2)
        passes = _log_chances(scores, candidates >= 0, torch.zeros_like(scores[:, :1])).unsqueeze(0)
        return passes, torch.full_like(passes, -1e4)


class Member(nn.Module):
    """One reader, whose states serve both the detector and the ranker."""

    def __init__(self, reader: Reader, detector: Detector, ranker: nn.Module) -> None:
        super().__init__()
        self.reader, self.detector = reader, detector
        self.ranker: Any = ranker

    def forward(self, codes: Tensor, embedded: Tensor) -> Tensor:
        return self.ranker.extend(self.reader(codes, embedded), embedded)


class Ensemble(nn.Module):
    """What a ranker file holds. Every method averages the members' chances."""

    def __init__(self, members: list[Member], adapters: Tensor) -> None:
        super().__init__()
        self.members: Any = nn.ModuleList(members)
        self.adapters = nn.Parameter(adapters)  # of the encoder; empty without one

    @torch.jit.export
    def read(self, codes: Tensor, embedded: Tensor) -> Tensor:
        """Gives the states, by word and member."""
        return torch.stack([member(codes, embedded) for member in self.members], dim=1)

    @torch.jit.export
    def detect(self, codes: Tensor, states: Tensor, parents: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Gives the chances by word, slot and choice, and the states that `edges` takes."""
        chances, for_edges = [], []
        for index, member in enumerate(self.members):
            scores, own = member.detector(states[:, index], parents)
            chances.append(scores.exp())
            for_edges.append(own)
        return torch.stack(chances).mean(0), for_edges

    @torch.jit.export
    def edges(
        self, states: list[Tensor], heads: Tensor, edges: Tensor, features: Tensor, side: int
    ) -> Tensor:
        chances = []
        for index, member in enumerate(self.members):
            chances.append(member.detector.edges(states[index], heads, edges, features, side).exp())
        return torch.stack(chances).mean(0)

    @torch.jit.export
    def encode(
        self, codes: Tensor, states: Tensor, features: Tensor, places: Tensor
    ) -> list[Tensor]:
        mentions = []
        for index, member in enumerate(self.members):
            mentions.append(member.ranker.encode(codes, states[:, index], features, places))
        return mentions

    def forward(
        self, mentions: list[Tensor], first: int, candidates: Tensor, pairs: Tensor
    ) -> Tensor:
        """Gives the chance of each candidate of a block's mentions, and lastly of none."""
        pairs = pairs.float()
        chances = []
        for index, member in enumerate(self.members):
            passes, _ = member.ranker(mentions[index], first, candidates, pairs)
            chances.append(passes[-1].clamp(min=-30).exp())
        return torch.stack(chances).mean(0)
