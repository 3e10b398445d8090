"""Finding words and phrases in token ids. `graph.py` takes the same steps in ONNX."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Ints, Tokens, flatten

# A rolling hash that stays within 64 bits. Runs of one or two tokens never collide.
BASE, MODULUS = 1_000_003, 2**43 - 57
LONGEST_PHRASE = 6


def no_entries(rows: int, columns: int) -> csr_array:
    return csr_array((np.zeros(0, np.float32), ([], [])), shape=(rows, columns))


def phrase_key(ids: Sequence[int]) -> int:
    """A longer phrase is known by its start."""
    key = 0
    for id in ids[:LONGEST_PHRASE]:
        key = (key * BASE + id + 1) % MODULUS
    return key


def runs(tokens: Tokens, longest: int) -> Iterator[tuple[Ints, Ints]]:
    """For each length, the text and the key of every run of that many tokens."""
    rows, ids = flatten(tokens)
    keys = ids + 1
    yield rows, keys
    for extra in range(1, longest):
        keys = (keys[:-1] * BASE + ids[extra:] + 1) % MODULUS
        within_text = rows[:-extra] == rows[extra:]
        yield rows[extra:][within_text], keys[within_text]


class Terms(NamedTuple):
    keys: Ints
    """Sorted."""
    columns: Ints
    """The term that each key spells. A term may have several spellings."""
    longest: int

    @staticmethod
    def of(columns_by_key: Mapping[int, int], longest: int) -> "Terms":
        keys = sorted(columns_by_key)
        return Terms(np.array(keys, np.int64), np.array([columns_by_key[k] for k in keys], np.int64), longest)

    def counts(self, tokens: Tokens, width: int) -> csr_array:
        """Texts by terms."""
        total = no_entries(len(tokens), width)
        for rows, keys in runs(tokens, self.longest) if len(self.keys) else ():
            at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            found = self.keys[at] == keys
            ones = np.ones(found.sum(), np.float32)
            total = total + csr_array((ones, (rows[found], self.columns[at[found]])), shape=total.shape)
        return total
