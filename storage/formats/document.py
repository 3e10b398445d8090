"""What a reader makes of a file, whatever its format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.reimport import Coverage


@dataclass(frozen=True)
class Document:
    format: str
    concepts: Sequence[Concept]
    """Sound, and not empty. Ids are new, but for those in `own_ids`."""
    coverage: Coverage
    attributes: Mapping[str, Any] = field(default_factory=dict)
    own_ids: frozenset[str] = frozenset()
    """The ids that the file itself gave, having been exported by taxotui."""
    stamps: Mapping[str, str] = field(default_factory=dict)
    """By id, the checksum (`reimport.stamps`) that each row had when it was exported."""
    notes: Sequence[str] = ()
    """What the user should know of how the file was read."""
    mapping: Mapping[str, str] = field(default_factory=dict)
    """For a table: by role, the columns that were taken for it."""
