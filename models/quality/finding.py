"""What a check is given, and what it reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pyarrow.compute as pc

from taxotui.models.taxonomy.arrays import Tree
from taxotui.models.taxonomy.columns import from_table
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.edits import Edit
from taxotui.models.taxonomy.lookup import fold


class Finding(NamedTuple):
    check: str
    concept_id: str
    """ROOT for the taxonomy as a whole."""
    message: str
    fix: tuple[Edit, ...] = ()
    remedy: str = ""
    """What the fix does."""


@dataclass(frozen=True)
class Subject:
    tree: Tree
    examples: Mapping[str, int] = field(default_factory=dict)
    """How many each concept has of its own."""
    stale: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By id, the translated fields that are older than the main text, such as `label@fi`."""

    @cached_property
    def labels(self) -> list[str]:
        return self.tree.labels()

    @cached_property
    def folded(self) -> list[str]:
        return list(map(fold, self.labels))

    @cached_property
    def languages(self) -> list[str]:
        return self.tree.taxonomy.languages()

    def having(self, column: str, least: int = 1) -> list[Concept]:
        """The concepts with so many values in a field."""
        table = self.tree.table
        return list(from_table(table.filter(pc.greater_equal(pc.list_value_length(table[column]), least))))
