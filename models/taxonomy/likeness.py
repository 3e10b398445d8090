"""In a file without ids, a renamed or moved concept looks like a removal and an addition."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz import fuzz, utils

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.editing import swap_parent
from taxotui.models.taxonomy.edits.retirement import Remove
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.merge import Conflict, Side
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy

KIND = "likely rename"
_LIKELY, _IN_ITS_PLACE, _MOST_PAIRS = 0.6, 0.25, 250_000


class Guesser:
    """Pairs what an exact match left over. The guesses stand until a person has looked at them."""

    def __init__(self, incoming: Taxonomy, base: Taxonomy, matched: Mapping[str, str]) -> None:
        self.incoming, self.base, self.matched = incoming, base, matched
        taken, keyed = set(matched.values()), set(incoming.base.id_by_key.values())
        self.new = {
            id: fold(incoming.label(id)) for id in incoming.base.ids if id not in matched and id not in keyed
        }
        gone = (id for id, _ in base.labels() if id not in taken and base.in_tree(id)) if self.new else ()
        self.gone = {id: fold(base.label(id)) for id in gone}
        self._new_labels, self._gone_labels = Counter(self.new.values()), Counter(self.gone.values())
        self._gone_by_label = {label: id for id, label in self.gone.items()}

    def among(self, parent: str, old_parent: str | None, taken: set[str]) -> Iterator[tuple[str, str]]:
        """For the children of one of the file's concepts: (the file's id, the known one)."""
        waiting = [id for id in self.incoming.children(parent) if id in self.new and id not in self.matched]
        for id in waiting:
            label = self.new[id]
            if (
                self._new_labels[label] == self._gone_labels[label] == 1
                and self._gone_by_label[label] not in taken
            ):
                yield id, self._gone_by_label[label]
        waiting = [id for id in waiting if id not in self.matched]
        if waiting and old_parent is not None:
            free = [id for id in self.base.children(old_parent) if id in self.gone and id not in taken]
            yield from self._renamed(parent, waiting, old_parent, free)

    def _renamed(
        self, parent: str, waiting: Sequence[str], old_parent: str, free: Sequence[str]
    ) -> Iterator[tuple[str, str]]:
        # A label that lives on elsewhere was moved, not renamed.
        free = [
            id for id in free if not self._new_labels[self.gone[id]] == self._gone_labels[self.gone[id]] == 1
        ]
        if len(waiting) * len(free) > _MOST_PAIRS:
            return
        now, then = self.incoming.children(parent), self.base.children(old_parent)
        follows = dict(zip(now, [None, *(self.matched.get(id, id) for id in now)], strict=False))
        followed = dict(zip(then, [None, *then], strict=False))
        below = {
            id: {fold(side.label(c)) for c in side.children(id)}
            for side, ids in ((self.incoming, waiting), (self.base, free))
            for id in ids
        }

        def likeness(new: str, old: str) -> float:
            shared = len(below[new] & below[old]) / max(1, len(below[new] | below[old]))
            words = fuzz.token_set_ratio(self.new[new], self.gone[old], processor=utils.default_process) / 100
            return float(max(words, 1.5 * shared) + _IN_ITS_PLACE * (follows[new] == followed[old]))

        used: set[str] = set()
        for score, new, old in sorted(
            ((likeness(n, o), n, o) for n in waiting for o in free), key=lambda p: -p[0]
        ):
            if score >= _LIKELY and used.isdisjoint((new, old)):
                used.update((new, old))
                yield new, old


def questions(
    base: Taxonomy,
    theirs: Taxonomy,
    guessed: Iterable[str],
    choices: Mapping[str, Side],
    prefer: Side | None = None,
) -> list[Conflict]:
    """Theirs takes the two for one concept, and ours for two."""
    found = []
    for id in guessed:
        was, now = base.path(id), theirs.path(id)
        sides = f"two concepts: remove “{was}”, add “{now}”", f"one concept: “{was}” became “{now}”"
        found.append(
            Conflict(f"{id}:same", KIND, id, theirs.label(id), was, *sides, choices.get(f"{id}:same", prefer))
        )
    return found


def told_apart(taxonomy: Taxonomy, base: Taxonomy, conflicts: Iterable[Conflict]) -> Taxonomy:
    """Where a guess was wrong, a new concept takes the place and the children, and the old one is removed."""
    scratch = Scratch(taxonomy)
    for id in (c.concept_id for c in conflicts if c.kind == KIND and c.choice == "ours"):
        if id and scratch.in_tree(id):
            concept, was = scratch[id], base[id]
            # The same id wherever this is done for the same guess.
            fresh = "c" + hashlib.blake2b(f"{id} {concept.label}".encode(), digest_size=10).hexdigest()
            own = {
                name: getattr(concept, name) for name in _OWN if getattr(concept, name) != getattr(was, name)
            }
            scratch.put(Concept(fresh, concept.label, concept.parents, concept.positions, **own))
            for child in scratch.many(scratch.children(id)).values():
                scratch.put(swap_parent(child, id, {fresh: child.places[id]}))
            scratch.put(concept._replace(label=was.label))
            Remove(id).apply(scratch)
    return scratch.finish()


_OWN = ("definition", "scope_note", "synonyms", "translations", "properties")
