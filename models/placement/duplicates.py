"""Whether a term is there already: as a label, as a synonym, or spelt a little differently."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA

from taxotui.models.placement.wording import stems
from taxotui.models.taxonomy.columns import Columns, from_table
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy

Kind = Literal["label", "synonym", "near"]
_KINDS: tuple[Kind, ...] = ("label", "synonym", "near")
_JOINERS = frozenset(("and", "of", "the"))
_SHORTEST_SLIPPED_WORD, _TWO_SLIPS_FROM = 5, 14


class Duplicate(NamedTuple):
    concept_id: str
    kind: Kind
    text: str
    """The label or synonym that matched."""


class Spelling(NamedTuple):
    words: tuple[str, ...]
    joined: str
    unordered: str


@lru_cache(maxsize=1 << 14)
def spelling(text: str) -> Spelling:
    found = stems(text)
    words = tuple([word for word in found if word not in _JOINERS] or found or [fold(text)])
    return Spelling(words, "".join(words), " ".join(sorted(words)))


class Names:
    """Labels and synonyms, in every language."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._joined: defaultdict[str, list[Duplicate]] = defaultdict(list)
        self._unordered: defaultdict[str, list[Duplicate]] = defaultdict(list)
        self._words: set[str] = set()
        self._keys: list[str] = []
        for concept in concepts:
            self.add(concept)

    def add(self, concept: Concept) -> None:
        for name in _names(concept):
            spelt = spelling(name.text)
            if spelt.joined not in self._joined:
                self._keys.append(spelt.joined)
            self._joined[spelt.joined].append(name)
            self._words.update(spelt.words)
            if len(spelt.words) > 1:
                self._unordered[spelt.unordered].append(name)

    def like(self, label: str) -> Iterator[Duplicate]:
        spelt = spelling(label)
        for name in (*self._joined.get(spelt.joined, ()), *self._unordered.get(spelt.unordered, ())):
            yield name if fold(name.text) == fold(label) else name._replace(kind="near")
        # A word that the taxonomy already uses is no slip: “macro” is not “micro” mistyped.
        if not self._words.issuperset(spelt.words):
            slips = 1 + (len(spelt.joined) >= _TWO_SLIPS_FROM)
            near = process.extract(
                spelt.joined, self._keys, scorer=OSA.distance, score_cutoff=slips, limit=50
            )
            for name in (name for key, _, _ in near for name in self._joined[key]):
                if mistyped(spelt.words, spelling(name.text).words):
                    yield name._replace(kind="near")


def _names(concept: Concept) -> Iterator[Duplicate]:
    if concept.in_tree and not concept.deprecated:
        for wording in (concept.wording(None), *concept.translations):
            if wording.label:
                yield Duplicate(concept.id, "label", wording.label)
            yield from (Duplicate(concept.id, "synonym", synonym) for synonym in wording.synonyms)


def mistyped(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Short words and numbers tell things apart: “Vitamin A”, “Type 2”, “Beer” and “Beef”."""
    return len(ours) == len(theirs) and all(
        max(len(one), len(other)) >= _SHORTEST_SLIPPED_WORD and not any(map(str.isdigit, one + other))
        for one, other in zip(ours, theirs, strict=True)
        if one != other
    )


def ranked(found: Iterable[Duplicate]) -> list[Duplicate]:
    """Each concept once, by its closest match, the closest first."""
    closest: dict[str, Duplicate] = {}
    for duplicate in sorted(found, key=lambda each: _KINDS.index(each.kind)):
        closest.setdefault(duplicate.concept_id, duplicate)
    return list(closest.values())


def find_duplicates(taxonomy: Taxonomy, label: str, limit: int = 5) -> list[Duplicate]:
    """It needs no encoder. The first call on a loaded taxonomy builds an index, unless `prepare` has."""
    if not label.strip():
        return []
    stored = (found for found in prepare(taxonomy).like(label) if found.concept_id not in taxonomy.overlay)
    if taxonomy not in _EDITED:
        _EDITED[taxonomy] = Names(filter(None, taxonomy.overlay.values()))
    return ranked([*stored, *_EDITED[taxonomy].like(label)])[:limit]


def prepare(taxonomy: Taxonomy) -> Names:
    """Builds the index, which all states of a loaded taxonomy share."""
    if taxonomy.base not in _STORED:
        _STORED[taxonomy.base] = Names(from_table(taxonomy.base.table))
    return _STORED[taxonomy.base]


_STORED: WeakKeyDictionary[Columns, Names] = WeakKeyDictionary()
_EDITED: WeakKeyDictionary[Taxonomy, Names] = WeakKeyDictionary()
