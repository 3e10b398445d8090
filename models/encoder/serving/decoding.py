"""From a graph's probabilities to paths in the taxonomy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.data.labels import Label, Labels, forwarded
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.head.choosing import chosen
from taxotui.models.metrics.classification import incidence

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy


class Choice(NamedTuple):
    label: Label
    confidence: float


class Prediction(NamedTuple):
    labels: tuple[Choice, ...]
    """Best first. There is exactly one, unless the model learnt from texts with several."""
    candidates: tuple[Choice, ...]
    """The likeliest answers, before any back-off."""
    backed_off: bool

    @property
    def best(self) -> Choice:
        return self.labels[0]


class Decoder:
    def __init__(
        self,
        trained: Labels,
        runner_up: float,
        taxonomy: "Taxonomy | None" = None,
        language: str | None = None,
    ) -> None:
        """With a later `taxonomy`, merged answers pool their probability, and paths are the new ones."""
        self.labels, self._runner_up, self._forwarding = trained, runner_up, None
        if taxonomy is not None:
            heirs = [forwarded(label, taxonomy) for label in trained.answers]
            answers = list(dict.fromkeys(filter(None, heirs)))
            if not answers:
                raise ModelError("None of the model's concepts is in this taxonomy. Train a model on it.")
            self.labels = Labels(Labels.of(taxonomy, language=language).concepts.values(), answers)
            self._forwarding = incidence([[id] if id else [] for id in heirs], answers).astype(np.float32)
        ids = list(self.labels.concepts)
        self._places = {id: place for place, id in enumerate(ids)}
        self._beneath = incidence([label.lineage for label in self.labels.answers], ids).T.tocsr()

    def __call__(self, probabilities: Floats, top: int, min_confidence: float) -> Iterator[Prediction]:
        if self._forwarding is not None:
            probabilities = probabilities @ self._forwarding
        answers = self.labels.answers
        ranked = _likeliest(probabilities, top)
        shares = np.take_along_axis(probabilities, ranked, axis=1).tolist()
        picks = chosen(probabilities, self._runner_up)
        for row, picked, columns, values in zip(probabilities, picks, ranked.tolist(), shares, strict=True):
            # A text's several labels share one probability between them.
            scale = len(picked)
            given = [Choice(answers[column], min(1.0, scale * row.item(column))) for column in picked]
            final = given
            if given[-1].confidence < min_confidence:
                final = self._backed_off(given, scale * row, min_confidence)
            candidates = [
                Choice(answers[c], min(1.0, scale * p)) for c, p in zip(columns, values, strict=True)
            ]
            yield Prediction(tuple(final), tuple(candidates), final[0].label is not given[0].label)

    def _backed_off(self, given: list[Choice], row: Floats, min_confidence: float) -> list[Choice]:
        """Each label climbs until its subtree is likely enough, or it is a root."""
        found: dict[str, Choice] = {}
        for choice in given:
            for id in reversed(choice.label.lineage):
                start, end = self._beneath.indptr[self._places[id] : self._places[id] + 2]
                confidence = min(1.0, float(row[self._beneath.indices[start:end]].sum()))
                if confidence >= min_confidence:
                    break
            found.setdefault(id, Choice(self.labels.concepts[id], confidence))
        implied = {step for choice in found.values() for step in choice.label.lineage[:-1]}
        return [choice for id, choice in found.items() if id not in implied]


def _likeliest(probabilities: Floats, top: int) -> np.typing.NDArray[np.intp]:
    top = max(1, min(top, probabilities.shape[1]))
    columns = np.sort(np.argpartition(-probabilities, top - 1, axis=1)[:, :top], axis=1)
    order = np.argsort(-np.take_along_axis(probabilities, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)
