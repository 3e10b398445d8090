"""Marks and the clipboard."""

import asyncio

from taxotui.models.taxonomy.editing import quoted
from taxotui.models.taxonomy.edits import Add
from taxotui.models.words import count
from taxotui.storage.formats.outline import parse_outline
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskText
from taxotui.tui.tree.restructuring import move_under, topmost


def mark(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, view = tab.current(), tab.view
    if view.marked.pop(id, None) is None:
        view.marked[id] = view.parent_id
    view.step(1)
    tab.selection_changed()


def mark_all(app: Workbench) -> None:
    tab = app.frame.tree_tab
    tab.current()
    view = tab.view
    everything = tab.placed(dict.fromkeys(tab.hits or tab.taxonomy.children(view.parent_id), view.parent_id))
    if everything.keys() <= view.marked.keys():
        view.marked = {id: parent for id, parent in view.marked.items() if id not in everything}
    else:
        view.marked |= everything
    tab.selection_changed()


def cut(app: Workbench) -> None:
    tab = app.frame.tree_tab
    tab.view.cut, tab.view.marked = tab.selection(), {}
    tab.selection_changed()
    app.tell(
        f"Cut {tab.name_of(tab.view.cut)}. Go to the new parent and press {app.keymap.label('tree.paste')}."
    )


async def paste(app: Workbench) -> None:
    tab = app.frame.tree_tab
    if waiting := tab.placed(tab.view.cut):
        await move_under(app, waiting, tab.current())
    else:
        await paste_outline(app, app.clipboard)


async def copy(app: Workbench) -> None:
    tab = app.frame.tree_tab
    taxonomy, language = tab.taxonomy, tab.language
    chosen = tab.placed(tab.view.marked) or {tab.current(to_edit=False): tab.view.parent_id}

    def lines() -> list[str]:
        rows = (
            row for top in topmost(taxonomy, chosen) for row in [(-1, top), *taxonomy.walk(top, repeat=True)]
        )
        return [
            f"{'  ' * (depth + 1)}- {' '.join(taxonomy.label(id, language).split())}\n" for depth, id in rows
        ]

    copied = await asyncio.to_thread(lines)
    app.copy_to_clipboard("".join(copied))
    app.tell(f"Copied {count(len(copied), 'label')} as an outline.")


async def paste_outline(app: Workbench, text: str = "") -> None:
    tab = app.frame.tree_tab
    tab.check_editable()
    top = tab.view.concept or tab.view.outline.top
    about = "One concept to a line, indented under its parent. Markdown bullets are fine."
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if not (
        outline := await app.ask(AskText(f"Add to {quoted(tab.taxonomy, top)}", about, text, listing=True))
    ):
        return
    trail, additions = [top], []
    for depth, label in await asyncio.to_thread(parse_outline, outline):
        additions.append(Add(label, trail[depth], language=tab.language))
        trail[depth + 1 :] = [additions[-1].id]
    if additions:
        summary = f"Add {count(len(additions), 'concept')} to {quoted(tab.taxonomy, top)}"
        await app.desk.edit(*additions, description=summary)
        tab.view.outline.fold({addition.parent for addition in additions}, expanded=True)
        tab.view.reveal(additions[0].id, (top,))
