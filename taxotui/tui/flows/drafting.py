"""The draft as a whole: undo, redo, commit, and which branch it is on."""

import asyncio
from collections.abc import Callable

from taxotui.models.taxonomy.change import summarise
from taxotui.models.taxonomy.diff import tally
from taxotui.models.taxonomy.draft import Step
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.changes import change_preview
from taxotui.tui.dialogs.questions import AskLine, Confirm, Pick
from taxotui.workflows import branches as branching
from taxotui.workflows import history
from taxotui.workflows.editor import Editor


async def undo(app: Workbench) -> None:
    await _replay(app, Editor.undo, "Undid")


async def redo(app: Workbench) -> None:
    await _replay(app, Editor.redo, "Redid")


async def _replay(app: Workbench, action: Callable[[Editor], Step], verb: str) -> None:
    tab = app.frame.tree_tab
    await tab.browse(None)
    step = await app.desk.change(action)
    app.tell(f"{verb}: {step.description}")
    tab.attend_to(step.patch.concepts)


async def discard(app: Workbench) -> None:
    draft = app.desk.draft
    about = f"This undoes {count(draft.done, 'edit')}, back to v{draft.head}. Redo brings them back."
    if not draft.done:
        app.tell("There are no uncommitted edits.")
    elif await app.ask(Confirm("Undo all uncommitted edits?", about, {"enter": "undo all"})):
        steps = await app.desk.change(Editor.undo_all)
        app.tell(f"Undid {count(len(steps), 'edit')}.")


async def commit(app: Workbench, why: str = "") -> bool:
    draft = app.desk.draft
    if not (changes := await asyncio.to_thread(lambda: draft.changes)):
        app.tell(f"Nothing to commit: the draft is the same as v{draft.head}.")
        return False
    summary = summarise(tally(changes))
    suggestion = draft.last_step.description if draft.done == 1 else summary
    about = f"{why}{summary}. Say why, for those who read the history later."
    question = AskLine(
        f"Commit to {draft.branch}", about, suggestion, verb="commit", above=[change_preview(changes)]
    )
    if (message := await app.ask(question)) is None:
        return False
    version = await app.desk.run(lambda project: history.commit(project, message))
    app.announce(f"Committed v{version.version}: {version.summary}.")
    return True


async def committed_first(app: Workbench, action: str) -> bool:
    """Whether the draft is clean, having offered to commit it."""
    draft = app.desk.draft
    if not await asyncio.to_thread(lambda: draft.changes):
        return True
    return await commit(app, f"Before {action}, the draft must be committed: ")


async def branches(app: Workbench) -> None:
    listed = await app.desk.run(branching.list_branches)
    options = {
        b.name: f"{b.name}  v{b.version}"
        + f" + {count(b.edits, 'edit')}" * bool(b.edits)
        + "  (current)" * b.current
        for b in sorted(listed, key=lambda branch: branch.current)
    }
    name = await app.ask(
        Pick.among("Branches", options | {"": "New branch…"}, "Each branch has a draft of its own.")
    )
    if name == "":
        await new_branch(app, app.desk.draft.head)
    elif name:
        await app.desk.run(lambda project: branching.switch_branch(project, name))
        app.announce(f"Now on {name}.")


async def new_branch(app: Workbench, version: int) -> None:
    draft = app.desk.draft
    about = f"It starts at v{version}." + f" Uncommitted edits stay on {draft.branch}." * bool(draft.done)
    if name := await app.ask(AskLine("New branch", about, verb="create and switch")):
        await app.desk.run(lambda project: branching.create_branch(project, name, version, switch=True))
        app.announce(f"Now on the new branch {name}.")
