"""Separate opinions on where a text belongs. Each is linear in the features, so their blend is too."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Floats, unit
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.head import learners
from taxotui.models.encoder.head.lexicon import Features
from taxotui.models.encoder.head.wording import Wording
from taxotui.models.encoder.watch import Watch
from taxotui.models.metrics.classification import incidence

_SHARED_WITH_ANCESTORS = 0.7


class Evidence(NamedTuple):
    trust: float
    """Its weight in the blend, until validation texts say otherwise."""
    source: Literal["vectors", "words", "mentions"] | None
    weights: Floats | csr_array | None
    """Features by answers."""
    bias: Floats | float = 0.0

    def scores(self, features: Features) -> Floats:
        if self.source is None or self.weights is None:
            return np.tile(np.asarray(self.bias, np.float32), (len(features.vectors), 1))
        product = getattr(features, self.source) @ self.weights
        return np.asarray(
            (product.toarray() if isinstance(product, csr_array) else product) + self.bias, np.float32
        )


def targets_of(concepts: Sequence[Sequence[str]], labels: Labels) -> csr_array:
    """Texts by answers. A text's labels share a weight of 1."""
    return _shares(incidence(concepts, list(labels.columns)))


def zero_shot(wording: Wording) -> list[Evidence]:
    return [
        Evidence(12, "vectors", wording.meanings.T),
        Evidence(12, "vectors", wording.paths.T),
        Evidence(1.5, "mentions", wording.names.T.tocsr()),
        Evidence(1, "mentions", _shares(wording.words).T.tocsr()),
    ]


def label_vectors(
    labels: Labels, wording: Wording, vectors: Floats, targets: csr_array, watch: Watch
) -> Floats:
    ids = list(labels.concepts)
    above = incidence([label.lineage[:-1] for label in labels.answers], ids)
    shared = incidence([[id] for id in labels.columns], ids) + _SHARED_WITH_ANCESTORS * above
    start = unit(wording.meanings + wording.paths)
    return learners.fitted_vectors(vectors, targets, start, shared.astype(np.float32), watch)


def from_examples(
    labels: Labels, wording: Wording, features: Features, targets: csr_array, watch: Watch
) -> list[Evidence]:
    """The log prior comes last."""
    fitted = label_vectors(labels, wording, features.vectors, targets, watch)
    start = unit(wording.meanings + wording.paths)
    by_words = learners.ridge(features.words, targets, watch)
    profiles = unit(np.sqrt((targets.T @ features.words).toarray())).T
    name_present, name_absent = learners.mention_odds(features.mentions, targets, wording.names)
    word_present, word_absent = learners.mention_odds(features.mentions, targets, wording.words)
    rarity = np.log((2 + targets.shape[0]) / (1 + features.mentions.sum(axis=0)), dtype=np.float32)
    return [
        Evidence(0.45, "vectors", learners.SHARPNESS * fitted.T),
        Evidence(0.2, "vectors", *learners.whitened_means(features.vectors, targets, start)),
        Evidence(1, "vectors", wording.meanings.T),
        Evidence(1, "vectors", wording.paths.T),
        Evidence(1.5, "words", by_words),
        Evidence(0.2, "words", _pooled(by_words, labels, [a.lineage[-2:][0] for a in labels.answers])),
        Evidence(1, "words", _pooled(by_words, labels, [a.lineage[0] for a in labels.answers])),
        Evidence(12, "words", np.ascontiguousarray(profiles)),
        Evidence(0, "mentions", wording.names.T.tocsr()),
        Evidence(0.3, "mentions", name_present),
        Evidence(0.1, "mentions", word_present),
        Evidence(0.5, "mentions", _shares(wording.words * rarity).T.tocsr()),
        Evidence(0.3, "mentions", _shares(wording.parent_words * rarity).T.tocsr()),
        Evidence(0.3, None, None, name_absent),
        Evidence(0.1, None, None, word_absent),
        Evidence(0, None, None, 1 / np.sqrt(1 + targets.sum(axis=0))),
        Evidence(0.4, None, None, learners.log_prior(targets)),
    ]


def _shares(table: csr_array) -> csr_array:
    shares: csr_array = table.tocsr().astype(np.float32)
    shares.data /= np.repeat(shares.sum(axis=1).clip(1e-9), np.diff(shares.indptr))
    return shares


def _pooled(weights: Floats, labels: Labels, ancestors: Sequence[str]) -> Floats:
    """For each answer, the summed weights of all that lie under one of its ancestors."""
    places = {id: place for place, id in enumerate(dict.fromkeys(ancestors))}
    under = incidence(
        [[id for id in label.lineage if id in places] for label in labels.answers], list(places)
    )
    pooled: Floats = (weights @ under.astype(np.float32))[:, [places[id] for id in ancestors]]
    return pooled
