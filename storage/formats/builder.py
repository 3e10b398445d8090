"""Turning what a reader found into sound concepts, with faults placed on their lines."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

from taxotui.models.taxonomy.concept import Concept, new_ids
from taxotui.models.taxonomy.integrity import find_cycle, find_fault
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.order import natural
from taxotui.storage.formats.source import Source

TOP = -1
"""The number that stands for the top level in a `Tree`."""


def from_columns(ids: Sequence[str], columns: Mapping[str, Iterable[Any]]) -> list[Concept]:
    """From one column of values for each field that is not at its default; far faster than row by row."""
    fields = (columns.get(name, repeat(default)) for name, default in Concept._field_defaults.items())
    return list(map(Concept._make, zip(ids, *fields, strict=False)))


def index_unique(
    source: Source, values: Sequence[str | None], line: Callable[[int], int], what: str, remedy: str
) -> dict[str, int]:
    """The row of each value that is not blank. A repeat is refused."""
    rows: dict[str, int] = {}
    for row, value in enumerate(values):
        if value and rows.setdefault(value, row) != row:
            message = f"the {what} “{value}” is already used on {source.unit} {line(rows[value])}. {remedy}"
            raise source.error(message, line(row))
    return rows


def index_keys(source: Source, keys: Sequence[str | None], line: Callable[[int], int]) -> dict[str, int]:
    return index_unique(source, keys, line, "key", "Give each concept a key of its own.")


def mirror_related(concepts: Sequence[Concept]) -> list[Concept]:
    """A file need only name a related link at one of its ends."""
    links: dict[str, set[str]] = {}
    for concept in concepts:
        for other in concept.related:
            links.setdefault(concept.id, set()).add(other)
            links.setdefault(other, set()).add(concept.id)
    return [c._replace(related=tuple(sorted(links[c.id] - {c.id}))) if c.id in links else c for c in concepts]


def in_order(concepts: Sequence[Concept], key: Callable[[Concept], Any]) -> list[Concept]:
    """With positions that sort all siblings by `key`."""
    ranks = {concept.id: float(rank) for rank, concept in enumerate(sorted(concepts, key=key))}
    return [c._replace(positions=(ranks[c.id],) * (len(c.parents) or 1)) for c in concepts]


def by_label(concepts: Sequence[Concept]) -> list[Concept]:
    """For a file that gives siblings no order: alphabetical, with the deprecated last."""
    return in_order(concepts, lambda c: (c.deprecated, natural(c.name), c.key or ""))


def check_sound(
    source: Source, concepts: Sequence[Concept], line: Callable[[int], int], *, only_cycles: bool = False
) -> None:
    """`only_cycles` is a shortcut for a reader that has ruled out every other fault."""
    if only_cycles:
        parents = {concept.id: concept.parents for concept in concepts}
        if not find_cycle(parents, parents.__getitem__):
            return
    by_id = {concept.id: concept for concept in concepts}
    if fault := find_fault(by_id):
        remedy = "Remove one of these links." if "form a cycle" in fault.message else "Correct this line."
        raise source.error(f"{fault.message}. {remedy}", line(list(by_id).index(fault.concept_id)))


class Tree:
    """Concepts that a file gives by their paths or nesting, numbered as they first appear."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self.parents: list[int] = []
        self._latest: dict[tuple[int, str], int] = {}

    def add(self, parent: int, label: str) -> int:
        """A new concept, which takes over the path of any namesake among its siblings."""
        number = self._latest[parent, _spelling(label)] = len(self.labels)
        self.labels.append(label)
        self.parents.append(parent)
        return number

    def reach(self, path: Iterable[str]) -> int:
        """The concept at a path, added along with its ancestors if need be."""
        number = TOP
        for label in path:
            known = self._latest.get((number, _spelling(label)))
            number = self.add(number, label) if known is None else known
        return number

    def notes(self) -> list[str]:
        """On siblings that may be one concept, typed in two ways."""
        first: dict[tuple[int, str], str] = {}
        for parent, label in zip(self.parents, self.labels, strict=True):
            if (twin := first.setdefault((parent, fold(label)), label)) != label:
                return [f"“{twin}” and “{label}” differ only in case or spacing, but were kept apart."]
        return []

    def concepts(self, **fields: Mapping[int, Any]) -> list[Concept]:
        """`fields` gives other values, by field name and concept number."""
        numbers = range(len(self.labels))
        ids = new_ids(len(numbers))
        columns: dict[str, Iterable[Any]] = {
            name: map(values.get, numbers, repeat(Concept._field_defaults[name]))
            for name, values in fields.items()
        }
        columns["label"] = self.labels
        columns["parents"] = [() if parent == TOP else (ids[parent],) for parent in self.parents]
        columns["positions"] = zip(map(float, numbers))
        return from_columns(ids, columns)


def _spelling(label: str) -> str:
    """Without the differences that nobody can see: how an accent is encoded, and no-break spaces."""
    return label if label.isascii() else unicodedata.normalize("NFC", label).replace("\xa0", " ")
