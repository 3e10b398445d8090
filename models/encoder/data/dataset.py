"""The examples of one run, by split, with their labels in one version."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from taxotui.models.encoder.data.examples import Example, Split
from taxotui.models.encoder.data.splitting import assign_splits, carve_validation, sample_shots, units
from taxotui.models.encoder.settings import Settings


class Part(NamedTuple):
    indexes: list[int]
    """Where each example stood in the caller's list."""
    texts: list[str]
    concepts: list[tuple[str, ...]]
    units: list[int]
    """Duplicates, and the texts of one group, share a number."""

    @staticmethod
    def of(examples: Sequence[Example], indexes: list[int]) -> "Part":
        chosen = [examples[index] for index in indexes]
        numbers = {row: number for number, unit in enumerate(sorted(units(chosen))) for row in unit}
        texts, concepts = [e.text for e in chosen], [e.concepts for e in chosen]
        return Part(indexes, texts, concepts, [numbers[row] for row in range(len(chosen))])


class Dataset(NamedTuple):
    train: Part
    validation: Part
    test: Part

    @staticmethod
    def of(examples: Sequence[Example], settings: Settings) -> "Dataset":
        """From examples that are `settled`. Those without a concept are left out."""

        def among(split: Split) -> list[int]:
            return [i for i, example in enumerate(examples) if example.split == split and example.concepts]

        train = among("train")
        if settings.shots:
            train = [
                train[i] for i in sample_shots([examples[i] for i in train], settings.shots, settings.seed)
            ]
        return Dataset(*(Part.of(examples, part) for part in (train, among("validation"), among("test"))))

    def labelled(self) -> set[str]:
        """The concepts that training may know to be in use."""
        return {id for part in (self.train, self.validation) for ids in part.concepts for id in ids}

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(self), encoding="utf-8")

    @staticmethod
    def read(file: Path) -> "Dataset":
        parts = json.loads(file.read_bytes())
        return Dataset(
            *(Part(at, texts, list(map(tuple, ids)), numbers) for at, texts, ids, numbers in parts)
        )


def settled(examples: Sequence[Example], settings: Settings) -> list[Example]:
    """With a split for each, and with validation carved from train unless some is marked already."""
    splits: list[Split | None] = [example.split for example in examples]
    if None in splits:
        splits = list(assign_splits(examples, seed=settings.seed))
    if "validation" not in splits:
        train = [index for index, split in enumerate(splits) if split == "train"]
        carved = carve_validation([examples[i] for i in train], settings.validation_share, settings.seed)
        for index, split in zip(train, carved, strict=True):
            splits[index] = split
    return [example._replace(split=split) for example, split in zip(examples, splits, strict=True)]
