"""The public corpora as a taxonomy and examples."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from taxotui.models.encoder.data.examples import Example, Split
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy

LEVELS = {"clinc150": ["domain", "intent"], "wos": ["domain", "area"], "amazon": ["Cat1", "Cat2", "Cat3"]}
_SPLITS: dict[str, Split] = {"train": "train", "val": "validation", "test": "test"}


class Corpus(NamedTuple):
    name: str
    taxonomy: Taxonomy
    examples: list[Example]


def read_corpus(data: Path, name: str) -> Corpus:
    with (data / "corpora" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    paths = [[row[level] for level in LEVELS[name] if row[level]] for row in rows]
    examples = [
        Example(row["text"], ("|".join(path),), _SPLITS[row["split"]], row.get("productId"))
        for row, path in zip(rows, paths, strict=True)
    ]
    return Corpus(name, _taxonomy(paths), examples)


def _taxonomy(paths: Iterable[Sequence[str]]) -> Taxonomy:
    concepts: dict[str, Concept] = {}
    for path in paths:
        for depth, label in enumerate(path):
            id, parent = "|".join(path[: depth + 1]), "|".join(path[:depth]) or ROOT
            concepts.setdefault(id, Concept(id, label).placed({parent: float(len(concepts))}))
    return Taxonomy.of(list(concepts.values()))
