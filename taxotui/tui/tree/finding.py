"""Search, and find and replace."""

from collections.abc import Callable, Sequence
from functools import partial

from taxotui.models.taxonomy import search as index
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.paint import literal
from taxotui.tui.tree.replacing import AskReplacements

_HITS_KEPT = 1000


async def search(app: Workbench) -> None:
    look_up = partial(index.search, app.frame.tree_tab.taxonomy, limit=_HITS_KEPT)
    await search_with(app, look_up, "Search", "Case, accents and typos do not matter.")


async def search_with(app: Workbench, look_up: Callable[[str], index.Found], title: str, advice: str) -> None:
    """The tree follows the selected hit, so that it is seen in context. Backing out restores the folds."""
    tab = app.frame.tree_tab
    tab.current(to_edit=False)
    finder, view, taxonomy = tab.finder, tab.view, tab.taxonomy
    before, trail, total = view.outline.copy(), view.trail, 0

    def find(query: str) -> Sequence[index.Hit]:
        nonlocal total
        hits, total = look_up(query)
        return hits

    def follow() -> None:
        if tab.taxonomy is taxonomy:
            view.show(before.copy(), trail)
        if hit := finder.rows.item:
            view.reveal(hit.concept_id)

    def listed() -> None:
        tab.hits = [hit.concept_id for hit in finder.rows.items]
        view.hits, tab.last_hit = frozenset(tab.hits), 0
        finder.border_title = literal(f"{title} · {count(total, 'hit')}" if finder.input.value else title)
        finder.rows.empty = "Nothing matches." if finder.input.value.strip() else advice
        follow()

    finder.find, finder.listed, finder.rows.moved = find, listed, follow
    finder.rows.chosen = lambda: finder.end("enter")
    await finder.update("")
    if await finder.ask(finder.input) == "escape":
        await finder.update("")
    elif total > len(tab.hits):
        app.tell(f"Keeping the best {len(tab.hits):,} of {total:,} hits.")
    app.frame.refresh_footer()


def next_hit(app: Workbench, direction: int = 1) -> None:
    tab = app.frame.tree_tab
    if not (hits := list(filter(tab.taxonomy.in_tree, tab.hits))):
        app.tell(f"There are no hits to go through. {app.keymap.label('tree.search')} searches.")
        return
    here = tab.view.concept
    tab.last_hit = ((hits.index(here) if here in hits else tab.last_hit) + direction) % len(hits)
    tab.view.reveal(hits[tab.last_hit])
    app.tell(f"Hit {tab.last_hit + 1:,} of {len(hits):,}.")


def previous_hit(app: Workbench) -> None:
    next_hit(app, -1)


async def next_change(app: Workbench) -> None:
    tab = app.frame.tree_tab
    here = tab.current()
    await tab.annotating.finished()
    notes = tab.view.annotations
    if not (changed := sorted({*notes.changes, *notes.lost} - {ROOT}, key=tab.taxonomy.path)):
        app.tell("No concept in the tree has an uncommitted change.")
        return
    at = (changed.index(here) + 1) % len(changed) if here in changed else 0
    tab.view.reveal(changed[at])
    app.tell(f"Change {at + 1:,} of {len(changed):,}.")


async def replace(app: Workbench) -> None:
    tab = app.frame.tree_tab
    tab.current()
    dialog = AskReplacements(tab.taxonomy, tab.view.outline.top, tab.language)
    if found := await app.ask(dialog):
        summary = f"Replace “{dialog.picker.input.value}” in {count(len(found), 'place')}"
        await app.desk.edit(*(replacement.edit for replacement in found), description=summary)
