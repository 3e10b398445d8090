"""Labelled texts, and where their labels stand in a version."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy

Split = Literal["train", "validation", "test"]


class Example(NamedTuple):
    text: str
    concepts: tuple[str, ...]
    split: Split | None = None
    group: str | None = None
    """Texts of one group, such as the reviews of a product, stay in one split."""


def resolve(taxonomy: "Taxonomy", labels: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    """Each text's concepts in a version: none if it is stranded there, and none above another."""

    @cache
    def resolved(ids: tuple[str, ...]) -> tuple[str, ...]:
        heirs = dict.fromkeys(filter(None, map(taxonomy.heir, ids)))
        implied = {step for id in heirs for step in taxonomy.lineage(id)[:-1]}
        return tuple(id for id in heirs if id not in implied)

    return [resolved(tuple(ids)) for ids in labels]
