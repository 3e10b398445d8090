"""Figures about a version's structure, kept for each encoder and kind of text."""

from collections.abc import Mapping
from typing import NamedTuple

from taxotui.storage.transaction import Transaction

Figures = Mapping[str, float | None]


class Key(NamedTuple):
    encoder: str
    texts: str
    run: int | None


_SAME = "taxonomy_id = ? AND encoder = ? AND texts = ? AND run IS NOT DISTINCT FROM ?"


def read_overall(tx: Transaction, taxonomy_id: int, key: Key) -> dict[int, dict[str, float | None]]:
    """By version."""
    query = (
        f"SELECT version, name, value FROM _metrics WHERE {_SAME} AND depth IS NULL AND concept_id IS NULL"
    )
    found: dict[int, dict[str, float | None]] = {}
    for version, name, value in tx.sql(query, [taxonomy_id, *key]).fetchall():
        found.setdefault(version, {})[name] = value
    return found


def write_version(
    tx: Transaction, taxonomy_id: int, version: int, key: Key,
    overall: Figures, levels: Mapping[int, Figures], parents: Mapping[str, Figures],
) -> None:  # fmt: skip
    import pyarrow as pa

    groups = [(None, None, overall), *((depth, None, figures) for depth, figures in levels.items())]
    rows = [
        (depth, id, name, value)
        for depth, id, figures in (*groups, *((None, id, figures) for id, figures in parents.items()))
        for name, value in figures.items()
    ]
    schema = pa.schema(
        {"depth": pa.int32(), "concept_id": pa.string(), "name": pa.string(), "value": pa.float64()}
    )
    table = pa.table(list(map(list, zip(*rows, strict=True))), schema=schema)
    for name, value in key._asdict().items():
        table = table.append_column(name, pa.repeat(value, len(rows)))
    tx.sql(f"DELETE FROM _metrics WHERE {_SAME} AND version = ?", [taxonomy_id, *key, version])
    tx.append("_metrics", table, taxonomy_id=taxonomy_id, version=version)


def text_changes(tx: Transaction, taxonomy_id: int) -> list[tuple[int, str, str]]:
    """Version, concept and field of each change to a label, a definition or a scope note, oldest first."""
    query = (
        "SELECT version, concept_id, coalesce(field, 'label') FROM _changes WHERE taxonomy_id = ? "
        "AND (kind = 'renamed' OR regexp_matches(field, '^(label|definition|scope_note)(@|$)')) "
        "ORDER BY version"
    )
    return tx.sql(query, [taxonomy_id]).fetchall()
