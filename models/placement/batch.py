"""Many terms at once. They may go under each other, but never in a circle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.duplicates import Duplicate, Names, find_duplicates, ranked
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.records import Candidate, PlacementError, Suggestions, Term
from taxotui.models.taxonomy.concept import ROOT, Concept, new_ids
from taxotui.models.taxonomy.edits import Add, apply_edits
from taxotui.models.taxonomy.taxonomy import Taxonomy

_CONSIDERED = 25


class Placement(NamedTuple):
    term: Term
    id: str
    """What the term's concept will have as its id. Other placements name it by this."""
    parent: str
    """A concept, another placement, or ROOT when nothing fits."""
    confidence: float
    candidates: tuple[Candidate, ...]
    """Best first. Each can replace `parent` without making a cycle."""
    duplicates: tuple[Duplicate, ...]
    """Concepts of the taxonomy that it seems to repeat."""
    repeats: tuple[Duplicate, ...]
    """Earlier terms of the batch that it seems to repeat."""

    @property
    def fits(self) -> bool:
        return self.parent != ROOT

    @property
    def redundant(self) -> bool:
        """Whether its very label is there already. Such a term is no other term's parent."""
        return any(found.kind == "label" for found in (*self.duplicates, *self.repeats))


@dataclass(frozen=True)
class Batch:
    placements: tuple[Placement, ...]
    """In the order of the terms."""
    ranker: Ranker
    """Follows the taxonomy as it would be with every term added that is not redundant."""

    def settled(self, choices: Mapping[str, str]) -> dict[str, str]:
        """Every placement's parent by its id, with these choices in place of the ranker's.

        A choice that would close a cycle is not followed, so compare the result with what was chosen.
        """
        wishes = {
            p.id: [
                *([choices[p.id]] if p.id in choices else []),
                p.parent,
                *(c.concept_id for c in p.candidates),
            ]
            for p in sorted(self.placements, key=lambda p: (p.id not in choices, -p.confidence))
        }
        return _acyclic(wishes)


def place_batch(ranker: Ranker, terms: Sequence[Term], top: int = 5, watch: Watch = UNWATCHED) -> Batch:
    terms = [term.cleaned() for term in terms]
    ids = new_ids(len(terms))
    placements = list(_flagged(ranker.taxonomy, ids, terms, watch))
    found = dict(zip(ids, ranker.suggest_many(terms, _CONSIDERED, watch), strict=True))
    joining = {p.id: p.term for p in placements if not p.redundant}

    # Each term is asked about again, with the others standing where they seemed to belong.
    trying = ranker.following(_with(ranker, joining, {id: found[id].parent for id in joining}), watch)
    found.update(zip(joining, trying.reconsider(list(joining), _CONSIDERED, watch), strict=True))
    surest = sorted(ids, key=lambda id: -max((c.confidence for c in found[id].candidates), default=0))
    parents = _acyclic({id: [c.concept_id for c in found[id].candidates if found[id].fits] for id in surest})
    placed = tuple(_placed(p, found[p.id], parents, top) for p in placements)
    return Batch(placed, trying.following(_with(ranker, joining, parents), watch))


def additions(
    terms: Mapping[str, Term], parents: Mapping[str, str], language: str | None = None
) -> list[Add]:
    """Edits that add these terms by id, each after its parent.

    `parents` may hold terms that were left out: what stood under one goes to that term's parent.
    """

    def edit(id: str) -> Add:
        parent = next(step for step in _above(id, parents) if step in terms or step not in parents)
        return Add(terms[id].label, parent, definition=terms[id].definition, language=language, id=id)

    return [edit(id) for id in sorted(terms, key=lambda id: len(_above(id, parents)))]


def _with(ranker: Ranker, terms: Mapping[str, Term], parents: Mapping[str, str]) -> Taxonomy:
    return apply_edits(ranker.taxonomy, additions(terms, parents, ranker.language))[0]


def _flagged(
    taxonomy: Taxonomy, ids: Sequence[str], terms: Sequence[Term], watch: Watch
) -> Iterator[Placement]:
    earlier = Names(())
    for done, (id, term) in enumerate(zip(ids, terms, strict=True)):
        watch.report("Looking for duplicates", done, len(terms))
        duplicates, repeats = find_duplicates(taxonomy, term.label), ranked(earlier.like(term.label))
        yield Placement(term, id, ROOT, 0.0, (), tuple(duplicates), tuple(repeats[:5]))
        earlier.add(Concept(id, term.label, positions=(0.0,)))


def _above(id: str, parents: Mapping[str, str]) -> list[str]:
    """Upwards, as far as the first id that is not a term of the batch."""
    chain: list[str] = []
    while id in parents:
        if len(chain) > len(parents):
            raise PlacementError("The new terms stand under each other in a circle. Move one of them out.")
        id = parents[id]
        chain.append(id)
    return chain


def _acyclic(wishes: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each term in turn gets the first of its wishes that closes no cycle."""
    parents: dict[str, str] = {}
    for id, wanted in wishes.items():
        parents[id] = next((each for each in wanted if id not in (each, *_above(each, parents))), ROOT)
    return parents


def _placed(placement: Placement, found: Suggestions, parents: Mapping[str, str], top: int) -> Placement:
    allowed = tuple(c for c in found.candidates if placement.id not in _above(c.concept_id, parents))
    parent = parents[placement.id]
    confidence = allowed[0].confidence if parent != ROOT else 0.0
    return placement._replace(parent=parent, confidence=confidence, candidates=allowed[:top])
