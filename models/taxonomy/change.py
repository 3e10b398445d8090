"""One line of a diff, in words that a person can read."""

from collections.abc import Mapping
from typing import NamedTuple

SYMBOLS = {
    "added": "+",
    "removed": "-",
    "renamed": "~",
    "moved": "→",
    "merged": "⇒",
    "split": "÷",
    "reordered": "↕",
    "deprecated": "×",
    "updated": "*",
}
KINDS = tuple(SYMBOLS)


class Change(NamedTuple):
    kind: str
    concept_id: str | None
    """None for a change to the taxonomy as a whole."""
    label: str
    path: str
    before: str | None
    after: str | None
    field: str | None = None
    """What an `updated` change is about."""

    @property
    def detail(self) -> str:
        """What there is to say beyond the kind and the concept."""
        match self.kind:
            case "renamed":
                return f"was “{self.before}”"
            case "moved":
                return f"from {self.before or 'the top level'} to {self.after or 'the top level'}"
            case "merged" | "split":
                return f"into {self.after}"
            case "deprecated" if self.after:
                return f"in favour of {self.after}"
            case "reordered":
                return f"{self.before} → {self.after}"
            case "updated":
                return f"{self.field}: {self.before or '(none)'} → {self.after or '(none)'}"
        return ""


def summarise(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts.get(kind)) or "no changes"
