"""The layers that read words, and the mention detector. All of it compiles to TorchScript."""

import torch
from torch import Tensor, nn

from transforms.features.codes import CODE_COUNT
from transforms.features.embeddings import NGRAM_BUCKETS
from transforms.ranker.detection import CHOICES, SLOTS

_NGRAM_WIDTH = 16


class Features(nn.Module):
    """Sums the embeddings of feature codes. A code that training never saw adds nothing."""

    rows: Tensor

    def __init__(self, known: list[int], width: int, dropout: float) -> None:
        super().__init__()
        rows = torch.zeros(CODE_COUNT, dtype=torch.int16)
        rows[known] = torch.arange(1, len(known) + 1, dtype=torch.int16)
        self.register_buffer("rows", rows)
        self.table = nn.EmbeddingBag(len(known) + 1, width, mode="sum", padding_idx=0)
        with torch.no_grad():
            self.table.weight *= 0.1
        self.dropout = dropout

    def forward(self, codes: Tensor) -> Tensor:
        rows = self.rows[codes].long()
        if self.training:
            rows = rows * (torch.rand(rows.shape, device=rows.device) >= self.dropout)
        return self.table(rows)


class NGrams(nn.Module):
    """Embeds a word as the sum of its hashed character n-grams."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(NGRAM_BUCKETS, width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.02)

    def forward(self, buckets: Tensor) -> Tensor:
        return self.table(buckets.long())


def word_embedding(vector_width: int, width: int) -> nn.Module:
    """Maps what an Embedder of `vector_width` gives to vectors of `width`."""
    if vector_width:
        return nn.Sequential(nn.LayerNorm(vector_width), nn.Linear(vector_width, width))
    return nn.Sequential(NGrams(_NGRAM_WIDTH), nn.Linear(_NGRAM_WIDTH, width))


class Reader(nn.Module):
    """Gives each word a state: its features and embedding, and an LSTM's view of its context."""

    def __init__(self, known: list[int], vector_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.features = Features(known, width, dropout / 3)
        self.embedding = word_embedding(vector_width, width)
        self.context = nn.LSTM(width, width // 2, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        # Hashed n-grams would soon learn a small corpus by heart.
        self.word_dropout = 0.2 if vector_width else 0.85
        self.width = 2 * width

    def forward(self, codes: Tensor, embedded: Tensor) -> Tensor:
        spelling = self.embedding(embedded)
        if self.training:
            spelling = spelling * (torch.rand_like(spelling[:, :1]) >= self.word_dropout)
        own = self.features(codes) + spelling
        context, _ = self.context(self.dropout(own).unsqueeze(1))
        return self.dropout(torch.cat([own, context.squeeze(1)], dim=1))


class Detector(nn.Module):
    """Scores what each word heads or owns, and where the span of a head ends."""

    allowed: Tensor

    def __init__(self, reader: Reader, span_features: int, hidden: int = 96) -> None:
        super().__init__()
        self.reader = reader
        self.slots = nn.Sequential(
            nn.Linear(2 * reader.width, hidden), nn.ReLU(), nn.Linear(hidden, len(SLOTS) * CHOICES)
        )
        allowed = [[choice <= len(tags) for choice in range(CHOICES)] for tags in SLOTS]
        self.register_buffer("allowed", torch.tensor(allowed))
        self.roles = nn.Linear(reader.width, 3 * (hidden // 2))
        self.span = nn.Linear(span_features + 1, hidden // 2)
        self.edge = nn.Linear(hidden // 2, 2)

    def forward(self, codes: Tensor, embedded: Tensor, parents: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the log chances by word, slot and choice, and the states that `edges` takes."""
        states = self.reader(codes, embedded)
        scores = self.slots(torch.cat([states, states[parents]], dim=1))
        scores = scores.view(-1, self.allowed.size(0), self.allowed.size(1))
        return scores.masked_fill(~self.allowed, -1e4).log_softmax(2), self.roles(states)

    @torch.jit.export
    def edges(
        self, states: Tensor, heads: Tensor, edges: Tensor, features: Tensor, side: int
    ) -> Tensor:
        """Gives the log chance of each candidate edge of each head."""
        as_head, as_edge, as_beyond = states.chunk(3, dim=1)
        beyond = (edges + side).clamp(0, states.size(0) - 1)
        sided = nn.functional.pad(features.float(), (0, 1), value=float(side > 0))
        hidden = self.span(sided) + as_head[heads].unsqueeze(1) + as_edge[edges] + as_beyond[beyond]
        scores = self.edge(hidden.relu())[:, :, int(side > 0)]
        return scores.masked_fill(edges == 0, -1e4).log_softmax(1)
