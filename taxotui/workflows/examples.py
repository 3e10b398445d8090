"""Labelled texts: importing them, and counting them by concept."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from taxotui.models.errors import AmbiguousError, FileError, NotFoundError
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Add
from taxotui.models.taxonomy.lookup import find_concept, fold
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.storage import catalog
from taxotui.storage.examples import Example, count_examples, store_examples
from taxotui.storage.formats.table import read_table
from taxotui.storage.rows import TaxonomyRow
from taxotui.storage.workspace import Workspace
from taxotui.workflows.project import Project

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": None}
_SPLITS |= dict.fromkeys(("val", "valid", "validation", "dev"), "validation")


class ExamplesImported(NamedTuple):
    taxonomy: str
    examples: int
    already_there: int
    concepts_created: int
    version: int


class _Row(NamedTuple):
    place: str
    text: str
    labels: tuple[str, ...]
    split: str | None


def import_examples(
    workspace: Workspace, path: Path, name: str | None, author: str,
    *, text: str, labels: Sequence[str], split: str | None = None, create: bool = False,
) -> ExamplesImported:  # fmt: skip
    """`labels` are level columns, or one column of keys, paths or labels.

    With `create`, missing concepts are committed, and so is the taxonomy if there is none of that name.
    """
    rows = _read(path, text, labels, split)
    message = f"Add the labels of {path.name}"
    if create:
        workspace.create()
    with workspace.write() as tx:
        exists = tx.row(TaxonomyRow, name=name) if name else tx.rows(TaxonomyRow)
        project = (
            Project(workspace, catalog.find_taxonomy(tx, name), author) if exists or not create else None
        )
        known = project.snapshot(tx, catalog.DRAFT) if project else Taxonomy.of()
        labeller = _Labeller(known, create, by_levels=len(labels) > 1)
        examples = _identify(rows, [labeller.concept(row) for row in rows])
        taxonomy = labeller.scratch.finish()
        if project is None:
            project = Project.create(workspace, tx, name or path.stem, author, taxonomy, "import", message)
        elif taxonomy.size > known.size:
            project.clean_head(tx, project.branch(tx))
            project.add_version(tx, project.branch(tx), taxonomy, "import", message)
        added = store_examples(tx, project.id, examples)
        created = taxonomy.size - known.size
        return ExamplesImported(project.name, added, len(rows) - added, created, project.branch(tx).head)


def stored_counts(project: Project) -> dict[str, int]:
    with project.workspace.read() as tx:
        return count_examples(tx, project.id)


def counts_in(taxonomy: Taxonomy, stored: Mapping[str, int]) -> Counter[str]:
    """Examples by concept, following merges."""
    counts: Counter[str] = Counter()
    for id, number in stored.items():
        for heir in taxonomy.successors(id) or [id]:
            counts[heir] += number
    return counts


def _read(path: Path, text: str, labels: Sequence[str], split: str | None) -> list[_Row]:
    table = read_table(path, expect=[text, *labels])
    text_column, label_columns = table.column(text), [table.column(label) for label in labels]
    split_column = table.column(split) if split else None
    rows = []
    for index, cells in enumerate(table.rows):
        place = f"{path.name}, line {table.line(index)}"
        levels = [cells[column].strip() for column in label_columns]
        while levels and not levels[-1]:
            levels.pop()
        if not cells[text_column].strip():
            raise FileError(f"{place}: the text is empty. Fill it in or delete the row.")
        if not levels or not all(levels):
            raise FileError(f"{place}: a label is missing. Fill it in or delete the row.")
        part = "" if split_column is None else fold(cells[split_column])
        if part not in _SPLITS:
            raise FileError(f"{place}: the split “{part}” is not train, validation or test.")
        rows.append(_Row(place, cells[text_column].strip(), tuple(levels), _SPLITS[part]))
    if not rows:
        raise FileError(f"{path.name} has a header but no texts.")
    return rows


def _identify(rows: Sequence[_Row], concepts: Sequence[str]) -> list[Example]:
    """Ids come from content, so importing a file twice adds nothing; a repeat within it is kept."""
    seen: Counter[tuple[str, str]] = Counter()
    examples = []
    for row, concept in zip(rows, concepts, strict=True):
        seen[row.text, concept] += 1
        digest = hashlib.blake2b(f"{concept} {seen[row.text, concept]} {row.text}".encode(), digest_size=10)
        examples.append(Example(f"e{digest.hexdigest()}", row.text, (concept,), row.split))
    return examples


class _Labeller:
    def __init__(self, taxonomy: Taxonomy, create: bool, *, by_levels: bool) -> None:
        self.known, self.scratch = taxonomy, Scratch(taxonomy)
        self.create, self.by_levels = create, by_levels
        self.found: dict[tuple[str, ...], str] = {}

    def concept(self, row: _Row) -> str:
        if row.labels not in self.found:
            try:
                self.found[row.labels] = (
                    self._descend(row.labels) if self.by_levels else self._find(row.labels[0])
                )
            except (NotFoundError, AmbiguousError) as error:
                hint = " Or pass --create to add it." if isinstance(error, NotFoundError) else ""
                raise FileError(f"{row.place}: {error}{hint}") from None
        return self.found[row.labels]

    def _find(self, text: str) -> str:
        try:
            return find_concept(self.known, text)
        except NotFoundError:
            if not self.create:
                raise
        return self._descend([label.strip() for label in text.split(" > ") if label.strip()])

    def _descend(self, labels: Sequence[str]) -> str:
        scratch, id = self.scratch, ROOT
        for depth, label in enumerate(labels, 1):
            matches = [child for child in scratch.children(id) if fold(scratch.label(child)) == fold(label)]
            matches = [child for child in matches if scratch.label(child) == label] or matches
            if len(matches) == 1:
                id = matches[0]
            elif matches or not self.create:
                id = find_concept(scratch, "> " + " > ".join(labels[:depth]))
            else:
                addition = Add(label, id)
                addition.apply(scratch)
                id = addition.id
        return id
