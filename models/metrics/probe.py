"""TPM and coherence at each point of a training curve."""

import numpy as np

from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.head.wording import Embed
from taxotui.models.encoder.training.job import Probe
from taxotui.models.metrics.structure import analyse
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR

_MOST_CONCEPTS = 5000
"""Beyond this, embedding every label at every point would take longer than training."""


def structure_probe(labels: Labels, *, paths: bool = False) -> Probe | None:
    concepts = [label for label in labels.concepts.values() if not label.deprecated]
    rows = {label.id: row for row, label in enumerate(concepts)}
    parents = np.array([rows.get(label.lineage[-2], -1) if label.lineage[1:] else -1 for label in concepts])
    depths = np.array([len(label.lineage) for label in concepts])
    texts = [PATH_SEPARATOR.join(label.path) if paths else label.name for label in concepts]

    def probe(embed: Embed) -> dict[str, float]:
        figures = analyse(parents, depths, embed(texts)).figures()
        return {name: value for name, value in figures.items() if value is not None}

    return probe if len(concepts) <= _MOST_CONCEPTS else None
