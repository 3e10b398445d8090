"""The trained part that is not the encoder: one linear map from a text's features to its answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Floats, Tokens, softmax, unit
from taxotui.models.encoder.head.evidence import Evidence
from taxotui.models.encoder.head.lexicon import Features, Lexicon
from taxotui.models.encoder.head.terms import Terms, no_entries


class Head(NamedTuple):
    lexicon: Lexicon
    by_vector: Floats
    by_word: NDArray[np.float16]
    """By far the largest table, hence half precision."""
    by_mention: csr_array
    bias: Floats
    cosine: bool = True
    """Whether a text's vector is first scaled to length 1."""
    runner_up: float = 1.0
    """A text also gets each answer that is more than this many times as likely as its best."""

    @staticmethod
    def of(
        lexicon: Lexicon, evidence: Sequence[Evidence], trust: Sequence[float], shape: tuple[int, int]
    ) -> "Head":
        """`shape` is the vectors' dimension and the number of answers."""
        sums = {
            "vectors": np.zeros(shape, np.float32),
            "words": np.zeros((len(lexicon.rarity), shape[1]), np.float32),
        }
        by_mention = no_entries(lexicon.mention_count, shape[1])
        bias = np.zeros(shape[1], np.float32)
        for piece, weight in zip(evidence, map(np.float32, trust), strict=True):
            bias += weight * piece.bias
            if isinstance(piece.weights, csr_array):
                by_mention = by_mention + weight * piece.weights
            elif piece.source and piece.weights is not None:
                sums[piece.source] += weight * piece.weights
        return Head(lexicon, sums["vectors"], sums["words"].astype(np.float16), by_mention, bias)

    def logits(self, features: Features) -> Floats:
        used = np.unique(features.words.indices)
        by_words = features.words[:, used] @ self.by_word[used].astype(np.float32)
        by_mentions = (features.mentions @ self.by_mention).toarray()
        logits: Floats = features.vectors @ self.by_vector + by_words + by_mentions + self.bias
        return logits

    def probabilities(self, vectors: Floats, tokens: Tokens) -> Floats:
        return softmax(self.logits(self.lexicon.features(unit(vectors) if self.cosine else vectors, tokens)))

    def save(self, file: Path) -> None:
        words, rarity, mentions, _ = self.lexicon
        sparse = self.by_mention
        with file.open("wb") as out:
            np.savez(
                out,
                words=np.array(words[:2]),
                mentions=np.array(mentions[:2]),
                sizes=[words.longest, mentions.longest, *sparse.shape],
                rarity=rarity,
                by_vector=self.by_vector,
                by_word=self.by_word,
                mention_weights=sparse.data,
                mention_answers=sparse.indices,
                mention_starts=sparse.indptr,
                bias=self.bias,
                cosine=self.cosine,
                runner_up=self.runner_up,
            )

    @staticmethod
    def read(file: Path) -> "Head":
        with np.load(file) as stored:
            longest_word, longest_mention, terms, answers = stored["sizes"].tolist()
            words = Terms(stored["words"][0], stored["words"][1], longest_word)
            mentions = Terms(stored["mentions"][0], stored["mentions"][1], longest_mention)
            sparse = (stored["mention_weights"], stored["mention_answers"], stored["mention_starts"])
            return Head(
                Lexicon(words, stored["rarity"], mentions, terms),
                stored["by_vector"],
                stored["by_word"],
                csr_array(sparse, shape=(terms, answers)),
                stored["bias"],
                bool(stored["cosine"]),
                float(stored["runner_up"]),
            )
