"""Checks of the hierarchy and of related links."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from taxotui.models.quality.catalogue import WIDEST
from taxotui.models.quality.finding import Finding, Subject
from taxotui.models.taxonomy.arrays import NO_ROW
from taxotui.models.taxonomy.edits import DropParent, Edit, Link, Merge, Move, Unlink


def needless_links(subject: Subject) -> Iterator[Finding]:
    taxonomy = subject.tree.taxonomy
    for concept in subject.having("parents", 2):
        for parent in sorted(taxonomy.ancestors(*concept.parents).intersection(concept.parents)):
            name, fix = f"“{taxonomy.label(parent)}”", DropParent(concept.id, parent)
            message = f"It is under {name} through another parent too."
            yield Finding("redundant-parent", concept.id, message, (fix,), f"Take it out of {name}")
    for concept in subject.having("related"):
        above = taxonomy.ancestors(concept.id)
        for other in concept.related:
            if other not in above and not taxonomy.is_deprecated(other):
                continue
            name, edits = f"“{taxonomy.label(other)}”", list[Edit]([Unlink(concept.id, other)])
            if other in above:
                yield Finding(
                    "related-ancestor",
                    concept.id,
                    f"It is related to {name}, above it.",
                    (*edits,),
                    "Unlink them",
                )
            else:
                heir = taxonomy.heir(other)
                edits += [Link(concept.id, heir)] if heir and heir != concept.id else []
                remedy = (
                    f"Relate it to “{taxonomy.label(heir)}” instead" if heir and edits[1:] else "Unlink them"
                )
                yield Finding(
                    "deprecated-link",
                    concept.id,
                    f"It is related to {name}, which is deprecated.",
                    (*edits,),
                    remedy,
                )


def deprecated_parents(subject: Subject) -> Iterator[Finding]:
    taxonomy = subject.tree.taxonomy
    table = taxonomy.table()
    for parent in table["id"].filter(table["deprecated"]).to_pylist():
        for id in (id for id in taxonomy.children(parent) if not taxonomy.is_deprecated(id)):
            heir = taxonomy.heir(parent)
            finding = Finding(
                "deprecated-link", id, f"It is under “{taxonomy.label(parent)}”, which is deprecated."
            )
            if heir and id not in taxonomy.ancestors(heir) | {heir}:
                remedy = f"Move it to “{taxonomy.label(heir)}”"
                finding = finding._replace(fix=(Move(id, heir, leaving=parent),), remedy=remedy)
            yield finding


def odd_shapes(subject: Subject) -> Iterator[Finding]:
    tree, ids = subject.tree, subject.tree.ids
    named = pc.index_in(pc.list_flatten(tree.table["parents"]), tree.table["id"].combine_chunks()).drop_null()
    children = np.bincount(named.to_numpy(), minlength=len(ids))
    placed = np.flatnonzero(tree.parents != NO_ROW)
    for row in placed[children[tree.parents[placed]] == 1].tolist():
        parent = tree.parents[row]
        finding = Finding("single-child", ids[parent], f"Its only child is “{subject.labels[row]}”.")
        if subject.folded[row] == subject.folded[parent]:
            finding = finding._replace(fix=(Merge(ids[row], ids[parent]),), remedy="Merge the child into it")
        yield finding
    for row in np.flatnonzero(children > WIDEST).tolist():
        yield Finding("wide-fan-out", ids[row], f"It has {children[row]:,} children.")
    links = sum(pc.list_value_length(tree.table[column]).to_numpy() for column in ("parents", "related"))
    for id in tree.ids_where(links + children == 0) if len(placed) else ():
        yield Finding("isolated", id, "Nothing links to it.")
    for id in tree.ids_where(children == 0) if subject.examples else ():
        if id not in subject.examples:
            yield Finding("no-examples", id, "It has no labelled text.")
