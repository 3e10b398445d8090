"""The History tab's commands."""

import asyncio
from collections.abc import Callable

from taxotui.models.errors import WorkspaceError
from taxotui.models.taxonomy.change import KINDS, summarise
from taxotui.models.taxonomy.diff import tally
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.changes import change_preview
from taxotui.tui.dialogs.files import ask_target
from taxotui.tui.dialogs.questions import AskLine, Confirm, Pick
from taxotui.tui.flows.drafting import committed_first, new_branch
from taxotui.tui.history.tab import HistoryTab
from taxotui.tui.review.actions import open_review
from taxotui.workflows import branches, history, merging
from taxotui.workflows.exporting import export_changelog
from taxotui.workflows.history import Version
from taxotui.workflows.project import Project


def _selected(app: Workbench) -> Version:
    entry = app.frame.get(HistoryTab).versions.item
    if entry is None or entry.version is None:
        raise WorkspaceError("Select a version first. The draft becomes one when it is committed.")
    return entry.version


async def open_selected(app: Workbench) -> None:
    tab, tree = app.frame.get(HistoryTab), app.frame.tree_tab
    if (entry := tab.versions.item) is None:
        return
    id = tab.rows.item.concept_id if app.focused is tab.rows and tab.rows.item else None
    if id and await tree.go_to(id):
        return
    version = entry.version.version if entry.version else None
    # A concept that is gone from the draft is shown in the selected version, or else just before it.
    if id and not (version and (await asyncio.to_thread(app.desk.project.load, version)).in_tree(id)):
        version = tab.anchor_version or (entry.version.parent if entry.version else app.desk.draft.head)
    await tree.browse(version)
    await app.frame.show("tree")
    tree.view.reveal(id or "")
    app.tell(f"Browsing v{version}, read-only. Esc goes back to the draft." if version else "")


def compare_with(app: Workbench) -> None:
    tab, number = app.frame.get(HistoryTab), _selected(app).version
    tab.anchor_version = None if tab.anchor_version == number else number
    app.tell(f"Select another version to compare it with v{number}." if tab.anchor_version else "")
    tab.versions.redraw()
    tab.compare()


def toggle_tree(app: Workbench) -> None:
    tab = app.frame.get(HistoryTab)
    tab.as_tree = not tab.as_tree
    tab.compare()


async def filter_kinds(app: Workbench) -> None:
    tab = app.frame.get(HistoryTab)
    await tab.comparing.finished()
    counts = tally(tab.all_changes)
    kinds = {kind: f"{kind}  {counts[kind]:,}" + "  (shown)" * (kind in tab.kinds) for kind in KINDS}
    about = "Choose again to add a kind, or to take it away."
    if (kind := await app.ask(Pick.among("Show only", {"": "all kinds"} | kinds, about))) is not None:
        tab.kinds = tab.kinds ^ {kind} if kind else set()
        tab.compare()


async def changelog(app: Workbench) -> None:
    tab, project = app.frame.get(HistoryTab), app.desk.project
    await tab.comparing.finished()
    title, changes = f"{project.name}: {tab.title.replace('→', 'to')}", tab.changes
    if path := await ask_target(
        app, "Write the changelog to", title.replace(":", "").replace(" ", "-") + ".md"
    ):
        await asyncio.to_thread(export_changelog, project.workspace, title, changes, path)
        app.announce(f"Wrote {count(len(changes), 'change')} to {path}.")


async def crosswalk(app: Workbench) -> None:
    from taxotui.workflows.crosswalks import Crosswalk, export_crosswalk

    (old, new), project = app.frame.get(HistoryTab).between, app.desk.project
    if old is None:
        raise WorkspaceError("Nothing came before v1. Select a later version.")
    ways = {"key": "keys", "path": "paths", "slug": "slugs, as in /a/b, for redirects", "label": "labels"}
    about = "Each old concept with where it stands now. A file named .ttl gets SKOS."
    if not (
        by := await app.ask(
            Pick.among(f"A crosswalk from v{old} to {f'v{new}' if new else 'the draft'}", ways, about)
        )
    ):
        return
    if path := await ask_target(app, "Write the crosswalk to", f"{project.name}-crosswalk.csv"):

        def write(project: Project) -> None:
            found = Crosswalk(project.load(old), project.load(new or "draft"), app.frame.tree_tab.language)
            export_crosswalk(project.workspace, found, path, by, changed=by == "slug")

        await app.desk.run(write)
        app.announce(f"Wrote the crosswalk to {path}.")


async def rollback(app: Workbench) -> None:
    number = _selected(app).version
    if not await committed_first(app, "rolling back"):
        return
    changes = (
        await asyncio.to_thread(history.compare, app.desk.project, app.desk.draft.head, number)
    ).changes
    if number == app.desk.draft.head:
        raise WorkspaceError(f"v{number} is where you are now. Select an older version to roll back to.")
    about = f"This adds a version equal to v{number}: {summarise(tally(changes))}. Later versions are kept."
    if await app.ask(
        Confirm(f"Roll back to v{number}?", about, {"enter": "roll back"}, [change_preview(changes)])
    ):
        version = await app.desk.run(lambda project: history.rollback(project, number))
        await app.frame.tree_tab.browse(None)
        app.announce(f"Rolled back to v{number}, as v{version.version}.")


async def revert(app: Workbench) -> None:
    version = _selected(app)
    about = f"This adds a version that undoes “{version.message}” ({version.summary}); later ones stay."
    question = Confirm(f"Revert v{version.version}?", about, {"enter": "revert"})
    if await committed_first(app, "reverting") and await app.ask(question) is not None:
        await _merge(app, lambda project: merging.revert(project, version.version))


async def merge(app: Workbench) -> None:
    entry = app.frame.get(HistoryTab).versions.item
    here = entry.version.branches if entry and entry.version else ()
    others = [branch for branch in await app.desk.run(branches.list_branches) if not branch.current]
    if not others:
        raise WorkspaceError(f"There is no other branch. {app.keymap.label('history.branch')} starts one.")
    options = {b.name: f"{b.name}  v{b.version}" for b in sorted(others, key=lambda b: b.name not in here)}
    about = "What it has committed is merged; any conflicts come up in Review first."
    name = await app.ask(Pick.among(f"Merge into {app.desk.draft.branch}", options, about))
    if name and await committed_first(app, "merging"):
        await _merge(app, lambda project: merging.merge_branch(project, name))


async def _merge(app: Workbench, workflow: Callable[[Project], Version | merging.WaitingMerge]) -> None:
    outcome = await app.desk.run(workflow)
    if isinstance(outcome, Version):
        app.announce(f"Made v{outcome.version}: {outcome.summary}.")
    else:
        await open_review(app, ("merge", outcome.number))
        app.tell(f"{count(outcome.unsettled, 'conflict')} to settle before anything is merged.", "warn")


async def tag(app: Workbench) -> None:
    number = _selected(app).version
    if name := await app.ask(AskLine(f"Tag v{number}", "A name for it, such as spring-release.", verb="tag")):
        await app.desk.run(lambda project: branches.create_tag(project, name, number))
        app.tell(f"Tagged v{number} as {name}.")


async def branch(app: Workbench) -> None:
    await new_branch(app, _selected(app).version)


async def delete_name(app: Workbench) -> None:
    version = _selected(app)
    options = {name: f"the tag {name}" for name in version.tags}
    options |= {name: f"the branch {name}" for name in version.branches if name != app.desk.draft.branch}
    if not options:
        raise WorkspaceError(f"v{version.version} has no tag, nor a branch other than the current one.")
    if name := await app.ask(Pick.among("Delete", options, "Only the name goes; every version is kept.")):
        delete = branches.delete_tag if name in version.tags else branches.delete_branch
        await app.desk.run(lambda project: delete(project, name))
        app.tell(f"Deleted {options[name]}.")
