"""Labelled texts as a version sees them: listing, counting, exporting and deleting them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from taxotui.models.encoder.data.examples import Example
from taxotui.models.errors import NotFoundError
from taxotui.models.taxonomy.assignments import Assignments, Ids, Reassign, Standing
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy
from taxotui.storage import examples as store
from taxotui.storage.examples import StoredExample
from taxotui.storage.formats.quoting import IN_PATH, join_list
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.exporting import check_target
from taxotui.workflows.project import Project

Labelling = Mapping[Ids, Sequence[str]]
"""The ids of the examples that came with each set of concepts."""
HEADER = ("id", "text", "path", "key", "concept_id", "split", "group", "to_reassign")


class Placed(NamedTuple):
    stored: StoredExample
    standing: Standing

    @property
    def for_training(self) -> Example:
        return Example(self.stored.text, self.standing.concepts, self.stored.split, self.stored.group_key)


class Counts(NamedTuple):
    own: Mapping[str, int] = {}
    below: Mapping[str, int] = {}
    """With those of the concept's descendants."""
    stranded: int = 0


def stored_examples(project: Project) -> list[StoredExample]:
    with collector_paused(), project.workspace.read() as tx:
        return store.read_examples(tx, project.id)


def checksum(project: Project) -> object:
    """Differs once the examples do, and is far cheaper than reading them."""
    with project.workspace.read() as tx:
        return store.checksum(tx, project.id)


def placed_in(taxonomy: Taxonomy, examples: Iterable[StoredExample]) -> list[Placed]:
    assignments = Assignments(taxonomy)
    with collector_paused():
        return [Placed(e, assignments.of(e.id, e.concept_ids)) for e in examples]


def under(taxonomy: Taxonomy, examples: Iterable[Placed], concept: str) -> list[Placed]:
    """Those of a concept or of its descendants; for a removed concept, those that it left."""
    ids = {concept} | taxonomy.descendants(concept)
    return [e for e in examples if not ids.isdisjoint(e.standing.concepts + e.standing.lost)]


def with_ids(examples: Iterable[Placed], ids: Collection[str]) -> list[Placed]:
    known = {example.stored.id: example for example in examples}
    if unknown := [id for id in ids if id not in known]:
        raise NotFoundError(f"No example has the id “{unknown[0]}”. See `taxotui examples list`.")
    return [known[id] for id in dict.fromkeys(ids)]


def reassignment(examples: Iterable[Placed], concepts: Iterable[str]) -> Reassign:
    return Reassign({e.stored.id: e.stored.concept_ids for e in examples}, tuple(concepts))


def why_stranded(taxonomy: Taxonomy, standing: Standing) -> str:
    """Empty if it is not."""
    causes = [f"“{taxonomy.label(id)}” was split" for id in standing.split]
    for id in standing.lost:
        if id not in taxonomy:
            causes.append("its concept is not in this version")
        else:
            causes.append(f"“{taxonomy.label(id)}” was {'deprecated' if taxonomy.in_tree(id) else 'removed'}")
    return "; ".join(causes)


def labelling(project: Project) -> Labelling:
    with project.workspace.read() as tx:
        return store.read_labels(tx, project.id)


def counts_in(taxonomy: Taxonomy, labelled: Labelling) -> Counts:
    if not labelled:
        return Counts()
    assignments = Assignments(taxonomy)
    standings: Counter[Standing] = Counter()
    for labels, ids in labelled.items():
        moved = assignments.reassigned.keys() & ids if assignments.reassigned else ()
        standings[assignments.of_labels(labels)] += len(ids) - len(moved)
        standings.update(assignments.of(id, labels) for id in moved)
    own: Counter[str] = Counter()
    below: Counter[str] = Counter()
    for (concepts, *_), number in (+standings).items():
        own.update(dict.fromkeys(concepts, number))
        below.update(dict.fromkeys(taxonomy.ancestors(*concepts).union(concepts), number))
    return Counts(own, below, sum(number for standing, number in standings.items() if standing.stranded))


def as_rows(
    taxonomy: Taxonomy, examples: Iterable[Placed], language: str | None
) -> Iterable[tuple[str | None, ...]]:
    """In the order of HEADER. They import again with `--labels path --id id`."""
    labels: dict[Standing, tuple[str, ...]] = {}
    for stored, standing in examples:
        if standing not in labels:
            ids = standing.concepts
            trails = ([taxonomy.label(step, language) for step in taxonomy.lineage(id)] for id in ids)
            paths = (PATH_SEPARATOR.join(map(IN_PATH.quote, trail)) for trail in trails)
            keys = filter(None, (taxonomy[id].key for id in ids))
            labels[standing] = (*map(join_list, (paths, keys, ids)), why_stranded(taxonomy, standing))
        *named, cause = labels[standing]
        yield stored.id, stored.text, *named, stored.split, stored.group_key, cause


def export_examples(
    project: Project, taxonomy: Taxonomy, examples: Iterable[Placed], path: Path, language: str | None
) -> None:
    from taxotui.storage.formats.tables import save_table

    save_table(check_target(project.workspace, path), HEADER, as_rows(taxonomy, examples, language))


def delete_examples(project: Project, examples: Iterable[Placed]) -> None:
    """For good, and from every version. Trained runs keep their own copy."""
    with project.workspace.write() as tx:
        store.delete_examples(tx, project.id, [example.stored.id for example in examples])
