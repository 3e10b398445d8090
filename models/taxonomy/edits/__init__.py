"""Every change to a taxonomy is one of these edits. None can leave a cycle or an orphan."""

from taxotui.models.taxonomy.editing import Edit, apply_edits, edit_from_record
from taxotui.models.taxonomy.edits.content import (
    Link,
    Rename,
    SetDefinition,
    SetKey,
    SetKeyPattern,
    SetLanguage,
    SetProperty,
    SetScopeNote,
    SetSynonyms,
    SetUriBase,
    Unlink,
)
from taxotui.models.taxonomy.edits.placement import (
    Add,
    AddParent,
    DropParent,
    InsertParent,
    Move,
    Reorder,
    SortChildren,
    Split,
)
from taxotui.models.taxonomy.edits.restoration import Restore
from taxotui.models.taxonomy.edits.retirement import Deprecate, Merge, Reinstate, Remove

__all__ = [
    "Add",
    "AddParent",
    "Deprecate",
    "DropParent",
    "Edit",
    "InsertParent",
    "Link",
    "Merge",
    "Move",
    "Reinstate",
    "Remove",
    "Rename",
    "Reorder",
    "Restore",
    "SetDefinition",
    "SetKey",
    "SetKeyPattern",
    "SetLanguage",
    "SetProperty",
    "SetScopeNote",
    "SetSynonyms",
    "SetUriBase",
    "SortChildren",
    "Split",
    "Unlink",
    "apply_edits",
    "edit_from_record",
]
