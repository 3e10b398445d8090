"""Labelled texts. They hang on concept ids, outside any version."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from taxotui.storage.transaction import Transaction


class Example(NamedTuple):
    id: str
    text: str
    concept_ids: tuple[str, ...]
    split: str | None


_SCHEMA = pa.schema(
    {"id": pa.string(), "text": pa.string(), "concept_ids": pa.list_(pa.string()), "split": pa.string()}
)


def store_examples(tx: Transaction, taxonomy_id: int, examples: Sequence[Example]) -> int:
    """Adds those whose id is new, and says how many they were."""
    table = pa.Table.from_pylist([example._asdict() for example in examples], _SCHEMA)
    mine = f"FROM _examples WHERE taxonomy_id = {taxonomy_id:d}"
    before = tx.sql(f"SELECT count(*) {mine}").fetchall()[0][0]
    tx.sql_over(
        table,
        f"INSERT INTO _examples BY NAME SELECT *, {taxonomy_id:d} AS taxonomy_id FROM incoming"
        f" WHERE id NOT IN (SELECT id {mine})",
    )
    return int(tx.sql(f"SELECT count(*) {mine}").fetchall()[0][0] - before)


def count_examples(tx: Transaction, taxonomy_id: int) -> dict[str, int]:
    """By the concept that they came with."""
    labels = "SELECT unnest(concept_ids) AS id FROM _examples WHERE taxonomy_id = ?"
    query = f"SELECT id, count(*) FROM ({labels}) GROUP BY id"
    return dict(tx.sql(query, [taxonomy_id]).fetchall())
