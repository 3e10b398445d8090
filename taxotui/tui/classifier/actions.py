"""Commands that train, compare, export and use classifiers. The heavy ones run in another process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from taxotui.models.encoder.comparison.report import Comparison
from taxotui.models.encoder.serving.decoding import Choice
from taxotui.models.errors import TaxotuiError
from taxotui.models.words import count
from taxotui.storage.catalog import DRAFT
from taxotui.tui.app import Workbench
from taxotui.tui.classifier.reports import comparison_report
from taxotui.tui.classifier.settings import ask_training, ask_version
from taxotui.tui.classifier.tab import ClassifierTab, Section, run_title
from taxotui.tui.dialogs.files import PickFile, ask_target
from taxotui.tui.dialogs.questions import Pick
from taxotui.tui.paint import Line, meter, tail
from taxotui.workflows import classifying, comparing, progress, runs, training
from taxotui.workflows.background import apart
from taxotui.workflows.runs import ListedRun

Result = TypeVar("Result")
_CANDIDATES, _SURE = 8, 0.5


async def start_apart(
    app: Workbench, title: str, workflow: Callable[..., Result], then: Callable[[Result], Awaitable[str]]
) -> None:
    """`then` gives the announcement, and is skipped if another taxonomy has been opened meanwhile."""
    await app.desk.save()
    project = app.desk.project

    async def ended(result: Result) -> None:
        here = app.desk.is_open and app.desk.project.id == project.id
        app.announce(await then(result) if here else f"{title} of {project.name} has finished.")

    app.job.start(
        f"{title}…",
        lambda report, cancel: apart(project, workflow, lambda now: report(progress.describe(now)), cancel),
        ended,
    )


async def _train(app: Workbench, workflow: Callable[..., ListedRun]) -> None:
    async def trained(listed: ListedRun) -> str:
        await app.frame.get(ClassifierTab).go_to(run_title(listed))
        return f"Run {listed.run} is ready: {listed.outcome}."

    await start_apart(app, "Training", workflow, trained)


async def train(app: Workbench) -> None:
    app.job.check_free()
    if chosen := await ask_training(app):
        await _train(app, partial(training.train, ref=chosen[0], settings=chosen[1]))


async def resume(app: Workbench) -> None:
    await _train(app, partial(training.resume, number=_run(app, runs.INTERRUPTED).run))


async def compare(app: Workbench) -> None:
    app.job.check_free()
    about = "Both get the same quick training, and are scored on the labels that they share."
    if not (b := await ask_version(app, "Judge which version?", about)):
        return
    if not (a := await ask_version(app, f"Judge {b} against", but=b)):
        return
    settings = app.config.training_settings()

    async def compared(found: Comparison) -> str:
        tab, title = app.frame.get(ClassifierTab), f"{a} → {b}"
        tab.comparisons[title] = Section(title, found.verdict, report=comparison_report(found, a, b))
        await tab.go_to(title)
        return comparing.summary(found, a, b)[0]

    await start_apart(app, "Comparing", partial(comparing.compare, a=a, b=b, settings=settings), compared)


def _run(app: Workbench, status: str = runs.FINISHED) -> ListedRun:
    """The selected one, or else the newest that is in this state."""
    tab = app.frame.get(ClassifierTab)
    selected = tab.sections.item and tab.sections.item.run
    if found := next((r for r in (selected, *tab.runs) if r and r.status == status), None):
        return found
    raise TaxotuiError(
        f"There is no {status} run. {app.keymap.label('classifier.train')} trains a classifier."
    )


async def export_model(app: Workbench) -> None:
    app.job.check_free()
    listed = _run(app)
    suggestion = f"{app.desk.project.name}-v{listed.version}-model"
    if folder := await ask_target(app, f"Export run {listed.run} as ONNX, to a new folder", suggestion):

        async def exported(_: object) -> str:
            return f"Exported run {listed.run} to {folder}, and checked it against the trained model."

        export = partial(classifying.export_model, ref=DRAFT, number=listed.run, folder=folder)
        await start_apart(app, "Exporting", export, exported)


async def classify_file(app: Workbench) -> None:
    app.job.check_free()
    listed = _run(app)
    if (entry := await app.ask(PickFile(f"Classify a file with run {listed.run}"))) is None:
        return
    header = await asyncio.to_thread(classifying.columns_of, entry.path)
    names = sorted(header, key=lambda name: name.casefold() != "text")
    if (column := await app.ask(Pick.among("The column of texts", {name: name for name in names}))) is None:
        return
    if target := await ask_target(app, "Write the predictions to", f"{entry.path.stem}-classified.csv"):

        async def classified(done: classifying.Classified) -> str:
            return f"Wrote {count(done.texts, 'prediction')} to {target}, from {done.provider}."

        files = {"source": entry.path, "column": column, "target": target}
        work = partial(classifying.classify_to_file, number=listed.run, options=_options(app), **files)  # type: ignore[arg-type]
        await start_apart(app, "Classifying", work, classified)


def _options(app: Workbench) -> classifying.ClassifyOptions:
    return classifying.ClassifyOptions(device=app.config.device, language=app.frame.tree_tab.language)


async def try_text(app: Workbench) -> None:
    listed, taxonomy = _run(app), app.desk.draft.taxonomy
    app.tell(f"Loading run {listed.run}…")
    predictor = await asyncio.to_thread(classifying.exact_predictor, listed, taxonomy, _options(app))
    app.tell("")

    def find(text: str) -> Sequence[tuple[Choice, bool]]:
        if not text.strip():
            return ()
        prediction = next(predictor.predict([text], top=_CANDIDATES, min_confidence=_SURE))
        return [(prediction.best, True)] * prediction.backed_off + [(c, False) for c in prediction.candidates]

    def draw(item: tuple[Choice, bool], width: int) -> Line:
        (label, confidence), backed_off = item
        note = "  unsure below this" * backed_off
        return [
            *meter(confidence),
            (tail(" › ".join(label.path), width - 15 - len(note)), ""),
            (note, "warn"),
        ]

    dialog = Pick(f"Where does a text land? Run {listed.run}", find, draw, placeholder="Type or paste a text")
    dialog.picker.nothing = "Enter goes to the selected concept."
    if chosen := await app.ask(dialog):
        await app.frame.tree_tab.go_to(chosen[0].label.id)
