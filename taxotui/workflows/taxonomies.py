"""The taxonomies of a workspace: listing, starting, renaming and deleting them."""

from typing import NamedTuple

from taxotui.storage import catalog, runs
from taxotui.storage.rows import TaxonomyRow
from taxotui.storage.workspace import Workspace
from taxotui.workflows.project import Project


class Listing(NamedTuple):
    name: str
    branch: str
    version: int
    concepts: int
    edits: int


def list_taxonomies(workspace: Workspace) -> list[Listing]:
    if not workspace.exists:
        return []
    listings = []
    with workspace.read() as tx:
        for row in tx.rows(TaxonomyRow):
            branch = catalog.find_branch(tx, row.id, row.branch)
            concepts = catalog.find_version(tx, row.id, branch.head).concepts
            listings.append(Listing(row.name, branch.name, branch.head, concepts, branch.steps_done))
    return sorted(listings)


def create_taxonomy(workspace: Workspace, name: str, author: str, language: str | None = None) -> Project:
    from taxotui.models.taxonomy.editing import check_language
    from taxotui.models.taxonomy.taxonomy import Taxonomy

    empty = Taxonomy.of((), {"language": check_language(language)} if language else {})
    workspace.create()
    with workspace.write() as tx:
        return Project.create(workspace, tx, name, author, empty, "edit", "Start an empty taxonomy")


def rename_taxonomy(project: Project, name: str) -> None:
    with project.workspace.write() as tx:
        row = project.row(tx)
        row.name = catalog.check_taxonomy_name(tx, name)
    project.name = row.name


def delete_taxonomy(project: Project) -> None:
    """With all its history and trained models, for good."""
    with project.workspace.write() as tx:
        catalog.delete_taxonomy(tx, project.id)
    runs.remove_folder(runs.runs_folder(project.workspace, project.id))
