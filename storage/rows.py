"""SQLModel classes for the small tables of schema.sql, which defines them; a test holds these to it.

The bulk tables, such as `_concepts`, `_changes` and `_examples`, go through Arrow instead.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ARRAY, JSON, BigInteger, DateTime, Integer
from sqlmodel import Field, SQLModel


def _key(big: bool = False) -> Any:
    kind = BigInteger if big else Integer
    return Field(primary_key=True, sa_type=kind, sa_column_kwargs={"autoincrement": False})


def _json(**options: Any) -> Any:
    return Field(sa_type=JSON(none_as_null=True), **options)


def _now() -> Any:
    return Field(default_factory=lambda: datetime.now(UTC), sa_type=DateTime(timezone=True))


class FormatRow(SQLModel, table=True):
    __tablename__ = "_format"
    version: int = _key()
    written_by: str


class TaxonomyRow(SQLModel, table=True):
    __tablename__ = "_taxonomies"
    id: int = _key(big=True)
    name: str
    branch: str


class Owned(SQLModel):
    taxonomy_id: int = _key(big=True)


class VersionRow(Owned, table=True):
    __tablename__ = "_versions"
    version: int = _key()
    parent: int | None
    source: int | None
    lineage: list[int] = Field(sa_type=ARRAY(Integer))
    branch: str
    origin: str
    message: str
    author: str
    created_at: datetime = _now()
    concepts: int
    summary: str

    @property
    def line(self) -> set[int]:
        """This version, its parent, that one's parent and so on."""
        runs = zip(self.lineage[::2], self.lineage[1::2], strict=True)
        return {version for first, last in runs for version in range(first, last + 1)}

    @property
    def parents(self) -> list[int]:
        merged = self.source if self.origin == "merge" else None
        return [version for version in (self.parent, merged) if version is not None]


class ImportRow(Owned, table=True):
    __tablename__ = "_imports"
    number: int = _key()
    version: int
    patch: dict[str, Any] = _json()


class BranchRow(Owned, table=True):
    __tablename__ = "_branches"
    name: str = Field(primary_key=True)
    head: int
    steps_done: int = 0
    revision: int = Field(sa_type=BigInteger)


class DraftStepRow(Owned, table=True):
    __tablename__ = "_draft_steps"
    branch: str = Field(primary_key=True)
    number: int = _key()
    token: str
    description: str
    patch: dict[str, Any] = _json()


class TagRow(Owned, table=True):
    __tablename__ = "_tags"
    name: str = Field(primary_key=True)
    version: int


class MergeRow(Owned, table=True):
    __tablename__ = "_merges"
    number: int = _key()
    branch: str
    origin: str
    message: str
    source: int | None
    ours: int
    applied: int | None
    base_patch: dict[str, Any] = _json()
    theirs_patch: dict[str, Any] = _json()
    guesses: list[str] = _json()
    choices: dict[str, Any] = _json()


class RefinementRow(Owned, table=True):
    __tablename__ = "_refinements"
    number: int = _key()
    branch: str
    base_version: int
    result_version: int | None = None
    sample_of: int | None = None
    model: str
    status: str
    options: dict[str, Any] = _json()
    plan: dict[str, Any] = _json(default_factory=dict)
    counts: dict[str, int] = _json(default_factory=dict)
    created_at: datetime = _now()


class PlacementRow(Owned, table=True):
    __tablename__ = "_placements"
    batch: int = _key()
    number: int = _key()
    base_version: int
    model: str
    concept_id: str
    label: str
    definition: str
    language: str | None
    proposed_parent_id: str
    proposed_parent: str | None
    final_parent_id: str
    final_parent: str | None
    confidence: float
    candidates: list[dict[str, Any]] = _json()
    reason: str = ""
    warning: str | None = None
    duplicate_id: str | None = None
    decision: str
    concluded: bool = False


class CallRow(Owned, table=True):
    __tablename__ = "_llm_calls"
    number: int = _key()
    refinement: int | None = None
    placement_batch: int | None = None
    part: int
    host: str
    model: str
    prompt: str
    reply: str
    outcome: str
    input_tokens: int = Field(sa_type=BigInteger)
    output_tokens: int = Field(sa_type=BigInteger)
    cached_tokens: int = Field(sa_type=BigInteger)
    cost_usd: float | None
    seconds: float
    created_at: datetime = _now()


class TrainingRunRow(Owned, table=True):
    __tablename__ = "_training_runs"
    number: int = _key()
    version: int
    uncommitted_edits: int
    recipe: str
    encoder: str
    seed: int = Field(sa_type=BigInteger)
    settings: dict[str, Any] = _json()
    data_checksum: str
    examples: dict[str, int] = _json()
    status: str
    macro_f1: float | None = None
    seconds: float | None = None
    created_at: datetime = _now()
