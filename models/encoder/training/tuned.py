"""Fine-tunes the encoder from where `quick` ends, and keeps `quick` unless validation prefers the result."""

import shutil
from itertools import compress
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from taxotui.models.encoder.arrays import Floats, Ints, softmax, unit
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.head.choosing import scored
from taxotui.models.encoder.head.evidence import label_vectors
from taxotui.models.encoder.head.fitting import Fitting
from taxotui.models.encoder.head.learners import SHARPNESS, log_prior
from taxotui.models.encoder.head.wording import meaning, whole_path
from taxotui.models.encoder.training.descent import Descent
from taxotui.models.encoder.training.devices import torch_device
from taxotui.models.encoder.training.job import Job, Outcome
from taxotui.models.encoder.training.model import Model, lexical_reader

_WARM_UP = 0.06
_LABEL_RATE = 1e-3
_MARGIN = 0.3
_EXCERPT_TOKENS, _TOKEN_DROPOUT = 62, 0.2
_TEXTS_PER_LABEL_TEXT = 6
_SHIFT_KEPT = 0.6


def excerpt(tokens: list[int], length: int, random: np.random.Generator) -> list[int]:
    """A text's start or a random stretch of it, less a few tokens: cheap, and new each time."""
    inner = tokens[1:-1]
    start = random.integers(max(len(inner) - length, 0) + 1) if random.random() < 0.5 else 0
    stretch = inner[start : start + length]
    kept = list(compress(stretch, random.random(len(stretch)) > _TOKEN_DROPOUT))
    return tokens[:1] + (kept or stretch) + tokens[1:][-1:]


class Tuning(Descent):
    def __init__(self, job: Job, base: Encoder, frozen: Fitting) -> None:
        super().__init__(job, base)
        self._tokens = lexical_reader(base)(job.run.dataset.train.texts)
        self._label_tokens = self.reader(
            [say(label) for say in (meaning, whole_path) for label in frozen.labels.answers]
        )
        size = len(self._tokens)
        self._targets, self._runner_up = frozen.targets[:size], frozen.choices.runner_up
        vectors = frozen.features.vectors[:size]
        start = label_vectors(frozen.labels, frozen.wording, vectors, self._targets, job.watch.silent())
        self._labels = torch.nn.Linear(base.dimension, len(start), bias=False, device=self.device)
        self._labels.load_state_dict({"weight": torch.from_numpy(start)})
        self._prior = torch.from_numpy(log_prior(self._targets)).to(self.device)
        self.network["labels"] = self._labels
        # Word vectors are half the weights, and few of them meet enough examples to learn from.
        next(part for part in self.encoder.modules() if isinstance(part, torch.nn.Embedding)).requires_grad_(
            False
        )
        layers = [weights for weights in self.encoder.parameters() if weights.requires_grad]
        self._starts = [(weights, weights.detach().cpu().clone()) for weights in layers]
        groups: list[dict[str, Any]] = [
            {"params": layers, "peak": self.learning_rate},
            {"params": [self._labels.weight], "peak": _LABEL_RATE},
        ]
        self.optimizer = torch.optim.AdamW(groups, fused=True)

    def loss(self, rows: Ints) -> torch.Tensor:
        """Some labels' own words join each batch, so that rare labels stay near their few texts."""
        random, answers = np.random.default_rng([self.job.settings.seed, self.step, 1]), len(self._prior)
        shown = random.integers(len(self._label_tokens), size=len(rows) // _TEXTS_PER_LABEL_TEXT)
        tokens = [
            excerpt(self._tokens[row], min(_EXCERPT_TOKENS, self.base.max_tokens - 2), random) for row in rows
        ]
        with self.autocast():
            vectors = self.encoder.encode(tokens + [self._label_tokens[row] for row in shown])
        own = np.arange(answers) == shown[:, None] % answers
        targets = torch.from_numpy(np.vstack([self._targets[rows].toarray(), own])).to(self.device)
        logits = SHARPNESS * (self._labels(functional.normalize(vectors)) - _MARGIN * targets)
        logits[: len(rows)] += self._prior
        return functional.cross_entropy(logits, targets)

    def update(self) -> None:
        share = min((self.progress + 1 / self.total_steps) / _WARM_UP, 1) * (1 - self.progress)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * share
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        super().update()

    def retreat(self) -> None:
        """Takes the weights part of the way back, which keeps more of what the encoder knew (WiSE-FT)."""
        with torch.no_grad():
            for weights, start in self._starts:
                weights.lerp_(start.to(self.device), 1 - _SHIFT_KEPT)

    def validation_values(self) -> dict[str, float]:
        """Of the encoder and label vectors alone: lexical evidence joins them at the end."""
        with self.autocast():
            vectors = unit(self.encoder.vectors(self.validation_tokens))
        logits: Floats = SHARPNESS * vectors @ self._labels.weight.detach().cpu().numpy().T
        run = self.job.run
        return scored(
            softmax(logits), self._runner_up, run.labels, run.dataset.validation.concepts
        ).headline()


def train(job: Job, encoder: Encoder) -> Outcome:
    device = torch_device(job.settings.device)
    frozen = job.fitting(encoder)
    tuning = Tuning(job, encoder, frozen)
    tuning.descend()
    tuning.retreat()
    trained = tuning.export()
    tuned = job.fitting(trained, frozen.choices)
    before, after = frozen.choices.scores, tuned.choices.scores
    improved = bool(before and after and after.macro_f1 > before.macro_f1)
    if not improved:
        shutil.rmtree(trained.folder)
    return Outcome(
        Model(trained if improved else encoder, job.run.labels, (tuned if improved else frozen).head()),
        "tuned" if improved else "quick",
        after if improved else before,
        device.type,
        tuning.step,
        tuning.earlier_seconds,
        before,
    )
