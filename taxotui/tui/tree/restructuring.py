"""Commands that change the shape of the tree. Most act on all the marked concepts, as one step."""

import asyncio
from collections.abc import Mapping, Sequence

from taxotui.models.errors import EditError
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.editing import quoted
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import AskLine, AskText, Confirm
from taxotui.tui.tree.entry import following
from taxotui.tui.tree.picking import outside, pick_concept


def topmost(taxonomy: Taxonomy, chosen: Mapping[str, str]) -> dict[str, str]:
    """In tree order, without those that go along with a chosen ancestor anyway."""

    def rank(id: str) -> list[float]:
        trail = (*taxonomy.lineage(chosen[id]), id)
        return [taxonomy[step].places[parent] for parent, step in zip((ROOT, *trail), trail, strict=False)]

    tops = [id for id, parent in chosen.items() if chosen.keys().isdisjoint(taxonomy.lineage(parent))]
    return {id: chosen[id] for id in (sorted(tops, key=rank) if len(tops) > 1 else tops)}


async def apply(
    app: Workbench, batch: Sequence[edits.Edit], summary: str, *, keep_marks: bool = False
) -> None:
    """`summary` describes the step if it has more than one edit."""
    tab = app.frame.tree_tab
    await app.desk.edit(*batch, description=summary if len(batch) > 1 else None)
    if not keep_marks:
        tab.view.marked, tab.view.cut = {}, {}
        tab.selection_changed()


async def move_under(
    app: Workbench, chosen: Mapping[str, str], parent: str, before: str | None = None
) -> None:
    tab = app.frame.tree_tab
    moving = await asyncio.to_thread(topmost, tab.taxonomy, chosen)
    way = tab.view.trail
    batch = [edits.Move(id, parent, before, leaving) for id, leaving in moving.items()]
    await apply(app, batch, f"Move {tab.name_of(moving)} to {quoted(tab.taxonomy, parent)}")
    tab.view.reveal(next(iter(moving)), (*(id for id in way if id not in moving.values()), parent))


async def move(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen = tab.selection()
    allowed = outside(tab.taxonomy, list(chosen))
    if (
        parent := await pick_concept(app, f"Move {tab.name_of(chosen)} to", allowed, none="The top level")
    ) is not None:
        await move_under(app, chosen, parent)


def _siblings(app: Workbench) -> tuple[str, list[str]]:
    """The parent that the selection shares, and the selection in order."""
    tab = app.frame.tree_tab
    chosen = tab.selection()
    if len(parents := set(chosen.values())) > 1:
        raise EditError("The marked concepts have different parents. Mark siblings, or move them instead.")
    parent = parents.pop()
    return parent, [id for id in tab.taxonomy.children(parent) if id in chosen] if len(chosen) > 1 else list(
        chosen
    )


async def move_up(app: Workbench) -> None:
    parent, ids = _siblings(app)
    if before := following(app.frame.tree_tab.taxonomy, parent, ids[0], -1):
        await _reorder(app, parent, ids, before)


async def move_down(app: Workbench) -> None:
    parent, ids = _siblings(app)
    taxonomy = app.frame.tree_tab.taxonomy
    if following(taxonomy, parent, ids[-1]):
        await _reorder(app, parent, ids, following(taxonomy, parent, ids[-1], 2))


async def _reorder(app: Workbench, parent: str, ids: Sequence[str], before: str | None) -> None:
    batch = [edits.Reorder(id, before, parent) for id in ids]
    await apply(app, batch, f"Reorder {count(len(ids), 'concept')}", keep_marks=True)


async def promote(app: Workbench) -> None:
    tab = app.frame.tree_tab
    parent, ids = _siblings(app)
    if parent == ROOT:
        raise EditError(f"{tab.name_of(ids)} cannot be promoted from the top level.")
    trail = tab.view.outline.trail_to(parent, tab.view.trail) or ()
    outer = (tab.view.outline.top, *trail)[-2] if trail else tab.taxonomy.parent(parent)
    await move_under(app, dict.fromkeys(ids, parent), outer, following(tab.taxonomy, outer, parent))


async def demote(app: Workbench) -> None:
    tab = app.frame.tree_tab
    parent, ids = _siblings(app)
    if (above := following(tab.taxonomy, parent, ids[0], -1)) is None:
        raise EditError(f"There is no sibling above {tab.name_of(ids)} to go under.")
    await move_under(app, dict.fromkeys(ids, parent), above)


async def sort(app: Workbench) -> None:
    """On a leaf, its siblings are what the user sees as unsorted."""
    tab = app.frame.tree_tab
    parents = {id if tab.taxonomy.children(id) else parent: None for id, parent in tab.selection().items()}
    await apply(
        app, [edits.SortChildren(id, tab.language) for id in parents], f"Sort under {len(parents):,} concepts"
    )


async def group(app: Workbench) -> None:
    """Concepts from several parents are gathered under the lowest ancestor that they share."""
    tab = app.frame.tree_tab
    chosen, taxonomy = await asyncio.to_thread(topmost, tab.taxonomy, tab.selection()), tab.taxonomy
    trails = [(ROOT, *taxonomy.lineage(parent), id) for id, parent in chosen.items()]
    shared = sum(len(set(steps)) == 1 for steps in zip(*(trail[:-1] for trail in trails), strict=False))
    parent, before = trails[0][shared - 1 : shared + 1]
    about = f"The label of a new concept in {quoted(taxonomy, parent)}, above {tab.name_of(chosen)}:"
    if label := await app.ask(AskLine("Insert a parent", about)):
        new = edits.Add(label, parent, before, language=tab.language)
        moves = (edits.Move(id, new.id, leaving=leaving) for id, leaving in chosen.items())
        await apply(app, [new, *moves], f"Group {count(len(chosen), 'concept')} under “{label}”")
        tab.view.reveal(new.id)
        tab.view.toggle(True)


async def split(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id = tab.current()
    about = "Its parts, one to a line. It stays as their parent."
    if text := await app.ask(AskText(f"Split {tab.name_of([id])}", about, listing=True)):
        await app.desk.edit(edits.Split(id, tuple(filter(str.strip, text.split("\n"))), tab.language))
        tab.view.toggle(True)


async def merge(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen, taxonomy = tab.selection(), tab.taxonomy

    def allowed(id: str) -> bool:
        return chosen.keys() != {id} and chosen.keys().isdisjoint(taxonomy.ancestors(id))

    about = "The concept that you choose stays, and gets their children and labels."
    title = f"Merge {tab.name_of(chosen)} into"
    if target := await pick_concept(app, title, allowed, about=about, first=list(chosen)):
        merged = [id for id in chosen if id != target]
        summary = f"Merge {tab.name_of(merged)} into {tab.name_of([target])}"
        await apply(app, [edits.Merge(id, target) for id in merged], summary)
        tab.view.reveal(target)


async def add_parent(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen, taxonomy = tab.selection(), tab.taxonomy
    if parent := await pick_concept(
        app, f"Also put {tab.name_of(chosen)} under", outside(taxonomy, list(chosen))
    ):
        newcomers = [id for id in chosen if parent not in taxonomy.parents(id)] or list(chosen)
        summary = f"Make {tab.name_of([parent])} a parent of {tab.name_of(newcomers)}"
        await apply(app, [edits.AddParent(id, parent) for id in newcomers], summary)


async def drop_parent(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen = tab.selection()
    batch = [edits.DropParent(id, parent) for id, parent in chosen.items()]
    await apply(app, batch, f"Take {tab.name_of(chosen)} out of a parent")


async def deprecate(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen, taxonomy = tab.selection(), tab.taxonomy
    if all(map(taxonomy.is_deprecated, chosen)):
        await apply(app, list(map(edits.Reinstate, chosen)), f"Reinstate {tab.name_of(chosen)}")
        return
    heir = await pick_concept(
        *(
            app,
            f"Deprecate {tab.name_of(chosen)}",
            lambda id: id not in chosen and not taxonomy.is_deprecated(id),
        ),
        none="No replacement",
        about="It stays in place, marked as no longer to be used. What should be used instead?",
    )
    if heir is not None:
        batch = [edits.Deprecate(id, (heir,) if heir else ()) for id in chosen]
        await apply(app, batch, f"Deprecate {tab.name_of(chosen)}")


async def remove(app: Workbench) -> None:
    tab = app.frame.tree_tab
    chosen, taxonomy = tab.selection(), tab.taxonomy
    gone = await asyncio.to_thread(edits.Remove.subtree, taxonomy, *chosen)
    below = len(gone) - len(chosen)
    examples = sum(number for id, number in tab.view.annotations.examples.own.items() if id in gone)
    about = (
        f"This removes {tab.name_of(chosen)}" + f" and {count(below, 'concept')} below" * bool(below) + "."
    )
    if any(len(taxonomy.parents(id)) > 1 for id in chosen):
        about += (
            f" It goes from all its parents; {app.keymap.label('tree.drop_parent')} takes it out of just one."
        )
    about += (
        f" {count(examples, 'example')} will wait to be reassigned." * bool(examples) + " You can undo it."
    )
    choices = {"enter": f"remove {len(gone):,}"} | ({"k": "keep the children"} if below else {})
    if choice := await app.ask(Confirm("Remove?", about, choices)):
        # Deepest first, so that none has already gone with an ancestor.
        order = sorted(chosen, key=lambda id: -len(taxonomy.ancestors(id)))
        summary = f"Remove {count(len(chosen) if choice == 'k' else len(gone), 'concept')}"
        await apply(app, [edits.Remove(id, keep_children=choice == "k") for id in order], summary)
