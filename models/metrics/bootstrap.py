"""Whether one classifier's lead over another on the same texts is more than luck of the draw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from taxotui.models.metrics.classification import macro_f1

_RESAMPLES, _AT_ONCE = 2000, 100


def paired_interval(
    truth: csr_array, first: csr_array, second: csr_array, units: Sequence[int], seed: int
) -> tuple[float, float]:
    """The 95% interval of the second's macro-F1 less the first's, from tables of texts by concepts.

    Texts with the same number in `units` are not independent, so they are drawn together.
    """
    _, unit_of_text = np.unique(units, return_inverse=True)
    count, random = int(unit_of_text.max()) + 1, np.random.default_rng(seed)
    differences = []
    for _ in range(_RESAMPLES // _AT_ONCE):
        draws = random.multinomial(count, np.full(count, 1 / count), _AT_ONCE)[:, unit_of_text]
        differences.append(weighted_macro_f1(truth, second, draws) - weighted_macro_f1(truth, first, draws))
    low, high = np.quantile(np.concatenate(differences), [0.025, 0.975])
    return float(low), float(high)


def weighted_macro_f1(truth: csr_array, said: csr_array, draws: NDArray[np.int64]) -> NDArray[np.float64]:
    """One figure for each row of `draws`, which says how often each text counts."""
    return macro_f1(*((table.T @ draws.T).T for table in (truth.multiply(said), truth, said)))
