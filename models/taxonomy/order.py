"""Order among siblings. Positions are fractions, so placing one concept rewrites no other."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy

_SMALLEST_GAP = 1e-6


def end_position(taxonomy: Taxonomy, parent: str) -> float:
    siblings = taxonomy.siblings(parent)
    return siblings[-1][0] + 1 if siblings else 0.0


def out_of_order(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """The fewest of the ids in both lists that must move to turn one order into the other."""
    rank = {id: index for index, id in enumerate(before)}
    shared = [id for id in after if id in rank]
    staying = _longest_rise([rank[id] for id in shared])
    return [id for index, id in enumerate(shared) if index not in staying]


def place_before(scratch: Scratch, parent: str, ids: Sequence[str], sibling: str | None) -> None:
    """Put some children of `parent` in a row before another, or last."""
    moving = set(ids)
    order = [id for id in scratch.children(parent) if id not in moving]
    at = len(order) if sibling is None else order.index(sibling)
    arrange(scratch, parent, [*order[:at], *ids, *order[at:]])


def arrange(scratch: Scratch, parent: str, order: Sequence[str]) -> None:
    """Give all the children of `parent` this order, changing as few as possible."""
    current = {id: position for position, id in scratch.siblings(parent)}
    wanted = _fit([current[id] for id in order])
    changed = {id: position for id, position in zip(order, wanted, strict=True) if position != current[id]}
    updates: dict[str, Concept | None] = {
        id: concept.placed({**concept.places, parent: changed[id]})
        for id, concept in scratch.many(changed).items()
    }
    scratch.update(updates)


def _fit(positions: list[float]) -> list[float]:
    """Rising positions that keep as many of the given ones as they can."""
    kept = sorted(_longest_rise(positions))
    fitted = list(positions)
    for left, right in zip([-1, *kept], [*kept, len(positions)], strict=True):
        steps = right - left
        if steps == 1:
            continue
        low = positions[left] if left >= 0 else positions[right] - steps
        gap = (positions[right] - low) / steps if right < len(positions) else 1.0
        if gap < _SMALLEST_GAP:
            return [float(index) for index in range(len(positions))]
        fitted[left + 1 : right] = [low + gap * step for step in range(1, steps)]
    return fitted


def _longest_rise(values: Sequence[float]) -> set[int]:
    """The indexes of a longest strictly rising subsequence."""
    tails: list[float] = []
    ends: list[int] = []
    previous = []
    for index, value in enumerate(values):
        length = bisect_left(tails, value)
        previous.append(ends[length - 1] if length else -1)
        if length == len(tails):
            tails.append(value)
            ends.append(index)
        else:
            tails[length], ends[length] = value, index
    chosen = set()
    index = ends[-1] if ends else -1
    while index >= 0:
        chosen.add(index)
        index = previous[index]
    return chosen


def natural(label: str) -> list[str]:
    """Sorts alphabetically, ignoring case and accents, with numbers by value."""
    letters = unicodedata.normalize("NFKD", label.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [part.zfill(24) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", plain))]
