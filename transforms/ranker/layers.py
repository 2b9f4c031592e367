"""The layers that read words, and the mention detector. All of it compiles to TorchScript."""

import torch
from torch import Tensor, nn

from transforms.features.codes import CODE_COUNT, RANKER_FEATURE_VERSION
from transforms.features.embeddings import NGRAM_BUCKETS
from transforms.ranker.detection import CHOICES, SLOTS

_NGRAM_WIDTH = 48


def rows_of(table: Tensor, indices: Tensor) -> Tensor:
    """Is `table[indices]`, whose gradient is slow and adds up in no fixed order."""
    return table.index_select(0, indices.flatten()).unflatten(0, indices.shape)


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
        self.table = nn.EmbeddingBag(NGRAM_BUCKETS[RANKER_FEATURE_VERSION], width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.01)

    def forward(self, buckets: Tensor) -> Tensor:
        return self.table(buckets.long())


class Standardised(nn.Module):
    """Evens out the dimensions of word vectors; an encoder has a few that dwarf the rest."""

    centre: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def forward(self, vectors: Tensor) -> Tensor:
        return ((vectors.float() - self.centre) / self.scale).clamp(-6, 6) / 2


def word_embedding(vector_width: int, width: int) -> nn.Module:
    """Maps what an Embedder of `vector_width` gives to vectors of `width`."""
    if vector_width:
        return nn.Sequential(Standardised(vector_width), nn.Linear(vector_width, width))
    return nn.Sequential(NGrams(_NGRAM_WIDTH), nn.Linear(_NGRAM_WIDTH, width))


class Reader(nn.Module):
    """Gives each word a state: its features and embedding, and an LSTM's view of its context."""

    def __init__(self, known: list[int], vector_width: int, dropout: float) -> None:
        super().__init__()
        width, context = (256, 128) if vector_width else (128, 96)
        self.features = Features(known, width, dropout / 3)
        self.embedding = word_embedding(vector_width, width)
        self.context = nn.LSTM(width, context, 2, dropout=dropout, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        # Hashed n-grams would soon learn the corpus by heart.
        self.word_dropout = 0.1 if vector_width else 0.4
        self.width = width + 2 * context

    def forward(self, codes: Tensor, embedded: Tensor) -> Tensor:
        spelling = self.embedding(embedded)
        if self.training:
            spelling = spelling * (torch.rand_like(spelling[:, :1]) >= self.word_dropout)
        own = self.dropout(self.features(codes) + spelling)
        context, _ = self.context(own.unsqueeze(1))
        return torch.cat([own, self.dropout(context.squeeze(1))], dim=1)


class Detector(nn.Module):
    """Scores what each word heads or owns, and where the span of a head ends."""

    allowed: Tensor

    def __init__(self, state_width: int, span_features: int, hidden: int = 128) -> None:
        super().__init__()
        self.state_width = state_width
        self.roles = nn.Linear(state_width, 2 * hidden + 3 * (hidden // 2))
        self.sizes = [hidden, hidden, 3 * (hidden // 2)]
        self.slots = nn.Linear(hidden, len(SLOTS) * CHOICES)
        allowed = [[choice <= len(tags) for choice in range(CHOICES)] for tags in SLOTS]
        self.register_buffer("allowed", torch.tensor(allowed))
        self.span = nn.Linear(span_features + 1, hidden // 2)
        self.edge = nn.Linear(hidden // 2, 3)

    def forward(self, states: Tensor, parents: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the log chances by word, slot and choice, and the states that `edges` takes."""
        own, as_parent, for_edges = self.roles(states[:, : self.state_width]).split(self.sizes, 1)
        scores = self.slots((own + rows_of(as_parent, parents)).relu())
        scores = scores.view(-1, self.allowed.size(0), self.allowed.size(1))
        return scores.masked_fill(~self.allowed, -1e4).log_softmax(2), for_edges.contiguous()

    @torch.jit.export
    def edges(
        self, states: Tensor, heads: Tensor, edges: Tensor, features: Tensor, side: int
    ) -> Tensor:
        """Gives the log chance of each candidate edge of each head."""
        as_head, as_edge, as_beyond = states.chunk(3, dim=1)
        beyond = (edges + max(side, -1)).clamp(0, states.size(0) - 1)
        sided = nn.functional.pad(features.float(), (0, 1), value=float(side + 1))
        hidden = self.span(sided) + rows_of(as_head, heads).unsqueeze(1)
        hidden = hidden + rows_of(as_edge, edges) + rows_of(as_beyond, beyond)
        scores = self.edge(hidden.relu())[:, :, min(side + 2, 2)]
        return scores.masked_fill(edges == 0, -1e4).log_softmax(1)
