"""Choosing a concept by typing part of its name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.search import Hit, search
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.tui.dialogs.questions import Pick
from taxotui.tui.paint import Line, tail, width_of

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

_SUGGESTED = 200


def hit_line(taxonomy: Taxonomy, language: str | None, hit: Hit, width: int) -> Line:
    id = hit.concept_id
    if id == ROOT or not taxonomy.in_tree(id):
        return [(hit.text, "italic")]
    label = taxonomy.label(id, language)
    line = [
        ("≈ " * hit.typo, "warn"),
        (label, "bold"),
        (f"  {hit.field}: {hit.text}" * (hit.text != label), "key"),
    ]
    if (parent := taxonomy.parent(id)) != ROOT:
        line.append(
            ("  " + tail(taxonomy.path(parent, language, " › "), max(12, width - width_of(line) - 3)), "dim")
        )
    return line


async def pick_concept(
    app: Workbench, title: str, allowed: Callable[[str], bool], *, none: str = "", about: str = "",
    taxonomy: Taxonomy | None = None, first: Sequence[str] = (),
) -> str | None:  # fmt: skip
    """Untyped, it offers `first`, recent choices and the neighbourhood. `none` words a choice of ROOT."""
    tab = app.frame.tree_tab
    among, language = taxonomy or tab.taxonomy, tab.language
    parents = reversed((ROOT, *tab.view.trail[:-1]))
    nearby = [
        *first,
        *tab.recent_targets,
        *(id for parent in parents for id in among.children(parent)[:_SUGGESTED]),
    ]

    def find(query: str) -> Sequence[Hit]:
        extra = [Hit(ROOT, none, "", False)] if none and query.strip().casefold() in none.casefold() else []
        if query.strip():
            return [hit for hit in search(among, query).hits if allowed(hit.concept_id)] + extra
        ids = [id for id in dict.fromkeys(nearby) if among.in_tree(id) and allowed(id)][:_SUGGESTED]
        return extra + [Hit(id, among.label(id, language), "label", False) for id in ids]

    hit = await app.ask(
        Pick(title, find, partial(hit_line, among, language), about, "Type a label, synonym or key")
    )
    if hit and hit.concept_id != ROOT:
        tab.recent_targets = [hit.concept_id, *tab.recent_targets][:5]
    return hit.concept_id if hit else None


def outside(taxonomy: Taxonomy, ids: Sequence[str]) -> Callable[[str], bool]:
    """Allows what is neither one of `ids` nor under one."""
    chosen = set(ids)
    return lambda id: id not in chosen and chosen.isdisjoint(taxonomy.ancestors(id))
