"""Importing a file: as a new taxonomy, or merged three ways into one that exists."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from taxotui.models.errors import FileError, WorkspaceError
from taxotui.models.taxonomy import likeness, reimport
from taxotui.models.taxonomy.arrays import depths_of, primary_rows
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.concept import TEXT_FIELDS
from taxotui.models.taxonomy.diff import diff, differs
from taxotui.models.taxonomy.edits import SetLanguage, apply_edits
from taxotui.models.taxonomy.fields import Field
from taxotui.models.taxonomy.merge import Conflict, Side, merge
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.models.words import count
from taxotui.storage.files import file_error
from taxotui.storage.formats import ReadOptions, format_for, read_taxonomy
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.source import DEEPEST
from taxotui.storage.formats.source import Source as File
from taxotui.storage.rows import ImportRow, TaxonomyRow, VersionRow
from taxotui.storage.transaction import Transaction
from taxotui.storage.workspace import Workspace
from taxotui.workflows import merging
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.project import Project


@dataclass(frozen=True)
class Source:
    """A file that has been read and found sound."""

    path: Path
    document: Document
    taxonomy: Taxonomy


@dataclass(frozen=True)
class Imported:
    name: str
    version: int | None
    """The version that holds the file's content; None in a dry run."""
    is_new: bool
    changed: bool
    concepts: int
    edges: int
    changes: Sequence[Change] = ()
    conflicts: Sequence[Conflict] = ()
    """Those that wait for review. Until then, local work stands."""
    project: Project | None = field(default=None, repr=False)

    @property
    def questions(self) -> str:
        guesses = sum(conflict.kind == likeness.KIND for conflict in self.conflicts)
        parts = (len(self.conflicts) - guesses, "conflict"), (guesses, likeness.KIND)
        return " and ".join(count(number, word) for number, word in parts if number)


def read_source(path: Path, options: ReadOptions | None = None) -> Source:
    with collector_paused():
        document = read_taxonomy(path, options or ReadOptions())
        taxonomy = Taxonomy.of(document.concepts, document.attributes)
        if taxonomy.size > DEEPEST and depths_of(primary_rows(taxonomy.table())).max() > DEEPEST:
            raise file_error(path, f"the hierarchy is deeper than the limit of {DEEPEST:,} levels.")
        return Source(path, replace(document, concepts=()), taxonomy)


def columns_of(path: Path, options: ReadOptions) -> list[str]:
    """The header, if the file is a table."""
    from taxotui.storage.formats.details import concept_table

    with suppress(FileError):
        header = concept_table(File(path, options)).header
        return (
            header
            if format_for(path) in ("csv", "tsv", "xlsx", "parquet", "paths") and len(header) > 1
            else []
        )
    return []


def import_source(
    workspace: Workspace, source: Source, name: str | None, author: str,
    *, message: str | None = None, prefer: Side | None = None, dry_run: bool = False,
    exported_from: str | int | None = None,
) -> Imported:  # fmt: skip
    """Without a `name`, a new taxonomy named after the file.

    `exported_from` is the version that the file is an edited copy of, for formats that cannot say.
    """
    if exported_from is not None:
        with workspace.read() as tx:
            if name is None or tx.row(TaxonomyRow, name=name.strip()) is None:
                raise WorkspaceError("--exported-from needs the --name of a taxonomy that exists.")
    message = message or f"Import {source.path.name}"
    title, incoming = (name or source.path.stem).strip(), source.taxonomy
    new = Imported(title, None, True, True, incoming.size, incoming.edge_count)
    if dry_run and not workspace.exists:
        return new
    workspace.create()
    with collector_paused(), workspace.read() if dry_run else workspace.write() as tx:
        if (row := tx.row(TaxonomyRow, name=title)) is None:
            if dry_run:
                return new
            project = Project.create(workspace, tx, title, author, incoming, "import", message)
            merging.record_import(project, tx, 1, Patch())
            return replace(new, version=1, project=project)
        if name is None:
            raise WorkspaceError(
                f"A taxonomy is already called “{title}”. "
                f"Pass --name {title} to make its next version, or another name for a new taxonomy."
            )
        return _reimport(Project(workspace, row, author), tx, source, message, prefer, dry_run, exported_from)


def _reimport(
    project: Project, tx: Transaction, source: Source, message: str, prefer: Side | None, dry_run: bool,
    exported_from: str | int | None,
) -> Imported:  # fmt: skip
    branch, document = project.branch(tx), source.document
    ours, before = project.clean_head(tx, branch), branch.head
    if exported_from is not None:
        exported: Taxonomy | None = project.snapshot(tx, exported_from)
    else:
        exported = _stamped_version(project, tx, ours, document.stamps) if document.stamps else None
    base = exported or _last_import(project, tx, before)
    incoming, coverage = _in_language(source.taxonomy, document.coverage, base.language or ours.language)
    ids = reimport.match(incoming, document.own_ids, base, ours)
    # Ours takes nothing for granted, and a file with our own ids needs no guess.
    guessed = [] if prefer == "ours" or document.own_ids else reimport.guess(incoming, ids, base, ours)
    sides = merging.Sides(base, ours, reimport.as_edited(base, incoming, ids, coverage))
    result = merge(*sides, prefer=prefer)
    guessed = [] if prefer else [id for id in guessed if result.taxonomy.in_tree(id)]
    unsettled = result.unsettled + likeness.questions(base, sides.theirs, guessed, {})
    taxonomy, changed = result.taxonomy, differs(ours, result.taxonomy)
    if not dry_run:
        if changed:
            project.add_version(tx, branch, taxonomy, "import", message)
        if exported is None and base.patch_to(sides.theirs):
            merging.record_import(
                project, tx, branch.head, (taxonomy if changed else ours).patch_to(sides.theirs)
            )
        if unsettled:
            merging.hold(
                project, tx, branch, before, sides, "import", message, applied=branch.head, guesses=guessed
            )
    return Imported(
        *(project.name, None if dry_run else branch.head, False, changed, taxonomy.size, taxonomy.edge_count),
        *(diff(ours, taxonomy), unsettled, project),
    )


def _last_import(project: Project, tx: Transaction, head: int) -> Taxonomy:
    """What the last file to reach `head` said, if any did. An import that was undone does not count."""
    imports = {row.version: row for row in tx.rows(ImportRow, taxonomy_id=project.id)}
    versions = {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}
    reached, reverted = {head}, set()
    for number in range(head, 0, -1):
        if number not in reached:
            continue
        row = versions[number]
        if number in imports and number not in reverted:
            return project.snapshot(tx, number).patched(Patch.from_record(imports[number].patch))
        reached.update([row.source] if row.origin == "rollback" and row.source else row.parents)
        if row.origin == "revert" and number not in reverted:
            reverted.add(row.source)
    first = project.snapshot(tx, 1)
    return first.patched(Patch(dict.fromkeys(concept.id for concept in first)))


def _stamped_version(
    project: Project, tx: Transaction, ours: Taxonomy, stamps: Mapping[str, str]
) -> Taxonomy | None:
    """The version, or draft, that most of the file's rows were exported from; None if no row was."""

    def fitting(taxonomy: Taxonomy, ids: set[str]) -> set[str]:
        found = reimport.stamps(taxonomy, taxonomy.many(ids & stamps.keys()).values())
        return {id for id, stamp in found.items() if stamp == stamps[id]}

    previous, fits = ours, fitting(ours, set(stamps))
    best, most = ours, len(fits)
    for number in range(tx.next_number(VersionRow, project.id, "version") - 1, 0, -1):
        if most == len(stamps):
            break
        taxonomy = project.snapshot(tx, number)
        changed = previous.changed_ids(taxonomy)
        # A stamp also covers a concept's children, and the first root's covers the roots.
        for side in (previous, taxonomy):
            changed |= {p for c in side.many(changed).values() for p in c.parents} | set(side.children()[:1])
        previous, fits = taxonomy, (fits - changed) | fitting(taxonomy, changed)
        if len(fits) > most:
            best, most = taxonomy, len(fits)
    return best if most else None


def _in_language(
    incoming: Taxonomy, coverage: reimport.Coverage, main: str
) -> tuple[Taxonomy, reimport.Coverage]:
    """A file in another language than the taxonomy's main one brings translations."""
    if not main or incoming.language == main or coverage.everything:
        return incoming, coverage

    def moved(old: Field) -> Field:
        if old.name not in TEXT_FIELDS or old.qualifier not in (None, main):
            return old
        return Field(old.name, None if old.qualifier else incoming.language or None)

    edited = apply_edits(incoming, [SetLanguage(main)])[0]
    fields = frozenset(map(moved, coverage.fields))
    return Taxonomy.of(list(edited), edited.attributes), replace(coverage, fields=fields)
