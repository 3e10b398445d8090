"""Taxonomies in real workspaces, and the command line as a test calls it."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from taxotui.cli import run
from taxotui.workflows import history
from taxotui.workflows.editor import Editor
from taxotui.workflows.example_import import Columns, import_examples
from taxotui.workflows.project import Project

SHOP = """
    Kitchen
      Cups
      Mugs
      Pans
        Woks
    Garden
      Hoses
      Seeds
    Boats
"""


def project_of(workspace, taxonomy, name="shop"):
    with workspace.write() as tx:
        return Project.create(workspace, tx, name, "tester", taxonomy, "edit", "Start")


def reopened(project):
    """The same taxonomy as another process would see it, with nothing cached."""
    return Project.open(type(project.workspace)(project.workspace.path), project.name, "other")


def draft_edits(project, *edits):
    editor = Editor(project)
    for edit in edits:
        editor.edit(edit)
    assert editor.save() == []


def committed(project, *edits, message="Edit"):
    draft_edits(project, *edits)
    return history.commit(project, message).version


@contextmanager
def held_by_a_shell(path):
    script = (
        "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print('held', flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as shell:
        assert shell.stdout.readline().strip() == b"held"
        yield


class CommandLine:
    def __init__(self, workspace, capsys):
        self.workspace, self._capsys = workspace, capsys
        self.notes = ""

    def _run(self, arguments):
        status = run(["--db", str(self.workspace.path), *map(str, arguments)])
        out, self.notes = self._capsys.readouterr()
        return status, out

    def __call__(self, *arguments):
        status, out = self._run(arguments)
        assert status == 0, self.notes
        return out

    def status(self, *arguments):
        return self._run(arguments)[0]

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def sql(self, query):
        return [tuple(row.values()) for row in self.json("sql", query)]

    def paths(self, *arguments):
        return self("export", *arguments, "--format", "paths").splitlines()

    def fails(self, *arguments, changing=False):
        """The message of a fault, which must be one line and leave the workspace as it was."""
        before = self.workspace.path.read_bytes() if self.workspace.path.is_file() else None
        status, _ = self._run(arguments)
        assert status != 0
        errors = [line for line in self.notes.splitlines() if line.startswith("error: ")]
        assert len(errors) == 1 and (changing or len(self.notes.splitlines()) == 1), self.notes
        assert changing or before == (
            self.workspace.path.read_bytes() if self.workspace.path.is_file() else None
        )
        return errors[0]


_THINGS = {
    "Cups": "cup for tea with a saucer",
    "Mugs": "mug for coffee",
    "Woks": "wok for stir-frying",
    "Hoses": "hose for watering the lawn",
    "Seeds": "packet of seeds to sow",
    "Boats": "boat with oars",
}
_QUALITIES = "small large cheap sturdy red blue green plain new light fine rustic basic classic modern"
TEXTS = {label: [f"a {word} {thing}" for word in _QUALITIES.split()] for label, thing in _THINGS.items()}


def with_texts(project):
    """Gives the shop examples, from texts.csv."""
    rows = [f"{text},{label}\n" for label, texts in TEXTS.items() for text in texts]
    Path("texts.csv").write_text("text,label\n" + "".join(rows))
    import_examples(project.workspace, Path("texts.csv"), project.name, "tester", Columns("text", ["label"]))
