"""A taxonomy teaches the ranker by having its concepts hidden and placed again, one at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.ranking.features import evidence
from taxotui.models.placement.ranking.hierarchy import NO_ROW
from taxotui.models.placement.ranking.index import Index
from taxotui.models.placement.ranking.lexicon import Entry
from taxotui.models.placement.ranking.network import Lesson


class Exercise(NamedTuple):
    entry: Entry
    hidden: int | None
    parents: Sequence[int]


def own_exercises(index: Index, most: int, rng: np.random.Generator) -> list[Exercise]:
    """Each is hidden with all below it. Many terms come without a definition, so some are asked both ways."""
    hierarchy = index.hierarchy
    placed = hierarchy.usable & (hierarchy.parent != NO_ROW) & hierarchy.usable[hierarchy.parent]
    exercises: list[Exercise] = []
    for number, row in enumerate(rng.permutation(np.flatnonzero(placed))):
        if len(exercises) >= most:
            break
        entry, parents = index.entries[row], hierarchy.parents(np.array([row])).tolist()
        exercises.append(Exercise(Entry(entry.label, entry.definition), int(row), parents))
        if entry.definition and not number % 3:
            exercises.append(Exercise(Entry(entry.label), int(row), parents))
    return exercises


def lessons(index: Index, exercises: Sequence[Exercise], watch: Watch = UNWATCHED) -> Iterator[Lesson]:
    queries = index.meaning.queries([exercise.entry for exercise in exercises], watch)
    found = evidence(index, queries, [exercise.hidden for exercise in exercises])
    for done, (exercise, (rows, features)) in enumerate(zip(exercises, found, strict=True)):
        watch.report("Learning from the taxonomy", done, len(exercises))
        if len(rows):
            yield Lesson(features, np.isin(rows, exercise.parents))
