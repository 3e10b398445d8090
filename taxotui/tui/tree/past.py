"""One concept's past: who changed it, and bringing it back."""

import asyncio

from taxotui.models.taxonomy.change import summarise
from taxotui.models.taxonomy.diff import diff, tally
from taxotui.models.taxonomy.edits import Restore, apply_edits
from taxotui.tui.app import Workbench
from taxotui.tui.changes import change_preview, kind_part
from taxotui.tui.dialogs.questions import Confirm, Pick, Read
from taxotui.tui.paint import Line, wrapped
from taxotui.tui.versions import version_options
from taxotui.workflows import history


async def blame(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id = tab.current(to_edit=False)
    entries = await app.desk.run(lambda project: history.blame(project, id, tab.browsing or "draft"))

    def lay_out(width: int) -> list[Line]:
        lines: list[Line] = []
        for index, (version, change) in enumerate(entries):
            if index == 0 or version != entries[index - 1].version:
                lines += [[]] * bool(index)
                if version is None:
                    lines.append([("draft ", "key bold"), ("not committed yet", "dim")])
                else:
                    about = f"{version.author} · {version.created_at:%Y-%m-%d %H:%M} · {version.origin}"
                    lines.append([(f"v{version.version} ", "key bold"), (about, "dim")])
                    lines += [[(text, "bold")] for text in wrapped(version.message, width)]
            first, *more = wrapped(f"{change.label}  {change.detail}", width - 15)
            lines += [
                [("  ", ""), kind_part(change.kind), (first, "")],
                *([(" " * 15 + text, "")] for text in more),
            ]
        return lines

    await app.ask(Read(f"Who changed {tab.name_of([id])}", lay_out))


async def restore(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, version = tab.current(to_edit=False), tab.browsing
    if version is None:
        options = await version_options(app)
        if (version := await app.ask(Pick.among(f"Restore {tab.name_of([id])} from", options))) is None:
            return
    edit = Restore(id, await asyncio.to_thread(app.desk.project.load, version))
    now = app.desk.draft.taxonomy
    if not (changes := await asyncio.to_thread(lambda: diff(now, apply_edits(now, [edit])[0]))):
        app.tell(f"{tab.name_of([id])} is already as it was in v{version}.")
        return
    about = f"In the draft: {summarise(tally(changes))}. You can undo it."
    title = f"Restore {tab.name_of([id])} from v{version}?"
    if await app.ask(Confirm(title, about, {"enter": "restore"}, [change_preview(changes)])):
        await app.desk.edit(edit)
        await tab.go_to(id)
