"""Reading a file as an edited copy of a taxonomy that already exists."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from taxotui.models.taxonomy.columns import from_table
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.fields import Field, differing_fields
from taxotui.models.taxonomy.integrity import find_cycle
from taxotui.models.taxonomy.likeness import Guesser
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.order import arrange
from taxotui.models.taxonomy.sameness import unmatched
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy


@dataclass(frozen=True)
class Coverage:
    """What a file speaks of. A re-import leaves the rest as it is."""

    fields: frozenset[Field] = frozenset({Field("label")})
    all_parents: bool = False
    """Otherwise it gives only the primary one."""
    deprecation: bool = False
    """Whether it gives `deprecated` and `replaced_by`."""
    order: bool = True
    """Whether the order of siblings means anything."""
    everything: bool = False
    """A lossless file, which also lists retired concepts and the taxonomy's attributes."""

    def covers(self, field: Field) -> bool:
        return self.everything or field in self.fields


def stamps(taxonomy: Taxonomy, concepts: Iterable[Concept]) -> dict[str, str]:
    """By id, a checksum of each concept, by which an exported file's rows tell what version they came from.

    It depends on content alone, so equal versions export equal bytes. It covers the list of children (and
    for the first root, of roots), so a row that someone deleted can be told from one added after the export.
    """
    roots = taxonomy.children(ROOT)

    def checksum(concept: Concept) -> str:
        lists = taxonomy.children(concept.id), roots if concept.id in roots[:1] else ()
        return f"s{zlib.crc32(json.dumps([concept[:3], concept[4:], lists]).encode()):08x}"

    return {concept.id: checksum(concept) for concept in concepts}


def match(incoming: Taxonomy, own_ids: Set[str], *known: Taxonomy) -> dict[str, str]:
    """For the file's ids, those of the same concepts in any of `known`: by id, else key, else path."""
    matched = {id: id for id in own_ids if any(id in taxonomy for taxonomy in known)}
    taken = set(matched)
    keys = {id: key for key, id in incoming.base.id_by_key.items()}
    for taxonomy in known:
        owners = taxonomy.ids_by_key()
        for id, key in keys.items():
            if id not in matched and (owner := owners.get(key)) and owner not in taken:
                matched[id] = owner
                taken.add(owner)
    if len(matched) < len(incoming.base.ids):
        for parent in _top_down(incoming):
            _match_by_label(incoming, parent, known, matched, taken)
    return matched


def guess(incoming: Taxonomy, matched: dict[str, str], base: Taxonomy, ours: Taxonomy) -> list[str]:
    """Adds likely renames and moves to the result of `match`, and returns their ids."""
    if len(matched) == len(incoming.base.ids):
        return []
    guesser, taken, guessed = Guesser(incoming, base, matched), set(matched.values()), []
    for parent in _top_down(incoming) if guesser.gone else ():
        _match_by_label(incoming, parent, (base, ours), matched, taken)
        for id, old in guesser.among(parent, ROOT if parent == ROOT else matched.get(parent), taken):
            matched[id] = old
            taken.add(old)
            guessed.append(old)
    return guessed


def _top_down(taxonomy: Taxonomy) -> list[str]:
    return [ROOT, *(id for _, id in taxonomy.walk())]


def _match_by_label(
    incoming: Taxonomy, parent: str, known: Sequence[Taxonomy], matched: dict[str, str], taken: set[str]
) -> None:
    for taxonomy in known if parent == ROOT or parent in matched else ():
        for normalise in (str, fold):
            waiting = [id for id in incoming.children(parent) if id not in matched]
            free: dict[str, list[str]] = {}
            for id in taxonomy.children(matched.get(parent, ROOT)) if waiting else ():
                if id not in taken:
                    free.setdefault(normalise(taxonomy.label(id)), []).append(id)
            for id in waiting:
                if namesakes := free.get(normalise(incoming.label(id))):
                    matched[id] = namesakes.pop(0)
                    taken.add(matched[id])


def as_edited(base: Taxonomy, incoming: Taxonomy, ids: Mapping[str, str], coverage: Coverage) -> Taxonomy:
    """`base`, changed to say what the file says. `ids` is the result of `match`."""
    listed_ids = {ids.get(id, id) for id in incoming.base.ids}
    differing = from_table(unmatched(incoming.table(), base.table(), ids))
    rows = {concept.id: concept for concept in (_with_ids(concept, ids) for concept in differing)}
    old = base.many([*rows, *(id for id, _ in base.labels() if id not in listed_ids)])
    new = {id: _updated(old[id], row, listed_ids, coverage) if id in old else row for id, row in rows.items()}
    for id in old.keys() - rows.keys():
        new[id] = old[id]._replace(parents=(), positions=(), deprecated=True)
    _settle_references(new, rows, listed_ids, base)

    scratch = Scratch(base)
    scratch.update({id: concept for id, concept in new.items() if concept != old.get(id)})
    for parent in incoming.base.edges.children:
        listed = [ids.get(id, id) for id in incoming.children(parent)]
        parent = ids.get(parent, parent)
        if (current := scratch.children(parent)) != listed:
            # Children that the file cannot show here, as this is not their primary parent, keep their slots.
            shown, following = set(listed), iter(listed)
            order = [next(following) if id in shown else id for id in current]
            if not coverage.order:
                known = base.children(parent)
                staying = set(known).intersection(order)
                kept = (id for id in known if id in staying)
                order = [next(kept) if id in staying else id for id in order]
            arrange(scratch, parent, order)
    for name in incoming.attributes.keys() | (base.attributes.keys() if coverage.everything else ()):
        scratch.set_attribute(name, incoming.attributes.get(name))
    return scratch.finish()


def _with_ids(concept: Concept, ids: Mapping[str, str]) -> Concept:
    def renamed(old: Sequence[str]) -> tuple[str, ...]:
        return tuple([ids.get(id, id) for id in old])

    concept = concept._replace(id=ids.get(concept.id, concept.id), parents=renamed(concept.parents))
    if concept.related or concept.replaced_by or concept.split_from:
        concept = concept._replace(
            related=tuple(sorted(renamed(concept.related))),
            replaced_by=renamed(concept.replaced_by),
            split_from=concept.split_from and ids.get(concept.split_from, concept.split_from),
        )
    return concept


def _updated(old: Concept, row: Concept, listed: Set[str], coverage: Coverage) -> Concept:
    new = old
    for field in differing_fields(old, row):
        if coverage.covers(field):
            new = field.write(new, field.read(row))
    places = row.places
    if row.parents and not (coverage.all_parents or coverage.everything):
        places |= {parent: old.places[parent] for parent in old.parents[1:] if parent in listed}
    new = new.placed({parent: old.places.get(parent, at) for parent, at in places.items()})
    if coverage.deprecation or coverage.everything or not old.in_tree:
        new = new._replace(deprecated=row.deprecated, replaced_by=row.replaced_by)
    return new


def _settle_references(
    new: dict[str, Concept], rows: Mapping[str, Concept], listed: Set[str], base: Taxonomy
) -> None:
    """Makes what the file does not speak of fit what it does. `rows` are those that differ from `base`."""
    owners = {row.key: id for id, row in rows.items() if row.key is not None and new[id].key == row.key}
    for id, concept in new.items():
        if concept.key is not None and owners.get(concept.key, id) != id:
            new[id] = concept = concept._replace(key=None)
        if concept.related:
            related = (other for other in concept.related if id in listed and other in listed)
            new[id] = concept._replace(related=tuple(related))
    # The file's own parents form no cycle, so any that exists runs through one that it does not show.
    inherited = [id for id, row in rows.items() if len(new[id].parents) > len(row.parents)]
    while cycle := find_cycle(inherited, lambda id: new[id].parents if id in new else base.parents(id)):
        for child, parent in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
            if child in rows and parent not in rows[child].parents:
                new[child] = new[child].placed({p: at for p, at in new[child].places.items() if p != parent})
                break
