"""How far to trust each piece of evidence, judged on texts that it has not learnt from."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from taxotui.models.encoder.arrays import Floats, softmax

_PULL_TO_DEFAULT = 5.0


def blend(opinions: Floats, targets: Floats, defaults: Floats) -> Floats:
    """The likeliest weights for a stack of tables of texts by answers. With few texts, near the defaults."""
    centred = opinions - opinions.mean(axis=2, keepdims=True)
    scale = np.sqrt(np.einsum("kij,kij->k", centred, centred) / targets.size).clip(0.02)
    scaled = centred / scale[:, None, None]
    flat, start = scaled.reshape(len(scaled), -1), (defaults * scale).astype(np.float64)

    def shares(weights: NDArray[np.float64]) -> Floats:
        return softmax((weights.astype(np.float32) @ flat).reshape(targets.shape))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        said, away = shares(weights), weights - start
        surprise = -float((targets * np.log(said + 1e-30)).sum(dtype=np.float64))
        return surprise + _PULL_TO_DEFAULT / 2 * away @ away, flat @ (
            said - targets
        ).ravel() + _PULL_TO_DEFAULT * away

    def curvature(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        weighted = scaled * shares(weights)
        means = weighted.sum(axis=2).astype(np.float64)
        spread = weighted.reshape(flat.shape) @ flat.T - means @ means.T
        return np.asarray(spread + _PULL_TO_DEFAULT * np.eye(len(flat)))

    best = minimize(
        loss, start, jac=True, hess=curvature, method="trust-exact", options={"gtol": 0.1, "maxiter": 30}
    )
    return np.asarray(best.x / scale, np.float32)


def sharpening(logits: Floats, targets: Floats) -> float:
    """The factor that makes the logits' softmax a calibrated confidence. It never reverses their order."""
    return max(float(blend(logits[None], targets, np.ones(1, np.float32))[0]), 1e-3)
