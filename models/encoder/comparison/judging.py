"""Scores two coarsened versions on the labels that mean the same in both."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from taxotui.models.encoder.comparison.report import Shift
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.metrics.classification import f1, incidence


class Yardstick:
    """An inner concept counts only if it covers the same answers in both, so regrouping earns nothing."""

    def __init__(self, first: Labels, second: Labels) -> None:
        before, after = _beneath(first), _beneath(second)
        self._labels = second
        self._counted = {id: {id} for id in second.columns}
        for id, answers in after.items():
            if before.get(id) == answers:
                for answer in answers:
                    self._counted[answer].add(id)
        self._ids = sorted(set[str]().union(*self._counted.values()))

    def table(self, answers: Sequence[Sequence[str]]) -> csr_array:
        """Texts by the concepts that count."""
        return incidence([{step for id in ids for step in self._counted[id]} for ids in answers], self._ids)

    def shifts(self, truth: csr_array, first: csr_array, second: csr_array) -> list[Shift]:
        """For each concept that occurs, from the largest gain to the largest loss."""
        true = truth.sum(axis=0)
        before, after = (
            f1(truth.multiply(said).sum(axis=0), true, said.sum(axis=0)) for said in (first, second)
        )
        return [
            Shift(
                id=self._ids[column],
                path=self._labels.concepts[self._ids[column]].path,
                texts=int(true[column]),
                before=before[column],
                after=after[column],
            )
            for column in np.lexsort((-true, before - after))
            if true[column]
        ]


def _beneath(labels: Labels) -> dict[str, set[str]]:
    found = defaultdict(set)
    for label in labels.answers:
        for id in label.lineage:
            found[id].add(label.id)
    return found
