"""Trains the reader, the detector and the ranker together, and then chooses the thresholds."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from schemas.errors import ProdropError
from transforms.features.embeddings import Embedder
from transforms.ranker.adapters import adapted, new_adapters
from transforms.ranker.card import TRAINED_MODES, Card, Decoding, Recipe
from transforms.ranker.loading import Start
from transforms.ranker.problem import pose
from transforms.ranker.ranker import Ranker, one_thread, tensors
from transforms.ranker.training import tuning, variants
from transforms.ranker.training.building import new_network
from transforms.ranker.training.examples import Example
from transforms.ranker.training.fitting import Checkpoint, Epoch, fit, reseed
from transforms.ranker.training.lessons import Lesson, Lessons, embed
from transforms.ranker.training.losses import meaning_loss, passage_loss

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder

_STEPS_ON_GOLD = 100  # Until then the detector finds nothing worth linking.
# With a smaller dev split, a ranker that goes on from another keeps that one's thresholds.
_WORDS_TO_TUNE_ON = 5000


class Source(NamedTuple):
    """The examples of one output folder."""

    train: Iterable[Example]
    dev: Iterable[Example]
    language: str
    is_taught: bool = False


def train_ranker(
    sources: Sequence[Source],
    recipe: Recipe,
    embedder: Embedder,
    encoder: "Encoder | None" = None,
    start: Start | None = None,
    checkpoint: Checkpoint | None = None,
    report: Callable[[Epoch], None] = lambda epoch: None,
    device: str = "cpu",
) -> Ranker:
    """Reads each split once, and keeps no more than a passage of the train split in memory."""
    width = encoder.width if encoder else embedder.width
    spec = encoder.spec if encoder else None
    card = Card(recipe.preset, recipe.language, recipe.embeddings, width, spec)
    with one_thread(), closing(Lessons()) as training, closing(Lessons()) as dev:
        run = _Run(recipe, card, embedder, encoder, start, device, training, dev)
        run.read(sources)
        return run.train(checkpoint or Checkpoint("", lambda data: None), report)


@dataclass
class _Run:
    recipe: Recipe
    card: Card
    embedder: Embedder
    encoder: "Encoder | None"
    start: Start | None
    device: str
    training: Lessons
    dev: Lessons
    teacher_width: int = 0  # of the encoder's states that a reader without one learns to tell

    def read(self, sources: Sequence[Source]) -> None:
        for rank, source in enumerate(sources):
            self.training.extend(self._lessons(source.train, source), rank)
            if source.language == self.recipe.language:
                self.dev.extend(self._lessons(source.dev, source), rank)
        for name, lessons in {"train": self.training, "dev": self.dev}.items():
            if not lessons and not (name == "dev" and self.start):
                raise ProdropError(
                    f"the {name} split has no document with gold links; convert a corpus that has "
                    "coreference, without --resolve, and divide it with --splits"
                )

    def _lessons(self, examples: Iterable[Example], source: Source) -> Iterator[Lesson]:
        for example in examples:
            if source.language == self.recipe.language and not example.gold.has_morphology:
                self.card.needs_morphology = False
            if example.lower is not None and not self.card.vector_width:
                self.teacher_width = example.lower.shape[1]
            is_needed = not self.start or not self.encoder or self.recipe.frozen_epochs
            embedded = self._frozen(example) if is_needed else example.ngrams
            yield Lesson(example, embedded, source.language, source.is_taught)

    def _frozen(self, example: Example) -> np.ndarray:
        if not (self.start and self.encoder):
            return embed(example, self.embedder, self.encoder)
        with adapted(self.encoder.adaptable(), self.start.weights["adapters"].to(self.device)):
            return embed(example, self.embedder, self.encoder)

    def train(self, checkpoint: Checkpoint, report: Callable[[Epoch], None]) -> Ranker:
        reseed(self.recipe.seed, 0)
        adapters = new_adapters(self.encoder.adaptable()) if self.encoder else torch.zeros(0)
        weights = self.start.weights if self.start else None
        network = new_network(self.training, self.card, self.recipe, adapters, weights)
        width = network.members[0].reader.width
        pupil = nn.Linear(width, self.teacher_width) if self.teacher_width else nn.Identity()
        both = nn.ModuleDict({"ranker": network, "pupil": pupil}).to(self.device)
        tunes = not self.start or self.dev.counts["words"] >= _WORDS_TO_TUNE_ON
        best = fit(
            both,
            self.training,
            lambda *step: self._loss(both, *step),
            (lambda average, epoch: self._watch(average["ranker"], epoch)) if tunes else None,
            self.recipe,
            checkpoint,
            report,
        )["ranker"]
        best.half().float()  # Thresholds are chosen for the weights that the file will hold.
        self.card.surest = self.recipe.label_agreement
        if self.start and not tunes:
            self.card.decoding = self.start.card.decoding
            self.card.calibration = self.start.card.calibration
            self.card.surest = min(self.card.surest, self.start.card.surest)
        scores = {}
        for mode, ranked in self._ranked(best, TRAINED_MODES, self.recipe.epochs).items():
            if tunes:
                self.card.decoding[mode] = tuning.tune(ranked, mode, self.card)
                self.card.calibration[mode] = tuning.calibrate(
                    ranked, self.card.decoding[mode], self.card
                )
            scores[mode] = round(tuning.conll(ranked, self.card.decoding[mode], self.card), 2)
        self.card.trained_on = {
            "train": dict(self.training.counts),
            "dev": dict(self.dev.counts),
            "dev_conll": scores if self.dev else {},
            "options": asdict(self.recipe),
        } | ({"started_from": self.start.name} if self.start else {})
        return Ranker(best, self.card, self.embedder, device=self.device)

    def _embedded(self, network: Any, lesson: Lesson, epoch: int) -> Tensor:
        example = lesson.example
        if not self.encoder or epoch <= self.recipe.frozen_epochs:
            return torch.from_numpy(lesson.embedded).to(self.device)
        assert example.pieces and example.lower is not None
        with adapted(self.encoder.adaptable(), network.adapters):
            return self.encoder.vectors(example.pieces, example.lower, example.gold.word_count)

    def _loss(
        self, both: Any, lesson: Lesson, epoch: int, steps: int, chance: random.Random
    ) -> Tensor:
        example, rules = lesson.example, self.card.rules
        form = chance.choice(example.forms) if rules.by_entity else example.forms[0]
        codes, origins = tensors(self.device, form.words.codes, form.origins)
        embedded = self._embedded(both["ranker"], lesson, epoch).index_select(0, origins)
        card = replace(self.card, language=lesson.language)
        losses = []
        for member in both["ranker"].members:
            [mode] = chance.choices(list(rules.lessons), list(rules.lessons.values()))
            mode = mode if self.start or steps >= _STEPS_ON_GOLD else "links"
            states = member(codes, embedded)
            task = (form, example.labels_objects, mode, card, self.recipe.window, chance)
            losses.append(passage_loss(member, states, *task))
            if self.teacher_width and example.lower is not None:
                own = states[:, : member.reader.width]
                losses.append(meaning_loss(both["pupil"], own, example, form))
        return torch.stack(losses).sum()

    @torch.no_grad()
    def _ranked(self, network: Any, modes: Sequence[str], epoch: int) -> dict[str, list]:
        """Ranks the dev split, every other document without its layout."""
        ranker = Ranker(network, self.card, self.embedder, device=self.device)
        ranked: dict[str, list[tuning.Ranked]] = {mode: [] for mode in modes}
        for turn, lesson in enumerate(self.dev):
            gold, words, origins = lesson.example.forms[turn % 2]
            text = ranker.read(words, self._embedded(network, lesson, epoch).cpu().numpy()[origins])
            detection = ranker.detect(text)
            detection = detection if lesson.example.labels_objects else detection.without_objects()
            for mode in modes:
                if problem := pose(
                    variants.given_in(mode, gold), words, detection, mode, self.card
                ):
                    choices = ranker.rank(text, problem.cues, self.recipe.window)
                    ranked[mode].append(tuning.Ranked(gold, problem, choices))
        return ranked

    def _watch(self, network: Any, epoch: int) -> float:
        ranked = self._ranked(network, list(self.card.rules.lessons)[:2], epoch)
        return float(
            np.mean([tuning.conll(each, Decoding(), self.card) for each in ranked.values()])
        )
