"""Labels, definitions and genus phrases as vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats, unit
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.ranking.lexicon import Entry

# Unrelated on purpose: their mean is what an encoder gives any text at all.
_ANYTHING = (
    "river", "mortgage", "violin", "kidney", "parliament", "sandals", "algebra", "falcon", "regret",
    "bulldozer", "baptism", "copper", "lasagne", "referee", "spreadsheet", "orchid", "treaty", "comet",
    "dentist", "ballad", "warehouse", "drought", "chess", "antibiotic", "dialect", "sofa", "ferry",
    "burglary", "nephew", "voltage", "tourism", "inner city", "night shift", "garden tools",
)  # fmt: skip


class Query(NamedTuple):
    entry: Entry
    vectors: Floats
    """Of its label, its whole text and its genus."""


class Meaning:
    """Vectors are centred, so that unrelated texts have a cosine near 0 whatever the encoder."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = self.embedder.embed(_ANYTHING).mean(axis=0)
        return centre

    def vectors(self, texts: Sequence[str], watch: Watch = UNWATCHED) -> Floats:
        vectors = self.embedder.embed(texts, watch)
        vectors -= self._centre
        return unit(vectors)

    def concepts(self, entries: Sequence[Entry], watch: Watch) -> tuple[Floats, Floats]:
        """Of the labels and of the whole texts: one array twice, if there are no definitions."""
        labels = [entry.label for entry in entries]
        if not any(entry.definition for entry in entries):
            return (self.vectors(labels, watch),) * 2
        both = self.vectors([*labels, *(entry.text for entry in entries)], watch)
        return both[: len(entries)], both[len(entries) :]

    def queries(self, entries: Sequence[Entry], watch: Watch = UNWATCHED) -> list[Query]:
        texts = [text for e in entries for text in (e.label, e.text, " ".join(e.genus) or e.label)]
        vectors = self.vectors(texts, watch)
        return list(map(Query, entries, np.split(vectors, len(entries)))) if entries else []
