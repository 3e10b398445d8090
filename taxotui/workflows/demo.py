"""The built-in sample: a model-written shop taxonomy, product texts and a refinement to review."""

from importlib import resources
from pathlib import Path

from taxotui.config import data_folder
from taxotui.models.llm.taxmorph import Options
from taxotui.storage.files import read_text
from taxotui.storage.formats import ReadOptions
from taxotui.storage.workspace import Workspace
from taxotui.workflows.example_import import Columns, import_examples
from taxotui.workflows.importing import import_source, read_source
from taxotui.workflows.project import Project
from taxotui.workflows.refining import refine_from_reply
from taxotui.workflows.taxonomies import delete_taxonomy, list_taxonomies

NAME = "shop"
SAMPLE = Path(str(resources.files("taxotui") / "sample"))


def demo_path() -> Path:
    return data_folder() / "demo.duckdb"


def prepare_demo(workspace: Workspace, author: str, *, reset: bool = False) -> Project:
    """What was done in an earlier demo is kept, unless `reset`."""
    if any(listing.name == NAME for listing in list_taxonomies(workspace)):
        project = Project.open(workspace, NAME, author)
        if not reset:
            return project
        delete_taxonomy(project)
    workspace.create()
    with workspace.write():
        source = read_source(SAMPLE / "shop.csv", ReadOptions(language="en"))
        import_source(workspace, source, NAME, author, message="Import the model-written sample shop")
        import_examples(workspace, SAMPLE / "products.csv", NAME, author, Columns("text", ["key"]))
        project = Project.open(workspace, NAME, author)
        refine_from_reply(
            project, Options(method="paths"), read_text(SAMPLE / "reply.json"), "model-written sample"
        )
        return project
