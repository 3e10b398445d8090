"""A small neural network that scores candidates, and its training. “None of these” always scores 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.ranking.hierarchy import Flags

_CLIP = 6


class Lesson(NamedTuple):
    """A term whose parents are known."""

    features: Floats
    right: Flags
    """Which candidates are its parents. There may be none."""


class Schedule(NamedTuple):
    epochs: int
    rate: float
    pull: float
    """How hard each step draws the weights back to where they started."""
    batch: int = 32
    dropout: float = 0.0


@dataclass(frozen=True)
class Network:
    mean: Floats
    spread: Floats
    weights: Sequence[Floats]
    """A matrix and a bias for each layer, then the weights of a linear path beside them."""

    @staticmethod
    def untrained(sample: Floats, widths: Sequence[int], rng: np.random.Generator) -> "Network":
        sizes, weights = [sample.shape[1], *widths, 1], []
        for inputs, outputs in pairwise(sizes):
            weights += [rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
        weights.append(np.zeros(sizes[0]))
        spread = np.maximum(sample.std(axis=0), np.float32(0.1))
        return Network(sample.mean(axis=0), spread, [array.astype(np.float32) for array in weights])

    @staticmethod
    def read(file: Path) -> "Network":
        with np.load(file) as arrays:
            mean, spread, *weights = arrays.values()
        return Network(mean, spread, weights)

    def save(self, file: Path) -> None:
        np.savez(file, self.mean, self.spread, *self.weights)

    def scores(self, features: Floats) -> Floats:
        return self._forward(self._scaled(features))[1]

    def trained(
        self,
        lessons: Sequence[Lesson],
        schedule: Schedule,
        rng: np.random.Generator,
        watch: Watch = UNWATCHED,
    ) -> "Network":
        """By Adam, on the likelihood of choosing any right candidate."""
        network = replace(self, weights=[array.copy() for array in self.weights])
        speeds, sizes = ([np.zeros_like(array) for array in self.weights] for _ in range(2))
        batches = list(_batches(len(lessons), schedule, rng))
        for step, batch in enumerate(batches, 1):
            watch.report("Learning", step - 1, len(batches))
            gradients = network._gradients([lessons[number] for number in batch], schedule.dropout, rng)
            rate = schedule.rate * min(1, 2 * (1 - (step - 1) / len(batches)))
            moving = zip(network.weights, self.weights, gradients, speeds, sizes, strict=True)
            for array, start, gradient, speed, size in moving:
                speed += 0.1 * (gradient - speed)
                size += 0.01 * (gradient**2 - size)
                direction = speed / (1 - 0.9**step) / (np.sqrt(size / (1 - 0.99**step)) + 1e-6)
                array -= rate * (direction + schedule.pull * (array - start))
        return network

    def _scaled(self, features: Floats) -> Floats:
        scaled: Floats = features - self.mean
        scaled /= self.spread
        return scaled.clip(-_CLIP, _CLIP, out=scaled)

    def _forward(self, inputs: Floats) -> tuple[list[Floats], Floats]:
        *hidden, last, bias, linear = self.weights
        layers = [inputs]
        for matrix, offsets in zip(hidden[::2], hidden[1::2], strict=True):
            layers.append(np.maximum(layers[-1] @ matrix + offsets, 0))
        return layers, layers[-1] @ last[:, 0] + bias + inputs @ linear

    def _gradients(self, lessons: Sequence[Lesson], dropout: float, rng: np.random.Generator) -> list[Floats]:
        inputs = self._scaled(np.concatenate([lesson.features for lesson in lessons]))
        counts = [len(lesson.right) for lesson in lessons]
        if dropout:
            kept = rng.random((len(lessons), inputs.shape[1])) >= dropout
            inputs *= np.repeat(kept.astype(np.float32) / (1 - dropout), counts, axis=0)
        layers, scores = self._forward(inputs)
        starts = np.cumsum(counts) - counts
        odds = np.exp(scores.astype(np.float64).clip(-60, 60))
        right = odds * np.concatenate([lesson.right for lesson in lessons])
        expected = odds / np.repeat(1 + np.add.reduceat(odds, starts), counts)
        wanted = right / np.repeat(np.add.reduceat(right, starts) + 1e-300, counts)
        error = ((expected - wanted) / len(lessons)).astype(np.float32)[:, None]
        gradients = [inputs.T @ error[:, 0]]
        for number in reversed(range(len(layers))):
            gradients[:0] = [layers[number].T @ error, error.sum(axis=0)]
            if number:
                error = (error @ self.weights[2 * number].T) * (layers[number] > 0)
        return gradients


def _batches(count: int, schedule: Schedule, rng: np.random.Generator) -> Iterator[list[int]]:
    for _ in range(schedule.epochs):
        order = rng.permutation(count).tolist()
        yield from (order[start : start + schedule.batch] for start in range(0, count, schedule.batch))


def chances(scores: Floats) -> Floats:
    """Of each candidate being right. What is left of 1 is the chance that none is."""
    shares: Floats = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
    return shares
