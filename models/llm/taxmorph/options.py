"""What the user asks of a refinement."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from taxotui.models.llm.taxmorph.errors import RefinementError
from taxotui.models.llm.taxmorph.proposal import KINDS

METHOD_KINDS = {
    "operations": ("renamed", "moved", "added", "merged", "split"),
    "paths": ("renamed", "moved", "added", "merged"),
    "definitions": ("updated",),
}
METHODS = tuple(METHOD_KINDS)


@dataclass(frozen=True)
class Options:
    method: str = "operations"
    """Chooses the prompt. A reply is read by its own shape."""
    scope: str | None = None
    """The id of the concept whose subtree is refined. It may itself be renamed, but stays where it is."""
    instructions: str = ""
    kinds: tuple[str, ...] = KINDS
    locked: tuple[str, ...] = ()
    """Ids of concepts that keep their label, definition and parents, and are neither merged away nor split.

    A lock does not reach down: children may change, come and go, and others may be merged into it.
    """
    locked_levels: int = 0
    """Locks every concept on the taxonomy's top levels, and lets nothing new onto them."""
    language: str | None = None
    """Of the labels and definitions that are shown and changed; None for the main one."""
    rejections: tuple[str, ...] = ()
    """The `summary` of each proposal that was turned down before, oldest first."""
    evidence: tuple[str, ...] = ()
    """What checks and measurements have found, a sentence each."""
    quotes_examples: bool = False
    """Whether the evidence holds some of the user's labelled texts."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise RefinementError(f"“{self.method}” is not a method. Choose from {', '.join(METHODS)}.")
        for kind in self.kinds:
            if kind not in KINDS:
                raise RefinementError(f"“{kind}” is not a kind of change. Choose from {', '.join(KINDS)}.")
        if self.locked_levels < 0:
            raise RefinementError("The number of locked levels cannot be negative. Use 0 to lock none.")

    def to_record(self) -> dict[str, Any]:
        return {name: list(v) if isinstance(v, tuple) else v for name, v in vars(self).items()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Options":
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
        return cls(**fields)
