"""Importing a file into the open taxonomy, after a preview of what it changes."""

from functools import partial

from taxotui.models.taxonomy.change import summarise
from taxotui.models.taxonomy.diff import tally
from taxotui.tui.app import Workbench
from taxotui.tui.changes import change_preview
from taxotui.tui.dialogs.questions import Confirm, Pick
from taxotui.tui.review.actions import open_review
from taxotui.tui.versions import version_options
from taxotui.workflows import importing
from taxotui.workflows.project import Project


async def import_again(app: Workbench, source: importing.Source, name: str) -> None:
    desk, file = app.desk, source.path.name
    exported_from: int | None = None

    def merge(_: Project, *, dry_run: bool = False) -> importing.Imported:
        return importing.import_source(
            desk.workspace, source, name, app.config.author, dry_run=dry_run, exported_from=exported_from
        )

    base_unknown = not source.document.stamps and desk.draft.head > 1
    other = {"e": "it is an edited export…"} if base_unknown else {}
    kept = "Your own changes stay."
    while True:
        done = await desk.run(partial(merge, dry_run=True))
        if done.changed or done.conflicts:
            about = f"{summarise(tally(done.changes))}. {kept}"
            about += f" {done.questions} will wait in Review." if done.conflicts else ""
            preview = [change_preview(done.changes)]
            question = Confirm(f"Import into {name}?", about, {"enter": "import", **other}, preview)
        else:
            about = f"{name} already has all that {file} says."
            if not other:
                app.announce(about)
                return
            question = Confirm("Nothing to import", about, {"enter": "OK", **other})
        if (answer := await app.ask(question)) != "e":
            break
        options = await version_options(app)
        if version := await app.ask(Pick.among(f"Which version was {file} exported from?", options)):
            exported_from = version
            kept, other = f"Your changes since v{version} stay.", {"e": "another version…"}
    if answer and (done.changed or done.conflicts):
        done = await desk.run(merge)
        app.announce(f"Imported {file}: {summarise(tally(done.changes))}.")
        if done.conflicts:
            await open_review(app, None)
