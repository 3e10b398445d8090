"""Importing labelled texts. Each gets its split once, and keeps it whatever later files say."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from taxotui.models.encoder.data.examples import Example, Split
from taxotui.models.errors import AmbiguousError, FileError, NotFoundError
from taxotui.models.taxonomy.assignments import Assignments, Ids
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.storage import catalog
from taxotui.storage.examples import StoredExample, read_examples, write_examples
from taxotui.storage.formats import ReadOptions
from taxotui.storage.formats.tables import Table, read_table
from taxotui.storage.rows import TaxonomyRow, VersionRow
from taxotui.storage.transaction import Transaction
from taxotui.storage.workspace import Workspace
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.example_labels import Labeller
from taxotui.workflows.project import Project

_SPLITS: dict[str, Split | None] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "validation"),
    "": None,
}
_FAULTS_NAMED = 5


class Columns(NamedTuple):
    text: str
    labels: Sequence[str]
    """Level columns, or one column of keys, paths or labels."""
    split: str | None = None
    """By default, one called `split` if it holds nothing else."""
    id: str | None = None
    group: str | None = None


class ExampleOptions(NamedTuple):
    create: bool = False
    """Commits missing concepts, and the taxonomy too if there is none."""
    skip: bool = False
    """Leaves out the rows that would otherwise be refused for their text or labels."""
    language: str | None = None
    reading: ReadOptions | None = None
    test_share: float = 0.2
    seed: int = 0


class ExamplesImported(NamedTuple):
    taxonomy: str
    version: int
    examples: int
    """How many were added."""
    updated: int
    already_there: int
    skipped: int
    concepts_created: int
    splits: dict[str, int]
    """Of all the taxonomy's examples."""
    notes: list[str]

    @property
    def summary(self) -> str:
        parts = [f"Added {count(self.examples, 'example')} to {self.taxonomy}"]
        parts += [f"updated {self.updated:,}"] * bool(self.updated)
        parts += [f"{self.already_there:,} were there already"] * bool(self.already_there)
        created = f"v{self.version} has {count(self.concepts_created, 'new concept')}"
        parts += [created] * bool(self.concepts_created)
        return f"{'; '.join(parts)}. In all: {', '.join(f'{n:,} {s}' for s, n in self.splits.items())}."


def import_examples(
    workspace: Workspace, path: Path, name: str | None, author: str, columns: Columns,
    options: ExampleOptions = ExampleOptions(),  # noqa: B008
) -> ExamplesImported:  # fmt: skip
    with collector_paused():
        table = read_table(path, options.reading, [columns.text, *columns.labels])
        rows = _Rows(table, columns)
        if options.create:
            workspace.create()
        elif not workspace.exists:
            raise NotFoundError(
                "There is no taxonomy yet. Import one, or pass --create to make it from the labels."
            )
        with workspace.write() as tx:
            exists = tx.row(TaxonomyRow, name=name) if name else tx.rows(TaxonomyRow)
            project = None
            if exists or not options.create:
                project = Project(workspace, catalog.find_taxonomy(tx, name), author)
            known = project.snapshot(tx, catalog.DRAFT) if project else Taxonomy.of()
            stored = read_examples(tx, project.id) if project else []
            earlier = _earlier_versions(project, tx, stored) if project else []
            labeller = Labeller(known, earlier, options.language, create=options.create)
            incoming = rows.labelled(labeller, skip=options.skip)
            taxonomy, message = labeller.scratch.finish(), f"Add the labels of {path.name}"
            if project is None:
                project = Project.create(
                    workspace, tx, name or path.stem, author, taxonomy, "import", message
                )
            elif taxonomy.size > known.size:
                project.clean_head(tx, project.branch(tx))
                project.add_version(tx, project.branch(tx), taxonomy, "import", message)
            head = project.branch(tx).head
            added, updated, notes = _merged(taxonomy, stored, incoming, head, options)
            write_examples(tx, project.id, added + updated)
    splits = Counter(str(example.split) for example in stored + added)
    return ExamplesImported(
        *(project.name, head, len(added), len(updated), len(incoming) - len(added) - len(updated)),
        *(rows.skipped, taxonomy.size - known.size, dict(splits.most_common()), rows.notes + notes),
    )


def _earlier_versions(
    project: Project, tx: Transaction, stored: Sequence[StoredExample]
) -> list[Callable[[], Taxonomy]]:
    """Those whose names a file is likely to use, newest first."""
    numbers = {row.version for row in tx.rows(VersionRow, taxonomy_id=project.id, origin="import")}
    numbers |= {1, project.branch(tx).head, *(example.version for example in stored)}
    return [partial(project.snapshot, tx, number) for number in sorted(numbers, reverse=True)]


class _Rows:
    def __init__(self, table: Table, columns: Columns) -> None:
        def cells(name: str | None) -> list[str]:
            return table.cells(table.column(name)) if name else [""] * len(table.rows)

        if not table.rows:
            raise table.source.error("there is a header but no texts.")
        self._table, self._has_ids = table, bool(columns.id)
        self._texts, self._ids, self._groups = cells(columns.text), cells(columns.id), cells(columns.group)
        self._labels = list(zip(*map(cells, columns.labels), strict=True))
        usual = next((name for name in table.header if fold(name) == "split"), None)
        self._splits = list(map(fold, cells(columns.split or usual)))
        for row, split in enumerate(self._splits):
            if split not in _SPLITS:
                if columns.split:
                    raise self._error(row, f"the split “{split}” is not train, validation or test.")
                self._splits = cells(None)
                break
        self.skipped = 0
        self.notes: list[str] = []

    def labelled(self, labeller: Labeller, *, skip: bool) -> dict[str, Example]:
        """By id. Rows that share an id and a text are one example with several labels."""
        examples: dict[str, Example] = {}
        repeats: Counter[tuple[str, Ids]] = Counter()
        for row, concepts in self._concepts(labeller, skip):
            text, id = self._texts[row], self._ids[row]
            if not self._has_ids:
                # From content, so that importing a file twice adds nothing; a repeat within it is kept.
                repeats[text, concepts] += 1
                content = f"{concepts} {repeats[text, concepts]} {text}"
                id = "e" + hashlib.blake2b(content.encode(), digest_size=8).hexdigest()
            elif not id:
                raise self._error(row, "the id is empty. Fill it in, or import without --id.")
            elif id in examples and examples[id].text != text:
                raise self._error(row, f"an earlier row has the id “{id}” too, with another text.")
            if id in examples:
                concepts = tuple(dict.fromkeys(examples[id].concepts + concepts))
            examples[id] = Example(text, concepts, _SPLITS[self._splits[row]], self._groups[row] or None)
        return examples

    def _concepts(self, labeller: Labeller, skip: bool) -> Iterator[tuple[int, Ids]]:
        found: dict[tuple[str, ...], Ids | str] = {}
        faults: dict[str, int] = {}
        for row, (text, cells) in enumerate(zip(self._texts, self._labels, strict=True)):
            if text and cells not in found:
                found[cells] = _look_up(labeller, cells)
            outcome = found[cells] if text else "the text is empty"
            if isinstance(outcome, str):
                faults.setdefault(outcome, self._table.line(row))
                self.skipped += 1
            else:
                yield row, outcome
        if faults:
            named = [f"line {line}: {fault}" for fault, line in faults.items()][:_FAULTS_NAMED]
            listed = "; ".join(
                named + [f"and {len(faults) - len(named):,} more"] * (len(faults) > len(named))
            )
            if not skip or self.skipped == len(self._texts):
                unknown = any(fault.startswith("unknown") for fault in faults)
                raise self._table.source.error(
                    f"{count(self.skipped, 'row')} cannot be used: {listed}. Correct the file, or pass "
                    f"{'--create to add the labels or ' * unknown}--skip to leave those rows out."
                )
            self.notes.append(f"Left out {count(self.skipped, 'row')}: {listed}.")

    def _error(self, row: int, message: str) -> FileError:
        return self._table.source.error(message, self._table.line(row))


def _look_up(labeller: Labeller, cells: Sequence[str]) -> Ids | str:
    """The concepts, or what is wrong with the cells."""
    levels = list(cells)
    while levels and not levels[-1]:
        levels.pop()
    if not levels or not all(levels):
        return "a label is missing"
    try:
        return labeller.of_levels(levels) if len(cells) > 1 else labeller.of_cell(cells[0])
    except NotFoundError as error:
        return f"unknown label {error}"
    except AmbiguousError as error:
        return str(error)


def _merged(
    taxonomy: Taxonomy, stored: Sequence[StoredExample], incoming: dict[str, Example], head: int,
    options: ExampleOptions,
) -> tuple[list[StoredExample], list[StoredExample], list[str]]:  # fmt: skip
    """The new examples, the updated ones, and what the user should know."""
    assignments, updated, resplit = Assignments(taxonomy), [], 0
    fresh, current = dict(incoming), []
    for old in stored:
        new = old
        if row := fresh.pop(old.id, None):
            new = old._replace(text=row.text, group_key=row.group or old.group_key)
            # An export names where merges and reassignments have taken it, which is no news.
            if set(row.concepts) not in (
                set(old.concept_ids),
                set(assignments.of(old.id, old.concept_ids)[0]),
            ):
                new = new._replace(concept_ids=row.concepts, version=head)
            updated += [new] * (new != old)
            resplit += row.split not in (None, old.split)
        current.append(Example(new.text, new.concept_ids, new.split, new.group_key))
    everything = current + list(fresh.values())
    splits = [example.split for example in everything]
    if None in splits:
        from taxotui.models.encoder.data.splitting import assign_splits

        splits = list(assign_splits(everything, test_share=options.test_share, seed=options.seed))
    first = stored[-1].number + 1 if stored else 1
    added = [
        StoredExample(id, e.text, e.concepts, split, e.group, head, number)
        for number, ((id, e), split) in enumerate(
            zip(fresh.items(), splits[len(stored) :], strict=True), first
        )
    ]
    notes = [f"The file puts {count(resplit, 'known example')} in another split; they stay where they were."]
    learnt = {e.text for e, split in zip(everything, splits, strict=True) if split != "test"}
    leaks = sum(e.text in learnt for e, split in zip(everything, splits, strict=True) if split == "test")
    leak = f"The test split shares {count(leaks, 'text')} with train or validation, which flatters scores."
    return added, updated, notes * bool(resplit) + [leak] * bool(leaks and (added or updated))
