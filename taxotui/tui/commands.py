"""Every command, declared once. Keys, menus, palette, footer, help and docs/keys.md derive from here.

This is plain data, so the command line can check a configuration without loading Textual.
"""

from typing import NamedTuple

from taxotui.tui.dashboard.keys import ROWS

MENUS = ("File", "Edit", "Concept", "Version", "AI", "View", "Help")
SCOPES = {
    "app": "Everywhere",
    "list": "In any list",
    "tree": "Tree",
    "details": "Details pane",
    "history": "History",
    "review": "Review",
    "dashboard": "Dashboard",
    "classifier": "Classifier",
    "sql": "SQL",
}


class Command(NamedTuple):
    id: str
    """`scope.name`. The scope says where its keys work."""
    module: str
    """Under taxotui.tui; it has a function of the command's name, which takes the app."""
    keys: tuple[str, ...]
    title: str
    hint: str
    """Its word in the footer."""
    menu: str

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]


def _group(scope: str, module: str, menu: str, *rows: tuple[str, str, str, str]) -> list[Command]:
    return [
        Command(f"{scope}.{name}", module, tuple(keys.split()), title, hint, menu)
        for name, keys, title, hint in rows
    ]


# fmt: off
_ALL = [
    *_group("app", "flows.files", "File",
        ("new", "C ctrl+n", "New taxonomy…", "new"),
        ("import_file", "i", "Import…", "import"),
        ("export_file", "X", "Export…", "export"),
        ("switch", "w", "Switch taxonomy…", "switch"),
        ("open_workspace", "W ctrl+o", "Open workspace…", "open"),
        ("recent", "@", "Recent workspaces…", "recent"),
        ("sample", "$", "Open the sample shop", "sample"),
        ("rename_taxonomy", "'", "Rename taxonomy…", "rename"),
        ("delete_taxonomy", "#", "Delete taxonomy…", "delete"),
        ("quit", "q ctrl+q", "Quit", "quit"),
    ),
    *_group("app", "flows.drafting", "Edit",
        ("undo", "u ctrl+z", "Undo", "undo"),
        ("redo", "U ctrl+y", "Redo", "redo"),
    ),
    *_group("tree", "tree.marking", "Edit",
        ("mark", "space", "Mark or unmark", "mark"),
        ("mark_all", "*", "Mark all search hits, or all siblings", "mark all"),
        ("cut", "x ctrl+x", "Cut", "cut"),
        ("paste", "p ctrl+v", "Paste under this concept", "paste"),
        ("copy", "y", "Copy as an outline", "copy"),
        ("paste_outline", "P", "Paste an outline…", "outline"),
    ),
    *_group("tree", "tree.finding", "Edit",
        ("search", "/ ctrl+f", "Search…", "search"),
        ("next_hit", "n", "Next hit", "next"),
        ("previous_hit", "N", "Previous hit", "previous"),
        ("next_change", ")", "Next uncommitted change", "next change"),
        ("replace", "%", "Find and replace…", "replace"),
    ),
    *_group("tree", "tree.entry", "Concept",
        ("add_child", "a", "Add children", "add"),
        ("add_sibling", "o A", "Add siblings below", "add sibling"),
        ("add_above", "O", "Add siblings above", "add above"),
        ("rename", "r f2", "Rename", "rename"),
    ),
    *_group("tree", "tree.restructuring", "Concept",
        ("move", "m", "Move to…", "move"),
        ("move_up", "K shift+up", "Move up", "up"),
        ("move_down", "J shift+down", "Move down", "down"),
        ("promote", "< shift+left", "Promote", "promote"),
        ("demote", "> shift+right", "Demote", "demote"),
        ("sort", "s", "Sort children", "sort"),
        ("group", "I", "Insert a parent above…", "group"),
        ("split", "S", "Split into parts…", "split"),
        ("merge", "M", "Merge into…", "merge"),
        ("add_parent", "+", "Add another parent…", "add parent"),
        ("drop_parent", "-", "Take out of this parent", "drop parent"),
        ("deprecate", "D", "Deprecate or reinstate…", "deprecate"),
        ("remove", "d delete", "Remove…", "remove"),
    ),
    *_group("tree", "tree.describing", "Concept",
        ("define", "t", "Edit the definition…", "define"),
        ("synonyms", "Y", "Edit the synonyms…", "synonyms"),
        ("link", "&", "Relate to…", "relate"),
    ),
    *_group("details", "tree.describing", "",
        ("open_entry", "enter", "Edit the field, or follow the link", "edit or follow"),
        ("clear_entry", "d delete", "Clear the field, or drop the link", "clear"),
        ("make_primary", "!", "Make this parent the primary one", "make primary"),
    ),
    *_group("app", "flows.drafting", "Version",
        ("commit", "c ctrl+s", "Commit…", "commit"),
        ("discard", "_", "Undo all uncommitted edits…", "discard"),
        ("branches", "B", "Switch or create a branch…", "branches"),
    ),
    *_group("history", "history.actions", "Version",
        ("open_selected", "enter", "Browse this version, or go to this change", "browse"),
        ("compare_with", "space", "Compare other versions with this one", "compare"),
        ("rollback", "r", "Roll back to this version…", "roll back"),
        ("revert", "v", "Revert this version…", "revert"),
        ("tag", "t", "Tag this version…", "tag"),
        ("branch", "b", "Branch from this version…", "branch"),
        ("merge", "m", "Merge a branch into the current one…", "merge"),
        ("delete_name", "d delete", "Delete a tag or branch…", "delete"),
        ("changelog", "e", "Export this diff as a changelog…", "changelog"),
    ),
    *_group("tree", "tree.past", "Version",
        ("blame", "b", "Who changed this concept?", "blame"),
        ("restore", "=", "Restore this subtree from a version…", "restore subtree"),
    ),
    *_group("app", "flows.refining", "AI",
        ("refine", "R", "Refine with a language model…", "refine"),
        ("draft_definitions", "F", "Draft missing definitions…", "define"),
        ("cancel_job", "Q", "Cancel the run in progress", "cancel run"),
    ),
    *_group("review", "review.actions", "AI",
        ("accept", "y", "Accept this proposal", "accept"),
        ("reject", "n", "Reject this proposal", "reject"),
        ("accept_many", "Y", "Accept all, a kind or a subtree…", "accept many"),
        ("reject_many", "N", "Reject all, a kind or a subtree…", "reject many"),
        ("undecide", "space backspace", "Leave this undecided", "undecide"),
        ("edit", "e", "Edit this proposal…", "edit"),
        ("conclude", "c", "Commit what has been decided…", "commit"),
        ("other_review", "v", "Another review…", "other review"),
        ("resume", "r", "Resume an interrupted run…", "resume"),
        ("close", "d", "Discard the rest of this review…", "discard"),
    ),
    *_group("review", "review.actions", "",
        ("ours", "o", "Settle this conflict for our side", "ours"),
        ("theirs", "t", "Settle this conflict for their side", "theirs"),
        ("explain", "enter", "Read this item in full", "read"),
    ),
    *_group("app", "flows.layout", "View",
        ("show_tree", "1", "Tree", "tree"),
        ("show_history", "2", "History", "history"),
        ("show_review", "3", "Review", "review"),
        ("show_dashboard", "4", "Dashboard", "dashboard"),
        ("show_classifier", "5", "Classifier", "classifier"),
        ("show_sql", "6", "SQL", "SQL"),
    ),
    *_group("tree", "tree.folding", "View",
        ("zoom_in", "z", "Zoom into this subtree", "zoom"),
        ("zoom_out", "Z backspace", "Zoom out", "zoom out"),
        ("expand_to", "E", "Expand to depth…", "expand"),
        ("expand_more", "]", "Expand one more level", "more"),
        ("expand_less", "[", "Collapse the deepest level", "less"),
    ),
    *_group("history", "history.actions", "View",
        ("toggle_tree", "o", "Diff as a tree or a list", "tree/list"),
        ("filter_kinds", "f", "Filter the diff by kind…", "filter"),
    ),
    *_group("app", "flows.layout", "View",
        ("language", "L", "Display language…", "language"),
        ("theme", "T", "Light or dark theme", "theme"),
        ("grow_pane", "}", "Move the divider right or down", "grow"),
        ("shrink_pane", "{", "Move the divider left or up", "shrink"),
    ),
    *_group("app", "flows.guidance", "Help",
        ("show_help", "? f1", "Help and keys", "help"),
        ("palette", ": ctrl+p", "Command palette…", "commands"),
    ),
    *_group("app", "flows.guidance", "",
        ("menu", ". f10", "Open the menus", "menu"),
    ),
    *_group("app", "flows.layout", "",
        ("next_pane", "tab", "Next pane", "next pane"),
        ("previous_pane", "shift+tab", "Previous pane", "previous pane"),
        ("back", "escape", "Back out", "back"),
    ),
    *_group("tree", "tree.folding", "",
        ("toggle", "enter", "Expand or collapse", "fold"),
    ),
    *_group("list", "flows.cursor", "",
        ("down", "j down", "Down", "down"),
        ("up", "k up", "Up", "up"),
        ("left", "h left", "Left: collapse, or go to the parent", "left"),
        ("right", "l right", "Right: expand, or go to the first child", "right"),
        ("page_down", "pagedown ctrl+d", "A page down", "page down"),
        ("page_up", "pageup ctrl+u", "A page up", "page up"),
        ("first", "g home", "To the top", "top"),
        ("last", "G end", "To the bottom", "bottom"),
    ),
    *_group("dashboard", "dashboard.actions", "", *ROWS),
    *_group("sql", "sql.actions", "",
        ("run", "r ctrl+r f5", "Run the query", "run"),
        ("cancel", "x ctrl+g", "Cancel the query", "cancel"),
        ("edit_query", "e", "Edit the query", "edit"),
        ("questions", "a f3", "Ask a ready question…", "questions"),
        ("recall", "p f4", "Previous queries…", "previous"),
        ("open_selected", "enter", "Go to this row's concept, or use this name", "go to"),
        ("view_cell", "v", "View this cell in full", "view"),
        ("export_result", "s", "Save the result as CSV or Parquet…", "save"),
    ),
]
# fmt: on

COMMANDS = {command.id: command for command in _ALL}
