"""Checks for concepts that share a name, or nearly."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import OSA

from taxotui.models.placement.duplicates import mistyped, spelling
from taxotui.models.quality.finding import Finding, Subject
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Merge


def namesakes(subject: Subject) -> Iterator[Finding]:
    tree, folded = subject.tree, subject.folded
    families: dict[str, list[int]] = {}
    for row, parents in enumerate(tree.table["parents"].to_pylist()):
        for parent in parents or (ROOT,):
            families.setdefault(parent, []).append(row)
    reported: set[tuple[int, int]] = set()
    for rows in (rows for rows in families.values() if len(rows) > 1):
        for *pair, is_sure in _alike(subject, rows):
            # The one with more below it stays.
            kept, row = sorted(pair, key=lambda row: (-tree.fan_out[row], row))
            if (kept, row) not in reported:
                reported.add((kept, row))
                check = "repeated-sibling" if folded[kept] == folded[row] else "similar-sibling"
                name, fix = f"“{subject.labels[kept]}”", Merge(tree.ids[row], tree.ids[kept])
                remedy = ((fix,), f"Merge it into {name}") if is_sure else ()
                yield Finding(check, tree.ids[row], f"A sibling is called {name}.", *remedy)
    uses = Counter(label for label, _ in set(zip(folded, tree.parents.tolist(), strict=True)))
    for id, label in zip(tree.ids, folded, strict=True):
        if uses[label] > 1:
            yield Finding("repeated-name", id, f"The label stands under {uses[label]:,} parents.")


def _alike(subject: Subject, rows: list[int]) -> Iterator[tuple[int, int, bool]]:
    """Each pair, and whether it is surely one name: what looks like a slip may be Iceland and Ireland.

    A slip leaves the start or the end as it was, so the two are neighbours in one of two orders.
    """
    spellings = {row: spelling(subject.labels[row]) for row in rows}
    first: dict[str, int] = {}
    for row in sorted(rows, key=subject.folded.__getitem__):
        if (twin := first.get(subject.folded[row], first.get(spellings[row].unordered))) is not None:
            yield twin, row, True
        first.setdefault(subject.folded[row], row)
        first.setdefault(spellings[row].unordered, row)
    for step in (1, -1):
        for (one, ours), (other, theirs) in pairwise(
            sorted((spellings[row].joined[::step], row) for row in rows)
        ):
            if (
                OSA.distance(one, other, score_cutoff=1) <= 1
                and spellings[ours].unordered != spellings[theirs].unordered
            ):
                same = one == other and not any(map(str.isdigit, one))
                if same or mistyped(spellings[ours].words, spellings[theirs].words):
                    yield ours, theirs, same
