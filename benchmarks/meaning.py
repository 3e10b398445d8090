"""Speed of the dashboard, the checks and the ranker, once the embeddings are cached."""

import multiprocessing
import os
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.setup import timed
from benchmarks.terminal import TAXOTUI, peak_megabytes
from benchmarks.workspaces import cost, imported
from taxotui.models.encoder.watch import UNWATCHED
from taxotui.models.placement import duplicates
from taxotui.models.placement.records import Term
from taxotui.storage.workspace import Workspace
from taxotui.workflows import checking, expanding, measuring
from taxotui.workflows.project import Project
from taxotui.workflows.states import State

_TERMS = [
    "cat wheel",
    "sourdough starter",
    "drone racing",
    "solar lantern",
    "oat latte",
    "kayak rack",
    "e-reader",
]


def dashboard(file: Path, folder: Path) -> None:
    cost(*TAXOTUI, "--db", imported(file, folder)[0], "metrics")
    database = imported(file, folder)[0]
    state = State.at(Project.open(Workspace(database), None, "bench"))
    checks = timed(partial(checking.check, state, {}))[1]
    metrics = timed(partial(measuring.measure, state, measuring.Lens(), UNWATCHED))[1]
    whole = [cost(*TAXOTUI, "--db", imported(file, folder)[0], name) for name in ("metrics", "check")]
    print(
        f"{file.stem}: metrics {metrics:.2f} s, as a process {whole[0]}; "
        f"checks {checks:.2f} s, as a process {whole[1]}",
        flush=True,
    )


def _ranker(database: Path, quiet: bool) -> None:
    project = Project.open(Workspace(database), None, "bench")
    taxonomy = project.load()
    ranker, fitting = timed(partial(expanding.fit_ranker, project, taxonomy, measuring.Lens(), UNWATCHED))
    duplicates.prepare(taxonomy)

    def suggest(text: str) -> object:
        return ranker.suggest(Term(text, f"A kind of {text}, number {fitting}")), duplicates.find_duplicates(
            taxonomy, text
        )

    seconds = [timed(partial(suggest, text))[1] for text in ["warm up", *_TERMS]][1:]
    megabytes = peak_megabytes(os.getpid())
    if not quiet:
        print(
            f"  fitting {fitting:.1f} s and {megabytes:.0f} MB; "
            f"a suggestion {1000 * median(seconds):.0f} ms, at most {1000 * max(seconds):.0f}",
            flush=True,
        )


def placing(file: Path, folder: Path) -> None:
    """The first pass fills the cache. Each has a process of its own, to measure its memory."""
    print(f"{file.stem}: the ranker", flush=True)
    database = imported(file, folder)[0]
    for quiet in (True, False):
        process = multiprocessing.get_context("spawn").Process(target=_ranker, args=(database, quiet))
        process.start()
        process.join()
