"""Deciding on placed terms, and making a version of those that are accepted."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from taxotui.models.errors import EditError, NotFoundError
from taxotui.models.llm.codetaxo.reply import Answer
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.diff import differs
from taxotui.models.taxonomy.edits import Add, SetSynonyms
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.models.words import count
from taxotui.storage.proposals import ACCEPTED, PENDING, SKIPPED
from taxotui.storage.rows import PlacementRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.history import Version
from taxotui.workflows.project import Project
from taxotui.workflows.reviewing import Concluded

OFFLINE = "offline"
SYNONYM = "synonym"
"""The decision to make the term a synonym of the concept that it repeats."""


class Terms(NamedTuple):
    number: int
    rows: Sequence[PlacementRow]
    """Those with a warning first, then the least sure."""

    def having(self, *decisions: str) -> list[PlacementRow]:
        return [row for row in self.rows if row.decision in decisions and not row.concluded]

    @property
    def safe(self) -> list[int]:
        """The undecided terms that may be accepted unseen."""
        return [row.number for row in self.having(PENDING) if not row.warning]


def new_batch(project: Project, tx: Transaction, calls: Sequence[int] = ()) -> int:
    """Its number, which is given to those of the `calls` that no batch has yet."""
    number = tx.next_number(PlacementRow, project.id, "batch")
    if calls:
        tx.sql(
            "UPDATE _llm_calls SET placement_batch = ?"
            " WHERE taxonomy_id = ? AND placement_batch IS NULL AND number IN ?",
            [number, project.id, list(calls)],
        )
    return number


def waiting_batches(project: Project) -> list[int]:
    with project.workspace.read() as tx:
        query = f"SELECT DISTINCT batch FROM _placements WHERE taxonomy_id = {project.id:d} AND NOT concluded"
        return sorted(batch for (batch,) in tx.sql(query).fetchall())


def load_terms(project: Project, number: int) -> Terms:
    with project.workspace.read() as tx:
        return _load(project, tx, number)


def decide(
    project: Project, number: int, terms: Iterable[int], decision: str, parent: str | None = None
) -> Terms:
    """`parent` corrects the placement: it is ROOT, a concept, or another term's `concept_id`."""
    with project.workspace.write() as tx:
        batch = _load(project, tx, number)
        rows, by_id = {row.number: row for row in batch.rows}, {row.concept_id: row for row in batch.rows}
        for term in terms:
            if (row := rows.get(term)) is None or row.concluded:
                raise NotFoundError(f"Batch {number} has no term {term} that is still open.")
            if decision == SYNONYM and not row.duplicate_id:
                raise EditError(
                    f"“{row.label}” repeats no concept, so there is none to make it a synonym of."
                )
            if parent is not None:
                above = parent
                while above in by_id and above != row.concept_id:
                    above = by_id[above].final_parent_id
                if above == row.concept_id:
                    raise EditError(f"“{row.label}” cannot go under itself, or under a term below it.")
                row.final_parent_id = parent
                row.final_parent = (
                    by_id[parent].label if parent in by_id else _label(project.snapshot(tx, "draft"), parent)
                )
            row.decision = decision
        return batch


def with_terms(
    taxonomy: Taxonomy, batch: Terms, wanted: Iterable[PlacementRow]
) -> tuple[Taxonomy, dict[int, str]]:
    """The result, and the terms that no longer fit. What stood under a term that is left out moves up."""
    by_id, scratch, skipped = {row.concept_id: row for row in batch.rows}, Scratch(taxonomy), {}

    def above(row: PlacementRow) -> list[str]:
        chain = [row.final_parent_id]
        while chain[-1] in by_id:
            chain.append(by_id[chain[-1]].final_parent_id)
        return chain

    for row in sorted(wanted, key=lambda row: (len(above(row)), row.number)):
        chain = [row.duplicate_id or ROOT] if row.decision == SYNONYM else above(row)
        target = next(id for id in chain if id in scratch or id not in by_id)
        if target != ROOT and (target := scratch.heir(target) or "") == ROOT:
            skipped[row.number] = f"The concept that “{row.label}” was meant for is gone."
        elif row.decision == SYNONYM:
            synonyms = scratch[target].wording(row.language).synonyms
            if row.label != scratch.label(target, row.language):
                SetSynonyms(target, (*synonyms, row.label), row.language).apply(scratch)
        elif row.concept_id not in scratch:
            Add(row.label, target, definition=row.definition, language=row.language, id=row.concept_id).apply(
                scratch
            )
    return scratch.finish(), skipped


def conclude(project: Project, number: int, message: str | None = None) -> Concluded:
    """Makes one version of the accepted terms. Undecided ones go on waiting."""
    with project.workspace.write() as tx:
        batch, branch, version = _load(project, tx, number), project.branch(tx), None
        ready, skipped = batch.having(ACCEPTED, SYNONYM), dict[int, str]()
        if ready:
            head = project.clean_head(tx, branch)
            taxonomy, skipped = with_terms(head, batch, ready)
            if differs(head, taxonomy):
                message = message or default_message(len(ready) - len(skipped))
                version = Version.of(project.add_version(tx, branch, taxonomy, "expand", message))
            _note_outcome(ready, taxonomy, skipped)
        for row in batch.rows:
            row.concluded = row.decision != PENDING
        return Concluded(version, len(ready) - len(skipped), skipped, len(batch.having(PENDING)))


def record_accepted(
    project: Project, taxonomy: Taxonomy, id: str, term: Term,
    offered: Mapping[str, float], model: str | None, answer: Answer | None,
) -> None:  # fmt: skip
    """A term that went straight into the draft. `offered` gives each parent's confidence, the best first."""
    proposed, final = (
        answer.parent if answer and answer.parent is not None else next(iter(offered)),
        taxonomy.parent(id),
    )
    with project.workspace.write() as tx:
        tx.add(
            PlacementRow(
                taxonomy_id=project.id,
                batch=new_batch(project, tx),
                number=1,
                base_version=project.branch(tx).head,
                model=model or OFFLINE,
                concept_id=id,
                **term._asdict(),
                language=None,
                proposed_parent_id=proposed,
                proposed_parent=_label(taxonomy, proposed),
                final_parent_id=final,
                final_parent=_label(taxonomy, final),
                confidence=offered[proposed],
                candidates=listed(taxonomy, offered.items()),
                reason=answer.reason if answer else "",
                decision=ACCEPTED,
                concluded=True,
            )
        )


def listed(taxonomy: Taxonomy, candidates: Iterable[tuple[str, float]]) -> list[dict[str, object]]:
    """As they are stored and reported."""
    return [
        {"id": id, "label": taxonomy.label(id), "path": taxonomy.path(id), "score": round(score, 4)}
        for id, score in candidates
        if id != ROOT
    ]


def discard(project: Project, number: int) -> int:
    with project.workspace.write() as tx:
        batch = _load(project, tx, number)
        for row in (dropped := batch.having(PENDING, ACCEPTED, SYNONYM)):
            row.decision = SKIPPED
        for row in batch.rows:
            row.concluded = True
        return len(dropped)


def default_message(terms: int) -> str:
    return f"Place {count(terms, 'new term')}"


def _note_outcome(rows: Iterable[PlacementRow], taxonomy: Taxonomy, skipped: Mapping[int, str]) -> None:
    for row in rows:
        if row.number in skipped:
            row.decision, row.warning = SKIPPED, skipped[row.number]
        elif row.decision == ACCEPTED:
            row.final_parent_id = taxonomy.parent(row.concept_id)
            row.final_parent = _label(taxonomy, row.final_parent_id)


def _label(taxonomy: Taxonomy, id: str) -> str | None:
    return None if id == ROOT else taxonomy.label(id)


def _load(project: Project, tx: Transaction, number: int) -> Terms:
    if not (rows := tx.rows(PlacementRow, taxonomy_id=project.id, batch=number)):
        raise NotFoundError(f"There is no batch {number} of terms. See `taxotui review list`.")
    return Terms(number, sorted(rows, key=lambda row: (not row.warning, row.confidence)))
