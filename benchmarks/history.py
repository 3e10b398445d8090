"""Whether a long history slows anything down, and what it takes on disk. The calls are those of the app."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.setup import timed
from benchmarks.terminal import TAXOTUI
from benchmarks.workspaces import cost, imported
from taxotui.models.taxonomy.edits import Remove, Rename
from taxotui.storage.workspace import Workspace
from taxotui.workflows import history
from taxotui.workflows.editor import Editor
from taxotui.workflows.project import Project


def report(file: Path, folder: Path, versions: int) -> None:
    database, _ = imported(file, folder)
    project, rng = Project.open(Workspace(database), None, "bench"), random.Random(0)
    editor, start = Editor(project), database.stat().st_size
    ids = [id for _, id in editor.draft.taxonomy.walk()]

    def commit() -> float:
        editor.refresh()
        for id in rng.sample(ids, 10):
            editor.edit(Rename(id, f"Label {rng.getrandbits(40)}"))
        editor.save()
        return timed(partial(history.commit, project, "Ten edits"))[1]

    def sample() -> str:
        rounds = []
        for _ in range(5):
            made, head = commit(), editor.draft.head + 1
            steps: list[Callable[[], object]] = [
                partial(history.compare, project, head - 1, head),
                partial(history.rollback, project, head - 1),
            ]
            rounds.append([made, *(timed(step)[1] for step in steps)])
        return "commit {:.0f} ms, diff {:.0f} ms, rollback {:.0f} ms".format(
            *(1000 * median(x) for x in zip(*rounds, strict=True))
        )

    print(f"{file.stem} from version 2: {sample()}", flush=True)
    while editor.draft.head < versions:
        commit()
    print(f"{file.stem} from version {versions:,}: {sample()}")
    print(f"A version of ten edits adds {(database.stat().st_size - start) / versions / 1000:.1f} kB")
    print(
        *(
            f"{name} {cost(*TAXOTUI, '--db', database, name, rounds=3).seconds:.2f} s"
            for name in ("log", "status")
        )
    )
    editor.refresh()
    taxonomy = editor.draft.taxonomy
    tops = (id for depth, id in taxonomy.walk(levels=14) if len(taxonomy.children(id)) > 1)
    if top := next((id for id in tops if 9_000 < len(taxonomy.descendants(id)) < 15_000), None):
        removing = timed(lambda: (editor.edit(Remove(top)), editor.save()))[1]
        undoing = timed(lambda: (editor.undo(), editor.save()))[1]
        print(
            f"A subtree of {len(taxonomy.descendants(top)):,}: remove {removing:.2f} s, undo {undoing:.2f} s"
        )
