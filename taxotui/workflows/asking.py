"""Carrying out a refinement's plan, keeping every reply that was paid for."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

from taxotui.models.errors import TaxotuiError
from taxotui.models.llm import taxmorph
from taxotui.models.llm.providers.batch import Progress, run_batch
from taxotui.models.llm.providers.records import Call
from taxotui.models.words import dollars
from taxotui.storage.rows import RefinementRow
from taxotui.workflows.calls import CallLog
from taxotui.workflows.planning import Plan
from taxotui.workflows.project import Project
from taxotui.workflows.refining import new_refinement, store_proposals


class Run(NamedTuple):
    finished: list[int]
    """The refinements that now have proposals."""
    problem: str | None
    """Why the others do not, if there are others."""


def describe_progress(progress: Progress) -> str:
    spent = f" · {dollars(progress.spent_usd)}" if progress.spent_usd else ""
    return f"{progress.ended}/{progress.total} parts · {progress.output_tokens:,} tokens{spent}"


def carry_out(
    project: Project,
    plan: Plan,
    on_progress: Callable[[Progress], object],
    cancel: threading.Event | None = None,
) -> Run:
    """Sends what the plan lacks. Each call is stored as it ends, so nothing is asked for twice."""
    numbers, missing = _start(project, plan), plan.missing
    replies = [dict(known) for known in plan.replies]
    log = CallLog(project, plan.profile)
    faults: list[TaxotuiError] = []

    def keep(index: int, call: Call) -> None:
        (sample, part), outcome = missing[index], call.ending
        try:
            taxmorph.read_reply(call.whole_reply(), f"The reply to part {part + 1}")
            replies[sample][part] = call.reply
        except TaxotuiError as error:
            faults.append(error)
            outcome = "unreadable" if call.ok else outcome
        log.add(call, outcome, part + 1, refinement=numbers[sample])

    requests = [plan.requests[part] for _, part in missing]
    batch = run_batch(
        *(plan.profile, requests),
        on_call=keep,
        on_progress=on_progress,
        cancel=cancel,
        cap_usd=plan.cap_usd,
        spent_usd=plan.spent_usd,
    )
    log.finish(cancel)
    finished = [
        number for number, known in zip(numbers, replies, strict=True) if len(known) == len(plan.requests)
    ]
    with project.workspace.write() as tx:
        for number in set(numbers) - set(finished):
            tx.one(RefinementRow, taxonomy_id=project.id, number=number).status = "interrupted"
    for number, known in zip(numbers, replies, strict=True):
        if number in finished:
            store_proposals(project, number, plan.base, plan.options, [known[part] for part in sorted(known)])
    if len(finished) == len(numbers):
        return Run(finished, None)
    kept, parts = sum(map(len, replies)), len(numbers) * len(plan.requests)
    return Run(
        finished,
        f"{batch.stopped or faults[0]}" + f" {kept} of {parts} parts are done and kept." * bool(kept),
    )


def _start(project: Project, plan: Plan) -> list[int]:
    record = {"profile": plan.profile_name, "budget": asdict(plan.budget), "samples": len(plan.replies)}
    with project.workspace.write() as tx:
        rows = [tx.one(RefinementRow, taxonomy_id=project.id, number=number) for number in plan.resumed]
        for _ in range(len(plan.replies) - len(rows)):
            rows.append(
                new_refinement(project, tx, plan.branch, plan.base_version, plan.options, plan.profile.model)
            )
            rows[-1].sample_of = rows[0].number if len(plan.replies) > 1 else None
        for row in rows:
            row.status, row.plan = "running", record | {"samples": row.plan.get("samples", record["samples"])}
        return [row.number for row in rows]
