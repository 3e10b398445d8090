"""What writers share: the order of concepts, and notes on what a format cannot hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count

_ASPECTS: dict[str, Callable[[Concept], object]] = {
    "keys": lambda c: c.key,
    "definitions": lambda c: c.definition or any(w.definition for w in c.translations),
    "scope notes": lambda c: c.scope_note or any(w.scope_note for w in c.translations),
    "synonyms": lambda c: c.synonyms or any(w.synonyms for w in c.translations),
    "other languages": lambda c: c.translations,
    "properties": lambda c: c.properties,
    "further parents": lambda c: c.parents[1:],
    "related links": lambda c: c.related,
    "deprecation marks": lambda c: c.deprecated,
    "split origins": lambda c: c.split_from,
}
DETAILS = ("keys", "definitions", "scope notes", "synonyms", "other languages", "properties")
LINKS = ("further parents", "related links", "deprecation marks")


class Listing:
    """A taxonomy's concepts in the order of every export: depth first, along primary parents."""

    def __init__(self, taxonomy: Taxonomy, language: str | None = None) -> None:
        self.taxonomy = taxonomy
        self.language = taxonomy.translation(language)
        self.by_id = {concept.id: concept for concept in taxonomy}
        self._walk = list(taxonomy.walk())
        self.living = [self.by_id[id] for _, id in self._walk]
        self.retired = sorted(concept for concept in self.by_id.values() if not concept.in_tree)

    def label(self, concept: Concept) -> str:
        return (self.language and concept.wording(self.language).label) or concept.name

    def with_depths(self) -> Iterator[tuple[int, Concept]]:
        return ((depth, self.by_id[id]) for depth, id in self._walk)

    def with_paths(self, spell: Callable[[str], str] = str) -> Iterator[tuple[tuple[str, ...], Concept]]:
        trail: list[str] = []
        for depth, concept in self.with_depths():
            trail[depth:] = [spell(self.label(concept))]
            yield tuple(trail), concept

    def losses(self, held: Collection[str], retired_held: int = 0) -> list[str]:
        """Notes for a format that holds labels, primary parents and the aspects named."""
        lost = [
            f"{aspect} ({count(number, 'concept')})"
            for aspect, has in _ASPECTS.items()
            if aspect not in held and (number := sum(1 for concept in self.living if has(concept)))
        ]
        if retired := len(self.retired) - retired_held:
            lost.append(count(retired, "removed or merged concept"))
        notes = (
            [f"This format leaves out {', '.join(lost)}. The jsonl format holds everything."] if lost else []
        )
        if self.language and (missing := sum(not c.wording(self.language).label for c in self.living)):
            notes.append(f"The main label stands in for {count(missing, f'missing {self.language} label')}.")
        return notes

    def namesakes(self, concepts: Sequence[Concept]) -> list[str]:
        """A note on those of the concepts that the file can tell apart only by path."""
        uses = Counter((concept.parents[:1], self.label(concept)) for concept in concepts)
        shared = [label for (_, label), number in uses.items() if number > 1]
        if not shared:
            return []
        return [f"Siblings with the same label, such as “{shared[0]}”, will read back as one concept."]
