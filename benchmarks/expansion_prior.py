"""Learns the ranker's prior, and writes it into the package. Run it whenever the features change.

python -m benchmarks.expansion_prior DATA
"""

import random

import numpy as np

from benchmarks.expansion_curriculum import curriculum, sources
from benchmarks.setup import arguments
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.head.fitting import one_thread
from taxotui.models.placement.ranker import PRIOR
from taxotui.models.placement.ranking.meaning import Meaning
from taxotui.models.placement.ranking.network import Network, Schedule

_WIDTHS = (64, 32)
_SCHEDULE = Schedule(epochs=3, rate=2e-3, pull=0.05, dropout=0.1)


def main() -> None:
    found, rng = sources(arguments(__doc__).parse_args().data), np.random.default_rng(0)
    with one_thread():
        lessons = list(curriculum(found, Meaning(Embedder(load_encoder())), random.Random(0)))
        sample = np.concatenate([lesson.features for lesson in lessons[::20]])
        Network.untrained(sample, _WIDTHS, rng).trained(lessons, _SCHEDULE, rng).save(PRIOR)
    print(f"Wrote {PRIOR.name}, from {len(lessons):,} lessons")


if __name__ == "__main__":
    main()
