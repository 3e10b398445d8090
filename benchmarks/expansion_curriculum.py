"""What the ranker's prior is learnt on: small and large cuttings of public taxonomies, tidy and sloppy."""

import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.expansion_data import benchmark_labels, public_taxonomy
from taxotui.models.placement.ranking.index import Index, shortened
from taxotui.models.placement.ranking.lessons import Exercise, lessons
from taxotui.models.placement.ranking.meaning import Meaning
from taxotui.models.placement.ranking.network import Lesson
from taxotui.models.placement.wording import stems
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy

SOURCES = {
    "english-wordnet.csv": 20_000,
    "shopify-2024-10.txt": 5_000,
    "iab-content-3.1.tsv": 1_200,
}
"""With the number of lessons drawn from each."""
_SMALLEST, _LARGEST, _FOREIGN = 5, 4_000, 0.07


class Source:
    """A taxonomy without any concept that is named in the benchmark. Their children become roots."""

    def __init__(self, taxonomy: Taxonomy, banned: set[str]) -> None:
        self.concepts = {
            c.id: c for c in taxonomy if not any(_key(name) in banned for name in (c.label, *c.synonyms))
        }
        self.taxonomy = _cutting(list(self.concepts.values()))
        self.ids = list(self.concepts)
        self.sizes = dict.fromkeys([ROOT, *self.ids], 1)
        for _, id in reversed(list(self.taxonomy.walk())):
            self.sizes[self.taxonomy.parent(id)] += self.sizes[id]

    def grow(self, size: int, rng: random.Random) -> tuple[str, list[str], list[str]]:
        """A top concept, about `size` ids from it downwards, and the ids just below those."""
        tops = [id for id, below in self.sizes.items() if size <= below <= 4 * size and id != ROOT]
        top = rng.choice(tops) if len(tops) > 3 else ROOT
        kept = [top] if top != ROOT and rng.random() < 0.65 else []
        frontier = list(self.taxonomy.children(top))
        while frontier and len(kept) < size:
            # Favouring the newest makes a cutting deep as well as wide.
            id = frontier.pop(
                rng.randrange(max(0, len(frontier) - rng.choice((12, size * 4))), len(frontier))
            )
            kept.append(id)
            frontier += [child for child in self.taxonomy.children(id) if self.taxonomy.parent(child) == id]
        return top, list(dict.fromkeys(kept)), frontier


def _key(name: str) -> str:
    return "".join(stems(name))


def _cutting(concepts: Sequence[Concept]) -> Taxonomy:
    ids = {concept.id for concept in concepts}
    return Taxonomy.of([c.placed({p: 0.0 for p in c.parents if p in ids} or {ROOT: 0.0}) for c in concepts])


def sources(data: Path) -> dict[str, Source]:
    banned = set(map(_key, benchmark_labels(data)))
    return {file: Source(public_taxonomy(data, file), banned) for file in SOURCES}


def _styled(source: Source, ids: Sequence[str], rng: random.Random) -> list[Concept]:
    """As different owners would keep them: with definitions, without, or with some that miss the point."""
    defined, sloppy = rng.choices(((1, 0), (0, 0), (0.5, 0), (1, 0.3)), (45, 20, 8, 27))[0]
    with_synonyms, styled = rng.random() < 0.3, []
    for concept in map(source.concepts.__getitem__, ids):
        definition = concept.definition if rng.random() < defined else ""
        if definition and rng.random() < sloppy:
            parent = source.taxonomy.parent(concept.id)
            near = [parent or concept.id, rng.choice(source.taxonomy.children(parent))]
            other = source.concepts[rng.choice([*near, rng.choice(source.ids), rng.choice(source.ids)])]
            definition = f"{other.label} is {other.definition}"
        styled.append(concept._replace(definition=definition, synonyms=concept.synonyms * with_synonyms))
    return styled


def _exercises(
    source: Source, others: Sequence[Source], meaning: Meaning, rng: random.Random
) -> tuple[Index, list[Exercise]]:
    size = round(math.exp(rng.uniform(math.log(_SMALLEST), math.log(min(_LARGEST, len(source.ids))))))
    top, kept, below = source.grow(size, rng)
    if size < 40 and rng.random() < 0.2:
        kept = source.taxonomy.children(top)[:size]
        below = [child for id in kept for child in source.taxonomy.children(id)]
    index = Index.of(_cutting(_styled(source, kept, rng)), meaning, None)
    count = min(max(6, size // 4), 90)
    # Most of a cutting's leaves are inner concepts of its source, so both kinds are asked about.
    asked = [id for id in kept if not index.taxonomy.children(id) or rng.random() < 0.15]
    asked += rng.sample(below, min(len(below), len(asked) // (1 if size < 100 else 4)))
    exercises = []
    for id in rng.sample(asked, min(count, len(asked))):
        concept, hidden = source.concepts[id], index.rows.get(id)
        parents = [index.rows[parent] for parent in concept.parents if parent in index.rows]
        if top != ROOT and rng.random() < _FOREIGN:
            other = rng.choice(others)
            concept, hidden, parents = other.concepts[rng.choice(other.ids)], None, []
            if other is source and top in source.taxonomy.ancestors(concept.id):
                continue
        entry = shortened(concept.label, concept.definition) if hidden is None else index.entries[hidden]
        entry = entry._replace(synonyms=(), definition=entry.definition * (rng.random() < 0.8))
        if len(kept) > 1:
            exercises.append(Exercise(entry, hidden, parents))
    return index, exercises


def curriculum(found: dict[str, Source], meaning: Meaning, rng: random.Random) -> Iterator[Lesson]:
    wordnet = found["english-wordnet.csv"]
    for file, source in found.items():
        wanted = SOURCES[file]
        while wanted > 0:
            index, exercises = _exercises(source, [wordnet, *found.values()][:3], meaning, rng)
            wanted -= len(exercises)
            yield from lessons(index, exercises)
