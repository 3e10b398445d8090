"""The Dashboard's commands."""

from functools import partial

from taxotui.models.errors import EditError, TaxotuiError
from taxotui.models.quality.finding import Finding
from taxotui.models.taxonomy.waivers import Waive
from taxotui.models.words import count
from taxotui.storage.catalog import DRAFT
from taxotui.tui.app import Workbench
from taxotui.tui.classifier.actions import start_apart
from taxotui.tui.classifier.settings import ask_version
from taxotui.tui.dashboard.items import Waived, fix_of
from taxotui.tui.dashboard.sections import BESIDE
from taxotui.tui.dashboard.tab import DashboardTab
from taxotui.tui.dialogs.files import ask_target
from taxotui.tui.dialogs.questions import AskLine, Confirm, Pick
from taxotui.workflows import checking, runs
from taxotui.workflows.report.page import write_report


async def open_selected(app: Workbench) -> None:
    tab = app.frame.get(DashboardTab)
    if tab.item is None:
        app.frame.set_focus(tab.contents)
    elif (id := tab.item.concept_id) and not await app.frame.tree_tab.go_to(id):
        app.tell("That concept is not in the draft.")


async def _on_the_draft(app: Workbench) -> DashboardTab:
    """Once its lists are up to date, so that a key never acts on a row that an edit has outdated."""
    tab = app.frame.get(DashboardTab)
    if tab.ref:
        raise EditError(
            f"{tab.ref} is read-only. {app.keymap.label('dashboard.choose_version')} goes back to the draft."
        )
    if tab.results and tab.results.state.taxonomy is not app.desk.draft.taxonomy:
        await tab.working.finished()
    return tab


async def fix(app: Workbench) -> None:
    tab = await _on_the_draft(app)
    listed = [item for item in tab.contents.items if isinstance(item, Finding)]
    if tab.item is None and (edits := checking.fixes(app.desk.draft.taxonomy, listed)):
        title = f"Fix {listed[0].check}: {count(len(edits), 'edit')}"
        if await app.ask(
            Confirm(f"{title}?", "It is one step of the draft, and can be undone.", {"enter": "fix"})
        ):
            await app.desk.edit(*edits, description=title)
    elif found := fix_of(tab.item):
        await app.desk.edit(*found)
    else:
        app.tell("There is no obvious fix here. Enter leads to the concept.")


async def waive(app: Workbench) -> None:
    item = (await _on_the_draft(app)).item
    if isinstance(item, Waived):
        await app.desk.edit(Waive(item.finding.check, item.concept_id, None))
    elif isinstance(item, Finding):
        about = "Why is it fine as it is? The waiver holds until the concept is renamed."
        if (
            reason := await app.ask(AskLine(f"Waive {item.check}", about, verb="waive", optional=True))
        ) is not None:
            await app.desk.edit(Waive(item.check, item.concept_id, reason))
    else:
        raise TaxotuiError("Select one of a check's findings to waive it.")


async def choose_version(app: Workbench) -> None:
    tab = app.frame.get(DashboardTab)
    if ref := await ask_version(app, "Measure"):
        is_draft = ref == DRAFT or (ref == f"v{app.desk.draft.head}" and not app.desk.draft.done)
        tab.ref = None if is_draft else ref
        await tab.load()


async def compare_with(app: Workbench) -> None:
    tab = app.frame.get(DashboardTab)
    if ref := await ask_version(app, "Put beside it", but=_shown(app)):
        tab.beside, tab.wanted = ref, BESIDE
        await tab.load()


def _shown(app: Workbench) -> str:
    draft = app.desk.draft
    return app.frame.get(DashboardTab).ref or (DRAFT if draft.done else f"v{draft.head}")


async def choose_encoder(app: Workbench) -> None:
    tab = app.frame.get(DashboardTab)
    trained = [
        r for r in await app.desk.run(runs.list_runs) if r.status == runs.FINISHED and r.recipe != "quick"
    ]
    options = {0: "the base encoder"} | {r.run: f"run {r.run}: {r.recipe} on {r.trained_on}" for r in trained}
    about = "The tuned and paper recipes train an encoder; quick leaves it as it is."
    if (run := await app.ask(Pick.among("Measure with", options, about))) is not None:
        tab.run = run or None
        await tab.load()


async def toggle_paths(app: Workbench) -> None:
    tab = app.frame.get(DashboardTab)
    tab.paths = not tab.paths
    await tab.load()


async def report(app: Workbench) -> None:
    app.job.check_free()
    tab, b = app.frame.get(DashboardTab), _shown(app)
    if not (a := tab.beside or await ask_version(app, f"Report on {b} against", but=b)):
        return
    if path := await ask_target(app, "Write the report to", f"{app.desk.project.name}-{a}-{b}.html"):

        async def written(_: None) -> str:
            return f"Wrote {path}."

        how = {"lens": tab.lens, "settings": app.config.training_settings(), "severities": app.config.checks}
        await start_apart(app, "Reporting", partial(write_report, a=a, b=b, path=path, **how), written)  # type: ignore[arg-type]
