"""A refinement's proposals and what was decided about them. There may be thousands, so they go in bulk."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.storage.transaction import Transaction

PENDING, ACCEPTED, REJECTED, INVALID, SKIPPED = "pending", "accepted", "rejected", "invalid", "skipped"
_COLUMNS = (
    "number",
    "kind",
    "concept_id",
    "label",
    "path",
    "before",
    "after",
    "reason",
    "match_score",
    "signature",
)


class Item(NamedTuple):
    proposal: Proposal
    decision: str
    cause: str | None = None
    """Why it is invalid or skipped, or was rejected unasked."""
    version: int | None = None
    """The version that it went into."""

    @property
    def is_open(self) -> bool:
        """Whether its decision can still be changed."""
        return self.decision in (PENDING, ACCEPTED, REJECTED) and self.version is None

    @property
    def is_waiting(self) -> bool:
        return self.is_open and self.decision != REJECTED


def read_items(tx: Transaction, taxonomy_id: int, refinement: int) -> list[Item]:
    rows = tx.sql(
        f"SELECT decision, cause, result_version, details, {', '.join(_COLUMNS)} FROM _proposals"
        " WHERE taxonomy_id = ? AND refinement = ? ORDER BY number",
        [taxonomy_id, refinement],
    )
    return [
        Item(Proposal.from_record(json.loads(row[3]) | dict(zip(_COLUMNS, row[4:], strict=True))), *row[:3])
        for row in rows.fetchall()
    ]


def write_items(tx: Transaction, taxonomy_id: int, refinement: int, items: Iterable[Item]) -> None:
    """Adds them, or replaces those of the same numbers."""
    import pyarrow as pa

    rows = []
    for proposal, decision, cause, version in items:
        details = proposal.to_record()
        columns = {name: details.pop(name) for name in _COLUMNS}
        rows.append(
            columns
            | {
                "decision": decision,
                "cause": cause,
                "result_version": version,
                "details": json.dumps(details),
            }
        )
    if rows:
        table, mine = (
            pa.Table.from_pylist(rows),
            f"taxonomy_id = {taxonomy_id:d} AND refinement = {refinement:d}",
        )
        tx.sql_over(table, f"DELETE FROM _proposals WHERE {mine} AND number IN (SELECT number FROM incoming)")
        tx.append("_proposals", table, taxonomy_id=taxonomy_id, refinement=refinement)


def count_open_proposals(tx: Transaction, taxonomy_id: int) -> int:
    query = (
        "SELECT count(*) FROM _proposals WHERE decision IN (?, "
        "?) AND result_version IS NULL AND taxonomy_id = ?"
    )
    return int(tx.sql(query, [PENDING, ACCEPTED, taxonomy_id]).fetchall()[0][0])


def rejections(tx: Transaction, taxonomy_id: int) -> list[tuple[int, Proposal]]:
    """With their refinements, oldest first: the changes whose latest verdict was no."""
    rows = tx.sql(
        f"SELECT refinement, {', '.join(_COLUMNS)} FROM _proposals WHERE "
        "taxonomy_id = $1 AND decision IN ($2, $3)"
        " QUALIFY row_number() OVER (PARTITION BY signature ORDER BY refinement DESC) = 1 AND decision = $3"
        " ORDER BY refinement, number",
        [taxonomy_id, ACCEPTED, REJECTED],
    )
    return [(row[0], Proposal(**dict(zip(_COLUMNS, row[1:], strict=True)))) for row in rows.fetchall()]
