"""One state of a taxonomy: shared columns, plus the few concepts that differ from them."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from taxotui.models.taxonomy.columns import Columns, from_table, to_table
from taxotui.models.taxonomy.concept import ROOT, Concept

PATH_SEPARATOR = " > "


@dataclass(frozen=True)
class Patch:
    """The new value of whatever changed. None means that it does not exist."""

    concepts: Mapping[str, Concept | None] = field(default_factory=dict)
    attributes: Mapping[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.concepts or self.attributes)

    def to_record(self) -> dict[str, Any]:
        concepts = {id: concept and concept.to_record() for id, concept in self.concepts.items()}
        return {"concepts": concepts, "attributes": dict(self.attributes)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Patch":
        concepts = {id: fields and Concept.from_record(fields) for id, fields in record["concepts"].items()}
        return cls(concepts, record["attributes"])


class Taxonomy:
    """Immutable, so any thread may read it. Deriving a new state costs as much as what changed."""

    def __init__(self, base: Columns, attributes: Mapping[str, Any]) -> None:
        self.base = base
        self.attributes = dict(attributes)
        """Versioned JSON values about the whole taxonomy. Names under `file.` describe its source file."""
        self.overlay: dict[str, Concept | None] = {}
        self._siblings: dict[str, list[tuple[float, str]]] = {}
        self._children: dict[str, list[str]] = {}

    @staticmethod
    def of(concepts: Sequence[Concept] = (), attributes: Mapping[str, Any] | None = None) -> "Taxonomy":
        """From concepts that are known to be sound; `integrity.find_fault` checks others."""
        return Taxonomy(Columns(to_table(concepts)), attributes or {})

    @property
    def language(self) -> str:
        """The main language's tag, or empty if nobody has said."""
        return str(self.attributes.get("language", ""))

    def translation(self, language: str | None) -> str | None:
        """The argument for `Concept.wording`: None for the main language."""
        return None if not language or language == self.language else language

    def __contains__(self, id: object) -> bool:
        return self.overlay[id] is not None if id in self.overlay else id in self.base.rows

    def __getitem__(self, id: str) -> Concept:
        concept = self.get(id)
        if concept is None:
            raise KeyError(id)
        return concept

    def __iter__(self) -> Iterator[Concept]:
        """Every concept, those outside the hierarchy too, in no particular order."""
        yield from (c for c in from_table(self.base.table) if c.id not in self.overlay)
        yield from filter(None, self.overlay.values())

    def get(self, id: str) -> Concept | None:
        return self.overlay[id] if id in self.overlay else self.base.get(id)

    def many(self, ids: Iterable[str]) -> dict[str, Concept]:
        """Those of the ids that exist, in the order given; far faster than one by one."""
        ids = list(ids)
        stored = [id for id in ids if id not in self.overlay and id in self.base.rows]
        found = dict(zip(stored, self.base.take(stored), strict=True)) if stored else {}
        return {id: concept for id in ids if (concept := found.get(id) or self.overlay.get(id))}

    def labels(self) -> Iterator[tuple[str, str]]:
        """Every id with its label in the main language."""
        pairs = zip(self.base.ids, self.base.labels, strict=True)
        yield from (pair for pair in pairs if pair[0] not in self.overlay)
        yield from ((c.id, c.label) for c in self.overlay.values() if c)

    def labels_in_use(self) -> Iterator[tuple[str, str]]:
        return (pair for pair in self.labels() if not self.is_deprecated(pair[0]))

    def referrers(self) -> Iterator[Concept]:
        """The concepts that name another as their replacement or origin."""
        table = self.table()
        forwards = pc.greater(pc.list_value_length(table["replaced_by"]), 0)
        return from_table(table.filter(pc.or_(forwards, pc.is_valid(table["split_from"]))))

    def table(self) -> pa.Table:
        if not self.overlay:
            return self.base.table
        stale = pc.is_in(self.base.table["id"], pa.array(list(self.overlay), pa.string()))
        fresh = to_table([concept for concept in self.overlay.values() if concept])
        return pa.concat_tables(
            [self.base.table.filter(pc.invert(stale)), fresh.cast(self.base.table.schema)]
        )

    @property
    def size(self) -> int:
        """How many concepts are in the hierarchy."""
        base = self.base
        replaced = sum(id in base.rows and id not in base.outside for id in self.overlay)
        placed = sum(1 for concept in self.overlay.values() if concept and concept.in_tree)
        return int(base.table.num_rows) - len(base.outside) - replaced + placed

    @property
    def edge_count(self) -> int:
        return len(pc.list_flatten(self.table()["parents"]))

    def in_tree(self, id: str) -> bool:
        if id in self.overlay:
            concept = self.overlay[id]
            return concept is not None and concept.in_tree
        return id in self.base.rows and id not in self.base.outside

    def is_deprecated(self, id: str) -> bool:
        return self[id].deprecated if id in self.overlay else id in self.base.deprecated

    def label(self, id: str, language: str | None = None) -> str:
        """The label in a language, else the best there is."""
        if language := self.translation(language):
            concept = self[id]
            return concept.wording(language).label or concept.name
        if id in self.overlay:
            return self[id].name
        return self.base.labels[self.base.rows[id]] or self[id].name

    def has_label(self, id: str, language: str | None = None) -> bool:
        """Whether `label` is in this language, not a stand-in."""
        if self.translation(language) or id in self.overlay:
            return bool(self[id].wording(self.translation(language)).label)
        return bool(self.base.labels[self.base.rows[id]])

    def languages(self) -> list[str]:
        """Those that something is translated into."""
        wordings = pc.list_flatten(self.table()["translations"])
        return sorted(pc.unique(pc.struct_field(wordings, "language")).to_pylist())

    def with_key(self, key: str) -> str | None:
        id = self.base.id_by_key.get(key)
        if id is not None and id not in self.overlay:
            return id
        return next((c.id for c in self.overlay.values() if c and c.key == key), None)

    def ids_by_key(self) -> dict[str, str]:
        stored = {key: id for key, id in self.base.id_by_key.items() if id not in self.overlay}
        return stored | {c.key: c.id for c in self.overlay.values() if c and c.key is not None}

    def parents(self, id: str) -> Sequence[str]:
        return self[id].parents if id in self.overlay else self.base.parents(id)

    def parent(self, id: str) -> str:
        """The primary parent, or ROOT."""
        return next(iter(self.parents(id)), ROOT)

    def children(self, parent: str = ROOT) -> list[str]:
        if parent not in self._siblings:
            return self.base.children(parent)
        if parent not in self._children:
            self._children[parent] = [id for _, id in self._siblings[parent]]
        return self._children[parent]

    def siblings(self, parent: str) -> Sequence[tuple[float, str]]:
        """The children in order, with their positions."""
        return self._siblings[parent] if parent in self._siblings else self.base.siblings(parent)

    def lineage(self, id: str) -> tuple[str, ...]:
        """The ids from a root down to this one, along primary parents."""
        ids = []
        while id != ROOT:
            ids.append(id)
            id = self.parent(id)
        return tuple(reversed(ids))

    def path(self, id: str, language: str | None = None, separator: str = PATH_SEPARATOR) -> str:
        return separator.join(self.label(step, language) for step in self.lineage(id))

    def walk(
        self, top: str = ROOT, *, repeat: bool = False, levels: int | None = None
    ) -> Iterator[tuple[int, str]]:
        """(depth, id) below `top`, depth first from 0: along primary parents, or all if `repeat`."""
        stack = [(0, top, id) for id in reversed(self.children(top))]
        shared, overlay = self.base.shared, self.overlay
        while stack:
            depth, parent, id = stack.pop()
            if repeat or not (id in shared or id in overlay) or self.parent(id) == parent:
                yield depth, id
                if depth + 1 != levels and (children := self.children(id)):
                    stack.extend([(depth + 1, id, child) for child in reversed(children)])

    def descendants(self, *ids: str) -> set[str]:
        return _reach(ids, self.children)

    def ancestors(self, *ids: str) -> set[str]:
        return _reach(ids, self.parents)

    def successors(self, id: str) -> list[str]:
        """Where a concept lives on: itself, or the ends of its `replaced_by` chain. Empty if nowhere."""
        if id not in self or not self.is_deprecated(id):
            return [id] if id in self else []
        chain = _reach([id], lambda step: self[step].replaced_by)
        return sorted(step for step in chain if not self.is_deprecated(step))

    def heir(self, id: str) -> str | None:
        """The one concept that stands for `id` here. With several or none, only a person can say."""
        successors = self.successors(id)
        return successors[0] if len(successors) == 1 and self.in_tree(successors[0]) else None

    def changed_ids(self, other: "Taxonomy") -> set[str]:
        """The ids whose records differ, if only in position."""
        if other.base is not self.base:
            return {concept.id for concept in set(self) ^ set(other)}
        mine, theirs = self.overlay, other.overlay
        suspects = [id for id in mine.keys() | theirs.keys() if mine.get(id, id) is not theirs.get(id, id)]
        before, after = self.many(suspects), other.many(suspects)
        return {id for id in suspects if before.get(id) != after.get(id)}

    def patch_to(self, other: "Taxonomy") -> Patch:
        ids = sorted(self.changed_ids(other))
        concepts = other.many(ids)
        mine, theirs = self.attributes, other.attributes
        names = sorted(name for name in mine.keys() | theirs.keys() if mine.get(name) != theirs.get(name))
        return Patch({id: concepts.get(id) for id in ids}, {name: theirs.get(name) for name in names})

    def patched(self, *patches: Patch) -> "Taxonomy":
        scratch = Scratch(self)
        scratch.update({id: concept for patch in patches for id, concept in patch.concepts.items()})
        for patch in patches:
            for name, value in patch.attributes.items():
                scratch.set_attribute(name, value)
        return scratch.finish()


class Scratch(Taxonomy):
    """A private, writable copy. It checks nothing: edits do, before they write."""

    def __init__(self, start: Taxonomy) -> None:
        super().__init__(start.base, start.attributes)
        self.overlay = dict(start.overlay)
        self._siblings = dict(start._siblings)
        self._children = dict(start._children)
        self._own_siblings: set[str] = set()

    def put(self, concept: Concept) -> None:
        self._replace(concept.id, self.get(concept.id), concept)

    def update(self, concepts: Mapping[str, Concept | None]) -> None:
        old = self.many(concepts)
        for id, concept in concepts.items():
            self._replace(id, old.get(id), concept)

    def set_attribute(self, name: str, value: Any) -> None:
        if value is None:
            self.attributes.pop(name, None)
        else:
            self.attributes[name] = value

    def finish(self) -> Taxonomy:
        """The result. The scratch must not be written to afterwards."""
        result = Taxonomy(self.base, self.attributes)
        result.overlay, result._siblings, result._children = self.overlay, self._siblings, self._children
        return result

    def _replace(self, id: str, old: Concept | None, new: Concept | None) -> None:
        before, after = old.places if old else {}, new.places if new else {}
        if before != after:
            for parent, position in before.items():
                siblings = self._writable_siblings(parent)
                del siblings[bisect_left(siblings, (position, id))]
            for parent, position in after.items():
                insort(self._writable_siblings(parent), (position, id))
        self.overlay[id] = new

    def _writable_siblings(self, parent: str) -> list[tuple[float, str]]:
        if parent not in self._own_siblings:
            self._own_siblings.add(parent)
            self._siblings[parent] = list(self.siblings(parent))
        self._children.pop(parent, None)
        return self._siblings[parent]


def _reach(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    stack = list(starts)
    while stack:
        for id in neighbours(stack.pop()):
            if id not in found:
                found.add(id)
                stack.append(id)
    return found
