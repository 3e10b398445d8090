"""A taxonomy's size and proportions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from taxotui.models.taxonomy.arrays import Tree


class Shape(NamedTuple):
    concepts: int
    leaves: int
    depth: int
    mean_fan_out: float
    largest_fan_out: int
    defined: float
    leaves_with_examples: float
    by_depth: list[int]

    @staticmethod
    def of(tree: Tree, examples: Mapping[str, int]) -> "Shape":
        """`examples` counts each concept's own."""
        leaves, inner = tree.ids_where(tree.fan_out == 0), tree.fan_out[tree.fan_out > 0]
        defined = pc.sum(pc.not_equal(tree.table["definition"], "")).as_py() or 0
        return Shape(
            *(len(tree.parents), len(leaves), int(tree.depths.max(initial=0))),
            *(float(inner.mean()) if len(inner) else 0.0, int(inner.max(initial=0))),
            defined / max(1, len(tree.parents)),
            sum(id in examples for id in leaves) / max(1, len(leaves)),
            np.bincount(tree.depths)[1:].tolist(),
        )

    def facts(self) -> list[tuple[str, str, str]]:
        """Each with its title, its value and what it means."""
        return [
            ("concepts", f"{self.concepts:,}", "Those in use; the deprecated are left out."),
            ("leaves", f"{self.leaves:,}", "Concepts without children."),
            ("depth", f"{self.depth:,}", "Levels on the longest path."),
            (
                "fan-out",
                f"{self.mean_fan_out:.1f}",
                f"Children to a parent; the most is {self.largest_fan_out:,}.",
            ),
            ("defined", f"{self.defined:.0%}", "Concepts with a definition."),
            ("examples", f"{self.leaves_with_examples:.0%}", "Leaves with at least one labelled text."),
        ]
