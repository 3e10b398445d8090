"""What is asked of the ranker, and what it answers."""

from typing import NamedTuple

from taxotui.models.errors import TaxotuiError
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.editing import clean, clean_label


class PlacementError(TaxotuiError):
    """A term cannot be placed, or a taxonomy evaluated, in this way."""


class Term(NamedTuple):
    label: str
    definition: str = ""

    def cleaned(self) -> "Term":
        """Refuses what could not become a concept."""
        return Term(clean_label(self.label), clean(self.definition))


def term_of(concept: Concept, translation: str | None) -> Term:
    """In a translation's language where the concept has a label in it, else in the main one."""
    wording = concept.wording(translation)
    if wording.label:
        return Term(wording.label, wording.definition)
    return Term(concept.name, wording.definition or concept.definition)


class Candidate(NamedTuple):
    concept_id: str
    confidence: float
    """The chance that this is the right parent."""


class Suggestions(NamedTuple):
    candidates: tuple[Candidate, ...]
    """Best first."""
    fits: bool
    """False when the term seems to belong under no concept at all."""

    @property
    def parent(self) -> str:
        """The best candidate, or ROOT when nothing fits."""
        return self.candidates[0].concept_id if self.fits else ROOT
