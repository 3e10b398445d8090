"""Training a classifier on a version, and resuming a run that was interrupted."""

import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.embedding.runtime import provider_for
from taxotui.models.encoder.folders import write_text
from taxotui.models.encoder.settings import DEFAULT_ENCODER, Settings
from taxotui.models.encoder.training import training
from taxotui.models.encoder.training.records import Result
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import BusyError, TaxotuiError, WorkspaceError
from taxotui.models.metrics.probe import structure_probe
from taxotui.storage import catalog
from taxotui.storage import runs as store
from taxotui.storage.rows import TrainingRunRow
from taxotui.storage.runs import Figure
from taxotui.workflows.examples import placed_in, stored_examples
from taxotui.workflows.project import Project
from taxotui.workflows.runs import (
    FINISHED,
    INTERRUPTED,
    RUNNING,
    ListedRun,
    find_run,
    list_runs,
    training_lock,
)

EXAMPLE_IDS = "example-ids.json"
"""In a run's folder: the example that each of its indexes stands for."""


def train(project: Project, ref: str | int, settings: Settings, watch: Watch) -> ListedRun:
    """Takes up an interrupted run of the same version, examples and settings, rather than start again."""
    return resume(project, _prepare(project, ref, settings, watch), watch)


def resume(project: Project, number: int, watch: Watch) -> ListedRun:
    run = find_run(project, number).open()
    try:
        with training_lock(run.folder).acquire(timeout=0.5, blocking=True):
            _record(project, number, RUNNING)
            try:
                probe = structure_probe(run.labels, paths=run.plan.settings.representation == "path")
                result = training.train(run, watch, probe=probe)
            except TaxotuiError as error:
                with suppress(BusyError):
                    _record(project, number, INTERRUPTED)
                raise type(error)(f"{error} Run {number} can be resumed.") from error
            _record(project, number, FINISHED, run, result)
    except Timeout:
        raise WorkspaceError(f"Run {number} is being trained by another process. Wait for it.") from None
    return find_run(project, number)


def _prepare(project: Project, ref: str | int, settings: Settings, watch: Watch) -> int:
    """What would fail at once fails here, before a run is recorded."""
    with project.workspace.read() as tx:
        draft = project.draft(tx, project.branch(tx)) if ref == catalog.DRAFT else None
        version = draft.head if draft else project.version(tx, ref).version
        taxonomy = draft.taxonomy if draft else project.snapshot(tx, version)
    edits = draft.done if draft and draft.changes else 0
    examples = placed_in(taxonomy, stored_examples(project))
    about = {"taxonomy": project.name, "taxonomy_id": project.id, "version": version, "edits": edits}
    if settings.encoder and (folder := Path(settings.encoder).expanduser()).is_dir():
        settings = settings.model_copy(update={"encoder": str(folder.resolve())})
    provider_for(settings.device)
    fresh = store.runs_folder(project.workspace, project.id) / f".new-{secrets.token_hex(6)}"
    try:
        run = Run.create(fresh, taxonomy, [example.for_training for example in examples], settings, about)
        load_encoder(run.plan.settings.encoder or DEFAULT_ENCODER, watch)
        for listed in list_runs(project):
            if listed.status == INTERRUPTED and _same(run, Run(listed.folder)):
                return listed.run
        write_text(fresh / EXAMPLE_IDS, json.dumps([example.stored.id for example in examples]))
        return _register(project, run, version, edits)
    finally:
        store.remove_folder(fresh)


def _same(one: Run, other: Run) -> bool:
    with suppress(TaxotuiError):
        return one.plan == other.plan and one.labels.concepts == other.labels.concepts
    return False


def _register(project: Project, run: Run, version: int, edits: int) -> int:
    settings = run.plan.settings
    with project.workspace.write() as tx:
        number = tx.next_number(TrainingRunRow, project.id)
        # Another copy of the workspace, or a restored backup, may have left a folder of that number.
        while (folder := store.run_folder(project.workspace, project.id, number)).exists():
            number += 1
        run.folder.rename(folder)
        tx.add(
            TrainingRunRow(
                taxonomy_id=project.id,
                number=number,
                version=version,
                uncommitted_edits=edits,
                recipe=settings.recipe,
                encoder=str(settings.encoder),
                seed=settings.seed,
                settings=settings.model_dump(mode="json"),
                data_checksum=run.plan.data,
                examples=run.plan.examples,
                status=INTERRUPTED,
            )
        )
        return number


def _record(
    project: Project, number: int, status: str, run: Run | None = None, result: Result | None = None
) -> None:
    with project.workspace.write() as tx:
        if (row := tx.row(TrainingRunRow, taxonomy_id=project.id, number=number)) is None:
            raise WorkspaceError(f"Run {number} was deleted while it trained.")
        row.status = status
        if run and result:
            row.seconds, row.macro_f1 = result.seconds, result.test.macro_f1 if result.test else None
            store.write_figures(tx, row, _figures(run, result))


def _figures(run: Run, result: Result) -> Iterator[Figure]:
    for point in run.curve():
        yield from (Figure(name, value, step=point.step) for name, value in point.values.items())
    if result.validation:
        yield from (Figure(f"validation_{name}", v) for name, v in result.validation.headline().items())
    if scores := result.test:
        yield from (Figure(name, value) for name, value in scores.headline().items())
        for level in scores.levels:
            yield Figure("macro_f1", level.macro_f1, depth=level.level)
            yield Figure("micro_f1", level.micro_f1, depth=level.level)
        yield from (Figure("f1", concept.f1, concept_id=concept.id) for concept in scores.concepts)
