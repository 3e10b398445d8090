"""How far to trust a placement: hide some leaves, place them again, and count."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.metrics.wu_palmer import wu_palmer
from taxotui.models.placement.records import PlacementError, Term, term_of
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.models.placement.ranker import Ranker

TOP = (1, 3, 5, 10, 25)


class Question(NamedTuple):
    term: Term
    parents: tuple[str, ...]
    """Any of them is right."""


class Trial(NamedTuple):
    taxonomy: Taxonomy
    """Without the terms that are asked about."""
    questions: tuple[Question, ...]


class Score(NamedTuple):
    terms: int
    accuracy: float
    wu_palmer: float
    top: dict[int, float]
    """For each k of TOP, the share of terms with a right parent among the first k answers."""
    interval: tuple[float, float]
    """Wilson's 95% interval for the accuracy."""

    def summary(self, *, ranked: bool) -> list[str]:
        (low, high), hidden = self.interval, count(self.terms, "hidden leaf", "hidden leaves")
        return [
            f"The first choice was right for {self.accuracy:.0%} of {hidden} "
            f"(95% interval: {low:.0%} to {high:.0%}).",
            *[f"A right parent was among the first five for {self.top[5]:.0%}."] * ranked,
            f"Wu & Palmer {self.wu_palmer:.2f}: 1 is the right parent, and 0 another tree altogether.",
        ]


def hide_leaves(
    taxonomy: Taxonomy, share: float = 0.2, seed: int = 0, *, language: str | None = None, most: int = 1000
) -> Trial:
    """The same taxonomy, share and seed always hide the same leaves."""
    if not 0 < share < 1:
        raise PlacementError(
            f"The share of leaves to hide is {share:g}. Give one between 0 and 1, such as 0.2."
        )
    leaves = [
        id
        for depth, id in taxonomy.walk()
        if depth
        and not taxonomy.children(id)
        and not any(map(taxonomy.is_deprecated, (id, taxonomy.parent(id))))
    ]
    if not leaves:
        raise PlacementError("No leaf has a parent, so there is nothing to hide. Add some levels first.")
    hidden = taxonomy.many(random.Random(seed).sample(leaves, max(1, min(most, round(share * len(leaves))))))
    translation = taxonomy.translation(language)
    questions = tuple(Question(term_of(concept, translation), concept.parents) for concept in hidden.values())
    return Trial(taxonomy.patched(Patch(dict.fromkeys(hidden))), questions)


def score(trial: Trial, answers: Sequence[Sequence[str]]) -> Score:
    """For each question, concept ids, best first: one for an LLM's answer, none for an unknown parent."""
    pairs = list(zip(trial.questions, answers, strict=True))
    top = {k: fmean(any(id in asked.parents for id in ids[:k]) for asked, ids in pairs) for k in TOP}
    closeness = fmean(
        max(wu_palmer(trial.taxonomy, ids[0] if ids else None, parent) for parent in asked.parents)
        for asked, ids in pairs
    )
    return Score(len(pairs), top[1], closeness, top, _wilson(top[1], len(pairs)))


def evaluate(ranker: "Ranker", trial: Trial, *, definitions: bool = True, watch: Watch = UNWATCHED) -> Score:
    """The ranker must have been fitted on the trial's taxonomy."""
    if ranker.taxonomy is not trial.taxonomy:
        raise ValueError("A ranker that has seen the hidden leaves cannot be tried on them.")
    terms = [asked.term if definitions else Term(asked.term.label) for asked in trial.questions]
    found = ranker.suggest_many(terms, TOP[-1], watch)
    return score(trial, [[candidate.concept_id for candidate in each.candidates] for each in found])


def _wilson(share: float, size: int) -> tuple[float, float]:
    weight = 1.96**2 / size
    half = (weight * share * (1 - share) + weight**2 / 4) ** 0.5
    return max(0, (share + weight / 2 - half) / (1 + weight)), min(
        1, (share + weight / 2 + half) / (1 + weight)
    )
