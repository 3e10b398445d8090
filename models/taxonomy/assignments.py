"""Where labelled texts stand in a version, which may reassign them from the concepts they came with."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.editing import Edit, living, quoted
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.models.words import count

PREFIX = "example."
"""Starts the name of the attribute that reassigns an example."""

Ids = tuple[str, ...]


class Standing(NamedTuple):
    concepts: Ids
    """After reassignment and merges."""
    lost: Ids = ()
    """Its labels that were removed, or that have several successors."""
    split: Ids = ()
    """Those of `concepts` that were split. They still hold it, but one of their parts should."""

    @property
    def stranded(self) -> bool:
        return bool(self.lost or self.split)


class Assignments:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.reassigned = {
            name.removeprefix(PREFIX): value
            for name, value in taxonomy.attributes.items()
            if name.startswith(PREFIX)
        }
        self._standings: dict[Ids, Standing] = {}

    @cached_property
    def split_concepts(self) -> frozenset[str]:
        return frozenset(c.split_from for c in self.taxonomy.referrers() if c.split_from and c.in_tree)

    def of(self, example: str, came_with: Ids) -> Standing:
        """A reassignment lapses once a later file gives the example other labels."""
        entry = self.reassigned.get(example)
        if entry is None or tuple(entry["from"]) != came_with:
            return self.of_labels(came_with)
        standing = self.of_labels(tuple(entry["to"]))
        return standing._replace(split=tuple(id for id in standing.split if id not in entry["kept"]))

    def of_labels(self, labels: Ids) -> Standing:
        if labels not in self._standings:
            heirs = {id: self.taxonomy.heir(id) for id in labels}
            concepts = tuple(dict.fromkeys(filter(None, heirs.values())))
            lost = tuple(id for id in labels if heirs[id] is None)
            self._standings[labels] = Standing(
                concepts, lost, tuple(id for id in concepts if id in self.split_concepts)
            )
        return self._standings[labels]


@dataclass(frozen=True)
class Reassign(Edit):
    examples: Mapping[str, Ids]
    """By id, the concepts that each came with."""
    concepts: Ids

    def apply(self, scratch: Scratch) -> str:
        if not self.concepts:
            raise EditError("Name the concept that the examples belong to.")
        for id in self.concepts:
            if (concept := living(scratch, id)).deprecated:
                raise EditError(f"“{concept.name}” is deprecated. Choose a concept that is in use.")
        concepts = list(dict.fromkeys(self.concepts))
        kept = sorted(Assignments(scratch).split_concepts.intersection(concepts))
        for example, came_with in self.examples.items():
            entry = {"from": list(came_with), "to": concepts, "kept": kept}
            scratch.set_attribute(PREFIX + example, entry if kept or entry["from"] != concepts else None)
        names = " and ".join(quoted(scratch, id) for id in concepts)
        return f"Reassign {count(len(self.examples), 'example')} to {names}"


def reassignment_changes(old: Taxonomy, new: Taxonomy) -> Iterator[Change]:
    """One change for all the examples that went from the same concepts to the same others."""
    before, after = Assignments(old).reassigned, Assignments(new).reassigned
    moves: Counter[tuple[Ids, Ids]] = Counter()
    for example in before.keys() | after.keys():
        if (was := before.get(example)) != (now := after.get(example)):
            came_with = (was or now or {})["from"]
            moves[tuple(was["to"] if was else came_with), tuple(now["to"] if now else came_with)] += 1

    def names(ids: Ids) -> str:
        return "; ".join(next((t.label(id) for t in (new, old) if id in t), id) for id in ids)

    for (sources, targets), number in sorted(moves.items()):
        home = next((id for id in targets if new.in_tree(id)), None)
        label, path = (new.label(home), new.path(home)) if home else ("", "")
        yield Change("updated", home, label, path, names(sources), names(targets), count(number, "example"))
