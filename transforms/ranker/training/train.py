"""Trains the detectors, then the rankers on what the detectors find, then the thresholds.

Each detector of an ensemble is kept from a share of the documents, and the rankers learn from what
it finds in those. They thus meet the mistakes that a detector makes on new text.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch import nn

from schemas.document import Document
from schemas.errors import ProdropError
from transforms.features.embeddings import Embedder
from transforms.ranker.card import TRAINED_MODES, Card, Decoding, Recipe
from transforms.ranker.layers import Detector, Reader
from transforms.ranker.network import Ensemble, EntityRanker, PaperRanker
from transforms.ranker.problem import pose
from transforms.ranker.ranker import Ranker, Text, one_thread, read_text
from transforms.ranker.training import examples, tuning, variants
from transforms.ranker.training.examples import DevCase, Spool
from transforms.ranker.training.fitting import Checkpoint, Epoch, Fitter, detector_loss, ranker_loss

_DROPOUT = 0.2
_DEV_FORMS = 2
_READER_WIDTH = 64
_RAREST_FEATURE = 3
_MOST_FEATURES = 30_000


@dataclass
class _Split:
    """A split's passages. A group is the forms of one passage, as places in a spool."""

    texts: Spool[tuple[Document, Text]] = field(default_factory=Spool)
    for_detector: Spool[examples.DetectorExample] = field(default_factory=Spool)
    groups: list[list[int]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def close(self) -> None:
        self.texts.close()
        self.for_detector.close()


def train_ranker(
    train: Iterable[Document],
    dev: Iterable[Document],
    recipe: Recipe,
    embedder: Embedder,
    checkpoint: Checkpoint | None = None,
    report: Callable[[Epoch], None] = lambda epoch: None,
    device: str = "cpu",
) -> Ranker:
    """Reads each split once, and keeps no more than a document of the train split in memory."""
    card = Card(recipe.preset, recipe.language, recipe.embeddings, embedder.width)
    checkpoint = checkpoint or Checkpoint("", lambda data: None)
    fitter = Fitter(recipe.seed, recipe.epochs, device, checkpoint, report)
    with one_thread(), closing(_Split()) as training, closing(_Split()) as held_out:
        run = _Run(recipe, card, embedder, fitter, training, held_out)
        run.read(train, training, "train")
        run.read(dev, held_out, "dev")
        return run.train()


@dataclass
class _Run:
    recipe: Recipe
    card: Card
    embedder: Embedder
    fitter: Fitter
    training: _Split
    held_out: _Split

    def read(self, documents: Iterable[Document], split: _Split, name: str) -> None:
        keyed = []
        for document in documents:
            links = len(document.mentions) - len(document.chains)
            if not links or any(each.link_predicted for each in document.mentions):
                split.counts["documents without gold links, left out"] += 1
                continue
            split.counts.update(
                documents=1,
                words=document.word_count,
                mentions=len(document.mentions),
                zeros=sum(each.is_zero for each in document.mentions),
                documents_with_morphology=document.has_morphology,
            )
            for passage in variants.passages(document) if name == "train" else [document]:
                forms = self._forms(passage)[: None if name == "train" else _DEV_FORMS]
                keyed.append((document.key, [self._add(form, split) for form in forms]))
        # How documents were packed into shards must not affect the result.
        split.groups = [group for _, group in sorted(keyed)]
        if not split.groups:
            raise ProdropError(
                f"the {name} split has no document with gold links; convert a corpus that has "
                "coreference, without --resolve, and divide it with --splits"
            )

    def _forms(self, gold: Document) -> list[Document]:
        if self.card.is_paper:
            return [gold]
        bare = variants.bare(gold, self.card.language)
        cut = [variants.excerpt(*each) for each in ((bare, 0.5), (gold, 0.35), (bare, 0.2))]
        return [gold, cut[0], bare, *cut[1:]]

    def _add(self, gold: Document, split: _Split) -> int:
        text = read_text(gold, self.embedder)
        split.for_detector.append(examples.detector_example(gold, text, self.card))
        return split.texts.append((gold, text))

    def train(self) -> Ranker:
        counts = self.training.counts
        self.card.needs_morphology = counts.pop("documents_with_morphology") == counts["documents"]
        del self.held_out.counts["documents_with_morphology"]
        known = _known(each.codes for each in self.training.for_detector)
        members = range(self.recipe.ensemble)
        detectors = [self._fit_detector(member, known) for member in members]
        dev = list(self._dev_cases(detectors))
        with closing(Spool[examples.RankerExample]()) as spool:
            groups = list(self._spool_cases(detectors, spool))
            rankers = [self._fit_ranker(member, known, spool, groups, dev) for member in members]
        ranker = self._ranker(detectors, rankers)
        scores = {}
        for mode in TRAINED_MODES:
            ranked = tuning.rank_cases(ranker, (case for case in dev if case.problem.mode == mode))
            self.card.decoding[mode], score = tuning.tune(ranked, mode, self.card)
            scores[mode] = round(score, 2)
        self.card.trained_on = {
            "train": dict(counts),
            "dev": dict(self.held_out.counts),
            "dev_conll": scores,
            "options": asdict(self.recipe),
        }
        return ranker

    def _ranker(self, detectors: list[Detector], rankers: list[nn.Module]) -> Ranker:
        module = Ensemble(detectors, rankers).eval()
        return Ranker(module, self.card, self.embedder, device=self.fitter.device)

    def _reader(self, known: list[int]) -> Reader:
        return Reader(known, self.embedder.width, _READER_WIDTH, _DROPOUT)

    def _fit_detector(self, member: int, known: list[int]) -> Detector:
        groups, folds, dev = self.training.groups, self.recipe.ensemble, self.held_out
        own = [group for at, group in enumerate(groups) if at % folds != member] or groups
        width = next(iter(self.training.for_detector[0].edges.values()))[1].shape[2]
        return self.fitter.fit(
            f"detector {member + 1}",
            lambda: Detector(self._reader(known), width),
            self.training.for_detector,
            own,
            detector_loss,
            lambda net: -float(np.mean([detector_loss(net, e).item() for e in dev.for_detector])),
        )

    def _cases(self, ranker: Ranker, gold: Document, text: Text, turn: int) -> list[DevCase]:
        detection = ranker.detect(text)
        # By turns, a document comes as different corpora would give it.
        given = {
            "links": variants.untagged(gold) if turn % 3 else gold,
            "all": gold,
            "extend": variants.given_in("extend", gold, singletons=turn % 3 > 0),
        }
        return [
            examples.ranker_case(gold, text, problem, self.card, self.recipe.window)
            for mode in TRAINED_MODES
            if (problem := pose(given[mode], text.words, detection, mode, self.card))
        ]

    def _dev_cases(self, detectors: list[Detector]) -> Iterator[DevCase]:
        ranker = self._ranker(detectors, [])
        for at, group in enumerate(self.held_out.groups):
            for turn, index in enumerate(group, at):
                yield from self._cases(ranker, *self.held_out.texts[index], turn)

    def _spool_cases(self, detectors: list[Detector], spool: Spool) -> Iterator[list[int]]:
        finders = [self._ranker([detector], []) for detector in detectors]
        for at, group in enumerate(self.training.groups):
            finder, places = finders[at % len(finders)], []
            for turn, index in enumerate(group, at):
                for case in self._cases(finder, *self.training.texts[index], turn):
                    if case.problem.mode == "links":
                        places += [spool.append(case.example)] * 2
                    elif not self.card.is_paper:
                        places += [spool.append(case.example)] * (1 + (case.problem.mode == "all"))
            if places:
                yield places

    def _fit_ranker(
        self,
        member: int,
        known: list[int],
        spool: Spool[examples.RankerExample],
        groups: list[list[int]],
        dev: list[DevCase],
    ) -> nn.Module:
        of_mentions = _known(spool[at].features for group in groups for at in sorted(set(group)))
        pair_features, width = spool[0].blocks[0].features, self.embedder.width
        # Each form of a dev document is watched in one of the modes that the ranker learns.
        modes = TRAINED_MODES[:1] if self.card.is_paper else TRAINED_MODES[:2]
        watched = [case for case in dev if case.problem.mode in modes]
        watched = [case for at, case in enumerate(watched) if len(modes) == 1 or at % 4 in (1, 2)]

        def build() -> nn.Module:
            if self.card.is_paper:
                both = sorted({*known, *of_mentions})
                return PaperRanker(both, width, pair_features, _DROPOUT, self.recipe.features)
            return EntityRanker(self._reader(known), of_mentions, pair_features, _DROPOUT)

        def evaluate(network: Any) -> float:
            ranked = tuning.rank_cases(self._ranker([], [network]), watched)
            return tuning.conll(ranked, Decoding(), self.card)

        return self.fitter.fit(f"ranker {member + 1}", build, spool, groups, ranker_loss, evaluate)


def _known(tables: Iterable[np.ndarray]) -> list[int]:
    """Gives the feature codes that are frequent enough to learn."""
    counts: Counter[int] = Counter()
    for table in tables:
        values, times = np.unique(table[table > 0], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    return sorted(code for code, n in counts.most_common(_MOST_FEATURES) if n >= _RAREST_FEATURE)


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"
