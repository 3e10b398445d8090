"""What every recipe is given, and what it hands back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.head.fitting import Choices, Fitting
from taxotui.models.encoder.head.wording import Embed
from taxotui.models.encoder.settings import Recipe, Settings
from taxotui.models.encoder.training.model import Model, lexical_reader
from taxotui.models.encoder.training.records import Point
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import Watch
from taxotui.models.metrics.classification import Scores

Probe = Callable[[Embed], Mapping[str, float]]
"""Measures the encoder as it is at a point on the curves, given a way to embed texts with it."""


class Outcome(NamedTuple):
    model: Model
    kept: Recipe
    validation: Scores | None
    provider: str
    steps: int = 0
    earlier_seconds: float = 0.0
    """Spent before an interruption."""
    quick_validation: Scores | None = None


@dataclass(frozen=True)
class Job:
    run: Run
    watch: Watch
    on_point: Callable[[Point], None] | None
    probe: Probe | None

    @property
    def settings(self) -> Settings:
        return self.run.plan.settings

    def embedder(self, encoder: Encoder) -> Embedder:
        return Embedder(encoder, device=self.settings.device, threads=self.settings.threads)

    def fitting(self, encoder: Encoder, before_tuning: Choices | None = None) -> Fitting:
        embed = partial(self.embedder(encoder).embed, watch=self.watch)
        train, validation, _ = self.run.dataset
        return Fitting(
            self.run.labels, train, validation, embed, lexical_reader(encoder), self.watch, before_tuning
        )

    def plot(self, step: int, seconds: float, values: Mapping[str, float], embed: Embed) -> None:
        """Points from beyond the checkpoint that a run resumed at are replaced."""
        point = Point(
            step=step, seconds=seconds, values={**values, **(self.probe(embed) if self.probe else {})}
        )
        self.run.save_curve([*(earlier for earlier in self.run.curve() if earlier.step < step), point])
        if self.on_point:
            self.on_point(point)
