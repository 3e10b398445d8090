"""Ranks a term's likely parents: a prior learnt on other taxonomies, adapted to the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.head.fitting import one_thread
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.placement.ranking.features import evidence
from taxotui.models.placement.ranking.index import Index, shortened
from taxotui.models.placement.ranking.lessons import lessons, own_exercises
from taxotui.models.placement.ranking.lexicon import Entry
from taxotui.models.placement.ranking.meaning import Meaning
from taxotui.models.placement.ranking.network import Network, Schedule, chances
from taxotui.models.placement.ranking.pool import best
from taxotui.models.placement.records import Candidate, Suggestions, Term
from taxotui.models.taxonomy.search import Found, Hit
from taxotui.models.taxonomy.taxonomy import Taxonomy

PRIOR = Path(__file__).with_name("prior.npz")
ADAPTING = Schedule(epochs=3, rate=1e-3, pull=10.0, batch=16, dropout=0.1)
_MOST_LESSONS, _FEWEST_LESSONS = 1200, 30
_MOST_CONCEPTS_SCANNED = 45_000_000
"""Over all lessons, which keeps fitting a large taxonomy short."""


@cache
def prior() -> Network:
    return Network.read(PRIOR)


@dataclass(frozen=True)
class Ranker:
    index: Index
    network: Network

    @staticmethod
    def of(
        taxonomy: Taxonomy, embedder: Embedder, language: str | None = None, watch: Watch = UNWATCHED
    ) -> "Ranker":
        """With the prior alone, until it is `adapted`."""
        return Ranker(Index.of(taxonomy, Meaning(embedder), language, watch), prior())

    def adapted(self, watch: Watch = UNWATCHED, schedule: Schedule = ADAPTING) -> "Ranker":
        """By hiding its own concepts and placing them again. With too few, the prior stays as it is."""
        rng = np.random.default_rng(0)
        most = min(_MOST_LESSONS, _MOST_CONCEPTS_SCANNED // max(1, len(self.index.ids)))
        if len(exercises := own_exercises(self.index, most, rng)) < _FEWEST_LESSONS:
            return self
        learnt = list(lessons(self.index, exercises, watch))
        with one_thread():
            return replace(self, network=self.network.trained(learnt, schedule, rng, watch))

    @property
    def taxonomy(self) -> Taxonomy:
        return self.index.taxonomy

    @property
    def language(self) -> str | None:
        return self.index.language

    def following(self, taxonomy: Taxonomy, watch: Watch = UNWATCHED) -> "Ranker":
        """For another state of the taxonomy. It embeds what changed, and keeps what it has learnt."""
        return (
            self if taxonomy is self.taxonomy else replace(self, index=self.index.following(taxonomy, watch))
        )

    def suggest(self, term: Term, top: int = 5) -> Suggestions:
        return self.suggest_many([term], top)[0]

    def suggest_many(
        self, terms: Sequence[Term], top: int = 5, watch: Watch = UNWATCHED
    ) -> list[Suggestions]:
        return list(self._ranked([shortened(*term) for term in terms], [None] * len(terms), top, watch))

    def reconsider(self, ids: Sequence[str], top: int = 5, watch: Watch = UNWATCHED) -> list[Suggestions]:
        """Where these concepts would go if they were new. None is offered a place under itself."""
        rows = [self.index.rows[id] for id in ids]
        return list(self._ranked([Entry(*self.index.entries[row][:2]) for row in rows], rows, top, watch))

    def by_meaning(self, text: str, top: int = 50) -> Found:
        similarities = self.index.similarities(shortened(text, "")).max(axis=0) * self.index.hierarchy.usable
        rows = best(similarities, top) if text.strip() else ()
        hits = [Hit(self.index.ids[row], f"{similarities[row]:.2f}", "similarity", False) for row in rows]
        return Found(hits, len(hits))

    def _ranked(
        self, entries: Sequence[Entry], hidden: Sequence[int | None], top: int, watch: Watch
    ) -> Iterator[Suggestions]:
        queries = self.index.meaning.queries(entries, watch)
        for done, (rows, features) in enumerate(evidence(self.index, queries, hidden)):
            watch.report("Placing", done, len(entries))
            shares = chances(self.network.scores(features)) if len(rows) else np.zeros(0, np.float32)
            order = np.argsort(-shares, kind="stable")[:top]
            candidates = tuple(Candidate(self.index.ids[rows[at]], float(shares[at])) for at in order)
            yield Suggestions(candidates, bool(shares.sum() >= 0.5))
