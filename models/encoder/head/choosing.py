"""From probabilities to the labels that a text is given."""

from collections.abc import Sequence

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.metrics.classification import Scores, on_paths, score


def chosen(probabilities: Floats, runner_up: float) -> list[list[int]]:
    """For each text its best column, then those that come close enough."""
    picks: list[list[int]] = probabilities.argmax(axis=1)[:, None].tolist()
    if runner_up < 1:
        for row, shares in zip(picks, probabilities, strict=True):
            close = np.flatnonzero(shares > runner_up * shares[row[0]])
            row[:] = close[np.argsort(-shares[close], kind="stable")].tolist() or row
    return picks


def chosen_ids(probabilities: Floats, runner_up: float, labels: Labels) -> list[list[str]]:
    return [[labels.answers[column].id for column in row] for row in chosen(probabilities, runner_up)]


def scored(probabilities: Floats, runner_up: float, labels: Labels, truth: Sequence[Sequence[str]]) -> Scores:
    return score(
        truth, on_paths(chosen_ids(probabilities, runner_up, labels), labels.lineages), labels.lineages
    )
