"""The File menu: taxonomies, workspaces, import and export."""

import asyncio
from functools import partial
from pathlib import Path

from taxotui.models.errors import TaxotuiError
from taxotui.models.taxonomy.edits import SetKeyPattern, SetUriBase
from taxotui.models.taxonomy.naming import KEY_PATTERN, URI_BASE
from taxotui.models.words import count
from taxotui.storage.formats import FORMATS
from taxotui.storage.workspace import Workspace
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.files import PickFile, ask_target
from taxotui.tui.dialogs.form import Field, Form
from taxotui.tui.dialogs.questions import AskLine, Confirm, Pick
from taxotui.tui.flows.drafting import committed_first
from taxotui.tui.flows.reading import ask_source
from taxotui.tui.flows.reimport import import_again
from taxotui.tui.launch import PATIENCE
from taxotui.workflows import demo, history, importing, taxonomies
from taxotui.workflows.exporting import export_taxonomy
from taxotui.workflows.opening import open_project


async def new(app: Workbench) -> None:
    if name := await app.ask(AskLine("New taxonomy", "What is it called?", verb="create")):
        arguments = app.desk.workspace, name, app.config.author
        await app.desk.open(lambda: open_project(taxonomies.create_taxonomy(*arguments)))


async def import_file(app: Workbench) -> None:
    desk = app.desk
    if (entry := await app.ask(PickFile("Import"))) is None:
        return
    existing = [
        listing.name for listing in await asyncio.to_thread(taxonomies.list_taxonomies, desk.workspace)
    ]
    if (chosen := await ask_source(app, entry.path, existing)) is None:
        return
    source, name = chosen
    if name not in existing:
        await desk.save()
        done = await asyncio.to_thread(
            importing.import_source, desk.workspace, source, name, app.config.author
        )
        assert done.project
        await desk.open(partial(open_project, done.project))
        app.announce(f"Imported {name}: {count(done.concepts, 'concept')}.")
        return
    if not desk.is_open or name != desk.project.name:
        await app.open_workspace(desk.workspace, name)
    if await committed_first(app, "importing"):
        await import_again(app, source, name)


async def export_file(app: Workbench) -> None:
    project, tab = app.desk.project, app.frame.tree_tab
    what = f"v{tab.browsing}" if tab.browsing else "the draft" if app.desk.draft.done else project.name
    name = await app.ask(
        Pick.among(
            f"Export {what} as", {f.name: f"{f.name:<8} {f.title}" for f in FORMATS.values() if f.writable}
        )
    )
    if name and (path := await ask_target(app, "Export to", project.name + FORMATS[name].extension)):
        notes = await asyncio.to_thread(
            export_taxonomy, project.workspace, tab.taxonomy, name, path, tab.language
        )
        app.announce(f"Wrote {count(tab.taxonomy.size, 'concept')} to {path}.")
        if notes:
            await app.ask(Confirm(f"Exported to {path.name}", "\n\n".join(notes), {"enter": "OK"}))


async def switch(app: Workbench) -> None:
    workspace = app.desk.workspace
    current = app.desk.project.name
    listed = sorted(
        await asyncio.to_thread(taxonomies.list_taxonomies, workspace), key=lambda t: t.name == current
    )
    options = {t.name: f"{t.name}  {count(t.concepts, 'concept')}, v{t.version}" for t in listed}
    if name := await app.ask(Pick.among("Switch taxonomy", options, f"In {workspace.path}")):
        await app.open_workspace(workspace, name)


async def open_workspace(app: Workbench) -> None:
    if entry := await app.ask(PickFile("Open a workspace, or name a new one", may_be_new=True)):
        await app.open_workspace(Workspace(entry.path, PATIENCE))


async def recent(app: Workbench) -> None:
    current = str(app.desk.workspace.path)
    known = reversed(app.memory.workspaces.items())
    options = {path: f"{name}  {path}" for path, name in known if path != current and Path(path).exists()}
    if not options:
        app.tell("No other workspace has been open yet.")
    elif path := await app.ask(Pick.among("Recent workspaces", options)):
        await app.open_workspace(Workspace(Path(path), PATIENCE))


async def sample(app: Workbench) -> None:
    workspace = Workspace(demo.demo_path(), PATIENCE)
    await app.desk.open(lambda: open_project(demo.prepare_demo(workspace, app.config.author)))


async def rename_taxonomy(app: Workbench) -> None:
    old = app.desk.project.name
    if (name := await app.ask(AskLine("Rename taxonomy", value=old, verb="rename"))) and name != old:
        await app.desk.run(lambda project: taxonomies.rename_taxonomy(project, name))
        app.memory.workspaces[str(app.desk.workspace.path)] = name
        app.announce(f"Renamed {old} to {name}.")


async def delete_taxonomy(app: Workbench) -> None:
    project, size = app.desk.project, app.desk.draft.taxonomy.size
    versions = count(len(await app.desk.run(history.log)), "version")
    about = f"This deletes {count(size, 'concept')} and {versions} for good; it cannot be undone. "
    typed = await app.ask(
        AskLine(f"Delete {project.name}?", about + "Type its name to confirm.", verb="delete")
    )
    if typed == project.name:
        await asyncio.to_thread(taxonomies.delete_taxonomy, project)
        await app.open_workspace(project.workspace)
        app.announce(f"Deleted {project.name}.")
    elif typed is not None:
        app.complain("That is not its name, so nothing was deleted.")


async def quit(app: Workbench) -> None:
    if app.job.running:
        about = "A run is in progress. What it has finished is kept, and it can be resumed."
        if await app.ask(Confirm("Stop the run and quit?", about, {"enter": "quit"})) is None:
            return
        await app.job.stop()
    try:
        await app.desk.save()
    except TaxotuiError as error:
        about = f"{count(app.desk.unsaved, 'edit')} could not be saved, and would be lost. {error}"
        if not await app.ask(Confirm("Quit without saving?", about, {"Q": "quit and lose them"})):
            return
    await app.remember()
    app.exit()


async def naming(app: Workbench) -> None:
    while True:
        pattern, base = (app.desk.draft.taxonomy.attributes.get(name, "") for name in (KEY_PATTERN, URI_BASE))
        fields = [Field("p", "New keys", pattern or "none"), Field("b", "URIs start", base or "as they come")]
        key = await app.ask(Form("Keys and URIs", "A key that is a URI is used as it is.", fields))
        if key is None:
            return
        if key == "p":
            about = "Such as cat-{n:4}, {parent}.{n}, {slug} or https://example.org/{uuid}."
            question = AskLine("The pattern for new keys", about, pattern, optional=True)
        else:
            question = AskLine(
                "What URIs start with", "Such as https://example.org/terms/.", base, optional=True
            )
        if (text := await app.ask(question)) is not None:
            await app.desk.edit(SetKeyPattern(text) if key == "p" else SetUriBase(text))
