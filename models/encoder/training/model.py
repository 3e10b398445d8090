"""A trained classifier as training leaves it. Its answers are the reference for every export."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats, blocks
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.head.choosing import chosen_ids
from taxotui.models.encoder.head.head import Head
from taxotui.models.encoder.head.lexicon import LEXICAL_TOKENS
from taxotui.models.encoder.watch import Watch
from taxotui.models.metrics.classification import on_paths


def lexical_reader(encoder: Encoder) -> TextReader:
    return encoder.reader(max(LEXICAL_TOKENS, encoder.max_tokens))


class Model(NamedTuple):
    encoder: Encoder
    labels: Labels
    head: Head
    concept_weights: Floats | None = None
    """For the paper's rule, which judges every concept by itself. The last row is the bias."""

    def probabilities(self, texts: Sequence[str], embedder: Embedder, watch: Watch) -> Iterator[Floats]:
        """In blocks of texts by answers."""
        vectors, reader = embedder.raw(texts, watch), lexical_reader(self.encoder)
        for rows in blocks(len(texts), len(self.labels.answers)):
            yield self.head.probabilities(vectors[rows], reader(texts[rows]))

    def answers(self, texts: Sequence[str], embedder: Embedder, watch: Watch) -> list[list[str]]:
        return [
            ids
            for block in self.probabilities(texts, embedder, watch)
            for ids in chosen_ids(block, self.head.runner_up, self.labels)
        ]

    def said(self, texts: Sequence[str], embedder: Embedder, watch: Watch) -> list[set[str]]:
        """Every concept that each text is said to carry."""
        if self.concept_weights is None:
            return on_paths(self.answers(texts, embedder, watch), self.labels.lineages)
        return above_threshold(embedder.raw(texts, watch), self.concept_weights, self.labels)


def above_threshold(vectors: Floats, concept_weights: Floats, labels: Labels) -> list[set[str]]:
    """The concepts whose sigmoid exceeds 0.5. They need not form a path."""
    ids = list(labels.concepts)
    return [
        {ids[column] for column in np.flatnonzero(row)}
        for rows in blocks(len(vectors), len(ids))
        for row in vectors[rows] @ concept_weights[:-1] + concept_weights[-1] > 0
    ]
