"""The Dashboard's rows that are about one concept: how each reads, and what can be done about it."""

from typing import NamedTuple

from taxotui.models.metrics.structure import FIGURES, Figures
from taxotui.models.quality.finding import Finding
from taxotui.models.taxonomy.edits import Edit, Move
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.tui.dashboard.pages import cells
from taxotui.tui.paint import Line, spread
from taxotui.workflows.measuring import Misplaced, Stray


class Parent(NamedTuple):
    concept_id: str
    figures: Figures


class Waived(NamedTuple):
    concept_id: str
    finding: Finding
    reason: str


Item = Parent | Misplaced | Stray | Finding | Waived


def parent_figures(width: int) -> list[str]:
    return list(FIGURES) if width > 75 else ["bottom_up", "nearest_own", "cs", "pcs"]


def line(item: Item, taxonomy: Taxonomy, language: str | None, width: int) -> Line:
    def label(id: str) -> str:
        return taxonomy.label(id, language) if id else "The taxonomy"

    name = label(item.concept_id), "bold"
    match item:
        case Parent():
            size = f"  {len(taxonomy.children(item.concept_id)):,}", "dim"
            return spread([name, size], cells(item.figures, parent_figures(width)), width)
        case Misplaced():
            way = [(f"  {label(item.parent_id)} → ", "dim"), (label(item.rival_id), "link")]
            return spread([name, *way], [(f" {item.rival_similarity - item.similarity:+.2f} ", "key")], width)
        case Stray():
            return spread(
                [name, (f"  in {label(item.parent_id)}", "dim")],
                [(f" lets in {item.swallowed:,} ", "key")],
                width,
            )
        case Finding():
            return spread([name, (f"  {item.message}", "dim")], [(" fix " * bool(item.fix), "good")], width)
    return [name, (f"  {item.finding.check}  {item.reason}", "dim")]


def explanation(item: Item, taxonomy: Taxonomy, language: str | None) -> str:
    def path(id: str) -> str:
        return taxonomy.path(id, language)

    match item:
        case Misplaced():
            return (
                f"Its similarity is {item.similarity:.2f} to {path(item.parent_id)}, "
                f"and {item.rival_similarity:.2f} to {path(item.rival_id)}."
            )
        case Stray():
            nearer = f" It is nearer to {path(item.rival_id)}." if item.rival_id else ""
            return (
                f"At {item.similarity:.2f} it sets the boundary of {path(item.parent_id)}, which then "
                f"takes in {count(item.swallowed, 'child', 'children')} of others.{nearer}"
            )
        case Finding():
            return (
                f"{path(item.concept_id) or 'The taxonomy'}: {item.message}"
                + f" Fix: {item.remedy}." * bool(item.fix)
            )
    return path(item.concept_id)


def fix_of(item: object) -> tuple[Edit, ...]:
    if isinstance(item, Misplaced | Stray) and item.rival_id:
        return (Move(item.concept_id, item.rival_id, leaving=item.parent_id),)
    return item.fix if isinstance(item, Finding) else ()
