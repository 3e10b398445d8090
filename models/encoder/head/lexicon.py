"""The lexical view of a text: its tokens by TF-IDF, and which of the labels' names it mentions."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Floats, Ints, Tokens
from taxotui.models.encoder.head.terms import Terms, runs

LEXICAL_TOKENS = 1024
"""How far into a text lexical evidence is sought."""

_MOST_WEIGHTS = 16_000_000


class Features(NamedTuple):
    """One row for each text."""

    vectors: Floats
    words: csr_array
    mentions: csr_array

    def rows(self, which: slice | Ints) -> "Features":
        return Features(self.vectors[which], self.words[which], self.mentions[which])


class Lexicon(NamedTuple):
    words: Terms
    rarity: Floats
    """The inverse document frequency of each word."""
    mentions: Terms
    mention_count: int

    @staticmethod
    def of(tokens: Tokens, mentions: Terms, mention_count: int, answers: int) -> "Lexicon":
        """With the commonest tokens of the texts, as many as a table of weights has room for."""
        keys = np.unique(next(runs(tokens, 1))[1])
        counts = Terms(keys, np.arange(len(keys)), 1).counts(tokens, len(keys))
        texts_with = np.bincount(counts.indices, minlength=len(keys))
        kept = np.sort(np.argsort(-texts_with, kind="stable")[: _MOST_WEIGHTS // answers])
        rarity = 1 + np.log((1 + len(tokens)) / (1 + texts_with[kept]))
        words = Terms(keys[kept], np.arange(len(kept)), 1)
        return Lexicon(words, rarity.astype(np.float32), mentions, mention_count)

    @staticmethod
    def empty() -> "Lexicon":
        return Lexicon.of([], Terms.of({}, 1), 0, 1)

    def features(self, vectors: Floats, tokens: Tokens) -> Features:
        words = self.words.counts(tokens, len(self.rarity))
        words.data = (1 + np.log(words.data)) * self.rarity[words.indices]
        words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1)), np.diff(words.indptr))
        return Features(vectors, words, self.mentions.counts(tokens, self.mention_count).sign())
