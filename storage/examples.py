"""Labelled texts. They hang on concept ids, outside any version."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa

from taxotui.models.encoder.data.examples import Split
from taxotui.storage.transaction import Transaction


class StoredExample(NamedTuple):
    id: str
    text: str
    concept_ids: tuple[str, ...]
    """As it came."""
    split: Split | None
    group_key: str | None
    version: int
    """The version that its labels were looked up in."""
    number: int
    """The order in which they arrived."""


_TYPES = pa.string(), pa.string(), pa.list_(pa.string()), pa.string(), pa.string(), pa.int32(), pa.int64()


def read_examples(tx: Transaction, taxonomy_id: int) -> list[StoredExample]:
    columns = ", ".join(StoredExample._fields)
    rows = tx.sql(f"SELECT {columns} FROM _examples WHERE taxonomy_id = {taxonomy_id:d} ORDER BY number")
    return [StoredExample(id, text, tuple(ids), *rest) for id, text, ids, *rest in rows.fetchall()]


def read_labels(tx: Transaction, taxonomy_id: int) -> dict[tuple[str, ...], list[str]]:
    """The ids of the examples that came with each set of concepts. No text is read."""
    query = f"SELECT concept_ids, list(id) FROM _examples WHERE taxonomy_id = {taxonomy_id:d} GROUP BY ALL"
    return {tuple(concepts): ids for concepts, ids in tx.sql(query).fetchall()}


def checksum(tx: Transaction, taxonomy_id: int) -> object:
    query = f"SELECT count(*), bit_xor(hash(e)) FROM _examples AS e WHERE taxonomy_id = {taxonomy_id:d}"
    return tx.sql(query).fetchall()


def write_examples(tx: Transaction, taxonomy_id: int, examples: Sequence[StoredExample]) -> None:
    """Adds them, or replaces those of the same ids."""
    if examples:
        delete_examples(tx, taxonomy_id, [example.id for example in examples])
        columns = list(map(pa.array, zip(*examples, strict=True), _TYPES))
        tx.append("_examples", pa.table(columns, names=StoredExample._fields), taxonomy_id=taxonomy_id)


def delete_examples(tx: Transaction, taxonomy_id: int, ids: Collection[str]) -> None:
    tx.sql_over(
        pa.table({"id": pa.array(list(ids), pa.string())}),
        f"DELETE FROM _examples WHERE taxonomy_id = {taxonomy_id:d} AND id IN (FROM incoming)",
    )
