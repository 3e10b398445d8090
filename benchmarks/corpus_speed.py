"""Texts a second of our predictor and of its peers, taken in turns on the same texts."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from benchmarks.setup import timed
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.encoder.training.run import Run
from taxotui.models.metrics.classification import on_paths, score

Contender = Callable[[list[str]], object]
_BINS = 10


def sentence_transformer(device: str, dtype: torch.dtype, max_tokens: int | None = None) -> Contender:
    model = SentenceTransformer(DEFAULT_ENCODER, device=device).to(dtype)
    model.max_seq_length = max_tokens or model.max_seq_length
    return model.encode


def classifying(predictor: Predictor) -> Contender:
    return lambda texts: list(predictor.predict(texts, top=3))


def rates(contenders: Mapping[str, Contender], texts: list[str], rounds: int) -> dict[str, float]:
    """The median over rounds, after a warm-up."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for contender in contenders.values():
        contender(texts[:32])
    for _ in range(rounds):
        for name, contender in contenders.items():
            seconds[name].append(timed(partial(contender, texts))[1])
    return {name: len(texts) / statistics.median(taken) for name, taken in seconds.items()}


def quality(run: Run, predictor: Predictor) -> str:
    """On the test split: macro-F1 against the trained model's, and the expected calibration error."""
    test, lineages, trained = run.dataset.test, run.labels.lineages, run.result().test
    assert trained
    best = [prediction.best for prediction in predictor.predict(test.texts)]
    found = score(test.concepts, on_paths([[choice.label.id] for choice in best], lineages), lineages)
    right = [choice.label.id in ids for choice, ids in zip(best, test.concepts, strict=True)]
    return (
        f"macro-F1 {found.macro_f1:.4f} in {predictor.precision} on {predictor.provider}, "
        f"{trained.macro_f1:.4f} as trained; "
        f"calibration error {_calibration_error([choice.confidence for choice in best], right):.3f}"
    )


def _calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    bins = (np.array(confidences) * _BINS).astype(int).clip(max=_BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(right))
