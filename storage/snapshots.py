"""Reading and writing the content of versions."""

import json
from collections.abc import Sequence

import pyarrow as pa

from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.columns import SCHEMA, Columns, from_table, to_table
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Patch, Taxonomy
from taxotui.storage.rows import VersionRow
from taxotui.storage.transaction import Transaction

_KEPT = 8


class Snapshots:
    """One version is read in full. Others are derived from it, so they cost only what differs."""

    def __init__(self) -> None:
        self._recent: list[tuple[VersionRow, Taxonomy]] = []

    def load(self, tx: Transaction, row: VersionRow) -> Taxonomy:
        # A version that was cached but never committed, or a restored backup, shows in the time of creation.
        self._recent = [
            (r, t) for r, t in self._recent if r.version != row.version or r.created_at == row.created_at
        ]
        found = next((taxonomy for known, taxonomy in self._recent if known.version == row.version), None)
        if found is None:
            found = self._derive(tx, row) or _read_whole(tx, row)
        self.remember(row, found)
        return found

    def remember(self, row: VersionRow, taxonomy: Taxonomy) -> None:
        others = [entry for entry in self._recent if entry[0].version != row.version]
        # A copy, since the session expires its rows when a transaction is abandoned.
        self._recent = [(VersionRow(**row.model_dump()), taxonomy), *others][:_KEPT]

    def _derive(self, tx: Transaction, row: VersionRow) -> Taxonomy | None:
        line = row.line
        for known, taxonomy in sorted(self._recent, key=lambda entry: len(entry[0].line ^ line)):
            stored = tx.row(VersionRow, taxonomy_id=row.taxonomy_id, version=known.version)
            if stored and stored.created_at == known.created_at:
                return taxonomy.patched(_read_patch(tx, known, row, taxonomy))
        return None


def _read_whole(tx: Transaction, row: VersionRow) -> Taxonomy:
    table = tx.sql(f"FROM _concept_rows({row.taxonomy_id:d}, {row.version:d})").to_arrow_table()
    return Taxonomy(Columns(table.select(SCHEMA.names).cast(SCHEMA)), _read_attributes(tx, row))


def _read_patch(tx: Transaction, start: VersionRow, end: VersionRow, taxonomy: Taxonomy) -> Patch:
    between = ", ".join(map(str, sorted(start.line ^ end.line)))
    changed = f"SELECT DISTINCT id FROM _concepts WHERE taxonomy_id = {end.taxonomy_id:d}"
    changed += f" AND version IN ({between})"
    concepts: dict[str, Concept | None] = {id: None for (id,) in tx.sql(changed).fetchall()}
    rows = tx.sql(f"FROM _concept_rows({end.taxonomy_id:d}, {end.version:d}) WHERE id IN ({changed})")
    concepts |= {concept.id: concept for concept in from_table(rows.to_arrow_table())}
    return Patch(concepts, dict.fromkeys(taxonomy.attributes) | _read_attributes(tx, end))


def _read_attributes(tx: Transaction, row: VersionRow) -> dict[str, object]:
    mine = f"SELECT version, name, value FROM _attributes WHERE taxonomy_id = {row.taxonomy_id:d}"
    line, rows = row.line, tx.sql(f"{mine} ORDER BY version, name").fetchall()
    latest = {name: value for version, name, value in rows if version in line}
    return {name: json.loads(value) for name, value in latest.items() if value is not None}


def write_first(tx: Transaction, row: VersionRow, taxonomy: Taxonomy) -> None:
    tx.append("_concepts", taxonomy.table(), taxonomy_id=row.taxonomy_id, version=row.version, absent=0)
    _write_attributes(tx, row, Patch(attributes=taxonomy.attributes))


def write_patch(tx: Transaction, row: VersionRow, patch: Patch, changes: Sequence[Change]) -> None:
    owner = {"taxonomy_id": row.taxonomy_id, "version": row.version}
    concepts = to_table([concept or Concept(id) for id, concept in patch.concepts.items()])
    absent = pa.array([concept is None for concept in patch.concepts.values()], pa.bool_())
    tx.append("_concepts", concepts.append_column("absent", absent), **owner)
    _write_attributes(tx, row, patch)
    columns = {name: pa.array([c[i] for c in changes], pa.string()) for i, name in enumerate(Change._fields)}
    tx.append("_changes", pa.table({"number": pa.array(range(len(changes)), pa.int32()), **columns}), **owner)


def _write_attributes(tx: Transaction, row: VersionRow, patch: Patch) -> None:
    if patch.attributes:
        values = [None if value is None else json.dumps(value) for value in patch.attributes.values()]
        table = pa.table({"name": list(patch.attributes), "value": pa.array(values, pa.string())})
        tx.append("_attributes", table, taxonomy_id=row.taxonomy_id, version=row.version)


def concept_changes(tx: Transaction, taxonomy_id: int, concept_id: str) -> list[tuple[int, Change]]:
    """Every stored change to one concept, on any branch, with its version; oldest first."""
    first = tx.sql(
        "SELECT _name(label, translations, key, id) FROM _concepts"
        " WHERE taxonomy_id = ? AND version = 1 AND id = ?",
        [taxonomy_id, concept_id],
    ).fetchall()
    later = tx.sql(
        f"SELECT version, {', '.join(Change._fields)} FROM _changes"
        " WHERE taxonomy_id = ? AND concept_id = ? ORDER BY version, number",
        [taxonomy_id, concept_id],
    ).fetchall()
    added = [(1, Change("added", concept_id, label, label, None, label)) for (label,) in first]
    return added + [(version, Change(*fields)) for version, *fields in later]
