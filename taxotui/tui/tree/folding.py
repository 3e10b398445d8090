"""Commands that change how much of the tree is in view."""

import asyncio
from collections.abc import Callable

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import ROOT
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskLine
from taxotui.tui.tree.outline import Outline


def toggle(app: Workbench) -> None:
    app.frame.tree_tab.view.toggle()


def zoom_in(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, view = tab.current(to_edit=False), tab.view
    top, trail = (id, ()) if tab.taxonomy.children(id) else (view.parent_id, (id,))
    view.outline.zoom(top)
    view.refold(trail)
    app.frame.refresh_footer()


def zoom_out(app: Workbench) -> None:
    view = app.frame.tree_tab.view
    outline, trail = view.outline, view.trail
    if (top := outline.top) != ROOT:
        outline.zoom(outline.taxonomy.parent(top))
        outline.fold([top], expanded=True)
        view.refold((top, *trail))
        app.frame.refresh_footer()


async def expand_to(app: Workbench) -> None:
    question = AskLine(
        "Expand to depth", "How many levels? 1 collapses everything, and 0 expands everything.", "2"
    )
    if (answer := await app.ask(question)) is None:
        return
    if not answer.isdecimal() or len(answer) > 6:
        raise EditError(f"“{answer}” is not a number of levels.")
    await _refold(app, lambda outline: outline.expand_to(int(answer) or outline.taxonomy.size))


async def expand_more(app: Workbench) -> None:
    def expand(outline: Outline) -> None:
        closed = (level for level in outline.levels() if not outline.expanded.issuperset(level))
        outline.fold(next(closed, ()), expanded=True)

    await _refold(app, expand)


async def expand_less(app: Workbench) -> None:
    def collapse(outline: Outline) -> None:
        opened = (level for level in reversed(outline.levels()) if not outline.expanded.isdisjoint(level))
        outline.fold(next(opened, ()), expanded=False)

    await _refold(app, collapse)


async def _refold(app: Workbench, change: Callable[[Outline], None]) -> None:
    view = app.frame.tree_tab.view
    before = view.outline
    outline = before.copy()
    await asyncio.to_thread(change, outline)
    await asyncio.to_thread(len, outline)
    if view.outline is before:
        view.show(outline, view.trail)
