"""One state of a taxonomy, ready to be compared with terms. A concept keeps its row in later states."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from taxotui.models.encoder.arrays import Floats, Ints, blocks
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.ranking import lexicon
from taxotui.models.placement.ranking.hierarchy import Hierarchy
from taxotui.models.placement.ranking.lexicon import Entry, Lexicon
from taxotui.models.placement.ranking.meaning import Meaning, Query
from taxotui.models.placement.records import term_of
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy

COSINES = ("label_label", "text_label", "genus_label", "label_text", "text_text")
"""Between which part of the term and which part of the concept."""
CHANNELS = (*COSINES, *lexicon.CHANNELS)
_LONGEST_TEXT = 400
_ROWS_PER_REPORT = 2048


def shortened(label: str, definition: str, synonyms: tuple[str, ...] = ()) -> Entry:
    return Entry(label[:_LONGEST_TEXT], definition[:_LONGEST_TEXT], synonyms)


def _entry(concept: Concept, translation: str | None) -> Entry:
    return shortened(*term_of(concept, translation), concept.wording(translation).synonyms)


@dataclass(frozen=True)
class _Segment:
    """The texts of some rows. A later segment overrides an earlier one."""

    rows: Ints
    """Ascending."""
    labels: Floats
    texts: Floats
    lexicon: Lexicon

    def cosines(self, vectors: Floats) -> Floats:
        """Queries by COSINES by rows."""
        count, _, width = vectors.shape
        to_labels = (vectors.reshape(-1, width) @ self.labels.T).reshape(count, 3, -1)
        if self.texts is self.labels:
            return np.concatenate((to_labels, to_labels[:, :2]), axis=1)
        to_texts = (vectors[:, :2].reshape(-1, width) @ self.texts.T).reshape(count, 2, -1)
        return np.concatenate((to_labels, to_texts), axis=1)


@dataclass(frozen=True)
class Index:
    taxonomy: Taxonomy
    language: str | None
    meaning: Meaning
    ids: Sequence[str]
    rows: Mapping[str, int]
    entries: Sequence[Entry]
    hierarchy: Hierarchy
    segments: Sequence[_Segment]

    @staticmethod
    def of(taxonomy: Taxonomy, meaning: Meaning, language: str | None, watch: Watch = UNWATCHED) -> "Index":
        empty = Index(taxonomy, language, meaning, (), {}, (), Hierarchy.empty(), ())
        return empty._with(taxonomy, {concept.id: concept for concept in taxonomy}, watch)

    def following(self, taxonomy: Taxonomy, watch: Watch = UNWATCHED) -> "Index":
        if taxonomy.translation(self.language) != self.taxonomy.translation(self.language):
            return Index.of(taxonomy, self.meaning, self.language, watch)
        changed = sorted(self.taxonomy.changed_ids(taxonomy))
        found = taxonomy.many(changed)
        return self._with(taxonomy, {id: found.get(id) or Concept(id) for id in changed}, watch)

    def scores(self, queries: Sequence[Query]) -> Iterator[Floats]:
        """For each query, CHANNELS by rows."""
        size, lexicons = len(self.ids), [segment.lexicon for segment in self.segments]
        for block in blocks(len(queries), size * len(COSINES) // 4):
            vectors = np.stack([query.vectors for query in queries[block]])
            cosines = [segment.cosines(vectors) for segment in self.segments]
            for number, query in enumerate(queries[block]):
                probes = lexicon.probes(query.entry, lexicons, size)
                scores = np.zeros((len(CHANNELS), size), np.float32)
                for segment, found in zip(self.segments, cosines, strict=True):
                    first, count = segment is self.segments[0], len(segment.rows)
                    part = scores[:, :count] if first else np.zeros((len(CHANNELS), count), np.float32)
                    part[: len(COSINES)] = found[number]
                    for probe, out in zip(probes, part[len(COSINES) :], strict=True):
                        segment.lexicon.score(probe, out)
                    if not first:
                        scores[:, segment.rows] = part
                yield scores

    def similarities(self, entry: Entry) -> Floats:
        """For each row, the cosine to its label; then the same to its whole text."""
        vector, found = self.meaning.vectors([entry.text])[0], np.zeros((2, len(self.ids)), np.float32)
        for segment in self.segments:
            found[:, segment.rows] = segment.labels @ vector, segment.texts @ vector
        return found

    def vectors(self, rows: Ints) -> tuple[Floats, Floats]:
        """Of these rows' labels, and of their whole texts."""
        return _vectors(self.segments, rows, self.meaning.embedder.encoder.dimension)

    def _with(self, taxonomy: Taxonomy, concepts: Mapping[str, Concept], watch: Watch) -> "Index":
        fresh = [id for id, concept in concepts.items() if concept.in_tree and id not in self.rows]
        ids = [*self.ids, *fresh]
        rows = {**self.rows, **{id: row for row, id in enumerate(fresh, len(self.ids))}}
        known = {rows[id]: concept for id, concept in concepts.items() if id in rows}
        hierarchy = self.hierarchy.changed(
            {row: [rows[id] for id in concept.parents] for row, concept in known.items()},
            [concept.in_tree and not concept.deprecated for concept in known.values()],
            len(ids),
        )
        translation = taxonomy.translation(self.language)
        entries, reworded = [*self.entries, *[Entry("")] * len(fresh)], []
        for row in sorted(known):
            if known[row].in_tree and (entry := _entry(known[row], translation)) != entries[row]:
                entries[row] = entry
                reworded.append(row)
        segments = self._extended(np.array(reworded), entries, watch) if reworded else self.segments
        return Index(taxonomy, self.language, self.meaning, ids, rows, entries, hierarchy, segments)

    def _extended(self, rows: Ints, entries: Sequence[Entry], watch: Watch) -> list[_Segment]:
        labels, texts = self.meaning.concepts([entries[row] for row in rows], watch)
        segments = [*self.segments, _Segment(rows, labels, texts, Lexicon(_watched(entries, rows, watch)))]
        # Joining those of like size keeps them few. The first covers the rows from 0, and stays.
        while len(segments) > 2 and len(segments[-2].rows) <= 2 * len(segments[-1].rows):
            rows = np.union1d(segments[-2].rows, segments[-1].rows)
            labels, texts = _vectors(segments[-2:], rows, labels.shape[1])
            segments[-2:] = [_Segment(rows, labels, texts, Lexicon(entries[row] for row in rows))]
        return segments


def _vectors(segments: Iterable[_Segment], rows: Ints, width: int) -> tuple[Floats, Floats]:
    labels, texts = np.zeros((2, len(rows), width), np.float32)
    for segment in segments:
        places = np.searchsorted(segment.rows, rows).clip(max=len(segment.rows) - 1)
        held = segment.rows[places] == rows
        labels[held], texts[held] = segment.labels[places[held]], segment.texts[places[held]]
    return labels, texts


def _watched(entries: Sequence[Entry], rows: Ints, watch: Watch) -> Iterator[Entry]:
    for done, row in enumerate(rows.tolist()):
        if not done % _ROWS_PER_REPORT:
            watch.report("Reading the labels", done, len(rows))
        yield entries[row]
