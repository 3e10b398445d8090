"""The array types that the package passes around, and the sums that several modules need."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Tokens = Sequence[Sequence[int]]
"""Token ids for each text, without padding."""

_BLOCK_CELLS = 1 << 22


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled


def softmax(scores: Floats) -> Floats:
    shares: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def flatten(rows: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """The row of every value, and the values."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    return np.repeat(np.arange(len(rows)), lengths), np.fromiter(chain.from_iterable(rows), np.int64)


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of a table's rows, each small enough to hold in memory whatever the width."""
    step = max(1, _BLOCK_CELLS // max(width, 1))
    return (slice(start, start + step) for start in range(0, rows, step))
