"""SIGKILL at random moments. All that was called saved must be there, and no half of anything else."""

import json
import multiprocessing
import random
import time
from collections import Counter
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.workspaces import made_up
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.watch import UNWATCHED
from taxotui.models.llm.taxmorph import Options
from taxotui.models.taxonomy.edits import Add
from taxotui.storage.workspace import Workspace
from taxotui.workflows import doctor, history, refining, reviewing, runs, taxonomies, training
from taxotui.workflows.editor import Editor
from taxotui.workflows.example_import import Columns, ExampleOptions, import_examples
from taxotui.workflows.importing import import_source, read_source
from taxotui.workflows.project import Project

# With the most seconds that each may run before it is killed: enough to go through it a few times.
ACTIVITIES = {"edit": 0.3, "commit": 0.4, "import": 0.4, "refine": 0.6, "train": 1.2}
_ROUNDS_PER_WORKSPACE, _IMPORTED, _AT_ONCE = 25, 2000, 3


def _work(path: Path, activity: str, name: str, said: Connection) -> None:
    workspace = Workspace(path)
    project = Project.open(workspace, "main", "crash")
    if activity == "refine" and history.status(project).changes:
        history.commit(project, "Before refining")
    said.send(None)
    for step in count():
        token = f"{name}-{step}"
        if activity == "import":
            import_source(workspace, read_source(path.with_name(f"made-up-{_IMPORTED}.csv")), token, "crash")
        elif activity == "train":
            token = str(training.train(project, 1, Settings(seed=step, threads=1), UNWATCHED).run)
        elif activity == "refine":
            taxonomy = project.load()
            reply = {
                taxonomy.path(id): f"Food > {token} {n}"
                for n, id in enumerate(taxonomy.children(taxonomy.children()[0]))
            }
            number = refining.refine_from_reply(project, Options("paths"), json.dumps(reply), "crash")
            reviewing.accept_all(project, number)
            reviewing.conclude(project, number, token)
        else:
            editor = Editor(project)
            editor.edit(*(Add(f"{token} {n}") for n in range(_AT_ONCE)))
            editor.save()
            if activity == "commit":
                history.commit(project, token)
        said.send(token)


def _verify(path: Path, saved: dict[str, set[str]]) -> None:
    workspace = Workspace(path)
    assert [finding.status for finding in doctor.check_workspace(workspace)] == [doctor.OK]
    project, listed = Project.open(workspace, "main", "crash"), taxonomies.list_taxonomies(workspace)
    taxonomy, log = project.load(), history.log(project)
    tops, foods = (
        Counter(taxonomy.label(id).split()[0] for id in taxonomy.children(p))
        for p in ("", taxonomy.children()[0])
    )
    assert saved["edit"] | saved["commit"] <= tops.keys()
    assert {number for token, number in tops.items() if token != "Food"} <= {_AT_ONCE}
    assert saved["commit"] | saved["refine"] <= {version.message for version in log}
    assert all(version.summary == f"{_AT_ONCE} renamed" for version in log if version.origin == "refine")
    assert len(foods) in (1, _AT_ONCE) and (len(foods) == 1 or not saved["refine"])
    assert saved["import"] <= {listing.name for listing in listed}
    assert all(listing.concepts == _IMPORTED for listing in listed if listing.name != "main")
    assert saved["train"] <= {str(run.run) for run in runs.list_runs(project) if run.status == runs.FINISHED}


def _fresh(folder: Path, number: int) -> Path:
    texts, path = folder / "texts.csv", folder / f"crashed-{number}.duckdb"
    rows = (f"{label} number {n},Food,{label}\n" for label in ("Tea", "Rice", "Soup") for n in range(12))
    texts.write_text("text,top,label\n" + "".join(rows), encoding="utf-8")
    import_examples(
        Workspace(path),
        texts,
        "main",
        "crash",
        Columns("text", ["top", "label"]),
        ExampleOptions(create=True),
    )
    return path


def survive(folder: Path, rounds: int, seed: int = 0) -> int:
    """Raises if anything was lost. Returns how many things were called saved."""
    context, rng, total = multiprocessing.get_context("forkserver"), random.Random(seed), 0
    context.set_forkserver_preload([__name__])
    made_up(folder, _IMPORTED)
    load_encoder()
    for number in range(rounds):
        if not number % _ROUNDS_PER_WORKSPACE:
            path, saved = _fresh(folder, number), {activity: set[str]() for activity in ACTIVITIES}
        activity = list(ACTIVITIES)[number % len(ACTIVITIES)]
        heard, said = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(path, activity, f"r{number}", said))
        process.start()
        said.close()
        heard.recv()
        # However slow the machine, half of the rounds have something to lose.
        if number % 2:
            heard.poll(None)
        time.sleep(rng.uniform(0, ACTIVITIES[activity]))
        assert process.is_alive(), f"{activity} failed by itself"
        process.kill()
        process.join()
        try:
            while True:
                saved[activity].add(heard.recv())
                total += 1
        except EOFError:
            _verify(path, saved)
    return total
