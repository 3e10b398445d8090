"""Quick ways to fit one column of weights for each answer. Targets are texts by answers."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Floats, blocks, softmax, unit
from taxotui.models.encoder.watch import Watch

SHARPNESS = 20
"""Turns cosines into logits."""

_PULL_TO_START, _VECTOR_STEPS = 10.0, 15
_SHRINKAGE = 0.3
_RIDGE, _RIDGE_STEPS = 1.0, 8
_IMAGINED_TEXTS = 4


def log_prior(targets: csr_array) -> Floats:
    prior: Floats = np.log(targets.sum(axis=0) + 0.5, dtype=np.float32)
    return prior


def fitted_vectors(
    vectors: Floats, targets: csr_array, start: Floats, shared: csr_array, watch: Watch
) -> Floats:
    """Label vectors by logit-adjusted softmax regression, held near their start.

    Each concept gets a shift. `shared` says how much of it each answer takes, so siblings learn together.
    """
    prior, pull_of_labels = log_prior(targets), targets.T @ vectors
    # Steps scaled by each concept's number of texts converge several times sooner.
    pace = (1 / np.sqrt(_PULL_TO_START + 0.15 * (shared.power(2).T @ targets.sum(axis=0))))[:, None]

    def shifts(flat: NDArray[np.float64]) -> Floats:
        scaled: Floats = flat.reshape(len(pace), -1).astype(np.float32) * pace
        return scaled

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        watch.report("Fitting")
        shift = shifts(flat)
        weights = SHARPNESS * (start + shared @ shift)
        value = _PULL_TO_START / 2 * float((shift**2).sum()) - float((weights * pull_of_labels).sum())
        slope = -pull_of_labels
        for rows in blocks(len(vectors), len(start)):
            logits = vectors[rows] @ weights.T + prior
            shares = softmax(logits)
            value += float((logits.max(axis=1) - np.log(shares.max(axis=1))).sum(dtype=np.float64))
            slope = slope + shares.T @ vectors[rows]
        gradient = (SHARPNESS * (shared.T @ slope) + _PULL_TO_START * shift) * pace
        return value, gradient.ravel().astype(np.float64)

    origin = np.zeros(len(pace) * start.shape[1])
    best = minimize(
        loss, origin, jac=True, method="L-BFGS-B", options={"maxiter": _VECTOR_STEPS, "maxcor": 5}
    )
    fitted: Floats = start + shared @ shifts(best.x)
    return fitted


def whitened_means(vectors: Floats, targets: csr_array, start: Floats) -> tuple[Floats, Floats]:
    """Weights and bias for nearness to an answer's mean, discounting the ways in which its texts vary."""
    sizes, sums, centre = targets.sum(axis=0)[:, None], targets.T @ vectors, vectors.mean(axis=0)
    residuals = vectors - targets @ (sums / sizes.clip(1e-6))
    spread = residuals.T @ residuals / len(vectors)
    floor = max(_SHRINKAGE * float(spread.diagonal().mean()), 0.1 / len(spread))
    variances, axes = np.linalg.eigh((1 - _SHRINKAGE) * spread)
    whiten = axes / np.sqrt(variances + floor)
    # The label's own words count as one more text, so an answer without examples has a mean too.
    means = (sums + centre + (start - start.mean(axis=0)) / 2) / (sizes + 1)
    weights = whiten @ unit((means - centre) @ whiten).T
    return weights, -centre @ weights


def ridge(words: csr_array, targets: csr_array, watch: Watch) -> Floats:
    """By conjugate gradients in the dual, for many answers at once."""
    transposed = words.T.tocsr()
    weights = np.empty((words.shape[1], targets.shape[1]), np.float32)
    for answers in blocks(targets.shape[1], 8 * words.shape[0]):
        residual = targets[:, answers].toarray()
        solution, direction = np.zeros_like(residual), residual.copy()
        error = np.einsum("ij,ij->j", residual, residual)
        for _ in range(_RIDGE_STEPS):
            watch.report("Fitting")
            image = words @ (transposed @ direction) + _RIDGE * direction
            stride = error / (np.einsum("ij,ij->j", direction, image) + 1e-12)
            solution += stride * direction
            residual -= stride * image
            before, error = error, np.einsum("ij,ij->j", residual, residual)
            direction = residual + error / (before + 1e-12) * direction
        weights[:, answers] = transposed @ solution
    return weights


def mention_odds(mentions: csr_array, targets: csr_array, own_terms: csr_array) -> tuple[csr_array, Floats]:
    """Weights and bias by naive Bayes over each answer's own terms: only some names give a text away."""
    answers, terms = own_terms.nonzero()
    if not len(answers):
        return own_terms.T.tocsr(), np.zeros(targets.shape[1], np.float32)
    sizes, hits = targets.sum(axis=0)[answers], (targets.T @ mentions).tocsr()[answers, terms]
    usual = hits.sum() / max(sizes.sum(), 1)
    inside = ((hits + _IMAGINED_TEXTS * usual) / (sizes + _IMAGINED_TEXTS)).clip(0.01, 0.99)
    outside = ((mentions.sum(axis=0)[terms] - hits + 1) / targets.shape[0]).clip(max=0.99)
    # An answer's terms tend to occur together, so they do not count in full.
    share = 1 / np.sqrt(np.bincount(answers)[answers])
    absent = share * np.log((1 - inside) / (1 - outside))
    present = (share * np.log(inside / outside) - absent).astype(np.float32)
    weights = csr_array((present, (terms, answers)), shape=(mentions.shape[1], targets.shape[1]))
    return weights, np.bincount(answers, absent, targets.shape[1]).astype(np.float32)
