"""What the user is offered for a term, and how each offer reads."""

from collections.abc import Sequence
from typing import NamedTuple

from taxotui.models.placement.duplicates import find_duplicates
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.tui.paint import Line, meter, tail

_OFFERED = 8


class Choice(NamedTuple):
    kind: str
    """`parent`; `there`, for a concept that has the name already; or `synonym`."""
    concept_id: str
    confidence: float = 0.0
    remark: str = ""


def choices_for(ranker: Ranker, term: Term) -> list[Choice]:
    """A name that is taken comes first, so that Enter alone never makes a duplicate."""
    found, repeated = ranker.suggest(term, _OFFERED), find_duplicates(ranker.taxonomy, term.label, 3)
    choices = [
        Choice("synonym", id, remark=f"Much like “{text}”: add a synonym to")
        if kind == "near"
        else Choice("there", id, remark="There already:" if kind == "label" else "A synonym of")
        for id, kind, text in repeated
    ]
    choices += [Choice("parent", ROOT, remark="Nothing seems to fit: ")] * (not found.fits)
    return choices + [Choice("parent", *candidate) for candidate in found.candidates]


def with_opinion(choices: Sequence[Choice], parent: str, model: str) -> list[Choice]:
    """Nothing moves, since the user may be about to press Enter."""
    if not any(choice[:2] == ("parent", parent) for choice in choices):
        choices = [*choices, Choice("parent", parent)]
    return [c._replace(remark=f"★ {model}: ") if c[:2] == ("parent", parent) else c for c in choices]


def choice_line(taxonomy: Taxonomy, language: str | None, choice: Choice, width: int) -> Line:
    start = (
        meter(choice.confidence)
        if choice.confidence
        else [("!" if choice.kind != "parent" else " ", "warn bold"), (" ", "")]
    )
    remark = choice.remark.rstrip() + " " * bool(choice.remark)
    path = taxonomy.path(choice.concept_id, language, " › ") or "the top level"
    return [
        *start,
        (remark, "good" if remark.startswith("★") else "warn"),
        (tail(path, width - 15 - len(remark)), ""),
    ]
