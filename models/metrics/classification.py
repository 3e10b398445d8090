"""How well predicted concepts match true ones. A text carries every concept on its labels' paths."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.sparse import csr_array

Lineages = Mapping[str, Sequence[str]]
"""For each concept, the ids from its root down to itself."""


class ConceptScore(BaseModel):
    id: str
    level: int
    support: int
    precision: float
    recall: float
    f1: float


class LevelScore(BaseModel):
    level: int
    """Roots are level 1."""
    concepts: int
    macro_f1: float
    micro_f1: float


class Confusion(BaseModel):
    truth: str
    predicted: str
    texts: list[int]


class Scores(BaseModel):
    texts: int
    macro_f1: float
    """The mean F1 of every concept, inner ones too, that some text truly carries."""
    micro_f1: float
    """F1 pooled over all concepts."""
    hierarchical_f1: float
    """The mean over texts of the F1 between the true and the predicted paths."""
    accuracy: float
    """The share of texts with exactly the right paths."""
    levels: list[LevelScore]
    concepts: list[ConceptScore]
    confusions: list[Confusion]
    """Most frequent first."""

    def headline(self) -> dict[str, float]:
        return self.model_dump(include={"macro_f1", "micro_f1", "hierarchical_f1", "accuracy"})


def on_paths(labels: Sequence[Collection[str]], lineages: Lineages) -> list[set[str]]:
    return [{step for id in ids for step in lineages[id]} for ids in labels]


def incidence(carried: Sequence[Collection[str]], concepts: Sequence[str]) -> csr_array:
    """Texts by concepts, with 1 where a text carries a concept."""
    columns = {id: column for column, id in enumerate(concepts)}
    found = np.array([columns[id] for ids in carried for id in ids], np.int64)
    starts = np.cumsum([0, *map(len, carried)])
    return csr_array((np.ones(len(found)), found, starts), shape=(len(carried), len(concepts)))


def f1(
    hits: NDArray[np.float64], true: NDArray[np.float64], said: NDArray[np.float64]
) -> NDArray[np.float64]:
    return 2 * hits / np.maximum(true + said, 1)


def macro_f1(
    hits: NDArray[np.float64], true: NDArray[np.float64], said: NDArray[np.float64]
) -> NDArray[np.float64]:
    """From counts by concept, which are the last axis."""
    mean: NDArray[np.float64] = f1(hits, true, said).sum(axis=-1) / np.maximum((true > 0).sum(axis=-1), 1)
    return mean


def score(
    truth: Sequence[Collection[str]],
    predicted: Sequence[Collection[str]],
    lineages: Lineages,
    indexes: Sequence[int] | None = None,
) -> Scores:
    """For at least one text. `predicted` holds every concept that was said, so see `on_paths`.

    `indexes` gives the numbers by which confusions name the texts.
    """
    carried = on_paths(truth, lineages)
    occurring = set[str]().union(*carried, *predicted)
    ids = [id for id in lineages if id in occurring]
    is_true, is_said = incidence(carried, ids), incidence(predicted, ids)
    tables = (is_true.multiply(is_said), is_true, is_said)
    hits, true, said = by_concept = np.array([table.sum(axis=0) for table in tables])
    by_text = f1(*(table.sum(axis=1) for table in tables))
    depths = np.array([len(lineages[id]) for id in ids])
    columns = zip(ids, depths, true, hits / said.clip(1), hits / true.clip(1), f1(*by_concept), strict=True)
    return Scores(
        texts=len(truth),
        macro_f1=float(macro_f1(*by_concept)),
        micro_f1=float(f1(*by_concept.sum(axis=1))),
        hierarchical_f1=float(by_text.mean()),
        accuracy=float((by_text == 1).mean()),
        levels=[_level(int(depth), by_concept[:, depths == depth]) for depth in np.unique(depths[true > 0])],
        concepts=[
            ConceptScore(id=id, level=int(depth), support=int(support), precision=p, recall=r, f1=f)
            for id, depth, support, p, r, f in columns
            if support
        ],
        confusions=_confusions(carried, predicted, lineages, indexes or range(len(truth))),
    )


def _level(level: int, counts: NDArray[np.float64]) -> LevelScore:
    return LevelScore(
        level=level,
        concepts=int((counts[1] > 0).sum()),
        macro_f1=float(macro_f1(*counts)),
        micro_f1=float(f1(*counts.sum(axis=1))),
    )


def _confusions(
    truth: Sequence[Collection[str]], said: Sequence[Collection[str]], lineages: Lineages, at: Sequence[int]
) -> list[Confusion]:
    def ends(ids: Collection[str]) -> set[str]:
        return set(ids) - {step for id in ids for step in lineages[id][:-1]}

    pairs = defaultdict(list)
    for index, wanted, given in zip(at, map(ends, truth), map(ends, said), strict=True):
        for pair in product(sorted(wanted - given), sorted(given - wanted)):
            pairs[pair].append(index)
    ranked = sorted(pairs.items(), key=lambda item: -len(item[1]))
    return [Confusion(truth=wanted, predicted=given, texts=texts) for (wanted, given), texts in ranked]
