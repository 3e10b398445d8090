"""A proposal in the making: what a reply asks for, in the one form that every method is read into."""

from dataclasses import dataclass

from taxotui.models.llm.taxmorph.proposal import INVALID, Proposal
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.edits import Edit

NEAR_ENOUGH = 0.8
"""The normalised Levenshtein similarity from which a misspelt name is put to a person."""
BEST_GUESS = 0.99
"""The score of a name that differs only in case or spacing."""


@dataclass(slots=True)
class Wish:
    kind: str
    concept_id: str | None
    edits: tuple[Edit, ...] = ()
    target_id: str | None = None
    reason: str = ""
    match_score: float = 1.0
    cause: str | None = None
    emptied: bool = False
    """For a merge: whether it is wanted only once the concept's children have gone their own ways."""
    quote: tuple[str, str | None] = ("", None)
    """For an entry without edits: what the reply said of it, before and after."""
    number: int = 0
    needs: tuple[int, ...] = ()

    @classmethod
    def of(cls, edit: Edit, reason: str = "", match_score: float = 1.0) -> "Wish":
        match edit:
            case edits.Rename(concept=id):
                kind, target = "renamed", None
            case edits.Move(concept=id, parent=target):
                kind = "moved"
            case edits.Add(id=id, parent=target):
                kind = "added"
            case edits.Merge(concept=id, into=target):
                kind = "merged"
            case edits.Split(concept=id):
                kind, target = "split", None
            case edits.SetDefinition(concept=id):
                kind, target = "updated", None
            case _:
                raise TypeError(f"A refinement never proposes {edit}")
        return cls(kind, id, (edit,), target, reason, match_score)

    @classmethod
    def refused(cls, before: str, after: str | None, cause: str, reason: str = "") -> "Wish":
        return cls(INVALID, None, reason=reason, match_score=0.0, cause=cause, quote=(before, after))

    @classmethod
    def behind(cls, proposal: Proposal) -> "Wish":
        quote = (proposal.before or "", proposal.after)
        shared = {name: value for name, value in vars(proposal).items() if name in cls.__slots__}
        return cls(**shared, quote=quote)
