"""One suggested change, as it is stored and reviewed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taxotui.models.taxonomy.edits import Edit

KINDS = ("renamed", "moved", "added", "merged", "split", "updated")
INVALID = "invalid"
"""The kind of an entry that amounts to no change at all, such as a made-up path."""


@dataclass(frozen=True)
class Proposal:
    number: int
    """From 1, within its refinement."""
    kind: str
    concept_id: str | None
    """For `added`, the id that the new concept will have. None if the reply names no real concept."""
    label: str = ""
    path: str = ""
    """Where the concept stands before the refinement; where it will stand, for `added`."""
    before: str | None = None
    after: str | None = None
    """As in a diff. A path is the one that results from accepting everything."""
    reason: str = ""
    match_score: float = 1.0
    target_id: str | None = None
    """The new parent (ROOT for the top level), or the concept that it is merged into."""
    edits: tuple["Edit", ...] = ()
    needs: tuple[int, ...] = ()
    signature: str = ""
    """The same for the same change in any refinement, whatever ids its new concepts were given."""
    cause: str | None = None
    """Why it is invalid."""

    @property
    def valid(self) -> bool:
        return self.cause is None

    @property
    def near_miss(self) -> bool:
        """Whether it rests on a guess at what the reply meant, which a person has to confirm."""
        return self.valid and self.match_score < 1

    @property
    def summary(self) -> str:
        """One sentence, for a person or for `Options.rejections`."""
        match self.kind:
            case "renamed":
                return f"Rename “{self.path}” to “{self.after}”"
            case "moved":
                return f"Move “{self.path}” to " + (f"“{self.after}”" if self.after else "the top level")
            case "added":
                return f"Add the group “{self.path}”"
            case "merged":
                return f"Merge “{self.path}” into “{self.after}”"
            case "split":
                return f"Split “{self.path}” into “{self.after}”"
            case "updated":
                return f"Define “{self.path}” as “{self.after}”"
        return f"Change “{self.before}”" + (f" to “{self.after}”" if self.after else "")

    def to_record(self) -> dict[str, Any]:
        return {**vars(self), "edits": [edit.to_record() for edit in self.edits], "needs": list(self.needs)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Proposal":
        from taxotui.models.taxonomy.edits import edit_from_record

        edits = tuple(map(edit_from_record, record["edits"]))
        return cls(**{**record, "edits": edits, "needs": tuple(record["needs"])})
