"""The taxonomies of a workspace, and the names that their versions go by."""

import re
import secrets

from taxotui.models.errors import NotFoundError, WorkspaceError
from taxotui.storage.rows import BranchRow, TagRow, TaxonomyRow, VersionRow
from taxotui.storage.transaction import Transaction

MAIN = "main"
DRAFT = "draft"
_NUMBER = re.compile(r"[vV]?([0-9]{1,9})")


def new_token() -> int:
    return secrets.randbits(62)


def find_taxonomy(tx: Transaction, name: str | None) -> TaxonomyRow:
    """The one with this name, or for None the only one."""
    rows = tx.rows(TaxonomyRow)
    matches = [row for row in rows if name in (None, row.name)]
    if len(matches) == 1:
        return matches[0]
    if not rows:
        raise NotFoundError("This workspace has no taxonomy yet. Start one with `taxotui import FILE`.")
    problem = "This workspace has several taxonomies" if name is None else f"No taxonomy is called “{name}”"
    raise NotFoundError(f"{problem}. Choose one with -t: {', '.join(sorted(row.name for row in rows))}.")


def check_taxonomy_name(tx: Transaction, name: str) -> str:
    name = name.strip()
    if not name or not name.isprintable():
        raise WorkspaceError("A taxonomy needs a name of printable characters.")
    if tx.row(TaxonomyRow, name=name):
        raise WorkspaceError(f"A taxonomy is already called “{name}”. Choose another name.")
    return name


def delete_taxonomy(tx: Transaction, taxonomy_id: int) -> None:
    tables = tx.sql(
        "SELECT table_name FROM duckdb_columns() WHERE column_name = 'taxonomy_id' AND table_name[1] = '_'"
    )
    for (table,) in tables.fetchall():
        tx.sql(f"DELETE FROM {table} WHERE taxonomy_id = {taxonomy_id:d}")
    tx.delete(TaxonomyRow, id=taxonomy_id)


def find_branch(tx: Transaction, taxonomy_id: int, name: str) -> BranchRow:
    if row := tx.row(BranchRow, taxonomy_id=taxonomy_id, name=name):
        return row
    names = ", ".join(row.name for row in tx.rows(BranchRow, taxonomy_id=taxonomy_id))
    raise NotFoundError(f"No branch is called “{name}”. The branches are: {names}.")


def find_version(tx: Transaction, taxonomy_id: int, ref: str | int) -> VersionRow:
    """By number, tag or branch."""
    version = None
    if number := _NUMBER.fullmatch(ref := str(ref).strip()):
        version = int(number[1])
    elif tag := tx.row(TagRow, taxonomy_id=taxonomy_id, name=ref):
        version = tag.version
    elif branch := tx.row(BranchRow, taxonomy_id=taxonomy_id, name=ref):
        version = branch.head
    if version and (row := tx.row(VersionRow, taxonomy_id=taxonomy_id, version=version)):
        return row
    if ref == DRAFT:
        raise NotFoundError(
            "The draft is not a version yet. Commit it first, or name a version, tag or branch."
        )
    latest = tx.next_number(VersionRow, taxonomy_id, "version") - 1
    raise NotFoundError(f"“{ref}” is not a version (v1 to v{latest}), a tag or a branch. See `taxotui log`.")


def check_ref_name(tx: Transaction, taxonomy_id: int, name: str) -> str:
    """Tags and branches share their names with each other and with versions."""
    name = name.strip()
    if not name or not name.isprintable() or name.startswith("-"):
        raise WorkspaceError(
            "A tag or branch needs a name of printable characters that does not start with -."
        )
    if name == DRAFT or _NUMBER.fullmatch(name):
        raise WorkspaceError(f"“{name}” would be read as a version or the draft. Choose another name.")
    if tx.row(TagRow, taxonomy_id=taxonomy_id, name=name) or tx.row(
        BranchRow, taxonomy_id=taxonomy_id, name=name
    ):
        raise WorkspaceError(f"A tag or branch is already called “{name}”. Choose another name.")
    return name
