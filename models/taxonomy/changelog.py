"""A diff arranged for reading: as a tree, or as a Markdown changelog."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from taxotui.models.taxonomy.change import KINDS, Change, summarise
from taxotui.models.taxonomy.diff import tally
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import printable


class DiffRow(NamedTuple):
    depth: int
    concept_id: str | None
    label: str
    change: Change | None
    """None for an ancestor that is shown only as context."""


@dataclass
class _Node:
    label: str
    changes: list[Change] = field(default_factory=list)
    children: dict[str, "_Node"] = field(default_factory=dict)


def as_tree(old: Taxonomy, new: Taxonomy, changes: Iterable[Change]) -> list[DiffRow]:
    """The changes under their ancestors. What is gone is shown where it stood."""
    top = _Node("")
    rows = []
    for change in changes:
        if change.concept_id is None:
            rows.append(DiffRow(0, None, "The taxonomy", change))
            continue
        id, gone = change.concept_id, []
        while id and not new.in_tree(id):
            gone.append(id)
            id = old.parent(id)
        node = top
        for step in (*new.lineage(id), *reversed(gone)):
            if step not in node.children:
                node.children[step] = _Node((old if step in gone else new).label(step))
            node = node.children[step]
        node.changes.append(change)
    stack = [(0, id, node) for id, node in reversed(top.children.items())]
    while stack:
        depth, id, node = stack.pop()
        context = [DiffRow(depth, id, node.label, None)]
        rows += [DiffRow(depth, id, node.label, change) for change in node.changes] or context
        stack += [(depth + 1, *child) for child in reversed(node.children.items())]
    return rows


def as_markdown(title: str, changes: Sequence[Change]) -> str:
    lines = [f"# {_literal(title)}", "", f"{summarise(tally(changes)).capitalize()}."]
    for kind in KINDS:
        if of_kind := [change for change in changes if change.kind == kind]:
            lines += ["", f"## {kind.capitalize()}", ""]
            for change in of_kind:
                lines.append(
                    "- " + ": ".join(_literal(part) for part in (change.path, change.detail) if part)
                )
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<|~$]|&(?=#?\w+;)|^[>#+=-]", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
